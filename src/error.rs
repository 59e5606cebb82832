//! The library's error.

use std::io;

/// Why a call to the library failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A command is malformed or was refused.
    #[error("line {line}: {message}")]
    Command {
        /// The line of the command's last word, from 1.
        line: u64,
        /// What was wrong, and what would be right.
        message: String,
    },
    /// The game does not fit in memory, or the engine cannot play it. The text says which.
    #[error("{0}")]
    Unfit(String),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn unfit(reason: impl std::fmt::Display) -> Self {
        Self::Unfit(reason.to_string())
    }
}
