//! Splits output into tokens, and says what comes before one in a way that other outputs repeat.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Stands where a board was.
pub const BOARD: char = '\u{1}';
/// Any other character of a board, which still takes up a column.
pub const HIDDEN: char = '\u{3}';
/// A line end that went with a board.
pub const HIDDEN_BREAK: char = '\u{2}';

/// A token's text, or only its kind where that differs from one output to the next.
pub type Shape = u64;
pub const NUMBER: Shape = 0;
pub const BREAK: Shape = 1;
const COLUMN: Shape = 2;
const LAST_COLUMN: Shape = 1 << 16;

const ARROWS: [&str; 10] = ["-->", "==>", "->", "=>", "→", "<--", "<==", "<-", "<=", "←"];

/// What holds a token together.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cut {
    /// Letters and digits: `0x5f`.
    #[default]
    Names,
    /// The same, and the bars, tabs or wide gaps of a table are told apart by their places.
    Columns,
    /// Also `._-/`: `1.2.1`.
    Paths,
    /// Letters or digits, but not both: `x3` is two tokens.
    Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A whole number, or a name with a digit in it.
    Number,
    /// A percentage or a decimal, which is never an id or a count.
    Fraction,
    Arrow,
    Mark,
    Column,
    Break,
    Board,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub shape: Shape,
    pub line: usize,
}

impl Token<'_> {
    pub fn line_end(line: usize) -> Self {
        Self {
            kind: Kind::Break,
            text: "\n",
            shape: BREAK,
            line,
        }
    }

    pub fn board(line: usize) -> Self {
        Self {
            kind: Kind::Board,
            text: "\u{1}",
            shape: shape_of("\u{1}"),
            line,
        }
    }

    /// Whether it is one of the space-separated words or marks of `list`.
    pub fn is(&self, list: &str) -> bool {
        let mut words = list.as_bytes().split(|&byte| byte == b' ');
        words.any(|word| word.eq_ignore_ascii_case(self.text.as_bytes()))
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    /// Whether `next`, from the same text, follows without a space.
    pub fn touches(&self, next: &Token) -> bool {
        self.text.as_bytes().as_ptr_range().end == next.text.as_ptr()
    }

    pub fn number(&self) -> Option<usize> {
        self.text.parse().ok()
    }
}

/// Whether any of `tokens` is in `list`.
pub fn mentions(tokens: &[Token], list: &str) -> bool {
    tokens.iter().any(|token| token.is(list))
}

pub fn shapes(tokens: &[Token]) -> Vec<Shape> {
    tokens.iter().map(|token| token.shape).collect()
}

/// Whether `pattern` starts at `at`.
pub fn stands_at(tokens: &[Token], at: usize, pattern: &[Shape]) -> bool {
    // Most patterns are told apart soonest by their ends.
    tokens.get(at..at + pattern.len()).is_some_and(|own| {
        let mut pairs = own.iter().zip(pattern).rev();
        pairs.all(|(token, &shape)| token.shape == shape)
    })
}

pub fn follows(tokens: &[Token], at: usize, label: &[Shape]) -> bool {
    at >= label.len() && stands_at(tokens, at - label.len(), label)
}

/// Ranks labels that fit the samples equally well. A longer one is less often met by chance, but what
/// stands on an earlier line, or beyond a board, belongs to something else.
pub fn label_rank(label: &[Shape]) -> isize {
    let length = label.len() as isize;
    // A list may start on the line below its label, behind a bullet.
    let is_own_break = |&at: &usize| {
        label[at] == BREAK && at > 1 && label[0] == BREAK && label[at - 1] == shape_of(":")
    };
    let own = (label.len().saturating_sub(2)..label.len()).find(is_own_break);
    let before = &label[..own.unwrap_or(label.len())];
    let is_far = before.iter().skip(1).any(|&shape| shape == BREAK)
        || label.len() > 1 && label.contains(&Token::board(0).shape);
    match label.last() {
        _ if is_far => -length,
        // A column needs no other label.
        Some(COLUMN..LAST_COLUMN) if length == 1 => isize::MAX,
        _ => length,
    }
}

