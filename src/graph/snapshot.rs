//! A graph as plain data, for drawing and for comparing.

use crate::game::{Grid, Outcome, Side, Variant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub variant: Variant,
    /// The d of `create_graph d`.
    pub depth: u64,
    /// By ascending id.
    pub nodes: Vec<SnapshotNode>,
    /// The current node's place in `nodes`.
    pub current: usize,
    /// The size of the whole graph. It exceeds `nodes.len()` when only the first plies were taken.
    pub total_nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SnapshotNode {
    pub id: u64,
    /// In the orientation that `print_graph` shows.
    pub grid: Grid,
    pub turn: Side,
    pub outcome: Option<Outcome>,
    /// The least number of moves from the current node.
    pub distance: usize,
    /// Places in [`Snapshot::nodes`], ascending.
    pub links_to: Vec<usize>,
}
