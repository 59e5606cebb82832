//! The handout's first version: a vector that is searched from its start, and linked lists.

use std::collections::LinkedList;

use super::linked::{Index, Linked, Links};
use super::{Renumbering, StorageKind};
use crate::budget::Probe;
use crate::game::{Bits, Position};
use crate::graph::{Node, Slot};

pub type VecList<B> = Linked<B, LinearSearch, LinkedList<Slot>>;

#[derive(Clone, Default)]
pub struct LinearSearch;

impl<B: Bits> Index<B> for LinearSearch {
    const KIND: StorageKind = StorageKind::VecList;
    const BYTES_PER_NODE: usize = 0;

    #[inline]
    fn find(
        &self,
        nodes: &[Node<B>],
        position: &Position<B>,
        probe: &mut impl Probe,
    ) -> Option<Slot> {
        let found = nodes
            .iter()
            .position(|node| node.key == position.marks && node.turn == position.turn);
        probe.comparisons(found.map_or(nodes.len(), |at| at + 1));
        found.map(|at| at as Slot)
    }

    fn insert(&mut self, _: Position<B>, _: Slot) {}

    fn renumber(&mut self, _: &Renumbering) {}
}

impl Links for LinkedList<Slot> {
    const BYTES: usize = size_of::<Self>();
    /// Two pointers, a slot and the allocator's header.
    const BYTES_PER_LINK: usize = 32;

    fn len(&self) -> usize {
        self.len()
    }

    fn iter(&self) -> impl Iterator<Item = Slot> {
        self.iter().copied()
    }

    fn insert(&mut self, slot: Slot) {
        self.push_back(slot);
    }

    fn renumber(&mut self, renumbering: &Renumbering) {
        let gone = |slot: &mut Slot| renumbering.of(*slot).map(|new| *slot = new).is_none();
        self.extract_if(gone).for_each(drop);
    }
}
