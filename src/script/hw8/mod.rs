//! What HW8 commands mean: each is checked, applied to the board and the graph, and answered.

mod board_state;
mod command;
mod interpreter;
mod page;
mod refusal;
mod render;
mod session;

pub use command::Command;
pub use interpreter::{GraphNode, Interpreter};
pub use refusal::{Failure, Refusal};
pub use session::{Session, Settings};
