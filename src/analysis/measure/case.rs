//! One case, while it is measured and afterwards: one workload on one implementation and number of threads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::engine::OnEngine;
use super::job::Implementation;
use super::plan::Plan;
use super::program::{self, Counted, UserProgram};
use super::record::{Kind, Label, Measurement, ProgramCounts, Scope, Work, Workload};
use super::stop::Stop;
use super::storage::{OnStorage, Tally};
use super::timing::Timing;
use crate::budget::Budget;
use crate::script::hw8::Settings;
use crate::system::files::Checksum;

/// A command with less than this share of an input's time need not reach `--precision`.
const SMALL_SHARE: f64 = 0.01;
/// A counted pass that takes this long is a warm-up too, since such a call is never batched.
const WARMING_PASS: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Case {
    pub workload: Workload,
    pub label: Label,
    /// How it is run, or why it no longer is.
    pub runner: Result<Runner, Stop>,
    /// Without one, the global pool.
    pool: Option<Arc<ThreadPool>>,
    pub whole: Measurement,
    /// One for each stretch of the plan, unless it stopped before they were counted.
    pub parts: Vec<Measurement>,
    /// The time for all its passes, set-up included.
    pub allowed: Option<Duration>,
    pub spent: Duration,
    /// How long the latest pass took, set-up included.
    pub last_pass: Duration,
    /// How many timings the open sample has.
    pub timings: u32,
    /// The fastest of those for the whole, and then for each part.
    fastest: Vec<Timing>,
}

#[derive(Clone)]
pub enum Runner {
    Storage {
        settings: Settings,
        /// The calls in one timing.
        batch: u64,
    },
    Engine(OnEngine),
    Program(Arc<UserProgram>),
}

