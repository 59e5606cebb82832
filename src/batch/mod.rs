//! Many inputs at once: finding them, running them in parallel, and keeping their outputs in order.

mod find;
mod shard;

pub use find::{Input, ensure_distinct_names, find};
pub use shard::Shard;
