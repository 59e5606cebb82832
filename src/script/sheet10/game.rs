//! A Sheet 10 game: its limits, and its moves and grid in the sheet's terms, where O moves first.

use crate::game::{Grid, GridGame, Illegal, Side};

/// The fewest rows, columns and marks in a line.
const MIN_SIZE: usize = 3;

/// The most rows and columns.
const MAX_SIDE: usize = 4096;

/// The mark as Sheet 10 writes it.
pub fn mark(side: Side) -> char {
    match side {
        Side::First => 'O',
        Side::Second => 'X',
    }
}

/// The answers so far to the three questions.
#[derive(Clone, Debug, Default)]
pub struct Sizes(Vec<usize>);

impl Sizes {
    /// How many answers there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The memory that the grid takes, once its sides are known.
    pub fn grid_bytes(&self) -> u64 {
        match self.0[..] {
            [rows, columns, ..] => (rows * columns * size_of::<Option<Side>>()) as u64,
            _ => 0,
        }
    }

    /// Takes the next answer. A bad one changes nothing, and the error says what a good one is.
    pub fn take(&mut self, value: i64) -> Result<(), String> {
        let (what, most) = match self.0[..] {
            [] => ("the number of rows", MAX_SIDE),
            [_] => ("the number of columns", MAX_SIDE),
            [rows, columns, ..] => ("the number in line to win", rows.min(columns)),
        };
        let size = usize::try_from(value)
            .ok()
            .filter(|size| (MIN_SIZE..=most).contains(size));
        let size = size.ok_or_else(|| match most {
            MIN_SIZE => format!("{what} must be {MIN_SIZE} on this grid"),
            _ => format!("{what} must be from {MIN_SIZE} to {most}"),
        })?;
        self.0.push(size);
        Ok(())
    }

    /// As [`take`](Self::take), and gives the game after the third answer.
    pub fn answer(&mut self, value: i64) -> Result<Option<GridGame>, String> {
        self.take(value)?;
        Ok(match self.0[..] {
            [rows, columns, line] => Some(GridGame::new(rows, columns, line)),
            _ => None,
        })
    }
}

/// Marks a square for the player to move, or changes nothing and says why not.
pub fn play(game: &mut GridGame, row: i64, column: i64) -> Result<(), String> {
    let again = mark(game.turn());
    game.play(row, column).map_err(|illegal| match illegal {
        Illegal::GameOver(_) => "the game is over".to_owned(),
        Illegal::Occupied(square, holder) => {
            format!(
                "{square} already holds {}; {again} moves again",
                mark(holder)
            )
        }
        other => format!("{other}; {again} moves again"),
    })
}

/// The rows, as `O X .`.
pub fn rows(grid: &Grid) -> impl Iterator<Item = String> {
    grid.cells().chunks(grid.cols()).map(|row| {
        let mut line: String =
            (row.iter().flat_map(|cell| [cell.map_or('.', mark), ' '])).collect();
        line.pop();
        line
    })
}
