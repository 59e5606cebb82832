//! Reads boards: with or without gaps, borders and coordinates, in rows or on one line.

use std::ops::Range;

use super::words::Token;
use crate::game::{Grid, Side, Square};

type Cells = Vec<Option<Side>>;

const EMPTY: &str = "._-*#~";
const DECORATION: &str = "|,/[](){}'\"+=;";

/// A stretch of a line that may be a row, a whole board or just a border.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its cells when every mark is one, then when bars divide them, with and without outer bars.
    readings: Vec<Cells>,
    /// It could be a border: it holds no x, o or dot.
    is_plain: bool,
    /// Its cells stand apart, as those of a border do not.
    is_spaced: bool,
    shares_line: bool,
}

impl Row {
    fn of_length(&self, length: usize) -> Option<&Cells> {
        self.readings.iter().find(|cells| cells.len() == length)
    }

    fn whole(&self, side: usize) -> Option<&Cells> {
        self.readings
            .first()
            .filter(|cells| cells.len() == side * side)
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether it is a whole board, and too long to be one row.
    pub fn is_whole(&self, sides: &[usize]) -> bool {
        !self.is_plain && !sides.iter().any(|&side| self.of_length(side).is_some())
    }
}

/// Finds a row or a whole board among `tokens`, which are part of `text`, and says which tokens it took.
pub fn find_row(text: &str, tokens: &[Token], sides: &[usize]) -> Option<(Row, Range<usize>)> {
    let in_row = |at: usize| {
        let token = &tokens[at];
        // The x of `x wins` or `x's turn` belongs to the words.
        let is_subject = || {
            token.text.len() == 1
                && tokens[at + 1..]
                    .iter()
                    .take(2)
                    .find(|next| !next.is("'"))
                    .is_some_and(|next| next.is("wins won to has is s"))
        };
        match token.is_word() {
            true => token.text.chars().all(|c| "xo".contains(c)) && !is_subject(),
            false => {
                token.is_mark() && (EMPTY.contains(token.text) || DECORATION.contains(token.text))
            }
        }
    };
    let words = |tokens: &[Token]| {
        tokens
            .iter()
            .filter(|token| token.is_word() && !token.is("board"))
            .count()
    };
    let all_words = words(tokens);
    let mut start = 0;
    while start < tokens.len() {
        let end = (start..tokens.len())
            .find(|&at| !in_row(at))
            .unwrap_or(tokens.len());
        if end > start {
            let stretch = &text[tokens[start].start..tokens[end - 1].end()];
            let shares_line = words(&tokens[start..end]) < all_words;
            let row = read_row(stretch, shares_line, start > 0);
            let fits = |&side: &usize| {
                (side > 1 || !shares_line) && row.of_length(side).or(row.whole(side)).is_some()
            };
            if sides.iter().any(fits) {
                return Some((row, start..end));
            }
        }
        start = end + 1;
    }
    None
}

fn cell(mark: char) -> Option<Option<Side>> {
    match mark {
        'x' => Some(Some(Side::First)),
        'o' => Some(Some(Side::Second)),
        _ => EMPTY.contains(mark).then_some(None),
    }
}

fn read_row(stretch: &str, shares_line: bool, is_labelled: bool) -> Row {
    let filled = stretch
        .replace("[ ]", "[.]")
        .replace("( )", "(.)")
        .replace("' '", "'.'");
    let is_plain = !filled.contains(['x', 'o', '.']);
    let mut readings = Vec::new();
    if !(is_plain && stretch.contains(['+', '='])) {
        readings.push(filled.chars().filter_map(cell).collect());
        let (no_left, no_right) = (stretch.strip_prefix('|'), stretch.strip_suffix('|'));
        let no_edges = no_left.and_then(|rest| rest.strip_suffix('|'));
        // One outer bar either sets a coordinate apart or follows every square.
        let no_edge = if is_labelled { no_left } else { no_right };
        let barred = [Some(stretch), no_edges, no_edge]
            .into_iter()
            .flatten()
            .filter(|_| stretch.contains('|'));
        readings.extend(barred.filter_map(between_bars));
    }
    Row {
        readings,
        is_plain,
        is_spaced: stretch.contains(' '),
        shares_line,
    }
}

/// Reads ` x |   | o` or `|_x_|___|_o_|`, where an empty square may be blank.
fn between_bars(stretch: &str) -> Option<Cells> {
    let field = |field: &str| match field.trim().trim_matches('_').as_bytes() {
        [] => Some(None),
        &[mark] => cell(mark.into()),
        _ => None,
    };
    stretch.split('|').map(field).collect()
}

/// The board that `rows` show, all of them but borders.
pub fn assemble(rows: &[Row], sides: &[usize]) -> Option<Grid> {
    let in_rows = sides.iter().find_map(|&side| {
        let cells = choose_rows(rows, side)?
            .into_iter()
            .filter_map(|row| row.of_length(side))
            .flatten();
        Some(grid(side, cells.copied()))
    });
    in_rows.or_else(|| {
        let marked: Vec<&Row> = rows.iter().filter(|row| !row.is_plain).collect();
        let only = match (&marked[..], rows) {
            (&[only], _) | ([], [only]) => only,
            _ => return None,
        };
        sides
            .iter()
            .find_map(|&side| Some(grid(side, only.whole(side)?.iter().copied())))
    })
}

/// Tells rows from borders, which look alike when `-` or `_` is an empty square.
fn choose_rows(rows: &[Row], side: usize) -> Option<Vec<&Row>> {
    let mut rows: Vec<&Row> = rows
        .iter()
        .filter(|row| row.of_length(side).is_some())
        .collect();
    if rows.len() > side {
        rows.retain(|row| !row.shares_line || row.readings.iter().flatten().any(Option::is_some));
    }
    if rows.len() == side {
        return Some(rows);
    }
    // Where the rows lie among rules above, below, around or between them.
    let layouts = [
        (side + 1, 1, 1),
        (side + 1, 0, 1),
        (side + 2, 1, 1),
        (2 * side - 1, 0, 2),
        (2 * side, 0, 2),
        (2 * side + 1, 1, 2),
        (3 * side, 1, 3),
    ];
    let by_place = layouts
        .into_iter()
        .filter(|layout| layout.0 == rows.len())
        .map(|(_, first, step)| {
            (0..rows.len())
                .map(|at| at >= first && (at - first) % step == 0 && (at - first) / step < side)
                .collect()
        });
    let by_look = [
        |row: &Row| !row.is_plain,
        |row: &Row| !row.is_plain || row.is_spaced,
    ]
    .map(|test| rows.iter().map(|row| test(row)).collect());
    by_look
        .into_iter()
        .chain(by_place)
        .find_map(|kept: Vec<bool>| {
            let drops_only_rules = rows
                .iter()
                .zip(&kept)
                .all(|(row, &kept)| kept || row.is_plain);
            let chosen: Vec<&Row> = rows
                .iter()
                .zip(kept)
                .filter_map(|(&row, kept)| kept.then_some(row))
                .collect();
            (drops_only_rules && chosen.len() == side).then_some(chosen)
        })
}

/// Reads lines in which a blank is an empty square and nothing marks the edge but their width.
pub fn from_blanks(lines: &[String], sides: &[usize]) -> Option<Grid> {
    sides.iter().find_map(|&side| {
        let lines = lines.get(..side)?;
        let width = lines[0].len();
        let step = if width == side { 1 } else { 2 };
        let is_row = |line: &String| {
            line.len() == width
                && (step == 1 || line.bytes().skip(1).step_by(2).all(|gap| gap == b' '))
        };
        let cells = lines
            .iter()
            .flat_map(|line| line.chars().step_by(step).map(|mark| cell(mark).flatten()));
        (width.div_ceil(step) == side && lines.iter().all(is_row)).then(|| grid(side, cells))
    })
}

fn grid(side: usize, cells: impl Iterator<Item = Option<Side>>) -> Grid {
    let mut grid = Grid::new(side, side);
    for (at, mark) in cells.enumerate() {
        grid.set(
            Square {
                row: at / side,
                col: at % side,
            },
            mark,
        );
    }
    grid
}
