//! Exit codes.

/// How a verb ended. Where several apply, [`Ord::max`] picks the one that wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// No input was found, all were skipped, or two runs have no case in common.
    NothingToDo,
    /// A command was refused, an output differs, a claim fails or a report is stale.
    Failed,
    Regression,
    /// Bad usage, a file that cannot be read or written, or a board that is too large.
    Trouble,
    Interrupted,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::Trouble => 2,
            Self::Regression => 3,
            Self::NothingToDo => 4,
            Self::Interrupted => 130,
        }
    }
}
