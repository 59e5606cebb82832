//! The backward pass: the score of every position, from the last ply to the first.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use rayon::prelude::*;

use super::expansion::{Expansion, Layer};
use super::retrograde::Retrograde;
use super::score::Score;
use crate::budget::{Budget, Exceeded, Progress, Silent};
use crate::game::{Bits, Position, Side, Variant};
use crate::sweep::chunk::Chunk;
use crate::sweep::partition::KeySet;
use crate::sweep::{Job, MoveValue, Stopped, Value, Values};

/// A score for each key of a chunk. Atomic because every partition writes its own column.
type Scores = Vec<AtomicU16>;

pub(super) struct Solution<'a, B> {
    expansion: Expansion<'a, B>,
    layers: Vec<Layer<B>>,
    /// By ply, then by chunk.
    scores: Vec<Vec<Scores>>,
}

impl<'a, B: Bits> Solution<'a, B> {
    pub fn find(variant: &Variant, job: Job, budget: &'a Budget) -> Result<Self, Stopped> {
        let expansion = Expansion::new(variant, job, budget);
        let layers = expansion.run(&mut |_| Ok(()))?;
        let scores = (layers.iter().enumerate())
            .map(|(ply, layer)| {
                layer
                    .par_iter()
                    .map(|chunk| score_finished(&expansion, chunk, ply))
                    .collect()
            })
            .collect();
        let solution = Self {
            expansion,
            layers,
            scores,
        };
        let first_moving = solution
            .expansion
            .first_moving_ply
            .min(solution.layers.len());
        solution.score_moving_plies(first_moving)?;
        for ply in (0..first_moving.min(solution.layers.len() - 1)).rev() {
            (0..solution.expansion.partitioning.count())
                .into_par_iter()
                .with_max_len(16)
                .try_for_each_init(
                    || KeySet::with_capacity(0),
                    |children, partition| solution.score_parents(ply, partition, children),
                )?;
        }
        Ok(solution)
    }

    /// Scores one partition of a ply in which marks are placed. `children` is only reused memory.
    fn score_parents(
        &self,
        ply: usize,
        partition: usize,
        children: &mut KeySet<B>,
    ) -> Result<(), Exceeded> {
        let Expansion { rules, budget, .. } = &self.expansion;
        budget.check_time()?;
        children.clear();
        children.extend(&self.layers[ply + 1][partition].keys);
        let merits: Vec<i32> = (self.scores[ply + 1][partition].iter())
            .map(|score| Score(score.load(Relaxed)).one_earlier().merit())
            .collect();
        for (chunk, scores) in self.layers[ply].iter().zip(&self.scores[ply]) {
            for place in chunk.column(partition) {
                let mut best = Score(0).merit();
                rules.for_each_child(
                    chunk.keys[place],
                    #[inline(always)]
                    |key, _| {
                        if let Some(child) = children.find(key, &mut Silent) {
                            best = best.max(merits[child]);
                        }
                    },
                );
                scores[place].store(Score::from_merit(best).0, Relaxed);
            }
        }
        budget.report(Progress::Advanced(merits.len() as u64));
        Ok(())
    }

    fn score_moving_plies(&self, first: usize) -> Result<(), Exceeded> {
        let chunks = |side: Side| {
            (first..self.layers.len())
                .filter(move |&ply| self.expansion.turn(ply) == side)
                .flat_map(|ply| self.layers[ply].iter().zip(&self.scores[ply]))
        };
        let sides = [Side::First, Side::Second];
        let keys = sides.map(|side| chunks(side).map(|(chunk, _)| &chunk.keys[..]).collect());
        let solved = Retrograde::solve(keys, &self.expansion.rules, self.expansion.budget)?;
        for (side, solved) in sides.into_iter().zip(solved) {
            for (score, solved) in chunks(side).flat_map(|(_, scores)| scores).zip(solved) {
                score.store(solved.0, Relaxed);
            }
        }
        Ok(())
    }

    pub fn values(&self) -> Vec<Values> {
        let row = |(ply, chunks): (usize, &Vec<Scores>)| {
            let mut counts = [0; 3];
            for score in chunks.iter().flatten() {
                counts[Score(score.load(Relaxed)).value() as usize] += 1;
            }
            let mut wins = [counts[Value::Win as usize], counts[Value::Loss as usize]];
            if self.expansion.turn(ply) == Side::Second {
                wins.reverse();
            }
            let [first_forces_win, second_forces_win] = wins;
            Values {
                ply,
                first_forces_win,
                second_forces_win,
                drawn: counts[Value::Draw as usize],
            }
        };
        self.scores.par_iter().enumerate().map(row).collect()
    }

    /// The moves of the starting position, which must be unfinished.
    pub fn first_moves(&self) -> Vec<MoveValue> {
        let Expansion {
            rules,
            start,
            partitioning,
            ..
        } = &self.expansion;
        let value = |(played, child): (_, Position<B>)| {
            let (key, _) = rules.key(child.marks);
            let chunk = partitioning.of_family(key.mover);
            let place = self.layers.get(1)?[chunk]
                .keys
                .iter()
                .position(|&other| other == key)?;
            let score = Score(self.scores[1][chunk][place].load(Relaxed)).one_earlier();
            Some(MoveValue {
                played,
                value: score.value(),
                plies: score.plies(),
            })
        };
        rules.moves(*start).into_iter().filter_map(value).collect()
    }
}

/// The scores of a chunk's finished games. The open ones are draws until they are scored.
fn score_finished<B: Bits>(expansion: &Expansion<B>, chunk: &Chunk<B>, ply: usize) -> Scores {
    let (finished, turn) = (chunk.finished(), expansion.turn(ply));
    let score = |(place, &marks)| {
        let position = finished
            .contains(&place)
            .then_some(Position { marks, turn });
        let outcome = position.and_then(|position| expansion.rules.outcome(position, &mut Silent));
        AtomicU16::new(outcome.map_or(Score::DRAW, Score::of_finished).0)
    };
    chunk.keys.iter().enumerate().map(score).collect()
}
