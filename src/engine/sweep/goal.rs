//! What an engine is asked to do, and why it may stop.

use std::{fmt, io};

use crate::budget::Exceeded;
use crate::engine::count;
use crate::game::{Census, Setup, Variant};

#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    Sweep { depth: Option<usize> },
    Solve,
    SolveFrom(&'a Setup),
}

impl<'a> Goal<'a> {
    pub(super) fn depth(self) -> Option<usize> {
        match self {
            Self::Sweep { depth } => depth,
            _ => None,
        }
    }

    pub(super) fn setup(self) -> Option<&'a Setup> {
        match self {
            Self::SolveFrom(setup) => Some(setup),
            _ => None,
        }
    }

    /// A closer bound than [`Self::census`], if counting can give one soon.
    pub(super) fn counted_census(self, variant: &Variant) -> Option<Census> {
        match self {
            Self::SolveFrom(_) => None,
            _ => count::census(variant, self.depth()),
        }
    }

    /// An upper bound on each ply that the job meets.
    pub(super) fn census(self, variant: &Variant) -> Census {
        let placed = self.setup().map_or(0, |setup| setup.grid().placed());
        Census::at_most(variant, placed, self.depth())
    }
}

#[derive(Debug)]
pub enum Stopped {
    Exceeded(Exceeded),
    /// The receiver of the rows failed.
    Output(io::Error),
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exceeded(exceeded) => exceeded.fmt(f),
            Self::Output(error) => write!(f, "cannot write the rows: {error}"),
        }
    }
}

impl std::error::Error for Stopped {}

impl From<Exceeded> for Stopped {
    fn from(cause: Exceeded) -> Self {
        Self::Exceeded(cause)
    }
}

impl From<io::Error> for Stopped {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}
