//! One word of an input: where it stands, and what it says once typography is set aside.

use std::borrow::Cow;
use std::num::IntErrorKind;
use std::ops::Range;
use std::rc::Rc;

use super::diagnostic::Excerpt;
use crate::error::text::printable;

/// The most bytes in a word. A longer one is never a command or a number.
pub const MAX_WORD_BYTES: usize = 256;

/// The most characters of a word that a message repeats.
const QUOTED_CHARACTERS: usize = 48;

/// What a word is when it is read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Whole(i64),
    TooLarge,
    Fraction,
}

impl Number {
    /// `None` for a word that is no number at all.
    pub fn read(text: &str) -> Option<Self> {
        if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            None
        } else if text.len() > MAX_WORD_BYTES {
            text.bytes()
                .all(|byte| byte.is_ascii_digit())
                .then_some(Self::TooLarge)
        } else {
            read_folded_number(&fold(text))
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// The text around the word, kept so that a diagnostic can quote its line.
    pub piece: Rc<str>,
    /// Where the word is in `piece`.
    pub span: Range<usize>,
    pub line: u64,
    /// Whether no other word follows on its line.
    pub ends_line: bool,
    pub number: Option<Number>,
}

impl Word {
    pub fn text(&self) -> &str {
        &self.piece[self.span.clone()]
    }

    /// The word in plain lower case, with `-` for every kind of dash.
    pub fn folded(&self) -> Cow<'_, str> {
        fold(self.text())
    }

    pub fn is_too_long(&self) -> bool {
        self.span.len() > MAX_WORD_BYTES
    }

    /// The word as a message names it: in backticks, short, and safe for a terminal.
    pub fn quoted(&self) -> String {
        let text = self.text();
        match text.char_indices().nth(QUOTED_CHARACTERS) {
            Some((cut, _)) => format!("`{}...`", printable(&text[..cut])),
            None => format!("`{}`", printable(text)),
        }
    }

    /// The word's value, or why it has none, as the start of a sentence.
    pub fn whole_number(&self) -> Result<i64, String> {
        let problem = match self.number {
            Some(Number::Whole(value)) => return Ok(value),
            _ if self.is_too_long() => return Err(self.length_problem()),
            Some(Number::TooLarge) => "is too large a number to hold",
            Some(Number::Fraction) => "has a decimal point, but must be a whole number",
            None => "is not a whole number",
        };
        Err(format!("{} {problem}", self.quoted()))
    }

    pub fn length_problem(&self) -> String {
        format!(
            "{} is longer than the {MAX_WORD_BYTES} bytes a word may have",
            self.quoted()
        )
    }

    /// The word's line, with the word marked.
    pub fn excerpt(&self) -> Excerpt {
        Excerpt::new(self.line, &self.piece, self.span.clone())
    }

    /// The line of `last`, marked from this word on if the two stand together.
    pub fn excerpt_through(&self, last: &Self) -> Excerpt {
        if self.line == last.line && Rc::ptr_eq(&self.piece, &last.piece) {
            Excerpt::new(self.line, &self.piece, self.span.start..last.span.end)
        } else {
            last.excerpt()
        }
    }
}

/// The hyphen, and what word processors and PDFs put in its place.
pub(super) fn is_dash(c: char) -> bool {
    matches!(
        c,
        '-' | '\u{AD}' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FE63}' | '\u{FF0D}'
    )
}

fn fold(text: &str) -> Cow<'_, str> {
    // Leaving long words alone bounds the work of everything that compares folded words.
    if text.len() > MAX_WORD_BYTES {
        return Cow::Borrowed("...");
    }
    if text
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            'ﬂ' => folded.push_str("fl"),
            '×' => folded.push('x'),
            _ if is_dash(c) => folded.push('-'),
            // The full-width forms of ASCII, as East Asian keyboards type them.
            '！'..='～' => folded.extend(char::from_u32(u32::from(c) - 0xFEE0)),
            _ => folded.push(c),
        }
    }
    folded.make_ascii_lowercase();
    Cow::Owned(folded)
}

fn read_folded_number(text: &str) -> Option<Number> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if !whole
        .bytes()
        .chain(fraction.bytes())
        .all(|byte| byte.is_ascii_digit())
        || whole.len() + fraction.len() == 0
    {
        return None;
    }
    Some(
        match text.parse::<i64>().as_ref().map_err(|error| error.kind()) {
            Ok(&value) => Number::Whole(value),
            Err(IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => Number::TooLarge,
            Err(_) => Number::Fraction,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_told_from_words() {
        for (text, value) in [
            ("0", 0),
            ("+3", 3),
            ("007", 7),
            ("−1", -1),
            ("–2", -2),
            ("３", 3),
        ] {
            assert_eq!(Number::read(text), Some(Number::Whole(value)), "{text}");
        }
        for text in ["1.5", "3.", "-.5", "3.0"] {
            assert_eq!(Number::read(text), Some(Number::Fraction), "{text}");
        }
        for text in [
            "9223372036854775808",
            "-9223372036854775809",
            &"1".repeat(300),
        ] {
            assert_eq!(Number::read(text), Some(Number::TooLarge), "{text}");
        }
        for text in ["x", "-", ".", "3x3", "1e3", "1.2.3", "2012-11-27"] {
            assert_eq!(Number::read(text), None, "{text}");
        }
    }
}
