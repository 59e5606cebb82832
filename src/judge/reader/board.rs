//! Learns how a program draws a board, by finding boards that it must have drawn.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::packed::PackedLists;
use super::symmetry::Cell;
use super::tokens::{BOARD, Cut, HIDDEN, HIDDEN_BREAK, Kind, Token, tokens};
use crate::game::Side;

/// How much of an output is searched at a time, in characters, and how often.
const WINDOW: usize = 16_000;
const MOST_WINDOWS: usize = 100;
const WIDEST_SQUARE: usize = 8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drawing {
    pub side: usize,
    /// `1` is any digit. Absent until an empty square has been seen.
    empty: Option<u8>,
    /// What stands between the squares of a row.
    gap: Vec<u8>,
    rows: Rows,
    /// Whether blanks at the end of a line are left out.
    is_trimmed: bool,
    /// What comes before the first square, and after the last.
    lead: Vec<u8>,
    tail: Option<u8>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rows {
    /// With this text between each and the next: line ends, borders and coordinates, or a slash.
    Joined(Vec<Vec<u8>>),
    /// In the same column, this many lines apart, with any text beside them.
    Aligned(usize),
}

/// The squares of a board, and the stretches of text that it takes.
type Found = (Vec<Cell>, Vec<Range<usize>>);

/// One byte for each character, so that a distance is a number of columns. A line end comes first.
fn columns(text: &str) -> Vec<u8> {
    let mut columns = Vec::with_capacity(text.len() + 1);
    columns.push(b'\n');
    for c in text.chars() {
        columns.push(match c {
            _ if c.is_ascii() => (c as u8).to_ascii_lowercase(),
            _ if c.is_alphabetic() => b'a',
            _ => b'~',
        });
    }
    columns
}

fn line_start(text: &[u8], at: usize) -> usize {
    text[..at].iter().rposition(|&c| c == b'\n').unwrap_or(0)
}

impl Drawing {
    /// The way that shows the most different boards for which `is_expected` holds.
    pub fn learn(text: &str, side: usize, is_expected: &dyn Fn(&[Cell]) -> bool) -> Option<Self> {
        let text = columns(text);
        let width = WINDOW + 16 * side * side;
        let mut starts = (0..text.len()).step_by(width / 2).take(MOST_WINDOWS);
        starts.find_map(|start| {
            let text = &text[start..text.len().min(start + width)];
            let mut guesses = Vec::from_iter(guesses(text, side, is_expected));
            guesses.sort_by_key(|(_, (boards, _))| Reverse(boards.len()));
            let most = guesses.first()?.1.0.len();
            guesses.truncate(12);
            guesses.retain(|(_, (boards, _))| 2 * boards.len() > most);
            let framed =
                (guesses.iter()).flat_map(|(own, (_, at))| own.framings(text, *at, most > 1));
            framed.max_by_key(|drawing| drawing.score(text, is_expected))
        })
    }

    fn score(&self, text: &[u8], is_expected: &dyn Fn(&[Cell]) -> bool) -> impl Ord + use<> {
        let boards = Boards::take(text.to_vec(), std::slice::from_ref(self), false);
        let (expected, others): (Vec<_>, Vec<_>) =
            boards.cells.iter().partition(|cells| is_expected(cells));
        let found = (BTreeSet::from_iter(expected).len(), Reverse(others.len()));
        let is_exact = matches!(self.rows, Rows::Joined(_)) && !self.is_trimmed;
        let fills_lines = self.lead.starts_with(b"\n") && self.tail == Some(b'\n');
        let frame = (fills_lines, self.lead.len(), self.tail.is_some());
        (found, is_exact, frame)
    }

    /// The drawing with more or less of what surrounds the board at `at`.
    fn framings(&self, text: &[u8], at: usize, has_several: bool) -> Vec<Self> {
        let board = self.board(text, at);
        let next = board.and_then(|(_, taken)| text.get(taken.last()?.end).copied());
        let line = line_start(text, at);
        // In a single board nothing tells a coordinate from an id.
        let is_frame = |c: &u8| !c.is_ascii_alphabetic() && (has_several || !c.is_ascii_digit());
        let leads = [at, at - 1, line, line_start(text, line)].map(|start| &text[start..at]);
        let leads = leads.into_iter().filter(|lead| lead.iter().all(is_frame));
        let framed = |lead: &[u8]| {
            [None, Some(b'\n'), next].map(|tail| Self {
                lead: lead.to_vec(),
                tail,
                ..self.clone()
            })
        };
        leads.flat_map(framed).collect()
    }

    /// Steps over `fixed`. Brackets around a square, as for the last move, may stand for blanks.
    fn skip(&self, text: &[u8], mut at: usize, fixed: &[u8]) -> Option<usize> {
        for &wanted in fixed {
            match *text.get(at)? {
                c if c == wanted || wanted == b' ' && b"()[]".contains(&c) => at += 1,
                b'\n' if wanted == b' ' && self.is_trimmed => {}
                _ => return None,
            }
        }
        Some(at)
    }

    /// Adds the row at `at` to `cells`, and says where it ends.
    fn row(
        &self,
        text: &[u8],
        mut at: usize,
        empty: &mut Option<u8>,
        cells: &mut Vec<Cell>,
    ) -> Option<usize> {
        for column in 0..self.side {
            at = self.skip(text, at, if column > 0 { &self.gap } else { &[] })?;
            let c = *text.get(at)?;
            cells.push(self.square(c, empty)?);
            at += usize::from(c != b'\n');
        }
        Some(at)
    }

    /// What `c` stands for. The first that can be an empty square becomes `empty`.
    fn square(&self, c: u8, empty: &mut Option<u8>) -> Option<Cell> {
        let c = match c {
            b'x' => return Some(Some(Side::First)),
            b'o' | b'0' => return Some(Some(Side::Second)),
            b'\n' if self.is_trimmed => b' ',
            b'1'..=b'9' => b'1',
            c => c,
        };
        if empty.is_none() && b" ._-*#~+?e1".contains(&c) {
            *empty = Some(c);
        }
        (*empty == Some(c)).then_some(None)
    }

    /// Whether a board can start with the character `first`.
    fn may_start(&self, first: u8) -> bool {
        self.square(first, &mut self.empty.or(Some(b'.'))).is_some()
    }

    fn board(&self, text: &[u8], start: usize) -> Option<Found> {
        let joins = |at: usize| {
            text[at - 1].is_ascii_alphanumeric()
                && text.get(at).is_some_and(u8::is_ascii_alphanumeric)
        };
        if joins(start) || !text[..start].ends_with(&self.lead) {
            return None;
        }
        let mut cells = Vec::with_capacity(self.side * self.side);
        let mut empty = self.empty.or(Some(b'.'));
        let mut end = self.row(text, start, &mut empty, &mut cells)?;
        let mut taken = Vec::with_capacity(self.side);
        taken.push(start..end);
        for row in 1..self.side {
            let (from, at) = match &self.rows {
                Rows::Joined(joins) => (end, self.skip(text, end, &joins[row - 1])?),
                Rows::Aligned(lines) => below(text, start, row * lines).map(|at| (at, at))?,
            };
            end = self.row(text, at, &mut empty, &mut cells)?;
            taken.push(from..end);
        }
        let ends = self.tail.is_none_or(|tail| text.get(end) == Some(&tail));
        (ends && end > start && !joins(end)).then_some((cells, taken))
    }

    /// Whether a row too many follows the board that ends at `end`.
    fn overflows(&self, text: &[u8], end: usize) -> bool {
        let Rows::Joined(joins) = &self.rows else {
            return false;
        };
        let join = joins.last().filter(|join| join.contains(&b'\n'));
        let Some(at) = join.and_then(|join| self.skip(text, end, join)) else {
            return false;
        };
        let row = self.row(text, at, &mut self.empty.clone(), &mut Vec::new());
        row.is_some_and(|end| {
            text.get(end).copied() == self.tail
                && text[at..end].iter().any(|c| b"xo.".contains(c))
                && self.board(text, at).is_none()
        })
    }
}

/// The place `lines` lines below `at`.
fn below(text: &[u8], at: usize, lines: usize) -> Option<usize> {
    let mut ends = (at..text.len().min(at + 300 * (lines + 1))).filter(|&end| text[end] == b'\n');
    let (start, end) = (ends.nth(lines - 1)?, ends.next()?);
    Some(end.min(start + at - line_start(text, at)))
}

/// Each way to read an expected board, with the boards that it reads and the last one's place.
type Guesses = BTreeMap<Drawing, (BTreeSet<Vec<Cell>>, usize)>;

/// How far each row of a board is from the one before it.
#[derive(Clone, Copy)]
enum Step {
    Lines(usize),
    Characters(usize),
}

fn guesses(text: &[u8], side: usize, is_expected: &dyn Fn(&[Cell]) -> bool) -> Guesses {
    let mut guesses = Guesses::new();
    let widest = if side == 1 { 1 } else { WIDEST_SQUARE };
    let starts = (1..text.len()).filter(|&at| {
        !text[at - 1].is_ascii_alphabetic() && b"xo0123456789 ._-*#~+?e".contains(&text[at])
    });
    for (start, width) in starts.flat_map(|start| (1..=widest).map(move |width| (start, width))) {
        let is_gap = |gap: &&[u8]| !gap.iter().any(|&c| c.is_ascii_alphanumeric() || c == b'\n');
        let Some(gap) = text.get(start + 1..start + width).filter(is_gap) else {
            continue;
        };
        for is_trimmed in [false, true] {
            let first_row = Drawing {
                side,
                empty: is_trimmed.then_some(b' '),
                gap: gap.to_vec(),
                rows: Rows::Joined(Vec::new()),
                is_trimmed,
                lead: Vec::new(),
                tail: None,
            };
            for (drawing, cells) in first_row.completions(text, start, is_expected) {
                let (boards, at) = guesses.entry(drawing).or_default();
                boards.insert(cells);
                *at = start;
            }
        }
    }
    guesses
}

impl Drawing {
    /// For a drawing that knows only its rows' form, each way to read an expected board at `start`.
    fn completions(
        &self,
        text: &[u8],
        start: usize,
        is_expected: &dyn Fn(&[Cell]) -> bool,
    ) -> Vec<(Self, Vec<Cell>)> {
        let side = self.side;
        let mut cells = Vec::new();
        let mut empty = self.empty;
        let Some(first_end) = self.row(text, start, &mut empty, &mut cells) else {
            return Vec::new();
        };
        let complete = |step: Step| {
            let mut end = first_end;
            let mut empty = empty;
            let mut joins = Vec::new();
            cells.truncate(side);
            for row in 1..side {
                let at = match step {
                    Step::Lines(lines) => below(text, start, row * lines)?,
                    Step::Characters(length) => end + length,
                };
                let join = end..at;
                end = self.row(text, at, &mut empty, &mut cells)?;
                joins.push(join);
            }
            let is_blank = empty == Some(b' ') && cells.iter().all(Option::is_none);
            if is_blank || !is_expected(&cells) {
                return None;
            }
            let mut drawing = self.clone();
            drawing.empty = empty;
            drawing.rows = match step {
                Step::Lines(lines) => Rows::Aligned(lines),
                _ => Rows::Joined(joins.into_iter().map(|own| text[own].to_vec()).collect()),
            };
            Some((drawing, cells.clone()))
        };
        // Between two rows there is room for a border as wide as they are, and for some more.
        let longest = 3 * side * (self.gap.len() + 1) + 40;
        let steps = ((0..longest).map(Step::Characters)).chain((1..5).map(Step::Lines));
        // A board of one row is the same with any step.
        let count = if side == 1 { 1 } else { usize::MAX };
        steps.take(count).filter_map(complete).collect()
    }
}

/// The boards of a text. Places are those of [`columns`].
pub struct Boards {
    pub cells: PackedLists<Cell>,
    starts: Vec<usize>,
    /// A bit for each place, set where a board is drawn.
    hidden: Vec<u64>,
}

/// The text before the first board, or from one board to the next.
pub struct Gap {
    /// It has [`BOARD`] where the board starts, and the board itself is hidden.
    text: String,
    line: usize,
    /// The line on which the next board starts, or the text ends.
    pub last_line: usize,
    pub is_last: bool,
}

impl Boards {
    /// Earlier drawings are tried first.
    pub fn find(text: &str, drawings: &[Drawing]) -> Self {
        Self::take(columns(text), drawings, true)
    }

    /// With `is_strict`, a board with a row too many is none.
    fn take(mut text: Vec<u8>, drawings: &[Drawing], is_strict: bool) -> Self {
        let mut boards = Self {
            cells: PackedLists::default(),
            starts: Vec::new(),
            hidden: vec![0; text.len().div_ceil(64)],
        };
        let may_start: [bool; 256] =
            std::array::from_fn(|c| drawings.iter().any(|drawing| drawing.may_start(c as u8)));
        for start in 1..text.len() {
            if !may_start[usize::from(text[start])] {
                continue;
            }
            let found = |drawing| Some((drawing, Drawing::board(drawing, &text, start)?));
            let Some((drawing, (cells, mut taken))) = drawings.iter().find_map(found) else {
                continue;
            };
            if !(is_strict && drawing.overflows(&text, taken[taken.len() - 1].end)) {
                boards.cells.push(&cells);
                boards.starts.push(start);
            }
            taken[0].start -= drawing.lead.len().saturating_sub(1);
            for at in taken.into_iter().flatten() {
                text[at] = 0;
                boards.hidden[at / 64] |= 1 << (at % 64);
            }
        }
        boards
    }

    /// The gaps of `text`, in which the boards were found. There is one more than there are boards.
    pub fn gaps(&self, text: &str) -> impl Iterator<Item = Gap> {
        let mut chars = text.chars();
        let mut at = 1;
        let mut line = 1;
        (0..=self.starts.len()).map(move |number| {
            let end = self.starts.get(number).copied();
            let mut gap = Gap {
                text: String::with_capacity(end.map_or(0, |end| end - at + 1)),
                line,
                last_line: line,
                is_last: end.is_none(),
            };
            if number > 0 {
                gap.text.push(BOARD);
            }
            while Some(at) != end
                && let Some(c) = chars.next()
            {
                let is_hidden = self.hidden[at / 64] >> (at % 64) & 1 == 1;
                gap.text.push(match c {
                    '\n' if is_hidden => HIDDEN_BREAK,
                    _ if is_hidden => HIDDEN,
                    _ => c,
                });
                line += usize::from(c == '\n');
                at += 1;
            }
            gap.last_line = line;
            gap
        })
    }
}

impl Gap {
    /// The first token and the last are each a board or a line end.
    pub fn tokens(&self, cut: Cut) -> Vec<Token<'_>> {
        let mut tokens = tokens(&self.text, self.line, cut);
        if !matches!(tokens.first(), Some(own) if matches!(own.kind, Kind::Board | Kind::Break)) {
            tokens.insert(0, Token::line_end(0));
        }
        tokens.push(match self.is_last {
            true => Token::line_end(self.last_line),
            false => Token::board(self.last_line),
        });
        tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::reader::symmetry::grid;

    fn marks(cells: &[Cell]) -> String {
        grid(cells).to_string().replace([' ', '\n'], "")
    }

    /// The 2x2 boards of `text`, once its drawing is learned from `xo..`, `.xo.` and `xo.x`.
    fn boards(text: &str) -> Vec<String> {
        let is_expected = |cells: &[Cell]| ["xo..", ".xo.", "xo.x"].contains(&&*marks(cells));
        let drawings = Vec::from_iter(Drawing::learn(text, 2, &is_expected));
        Boards::find(text, &drawings)
            .cells
            .iter()
            .map(marks)
            .collect()
    }

    #[test]
    fn a_drawing_is_learned_from_known_boards_and_then_reads_any() {
        assert_eq!(
            boards("a: XO/--\nb: -XO/\nc: -X/O-\nd: OO/OX\n"),
            ["xo..", ".xo.", "ooox"]
        );
    }

    #[test]
    fn text_may_stand_beside_the_rows() {
        let text =
            "x o  from 1\n. .  to 22\n\n. x  from 333\no .  to 4\n\nx o  from 5\n. x  to 66666\n";
        assert_eq!(boards(text), ["xo..", ".xo.", "xo.x"]);
    }

    #[test]
    fn empty_squares_may_be_numbered() {
        assert_eq!(boards("a\nx|o\n3|4\nb\n1|x\no|4\n"), ["xo..", ".xo."]);
    }

    #[test]
    fn blanks_at_the_end_of_a_row_may_be_left_out() {
        assert_eq!(
            boards("a\nx|o\n |\nb\n |x\no|\nc\nx|o\n |x\n"),
            ["xo..", ".xo.", "xo.x"]
        );
    }

    #[test]
    fn brackets_may_mark_the_last_move() {
        let text = "a\n| x | o |\n| . | . |\nb\n| . | x |\n| o | . |\nc\n| x | o |\n| . |(x)|\n";
        assert_eq!(boards(text), ["xo..", ".xo.", "xo.x"]);
    }

    #[test]
    fn a_board_with_a_row_too_many_is_none() {
        assert_eq!(
            boards("a\nx o\n. .\nb\n. x\no .\nc\nx o\n. x\n. .\nd\n"),
            ["xo..", ".xo."]
        );
    }
}
