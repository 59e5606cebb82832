//! Where a graph's nodes and links are kept.

mod compact;
mod hash;
mod linked;
mod renumbering;
mod tree;
mod vec_list;

use std::fmt;
use std::ops::Range;

pub use compact::Compact;
pub use hash::Hash;
pub use renumbering::Renumbering;
pub use tree::Tree;
pub use vec_list::VecList;

use super::{Node, Slot, Work};
use crate::budget::{Exceeded, Probe};
use crate::game::{Bits, Orientation};

/// The containers that hold an HW8 graph. All give the same output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum StorageKind {
    /// A vector searched from the start, and linked lists
    VecList,
    /// A hash map, and hash sets
    Hash,
    /// Flat arrays, expanded in parallel
    #[default]
    Compact,
    /// An ordered map, and ordered sets
    Tree,
}

impl StorageKind {
    /// Every storage, slowest first.
    pub(crate) const ALL: &[Self] = &[Self::VecList, Self::Tree, Self::Hash, Self::Compact];

    /// Whether building a graph costs links times nodes.
    pub(crate) fn searches_linearly(self) -> bool {
        self == Self::VecList
    }

    /// Whether more threads can make it faster.
    pub(crate) fn is_parallel(self) -> bool {
        self == Self::Compact
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::VecList => "vec-list",
            Self::Hash => "hash",
            Self::Compact => "compact",
            Self::Tree => "tree",
        }
    }
}

impl fmt::Display for StorageKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Evaluates `$body` with `$storage` as the type of that kind of storage over the bit set `$bits`.
macro_rules! with_storage {
    ($kind:expr, $bits:ty, $storage:ident => $body:expr) => {{
        use $crate::graph::storage::{Compact, Hash, StorageKind, Tree, VecList};
        match $kind {
            StorageKind::VecList => {
                type $storage = VecList<$bits>;
                $body
            }
            StorageKind::Tree => {
                type $storage = Tree<$bits>;
                $body
            }
            StorageKind::Hash => {
                type $storage = Hash<$bits>;
                $body
            }
            StorageKind::Compact => {
                type $storage = Compact<$bits>;
                $body
            }
        }
    }};
}
pub(crate) use with_storage;

/// What the graph itself may add for each node: its id, and its part in a walk or a renumbering.
const GRAPH_BYTES_PER_NODE: usize = 14;

/// Appends a node's predecessors to a list, in no particular order.
pub type LinksFrom<'a> = Box<dyn Fn(Slot, &mut Vec<Slot>) + 'a>;

pub trait Storage<B: Bits>: Clone + Default + Send + 'static {
    const KIND: StorageKind;

    /// The resident memory of a graph of this size, the allocator's overhead included.
    fn bytes_for(nodes: f64, links: f64) -> f64;

    /// What is held besides, while a layer with this many new nodes and links is expanded.
    fn scratch_bytes_for(_nodes: f64, _links: f64) -> f64 {
        0.0
    }

    fn len(&self) -> usize;
    fn link_count(&self) -> usize;
    fn node(&self, slot: Slot) -> &Node<B>;
    fn orient(&mut self, slot: Slot, orientation: Orientation);

    /// Adds a node that is known to be new, without links.
    fn add(&mut self, node: Node<B>) -> Slot;

    /// The node's successors, in no particular order.
    fn links_to(&self, slot: Slot) -> impl Iterator<Item = Slot>;

    fn links_from(&self, work: &mut Work<B, impl Probe>) -> Result<LinksFrom<'_>, Exceeded>;

    /// Links each parent, in order, to each of its children, and adds those that are new. The
    /// parents are unexpanded, have the same side to move, and have `moves` legal moves in all.
    fn expand(
        &mut self,
        parents: &[Slot],
        moves: usize,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded>;

    /// Removes nodes, with their links. No node that stays links to one that goes.
    fn retain(
        &mut self,
        renumbering: &Renumbering,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded>;

    fn slots(&self) -> Range<Slot> {
        0..self.len() as Slot
    }

    fn is_expanded(&self, slot: Slot) -> bool {
        self.links_to(slot).next().is_some()
    }

    fn bytes(&self) -> u64 {
        Self::bytes_for(self.len() as f64, self.link_count() as f64) as u64
    }
}
