//! How a diagnostic is shown.
//!
//! ```text
//! game.txt:4: error: (1,1) already holds x
//!  4 | place o 1 1
//!    | ^^^^^^^^^^^
//! ```

use std::fmt;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Excerpt, Severity};
use crate::error::text::printable;

impl Diagnostic {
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
            let Some(Excerpt { line, text, marked }) = &self.excerpt else {
                return Ok(());
            };
            let (indent, width) = (text[..marked.start].width(), text[marked.clone()].width());
            let (number, (_, style)) = (line.to_string(), self.label(f.alternate()));
            writeln!(f, " {number} | {text}")?;
            let (gutter, marks) = (" ".repeat(number.len()), "^".repeat(width.max(1)));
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
