//! A board's shape: its squares, its winning lines and its symmetries.
//!
//! Cells are numbered in row-major order, so cell `row * cols + col` is square `(row,col)`.

use std::fmt;

/// A place on a board, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub row: usize,
    pub col: usize,
}

impl Square {
    /// The square at these coordinates, if a board of `rows` by `cols` has one.
    pub fn within(row: i64, col: i64, rows: usize, cols: usize) -> Option<Self> {
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        (row < rows && col < cols).then_some(Self { row, col })
    }

    /// The square `count` steps away. Beyond the top or left edge it wraps far off the board.
    #[inline]
    pub(super) fn stepped(self, (down, right): (isize, isize), count: isize) -> Self {
        Self {
            row: self.row.wrapping_add_signed(down * count),
            col: self.col.wrapping_add_signed(right * count),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// Rows, columns and the number in a row that wins.
///
/// It parses from `4` (4×4, four in a row), `3x4` (three in a row), `5:4` or `5x5:4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    cols: usize,
    line: usize,
}

/// Why some text or numbers are not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardError {
    /// The text has another form.
    Syntax(String),
    /// A side is too short or too long.
    Side(String),
    /// The winning line is empty or longer than both sides.
    Line(usize, usize),
    /// A range ends before it starts.
    Range(usize, usize),
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(text) => write!(
                f,
                "{text:?} is not a board; write 4, 3x4, 5:4, 5x5:4 or a range such as 3..5"
            ),
            Self::Side(side) => write!(
                f,
                "a side of {side} is out of range; sides go from 1 to {}",
                Board::MAX_SIDE
            ),
            Self::Line(line, longest) => write!(
                f,
                "a line of {line} does not fit; on this board it can be from 1 to {longest}"
            ),
            Self::Range(first, last) => write!(
                f,
                "the range {first}..{last} is empty; put the smaller number first"
            ),
        }
    }
}

impl std::error::Error for BoardError {}

impl Board {
    pub(crate) const MAX_SIDE: usize = 32;

    /// A board on which `line` marks in a row win.
    ///
    /// # Errors
    /// If a side is outside 1 to 32, or the line fits nowhere.
    pub fn new(rows: usize, cols: usize, line: usize) -> Result<Self, BoardError> {
        for side in [rows, cols] {
            if !(1..=Self::MAX_SIDE).contains(&side) {
                return Err(BoardError::Side(side.to_string()));
            }
        }
        if !(1..=rows.max(cols)).contains(&line) {
            return Err(BoardError::Line(line, rows.max(cols)));
        }
        Ok(Self { rows, cols, line })
    }

    /// HW8's board: n×n, with n in a row.
    pub(crate) fn square(n: usize) -> Result<Self, BoardError> {
        Self::new(n, n, n)
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> usize {
        self.cols
    }

    /// How many marks in a row win.
    pub fn line(self) -> usize {
        self.line
    }

    pub(crate) fn cells(self) -> usize {
        self.rows * self.cols
    }

    pub(crate) fn cell(self, square: Square) -> usize {
        square.row * self.cols + square.col
    }

    pub(crate) fn square_of(self, cell: usize) -> Square {
        Square {
            row: cell / self.cols,
            col: cell % self.cols,
        }
    }

    pub(crate) fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Square { row, col }))
    }

    /// The rotations and flips, each as the cell that every cell goes to. The identity is first.
    /// A square has eight and another rectangle four.
    pub(crate) fn symmetries(self) -> Vec<Vec<usize>> {
        let image = |symmetry: usize, Square { row, col }| {
            let flip = |bit, at, side| {
                if symmetry & bit == 0 {
                    at
                } else {
                    side - 1 - at
                }
            };
            let (row, col) = (flip(1, row, self.rows), flip(2, col, self.cols));
            let (row, col) = if symmetry & 4 == 0 {
                (row, col)
            } else {
                (col, row)
            };
            self.cell(Square { row, col })
        };
        (0..self.symmetry_count())
            .map(|symmetry| {
                self.squares()
                    .map(|square| image(symmetry, square))
                    .collect()
            })
            .collect()
    }

    pub(crate) fn symmetry_count(self) -> usize {
        if self.rows == self.cols { 8 } else { 4 }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)?;
        if self.line != self.rows.min(self.cols) {
            write!(f, ":{}", self.line)?;
        }
        Ok(())
    }
}
