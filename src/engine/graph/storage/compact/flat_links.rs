//! The links of all nodes in one array.

use crate::budget::{Exceeded, Probe, filled, lengthen, reserve};
use crate::engine::graph::storage::{LinkTable, LinksFrom, Renumbering};
use crate::engine::graph::{Slot, Work};

/// One node's part of the array.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Span {
    start: u32,
    low_len: u8,
}

/// Where each node's links are.
#[derive(Clone, Default)]
pub(super) struct Spans {
    spans: Vec<Span>,
    /// The upper bits of each length, as far as the last node that has any. Few boards do.
    high_lens: Vec<u16>,
}

impl Spans {
    #[inline]
    pub fn get(&self, slot: Slot) -> (usize, usize) {
        let Span { start, low_len } = self.spans[slot as usize];
        let high_len = self.high_lens.get(slot as usize).copied().unwrap_or(0);
        (
            start as usize,
            usize::from(high_len) << 8 | usize::from(low_len),
        )
    }

    /// Adds a node without links.
    pub fn push(&mut self) {
        self.spans.push(Span::default());
    }

    /// The same for many, with no room to spare.
    pub fn lengthen(&mut self, nodes: usize) -> Result<(), Exceeded> {
        lengthen(&mut self.spans, nodes).map(drop)
    }

    /// For ascending `parents`, none of which gets more than `most_each` links.
    pub fn writer(&mut self, parents: &[Slot], most_each: usize) -> SpanWriter<'_> {
        if most_each > 255 && self.high_lens.len() < end_of(parents) {
            self.high_lens.resize(end_of(parents), 0);
        }
        SpanWriter {
            first: 0,
            spans: &mut self.spans,
            high_lens: &mut self.high_lens,
        }
    }
}

/// The slot after the last of some ascending ones.
fn end_of(slots: &[Slot]) -> usize {
    slots.last().map_or(0, |&last| last as usize + 1)
}

/// The [`Spans`] from one slot on.
pub(super) struct SpanWriter<'a> {
    first: usize,
    spans: &'a mut [Span],
    high_lens: &'a mut [u16],
}

impl SpanWriter<'_> {
    #[inline]
    pub fn set(&mut self, slot: Slot, start: u32, len: u32) {
        let at = slot as usize - self.first;
        let low_len = len as u8;
        self.spans[at] = Span { start, low_len };
        if len > 255 {
            self.high_lens[at] = (len >> 8) as u16;
        }
    }

    /// Gives away the spans up to the last of `parents`.
    pub fn split_off(&mut self, parents: &[Slot]) -> Self {
        let first = std::mem::replace(&mut self.first, end_of(parents));
        let len = self.first - first;
        Self {
            first,
            spans: self.spans.split_off_mut(..len).unwrap_or_default(),
            high_lens: self.high_lens.split_off_mut(..len).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Default)]
pub struct FlatLinks {
    pub(super) spans: Spans,
    /// The links, and behind them room for expanding a layer. The next layer's links take the
    /// place of that room, so its pages are neither lost to the allocator nor touched twice.
    pub(super) targets: Vec<Slot>,
    pub(super) count: usize,
}

impl FlatLinks {
    pub(super) const BYTES_PER_NODE: usize = size_of::<Span>();

    /// Makes sure of `entries` entries behind the links.
    pub(super) fn make_room(&mut self, entries: usize) -> Result<(), Exceeded> {
        let lacking = (self.count + entries).saturating_sub(self.targets.len());
        lengthen(&mut self.targets, lacking).map(drop)
    }

    pub(super) fn free_room(&mut self) {
        self.targets.truncate(self.count);
        self.targets.shrink_to_fit();
    }

    #[inline]
    pub fn of(&self, slot: Slot) -> &[Slot] {
        let (start, len) = self.spans.get(slot);
        &self.targets[start..][..len]
    }

    pub(super) fn retain(
        &mut self,
        renumbering: &Renumbering,
        held: u64,
        work: &mut Work,
    ) -> Result<(), Exceeded> {
        // With tokens the spans are not in slot order, so the links cannot be closed up in place.
        let kept: usize = renumbering.survivors().map(|slot| self.degree(slot)).sum();
        work.budget
            .require(held + (kept * size_of::<Slot>()) as u64)?;
        work.counters.links(2 * kept);
        let mut targets = Vec::new();
        reserve(&mut targets, kept)?;
        for slot in renumbering.survivors() {
            let start = targets.len() as u32;
            targets.extend(
                self.of(slot)
                    .iter()
                    .map(|&target| renumbering.of_survivor(target)),
            );
            self.spans.spans[slot as usize].start = start;
        }
        (self.targets, self.count) = (targets, kept);
        renumbering.apply(&mut self.spans.spans);
        renumbering.apply(&mut self.spans.high_lens);
        Ok(())
    }
}

impl LinkTable for FlatLinks {
    fn nodes(&self) -> usize {
        self.spans.spans.len()
    }

    fn link_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn targets(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.of(slot).iter().copied()
    }

    #[inline]
    fn degree(&self, slot: Slot) -> usize {
        self.spans.get(slot).1
    }

    fn sources(&self, held: u64, work: &mut Work) -> Result<LinksFrom<'_>, Exceeded> {
        let scratch = size_of::<Slot>() * (self.nodes() + self.count);
        work.budget.require(held + scratch as u64)?;
        // A counting sort by target: two reads and a write for each link.
        work.counters.links(3 * self.count);
        let mut starts = filled(0u32, self.nodes() + 1)?;
        for &target in &self.targets[..self.count] {
            starts[target as usize] += 1;
        }
        for slot in 0..self.nodes() {
            starts[slot + 1] += starts[slot];
        }
        let mut sources = filled(0, self.count)?;
        for source in self.slots().rev() {
            for &target in self.of(source) {
                starts[target as usize] -= 1;
                sources[starts[target as usize] as usize] = source;
            }
        }
        Ok(LinksFrom::Derived { starts, sources })
    }
}
