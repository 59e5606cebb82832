//! Expanding and solving whole games.

mod dense;
pub mod partition;
mod rows;

pub use rows::{MoveValue, Ply, Value, Values};

/// What an engine is asked to do.
#[derive(Clone, Copy, Debug)]
pub enum Job<'a> {
    Sweep { depth: Option<usize> },
    Solve,
    SolveFrom(&'a crate::game::Setup),
}

/// Why a job did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error(transparent)]
    Exceeded(#[from] crate::budget::Exceeded),
    /// The receiver of the rows failed.
    #[error(transparent)]
    Output(#[from] std::io::Error),
}
