//! Errors and warnings about an input, and how they are shown.
//!
//! ```text
//! game.txt:4: error: (1,1) already holds x
//!  4 | place o 1 1
//!    | ^^^^^^^^^^^
//! ```

use std::fmt;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::table::printable;

/// The most characters that are quoted on either side of the marked words, and of those words.
const CONTEXT_CHARACTERS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// From 1, or 0 if it is about the whole input.
    pub line: u64,
    /// One line, free of control characters.
    pub message: String,
    excerpt: Option<Excerpt>,
}

impl Diagnostic {
    pub(super) fn new(severity: Severity, line: u64, message: impl Into<String>) -> Self {
        Self {
            severity,
            line,
            message: message.into(),
            excerpt: None,
        }
    }

    pub(super) fn error(excerpt: Excerpt, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, excerpt.line, message).quoting(excerpt)
    }

    pub(super) fn warning(excerpt: Excerpt, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, excerpt.line, message).quoting(excerpt)
    }

    /// An error in reading a whole input, or in writing its output.
    pub fn about_file(message: &str) -> Self {
        Self::new(Severity::Error, 0, printable(message))
    }

    fn quoting(self, excerpt: Excerpt) -> Self {
        Self {
            excerpt: Some(excerpt),
            ..self
        }
    }

    /// For a command spread over lines, whose fault is quoted from an earlier line than its last.
    pub(super) fn on_line(self, line: u64) -> Self {
        Self { line, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The first line, for the input called `path`, without a newline. With `{:#}` it has colour.
    pub fn headline<'a>(&'a self, path: &'a str) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            write!(f, "{}", printable(path))?;
            if self.line > 0 {
                write!(f, ":{}", self.line)?;
            }
            let (label, style) = self.label(f.alternate());
            write!(f, ": {style}{label}:{style:#} {}", self.message)
        })
    }

    /// The headline and the quoted line, ending in a newline. With `{:#}` they have colour.
    pub fn display<'a>(&'a self, path: &'a str) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            fmt::Display::fmt(&self.headline(path), f)?;
            writeln!(f)?;
            let Some(Excerpt {
                line,
                text,
                indent,
                width,
            }) = &self.excerpt
            else {
                return Ok(());
            };
            let (number, (_, style)) = (line.to_string(), self.label(f.alternate()));
            writeln!(f, " {number} | {text}")?;
            let (gutter, marks) = (" ".repeat(number.len()), "^".repeat(*width));
            writeln!(f, " {gutter} | {:indent$}{style}{marks}{style:#}", "")
        })
    }

    fn label(&self, coloured: bool) -> (&'static str, Style) {
        let (label, colour) = match self.severity {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Note => ("note", AnsiColor::Cyan),
        };
        (
            label,
            if coloured {
                colour.on_default().bold()
            } else {
                Style::new()
            },
        )
    }
}

/// A line of the input, or the part of it near some marked words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    line: u64,
    text: String,
    /// In terminal columns, as is `width`.
    indent: usize,
    width: usize,
}

impl Excerpt {
    /// Costs the same however long the line is.
    pub fn new(line: u64, text: &str, marked: Range<usize>) -> Self {
        let before = clip(text[..marked.start].chars().rev());
        let before: String = before.chars().rev().collect();
        let before = printable(before.trim_start());
        let words = clip(text[marked.clone()].chars());
        let words = printable(&words);
        let after = clip(text[marked.end..].chars());
        Self {
            line,
            text: format!("{before}{words}{}", printable(after.trim_end())),
            indent: before.width(),
            width: words.width().max(1),
        }
    }
}

/// The characters up to a line end, with `...` for any beyond the limit.
fn clip(characters: impl Iterator<Item = char>) -> String {
    let line = characters.take_while(|c| !matches!(c, '\n' | '\r'));
    let mut line = line.map(|c| if c.is_whitespace() { ' ' } else { c }).fuse();
    let mut clipped: String = line.by_ref().take(CONTEXT_CHARACTERS).collect();
    if line.next().is_some() {
        clipped.push_str("...");
    }
    clipped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_stand_under_the_word_whatever_precedes_it() {
        let text = "first\n\t盤\u{1B}[2J word rest \r\nlast";
        let start = text.find("word").unwrap();
        let diagnostic = Diagnostic::error(Excerpt::new(12, text, start..start + 4), "no");
        assert_eq!(
            diagnostic.display("a\nb").to_string(),
            "a\\nb:12: error: no\n 12 | 盤\\u{1b}[2J word rest\n    |             ^^^^\n"
        );
    }
}
