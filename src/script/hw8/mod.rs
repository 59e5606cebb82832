//! What HW8 commands mean: each is checked, applied to the board and the graph, and answered.

mod command;
mod game;
mod interpreter;
mod refusal;
mod render;
mod session;

pub use command::Command;
pub use interpreter::Interpreter;
pub use refusal::{Failure, Refusal};
pub use session::{Session, Settings};
