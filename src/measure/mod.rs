//! Workloads and their samples.

pub mod heap;
