//! The HW8 game graph.

mod snapshot;

pub use snapshot::{Snapshot, SnapshotNode};
