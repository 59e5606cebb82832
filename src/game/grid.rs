//! A board of any size as a plain array: what is printed, drawn and read back.

use std::fmt;

use super::board::DIRECTIONS;
use super::{Side, Square};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    rows: usize,
    cols: usize,
    cells: Vec<Option<Side>>,
}

impl Grid {
    /// An empty grid.
    pub fn new(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            cells: vec![None; rows * cols],
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cells in row-major order.
    pub fn cells(&self) -> &[Option<Side>] {
        &self.cells
    }

    pub fn count(&self, side: Side) -> usize {
        self.cells
            .iter()
            .filter(|&&cell| cell == Some(side))
            .count()
    }

    /// The mark on a square. There is none off the grid.
    #[inline]
    pub fn get(&self, square: Square) -> Option<Side> {
        (square.row < self.rows && square.col < self.cols)
            .then(|| self.cells[square.row * self.cols + square.col])?
    }

    /// `square` must be on the grid.
    pub fn set(&mut self, square: Square, mark: Option<Side>) {
        self.cells[square.row * self.cols + square.col] = mark;
    }

    /// How many squares beyond `square` in `direction` hold `side` without a gap, up to `most`.
    #[inline]
    pub(super) fn run(
        &self,
        square: Square,
        direction: (isize, isize),
        side: Side,
        most: usize,
    ) -> usize {
        let mut length = 0;
        while length < most
            && self.get(square.stepped(direction, length as isize + 1)) == Some(side)
        {
            length += 1;
        }
        length
    }

    /// The two ends of every unbroken run of `line` or more equal marks.
    pub fn winning_runs(&self, line: usize) -> Vec<(Square, Square)> {
        let mut runs = Vec::new();
        for (cell, side) in self.cells.iter().enumerate() {
            let Some(side) = *side else { continue };
            let start = Square {
                row: cell / self.cols,
                col: cell % self.cols,
            };
            for direction in DIRECTIONS {
                if self.get(start.stepped(direction, -1)) != Some(side) {
                    let beyond = self.run(start, direction, side, self.rows.max(self.cols));
                    if beyond + 1 >= line {
                        runs.push((start, start.stepped(direction, beyond as isize)));
                    }
                }
            }
        }
        runs.dedup();
        runs
    }
}

/// The rows as HW8 prints them, `x o .`, with no newline after the last.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, mark) in self.cells.iter().enumerate() {
            let before = match (cell, cell % self.cols) {
                (0, _) => "",
                (_, 0) => "\n",
                _ => " ",
            };
            write!(f, "{before}{}", mark.map_or('.', Side::mark))?;
        }
        Ok(())
    }
}
