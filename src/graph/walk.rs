//! Breadth-first search, a layer at a time, over a graph that may grow between the layers.

use super::storage::{LinkTable, with_links};
use super::{Links, Slot};
use crate::budget::{Counters, Probe};

pub(super) struct Walk {
    /// The nodes at the present distance, in no particular order.
    pub layer: Vec<Slot>,
    pub seen: Vec<bool>,
    pub seen_count: usize,
}

impl Walk {
    pub fn new(start: Slot, nodes: usize) -> Self {
        let mut seen = vec![false; nodes];
        seen[start as usize] = true;
        Self {
            layer: vec![start],
            seen,
            seen_count: 1,
        }
    }

    /// Steps to the next layer. Nodes added since the last step must be children of this layer.
    pub fn advance(&mut self, links: Links, counters: &mut Counters) {
        let known = self.seen.len();
        self.seen.resize(links.nodes(), true);
        let mut next = Vec::new();
        // While a graph is being built every older node has been seen, and no link need be read.
        if self.seen_count < known {
            counters.links(with_links!(links, table => self.follow(table, &mut next)));
        }
        next.extend(known as Slot..links.nodes() as Slot);
        counters.nodes(next.len());
        self.seen_count += next.len();
        self.layer = next;
    }

    /// Lists the unseen successors of this layer, and returns how many links it read.
    fn follow(&mut self, table: &impl LinkTable, next: &mut Vec<Slot>) -> usize {
        let (seen, mut read) = (&mut self.seen[..], 0);
        for &slot in &self.layer {
            for target in table.targets(slot) {
                read += 1;
                if !std::mem::replace(&mut seen[target as usize], true) {
                    next.push(target);
                }
            }
        }
        read
    }
}
