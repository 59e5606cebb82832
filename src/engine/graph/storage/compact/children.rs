//! Finding the distinct children of one partition's parents.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::index::SlotIndex;
use super::packed_nodes::PackedNodes;
use crate::budget::{Counters, Probe, Silent};
use crate::engine::expansion::KeySet;
use crate::engine::graph::{Node, Slot};
use crate::game::{Bits, Marks, Orientation, Position, Rules, Side};

/// Stands for the slot of a child that is not in the graph yet.
pub(super) const NEW: Slot = Slot::MAX;

/// A list of numbers that are nearly all small. Each is a run of 255s and a lesser byte, summed.
#[derive(Default)]
pub(super) struct SmallNumbers(Vec<u8>);

impl SmallNumbers {
    #[inline(always)]
    fn push(&mut self, mut number: usize) {
        while number >= 255 {
            self.0.push(255);
            number -= 255;
        }
        self.0.push(number as u8);
    }

    /// The number at `at`, which moves on to the next.
    #[inline(always)]
    pub fn read(&self, at: &mut u32) -> u32 {
        let mut number = 0;
        loop {
            let byte = self.0[*at as usize];
            *at += 1;
            number += u32::from(byte);
            if byte < 255 {
                return number;
            }
        }
    }
}

/// What one partition's parents lead to.
pub(super) struct Children {
    /// For each parent, its links, and then how many of its children no earlier parent has.
    pub counts: SmallNumbers,
    /// The slot of each distinct child, in the order in which they were found. The blocks of parents
    /// fill these in side by side, each its own.
    pub slots: Vec<AtomicU32>,
    /// The children that are [`NEW`], in that order.
    pub new_nodes: PackedNodes,
    pub links: usize,
    pub counters: Counters,
}

/// How far some parents have come through their partition's [`Children`].
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub count: u32,
    pub child: u32,
    pub new_node: u32,
    pub link: u32,
}

impl Children {
    pub fn none(nodes: &PackedNodes) -> Self {
        Self {
            counts: SmallNumbers::default(),
            slots: Vec::new(),
            new_nodes: nodes.emptied(),
            links: 0,
            counters: Counters::ZERO,
        }
    }

    /// Moves a cursor past so many parents, whose children have no slots yet.
    pub fn skip(&self, parents: usize, cursor: &mut Cursor) {
        let first_child = cursor.child as usize;
        for _ in 0..parents {
            cursor.link += self.counts.read(&mut cursor.count);
            cursor.child += self.counts.read(&mut cursor.count);
        }
        let slots = self.slots[first_child..cursor.child as usize].iter();
        cursor.new_node += slots.filter(|slot| slot.load(Relaxed) == NEW).count() as u32;
    }

    pub fn prefetch(&self, start: Cursor, end: Cursor) {
        let counts = &self.counts.0[start.count as usize..end.count as usize];
        let slots = &self.slots[start.child as usize..end.child as usize];
        let records = self.new_nodes.records(start.new_node..end.new_node);
        prefetch(counts, |&byte| byte.into());
        prefetch(slots, |slot| slot.load(Relaxed));
        prefetch(records, |&byte| byte.into());
    }
}

/// Brings items into the cache by reading one of each cache line. A block takes its parents from
/// hundreds of partitions in turn, which is more than the processor can foresee.
pub(super) fn prefetch<T>(items: &[T], read: impl Fn(&T) -> u32) {
    let firsts = items.iter().step_by(64 / size_of::<T>());
    std::hint::black_box(firsts.fold(0, |all, item| all ^ read(item)));
}

/// One thread's means of finding children, which it uses for one partition after another.
pub(super) struct Finder<'a, B> {
    pub nodes: &'a PackedNodes,
    pub index: &'a SlotIndex,
    pub rules: &'a Rules<B>,
    /// The side to move in the children.
    pub turn: Side,
    pub keys: KeySet<B>,
    pub orientations: Vec<Orientation>,
    pub is_counted: bool,
}

impl<B: Bits> Finder<'_, B> {
    /// Writes the targets of each parent in turn to `places`, as places in [`Children::slots`].
    pub fn find(&mut self, parents: &[Marks<B>], places: &mut [u32]) -> Children {
        if !self.is_counted {
            return self.find_with(parents, places, &mut Silent);
        }
        let mut counters = Counters::ZERO;
        let children = self.find_with(parents, places, &mut counters);
        Children {
            counters,
            ..children
        }
    }

    fn find_with(
        &mut self,
        parents: &[Marks<B>],
        places: &mut [u32],
        probe: &mut impl Probe,
    ) -> Children {
        let Self {
            nodes,
            index,
            rules,
            turn,
            ref mut keys,
            ref mut orientations,
            ..
        } = *self;
        keys.clear();
        orientations.clear();
        let bytes_each = 2 + 2 * (places.len() / parents.len().max(1) / 255);
        let mut counts = SmallNumbers(Vec::with_capacity(bytes_each * parents.len()));
        let mut links = 0;
        for &parent in parents {
            let before = (links, orientations.len());
            rules.for_each_child(
                parent,
                #[inline(always)]
                |key, orientation| {
                    let (place, is_new) = keys.insert(key, probe);
                    places[links] = place as u32;
                    links += 1;
                    if is_new {
                        orientations.push(orientation);
                    }
                },
            );
            counts.push(links - before.0);
            counts.push(orientations.len() - before.1);
        }

        let (mut new_nodes, mut new) = (nodes.emptied(), 0);
        new_nodes.resize(orientations.len());
        let mut slots = Vec::with_capacity(orientations.len());
        for (&marks, &orientation) in keys.keys().iter().zip(&*orientations) {
            let known = index.find(nodes, &Position { marks, turn }, probe);
            if known.is_none() {
                new_nodes.set(new, Node::new((marks, orientation), turn, rules, probe));
                new += 1;
            }
            slots.push(known.unwrap_or(NEW).into());
        }
        new_nodes.truncate(new as usize);
        Children {
            counts,
            slots,
            new_nodes,
            links,
            counters: Counters::ZERO,
        }
    }
}
