//! The graph, and the update that ends `create_graph`, `place` and `move`: find the current node,
//! expand what is fewer than d moves away, and remove what cannot be reached.

use super::forecast::{self, Oversize};
use super::ids::Ids;
use super::storage::Storage;
use super::walk::Walk;
use super::{Links, Node, Slot, StorageKind, Work};
use crate::budget::Probe;
use crate::game::{Bits, Position, Rules};

#[derive(Clone)]
pub struct Graph<B> {
    pub(super) storage: Storage<B>,
    pub(super) kind: StorageKind,
    pub(super) current: Slot,
    pub(super) depth: u64,
    pub(super) ids: Ids,
}

impl<B: Bits> Graph<B> {
    /// The graph of everything within `depth` moves of `position`.
    pub fn create(
        kind: StorageKind,
        position: Position<B>,
        depth: u64,
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<Self, Oversize> {
        let mut graph = Self {
            storage: Storage::new(kind, rules.board()),
            kind,
            current: 0,
            depth,
            ids: Ids::default(),
        };
        let root = Node::new(
            rules.key(position.marks),
            position.turn,
            rules,
            work.counters,
        );
        if root.outcome.is_none() {
            forecast::admit(kind, position, depth, rules, work.budget)?;
        }
        graph.storage.add(root);
        graph.settle(0, rules, work)?;
        Ok(graph)
    }

    /// Follows one legal move, to `position`. A graph that fails halfway is of no use, so it is consumed.
    pub fn advance(
        mut self,
        position: Position<B>,
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<Self, Oversize> {
        let previous = self.current;
        let (key, orientation) = rules.key(position.marks);
        let child = self.links().find_target(previous, &mut |slot| {
            work.counters.links(1);
            work.counters.comparisons(1);
            self.storage.node(slot).key == key
        });
        self.current = child.unwrap_or_else(|| {
            let node = Node::new((key, orientation), position.turn, rules, work.counters);
            self.storage.add(node)
        });
        self.storage.orient(self.current, orientation);
        self.settle(previous, rules, work)?;
        Ok(self)
    }

    /// Expands and prunes. Before this, every node but the current one is reachable from `previous`.
    fn settle(
        &mut self,
        previous: Slot,
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<(), Oversize> {
        let mut walk = Walk::new(self.current, self.links().nodes());
        let (mut distance, mut may_lose) = (0, true);
        while !walk.layer.is_empty() {
            if distance < self.depth {
                self.expand(walk.take_layer(), rules, work)?;
            } else if walk.has_seen(previous) {
                // Play can return there, so nothing is lost.
                may_lose = false;
                break;
            }
            walk.advance(self.links(), work.counters);
            distance += 1;
        }
        if may_lose && let Some(renumbering) = walk.pruning() {
            work.counters.nodes(renumbering.before());
            self.storage.retain(&renumbering, work)?;
            self.ids.retain(&renumbering);
            self.current = renumbering.of(self.current).unwrap_or_default();
        }
        self.storage.stop_expanding();
        Ok(())
    }

    fn expand(
        &mut self,
        mut parents: Vec<Slot>,
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<(), Oversize> {
        self.storage.keep_parents(&mut parents);
        if parents.is_empty() {
            return Ok(());
        }
        parents.sort_unstable();
        let moves = rules.moves_of_ply(parents.iter().map(|&slot| self.storage.node(slot).key));
        work.counters.cells(moves);
        let links = self.links();
        forecast::admit_layer(self.kind, links.nodes(), links.count(), moves)?;
        work.budget.check_time()?;
        Ok(self.storage.expand(&parents, rules, work)?)
    }

    pub fn links(&self) -> Links<'_> {
        self.storage.links()
    }

    /// The mean number of legal moves of the expanded nodes, if there are any.
    pub fn branching(&self, rules: &Rules<B>) -> Option<f64> {
        let (links, mut expanded, mut moves) = (self.links(), 0usize, 0);
        for slot in 0..links.nodes() as Slot {
            if links.is_expanded(slot) {
                expanded += 1;
                moves += rules.move_count(self.storage.node(slot).key);
            }
        }
        (expanded > 0).then(|| moves as f64 / expanded as f64)
    }
}
