//! Many inputs at once: finding them, running them in parallel, and keeping their outputs in order.

mod attempt;
mod console;
mod find;
mod folder;
mod queue;
mod record;
mod runner;
mod schedule;
mod shard;

pub use console::Console;
pub use find::{Input, ensure_distinct_names, find, find_with_others};
pub use folder::{Folder, SUMMARY};
pub use record::{Record, Status};
pub use runner::{Batch, Destination};
pub use schedule::{Next, Share, share_out};
pub use shard::Shard;
