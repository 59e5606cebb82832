//! Dice, diagrams, `play`, completions and the man page, through the program.

#[path = "../common/mod.rs"]
mod common;

mod diagrams;
mod dice;
mod picture;
mod play;
mod shell;
