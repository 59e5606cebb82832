//! Workloads that are timed together, round after round.
//!
//! The speed of a machine drifts over seconds, so timings that follow each other share their error.
//! A sample is therefore a stretch of time in which all the cases of a group are timed in turn, again
//! and again. Each case keeps its fastest timing, since other work on the machine only ever slows it.

use std::time::{Duration, Instant};

use super::case::Case;
use super::method::{MOST_SAMPLES, Method, Precision, SPAN};
use super::plan::Plan;
use super::program::PATIENCE;
use super::record::USUAL_SAMPLES;
use crate::budget::Budget;

/// A sample has at least this many timings of each case that is not slow.
const ROUNDS: u32 = 3;
/// The cases of a group are counted side by side, so even single timings are grouped.
const SHORTEST_ROUND: Duration = Duration::from_millis(33);
/// A case that is quicker than this finds the caches as another workload left them, so it is timed
/// twice in a row.
const COLD: Duration = Duration::from_millis(2);

/// One job whose cases know the sizes of their graphs.
#[derive(Default)]
pub struct StartedJob {
    /// Absent if there is nothing to run.
    pub plan: Option<Plan>,
    pub cases: Vec<Case>,
    /// What its plan and its results hold.
    pub bytes: u64,
}

impl StartedJob {
    fn running(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.is_running())
    }

    /// How long it takes to time each case once.
    fn round_time(&self) -> Duration {
        self.running().map(|case| case.last_pass).sum()
    }

    fn needs_more_samples(&self, margin: f64) -> bool {
        self.running().any(|case| {
            let count = case.whole.samples.len();
            let is_wide = case.margin() > Some(margin.max(Precision::BEST));
            count < USUAL_SAMPLES || (is_wide && count < MOST_SAMPLES)
        })
    }
}

pub struct Group<'a> {
    pub jobs: Vec<StartedJob>,
    method: &'a Method,
    budget: &'a Budget,
    /// How long the timings take that one sample must have.
    least_time: Duration,
    bytes: u64,
    /// Counts the rounds, so that another case goes first in each.
    rounds: usize,
}

impl<'a> Group<'a> {
    pub fn new(method: &'a Method, budget: &'a Budget) -> Group<'a> {
        Group {
            jobs: Vec::new(),
            method,
            budget,
            least_time: Duration::ZERO,
            bytes: 0,
            rounds: 0,
        }
    }

    /// Warms `job` up, and adds it.
    pub fn add(&mut self, mut job: StartedJob) {
        if let Some(plan) = &job.plan {
            for case in &mut job.cases {
                case.warm_up(plan, self.budget);
            }
        }
        for case in job.running() {
            let is_slow = self.method.is_slow(case.last_pass);
            self.least_time += case.last_pass * if is_slow { 1 } else { ROUNDS };
        }
        self.bytes += job.bytes;
        self.jobs.push(job);
    }

    /// Whether its samples span enough time, or one more job would leave too little memory for graphs.
    pub fn is_full(&self) -> bool {
        let is_long = match self.method.sample_time {
            Duration::ZERO => self.least_time >= SHORTEST_ROUND,
            _ => self.least_time * self.method.samples.max(USUAL_SAMPLES) as u32 >= SPAN,
        };
        is_long || self.bytes > self.budget.memory() / 8
    }

    /// Takes all the samples. `on_sample` is called after each of those that were asked for.
    pub fn measure(&mut self, on_sample: &mut dyn FnMut(usize)) {
        let all: Vec<usize> = (0..self.jobs.len()).collect();
        for _ in 0..self.method.samples {
            self.take_sample(&all);
            on_sample(all.len());
        }
        if let Some(precision) = self.method.precision {
            self.refine(precision);
        }
    }

    /// All the cases of a job get the same samples, so that they see the same drift.
    fn refine(&mut self, Precision { margin, time }: Precision) {
        let start = Instant::now();
        loop {
            let time_left = time.saturating_sub(start.elapsed());
            let is_wanted = |&at: &usize| {
                let job = &self.jobs[at];
                job.round_time() < time_left && job.needs_more_samples(margin)
            };
            let wanted: Vec<usize> = (0..self.jobs.len()).filter(is_wanted).collect();
            if wanted.is_empty() {
                return;
            }
            // A sample that was not asked for must not cost a case those that it has.
            for case in self.cases() {
                let renewed = case.spent.saturating_add(time.max(PATIENCE));
                case.allowed = case.allowed.map(|_| renewed);
            }
            self.take_sample(&wanted);
        }
    }

    fn cases(&mut self) -> impl Iterator<Item = &mut Case> {
        self.jobs.iter_mut().flat_map(|job| &mut job.cases)
    }

    /// Takes one sample of each case of the jobs at these places.
    fn take_sample(&mut self, places: &[usize]) {
        let method = self.method;
        let start = Instant::now();
        self.round(places, &|_| true);
        // Further timings may use half of `--budget`, so they never make a case run out of it.
        let spare = method.time.map(|time| time / (2 * method.samples as u32));
        let has_budget =
            |case: &Case| spare.is_none_or(|spare| case.last_pass * (case.timings + 2) < spare);
        for _ in 1..ROUNDS {
            self.round(places, &|case| {
                has_budget(case) && !method.is_slow(case.last_pass)
            });
        }
        let is_in_time = |case: &Case| start.elapsed() + case.last_pass < method.sample_time;
        while self.round(places, &|case| has_budget(case) && is_in_time(case)) {}
        self.cases().for_each(Case::close_sample);
    }

    /// Times each case that `fits`. Returns whether there was any.
    fn round(&mut self, places: &[usize], fits: &dyn Fn(&Case) -> bool) -> bool {
        self.rounds += 1;
        let mut has_timed = false;
        for &place in places {
            let job = &mut self.jobs[place];
            let Some(plan) = &job.plan else { continue };
            let count = job.cases.len();
            for turn in 0..count {
                let case = &mut job.cases[(self.rounds + turn) % count];
                if !case.is_running() || !fits(case) {
                    continue;
                }
                case.time(plan, self.budget);
                if case.timings > 1 && case.last_pass < COLD {
                    case.time(plan, self.budget);
                }
                has_timed = true;
            }
        }
        has_timed
    }
}
