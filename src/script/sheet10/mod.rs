//! Sheet 10: one game of n in a row on an r×c grid, given as three sizes and a list of moves.

mod game;
mod library;
mod lines;
pub(super) mod phrases;
pub(super) mod reader;
#[cfg(feature = "cli")]
mod referee;

pub use game::{Sizes, mark, play, rows};
pub use library::Sheet10Game;
pub use phrases::{QUESTIONS, result_line};
