//! Choosing an engine, and refusing a job that cannot fit before any of it is done.

use std::{fmt, io};

use super::dense::Dense;
use super::{Goal, MoveValue, Ply, PlyValues, Stopped, dense, layered};
use crate::budget::{Budget, Bytes, Setting};
use crate::engine::count::Prospect;
use crate::error::text::rounded;
use crate::game::{COUNTLESS, Census, Setup, Variant};

/// Below this many positions, the layered engine is done before the dense one has its tables.
const FEW_POSITIONS: f64 = 1e5;

/// Up to this many positions, the length of the game is worth the layered engine's time.
const SECONDS_OF_POSITIONS: f64 = 1e8;

/// How positions are held while a game is swept or solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the job and fits the memory
    #[default]
    Auto,
    /// A key for each position: any board and any rules
    Layered,
    /// A bit for each position: small boards without moving tokens
    Dense,
}

impl Engine {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Layered => "layered",
            Self::Dense => "dense",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A job's engine, with upper bounds on its size.
#[derive(Clone, Copy, Debug)]
pub struct SweepPlan {
    pub variant: Variant,
    /// Never `Auto`.
    pub engine: Engine,
    pub nodes: f64,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    NotForDense,
    TooLarge {
        plan: SweepPlan,
        budget: Bytes,
        /// For a sweep.
        depth_that_fits: Option<usize>,
        /// Of counting instead.
        prospect: Prospect,
    },
}

impl SweepPlan {
    /// The plan for a job that fits in `memory` bytes.
    pub fn new(
        variant: &Variant,
        goal: Goal,
        engine: Engine,
        memory: u64,
    ) -> Result<Self, Refusal> {
        let plan = Self::best(variant, goal, engine, memory).ok_or(Refusal::NotForDense)?;
        if plan.bytes <= memory {
            return Ok(plan);
        }
        let fits = |&depth: &usize| {
            let plan = Self::best(variant, Goal::Sweep { depth: Some(depth) }, engine, memory);
            plan.is_some_and(|plan| plan.bytes <= memory)
        };
        let is_sweep = matches!(goal, Goal::Sweep { .. });
        let depths = (0..goal.census(variant).plies.len()).filter(|_| is_sweep);
        let is_plain = is_sweep && !variant.merged && variant.binding_tokens().is_none();
        Err(Refusal::TooLarge {
            plan,
            budget: Bytes(memory),
            depth_that_fits: depths.take_while(fits).last(),
            prospect: if is_plain {
                Prospect::of(variant.board, goal.depth(), memory)
            } else {
                Prospect::Poor
            },
        })
    }

    /// The same plan with its sizes counted, where that is quick.
    pub fn counted(self, goal: Goal) -> Self {
        let counted = |census| Self::sized(&self.variant, goal, &census, self.engine, u64::MAX);
        goal.counted_census(&self.variant)
            .and_then(counted)
            .unwrap_or(self)
    }

    /// Positions are counted only for a job that does not fit by its rough bound.
    fn best(variant: &Variant, goal: Goal, engine: Engine, memory: u64) -> Option<Self> {
        let sized = |census| Self::sized(variant, goal, &census, engine, memory);
        let rough = sized(goal.census(variant))?;
        if rough.bytes <= memory {
            return Some(rough);
        }
        goal.counted_census(variant).and_then(sized).or(Some(rough))
    }

    /// The preferred engine among those that fit, or else the one that comes nearest.
    fn sized(
        variant: &Variant,
        goal: Goal,
        census: &Census,
        engine: Engine,
        memory: u64,
    ) -> Option<Self> {
        let nodes = census.total().nodes;
        let plan = |engine| {
            let bytes = match engine {
                Engine::Dense => {
                    dense::supports(variant, goal).then(|| dense::memory(variant, goal))?
                }
                _ => layered::memory(variant, goal, census),
            };
            Some(Self {
                variant: *variant,
                engine,
                nodes,
                bytes,
            })
        };
        if engine != Engine::Auto {
            return plan(engine);
        }
        let layered_first = match goal {
            Goal::SolveFrom(_) => nodes <= SECONDS_OF_POSITIONS,
            _ => nodes <= FEW_POSITIONS,
        };
        let mut engines = [Engine::Dense, Engine::Layered];
        engines.rotate_left(layered_first.into());
        let mut plans = engines.into_iter().filter_map(plan);
        (plans.clone().find(|plan| plan.bytes <= memory))
            .or_else(|| plans.by_ref().min_by_key(|plan| plan.bytes))
    }

    /// Gives each ply that has a position to `on_ply` as soon as it is final.
    pub fn sweep(
        &self,
        depth: Option<usize>,
        budget: &Budget,
        on_ply: &mut dyn FnMut(Ply) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        match self.engine {
            Engine::Dense => Dense::new(&self.variant, budget).sweep(depth, on_ply),
            _ => layered::sweep(&self.variant, depth, budget, on_ply),
        }
    }

    /// Gives each ply that has a position to `on_ply`, in ascending order.
    pub fn solve(
        &self,
        budget: &Budget,
        on_ply: &mut dyn FnMut(PlyValues) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        match self.engine {
            Engine::Dense => Dense::new(&self.variant, budget).solve(on_ply),
            _ => layered::solve(&self.variant, budget, on_ply),
        }
    }

    /// The value of each legal move of an unfinished game, in row-major order.
    pub fn solve_from(&self, setup: &Setup, budget: &Budget) -> Result<Vec<MoveValue>, Stopped> {
        match self.engine {
            Engine::Dense => Dense::new(&self.variant, budget).solve_from(setup),
            _ => layered::solve_from(&self.variant, setup, budget),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::TooLarge {
            plan,
            budget,
            depth_that_fits,
            prospect,
        } = self
        else {
            return write!(
                f,
                "the dense engine takes only games with at most 28 empty squares and no moving tokens; \
                 use {}",
                Setting::Engine(Engine::Layered.name())
            );
        };
        if plan.nodes > COUNTLESS {
            write!(
                f,
                "over {COUNTLESS:e} positions are too many for any machine"
            )?;
        } else {
            let (nodes, bytes) = (rounded(plan.nodes), Bytes(plan.bytes));
            write!(
                f,
                "up to {nodes} positions need {bytes} on the {} engine, ",
                plan.engine
            )?;
            write!(f, "and the budget is {}", Setting::Memory(*budget))?;
        }
        if let Some(depth) = depth_that_fits {
            write!(f, "; {} would fit", Setting::Depth(*depth))?;
        }
        let verb = match prospect {
            Prospect::Certain => "gives",
            Prospect::Likely => "may give",
            Prospect::Poor => return Ok(()),
        };
        write!(
            f,
            "; {} {verb} the same table without visiting them",
            Setting::Counting
        )
    }
}

impl std::error::Error for Refusal {}
