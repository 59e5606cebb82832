//! The graph, and the update that ends `create_graph`, `place` and `move`: find the current node,
//! expand what is fewer than d moves away, and remove what cannot be reached.

use std::marker::PhantomData;

use super::forecast::{self, Oversize};
use super::ids::Ids;
use super::storage::Renumbering;
use super::walk::Walk;
use super::{Node, Slot, Storage};
use crate::budget::{Budget, Probe};
use crate::game::{Bits, Position, Rules};

/// What every operation on a graph is given.
pub struct Work<'a, B, P> {
    pub rules: &'a Rules<B>,
    pub budget: &'a Budget,
    pub probe: &'a mut P,
}

#[derive(Clone)]
pub struct Graph<B, S> {
    pub(super) storage: S,
    pub(super) current: Slot,
    pub(super) depth: u64,
    ids: Ids,
    bits: PhantomData<B>,
}

impl<B: Bits, S: Storage<B>> Graph<B, S> {
    /// The graph of everything within `depth` moves of `position`.
    pub fn create(
        position: Position<B>,
        depth: u64,
        work: &mut Work<B, impl Probe>,
    ) -> Result<Self, Oversize> {
        let mut graph = Self {
            storage: S::default(),
            current: 0,
            depth,
            ids: Ids::default(),
            bits: PhantomData,
        };
        let root = Node::new(
            work.rules.key(position.marks),
            position.turn,
            work.rules,
            work.probe,
        );
        if root.outcome.is_none() {
            forecast::admit(S::KIND, position.marks, depth, work)?;
        }
        graph.storage.add(root);
        graph.settle(0, work)?;
        Ok(graph)
    }

    /// Follows one legal move, to `position`. A graph that fails halfway is of no use, so it is consumed.
    pub fn advance(
        mut self,
        position: Position<B>,
        work: &mut Work<B, impl Probe>,
    ) -> Result<Self, Oversize> {
        let previous = self.current;
        let (key, orientation) = work.rules.key(position.marks);
        let child = self.storage.links_to(previous).find(|&slot| {
            work.probe.links(1);
            work.probe.comparisons(1);
            self.storage.node(slot).key == key
        });
        self.current = child.unwrap_or_else(|| {
            (self.storage).add(Node::new(
                (key, orientation),
                position.turn,
                work.rules,
                work.probe,
            ))
        });
        self.storage.orient(self.current, orientation);
        self.settle(previous, work)?;
        Ok(self)
    }

    /// Expands and prunes. Before this, every node but the current one is reachable from `previous`.
    fn settle(&mut self, previous: Slot, work: &mut Work<B, impl Probe>) -> Result<(), Oversize> {
        let mut walk = Walk::new(self.current, self.storage.len());
        let mut distance = 0;
        while !walk.layer.is_empty() {
            if distance < self.depth {
                self.expand(&walk.layer, work)?;
            } else if walk.seen[previous as usize] {
                // Play can return there, so nothing is lost.
                return Ok(());
            }
            walk.advance(&self.storage, work.probe);
            distance += 1;
        }
        if walk.seen_count < self.storage.len() {
            let renumbering = Renumbering::keeping(walk.seen);
            work.probe.nodes(renumbering.before());
            self.storage.retain(&renumbering, work)?;
            self.ids.retain(&renumbering);
            self.current = renumbering.of(self.current).unwrap_or_default();
        }
        Ok(())
    }

    fn expand(&mut self, layer: &[Slot], work: &mut Work<B, impl Probe>) -> Result<(), Oversize> {
        let storage = &mut self.storage;
        let mut parents = layer.to_vec();
        parents.retain(|&slot| storage.node(slot).outcome.is_none() && !storage.is_expanded(slot));
        if parents.is_empty() {
            return Ok(());
        }
        parents.sort_unstable();
        let moves = (parents
            .iter()
            .map(|&slot| work.rules.move_count(storage.node(slot).key)))
        .sum();
        work.probe.cells(moves);
        forecast::admit_layer(S::KIND, storage.len(), storage.link_count(), moves)?;
        work.budget.check_time()?;
        Ok(storage.expand(&parents, moves, work)?)
    }

    pub fn storage(&self) -> &S {
        &self.storage
    }

    pub fn current(&self) -> Slot {
        self.current
    }

    pub fn depth(&self) -> u64 {
        self.depth
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> u64 {
        self.ids.of(slot)
    }

    /// The mean number of legal moves of the expanded nodes, if there are any.
    pub fn branching(&self, rules: &Rules<B>) -> Option<f64> {
        let expanded = self
            .storage
            .slots()
            .filter(|&slot| self.storage.is_expanded(slot));
        let (nodes, moves) = expanded.fold((0, 0), |(nodes, moves), slot| {
            (
                nodes + 1,
                moves + rules.move_count(self.storage.node(slot).key),
            )
        });
        (nodes > 0usize).then(|| moves as f64 / nodes as f64)
    }
}
