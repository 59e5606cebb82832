//! Errors and warnings about an input.

#[cfg(feature = "cli")]
mod display;

use std::ops::Range;

use crate::error::text::printable;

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
}

/// A line of the input, or the part of it near some marked words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    line: u64,
    text: String,
    marked: Range<usize>,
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
            marked: before.len()..before.len() + words.len(),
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
