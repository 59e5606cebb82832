//! Expanding a whole layer, in three passes:
//!
//! 1. The partitions find their distinct children, in parallel.
//! 2. One serial pass over the parents numbers the children, so the ids are those of a serial walk.
//! 3. Blocks of parents write their links, in parallel.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::brood::{Brood, Litter, NEW};
use super::index::SlotIndex;
use super::{Compact, Span};
use crate::budget::{Exceeded, Probe, reserve};
use crate::game::{Bits, Marks, Rules};
use crate::graph::{Node, Slot, Storage, Work};
use crate::sweep::chunk::Chunk;
use crate::sweep::partition::{KeySet, Partitioning};

/// The number of consecutive parents that one task sorts, or writes the links of.
const BLOCK: usize = 1 << 15;

/// A layer's broods. Its parents' lists are charged to the links.
pub(super) fn scratch_bytes<B>(nodes: f64, links: f64) -> f64 {
    nodes * (size_of::<Node<B>>() + size_of::<Slot>()) as f64 + links * 8.0
}

/// A layer between the first pass and the second.
struct Bred<B> {
    broods: Vec<Brood<B>>,
    /// The brood of each parent.
    homes: Vec<u16>,
}

impl<B: Bits> Compact<B> {
    pub(super) fn expand_layer(
        &mut self,
        parents: &[Slot],
        moves: usize,
        work: &mut Work<B, impl Probe>,
    ) -> Result<(), Exceeded> {
        let Work { rules, budget, .. } = *work;
        if rules.must_move_token(self.node(parents[0]).key) {
            budget.require(self.bytes() - self.index.bytes() + SlotIndex::bytes_for(self.len()))?;
            self.index.cover(&self.nodes, work.probe)?;
        }
        let held = self.bytes();
        let require = |children: usize| {
            let (children, links) = (children as f64, moves as f64);
            let more = Self::bytes_for(children, links) + scratch_bytes::<B>(children, links);
            budget
                .require(held + more as u64)
                .and_then(|()| budget.check_time())
        };
        require(0)?;
        let partitioning = Partitioning::for_moves(moves);
        let mut bred = match partitioning.count() {
            1 => self.breed_alone(parents, moves, work),
            _ => self.breed_in_parallel(parents, partitioning, require, work)?,
        };

        let children = bred.broods.iter().map(|brood| brood.new_nodes.len()).sum();
        let links = bred.broods.iter().map(|brood| brood.links.len()).sum();
        require(children)?;
        reserve(&mut self.nodes, children)?;
        reserve(&mut self.spans, children)?;
        reserve(&mut self.links, links)?;
        // Each link is written to its brood, and again to the graph.
        work.probe.links(2 * links);
        self.adopt(parents, &mut bred, links);
        Ok(())
    }

    fn shown(&self, parents: &[Slot], rules: &Rules<B>) -> Vec<Marks<B>> {
        parents
            .iter()
            .map(|&slot| self.node(slot).shown(rules).marks)
            .collect()
    }

    fn breed_alone(
        &self,
        parents: &[Slot],
        moves: usize,
        work: &mut Work<B, impl Probe>,
    ) -> Bred<B> {
        let turn = self.node(parents[0]).turn.other();
        let children = &mut KeySet::with_capacity(moves.min(1024));
        let brood = Brood::of(
            &self.shown(parents, work.rules),
            turn,
            self,
            children,
            work.rules,
            work.probe,
        );
        Bred {
            broods: vec![brood],
            homes: vec![0; parents.len()],
        }
    }

