//! What a case comes to.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::fault::FaultKind;
use crate::judge::reader::{Output, Unclear};
use crate::output::table::printable;

/// The most characters of one line of a finding.
const LONGEST_LINE: usize = 300;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, Serialize, Deserialize,
)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Pass,
    Differs,
    Unreadable,
    #[strum(serialize = "no expected output")]
    NoExpectedOutput,
    Crashed,
    #[strum(serialize = "timed out")]
    TimedOut,
    #[strum(serialize = "too much output")]
    TooMuchOutput,
    #[strum(serialize = "no program")]
    NoProgram,
    Interrupted,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A verdict and its grounds, short and free of control characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Verdict,
    /// What is wrong, where more is known than the verdict says.
    pub fault: Option<FaultKind>,
    /// One line.
    pub message: String,
    /// Boards, a diff or the line that could not be read.
    pub detail: Vec<String>,
    /// A choice of the program's that is allowed, but that its author should know of.
    #[serde(skip)]
    pub note: Option<&'static str>,
    /// A file could not be read or written, which is no fault of the program's.
    pub is_trouble: bool,
    /// With more memory, the finding could be another.
    pub needs_memory: bool,
}

impl Finding {
    pub fn new(verdict: Verdict, message: impl Display) -> Self {
        Self {
            verdict,
            fault: None,
            message: clipped(&message.to_string()),
            detail: Vec::new(),
            note: None,
            is_trouble: false,
            needs_memory: false,
        }
    }

    pub fn pass() -> Self {
        Self::new(Verdict::Pass, "")
    }

    pub fn differs(fault: FaultKind, message: impl Display) -> Self {
        let message = format!("{}: {message}", fault.name());
        Self {
            fault: Some(fault),
            ..Self::new(Verdict::Differs, message)
        }
    }

    pub fn trouble(message: impl Display) -> Self {
        Self {
            is_trouble: true,
            ..Self::new(Verdict::Unreadable, message)
        }
    }

    pub fn for_lack_of_memory(self) -> Self {
        Self {
            needs_memory: true,
            ..self
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    /// The name of its fault, or else of its verdict.
    pub fn name(&self) -> String {
        self.fault
            .map_or_else(|| self.verdict.name().to_owned(), FaultKind::name)
    }

    /// Whether the program gave an answer, rightly or not.
    pub fn has_answer(&self) -> bool {
        match self.fault {
            Some(fault) => !fault.is_silence(),
            None => matches!(self.verdict, Verdict::Pass | Verdict::Unreadable),
        }
    }

    /// The message and the detail, as lines.
    pub fn grounds(&self) -> String {
        [std::slice::from_ref(&self.message), &self.detail]
            .concat()
            .join("\n")
    }

    pub fn add_remark(&mut self, remark: &str) {
        if !self.message.is_empty() {
            self.message += "; ";
        }
        self.message += remark;
    }

    /// Adds lines to the detail.
    pub fn showing(mut self, lines: impl Display) -> Self {
        self.detail.extend(lines.to_string().lines().map(clipped));
        self
    }

    /// Adds a board, or other lines, under a caption.
    pub fn drawing(self, caption: impl Display, board: impl Display) -> Self {
        let board = board.to_string().replace('\n', "\n  ");
        self.showing(format_args!("{caption}:\n  {board}"))
    }

    /// Names the part of the input whose answer is at fault.
    pub fn at(mut self, origin: &Origin) -> Self {
        self.message = format!("line {} ({}): {}", origin.line, origin.what, self.message);
        self
    }
}

impl Output {
    /// Quotes the line that is at fault.
    pub fn unclear(&self, unclear: Unclear) -> Finding {
        let Unclear { line, reason, .. } = unclear;
        let text = self.text.lines().nth(line.saturating_sub(1));
        let text = text.unwrap_or_default();
        let start = excerpt(text.trim(), 60);
        let message = format!("cannot read output line {line}, `{start}`: {reason}");
        let finding = Finding::new(Verdict::Unreadable, message);
        let finding = finding.showing(format_args!("{line} | {}", excerpt(text, 200)));
        if unclear.entries.is_empty() {
            return finding;
        }
        let advice = "if that is what it means, add this to a --words file";
        finding.drawing(advice, unclear.entries.join("\n"))
    }

    pub fn unreadable(&self, line: usize, reason: impl Into<String>) -> Finding {
        self.unclear(Unclear::new(line, reason))
    }
}

/// The line of the input, and the command on it, that some output answers.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub line: u64,
    pub what: &'static str,
    /// How many commands or moves come before it.
    pub place: usize,
}

impl Origin {
    pub fn new(line: u64, what: &'static str, place: usize) -> Self {
        Self { line, what, place }
    }
}

fn clipped(line: &str) -> String {
    excerpt(line, LONGEST_LINE)
}

/// The first `most` characters, safe for a terminal and for XML.
pub fn excerpt(line: &str, most: usize) -> String {
    let (start, dots) = match line.char_indices().nth(most) {
        Some((end, _)) => (&line[..end], "…"),
        None => (line, ""),
    };
    printable(start).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") + dots
}

/// The first `most` lines of `text`, each as an [`excerpt`].
pub fn quotation(text: &str, most: usize) -> String {
    let mut lines: Vec<String> = (text.trim_end().lines().take(most + 1))
        .map(|line| clipped(&line.replace('\t', "    ")))
        .collect();
    if let Some(last) = lines.get_mut(most) {
        *last = "…".to_owned();
    }
    lines.join("\n")
}
