//! Breadth-first search, a layer at a time, over a graph that may grow between the layers.

use super::{Slot, Storage};
use crate::budget::Probe;
use crate::game::Bits;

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
    pub fn advance<B: Bits>(&mut self, storage: &impl Storage<B>, probe: &mut impl Probe) {
        let known = self.seen.len();
        self.seen.resize(storage.len(), true);
        let mut next = Vec::new();
        // While a graph is being built every older node has been seen, and no link need be read.
        if self.seen_count < known {
            for &slot in &self.layer {
                for target in storage.links_to(slot) {
                    probe.links(1);
                    if !std::mem::replace(&mut self.seen[target as usize], true) {
                        next.push(target);
                    }
                }
            }
        }
        next.extend(known as Slot..storage.len() as Slot);
        probe.nodes(next.len());
        self.seen_count += next.len();
        self.layer = next;
    }
}
