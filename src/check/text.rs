//! `--compare exact` and `--compare text`: where two outputs first differ, with a short diff.

use similar::{ChangeTag, TextDiff};

use super::verdict::{Finding, excerpt};
use crate::script::decode;

/// The lines shown above a difference, and the most that are compared from it on.
const CONTEXT: usize = 2;
const WINDOW: usize = 8;
/// The most characters that are shown of a line.
const WIDTH: usize = 120;

pub struct Difference {
    /// The first line that differs, from 0.
    pub line: usize,
    pub finding: Finding,
}

/// An output with its encoding, line ends, no-break spaces and trailing blanks evened out.
pub fn forgiving(bytes: &[u8]) -> String {
    let text = decode(bytes);
    let mut even = String::with_capacity(text.len() + 1);
    let body = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a');
    for line in body.lines().flat_map(|line| line.trim_end().split('\r')) {
        even.extend(
            line.trim_end()
                .chars()
                .map(|c| if c == '\u{a0}' { ' ' } else { c }),
        );
        even.push('\n');
    }
    even
}

pub fn compare(expected: &[u8], printed: &[u8], exact: bool) -> Option<Difference> {
    if expected == printed {
        return None;
    }
    let (even_expected, even_printed) = (forgiving(expected), forgiving(printed));
    if even_expected != even_printed {
        return Some(difference(
            even_expected.as_bytes(),
            even_printed.as_bytes(),
            false,
        ));
    }
    exact.then(|| {
        let Difference { line, finding } = difference(expected, printed, true);
        Difference {
            line,
            finding: finding.showing(
                "only encoding, line ends or trailing blanks differ, which --compare text forgives",
            ),
        }
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// With `every_byte`, blanks, line ends and bytes outside ASCII are made visible.
fn difference(expected: &[u8], printed: &[u8], every_byte: bool) -> Difference {
    let line = lines(expected)
        .zip(lines(printed))
        .take_while(|(a, b)| a == b)
        .count();
    let (wanted, got) = (lines(expected).nth(line), lines(printed).nth(line));
    // In a long line, start near the difference.
    let column = wanted
        .unwrap_or_default()
        .iter()
        .zip(got.unwrap_or_default())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if column > WIDTH / 2 {
        column - WIDTH / 4
    } else {
        0
    };
    let shown = |text: &[u8]| {
        let part = &text[skipped.min(text.len())..text.len().min(skipped + 4 * WIDTH)];
        let part = match every_byte {
            true => part.escape_ascii().to_string(),
            false => String::from_utf8_lossy(part)
                .trim_end_matches('\n')
                .to_owned(),
        };
        format!(
            "{}{}",
            if skipped > 0 { "…" } else { "" },
            excerpt(&part, WIDTH)
        )
    };
    let quoted = |text: Option<&[u8]>| {
        text.map_or("the end of the output".to_owned(), |text| {
            format!("`{}`", shown(text))
        })
    };
    let message = format!(
        "output line {} is {}, expected {}",
        line + 1,
        quoted(got),
        quoted(wanted)
    );
    let window = |text| -> String {
        let first = line.saturating_sub(CONTEXT);
        lines(text)
            .skip(first)
            .take(line - first + WINDOW)
            .map(|text| shown(text) + "\n")
            .collect()
    };
    let (old, new) = (window(expected), window(printed));
    let mut finding = Finding::differs("other text", message).showing("--- expected\n+++ printed");
    for change in TextDiff::from_lines(&old, &new).iter_all_changes() {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        finding = finding.showing(format_args!("{sign}{}", change.value()));
    }
    Difference { line, finding }
}
