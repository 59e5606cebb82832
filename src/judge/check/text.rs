//! `--compare exact` and `--compare text`: where two outputs first differ, with a short diff.

use std::io::{self, Read, Write};

use similar::TextDiff;

use super::fault::FaultKind;
use super::settings::Comparison;
use super::verdict::{Finding, excerpt};
use crate::script::{Decoder, Text, decode};

/// The lines shown above a difference, and the most that are compared from it on.
const CONTEXT: usize = 2;
const WINDOW: usize = 8;
/// The most characters that are shown of a line.
const WIDTH: usize = 120;
/// How many bytes are compared at a time, and how many are kept once they differ.
const PIECE: usize = 1 << 14;
const MOST_HELD: usize = 1 << 17;

pub struct Difference {
    /// The first line that differs, from 0.
    pub line: usize,
    pub finding: Finding,
}

/// An output with its encoding, line ends, no-break spaces and trailing blanks evened out.
fn forgiving(bytes: &[u8]) -> String {
    let mut side = Side::default();
    side.add_text(&decode(bytes));
    String::from_utf8_lossy(&side.bytes).into_owned()
}

/// One of the two outputs, as far as it has come and has not been dropped.
#[derive(Default)]
struct Side {
    bytes: Vec<u8>,
    /// Blanks and line ends count only once something visible follows them.
    waiting: String,
}

impl Side {
    fn add_text(&mut self, text: &str) {
        let visible = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a');
        if !visible.is_empty() {
            let all = std::mem::take(&mut self.waiting) + visible;
            let all = all.replace('\u{a0}', " ");
            for line in all.lines().flat_map(|line| line.trim_end().split('\r')) {
                self.bytes.extend(line.trim_end().as_bytes());
                self.bytes.push(b'\n');
            }
            // The last line may go on.
            self.bytes.pop();
        }
        self.waiting += &text[visible.len()..];
    }
}

/// Compares what is written to it with an expected text, and holds only a few lines of either.
pub struct Comparer<'a> {
    is_exact: bool,
    /// Absent once it has been read to its end.
    file: Option<ExpectedFile<'a>>,
    /// Both start on the same line.
    expected: Side,
    printed: Side,
    /// How many lines agreed and were dropped.
    dropped: usize,
    has_differed: bool,
}

