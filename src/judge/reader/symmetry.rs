//! Rotations and flips of the square boards that are read from an output.

use std::borrow::Cow;

use crate::game::{Board, Grid, Move, Side, Square, Variant};

/// A board is a slice of these, row by row.
pub type Cell = Option<Side>;

pub struct Symmetries {
    board: Board,
    /// Where each cell goes. The identity is first.
    maps: Vec<Vec<usize>>,
}

impl Symmetries {
    pub fn all(board: Board) -> Self {
        let maps = board.symmetries();
        Self { board, maps }
    }

    /// All eight if the variant merges, and otherwise the identity alone.
    pub fn of(variant: &Variant) -> Self {
        let mut own = Self::all(variant.board);
        own.maps.truncate(if variant.merged { 8 } else { 1 });
        own
    }

    /// The same for two boards exactly when they share a node. A board of another size is its own key.
    pub fn key<'c>(&self, cells: &'c [Cell]) -> Cow<'c, [Cell]> {
        if self.maps.len() == 1 || cells.len() != self.board.cells() {
            return cells.into();
        }
        let least = (self.maps.iter()).min_by(|a, b| image(a, cells).cmp(image(b, cells)));
        least.map_or(cells.into(), |map| image(map, cells).collect())
    }

    /// `cells` must be a board of the right size.
    pub fn images(&self, cells: &[Cell]) -> impl Iterator<Item = Vec<Cell>> {
        self.maps.iter().map(|map| image(map, cells).collect())
    }

    /// Each way to turn a move, but for leaving it as it is.
    pub fn turnings(&self) -> impl Iterator<Item = impl Fn(Move) -> Move> {
        self.maps.iter().skip(1).map(|map| {
            let turn = |square| self.board.square_of(map[self.board.cell(square)]);
            move |chosen: Move| Move {
                from: chosen.from.map(turn),
                to: turn(chosen.to),
            }
        })
    }
}

fn image(map: &[usize], cells: &[Cell]) -> impl Iterator<Item = Cell> {
    map.iter().map(|&cell| cells[cell])
}

/// The board with its rows as columns.
pub fn transposed(cells: &[Cell]) -> Vec<Cell> {
    let side = cells.len().isqrt();
    Vec::from_iter((0..cells.len()).map(|at| cells[at % side * side + at / side]))
}

pub fn grid(cells: &[Cell]) -> Grid {
    let side = cells.len().isqrt();
    let mut grid = Grid::new(side, side);
    for (row, marks) in cells.chunks(side.max(1)).enumerate() {
        for (col, &mark) in marks.iter().enumerate() {
            grid.set(Square { row, col }, mark);
        }
    }
    grid
}
