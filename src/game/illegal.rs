//! Why a move cannot be played.

use std::fmt;

use super::{Outcome, Side, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    GameOver(Outcome),
    Turn(Side),
    OffBoard { row: i64, col: i64, last: Square },
    Occupied(Square, Side),
    NoTokenLeft(Side),
    NoLimit,
    TokensLeft(Side),
    NotOwn(Square, Side),
    NotAdjacent(Square, Square),
}

impl Illegal {
    pub(super) fn unless_within(
        (row, col): (i64, i64),
        rows: usize,
        cols: usize,
    ) -> Result<Square, Self> {
        let last = Square {
            row: rows.saturating_sub(1),
            col: cols.saturating_sub(1),
        };
        Square::within(row, col, rows, cols).ok_or(Self::OffBoard { row, col, last })
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GameOver(outcome) => write!(f, "the game is over ({outcome})"),
            Self::Turn(side) => write!(f, "it is {side}'s turn"),
            Self::OffBoard { row, col, last } => write!(
                f,
                "({row},{col}) is off the board, which runs from (0,0) to {last}"
            ),
            Self::Occupied(square, holder) => write!(f, "{square} already holds {holder}"),
            Self::NoTokenLeft(side) => write!(f, "{side} has no token left to place; use move"),
            Self::NoLimit => f.write_str(
                "there is no token limit, so marks cannot move; use place, or set maximum_tokens",
            ),
            Self::TokensLeft(side) => write!(f, "{side} has tokens left to place; use place"),
            Self::NotOwn(square, side) => write!(f, "{square} holds no token of {side}'s"),
            Self::NotAdjacent(from, to) => {
                write!(f, "{to} is not one step along a line from {from}")
            }
        }
    }
}

impl std::error::Error for Illegal {}
