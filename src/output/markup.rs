//! Keeping text as text in HTML and SVG.

use crate::error::text::printable;

/// Escapes text for an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A relative path as the target of a link.
pub fn url(path: &str) -> String {
    let encoded = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._/".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
