//! The backward pass: the score of every position, from the last ply to the first.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::expansion::{Expansion, Layer};
use super::retrograde::Retrograde;
use super::score::Score;
use crate::budget::{Budget, Exceeded, Progress, Silent, threads};
use crate::engine::expansion::{Chunk, KeySet};
use crate::engine::sweep::{Goal, MoveValue, PlyValues, Stopped, Value};
use crate::game::{Bits, Position, Side, Variant};

/// A score for each key of a chunk. Atomic because every partition writes its own column.
type Scores = Vec<AtomicU16>;

pub(super) struct Solver<'a, B> {
    expansion: Expansion<'a, B>,
    layers: Vec<Layer<B>>,
    /// By ply, then by chunk.
    scores: Vec<Vec<Scores>>,
}

impl<'a, B: Bits> Solver<'a, B> {
    pub fn find(variant: &Variant, goal: Goal, budget: &'a Budget) -> Result<Self, Stopped> {
        let expansion = Expansion::new(variant, goal, budget);
        let layers = expansion.run(&mut |_| Ok(()))?;
        let mut scores = Vec::new();
        for (ply, layer) in layers.iter().enumerate() {
            let mut of_chunks = Vec::new();
            of_chunks.resize_with(layer.len(), Scores::new);
            threads::share(&mut layer.iter().zip(&mut of_chunks), &|chunks| {
                for (chunk, scores) in chunks {
                    *scores = score_finished(&expansion, chunk, ply);
                }
                Ok(())
            })?;
            scores.push(of_chunks);
        }
        let solver = Self {
            expansion,
            layers,
            scores,
        };
        let first_moving = solver.expansion.first_moving_ply.min(solver.layers.len());
        solver.score_moving_plies(first_moving)?;
        for ply in (0..first_moving.min(solver.layers.len() - 1)).rev() {
            threads::share(&mut (0..solver.layers[ply].len()), &|partitions| {
                let mut children = KeySet::with_capacity(0);
                for partition in partitions {
                    solver.score_parents(ply, partition, &mut children)?;
                }
                Ok(())
            })?;
        }
        Ok(solver)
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
        let side = |ply| self.expansion.turn(ply) as usize;
        let mut keys = [Vec::new(), Vec::new()];
        for ply in first..self.layers.len() {
            for chunk in &self.layers[ply] {
                keys[side(ply)].push(&chunk.keys[..]);
            }
        }
        let solved = Retrograde::solve(keys, &self.expansion.rules, self.expansion.budget)?;
        let mut solved = solved.map(Vec::into_iter);
        for ply in first..self.layers.len() {
            for (score, solved) in self.scores[ply]
                .iter()
                .flatten()
                .zip(&mut solved[side(ply)])
            {
                score.store(solved.0, Relaxed);
            }
        }
        Ok(())
    }

    /// The start must have been the empty board.
    pub fn values(&self) -> Result<Vec<PlyValues>, Exceeded> {
        count_values(&self.scores)
    }

    /// The moves of the starting position, which must be unfinished.
    pub fn first_moves(&self) -> Vec<MoveValue> {
        let Expansion {
            rules,
            start,
            partitioning,
            ..
        } = &self.expansion;
        let value = |played, child: Position<B>| {
            let (key, _) = rules.key(child.marks);
            let chunk = partitioning.of_family(key.mover);
            let place = self.layers.get(1)?[chunk]
                .keys
                .iter()
                .position(|&other| other == key)?;
            let score = Score(self.scores[1][chunk][place].load(Relaxed)).one_earlier();
            Some(MoveValue {
                played,
                value: Some(score.value()),
                plies: score.plies(),
            })
        };
        let mut moves = Vec::new();
        rules.visit_moves(*start, &mut |played, child| {
            moves.extend(value(played, child))
        });
        moves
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

fn count_values(scores: &[Vec<Scores>]) -> Result<Vec<PlyValues>, Exceeded> {
    let mut rows = vec![PlyValues::default(); scores.len()];
    threads::share(&mut scores.iter().zip(&mut rows).enumerate(), &|plies| {
        for (ply, (chunks, row)) in plies {
            let mut counts = [0; 3];
            for score in chunks.iter().flatten() {
                counts[Score(score.load(Relaxed)).value() as usize] += 1;
            }
            let mut wins = [counts[Value::Win as usize], counts[Value::Loss as usize]];
            if Side::at_ply(ply) == Side::Second {
                wins.reverse();
            }
            let [first_forces_win, second_forces_win] = wins;
            *row = PlyValues {
                ply,
                first_forces_win,
                second_forces_win,
                drawn: counts[Value::Draw as usize],
            };
        }
        Ok(())
    })?;
    Ok(rows)
}
