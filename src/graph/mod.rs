//! The HW8 game graph: one update algorithm over several storages.

mod evaluate;
mod forecast;
mod ids;
mod node;
mod paths;
mod snapshot;
pub mod storage;
mod update;
mod walk;

pub use evaluate::{Count, Evaluation, Tally};
pub use forecast::{Forecast, Oversize, forecast};
pub use node::{Node, Slot};
pub use snapshot::{Snapshot, SnapshotNode};
pub use storage::{Storage, StorageKind};
pub use update::{Graph, Work};
