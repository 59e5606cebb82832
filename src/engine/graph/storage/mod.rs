//! Where a graph's nodes and links are kept.

mod compact;
mod containers;
mod footprint;
mod hash;
mod kind;
mod link_table;
mod linked;
mod links;
mod renumbering;
mod tree;
mod vec_list;

use std::cmp::Ordering;

use footprint::Footprint;
pub use kind::StorageKind;
pub use link_table::{LinkTable, LinksFrom};
pub use links::Links;
pub(super) use links::with_links;
pub use renumbering::Renumbering;

use super::{Node, Slot, Work};
use crate::budget::Exceeded;
use crate::game::{Bits, Board, Marks, Orientation, Rules};
use compact::Compact;
use linked::Linked;

/// The nodes and links of one graph. Slots are in id order.
#[derive(Clone)]
pub enum Storage<B> {
    Linked(Linked<B>),
    Compact(Compact<B>),
}

/// Evaluates `$body` with `$inner` as whichever storage `$storage` holds.
macro_rules! either {
    ($storage:expr, $inner:ident => $body:expr) => {
        match $storage {
            Storage::Linked($inner) => $body,
            Storage::Compact($inner) => $body,
        }
    };
}

impl<B: Bits> Storage<B> {
    pub fn new(kind: StorageKind, board: Board) -> Self {
        match kind {
            StorageKind::VecList => Self::Linked(Linked::vec_list()),
            StorageKind::Tree => Self::Linked(Linked::tree()),
            StorageKind::Hash => Self::Linked(Linked::hash()),
            StorageKind::Compact => Self::Compact(Compact::new(board)),
        }
    }

    pub fn links(&self) -> Links<'_> {
        match self {
            Self::Linked(linked) => linked.links(),
            Self::Compact(compact) => Links::Flat(&compact.links),
        }
    }

    pub fn footprint(&self) -> Footprint {
        match self {
            Self::Linked(linked) => linked.footprint,
            Self::Compact(compact) => compact.footprint(),
        }
    }

    /// The resident memory.
    pub fn bytes(&self) -> u64 {
        either!(self, storage => storage.bytes())
    }

    #[inline(always)]
    pub fn node(&self, slot: Slot) -> Node<B> {
        either!(self, storage => storage.node(slot))
    }

    /// Drops the finished games and the expanded nodes of a layer.
    pub fn keep_parents(&self, layer: &mut Vec<Slot>) {
        either!(self, storage => storage.keep_parents(layer));
    }

    /// How a node's key compares with another.
    #[inline]
    pub fn compare(&self, slot: Slot, key: &Marks<B>) -> Ordering {
        either!(self, storage => storage.node(slot).key.cmp(key))
    }

    pub fn orient(&mut self, slot: Slot, orientation: Orientation) {
        either!(self, storage => storage.orient(slot, orientation));
    }

    /// Adds a node that is known to be new, without links.
    pub fn add(&mut self, node: Node<B>) -> Slot {
        either!(self, storage => storage.add(node))
    }

    /// Links each parent, in order, to each of its children, and adds those that are new. The
    /// parents are unexpanded, and have the same side to move and as many marks.
    pub fn expand(
        &mut self,
        parents: &[Slot],
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        either!(self, storage => storage.expand(parents, rules, work))
    }

    /// Frees what was kept for expanding another layer.
    pub fn stop_expanding(&mut self) {
        if let Self::Compact(compact) = self {
            compact.stop_expanding();
        }
    }

    /// Removes nodes, with their links. No node that stays links to one that goes.
    pub fn retain(&mut self, renumbering: &Renumbering, work: &mut Work) -> Result<(), Exceeded> {
        match self {
            Self::Linked(linked) => linked.retain(renumbering, work),
            Self::Compact(compact) => compact.retain(renumbering, work)?,
        }
        Ok(())
    }
}
