//! What lies beyond each legal move.

use num_bigint::BigUint;

use super::{Graph, Slot, Storage, Work};
use crate::budget::{Exceeded, Probe, filled};
use crate::game::{Bits, Move, Outcome, Position, Side};

/// What `evaluate` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// The distinct nodes without links that can be reached
    #[default]
    States,
    /// The paths that end the game or are d moves long
    Paths,
}

impl Count {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::States => "states",
            Self::Paths => "paths",
        }
    }
}

/// Wins for x, wins for o, draws and unknown ends, in that order.
pub type Tally = [BigUint; 4];

/// The place in a [`Tally`] of a node where play stops.
pub(super) fn column(outcome: Option<Outcome>) -> usize {
    outcome.map_or(3, Outcome::index)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Over(Outcome),
    /// Every legal move, in row-major order on the board as it was played.
    Moves {
        turn: Side,
        moves: Vec<(Move, Tally)>,
    },
}

impl<B: Bits, S: Storage<B>> Graph<B, S> {
    pub fn evaluate(
        &self,
        count: Count,
        work: &mut Work<B, impl Probe>,
    ) -> Result<Evaluation, Exceeded> {
        let current = self.storage.node(self.current);
        work.probe.nodes(1);
        if let Some(outcome) = current.outcome {
            return Ok(Evaluation::Over(outcome));
        }
        let mut children: Vec<Slot> = self.storage.links_to(self.current).collect();
        work.probe.links(children.len());
        children.sort_unstable_by_key(|&slot| self.storage.node(slot).key);
        let tallies = match count {
            _ if children.is_empty() => Vec::new(),
            Count::States => self.count_states(&children, work)?,
            Count::Paths => self.count_paths(&children, work)?,
        };
        let moves = work.rules.moves(current.shown(work.rules));
        work.probe.cells(moves.len());
        let mut tally_of = |child: Position<B>| {
            let (key, _) = work.rules.key(child.marks);
            let found = children.binary_search_by(|&slot| {
                work.probe.comparisons(1);
                self.storage.node(slot).key.cmp(&key)
            });
            // A move has no node only when d is 0.
            found.map_or_else(
                |_| [0u8, 0, 0, 1].map(BigUint::from),
                |at| tallies[at].clone(),
            )
        };
        Ok(Evaluation::Moves {
            turn: current.turn,
            moves: moves
                .into_iter()
                .map(|(played, child)| (played, tally_of(child)))
                .collect(),
        })
    }

    /// Counts the leaves below 64 starting nodes at once: each has a bit, which flows along the links.
    fn count_states(
        &self,
        starts: &[Slot],
        work: &mut Work<B, impl Probe>,
    ) -> Result<Vec<Tally>, Exceeded> {
        let storage = &self.storage;
        work.budget
            .require(storage.bytes() + 9 * storage.len() as u64)?;
        let mut counts = vec![[0u64; 4]; starts.len()];
        for (starts, counts) in starts.chunks(64).zip(counts.chunks_mut(64)) {
            let reached_by = self.spread(starts, work)?;
            work.probe.nodes(storage.len());
            for (slot, bits) in storage.slots().zip(reached_by) {
                if bits != 0 && !storage.is_expanded(slot) {
                    let column = column(storage.node(slot).outcome);
                    bits.cells().for_each(|start| counts[start][column] += 1);
                }
            }
        }
        Ok(counts
            .into_iter()
            .map(|counts| counts.map(BigUint::from))
            .collect())
    }

    /// For each node, the set of `starts` that reach it. Without tokens every link goes to a later
    /// slot, so one pass is enough.
    fn spread(
        &self,
        starts: &[Slot],
        work: &mut Work<B, impl Probe>,
    ) -> Result<Vec<u64>, Exceeded> {
        let mut reached_by = filled(0u64, self.storage.len())?;
        let mut changed = filled(false, self.storage.len())?;
        for (bit, &start) in starts.iter().enumerate() {
            reached_by[start as usize] = 1 << bit;
            changed[start as usize] = true;
        }
        let mut again = true;
        while std::mem::take(&mut again) {
            work.budget.check_time()?;
            work.probe.nodes(self.storage.len());
            for slot in self.storage.slots() {
                if std::mem::take(&mut changed[slot as usize]) {
                    let bits = reached_by[slot as usize];
                    for target in self.storage.links_to(slot) {
                        work.probe.links(1);
                        let grows = bits & !reached_by[target as usize] != 0;
                        reached_by[target as usize] |= bits;
                        changed[target as usize] |= grows;
                        again |= grows & (target < slot);
                    }
                }
            }
        }
        Ok(reached_by)
    }
}
