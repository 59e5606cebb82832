//! The graph that an output should show.

use super::packed::PackedLists;
use super::symmetry::{Cell, transposed};
use crate::engine::graph::Snapshot;
use crate::game::{Outcome, Side, Variant};

/// A [`Snapshot`] in less than half of its memory.
#[derive(Clone)]
pub struct RightGraph {
    pub variant: Variant,
    pub depth: u64,
    /// The place of the current node.
    current: usize,
    /// How many moves were played since the graph was built.
    pub updates: u64,
    states: Vec<(Side, Option<Outcome>, usize)>,
    cells: PackedLists<Cell>,
    links: PackedLists<usize>,
}

#[derive(Clone, Copy)]
pub struct RightNode<'a> {
    pub cells: &'a [Cell],
    pub turn: Side,
    pub outcome: Option<Outcome>,
    /// The least number of moves from the current node.
    pub distance: usize,
    /// The places of its children, ascending.
    pub links_to: &'a [usize],
}

impl RightNode<'_> {
    pub fn leads_to(self, place: usize) -> bool {
        self.links_to.binary_search(&place).is_ok()
    }
}

impl RightGraph {
    pub fn new(snapshot: Snapshot, updates: u64) -> Self {
        let mut graph = Self {
            variant: snapshot.variant,
            depth: snapshot.depth,
            current: snapshot.current,
            updates,
            states: Vec::new(),
            cells: PackedLists::default(),
            links: PackedLists::default(),
        };
        for node in snapshot.nodes {
            graph.states.push((node.turn, node.outcome, node.distance));
            graph.cells.push(node.grid.cells());
            graph.links.push(&node.links_to);
        }
        graph
    }

    pub fn size(&self) -> usize {
        self.states.len()
    }

    pub fn node(&self, place: usize) -> RightNode<'_> {
        let (turn, outcome, distance) = self.states[place];
        RightNode {
            cells: &self.cells[place],
            turn,
            outcome,
            distance,
            links_to: &self.links[place],
        }
    }

    pub fn current(&self) -> RightNode<'_> {
        self.node(self.current)
    }

    pub fn nodes(&self) -> impl Iterator<Item = RightNode<'_>> {
        (0..self.size()).map(|place| self.node(place))
    }

    /// Turns the rows of each board into its columns.
    pub fn transpose(&mut self) {
        for cells in std::mem::take(&mut self.cells).iter() {
            self.cells.push(&transposed(cells));
        }
    }
}
