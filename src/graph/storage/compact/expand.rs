//! Expanding a whole layer: the partitions find their distinct children in parallel, and one
//! serial pass then numbers them, so that the ids are those of a serial walk.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::index::SlotIndex;
use super::{Compact, Span};
use crate::budget::{Exceeded, Probe, reserve};
use crate::game::{Bits, Position, Rules};
use crate::graph::{Node, Slot, Storage, Work};
use crate::sweep::partition::{KeySet, Partitioning};

/// Stands for the slot of a child that is not in the graph yet.
const NEW: Slot = Slot::MAX;

/// What one partition's parents lead to.
struct Brood<B> {
    /// For each parent in turn: how many links it has, then their targets as places in `slots`.
    links: Vec<u32>,
    /// The slot of each distinct child.
    slots: Vec<Slot>,
    /// The children that are [`NEW`], in the order in which they were found.
    new_nodes: Vec<Node<B>>,
}

/// A layer's broods, with the lists of its parents, which are at most as many as its links.
pub(super) fn scratch_bytes<B>(nodes: f64, links: f64) -> f64 {
    nodes * (size_of::<Node<B>>() + size_of::<Slot>()) as f64 + links * 6.0
}

impl<B: Bits> Compact<B> {
    pub(super) fn expand_layer<P: Probe>(
        &mut self,
        parents: &[Slot],
        moves: usize,
        work: &mut Work<B, P>,
    ) -> Result<(), Exceeded> {
        let Work { rules, budget, .. } = *work;
        if rules.must_move_token(self.node(parents[0]).key) {
            budget.require(self.bytes() - self.index.bytes() + SlotIndex::bytes_for(self.len()))?;
            self.index.cover(&self.nodes, work.probe)?;
        }
        let held = self.bytes();
        let require = |children: usize, links: usize| {
            let (children, links) = (children as f64, links as f64);
            let more = Self::bytes_for(children, links) + scratch_bytes::<B>(children, links);
            budget.require(held + more as u64)
        };
        require(0, moves)?;

        let partitioning = Partitioning::for_moves(moves);
        let (broods, homes) = if partitioning.count() == 1 {
            let brood = self.breed(
                parents,
                &mut KeySet::with_capacity(moves.min(1024)),
                rules,
                work.probe,
            );
            (vec![brood], vec![0; parents.len()])
        } else {
            let home = |&slot: &Slot| partitioning.of(rules, self.node(slot).key) as u16;
            let homes: Vec<u16> = parents.par_iter().with_min_len(4096).map(home).collect();
            let found = AtomicUsize::new(0);
            let breed = |children: &mut KeySet<B>, group: Vec<Slot>| {
                let mut probe = P::default();
                let brood = self.breed(&group, children, rules, &mut probe);
                let new = brood.new_nodes.len();
                require(found.fetch_add(new, Ordering::Relaxed) + new, moves)?;
                budget.check_time().map(|()| (brood, probe))
            };
            let results: Vec<_> = (group(parents, &homes, partitioning).into_par_iter())
                .with_max_len(16)
                .map_init(|| KeySet::with_capacity(1024), breed)
                .collect::<Result<_, _>>()?;
            results
                .iter()
                .for_each(|(_, probe)| work.probe.add(probe.counters()));
            (results.into_iter().map(|(brood, _)| brood).collect(), homes)
        };

        let children = broods.iter().map(|brood| brood.new_nodes.len()).sum();
        let links = broods.iter().map(|brood| brood.links.len()).sum::<usize>() - parents.len();
        require(children, links)?;
        reserve(&mut self.nodes, children)?;
        reserve(&mut self.spans, children)?;
        reserve(&mut self.links, links)?;
        // Each link is written to its brood, and again to the graph.
        work.probe.links(2 * links);
        self.adopt(parents, &homes, broods);
        Ok(())
    }

    /// Finds the distinct children of one partition's parents. `children` is only a reused table.
    fn breed(
        &self,
        parents: &[Slot],
        children: &mut KeySet<B>,
        rules: &Rules<B>,
        probe: &mut impl Probe,
    ) -> Brood<B> {
        // Fetching the parents in a loop of their own lets the cache misses overlap.
        let parents: Vec<Position<B>> = parents
            .iter()
            .map(|&slot| self.node(slot).shown(rules))
            .collect();
        let most_links: usize = parents
            .iter()
            .map(|parent| 1 + rules.move_count(parent.marks))
            .sum();
        let mut links = Vec::with_capacity(most_links);
        let mut orientations = Vec::new();
        children.clear();
        for parent in &parents {
            let header = links.len();
            links.push(0);
            rules.for_each_child(parent.marks, |key, orientation| {
                let (place, is_new) = children.insert(key, probe);
                links.push(place as u32);
                if is_new {
                    orientations.push(orientation);
                }
            });
            links[header] = (links.len() - header - 1) as u32;
        }

        let mut new_nodes = Vec::with_capacity(orientations.len());
        let mut slots = Vec::with_capacity(orientations.len());
        for (&marks, orientation) in children.keys().iter().zip(orientations) {
            let turn = parents[0].turn.other();
            let known = self
                .index
                .find(&self.nodes, &Position { marks, turn }, probe);
            if known.is_none() {
                new_nodes.push(Node::new((marks, orientation), turn, rules, probe));
            }
            slots.push(known.unwrap_or(NEW));
        }
        new_nodes.shrink_to_fit();
        Brood {
            links,
            slots,
            new_nodes,
        }
    }

    /// Goes through the parents in order, giving each new child the next slot when it is first met.
    fn adopt(&mut self, parents: &[Slot], homes: &[u16], mut broods: Vec<Brood<B>>) {
        let mut rests: Vec<_> = (broods.iter_mut())
            .map(|brood| {
                (
                    &brood.links[..],
                    &mut brood.slots[..],
                    brood.new_nodes.iter(),
                )
            })
            .collect();
        for (&parent, &home) in parents.iter().zip(homes) {
            let (links, slots, new_nodes) = &mut rests[usize::from(home)];
            let len = links[0];
            let (places, rest) = links[1..].split_at(len as usize);
            *links = rest;
            self.spans[parent as usize] = Span {
                start: self.links.len() as u32,
                len,
            };
            self.links.extend(places.iter().map(|&place| {
                let slot = &mut slots[place as usize];
                if *slot == NEW {
                    *slot = self.nodes.len() as Slot;
                    self.nodes.extend(new_nodes.next());
                }
                *slot
            }));
        }
        self.spans.resize(self.nodes.len(), Span::default());
    }
}

/// The parents of each partition, in their order.
fn group(parents: &[Slot], homes: &[u16], partitioning: Partitioning) -> Vec<Vec<Slot>> {
    let mut sizes = vec![0; partitioning.count()];
    for &home in homes {
        sizes[usize::from(home)] += 1;
    }
    let mut groups: Vec<Vec<Slot>> = sizes.into_iter().map(Vec::with_capacity).collect();
    for (&parent, &home) in parents.iter().zip(homes) {
        groups[usize::from(home)].push(parent);
    }
    groups
}
