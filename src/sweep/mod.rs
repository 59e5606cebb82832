//! Expanding and solving whole games, on the engine that suits the job.

mod dense;
mod job;
mod layered;
pub mod partition;
mod plan;
mod rows;

pub use job::{Job, Stopped};
pub use plan::{Engine, Plan, Refusal};
pub use rows::{MoveValue, Ply, Value, Values};