/// The same for all columns.
pub fn ending(&shape: &Shape) -> Shape {
    if (COLUMN..LAST_COLUMN).contains(&shape) {
        COLUMN
    } else {
        shape
    }
}

fn shape_of(text: &str) -> Shape {
    FxBuildHasher.hash_one(text)
}

/// The tokens of `text`, which starts on line `line`. Empty lines leave none.
pub fn tokens(text: &str, mut line: usize, cut: Cut) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len().min(64));
    let bytes = text.as_bytes();
    let mut at = 0;
    let mut row_start = 0;
    let mut bars = 0;
    while at < bytes.len() {
        let first = bytes[at];
        if first == b' ' && cut != Cut::Columns
            || first == HIDDEN as u8
            || first == HIDDEN_BREAK as u8
        {
            line += usize::from(first == HIDDEN_BREAK as u8);
            at += 1;
            continue;
        }
        let (kind, length) = next_token(text, at, cut);
        let word = &text[at..at + length];
        at += length;
        let Some(kind) = kind else { continue };
        let shape = match kind {
            Kind::Number | Kind::Fraction => NUMBER,
            Kind::Break => BREAK,
            Kind::Column if first == b' ' => {
                COLUMN + 64 + text[row_start..at].chars().count() as Shape
            }
            Kind::Column => {
                bars += 1;
                COLUMN + bars
            }
            // A rule's length follows the board's.
            Kind::Mark => shape_of(&word[..word.ceil_char_boundary(1)]),
            Kind::Word => shape_of(singular(word)),
            Kind::Arrow | Kind::Board => shape_of(word),
        };
        if matches!(kind, Kind::Break | Kind::Board) {
            row_start = at;
            bars = 0;
        }
        if shape != BREAK || tokens.last().is_none_or(|last| last.shape != BREAK) {
            tokens.push(Token {
                kind,
                text: word,
                shape,
                line,
            });
        }
        line += usize::from(first == b'\n');
    }
    tokens
}

/// The probes cannot show each label in both singular and plural.
fn singular(word: &str) -> &str {
    match word.as_bytes() {
        [_, .., b's' | b'S'] => &word[..word.len() - 1],
        [.., b'r', b'e', b'n'] => &word[..word.len() - 3],
        _ => word,
    }
}

/// Where the characters from `from` on stop being `part`.
fn end_of_run(text: &str, from: usize, part: impl Fn(char) -> bool) -> usize {
    let length = text[from..].find(|c| !part(c));
    length.map_or(text.len(), |length| from + length)
}

/// The kind and the length of what starts at `at`. A blank has no kind.
fn next_token(text: &str, at: usize, cut: Cut) -> (Option<Kind>, usize) {
    let (before, rest) = text.split_at(at);
    let first = rest.chars().next().unwrap_or(' ');
    let (kind, length) = match first {
        '\n' => (Kind::Break, 1),
        BOARD => (Kind::Board, 1),
        '-' | '=' | '<' | '→' | '←'
            if let Some(arrow) = ARROWS.iter().find(|&arrow| rest.starts_with(arrow)) =>
        {
            (Kind::Arrow, arrow.len())
        }
        '|' | '\t' | ';' if cut == Cut::Columns => (Kind::Column, 1),
        ' ' if cut == Cut::Columns && rest.starts_with("  ") => {
            let end = end_of_run(rest, 0, |c| c == ' ');
            if rest[end..].starts_with(['|', '\n']) || before.ends_with(['|', '\n']) {
                return (None, end);
            }
            (Kind::Column, end)
        }
        _ if first.is_whitespace() => return (None, first.len_utf8()),
        _ if cut != Cut::Words && is_in_name(first, cut) => name(rest, cut),
        '0'..='9' => number(rest),
        '-' if is_negative(before, rest) => number(rest),
        _ if first.is_alphabetic() => (Kind::Word, length_of_word(rest, first)),
        '-' | '=' | '*' | '_' | '~' | '+' => (Kind::Mark, end_of_run(rest, 0, |c| c == first)),
        _ => (Kind::Mark, first.len_utf8()),
    };
    (Some(kind), length)
}

