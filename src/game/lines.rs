//! What wins: so many of one side's marks in a row, a column or a diagonal.
//!
//! This is the only code that knows it. Small boards list their lines once, and every engine works
//! from that list. Grids too large for a list are walked from the square that was marked.

use rustc_hash::FxHashMap;

use super::{Bits, Board, Grid, Side, Square};
use crate::budget::Probe;

/// The ways a line can run, as steps in (row, column).
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// Runs shorter than this are measured by walking them. Longer ones are remembered.
const LONG_RUN: usize = 32;

impl Board {
    /// Every winning line, as its cells from one end to the other.
    pub(crate) fn lines(self) -> Vec<Vec<usize>> {
        // A line of one cell is the same line in all four directions.
        let directions = &DIRECTIONS[..if self.line() == 1 { 1 } else { 4 }];
        let length = self.line() as isize;
        let mut lines = Vec::new();
        for start in self.squares() {
            for &direction in directions {
                let end = start.stepped(direction, length - 1);
                if end.row < self.rows() && end.col < self.cols() {
                    let cells = (0..length).map(|step| self.cell(start.stepped(direction, step)));
                    lines.push(cells.collect());
                }
            }
        }
        lines
    }
}

/// A board's lines as bit sets.
#[derive(Clone, Debug)]
pub(super) struct Lines<B> {
    sets: Vec<B>,
    length: usize,
}

impl<B: Bits> Lines<B> {
    pub fn new(lines: Vec<Vec<usize>>, length: usize) -> Self {
        Self {
            sets: lines.into_iter().map(B::of).collect(),
            length,
        }
    }

    #[inline]
    pub fn any_within(&self, marks: B, probe: &mut impl Probe) -> bool {
        // Testing a wide line costs as much as counting, and wide boards are seldom full enough.
        if B::WIDTH > 64 && marks.count() < self.length {
            return false;
        }
        probe.lines(self.sets.len());
        // No early exit, so that this compiles to vector instructions.
        (self.sets.iter()).fold(false, |found, &line| found | (marks & line == line))
    }

    /// The marks that lie on every line among them. One of these must have been made last.
    pub fn shared(&self, marks: B) -> B {
        let mut shared = marks;
        for &line in &self.sets {
            if marks & line == line {
                shared = shared & line;
            }
        }
        shared
    }
}

impl Grid {
    /// How many squares beyond `square` in `direction` hold `side` without a gap, up to `most`.
    #[inline]
    fn run(&self, square: Square, direction: (isize, isize), side: Side, most: usize) -> usize {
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
        for (cell, side) in self.cells().iter().enumerate() {
            let Some(side) = *side else { continue };
            let start = Square {
                row: cell / self.cols(),
                col: cell % self.cols(),
            };
            for direction in DIRECTIONS {
                if self.get(start.stepped(direction, -1)) != Some(side) {
                    let beyond = self.run(start, direction, side, self.rows().max(self.cols()));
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

/// The long runs of a grid, so that a mark is judged at a constant cost however long the line.
#[derive(Clone, Debug, Default)]
pub(super) struct LongRuns {
    /// The length of each, under each of its two ends and its direction.
    lengths: FxHashMap<[u32; 2], u32>,
}

impl LongRuns {
    /// Marks an empty square and says whether that makes `line` or more in a row. If the square is
    /// taken, nothing changes and the error is its holder.
    #[inline]
    pub fn mark(
        &mut self,
        grid: &mut Grid,
        square: Square,
        side: Side,
        line: usize,
    ) -> Result<bool, Side> {
        // A bit for each direction in which `side` holds a neighbour. On a large grid each row is a
        // cache miss, and with no branch on a mark the three are waited for together.
        let mut joined = 0;
        for (way, direction) in DIRECTIONS.into_iter().enumerate() {
            for step in [-1, 1] {
                let neighbour = grid.get(square.stepped(direction, step));
                joined |= u32::from(neighbour == Some(side)) << way;
            }
        }
        if let Some(holder) = grid.get(square) {
            return Err(holder);
        }
        grid.set(square, Some(side));
        let ways = (0..DIRECTIONS.len()).filter(|way| joined >> way & 1 == 1);
        let longest = ways.map(|way| self.join(grid, square, way, side)).max();
        Ok(longest.unwrap_or(1) >= line)
    }

    /// The length of the run through a square that has just been marked.
    fn join(&mut self, grid: &Grid, square: Square, way: usize, side: Side) -> usize {
        let key = |end: Square| [end.row as u32, (4 * end.col + way) as u32];
        let (down, right) = DIRECTIONS[way];
        let arms = [(down, right), (-down, -right)].map(|direction| {
            let mut length = grid.run(square, direction, side, LONG_RUN);
            if length == LONG_RUN {
                // The square was empty, so its neighbour is an end of that run.
                let known = self.lengths.remove(&key(square.stepped(direction, 1)));
                length = known.map_or(length, |known| known as usize);
            }
            (length, square.stepped(direction, length as isize))
        });
        let length = arms[0].0 + 1 + arms[1].0;
        if length >= LONG_RUN {
            self.lengths
                .extend(arms.map(|(_, end)| (key(end), length as u32)));
        }
        length
    }
}
