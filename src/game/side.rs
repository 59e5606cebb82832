//! The two players, and how a game between them ends.

use std::fmt;

/// A player. It is shown as in HW8, where the first one is x. Sheet 10 calls the first one O.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The side that moves first.
    First,
    /// The side that replies.
    Second,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// Who moves after `ply` moves from the empty board.
    pub(crate) fn at_ply(ply: usize) -> Self {
        [Self::First, Self::Second][ply % 2]
    }

    /// The mark as HW8 writes it.
    pub(crate) fn mark(self) -> char {
        match self {
            Self::First => 'x',
            Self::Second => 'o',
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mark().fmt(f)
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// This side has a line, or the other cannot move.
    Win(Side),
    /// The board is full and nobody has a line.
    Draw,
}

impl Outcome {
    /// The column of this outcome in every table: first player's wins, second player's, draws.
    pub(crate) fn index(self) -> usize {
        match self {
            Self::Win(side) => side as usize,
            Self::Draw => 2,
        }
    }

    /// The result as HW8 writes it.
    pub(crate) fn words(self) -> &'static str {
        ["x wins", "o wins", "draw"][self.index()]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words())
    }
}
