//! The dense engine: one bit for each position of a placement game.

use std::io;

use super::{Job, MoveValue, Ply, Stopped, Values};
use crate::budget::Budget;
use crate::game::{Setup, Variant};

/// Whether this engine can do the job at all, given the memory.
pub fn supports(_: &Variant, _: Job) -> bool {
    false
}

/// An upper bound on the bytes that the job holds at once.
pub fn memory(_: &Variant, _: Job) -> u64 {
    u64::MAX
}

/// Gives each ply that has a position to `on_ply`, in ascending order.
pub fn sweep(
    _: &Variant,
    _depth: Option<usize>,
    _: &Budget,
    _on_ply: &mut dyn FnMut(Ply) -> io::Result<()>,
) -> Result<(), Stopped> {
    Ok(())
}

/// Gives each ply that has a position to `on_ply`, in ascending order.
pub fn solve(
    _: &Variant,
    _: &Budget,
    _on_ply: &mut dyn FnMut(Values) -> io::Result<()>,
) -> Result<(), Stopped> {
    Ok(())
}

/// The value of each legal move of an unfinished game, in row-major order.
pub fn solve_from(_: &Variant, _: &Setup, _: &Budget) -> Result<Vec<MoveValue>, Stopped> {
    Ok(Vec::new())
}
