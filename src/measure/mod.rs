//! Measuring: workloads, their samples and counters, their CSV form, and comparing two runs.

pub mod compare;
mod grid;
pub mod heap;
mod machine;
mod measurement;
pub mod record;
pub mod statistics;
mod workload;

pub use grid::{Block, Depths, Sizes, Tokens};
pub use machine::Machine;
pub use measurement::{Counter, Extent, Measurement, Run, Status, cases};
pub use workload::{Flags, Label, Operation, Trial, Workload};
