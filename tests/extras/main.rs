//! Dice, diagrams, `play`, completions and the man page, through the program.

#[path = "../common/mod.rs"]
mod common;

mod dice;
mod shell;
