//! Giving a layer's children their slots, and its parents their links.

use std::sync::atomic::Ordering::Relaxed;

use super::FlatLinks;
use super::children::{Children, Cursor, NEW, prefetch};
use super::flat_links::{SpanWriter, Spans};
use super::packed_nodes::PackedNodes;
use crate::budget::{Exceeded, Probe, threads};
use crate::engine::graph::storage::LinkTable;
use crate::engine::graph::{Slot, Work};

/// The number of consecutive parents that one task sorts, numbers, or writes the links of.
pub(super) const BLOCK: usize = 1 << 15;

/// Takes parents in order. It gives each new child the next slot, and each parent its span.
struct Numbering<'a> {
    /// The room for the new nodes.
    records: &'a mut [u8],
    record_bytes: usize,
    spans: SpanWriter<'a>,
    next_slot: Slot,
    next_link: u32,
}

impl<'a> Numbering<'a> {
    /// Makes room for the new nodes of a whole layer.
    fn new(
        layer: Layer,
        new_nodes: usize,
        nodes: &'a mut PackedNodes,
        links: &'a mut FlatLinks,
    ) -> Result<Self, Exceeded> {
        let next_slot = links.nodes() as Slot;
        links.spans.lengthen(new_nodes)?;
        Ok(Self {
            record_bytes: nodes.record_bytes(),
            records: nodes.lengthen(new_nodes)?,
            spans: links.spans.writer(layer.parents, layer.most_each),
            next_slot,
            next_link: links.count as u32,
        })
    }

    /// Hands the next block of parents to a numbering of its own.
    fn split_off(&mut self, block: &Block) -> Self {
        let bytes = block.new_nodes as usize * self.record_bytes;
        let own = Self {
            records: self.records.split_off_mut(..bytes).unwrap_or_default(),
            spans: self.spans.split_off(block.parents),
            ..*self
        };
        self.next_slot += block.new_nodes;
        self.next_link += block.links;
        own
    }

    #[inline(always)]
    fn take_parent(&mut self, parent: Slot, children: &Children, cursor: &mut Cursor) {
        let links = children.counts.read(&mut cursor.count);
        let first_found = children.counts.read(&mut cursor.count);
        let first_slot = self.next_slot;
        for slot in &children.slots[cursor.child as usize..][..first_found as usize] {
            if slot.load(Relaxed) == NEW {
                slot.store(self.next_slot, Relaxed);
                self.next_slot += 1;
            }
        }
        let new_nodes = cursor.new_node..cursor.new_node + self.next_slot - first_slot;
        cursor.child += first_found;
        cursor.new_node = new_nodes.end;
        if !new_nodes.is_empty() {
            let records = children.new_nodes.records(new_nodes);
            let room = self.records.split_off_mut(..records.len());
            room.unwrap_or_default().copy_from_slice(records);
        }
        self.spans.set(parent, self.next_link, links);
        self.next_link += links;
    }
}

/// The nodes that are being expanded.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    /// Ascending.
    pub parents: &'a [Slot],
    /// The most links that one of them can have.
    pub most_each: usize,
}

impl Layer<'_> {
    pub fn most_links(self) -> usize {
        self.most_each * self.parents.len()
    }
}

impl Children {
    /// Adds a layer that was not split to the graph. Its places stand where its links will.
    pub fn join(
        self,
        layer: Layer,
        nodes: &mut PackedNodes,
        links: &mut FlatLinks,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        let mut numbering = Numbering::new(layer, self.new_nodes.len(), nodes, links)?;
        let cursor = &mut Cursor::default();
        for &parent in layer.parents {
            numbering.take_parent(parent, &self, cursor);
        }
        self.look_up(&mut links.targets[links.count..]);
        self.add_counts(links, work);
        Ok(())
    }

    /// Turns each of this partition's places into the slot that it stands for.
    fn look_up(&self, places: &mut [u32]) {
        for place in &mut places[..self.links] {
            *place = self.slots[*place as usize].load(Relaxed);
        }
    }

    fn add_counts(&self, links: &mut FlatLinks, work: &mut Work) {
        links.count += self.links;
        work.counters.add(self.counters);
        // Each link is written as a place, and again as a slot.
        work.counters.links(2 * self.links);
    }
}

/// What one partition has found.
pub(super) struct Partition<'a> {
    pub children: Children,
    /// Where its places begin.
    pub first_place: usize,
    /// Where each block begins in its children, and where the last one ends.
    pub bounds: &'a mut [Cursor],
}

