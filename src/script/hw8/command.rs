//! The eight commands, as read and not yet checked.

use std::fmt;

use crate::game::{Move, Side, Square};
use crate::script::Keyword;

/// Numbers are kept as typed, so that a refusal can quote them. Squares are (row, column).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    NewBoard(i64),
    Place {
        side: Side,
        to: (i64, i64),
    },
    CreateGraph(i64),
    PrintGraph,
    Evaluate,
    Merge,
    MaximumTokens(i64),
    Move {
        side: Side,
        from: (i64, i64),
        to: (i64, i64),
    },
}

impl Command {
    /// The `place` or `move` command that plays a move.
    pub fn playing(side: Side, played: Move) -> Self {
        let pair = |square: Square| (square.row as i64, square.col as i64);
        let to = pair(played.to);
        match played.from.map(pair) {
            Some(from) => Self::Move { side, from, to },
            None => Self::Place { side, to },
        }
    }

    pub fn keyword(&self) -> Keyword {
        match self {
            Self::NewBoard(_) => Keyword::NewBoard,
            Self::Place { .. } => Keyword::Place,
            Self::CreateGraph(_) => Keyword::CreateGraph,
            Self::PrintGraph => Keyword::PrintGraph,
            Self::Evaluate => Keyword::Evaluate,
            Self::Merge => Keyword::MergeRotationsAndFlips,
            Self::MaximumTokens(_) => Keyword::MaximumTokens,
            Self::Move { .. } => Keyword::Move,
        }
    }

    pub fn name(&self) -> &'static str {
        self.keyword().name()
    }
}

/// The command as the handout writes it, on one line.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match self {
            Self::NewBoard(number) | Self::CreateGraph(number) | Self::MaximumTokens(number) => {
                write!(f, " {number}")
            }
            Self::Place { side, to } => write!(f, " {side} {} {}", to.0, to.1),
            Self::Move { side, from, to } => {
                write!(f, " {side} {} {} {} {}", from.0, from.1, to.0, to.1)
            }
            Self::PrintGraph | Self::Evaluate | Self::Merge => Ok(()),
        }
    }
}
