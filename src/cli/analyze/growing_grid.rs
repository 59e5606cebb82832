//! The cases from which a program's bounds are found.
//!
//! Every program gets the small graphs. It gets the large ones for a command if its counted work on
//! the small ones was little. So the choice never depends on the clock.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use crate::analysis::measure::record::{Flags, Measurement, Operation, Run, Trial, Unit};
use crate::analysis::measure::{
    FEW_CHECKED_NODES, Implementation, Job, Journal, Method, Plan, Task,
};
use crate::cli::bench::Runner;
use crate::cli::{Context, Exit, terminal};

/// A side and a depth.
type Graph = (u64, u64);

/// Deep graphs on 3×3 tell nodes from links and from paths, and wider boards show the powers of n.
/// The small ones have up to 2,400 nodes, and the large ones up to 13,000.
const SMALL: [Graph; 8] = [
    (3, 2),
    (3, 3),
    (3, 4),
    (3, 5),
    (4, 2),
    (4, 3),
    (5, 2),
    (6, 2),
];
const LARGE: [Graph; 4] = [(3, 6), (4, 4), (5, 3), (8, 2)];
/// A token has more moves than a mark has squares.
const SMALL_FOR_MOVES: [Graph; 6] = [(3, 2), (3, 3), (3, 4), (3, 5), (4, 2), (5, 2)];
const LARGE_FOR_MOVES: [Graph; 2] = [(4, 3), (6, 2)];
/// Only on such boards do the squares take more memory than the rows that hold them.
const WIDE: [Graph; 3] = [(8, 1), (16, 1), (32, 1)];

/// On the small graphs a `std::map` takes less than this, and a search through all nodes more.
const LITTLE_BLOCKS: u64 = 10_000_000;
const LITTLE_INSTRUCTIONS: u64 = 50_000_000;
/// Enough for one timing of each case, and several of the quick ones.
const SAMPLE_TIME: Duration = Duration::from_millis(100);

/// Measures programs on larger and larger graphs.
pub struct GrowingGrid<'a> {
    programs: &'a [Implementation],
    method: Method,
    /// For the times that are quoted, or that bounds are found from.
    runner: Runner,
    /// For the cases that are there for their counts.
    quick_runner: Runner,
    pub run: Run,
    /// It gets each case as soon as that is measured.
    pub journal: Option<&'a Journal<'a>>,
    pub exit: Exit,
}

impl<'a> GrowingGrid<'a> {
    pub fn new(
        programs: &'a [Implementation],
        mut method: Method,
        context: &Context,
    ) -> Result<Self> {
        if method.precision.is_none() {
            method.sample_time = SAMPLE_TIME;
            method.most_checked_nodes = FEW_CHECKED_NODES;
        }
        let once = Method {
            samples: 1,
            sample_time: Duration::ZERO,
            with_heap: false,
            ..method.clone()
        };
        Ok(GrowingGrid {
            programs,
            runner: Runner::new(method.clone(), context)?.quiet(),
            quick_runner: Runner::new(once, context)?.quiet(),
            method,
            run: Run::default(),
            journal: None,
            exit: Exit::Success,
        })
    }

    /// Measures these commands on the graphs that suit each program.
    pub fn grow(&mut self, operations: &[Operation]) -> Result<()> {
        let mut small = Vec::new();
        let mut large = Vec::new();
        for &operation in operations {
            let (own_small, own_large) = match operation {
                Operation::Move => (&SMALL_FOR_MOVES[..], &LARGE_FOR_MOVES[..]),
                _ => (&SMALL[..], &LARGE[..]),
            };
            small.extend(trials(operation, own_small));
            large.extend(trials(operation, own_large));
        }
        if operations.contains(&Operation::CreateGraph) {
            large.extend(trials(Operation::CreateGraph, &WIDE));
        }
        self.measure(&small)?;
        let widest = BTreeMap::from_iter(
            self.programs
                .iter()
                .map(|own| (own.label(), self.widest_board(own))),
        );
        let jobs = self.jobs(&large, |grid, program, trial| {
            let is_quick = trial.d == 1 || grid.has_little_work(program, trial.operation);
            is_quick && trial.n <= widest[&program.label()]
        });
        self.measure_jobs(jobs)
    }