    /// `require` is asked for room each time the number of new children has grown.
    fn breed_in_parallel<P: Probe>(
        &self,
        parents: &[Slot],
        partitioning: Partitioning,
        require: impl Fn(usize) -> Result<(), Exceeded> + Sync,
        work: &mut Work<B, P>,
    ) -> Result<Bred<B>, Exceeded> {
        let (rules, turn) = (work.rules, self.node(parents[0]).turn.other());
        let mut homes = vec![0; parents.len()];
        let sort = |(parents, homes): (&[Slot], &mut [u16])| {
            let shown = self.shown(parents, rules);
            for (home, &marks) in homes.iter_mut().zip(&shown) {
                *home = partitioning.of(rules, marks) as u16;
            }
            Chunk::sorted(&shown, homes, partitioning.count())
        };
        let blocks = parents.par_chunks(BLOCK).zip(homes.par_chunks_mut(BLOCK));
        let chunks: Vec<Chunk<B>> = blocks.map(sort).collect::<Result<_, _>>()?;

        let found = AtomicUsize::new(0);
        let breed = |(children, parents): &mut (KeySet<B>, Vec<Marks<B>>), partition| {
            let mut probe = P::default();
            Chunk::gather(&chunks, partition, parents);
            let brood = Brood::of(parents, turn, self, children, rules, &mut probe);
            let new = brood.new_nodes.len();
            require(found.fetch_add(new, Ordering::Relaxed) + new).map(|()| (brood, probe))
        };
        let results: Vec<(Brood<B>, P)> = (0..partitioning.count())
            .into_par_iter()
            .with_max_len(16)
            .map_init(|| (KeySet::with_capacity(1024), Vec::new()), breed)
            .collect::<Result<_, _>>()?;
        results
            .iter()
            .for_each(|(_, probe)| work.probe.add(probe.counters()));
        Ok(Bred {
            broods: results.into_iter().map(|(brood, _)| brood).collect(),
            homes,
        })
    }

    /// The second and third pass.
    fn adopt(&mut self, parents: &[Slot], bred: &mut Bred<B>, new_links: usize) {
        let Self {
            nodes,
            spans,
            links,
            ..
        } = self;
        let (first_link, in_parallel) = (links.len(), bred.broods.len() > 1);
        let mut number = || number_children(parents, bred, nodes, spans, first_link);
        let mut extend = || links.resize(first_link + new_links, 0);
        // Touching fresh pages takes about as long as the numbering, so the two go side by side.
        let (cursors, ()) = if in_parallel {
            rayon::join(number, extend)
        } else {
            (number(), extend())
        };

        let mut rest = &mut links[first_link..];
        let mut blocks = Vec::new();
        for ((parents, homes), cursors) in parents
            .chunks(BLOCK)
            .zip(bred.homes.chunks(BLOCK))
            .zip(cursors)
        {
            let (first, last) = (
                spans[parents[0] as usize],
                spans[parents[parents.len() - 1] as usize],
            );
            let (own, later) = rest.split_at_mut((last.start + last.len - first.start) as usize);
            blocks.push((own, parents, homes, cursors));
            rest = later;
        }
        let write =
            |(mut own, parents, homes, mut cursors): (&mut [Slot], &[Slot], &[u16], Vec<u32>)| {
                for (&parent, &home) in parents.iter().zip(homes) {
                    let (brood, cursor) = (
                        &bred.broods[usize::from(home)],
                        &mut cursors[usize::from(home)],
                    );
                    let (targets, later) = own.split_at_mut(spans[parent as usize].len as usize);
                    for (target, &place) in targets.iter_mut().zip(&brood.links[*cursor as usize..])
                    {
                        *target = brood.slots[place as usize];
                    }
                    *cursor += targets.len() as u32;
                    own = later;
                }
            };
        if in_parallel {
            blocks.into_par_iter().for_each(write);
        } else {
            blocks.into_iter().for_each(write);
        }
    }
}

/// Gives each new child the next slot when it is first met, and each parent its span. Returns,
/// for each block of parents, where it starts in each brood's links.
fn number_children<B: Bits>(
    parents: &[Slot],
    bred: &mut Bred<B>,
    nodes: &mut Vec<Node<B>>,
    spans: &mut Vec<Span>,
    first_link: usize,
) -> Vec<Vec<u32>> {
    let mut rests: Vec<_> = (bred.broods.iter_mut())
        .map(|brood| {
            (
                brood.litters.iter(),
                brood.slots.iter_mut(),
                brood.new_nodes.iter(),
            )
        })
        .collect();
    let mut cursors = vec![0; rests.len()];
    let mut block_starts = Vec::new();
    let mut start = first_link as u32;
    for (parents, homes) in parents.chunks(BLOCK).zip(bred.homes.chunks(BLOCK)) {
        block_starts.push(cursors.clone());
        for (&parent, &home) in parents.iter().zip(homes) {
            let (litters, slots, new_nodes) = &mut rests[usize::from(home)];
            let Some(&Litter { links, first_found }) = litters.next() else {
                continue;
            };
            for slot in slots
                .take(first_found as usize)
                .filter(|slot| **slot == NEW)
            {
                *slot = nodes.len() as Slot;
                nodes.extend(new_nodes.next());
            }
            spans[parent as usize] = Span { start, len: links };
            start += links;
            cursors[usize::from(home)] += links;
        }
    }
    spans.resize(nodes.len(), Span::default());
    block_starts
}