impl Case {
    /// A case that has not started.
    pub fn new(
        workload: Workload,
        implementation: &Implementation,
        runner: Result<Runner, Stop>,
    ) -> Self {
        Case {
            workload,
            label: implementation.label(),
            runner,
            pool: None,
            whole: implementation.blank(),
            parts: Vec::new(),
            allowed: None,
            spent: Duration::ZERO,
            last_pass: Duration::ZERO,
            timings: 0,
            fastest: Vec::new(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.runner.is_ok()
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.runner.as_ref().err()
    }

    pub fn name(&self) -> String {
        format!("{} on {}", self.workload, self.label)
    }

    /// The same case on the threads of `pool`.
    pub fn on(mut self, pool: &Arc<ThreadPool>) -> Case {
        self.workload.threads = Some(pool.current_num_threads() as u64);
        self.pool = Some(pool.clone());
        self
    }

    /// The whole and each part.
    fn measurements(&mut self) -> impl Iterator<Item = &mut Measurement> {
        std::iter::once(&mut self.whole).chain(&mut self.parts)
    }

    /// Those of the whole and of each part, if it is a program's case.
    pub fn program_counts(&mut self) -> impl Iterator<Item = &mut ProgramCounts> {
        self.measurements().filter_map(|own| match &mut own.kind {
            Kind::Program(counts) => Some(counts),
            _ => None,
        })
    }

    /// Takes what the counted pass found for each stretch.
    pub fn fill_in(&mut self, tallies: &[Tally]) {
        let filled = |tally: &Tally| tally.fill_in(self.whole.clone());
        self.parts = tallies.iter().map(filled).collect();
        if let Some(whole) = tallies.iter().copied().reduce(Tally::then) {
            self.whole = filled(&whole);
        }
    }

    /// Takes what a program's counted run found.
    pub fn record(&mut self, mut counted: Counted) {
        // A plan of one stretch is counted only as a whole.
        if self.parts.len() == 1 {
            counted.commands = vec![counted.whole.clone()];
        }
        let profiles = std::iter::once(counted.whole).chain(counted.commands);
        for (counts, profile) in self.program_counts().zip(profiles) {
            counts.work = Some(Work {
                amount: profile.work,
                unit: counted.unit,
            });
            counts.profile = Some(profile.into());
        }
        if let Some(whole) = self.program_counts().next() {
            whole.peak_heap_bytes = counted.peak_heap_bytes;
            whole.leaked_bytes = counted.leaked_bytes;
            if counted.is_difference {
                whole.scope = Scope::Difference;
            }
        }
        // A leak shows only at the end, so it goes with the last command.
        if let Some(last) = self.program_counts().last() {
            last.leaked_bytes = counted.leaked_bytes;
        }
    }

    /// Runs `work` within the time that the case has left, unless it has stopped.
    pub fn pass(
        &mut self,
        budget: &Budget,
        work: impl FnOnce(&mut Self, &Budget) -> Result<(), Stop>,
    ) {
        if !self.is_running() {
            return;
        }
        let start = Instant::now();
        let deadline = self.time_left().and_then(|left| start.checked_add(left));
        let result = work(self, &budget.clone().with_deadline(deadline));
        self.last_pass = start.elapsed();
        self.spent += self.last_pass;
        match result {
            Err(stop) => self.runner = Err(stop),
            Ok(()) if self.time_left() == Some(Duration::ZERO) => {
                self.runner = Err(Stop::out_of_time());
            }
            Ok(()) => {}
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        Some(self.allowed?.saturating_sub(self.spent))
    }

    /// Runs the plan once without keeping its time, which tells a storage how many calls to batch.
    pub fn warm_up(&mut self, plan: &Plan, budget: &Budget) {
        if matches!(self.runner, Ok(Runner::Storage { .. })) && self.last_pass > WARMING_PASS {
            return;
        }
        self.time(plan, budget);
        let once = self.fastest.first().copied().unwrap_or_default();
        if let Ok(Runner::Storage { batch, .. }) = &mut self.runner {
            *batch = OnStorage::batch(once, &self.whole);
        }
        self.fastest.clear();
        self.timings = 0;
    }

    /// Adds a timing to the open sample.
    pub fn time(&mut self, plan: &Plan, budget: &Budget) {
        self.pass(budget, |case, budget| {
            let run = || case.run(plan, budget);
            let mut timings = case
                .pool
                .as_ref()
                .map_or_else(run, |pool| pool.install(run))?;
            let whole = timings.iter().copied().reduce(Timing::then);
            timings.insert(0, whole.unwrap_or_default());
            for (new, fastest) in timings.iter_mut().zip(&case.fastest) {
                *new = new.faster(*fastest);
            }
            case.fastest = timings;
            case.timings += 1;
            Ok(())
        });
    }

    pub fn close_sample(&mut self) {
        let fastest = std::mem::take(&mut self.fastest);
        for (measurement, timing) in self.measurements().zip(fastest) {
            measurement.samples.push(timing.sample());
        }
        self.timings = 0;
    }

    /// A timing for each stretch of the plan.
    fn run(&self, plan: &Plan, budget: &Budget) -> Result<Vec<Timing>, Stop> {
        match self.runner.as_ref().map_err(Stop::clone)? {
            &Runner::Storage { settings, batch } => {
                OnStorage { plan, settings }.time(self.whole.after, batch, budget)
            }
            Runner::Engine(engine) => Ok(vec![engine.time(self.whole.after, budget)?]),
            Runner::Program(own) => {
                // A program without threads is steadiest on one core, and one with threads is
                // fastest on all. It gets both in turn, and the sample keeps the faster.
                let mut program = own.on_threads(self.workload.threads);
                if self.timings % 2 == 1 {
                    program = program.on_one_core();
                }
                let time = self.time_left().unwrap_or(program::PATIENCE);
                let limits = program::limits(time, budget.memory());
                program::time(&program, plan, self.whole.scope(), limits)
            }
        }
    }

    /// The widest margin among the times of the whole and of each command that matters.
    pub fn margin(&self) -> Option<f64> {
        let whole = self.whole.time()?;
        let parts = self.parts.iter().filter_map(Measurement::time);
        let large = parts.filter(|part| part.value >= SMALL_SHARE * whole.value);
        let margins = large.chain([whole]).map(|time| time.margin());
        margins.reduce(f64::max)
    }

    /// A case that stopped keeps the size of its graph, if it got that far.
    pub fn close(&mut self, input_hash: Option<Checksum>) {
        let stop = self.stop().cloned();
        for measurement in self.measurements() {
            measurement.input_hash = input_hash;
            if let Some(stop) = &stop {
                measurement.status = stop.status;
                measurement.reason = Some(stop.reason.as_str().into());
                measurement.samples.clear();
            }
        }
    }
}
