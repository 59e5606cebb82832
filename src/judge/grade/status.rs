//! How far a submission got, as the gradebook says it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Graded,
    /// Only the items that are marked by hand are left.
    NeedsMarks,
    NeedsReview,
    BuildFailed,
    /// The site has an entry, but it is empty or was withdrawn.
    NoSource,
    /// The student is only in the roster.
    NoSubmission,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::NeedsMarks => "needs marks",
            Self::NeedsReview => "needs review",
            Self::BuildFailed => "build failed",
            Self::NoSource => "no source",
            Self::NoSubmission => "no submission",
        }
    }
}
