//! The tuned storage: flat arrays, and whole layers expanded in parallel.
//!
//! Links from are not stored; they are derived when asked for.

mod children;
mod expand;
mod flat_links;
mod index;
mod numbering;
mod packed_nodes;

use std::marker::PhantomData;

pub use flat_links::FlatLinks;

use super::footprint::GRAPH_BYTES_PER_NODE;
use super::{Footprint, LinkTable, Renumbering};
use crate::budget::Exceeded;
use crate::engine::graph::{Node, Slot, Work};
use crate::game::{Bits, Board, Orientation};
use index::SlotIndex;
use packed_nodes::PackedNodes;

#[derive(Clone)]
pub struct Compact<B> {
    nodes: PackedNodes,
    pub links: FlatLinks,
    /// Filled only once tokens move. Until then a child can only be in the layer being made.
    index: SlotIndex,
    bits: PhantomData<B>,
}

fn footprint_of(nodes: &PackedNodes) -> Footprint {
    Footprint {
        node: nodes.record_bytes() + FlatLinks::BYTES_PER_NODE + GRAPH_BYTES_PER_NODE,
        link: size_of::<Slot>(),
        new_node: nodes.record_bytes() + size_of::<Slot>(),
        // A link is first a place among its partition's children. The rest is for the parents.
        new_link: 2 * size_of::<Slot>(),
    }
}

impl<B: Bits> Compact<B> {
    pub fn new(board: Board) -> Self {
        Self {
            nodes: PackedNodes::new::<B>(board),
            links: FlatLinks::default(),
            index: SlotIndex::default(),
            bits: PhantomData,
        }
    }

    pub fn footprint(&self) -> Footprint {
        footprint_of(&self.nodes)
    }

    pub fn bytes(&self) -> u64 {
        let (nodes, links) = (self.links.nodes(), self.links.link_count());
        self.footprint().bytes(nodes as f64, links as f64) as u64 + self.index.bytes()
    }

    #[inline(always)]
    pub fn node(&self, slot: Slot) -> Node<B> {
        self.nodes.get(slot)
    }

    /// Drops the finished games and the expanded nodes of a layer.
    pub fn keep_parents(&self, layer: &mut Vec<Slot>) {
        // `retain` would branch on each node, and take three times as long while other threads wait.
        let mut kept = 0;
        for at in 0..layer.len() {
            let slot = layer[at];
            layer[kept] = slot;
            kept += usize::from(self.nodes.outcome(slot).is_none() & !self.links.is_expanded(slot));
        }
        layer.truncate(kept);
    }

    pub fn orient(&mut self, slot: Slot, orientation: Orientation) {
        let node = Node {
            orientation,
            ..self.node(slot)
        };
        self.nodes.set(slot, node);
    }

    pub fn add(&mut self, node: Node<B>) -> Slot {
        let slot = self.links.nodes() as Slot;
        if slot == 0 {
            // At depth 0 each move adds its node before the old one goes.
            self.nodes.resize(2);
        }
        self.nodes.resize(slot as usize + 1);
        self.nodes.set(slot, node);
        self.links.spans.push();
        slot
    }

    pub fn stop_expanding(&mut self) {
        self.links.free_room();
    }

    pub fn retain(&mut self, renumbering: &Renumbering, work: &mut Work) -> Result<(), Exceeded> {
        let held = self.bytes();
        self.links.retain(renumbering, held, work)?;
        self.nodes.retain(renumbering);
        self.index = SlotIndex::default();
        Ok(())
    }
}
