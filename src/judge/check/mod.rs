//! Judges outputs: ours against expected files, or other programs' against ours.
//!
//! A program's [`probes`] show how it prints. Its output is then read into nodes and moves, which
//! [`meaning`] compares with the [`reference`]. A [`Case`] does that for one input and a [`Suite`] for many.

mod candidate;
mod case;
mod ending;
mod expected;
mod fault;
#[cfg(fuzzing)]
pub mod fuzz;
pub mod gradescope;
mod leaks;
mod meaning;
mod own;
mod patience;
mod probes;
pub mod publish;
mod question;
mod reference;
mod replay;
mod settings;
mod shrink;
mod source;
mod split;
mod suite;
mod text;
mod verdict;
mod verify;

pub use super::reader::Words;
pub use candidate::Candidate;
pub use case::Case;
pub use expected::ExpectedFiles;
pub use fault::FaultKind;
pub use patience::Patience;
pub use question::Question;
pub use settings::{Comparison, Judge};
pub use shrink::Shrinker;
pub use suite::{CaseResult, Suite, labels};
pub use verdict::{Finding, Verdict, excerpt, quotation};
pub use verify::verify;
