//! The handout's design, in which each node owns its links to and its links from.
//!
//! `vec-list`, `tree` and `hash` are this one storage with different containers.

use super::containers::{OwnedLinks, PositionIndex, SlotSet};
use super::footprint::GRAPH_BYTES_PER_NODE;
use super::{Footprint, Links, Renumbering, hash, tree, vec_list};
use crate::budget::{Exceeded, Probe, Progress, Silent};
use crate::engine::graph::{Node, Slot, Work};
use crate::game::{Bits, Orientation, Position, Rules};

/// The budget is looked at once in this many links.
const CHECK_INTERVAL: usize = 1024;

#[derive(Clone)]
enum Containers<B> {
    VecList(vec_list::LinearSearch, OwnedLinks<vec_list::Slots>),
    Tree(tree::Map<B>, OwnedLinks<tree::Slots>),
    Hash(hash::Map<B>, OwnedLinks<hash::Slots>),
}

/// Evaluates `$body` with the index and the links that `$containers` holds.
macro_rules! with_containers {
    ($containers:expr, ($index:pat, $links:pat) => $body:expr) => {
        match $containers {
            Containers::VecList($index, $links) => $body,
            Containers::Tree($index, $links) => $body,
            Containers::Hash($index, $links) => $body,
        }
    };
}

#[derive(Clone)]
pub struct Linked<B> {
    nodes: Vec<Node<B>>,
    containers: Containers<B>,
    pub footprint: Footprint,
}

impl<B: Bits> Linked<B> {
    pub fn vec_list() -> Self {
        Self::new(Containers::VecList)
    }

    pub fn tree() -> Self {
        Self::new(Containers::Tree)
    }

    pub fn hash() -> Self {
        Self::new(Containers::Hash)
    }

    fn new<I: PositionIndex<B>, S: SlotSet>(join: fn(I, OwnedLinks<S>) -> Containers<B>) -> Self {
        Self {
            nodes: Vec::new(),
            containers: join(I::default(), OwnedLinks::default()),
            footprint: Footprint {
                node: size_of::<Node<B>>()
                    + I::BYTES_PER_NODE
                    + 2 * S::BYTES
                    + GRAPH_BYTES_PER_NODE,
                link: 2 * S::BYTES_PER_LINK,
                ..Footprint::default()
            },
        }
    }

    #[inline]
    pub fn links(&self) -> Links<'_> {
        match &self.containers {
            Containers::VecList(_, links) => Links::Lists(links),
            Containers::Tree(_, links) => Links::Trees(links),
            Containers::Hash(_, links) => Links::Hashes(links),
        }
    }

    pub fn bytes(&self) -> u64 {
        let (nodes, links) = (self.nodes.len(), self.links().count());
        self.footprint.bytes(nodes as f64, links as f64) as u64
    }

    #[inline(always)]
    pub fn node(&self, slot: Slot) -> Node<B> {
        self.nodes[slot as usize]
    }

    pub fn keep_parents(&self, layer: &mut Vec<Slot>) {
        let links = self.links();
        layer.retain(|&slot| self.node(slot).outcome.is_none() && !links.is_expanded(slot));
    }

    pub fn orient(&mut self, slot: Slot, orientation: Orientation) {
        self.nodes[slot as usize].orientation = orientation;
    }

    pub fn add(&mut self, node: Node<B>) -> Slot {
        let slot = self.nodes.len() as Slot;
        with_containers!(&mut self.containers, (index, _) => index.add(node.identity(), slot));
        self.nodes.push(node);
        with_containers!(&mut self.containers, (_, links) => links.add_node());
        slot
    }

    #[inline]
    fn find(&self, position: &Position<B>, work: &mut Work) -> Option<Slot> {
        with_containers!(&self.containers, (index, _) => {
            if !work.is_counted {
                return index.find(&self.nodes, position);
            }
            let (found, comparisons) = index.find_counting(&self.nodes, position);
            work.counters.comparisons(comparisons);
            found
        })
    }

    pub fn expand(
        &mut self,
        parents: &[Slot],
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        let links_before = self.links().count();
        for &parent in parents {
            let checks = self.links().count() / CHECK_INTERVAL;
            let shown = self.node(parent).shown(rules);
            let turn = shown.turn.other();
            rules.visit_children(shown.marks, &mut |marks, orientation| {
                let known = self.find(&Position { marks, turn }, work);
                let child = known.unwrap_or_else(|| {
                    let key = (marks, orientation);
                    self.add(if work.is_counted {
                        Node::new(key, turn, rules, work.counters)
                    } else {
                        Node::new(key, turn, rules, &mut Silent)
                    })
                });
                with_containers!(&mut self.containers, (_, links) => links.link(parent, child));
            });
            if self.links().count() / CHECK_INTERVAL > checks {
                work.budget.require(self.bytes())?;
                work.budget.check_time()?;
                work.budget
                    .report(Progress::Advanced(CHECK_INTERVAL as u64));
            }
        }
        // Each link is written at both its ends.
        work.counters
            .links(2 * (self.links().count() - links_before));
        work.budget.require(self.bytes())
    }

    pub fn retain(&mut self, renumbering: &Renumbering, work: &mut Work) {
        // Every link is either removed or rewritten, at both its ends.
        work.counters.links(2 * self.links().count());
        renumbering.apply(&mut self.nodes);
        with_containers!(&mut self.containers, (index, links) => {
            // This frees memory before the index is built again, which lowers the peak.
            links.drop_nodes(renumbering);
            PositionIndex::<B>::renumber(index, renumbering);
            links.renumber(renumbering);
        });
    }
}