    /// Measures these cases on each program that has their commands.
    pub fn measure(&mut self, trials: &[Trial]) -> Result<()> {
        for program in self.programs {
            let lacked = trials.iter().filter(|trial| self.lacks(program, **trial));
            let mut names = Vec::from_iter(lacked.map(|trial| trial.operation.name()));
            names.dedup();
            if !names.is_empty() {
                let (label, names) = (program.label(), names.join(", "));
                terminal::note(format_args!(
                    "{label}: not measured, since it lacks them or answers them wrongly: {names}"
                ));
            }
        }
        let jobs = self.jobs(trials, |_, _, _| true);
        self.measure_jobs(jobs)
    }

    fn jobs(
        &mut self,
        trials: &[Trial],
        is_wanted: impl Fn(&Self, &Implementation, Trial) -> bool,
    ) -> Vec<Job> {
        let mut jobs = Vec::new();
        for &trial in trials {
            let mut implementations = self.programs.to_vec();
            implementations.retain(|own| is_wanted(self, own, trial) && !self.lacks(own, trial));
            if !implementations.is_empty() {
                jobs.push(Job {
                    task: Task::Trial(trial),
                    implementations,
                });
            }
        }
        jobs
    }

    /// The side of the last of the [`WIDE`] boards that it has room for, or else that of the small ones.
    fn widest_board(&self, implementation: &Implementation) -> u64 {
        let has_room = |side: &u64| {
            let program = implementation.as_program();
            program.is_none_or(|program| self.runner.answers.has_room_for(program, *side))
        };
        let sides = WIDE.iter().map(|(side, _)| *side).take_while(has_room);
        sides.last().unwrap_or(SMALL[SMALL.len() - 1].0)
    }

    /// Whether the case is of extra credit that the program does not have.
    fn lacks(&mut self, implementation: &Implementation, trial: Trial) -> bool {
        let plan = Plan::for_trial(trial, self.method.options.settings).ok();
        let both = implementation.as_program().zip(plan);
        both.is_some_and(|(program, plan)| self.runner.answers.lacks_extra_credit(program, &plan))
    }

    /// Only the times of `create_graph` are quoted, so a counted case of another command is timed once.
    fn measure_jobs(&mut self, jobs: Vec<Job>) -> Result<()> {
        let is_counted =
            self.method.is_counted || self.programs.iter().all(Implementation::counts_itself);
        let needs_times = |job: &Job| {
            let trial = job.task.subject().trial();
            !is_counted
                || self.method.precision.is_some()
                || trial.is_some_and(|own| own.operation == Operation::CreateGraph)
        };
        let (timed, counted): (Vec<Job>, Vec<Job>) = jobs.into_iter().partition(needs_times);
        for (jobs, runner) in [(timed, &mut self.runner), (counted, &mut self.quick_runner)] {
            self.exit = self
                .exit
                .max(runner.collect(&jobs, &mut self.run, self.journal)?);
        }
        Ok(())
    }

    /// In each case so far of the command, and of `create_graph`, which prepares it.
    fn has_little_work(&self, program: &Implementation, operation: Operation) -> bool {
        let label = program.label();
        let is_little = |case: &Measurement| match case.work() {
            Some(work) if work.unit == Unit::Instructions => work.amount < LITTLE_INSTRUCTIONS,
            work => work.is_some_and(|work| work.amount < LITTLE_BLOCKS),
        };
        self.run.cases().all(|(workload, own, case)| {
            let matters = |trial: Trial| {
                trial.d > 1 && [operation, Operation::CreateGraph].contains(&trial.operation)
            };
            *own != label || !workload.subject.trial().is_some_and(matters) || is_little(case)
        })
    }
}

pub fn trials(operation: Operation, graphs: &[Graph]) -> impl Iterator<Item = Trial> {
    graphs.iter().map(move |&(n, d)| {
        let trial = Trial {
            operation,
            flags: Flags::default(),
            n,
            d,
            played: 0,
        };
        trial.completed()
    })
}
