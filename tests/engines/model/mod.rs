//! A deliberately naive model of the game and the graph. It shares no code with `src/`.

mod game;
mod script;

pub use game::{Game, Position};
pub use script::{Command, Script};
