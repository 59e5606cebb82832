//! The formats of a table, and keeping text as text in each.

use super::latex::latex_safe;
use crate::error::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Csv,
    Json,
    Markdown,
    Latex,
}

impl Format {
    /// Whether it is read by people, and not parsed by programs.
    pub fn is_for_people(self) -> bool {
        !matches!(self, Self::Csv | Self::Json)
    }

    /// `text` as a line or a cell of this format shows it.
    pub fn safe(self, text: &str) -> String {
        match self {
            Self::Markdown => markdown_safe(text),
            Self::Latex => latex_safe(text),
            _ => printable(text).into_owned(),
        }
    }
}

/// Escapes text for one line or table cell of Markdown.
pub fn markdown_safe(text: &str) -> String {
    let chars: Vec<char> = printable(text).chars().collect();
    let in_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut safe = String::new();
    for (at, &c) in chars.iter().enumerate() {
        // An underscore inside a word starts no emphasis.
        let harmless = c == '_' && in_word(at.wrapping_sub(1)) && in_word(at + 1);
        if "\\`*_[]<>|&~$".contains(c) && !harmless {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}
