//! The dense engine: one bit for each position of a placement game.
//!
//! The cells are split into a *key*, *rows* and *columns* ([`split`]). For each filling of the key,
//! the positions of a ply are a few bit matrices, the *tiles*, and only one key in each orbit of
//! the symmetries is kept ([`keys`]). A tile is the OR of a few tiles of the neighbouring ply
//! ([`kernel`]). A sweep is one forward [`pass`]; solving adds a backward pass for each side.
//! Every placement without a line is reachable, so those passes need none of the sweep's bits.
//!
//! When merging, the number of classes is the mean number of positions that a symmetry leaves
//! unchanged (Burnside's lemma). Those lie in the few tiles whose key it leaves unchanged, and are
//! counted as each tile is finished. [`mirrored`] corrects the links.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod isa;
mod kernel;
mod keys;
mod layout;
mod mirrored;
mod neighbours;
mod pages;
mod part;
mod pass;
mod path;
mod plan;
mod scratch;
mod split;
mod subgame;
mod tables;
#[cfg(test)]
mod tests;
mod tile;

use std::io;

use self::pass::Pass;
use self::path::Path;
use self::plan::DensePlan;
use self::split::Split;
use self::subgame::Subgame;
use self::tile::{Positions, Question};
use super::{Goal, MoveValue, Ply, PlyValues, Stopped, Value};
use crate::budget::{Budget, Bytes, Exceeded, Progress};
use crate::game::{Move, Setup, Variant};

/// Whether this engine can do the job at all, given the memory.
pub fn supports(variant: &Variant, goal: Goal) -> bool {
    Subgame::of(variant, goal).is_some_and(|game| Split::all(&game).next().is_some())
}

/// An upper bound on the bytes that the job holds at once.
pub fn memory(variant: &Variant, goal: Goal) -> u64 {
    let unlimited = Budget::new(u64::MAX);
    Dense::new(variant, &unlimited)
        .plan(goal)
        .map_or(u64::MAX, |plan| plan.bytes())
}

pub struct Dense<'a> {
    variant: &'a Variant,
    budget: &'a Budget,
    path: Path,
    choose_split: &'a dyn Fn(&Subgame) -> Option<Split>,
}

impl<'a> Dense<'a> {
    pub fn new(variant: &'a Variant, budget: &'a Budget) -> Self {
        Self {
            variant,
            budget,
            path: Path::fastest(),
            choose_split: &Split::best,
        }
    }

    /// Gives each ply that has a position to `on_ply`, in ascending order.
    pub fn sweep(
        &self,
        depth: Option<usize>,
        on_ply: &mut dyn FnMut(Ply) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        let plan = self.plan(Goal::Sweep { depth })?;
        let (last, merged) = (plan.last, self.variant.merged);
        let mirrored = if merged {
            mirrored::moves_by_ply(self.variant, &plan.game.symmetries)
        } else {
            vec![0; last + 1]
        };
        let (tables, mut workspace) = plan.start(self.path, self.budget)?;
        let mut pass = Pass::new(&tables, &mut workspace, Question::Reached, merged);
        for (ply, mirrored) in (0..=last).zip(mirrored) {
            let Positions { open, won } = pass.compute(ply, self.progress(1))?;
            let links = open * (tables.cells - ply) as u64 - mirrored;
            on_ply(Ply {
                ply,
                nodes: open + won,
                links: Some(if ply < last { links } else { 0 }),
                first_wins: won_by(0, ply, won),
                second_wins: won_by(1, ply, won),
                draws: if ply == tables.cells { open } else { 0 },
            })?;
            if open == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The same, with their values.
    pub fn solve(
        &self,
        on_ply: &mut dyn FnMut(PlyValues) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        let (tables, mut workspace) = self.plan(Goal::Solve)?.start(self.path, self.budget)?;
        let mut count = |question, plies: &mut dyn Iterator<Item = usize>| {
            let mut pass = Pass::new(&tables, &mut workspace, question, self.variant.merged);
            let mut counts = Vec::new();
            for ply in plies {
                let found = pass.compute(ply, self.progress(3))?;
                counts.push(found);
                if question == Question::Reached && found.open == 0 {
                    break;
                }
            }
            Ok::<_, Exceeded>(counts)
        };
        let reached = count(Question::Reached, &mut (0..=tables.cells))?;
        let first = count(
            Question::Forced { winner: 0 },
            &mut (0..reached.len()).rev(),
        )?;
        let second = count(
            Question::Forced { winner: 1 },
            &mut (0..reached.len()).rev(),
        )?;
        let forced = first.iter().zip(&second).rev();
        for (ply, (reached, (first, second))) in reached.iter().zip(forced).enumerate() {
            on_ply(PlyValues {
                ply,
                first_forces_win: first.open + won_by(0, ply, reached.won),
                second_forces_win: second.open + won_by(1, ply, reached.won),
                drawn: reached.open - first.open - second.open,
            })?;
        }
        Ok(())
    }

    /// The value of each legal move of an unfinished game, in row-major order. It solves the game
    /// that is left on the empty cells, as far back as its first ply.
    pub fn solve_from(&self, setup: &Setup) -> Result<Vec<MoveValue>, Stopped> {
        let plan = self.plan(Goal::SolveFrom(setup))?;
        let lost = |&square| MoveValue {
            played: Move {
                from: None,
                to: square,
            },
            value: Some(Value::Loss),
            plies: None,
        };
        let mut moves: Vec<_> = plan.game.squares.iter().map(lost).collect();
        let (tables, mut workspace) = plan.start(self.path, self.budget)?;
        // The mover draws at least where it keeps the other side from winning.
        for (winner, value) in [(1, Value::Draw), (0, Value::Win)] {
            let mut pass = Pass::new(&tables, &mut workspace, Question::Forced { winner }, false);
            for ply in (1..=tables.cells).rev() {
                pass.compute(ply, self.progress(2))?;
            }
            for (cell, found) in moves.iter_mut().enumerate() {
                if pass.bit([1 << cell, 0]) == Some(true) {
                    found.value = Some(value);
                }
            }
        }
        Ok(moves)
    }

    /// A job that this engine does not support is one that no memory would hold.
    fn plan(&self, goal: Goal) -> Result<DensePlan, Exceeded> {
        let plan = |game| (self.choose_split)(&game).map(|split| DensePlan::new(game, split, goal));
        Subgame::of(self.variant, goal)
            .and_then(plan)
            .ok_or(Exceeded::Memory {
                needed: Bytes(u64::MAX),
                budget: Bytes(self.budget.memory()),
            })
    }

    /// Reports a batch of one of the job's `passes`, which together count each position once.
    fn progress(&self, passes: u64) -> impl Fn(u64) -> Result<(), Exceeded> {
        move |placements| {
            self.budget.report(Progress::Advanced(placements / passes));
            self.budget.check_time()
        }
    }
}

/// Only the side that moved last can have won at a ply.
fn won_by(side: usize, ply: usize, won: u64) -> u64 {
    if ply % 2 == side { 0 } else { won }
}
