//! Games that are built backwards from their end, since random play seldom reaches a chosen line,
//! or a draw on a large grid.

use fastrand::Rng;

use super::below;
use crate::game::{Grid, Side, Square};

/// Where a line lies: the first square of each axis, the last, or the middle.
#[derive(Clone, Copy)]
pub enum Place {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Middle,
}

pub const DIRECTIONS: [&str; 4] = ["row", "column", "diagonal", "antidiagonal"];

/// `length` squares in one of the [`DIRECTIONS`], from the top left corner of the box that holds them.
pub fn line_from(top: usize, left: usize, direction: usize, length: usize) -> Vec<Square> {
    let square = |step: usize| {
        let (row, col) = match direction {
            0 => (top, left + step),
            1 => (top + step, left),
            2 => (top + step, left + step),
            _ => (top + step, left + length - 1 - step),
        };
        Square { row, col }
    };
    (0..length).map(square).collect()
}

/// Which of the [`DIRECTIONS`] a line with these ends has.
pub fn direction_of((from, to): (Square, Square)) -> usize {
    match (from.row == to.row, from.col == to.col) {
        (true, _) => 0,
        (_, true) => 1,
        _ if (from.row < to.row) == (from.col < to.col) => 2,
        _ => 3,
    }
}

pub fn line_at(place: Place, direction: usize, [rows, cols, length]: [usize; 3]) -> Vec<Square> {
    let lowest = rows - if direction == 0 { 1 } else { length };
    let rightmost = cols - if direction == 1 { 1 } else { length };
    let (top, left) = match place {
        Place::TopLeft => (0, 0),
        Place::TopRight => (0, rightmost),
        Place::BottomLeft => (lowest, 0),
        Place::BottomRight => (lowest, rightmost),
        Place::Middle => (lowest / 2, rightmost / 2),
    };
    line_from(top, left, direction, length)
}

/// What the end of a game must look like. The other marks are random, and make no line.
#[derive(Default)]
pub struct Sketch {
    /// Rows, columns, and how many in a line win.
    pub sizes: [usize; 3],
    /// The number of moves, which also says who makes the last.
    pub length: usize,
    /// The line of the side that moves last. Its last square is played last. Empty for a draw.
    pub line: Vec<Square>,
    /// A line that the other side holds, but for its first square, which stays empty.
    pub threat: Vec<Square>,
}

impl Sketch {
    pub fn draw(sizes: [usize; 3]) -> Self {
        Self {
            sizes,
            length: sizes[0] * sizes[1],
            ..Self::default()
        }
    }

    /// Such a game must exist.
    pub fn moves(&self, random: &mut Rng) -> Vec<Square> {
        loop {
            if let Some(moves) = self.attempt(random) {
                return moves;
            }
        }
    }

    /// Fails if a side is left with no square but those that make a line.
    fn attempt(&self, random: &mut Rng) -> Option<Vec<Square>> {
        let [rows, cols, line] = self.sizes;
        let mut grid = Grid::new(rows, cols);
        let threat = self.threat.iter().skip(1).copied().collect();
        let mut marks = [self.line.clone(), threat];
        marks.rotate_left((self.length - 1) % 2);
        for (ply, own) in marks.iter().enumerate() {
            for &square in own {
                grid.set(square, Some(Side::at_ply(ply)));
            }
        }
        let runs = grid.winning_runs(line);
        let is_free = |own: &Square| grid.get(*own).is_none() && !self.threat.contains(own);
        let free = squares(rows, cols).filter(is_free).collect();
        let mut free = Vec::from_iter(in_random_order(free, random));
        for ply in 0..self.length {
            if marks[ply % 2].len() <= ply / 2 {
                let at = free.iter().position(|&square| {
                    let mut tried = grid.clone();
                    tried.set(square, Some(Side::at_ply(ply)));
                    tried.winning_runs(line) == runs
                })?;
                grid.set(free[at], Some(Side::at_ply(ply)));
                marks[ply % 2].push(free.remove(at));
            }
        }
        let last = self.line.last();
        let orders = marks.map(|own| {
            let mut own = Vec::from_iter(in_random_order(own, random));
            own.sort_by_key(|square| Some(square) == last);
            own
        });
        let moves = (0..self.length).map(|ply| orders[ply % 2][ply / 2]);
        Some(moves.collect())
    }
}

pub fn squares(rows: usize, cols: usize) -> impl Iterator<Item = Square> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| Square { row, col }))
}

/// The same on 32-bit and 64-bit machines.
pub fn in_random_order(mut squares: Vec<Square>, random: &mut Rng) -> impl Iterator<Item = Square> {
    let counts = (1..=squares.len()).rev();
    counts.map(move |count| squares.swap_remove(below(random, count)))
}
