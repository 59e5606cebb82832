//! Inputs, from bytes to output.
//!
//! Bytes are decoded to text and split into words. The opening lines tell the dialect; then the words
//! become HW8 commands for a session, or the sizes and moves of a Sheet 10 game. Every step streams.

mod content;
mod decode;
mod diagnostic;
pub mod hw8;
mod keyword;
mod observer;
mod opening;
mod parser;
mod run;
pub mod sheet10;
mod word;
mod words;

pub use content::{Content, numbers_in, parse};
pub use decode::decode;
pub use diagnostic::{Diagnostic, Severity};
pub use observer::{Observer, Step};
pub use run::{Options, Source, Stopped, Summary, run};

/// The two kinds of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Commands such as `new_board 3`
    Hw8,
    /// Three sizes, then a row and a column for each move
    Sheet10,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hw8 => "hw8",
            Self::Sheet10 => "sheet10",
        }
    }
}
