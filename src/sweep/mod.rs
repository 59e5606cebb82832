//! Expanding and solving whole games, on the engine that suits the job.

pub mod chunk;
mod dense;
mod job;
mod layered;
pub mod partition;
mod plan;
mod rows;

pub use job::{Job, Stopped};
pub use plan::{Engine, Plan, Refusal};
pub use rows::{MoveValue, Ply, Value, Values};

use crate::Error;
use crate::budget::Budget;
use crate::game::Variant;

/// Expands every position within `depth` moves of the empty board, or all of them, and counts
/// each ply. It may use half of the machine's memory.
///
/// # Errors
/// If the game cannot fit, which is found out before any work is done, or if `engine` cannot play it.
pub fn sweep(variant: &Variant, engine: Engine, depth: Option<usize>) -> Result<Vec<Ply>, Error> {
    if variant.tokens == Some(0) {
        return Err(Error::Unfit("each side needs at least one token".into()));
    }
    let budget = Budget::default();
    let plan =
        Plan::new(variant, Job::Sweep { depth }, engine, budget.memory()).map_err(Error::unfit)?;
    let mut plies = Vec::new();
    let mut keep = |ply| {
        plies.push(ply);
        Ok(())
    };
    plan.sweep(depth, &budget, &mut keep)
        .map_err(Error::unfit)?;
    Ok(plies)
}