fn is_in_name(c: char, cut: Cut) -> bool {
    c.is_alphanumeric() || cut == Cut::Paths && matches!(c, '.' | '_' | '-' | '/')
}

fn name(text: &str, cut: Cut) -> (Kind, usize) {
    let end = end_of_run(text, 0, |c| is_in_name(c, cut));
    let starts_arrow = matches!(text.as_bytes()[end - 1..], [b'-', b'>', ..]);
    let name = &text[..end - usize::from(starts_arrow)];
    let kind = if name.bytes().any(|c| c.is_ascii_digit()) {
        Kind::Number
    } else if name.chars().any(char::is_alphabetic) || name.contains("..") {
        Kind::Word
    } else {
        Kind::Mark
    };
    (kind, name.len())
}

fn is_negative(before: &str, rest: &str) -> bool {
    rest[1..].starts_with(|c: char| c.is_ascii_digit())
        && before.ends_with([' ', ':', '=', '(', ','])
}

fn number(text: &str) -> (Kind, usize) {
    let digits_from = |at| end_of_run(text, at, |c| c.is_ascii_digit());
    let whole = digits_from(1);
    match text.as_bytes()[whole..] {
        [b'.', b'0'..=b'9', ..] => (Kind::Fraction, digits_from(whole + 1)),
        [b'%', ..] | [b' ', b'%', ..] => (Kind::Fraction, whole),
        _ => (Kind::Number, whole),
    }
}

fn length_of_word(text: &str, first: char) -> usize {
    // Chinese and Japanese put no space between a mark and its verb.
    let is_wide = |c: char| c >= '\u{2e80}';
    let is_part = |c: char| c.is_alphabetic() && is_wide(c) == is_wide(first);
    let word = &text[..end_of_run(text, 0, is_part)];
    let starts_compound = |head: &&str| {
        let tail = word.strip_prefix(*head);
        tail.is_some_and(|tail| ["win", "wins", "won", "to", "from"].contains(&tail))
    };
    let head = ["x", "o", "links"].into_iter().find(starts_compound);
    head.unwrap_or(word).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, cut: Cut) -> Vec<&str> {
        Vec::from_iter(tokens(text, 1, cut).iter().map(|token| token.text))
    }

    fn label(text: &str) -> Vec<Shape> {
        shapes(&tokens(text, 1, Cut::Names))
    }

    #[test]
    fn an_id_may_be_an_address_a_path_or_part_of_a_word() {
        assert_eq!(texts("0x5f 1.2", Cut::Names), ["0x5f", "1", ".", "2"]);
        assert_eq!(texts("1.2->1.2.1", Cut::Paths), ["1.2", "->", "1.2.1"]);
        assert_eq!(texts("node7", Cut::Words), ["node", "7"]);
    }

    #[test]
    fn a_percentage_is_no_count_and_a_minus_sign_stays() {
        let found = tokens("wins -1 (50%, 0.5)", 1, Cut::Words);
        let numbers = found.iter().filter(|token| token.is_number());
        assert_eq!(Vec::from_iter(numbers.map(|token| token.text)), ["-1"]);
    }

    #[test]
    fn a_mark_is_cut_from_its_verb() {
        assert_eq!(texts("xwins x获胜", Cut::Words), ["x", "wins", "x", "获胜"]);
    }

    #[test]
    fn a_label_is_the_same_in_singular_and_plural_and_with_any_length_of_rule() {
        assert_eq!(
            label("--- 1 child, 1 link"),
            label("----- 2 children, 3 links")
        );
        assert_ne!(label("1 child"), label("1 parent"));
    }

    #[test]
    fn the_bars_of_a_table_differ_by_their_place() {
        let row = shapes(&tokens("| |", 1, Cut::Columns));
        assert_ne!(row[0], row[1]);
        assert_eq!(ending(&row[0]), ending(&row[1]));
    }

    #[test]
    fn a_label_on_an_earlier_line_counts_only_before_a_bullet() {
        assert!(label_rank(&label("\nchildren:\n-")) > 0);
        assert!(label_rank(&label("draw\nchildren:")) < 0);
    }
}
