//! Node ids. Slots are reused and ids are not.

use super::Slot;
use super::storage::Renumbering;

/// Only nodes that have lived through a pruning need their id stored; later ones count on.
#[derive(Clone, Debug, Default)]
pub(super) struct Ids {
    survivors: Vec<u64>,
    /// The id of the slot after the last survivor.
    next: u64,
}

impl Ids {
    #[inline]
    pub fn of(&self, slot: Slot) -> u64 {
        match self.survivors.get(slot as usize) {
            Some(&id) => id,
            None => self.next + (slot as usize - self.survivors.len()) as u64,
        }
    }

    pub fn retain(&mut self, renumbering: &Renumbering) {
        let mut survivors = Vec::with_capacity(renumbering.kept());
        survivors.extend(renumbering.survivors().map(|slot| self.of(slot)));
        self.next = self.of(renumbering.before() as Slot);
        self.survivors = survivors;
    }
}
