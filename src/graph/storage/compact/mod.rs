//! The tuned storage: flat arrays, and whole layers expanded in parallel.
//!
//! Links from are not stored; they are derived when asked for.

mod brood;
mod expand;
mod index;

use super::{GRAPH_BYTES_PER_NODE, LinksFrom, Renumbering, Storage, StorageKind};
use crate::budget::{Exceeded, Probe, filled, reserve};
use crate::game::{Bits, Orientation};
use crate::graph::{Node, Slot, Work};
use index::SlotIndex;

/// One node's part of [`Compact::links`].
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

#[derive(Clone)]
pub struct Compact<B> {
    nodes: Vec<Node<B>>,
    spans: Vec<Span>,
    links: Vec<Slot>,
    /// Filled only once tokens move. Until then a child can only be in the layer being made.
    index: SlotIndex,
}

impl<B> Default for Compact<B> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            spans: Vec::new(),
            links: Vec::new(),
            index: SlotIndex::default(),
        }
    }
}

impl<B> Compact<B> {
    #[inline]
    fn targets(&self, slot: Slot) -> &[Slot] {
        let Span { start, len } = self.spans[slot as usize];
        &self.links[start as usize..][..len as usize]
    }
}

impl<B: Bits> Storage<B> for Compact<B> {
    const KIND: StorageKind = StorageKind::Compact;

    fn bytes_for(nodes: f64, links: f64) -> f64 {
        let node = size_of::<Node<B>>() + size_of::<Span>() + GRAPH_BYTES_PER_NODE;
        nodes * node as f64 + links * size_of::<Slot>() as f64
    }

    fn scratch_bytes_for(nodes: f64, links: f64) -> f64 {
        expand::scratch_bytes::<B>(nodes, links)
    }

    fn bytes(&self) -> u64 {
        Self::bytes_for(self.len() as f64, self.link_count() as f64) as u64 + self.index.bytes()
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }

    fn link_count(&self) -> usize {
        self.links.len()
    }

    #[inline]
    fn node(&self, slot: Slot) -> &Node<B> {
        &self.nodes[slot as usize]
    }

    fn orient(&mut self, slot: Slot, orientation: Orientation) {
        self.nodes[slot as usize].orientation = orientation;
    }

    fn add(&mut self, node: Node<B>) -> Slot {
        self.nodes.push(node);
        self.spans.push(Span::default());
        self.nodes.len() as Slot - 1
    }

    #[inline]
    fn links_to(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.targets(slot).iter().copied()
    }

    fn links_from(&self, work: &mut Work<B, impl Probe>) -> Result<LinksFrom<'_>, Exceeded> {
        let scratch = size_of::<Slot>() * (self.len() + self.link_count());
        work.budget.require(self.bytes() + scratch as u64)?;
        // A counting sort by target: two reads and a write for each link.
        work.probe.links(3 * self.link_count());
        let mut starts = filled(0u32, self.len() + 1)?;
        for &target in &self.links {
            starts[target as usize] += 1;
        }
        for slot in 0..self.len() {
            starts[slot + 1] += starts[slot];
        }
        let mut sources = filled(0, self.link_count())?;
        for source in self.slots().rev() {
            for &target in self.targets(source) {
                starts[target as usize] -= 1;
                sources[starts[target as usize] as usize] = source;
            }
        }
        Ok(Box::new(move |slot, list| {
            let slot = slot as usize;
            list.extend(&sources[starts[slot] as usize..starts[slot + 1] as usize]);
        }))
    }

    fn expand(
        &mut self,
        parents: &[Slot],
        moves: usize,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded> {
        self.expand_layer(parents, moves, work)
    }

    fn retain(
        &mut self,
        renumbering: &Renumbering,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded> {
        // With tokens the spans are not in slot order, so the links cannot be closed up in place.
        let kept: usize = renumbering
            .survivors()
            .map(|slot| self.targets(slot).len())
            .sum();
        work.budget
            .require(self.bytes() + (kept * size_of::<Slot>()) as u64)?;
        work.probe.links(2 * kept);
        let mut links = Vec::new();
        reserve(&mut links, kept)?;
        for slot in renumbering.survivors() {
            let start = links.len() as u32;
            links.extend(
                self.targets(slot)
                    .iter()
                    .filter_map(|&target| renumbering.of(target)),
            );
            self.spans[slot as usize].start = start;
        }
        self.links = links;
        renumbering.apply(&mut self.nodes);
        renumbering.apply(&mut self.spans);
        self.index = SlotIndex::default();
        Ok(())
    }
}
