//! Measuring: job → plan → samples and counts → record → CSV.
//!
//! A [`Job`] is one workload and the storages, engines or programs that run it. The [`Pipeline`] finds
//! the size of each case's graph, times a group of jobs in alternation, and then counts their work.
//! Each case becomes one [`record::Measurement`], which the [`Journal`] keeps safe on disk.

mod answers;
mod blocks;
mod case;
mod engine;
mod grid;
pub mod heap;
mod job;
pub mod journal;
mod method;
mod pipeline;
mod plan;
mod program;
pub mod program_cases;
pub mod record;
mod results;
mod rounds;
mod stop;
mod storage;
pub mod survey;
mod timing;
mod valgrind;

pub use answers::{Answers, Mistake};
pub use grid::{Block, Depths, Played, Sizes, Threads, Tokens};
pub use job::{Implementation, Job, Task};
pub use journal::Journal;
pub use method::{
    FEW_CHECKED_NODES, MOST_CHECKED_NODES, MOST_SAMPLES, Method, Precision, SEARCH_LIMIT,
};
pub use pipeline::Pipeline;
pub use plan::Plan;
pub use results::JobResult;
pub use stop::Cause;