impl Partition<'_> {
    fn bounds_of(&self, block: &Block) -> [Cursor; 2] {
        [self.bounds[block.number], self.bounds[block.number + 1]]
    }
}

/// Consecutive parents, and what they add to the graph.
struct Block<'a> {
    number: usize,
    parents: &'a [Slot],
    /// The partition of each parent.
    homes: &'a [u16],
    new_nodes: u32,
    links: u32,
}

/// A layer whose partitions have found their children. Their places are behind the room for its links.
pub(super) struct FoundLayer<'a> {
    pub layer: Layer<'a>,
    /// The partition of each parent.
    pub homes: Vec<u16>,
    pub partitions: Vec<Partition<'a>>,
}

impl FoundLayer<'_> {
    /// Adds the layer to the graph.
    pub fn join(
        self,
        nodes: &mut PackedNodes,
        links: &mut FlatLinks,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        let blocks = self.blocks();
        let new_nodes = blocks.iter().map(|block| block.new_nodes as usize).sum();
        let numbering = Numbering::new(self.layer, new_nodes, nodes, links)?;
        self.number(&blocks, numbering)?;
        let (targets, places) = links.targets[links.count..].split_at_mut(self.layer.most_links());
        self.look_up(places)?;
        self.write_links(&blocks, &links.spans, places, targets)?;
        for partition in &self.partitions {
            partition.children.add_counts(links, work);
        }
        Ok(())
    }

    fn blocks(&self) -> Vec<Block<'_>> {
        let chunks = (self.layer.parents.chunks(BLOCK)).zip(self.homes.chunks(BLOCK));
        let block = |(number, (parents, homes))| {
            let mut block = Block {
                number,
                parents,
                homes,
                new_nodes: 0,
                links: 0,
            };
            for partition in &self.partitions {
                let [start, end] = partition.bounds_of(&block);
                block.new_nodes += end.new_node - start.new_node;
                block.links += end.link - start.link;
            }
            block
        };
        chunks.enumerate().map(block).collect()
    }

    fn number(&self, blocks: &[Block], mut whole: Numbering) -> Result<(), Exceeded> {
        let mut tasks = blocks.iter().map(|block| (block, whole.split_off(block)));
        threads::share(&mut tasks, &|tasks| {
            for (block, mut numbering) in tasks {
                let mut cursors = Vec::with_capacity(self.partitions.len());
                for partition in &self.partitions {
                    let [start, end] = partition.bounds_of(block);
                    partition.children.prefetch(start, end);
                    cursors.push(start);
                }
                for (&parent, &home) in block.parents.iter().zip(block.homes) {
                    let home = usize::from(home);
                    let children = &self.partitions[home].children;
                    numbering.take_parent(parent, children, &mut cursors[home]);
                }
            }
            Ok(())
        })
    }

    /// A partition's slots stay in cache for this, as they would not from parent to parent.
    fn look_up(&self, mut places: &mut [u32]) -> Result<(), Exceeded> {
        let mut tasks = self.partitions.iter().rev().map(|partition| {
            let own = places.split_off_mut(partition.first_place..);
            (&partition.children, own.unwrap_or_default())
        });
        threads::share(&mut tasks, &|tasks| {
            tasks.for_each(|(children, places)| children.look_up(places));
            Ok(())
        })
    }

    /// Copies each parent's links from the places of its partition.
    fn write_links(
        &self,
        blocks: &[Block],
        spans: &Spans,
        places: &[u32],
        mut targets: &mut [Slot],
    ) -> Result<(), Exceeded> {
        let mut tasks = blocks.iter().map(|block| {
            let own = targets.split_off_mut(..block.links as usize);
            (block, own.unwrap_or_default())
        });
        threads::share(&mut tasks, &|tasks| {
            for (block, mut targets) in tasks {
                let mut unread = Vec::with_capacity(self.partitions.len());
                for partition in &self.partitions {
                    let [start, end] = partition.bounds_of(block);
                    let own = &places[partition.first_place..];
                    let own = &own[start.link as usize..end.link as usize];
                    prefetch(own, |&place| place);
                    unread.push(own);
                }
                for (&parent, &home) in block.parents.iter().zip(block.homes) {
                    let len = spans.get(parent).1;
                    let found = unread[usize::from(home)].split_off(..len);
                    let own = targets.split_off_mut(..len).unwrap_or_default();
                    own.copy_from_slice(found.unwrap_or_default());
                }
            }
            Ok(())
        })
    }
}
