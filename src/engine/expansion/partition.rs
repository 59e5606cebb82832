//! Splitting parents so that no two partitions share a child.

use crate::game::{Bits, Marks, Rules};

/// A way to split parents. It depends on the size of the job and never on the number of threads.
#[derive(Clone, Copy, Debug)]
pub struct Partitioning {
    bits: u32,
}

impl Partitioning {
    /// Enough partitions to keep the tables small when `moves` moves are tried.
    pub fn for_moves(moves: usize) -> Self {
        let bits = match moves {
            // Not worth waking another thread.
            ..32_768 => 0,
            _ => (moves >> 14).ilog2().clamp(5, 10),
        };
        Self { bits }
    }

    pub fn count(self) -> usize {
        1 << self.bits
    }

    /// The partition that expands `parent`.
    #[inline]
    pub fn of<B: Bits>(self, rules: &Rules<B>, parent: Marks<B>) -> usize {
        self.of_family(rules.family(parent))
    }

    /// The partition that finds every child whose key has `mover` to move.
    #[inline]
    pub fn of_family<B: Bits>(self, mover: B) -> usize {
        let hash = mover.digest().wrapping_mul(0xA076_1D64_78BD_642F);
        (hash >> 32 >> (32 - self.bits)) as usize
    }
}
