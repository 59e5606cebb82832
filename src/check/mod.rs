//! Judges outputs, ours against expected files or other programs' against ours, and makes inputs
//! to judge them on.
//!
//! A program's bytes are [`read`] into nodes and moves, which [`meaning`] compares with the
//! [`reference`]. [`Judge`] does that for one case and [`Suite`] for many.

mod case;
mod expected;
pub mod generate;
mod meaning;
mod own;
pub mod publish;
pub mod read;
mod reference;
mod shrink;
mod suite;
mod symmetry;
mod text;
mod verdict;
mod verify;

pub use case::{Case, Comparison, Judge};
pub use expected::{ExpectedFiles, Originals};
pub use reference::handout_form;
pub use shrink::{length, shrink};
pub use suite::{Row, Suite};
pub use verdict::{Finding, Verdict};
pub use verify::verify;
#[cfg(fuzzing)]
pub use {meaning::judge, reference::Reference};
