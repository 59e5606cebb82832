//! The library's way to play a Sheet 10 game.

use std::fmt;

use super::game::{Sizes, play, rows};
use crate::Error;
use crate::game::{GridGame, Outcome, Side, Square};

/// One game of so many in a row, on a grid of up to 4096×4096. A move costs the same on any grid.
///
/// It is shown as Sheet 10 shows it, with `O` for the first player and `X` for the second.
#[derive(Clone, Debug)]
pub struct Sheet10Game(GridGame);

impl Sheet10Game {
    /// An empty grid on which `line` or more in a row win.
    ///
    /// # Errors
    /// Unless the sides are from 3 to 4096, and the line from 3 to the shorter side.
    pub fn new(rows: usize, cols: usize, line: usize) -> Result<Self, Error> {
        let mut sizes = Sizes::default();
        let mut answer = |size| sizes.answer(number(size)).map_err(Error::Illegal);
        answer(rows)?;
        answer(cols)?;
        let game = answer(line)?.map(Self);
        game.ok_or_else(|| Error::Illegal("a game needs three sizes".into()))
    }

    /// Marks a square for the side to move. Rows and columns count from 0.
    ///
    /// # Errors
    /// If the game is over, or the square is taken or off the grid. Nothing has then changed.
    pub fn play(&mut self, row: usize, col: usize) -> Result<(), Error> {
        play(&mut self.0, number(row), number(col)).map_err(Error::Illegal)
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.0.turn()
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// Who holds a square. Nobody holds one that is off the grid.
    pub fn holder(&self, row: usize, col: usize) -> Option<Side> {
        self.0.grid().get(Square { row, col })
    }
}

fn number(value: usize) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

impl fmt::Display for Sheet10Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        rows(self.0.grid()).try_for_each(|row| writeln!(f, "{row}"))
    }
}
