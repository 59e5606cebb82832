//! The handout's design, in which each node owns its links to and its links from.
//!
//! `vec-list`, `tree` and `hash` are this one storage with different containers.

use super::{GRAPH_BYTES_PER_NODE, LinksFrom, Renumbering, Storage, StorageKind};
use crate::budget::{Exceeded, Probe};
use crate::game::{Bits, Orientation, Position};
use crate::graph::{Node, Slot, Work};

/// The budget is looked at once in this many links.
const CHECK_INTERVAL: usize = 1024;

/// How a position is found among the nodes.
pub trait Index<B>: Clone + Default + Send + 'static {
    const KIND: StorageKind;
    /// Resident bytes for each node, at their most.
    const BYTES_PER_NODE: usize;

    fn find(
        &self,
        nodes: &[Node<B>],
        position: &Position<B>,
        probe: &mut impl Probe,
    ) -> Option<Slot>;
    fn insert(&mut self, position: Position<B>, slot: Slot);
    fn renumber(&mut self, renumbering: &Renumbering);
}

/// One node's links in one direction.
pub trait Links: Clone + Default + Send + 'static {
    /// Resident bytes of the container, and of each link in it.
    const BYTES: usize;
    const BYTES_PER_LINK: usize;

    fn len(&self) -> usize;
    fn iter(&self) -> impl Iterator<Item = Slot>;
    fn insert(&mut self, slot: Slot);
    /// Also drops the links to nodes that go.
    fn renumber(&mut self, renumbering: &Renumbering);
}

#[derive(Clone, Default)]
struct BothWays<L> {
    from: L,
    to: L,
}

#[derive(Clone)]
pub struct Linked<B, I, L> {
    nodes: Vec<Node<B>>,
    links: Vec<BothWays<L>>,
    link_count: usize,
    index: I,
}

impl<B, I: Default, L> Default for Linked<B, I, L> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            links: Vec::new(),
            link_count: 0,
            index: I::default(),
        }
    }
}

impl<B: Bits, I: Index<B>, L: Links> Storage<B> for Linked<B, I, L> {
    const KIND: StorageKind = I::KIND;

    fn bytes_for(nodes: f64, links: f64) -> f64 {
        let node = size_of::<Node<B>>() + I::BYTES_PER_NODE + 2 * L::BYTES + GRAPH_BYTES_PER_NODE;
        nodes * node as f64 + links * (2 * L::BYTES_PER_LINK) as f64
    }

    fn len(&self) -> usize {
        self.nodes.len()
    }

    fn link_count(&self) -> usize {
        self.link_count
    }

    fn node(&self, slot: Slot) -> &Node<B> {
        &self.nodes[slot as usize]
    }

    fn orient(&mut self, slot: Slot, orientation: Orientation) {
        self.nodes[slot as usize].orientation = orientation;
    }

    fn add(&mut self, node: Node<B>) -> Slot {
        let slot = self.nodes.len() as Slot;
        self.index.insert(node.identity(), slot);
        self.nodes.push(node);
        self.links.push(BothWays::default());
        slot
    }

    fn links_to(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.links[slot as usize].to.iter()
    }

    fn links_from(&self, _: &mut Work<B, impl Probe>) -> Result<LinksFrom<'_>, Exceeded> {
        Ok(Box::new(|slot, list| {
            list.extend(self.links[slot as usize].from.iter())
        }))
    }

    fn expand(
        &mut self,
        parents: &[Slot],
        _: usize,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded> {
        let Work {
            rules,
            budget,
            probe,
        } = work;
        for &parent in parents {
            let checks = self.link_count / CHECK_INTERVAL;
            let shown = self.node(parent).shown(rules);
            let turn = shown.turn.other();
            rules.for_each_child(shown.marks, |marks, orientation| {
                let child = (self
                    .index
                    .find(&self.nodes, &Position { marks, turn }, *probe))
                .unwrap_or_else(|| self.add(Node::new((marks, orientation), turn, rules, *probe)));
                self.links[parent as usize].to.insert(child);
                self.links[child as usize].from.insert(parent);
                self.link_count += 1;
                probe.links(2);
            });
            if self.link_count / CHECK_INTERVAL > checks {
                budget.require(self.bytes())?;
                budget.check_time()?;
            }
        }
        budget.require(self.bytes())
    }

    fn retain(
        &mut self,
        renumbering: &Renumbering,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded> {
        // Every link is either removed or rewritten, at both its ends.
        work.probe.links(2 * self.link_count);
        renumbering.apply(&mut self.nodes);
        renumbering.apply(&mut self.links);
        self.index.renumber(renumbering);
        for links in &mut self.links {
            links.from.renumber(renumbering);
            links.to.renumber(renumbering);
        }
        self.link_count = self.links.iter().map(|links| links.to.len()).sum();
        Ok(())
    }
}
