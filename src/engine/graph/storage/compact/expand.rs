//! Expanding a whole layer, in three parallel passes:
//!
//! 1. The partitions find their distinct children.
//! 2. Blocks of consecutive parents number those. Each block starts where the one before it will end,
//!    so the ids are those of a serial walk.
//! 3. The blocks write their links.
//!
//! This is the first pass. The others need no positions, and are in [`super::numbering`].

use std::sync::atomic::{AtomicUsize, Ordering};

use super::children::{Children, Cursor, Finder};
use super::index::SlotIndex;
use super::numbering::{BLOCK, FoundLayer, Layer, Partition};
use super::packed_nodes::PackedNodes;
use super::{Compact, footprint_of};
use crate::budget::{Exceeded, Progress, threads};
use crate::engine::expansion::{Chunk, KeySet, Partitioning};
use crate::engine::graph::storage::LinkTable;
use crate::engine::graph::{Slot, Work};
use crate::game::{Bits, Marks, Rules};

impl<B: Bits> Compact<B> {
    pub fn expand(
        &mut self,
        parents: &[Slot],
        rules: &Rules<B>,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        let (budget, first) = (work.budget, self.node(parents[0]));
        if rules.must_move_token(first.key) {
            let index = SlotIndex::bytes_for(self.links.nodes());
            budget.require(self.bytes() - self.index.bytes() + index)?;
            self.index.cover::<B>(&self.nodes, work.counters)?;
        }
        let most_each = rules.most_moves(first.key);
        let layer = Layer { parents, most_each };
        let most_links = layer.most_links();
        let (held, footprint) = (self.bytes(), footprint_of(&self.nodes));
        let require = |children: usize| {
            let (children, links) = (children as f64, most_links as f64);
            let more = footprint.bytes(children, links) + footprint.layer_bytes(children, links);
            budget.require(held + more as u64)?;
            budget.check_time()
        };
        require(0)?;

        let (nodes, index) = (&self.nodes, &self.index);
        let is_counted = work.is_counted;
        let finder = || Finder {
            nodes,
            index,
            rules,
            turn: first.turn.other(),
            keys: KeySet::with_capacity(most_links.min(1024)),
            orientations: Vec::with_capacity(most_links.min(1024)),
            is_counted,
        };
        let partitioning = Partitioning::for_moves(most_links);
        if partitioning.count() == 1 {
            self.links.make_room(most_links)?;
            let places = &mut self.links.targets[self.links.count..][..most_links];
            let children = finder().find(&shown(nodes, parents, rules), places);
            require(children.new_nodes.len())?;
            return children.join(layer, &mut self.nodes, &mut self.links, work);
        }

        let mut homes = vec![0; parents.len()];
        let chunks = sort_parents(nodes, parents, &mut homes, partitioning, rules)?;
        // The places go behind the room for the links themselves.
        self.links.make_room(2 * most_links)?;
        let mut places = &mut self.links.targets[self.links.count + most_links..];
        let bounds_each = chunks.len() + 1;
        let mut bounds = vec![Cursor::default(); partitioning.count() * bounds_each];
        let mut partitions =
            Vec::from_iter(bounds.chunks_mut(bounds_each).map(|bounds| Partition {
                children: Children::none(nodes),
                first_place: 0,
                bounds,
            }));
        let (found, mut taken) = (AtomicUsize::new(0), 0);
        let mut tasks = partitions
            .iter_mut()
            .enumerate()
            .map(|(number, partition)| {
                let columns = chunks.iter().map(|chunk| chunk.column(number).len());
                let room = most_each * columns.sum::<usize>();
                partition.first_place = taken;
                taken += room;
                let own = places.split_off_mut(..room).unwrap_or_default();
                (number, partition, own)
            });
        threads::share(&mut tasks, &|tasks| {
            let (mut finder, mut parents) = (finder(), Vec::new());
            for (number, partition, places) in tasks {
                Chunk::gather(&chunks, number, &mut parents);
                let children = finder.find(&parents, places);
                let mut cursor = Cursor::default();
                for (chunk, end) in chunks.iter().zip(&mut partition.bounds[1..]) {
                    children.skip(chunk.column(number).len(), &mut cursor);
                    *end = cursor;
                }
                let new = children.new_nodes.len();
                require(found.fetch_add(new, Ordering::Relaxed) + new)?;
                budget.report(Progress::Advanced(children.links as u64));
                partition.children = children;
            }
            Ok(())
        })?;
        drop(chunks);
        let found = FoundLayer {
            layer,
            homes,
            partitions,
        };
        found.join(&mut self.nodes, &mut self.links, work)
    }
}

fn shown<B: Bits>(nodes: &PackedNodes, parents: &[Slot], rules: &Rules<B>) -> Vec<Marks<B>> {
    let mut shown = Vec::with_capacity(parents.len());
    for &slot in parents {
        shown.push(nodes.get(slot).shown(rules).marks);
    }
    shown
}

/// Finds each parent's partition, and sorts each block of parents by that.
fn sort_parents<B: Bits>(
    nodes: &PackedNodes,
    parents: &[Slot],
    homes: &mut [u16],
    partitioning: Partitioning,
    rules: &Rules<B>,
) -> Result<Vec<Chunk<B>>, Exceeded> {
    let mut chunks = Chunk::empty_ones(parents.len().div_ceil(BLOCK));
    let blocks = parents.chunks(BLOCK).zip(homes.chunks_mut(BLOCK));
    threads::share(&mut blocks.zip(&mut chunks), &|blocks| {
        for ((parents, homes), chunk) in blocks {
            let shown = shown(nodes, parents, rules);
            for at in 0..shown.len() {
                homes[at] = partitioning.of(rules, shown[at]) as u16;
            }
            *chunk = Chunk::sorted(&shown, homes, partitioning.count())?;
        }
        Ok(())
    })?;
    Ok(chunks)
}
