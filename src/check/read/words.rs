//! Splits a line of output into words, numbers, arrows and punctuation.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A whole number, perhaps negative.
    Number,
    /// A percentage or a decimal, which is never an id or a count.
    Fraction,
    ArrowRight,
    ArrowLeft,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the line.
    pub start: usize,
}

impl Token<'_> {
    /// Whether it is one of the space-separated words or marks of `list`.
    pub fn is(&self, list: &str) -> bool {
        list.as_bytes()
            .split(|&byte| byte == b' ')
            .any(|word| word == self.text.as_bytes())
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    pub fn is_mark(&self) -> bool {
        self.kind == Kind::Mark
    }

    pub fn is_arrow(&self) -> bool {
        matches!(self.kind, Kind::ArrowLeft | Kind::ArrowRight)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn number<T: std::str::FromStr>(&self) -> Option<T> {
        self.text.parse().ok().filter(|_| self.is_number())
    }
}

/// Whether any of `tokens` is in `list`.
pub fn mentions(tokens: &[Token], list: &str) -> bool {
    tokens.iter().any(|token| token.is(list))
}

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Line<'a> {
    /// `text` must be [`normalised`].
    pub fn new(number: usize, text: &'a str) -> Self {
        let mut tokens = Vec::new();
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            if first.is_whitespace() {
                start += first.len_utf8();
                continue;
            }
            let (kind, length) = next_token(&text[..start], &text[start..], first);
            tokens.push(Token {
                kind,
                text: &text[start..start + length],
                start,
            });
            start += length;
        }
        Self {
            number,
            text,
            tokens,
        }
    }
}

fn next_token(before: &str, rest: &str, first: char) -> (Kind, usize) {
    let run = |from: usize, part: fn(char) -> bool| {
        rest[from..]
            .find(|c| !part(c))
            .map_or(rest.len(), |at| from + at)
    };
    let digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let negative = first == '-' && digit_at(1) && before.ends_with([' ', ':', '=', '(', ',']);
    if first.is_ascii_digit() || negative {
        let whole = run(1, |c| c.is_ascii_digit());
        let has_decimals = rest[whole..].starts_with('.') && digit_at(whole + 1);
        let end = if has_decimals {
            run(whole + 1, |c| c.is_ascii_digit())
        } else {
            whole
        };
        let is_fraction =
            has_decimals || rest[end..].starts_with('%') || rest[end..].starts_with(" %");
        return (
            if is_fraction {
                Kind::Fraction
            } else {
                Kind::Number
            },
            end,
        );
    }
    if first.is_alphabetic() {
        let word = &rest[..run(0, char::is_alphabetic)];
        let starts_compound = |head: &&str| {
            word.strip_prefix(*head)
                .is_some_and(|tail| ["win", "wins", "won", "to", "from", "id"].contains(&tail))
        };
        let head = ["x", "o", "links", "node"]
            .into_iter()
            .find(starts_compound);
        return (Kind::Word, head.unwrap_or(word).len());
    }
    for (kind, arrows) in [
        (Kind::ArrowRight, ["-->", "==>", "->", "=>", "→"]),
        (Kind::ArrowLeft, ["<--", "<==", "<-", "<=", "←"]),
    ] {
        if let Some(arrow) = arrows.into_iter().find(|arrow| rest.starts_with(arrow)) {
            return (kind, arrow.len());
        }
    }
    (Kind::Mark, first.len_utf8())
}

/// A line in lower case, with box drawing in ASCII and without the prompts that lead it.
pub fn normalised(raw: &str) -> String {
    static PROMPTS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:(?:[a-z ,:?]*>+|[a-z ,]*command[a-z ]*[:?]) ?)+"));
    let ascii = |c| match c {
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' | '□' | '∙' => '.',
        '’' => '\'',
        other => other,
    };
    let mut text: String = raw
        .chars()
        .flat_map(char::to_lowercase)
        .map(ascii)
        .collect();
    for (short, long) in [("(s)", "s"), ("n/a", "none")] {
        if text.contains(short) {
            text = text.replace(short, long);
        }
    }
    if text.contains(['>', ':', '?']) {
        let prompts = PROMPTS.find(&text).map_or(0, |prompts| prompts.end());
        text.drain(..prompts);
    }
    text
}

/// Compiles a pattern that is written in this module's source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source)
        .expect("the patterns are constants, and every test of the reader compiles them")
}
