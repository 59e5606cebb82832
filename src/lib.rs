//! Batch analysis and benchmarks for tic-tac-toe game graphs.

mod batch;
mod budget;
mod check;
mod cli;
mod diagram;
mod dice;
mod files;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod graph;
mod measure;
mod program;
mod report;
mod script;
mod sweep;
mod table;

// What the `noughts` program is made of. These two are not part of the library's interface.
#[doc(hidden)]
pub use {cli::main as command_line, measure::heap::CountingAllocator};
