//! Numbers and foreign text as a message shows them.

use std::borrow::Cow;

/// Replaces what a terminal would obey, rather than show, with an escape such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    // The two ranges reorder the text around them.
    let obeyed =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(obeyed) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if obeyed(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `9722011` as `9,722,011`.
pub fn grouped(number: impl Into<i128>) -> String {
    group_digits(&number.into().to_string())
}

pub fn group_digits(plain: &str) -> String {
    let mut text = String::new();
    for (at, c) in plain.chars().enumerate() {
        if (plain.len() - at).is_multiple_of(3) && text.ends_with(|c: char| c.is_ascii_digit()) {
            text.push(',');
        }
        text.push(c);
    }
    text
}

/// A count or a rate to a few digits: `0.4`, `1,234`, `56.7 million`.
pub fn rounded(number: f64) -> String {
    match number {
        1e15.. => format!("{number:.1e}"),
        1e12.. => format!("{:.1} trillion", number / 1e12),
        1e9.. => format!("{:.1} billion", number / 1e9),
        1e6.. => format!("{:.1} million", number / 1e6),
        10.0.. => grouped(number as u64),
        _ => format!("{number:.1}"),
    }
}
