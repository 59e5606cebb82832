//! What HW8 commands mean: each is checked, applied to the board and the graph, and answered.

mod command;

pub use command::Command;
