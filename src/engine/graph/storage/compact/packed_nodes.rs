//! Nodes in as few bytes as their board needs: five on 4×4.
//!
//! ```text
//! | mover's marks | waiting side's marks | outcome (2 bits), turn (1), orientation (3) |
//! ```

use std::ops::Range;

use crate::budget::{Exceeded, lengthen};
use crate::engine::graph::storage::Renumbering;
use crate::engine::graph::{Node, Slot};
use crate::game::{Bits, Board, Marks, Orientation, Outcome, Side};

const OUTCOMES: [Option<Outcome>; 4] = [
    Some(Outcome::Win(Side::First)),
    Some(Outcome::Win(Side::Second)),
    Some(Outcome::Draw),
    None,
];

/// `facts` is the last byte of a record.
#[inline(always)]
fn outcome_in(facts: u8) -> Option<Outcome> {
    OUTCOMES[usize::from(facts >> 4 & 3)]
}

/// Every call must name the width of bit set that it was made for.
#[derive(Clone)]
pub(super) struct PackedNodes {
    bytes: Vec<u8>,
    /// The bytes of one side's marks.
    set_bytes: usize,
}

impl PackedNodes {
    pub fn new<B: Bits>(board: Board) -> Self {
        Self {
            bytes: Vec::new(),
            set_bytes: B::packed_bytes(board.cells()),
        }
    }

    /// No nodes, for the same board.
    pub fn emptied(&self) -> Self {
        Self {
            bytes: Vec::new(),
            set_bytes: self.set_bytes,
        }
    }

    #[inline]
    pub fn record_bytes(&self) -> usize {
        2 * self.set_bytes + 1
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.record_bytes()
    }

    #[inline]
    fn place(&self, slots: Range<Slot>) -> Range<usize> {
        slots.start as usize * self.record_bytes()..slots.end as usize * self.record_bytes()
    }

    #[inline(always)]
    pub fn get<B: Bits>(&self, slot: Slot) -> Node<B> {
        let (mover, rest) = self.bytes[self.place(slot..slot + 1)].split_at(self.set_bytes);
        let (waiting, facts) = (&rest[..self.set_bytes], rest[self.set_bytes]);
        Node {
            key: Marks {
                mover: B::unpack(mover),
                waiting: B::unpack(waiting),
            },
            turn: Side::at_ply(usize::from(facts >> 3)),
            orientation: Orientation::from_number(facts & 7),
            outcome: outcome_in(facts),
        }
    }

    #[inline(always)]
    pub fn outcome(&self, slot: Slot) -> Option<Outcome> {
        outcome_in(self.bytes[self.place(slot..slot + 1).end - 1])
    }

    #[inline(always)]
    pub fn set<B: Bits>(&mut self, slot: Slot, node: Node<B>) {
        let place = self.place(slot..slot + 1);
        let (mover, rest) = self.bytes[place].split_at_mut(self.set_bytes);
        node.key.mover.pack(mover);
        node.key.waiting.pack(&mut rest[..self.set_bytes]);
        let outcome = node.outcome.map_or(3, Outcome::index) as u8;
        rest[self.set_bytes] = outcome << 4 | (node.turn as u8) << 3 | node.orientation.number();
    }

    /// Adds nodes, and gives their bytes to be filled with [records](Self::records).
    pub fn lengthen(&mut self, nodes: usize) -> Result<&mut [u8], Exceeded> {
        let bytes = nodes * self.record_bytes();
        lengthen(&mut self.bytes, bytes)
    }

    /// Any nodes that this adds are yet to be [set](Self::set). It frees no memory.
    pub fn resize(&mut self, nodes: usize) {
        self.bytes.resize(nodes * self.record_bytes(), 0);
    }

    /// Keeps the first `nodes`, and frees the rest.
    pub fn truncate(&mut self, nodes: usize) {
        self.bytes.truncate(nodes * self.record_bytes());
        self.bytes.shrink_to_fit();
    }

    #[inline]
    pub fn records(&self, slots: Range<Slot>) -> &[u8] {
        &self.bytes[self.place(slots)]
    }

    pub fn retain(&mut self, renumbering: &Renumbering) {
        let record = self.record_bytes();
        for (new, old) in renumbering.survivors().enumerate() {
            let place = self.place(old..old + 1);
            self.bytes.copy_within(place, new * record);
        }
        self.truncate(renumbering.kept());
    }
}