enum ExpectedFile<'a> {
    Bytes(&'a mut dyn Read),
    Text(Decoder<'a>),
}

impl<'a> Comparer<'a> {
    /// Unless the comparison is exact, each write must be UTF-8.
    pub fn new(expected: &'a mut dyn Read, comparison: Comparison) -> Self {
        let is_exact = comparison == Comparison::Exact;
        Self {
            is_exact,
            file: Some(match is_exact {
                true => ExpectedFile::Bytes(expected),
                false => ExpectedFile::Text(Decoder::new(expected)),
            }),
            expected: Side::default(),
            printed: Side::default(),
            dropped: 0,
            has_differed: false,
        }
    }

    /// For a whole output, in any encoding.
    pub fn compare(mut self, printed: &[u8]) -> io::Result<Option<Difference>> {
        match self.is_exact {
            true => self.write_all(printed)?,
            false => self.write_all(decode(printed).as_bytes())?,
        }
        self.finish()
    }

    fn read_up_to(&mut self, length: usize) -> io::Result<()> {
        while self.expected.bytes.len() < length
            && let Some(file) = &mut self.file
        {
            let mut text = String::new();
            let goes_on = match file {
                ExpectedFile::Bytes(file) => {
                    let mut piece = file.take(PIECE as u64);
                    piece.read_to_end(&mut self.expected.bytes)? > 0
                }
                ExpectedFile::Text(decoder) => decoder.read_into(&mut text)?,
            };
            self.expected.add_text(&text);
            if !goes_on {
                self.file = None;
            }
        }
        Ok(())
    }

    /// Compares what has been printed, and keeps only its last lines if they are the expected ones.
    fn catch_up(&mut self) -> io::Result<()> {
        self.read_up_to(self.printed.bytes.len())?;
        let printed = &mut self.printed.bytes;
        self.has_differed = !self.expected.bytes.starts_with(printed);
        let mut ends = (0..printed.len()).rev().filter(|&at| printed[at] == b'\n');
        if let Some(end) = ends.nth(CONTEXT).filter(|_| !self.has_differed) {
            self.dropped += printed.drain(..=end).filter(|&byte| byte == b'\n').count();
            self.expected.bytes.drain(..=end);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Option<Difference>> {
        self.read_up_to(self.printed.bytes.len() + MOST_HELD)?;
        let is_exact = self.is_exact;
        let [expected, printed] =
            [self.expected, self.printed].map(|Side { mut bytes, .. }| {
                bytes.extend((!is_exact && !bytes.is_empty()).then_some(b'\n'));
                bytes
            });
        Ok((expected != printed).then(|| difference(&expected, &printed, is_exact, self.dropped)))
    }
}

impl Write for Comparer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.has_differed && self.printed.bytes.len() >= MOST_HELD {
            return Ok(bytes.len());
        }
        let mut piece = &bytes[..bytes.len().min(PIECE)];
        if self.is_exact {
            self.printed.bytes.extend(piece);
        } else {
            // A character that is cut in two comes again with the next write.
            let text = piece.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            self.printed.add_text(text);
            piece = text.as_bytes();
        }
        if !self.has_differed {
            self.catch_up()?;
        }
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// How many items two sequences share at their start.
fn common<T: PartialEq>(
    one: impl IntoIterator<Item = T>,
    other: impl IntoIterator<Item = T>,
) -> usize {
    std::iter::zip(one, other)
        .take_while(|(a, b)| a == b)
        .count()
}

/// With `is_exact`, blanks, line ends and bytes outside ASCII are made visible.
fn difference(expected: &[u8], printed: &[u8], is_exact: bool, dropped: usize) -> Difference {
    let line = common(lines(expected), lines(printed));
    let [wanted, got] = [expected, printed].map(|text| lines(text).nth(line));
    // In a long line, start near the difference.
    let column = common(wanted.unwrap_or_default(), got.unwrap_or_default());
    let (skipped, dots) = match column > WIDTH / 2 {
        true => (column - WIDTH / 4, "…"),
        false => (0, ""),
    };
    let shown = |text: &[u8]| {
        let part = &text[skipped.min(text.len())..text.len().min(skipped + 4 * WIDTH)];
        let part = match is_exact {
            true => part.escape_ascii().to_string(),
            false => String::from_utf8_lossy(part).replace('\n', ""),
        };
        format!("{dots}{}", excerpt(&part, WIDTH))
    };
    let [wanted, got] = [wanted, got].map(|text| match text {
        Some(text) => format!("`{}`", shown(text)),
        None => "the end of the output".to_owned(),
    });
    let number = dropped + line + 1;
    let message = format!("output line {number} is {got}, expected {wanted}");
    let mut finding = Finding::differs(FaultKind::OtherText, message);
    finding = finding.showing("--- expected\n+++ printed");
    let [old, new] = [expected, printed].map(|text| {
        let start = lines(text).take(line + WINDOW);
        let window = start.skip(line.saturating_sub(CONTEXT));
        String::from_iter(window.map(|text| shown(text) + "\n"))
    });
    for change in TextDiff::from_lines(&old, &new).iter_all_changes() {
        finding = finding.showing(format_args!("{}{}", change.tag(), change.value()));
    }
    let [old, new] = [expected, printed].map(forgiving);
    let [old, new] = [&old, &new].map(|text| text.lines().take(line + WINDOW));
    if is_exact && old.eq(new) {
        finding = finding.showing(
            "here only encoding, line ends or trailing blanks differ, which --compare text ignores",
        );
    }
    Difference {
        line: dropped + line,
        finding,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_evened_out_alike_wherever_it_is_cut() {
        let text = "a \r\r\n\r\n\u{a0}b\rc\u{a0}d\t\n \n\x1a";
        for (cut, _) in text.char_indices() {
            let mut side = Side::default();
            side.add_text(&text[..cut]);
            side.add_text(&text[cut..]);
            assert_eq!(side.bytes, b"a\n\n b\nc d", "{cut}");
        }
    }
}
