//! Measuring: workloads, their samples and counters, their CSV form, and comparing two runs.

mod bench;
mod built_in;
pub mod compare;
mod external;
mod grid;
pub mod heap;
mod machine;
mod measurement;
mod plan;
pub mod record;
pub mod statistics;
mod workload;

pub use bench::{Bench, Contender, Method, Outcome};
pub use grid::{Block, Depths, Sizes, Tokens};
pub use machine::Machine;
pub use measurement::{Counter, Extent, Measurement, Run, Sample, Status, Stop, cases};
pub use plan::Plan;
pub use workload::{Flags, Label, Operation, Trial, Workload};
