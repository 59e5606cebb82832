//! What a case comes to.

use std::fmt::Display;

use super::read::Unreadable;
use crate::table::printable;

/// The most characters of one line of a finding.
const LONGEST_LINE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    Differs,
    Unreadable,
    NoExpectedOutput,
    Crashed,
    TimedOut,
    TooMuchOutput,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Differs => "differs",
            Self::Unreadable => "unreadable",
            Self::NoExpectedOutput => "no expected output",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::TooMuchOutput => "too much output",
        }
    }
}

/// A verdict and its grounds, short and free of control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub verdict: Verdict,
    /// The kind of difference, such as `missing node`. Empty for other verdicts.
    pub fault: &'static str,
    /// One line.
    pub message: String,
    /// Boards, a diff or the line that could not be read.
    pub detail: Vec<String>,
    /// A file could not be read or written, which is no fault of the program's.
    pub is_trouble: bool,
}

impl Finding {
    pub fn new(verdict: Verdict, message: impl Display) -> Self {
        Self {
            verdict,
            fault: "",
            message: clipped(&message.to_string()),
            detail: Vec::new(),
            is_trouble: false,
        }
    }

    pub fn pass() -> Self {
        Self::new(Verdict::Pass, "")
    }

    pub fn differs(fault: &'static str, message: impl Display) -> Self {
        Self {
            fault,
            ..Self::new(Verdict::Differs, format_args!("{fault}: {message}"))
        }
    }

    pub fn trouble(message: impl Display) -> Self {
        Self {
            is_trouble: true,
            ..Self::new(Verdict::Unreadable, message)
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    /// Adds lines to the detail.
    pub fn showing(mut self, lines: impl Display) -> Self {
        self.detail.extend(lines.to_string().lines().map(clipped));
        self
    }

    /// Adds a board under its caption.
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

impl From<Unreadable> for Finding {
    fn from(Unreadable { line, text, reason }: Unreadable) -> Self {
        Self::new(
            Verdict::Unreadable,
            format_args!(
                "cannot read output line {line}, `{}`: {reason}",
                excerpt(text.trim(), 60)
            ),
        )
        .showing(format_args!("{line} | {text}"))
    }
}

/// The line of the input, and the command on it, that some output answers.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub line: u64,
    pub what: &'static str,
}

fn clipped(line: &str) -> String {
    excerpt(line, LONGEST_LINE)
}

/// The first `most` characters, safe for a terminal and for XML.
pub fn excerpt(line: &str, most: usize) -> String {
    let end = line
        .char_indices()
        .nth(most)
        .map_or(line.len(), |(at, _)| at);
    let shown = printable(&line[..end]).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    if end < line.len() {
        shown + "…"
    } else {
        shown
    }
}
