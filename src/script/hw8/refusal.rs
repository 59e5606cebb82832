//! Why a command was not carried out.

use std::io;

use crate::budget::Exceeded;
use crate::game::{Board, Illegal, Side};
use crate::graph::Oversize;

/// With tokens, `--count paths` goes no deeper than this.
pub(super) const DEEPEST_CYCLIC_PATHS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no board yet; start with new_board, as in `new_board 3`")]
    NoBoard,
    #[error("there is no graph; make one with create_graph, as in `create_graph 3`")]
    NoGraph,
    #[error("a board of size {0} is out of range; n goes from 1 to {max}", max = Board::MAX_SIDE)]
    BoardSize(i64),
    #[error("the depth {0} is negative; it must be 0 or more")]
    Depth(i64),
    #[error("a limit of {0} tokens is too low; it must be 1 or more")]
    Limit(i64),
    #[error("{0} already has {1} tokens on the board, so the limit must be at least {1}")]
    LimitBelowPlaced(Side, usize),
    #[error("a token has already moved, so the limit cannot change until the next new_board")]
    TokenHasMoved,
    #[error(
        "the game ended because {0} cannot move, so the limit cannot change until the next new_board"
    )]
    Blocked(Side),
    #[error(
        "with tokens, paths are counted up to d = {DEEPEST_CYCLIC_PATHS} and this graph has d = {0}; \
         use a smaller d or --count states"
    )]
    PathsTooLong(u64),
    #[error(transparent)]
    Illegal(#[from] Illegal),
    /// The graph is gone; the board and the flags are as they were.
    #[error(transparent)]
    Oversize(Oversize),
    /// The graph stays.
    #[error("there is no room to answer this on so large a graph: {0}")]
    NoRoom(Exceeded),
}

impl Refusal {
    /// Whether the cause is the size of the graph, so that another budget or storage might differ.
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::Oversize(_) | Self::NoRoom(_))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing was printed, and the script can go on.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The budget's deadline has passed.
    #[error("the command ran out of time")]
    TimedOut,
}

impl From<Oversize> for Failure {
    fn from(oversize: Oversize) -> Self {
        match oversize {
            Oversize::Exceeded(Exceeded::Time) => Self::TimedOut,
            other => Refusal::Oversize(other).into(),
        }
    }
}

impl From<Exceeded> for Failure {
    fn from(exceeded: Exceeded) -> Self {
        match exceeded {
            Exceeded::Time => Self::TimedOut,
            other => Refusal::NoRoom(other).into(),
        }
    }
}
