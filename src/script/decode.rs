//! Bytes to text, a piece at a time, in whatever encoding an editor or a shell saved them.
//!
//! A byte-order mark names the encoding; without one, a zero beside the first character means UTF-16.
//! Everything else is UTF-8, in which a byte that does not fit is read as Windows-1252 (Latin-1).

use std::io::{self, ErrorKind, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::words::Text;

/// The most bytes that one read asks for.
const READ_BYTES: usize = 16 * 1024;

/// Decodes a whole text file. Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> String {
    let (mut encoding, mark) = Encoding::sniff(bytes);
    let mut text = String::with_capacity(bytes.len());
    encoding.decode(&bytes[mark..], true, &mut text);
    text
}

/// Decodes a whole text file, with `\n` for every kind of line end and without a closing Ctrl-Z.
pub fn decode_lines(bytes: &[u8]) -> String {
    let mut text = decode(bytes);
    text.truncate(text.trim_end_matches('\x1a').len());
    for line_end in ["\r\r\n", "\r\n", "\r"] {
        if text.contains(line_end) {
            text = text.replace(line_end, "\n");
        }
    }
    text
}

enum Encoding {
    Utf8,
    Utf16(encoding_rs::Decoder),
    Utf32(fn([u8; 4]) -> u32),
}

impl Encoding {
    /// Whether more bytes could change what [`Self::sniff`] says. A whole line never could, so
    /// waiting for them does not hold up an answer.
    fn is_unclear(start: &[u8]) -> bool {
        matches!(
            start,
            [] | [_]
                | [0x00 | 0xEF | 0xFF, _]
                | [0x00 | 0xFF, _, _]
                | [0x80..=0xFF, 0]
                | [0x80..=0xFF, 0, _]
        )
    }

    /// The encoding of a file that starts with these bytes, and the length of its byte-order mark.
    fn sniff(start: &[u8]) -> (Self, usize) {
        let utf16 = |order: &'static encoding_rs::Encoding| {
            Self::Utf16(order.new_decoder_without_bom_handling())
        };
        match start {
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0xFF, 0xFE, 0, 0, ..] => (Self::Utf32(u32::from_le_bytes), 4),
            [0, 0, 0xFE, 0xFF, ..] => (Self::Utf32(u32::from_be_bytes), 4),
            [0xFF, 0xFE, ..] => (utf16(UTF_16LE), 2),
            [0xFE, 0xFF, ..] => (utf16(UTF_16BE), 2),
            [1..=0x7F, 0, ..] | [0x80..=0xFF, 0, _, 0, ..] => (utf16(UTF_16LE), 0),
            [0, 1..=0x7F, ..] | [0, 0x80..=0xFF, 0, ..] => (utf16(UTF_16BE), 0),
            _ => (Self::Utf8, 0),
        }
    }

    /// Appends to `text` and returns how many bytes were used: all but an unfinished character,
    /// which may be completed later unless these are the `last` bytes.
    fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) -> usize {
        match self {
            Self::Utf8 => decode_utf8(bytes, last, text),
            Self::Utf16(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                decoder.decode_to_string(bytes, text, last).1
            }
            Self::Utf32(value) => {
                let (units, rest) = bytes.as_chunks::<4>();
                let characters = units.iter().map(|&unit| char::from_u32(value(unit)));
                text.extend(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
                bytes.len() - rest.len()
            }
        }
    }
}

fn decode_utf8(bytes: &[u8], last: bool, text: &mut String) -> usize {
    let mut rest = bytes;
    loop {
        let error = match str::from_utf8(rest) {
            Ok(valid) => {
                text.push_str(valid);
                return bytes.len();
            }
            Err(error) => error,
        };
        let (valid, invalid) = rest.split_at(error.valid_up_to());
        text.push_str(&String::from_utf8_lossy(valid));
        if error.error_len().is_none() && !last {
            return bytes.len() - invalid.len();
        }
        let (stray, after) = invalid.split_at(1);
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(stray).0);
        rest = after;
    }
}

/// Decodes a stream without ever waiting for more bytes than the reader has ready.
pub struct Decoder<'a> {
    reader: &'a mut dyn Read,
    encoding: Option<Encoding>,
    buffer: Vec<u8>,
    /// The bytes at the front of `buffer` that are not decoded yet.
    held: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self {
            reader,
            encoding: None,
            buffer: vec![0; READ_BYTES],
            held: 0,
        }
    }

    /// Reads once and appends what that gave. Returns whether the stream goes on.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let count = loop {
            match self.reader.read(&mut self.buffer[self.held..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        let last = count == 0;
        self.held += count;
        let bytes = &self.buffer[..self.held];
        let mut used = 0;
        if self.encoding.is_none() && (last || !Encoding::is_unclear(bytes)) {
            let (encoding, mark) = Encoding::sniff(bytes);
            self.encoding = Some(encoding);
            used = mark;
        }
        if let Some(encoding) = &mut self.encoding {
            used += encoding.decode(&bytes[used..], last, text);
        }
        self.buffer.copy_within(used..self.held, 0);
        self.held -= used;
        Ok(!last)
    }
}

impl Text for Decoder<'_> {
    fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        self.read_into(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct ByteByByte<'a>(&'a [u8]);

    impl Read for ByteByByte<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn assert_decodes(bytes: &[u8], expected: &str) {
        assert_eq!(decode(bytes), expected);
        let mut reader = ByteByByte(bytes);
        let mut decoder = Decoder::new(&mut reader);
        let mut text = String::new();
        while decoder.read_into(&mut text).unwrap() {}
        assert_eq!(text, expected);
    }

    #[test]
    fn every_encoding_gives_the_same_text_however_the_bytes_arrive() {
        let text = "place ‘x’ −1 # é 🎲\r\n";
        let marked = format!("\u{FEFF}{text}");
        for source in [text, &marked] {
            assert_decodes(source.as_bytes(), text);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_decodes(
                    &source.encode_utf16().flat_map(order).collect::<Vec<_>>(),
                    text,
                );
            }
        }
        for order in [u32::to_le_bytes, u32::to_be_bytes] {
            let bytes: Vec<_> = marked.chars().flat_map(|c| order(c.into())).collect();
            assert_decodes(&bytes, text);
        }
    }

    #[test]
    fn unmarked_utf16_may_begin_with_an_accent() {
        assert_decodes(b"\xE9\0t\0", "ét");
        assert_decodes(b"\0\xE9\0t", "ét");
    }

    #[test]
    fn every_line_end_becomes_one_newline() {
        assert_eq!(decode_lines(b"a\r\nb\rc\r\r\nd\n\x1a"), "a\nb\nc\nd\n");
    }

    #[test]
    fn stray_bytes_are_windows_1252() {
        assert_decodes(b"caf\xE9\n\x91x\x92\xA0\xE9", "café\n‘x’\u{A0}é");
        assert_decodes(b"\xEF", "ï");
        assert_decodes(b"", "");
    }
}
