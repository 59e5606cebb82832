//! Measuring one workload on every contender: a counted pass, a warm-up, then samples in turns, so
//! that whatever else the machine does falls on all of them alike.

use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::built_in::BuiltIn;
use super::external;
use super::measurement::{Counts, Measurement, Status, Stop};
use super::plan::Plan;
use super::workload::Label;
use crate::budget::Budget;
use crate::graph::StorageKind;
use crate::program::Program;

/// The time for one case of another program when none is given, since it may never end.
const PROGRAM_PATIENCE: Duration = Duration::from_secs(60);

/// What runs a workload.
#[derive(Clone, Debug)]
pub enum Contender {
    Storage(StorageKind),
    Program(Program),
}

impl Contender {
    /// Its name in the `storage` column.
    pub fn label(&self) -> Label {
        Label(match self {
            Contender::Storage(storage) => storage.name().into(),
            Contender::Program(program) => program.label.clone(),
        })
    }
}

/// How cases are measured.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub samples: u32,
    /// The time for all the passes of one case, set-up included.
    pub time: Option<Duration>,
    /// `vec-list` is skipped where the predicted links times nodes exceed this.
    pub search_limit: f64,
}

/// One contender's result. A case that stopped keeps its counts, if it got that far.
pub struct Outcome {
    pub case: Measurement,
    pub stop: Option<Stop>,
}

impl From<Stop> for Outcome {
    fn from(stop: Stop) -> Outcome {
        Outcome {
            case: Measurement::ended(stop.status),
            stop: Some(stop),
        }
    }
}

/// Measures plans, one at a time.
pub struct Bench {
    method: Method,
    budget: Budget,
    /// One thread, for counts that no scheduling can change.
    counting_pool: ThreadPool,
}

/// A contender in the middle of a workload.
struct Lane<'a> {
    contender: &'a Contender,
    outcome: Outcome,
    batch: u64,
    time_left: Option<Duration>,
}

impl Bench {
    /// A bench whose graphs must fit `budget`.
    pub fn new(method: Method, budget: Budget) -> Result<Bench, ThreadPoolBuildError> {
        Ok(Bench {
            method,
            budget,
            counting_pool: ThreadPoolBuilder::new().num_threads(1).build()?,
        })
    }

    /// An outcome for each of `contenders`, in their order.
    pub fn measure(&self, plan: &Plan, contenders: &[Contender]) -> Vec<Outcome> {
        let mut lanes: Vec<Lane> = contenders.iter().map(|c| self.enter(plan, c)).collect();
        fail_unless_sizes_agree(&mut lanes);
        for round in 0..=self.method.samples as usize {
            for turn in 0..lanes.len() {
                // Who goes first changes from round to round.
                let lane = &mut lanes[(round + turn) % contenders.len()];
                self.step(lane, |lane, budget| {
                    take_turn(plan, lane, budget, round == 0)
                });
            }
        }
        lanes.into_iter().map(|lane| lane.outcome).collect()
    }

    /// A lane whose counted pass is done. A program's graph is taken to be that of `compact`.
    fn enter<'a>(&self, plan: &Plan, contender: &'a Contender) -> Lane<'a> {
        let (storage, time_left) = match contender {
            Contender::Storage(storage) => (*storage, self.method.time),
            Contender::Program(_) => (
                StorageKind::Compact,
                self.method.time.or(Some(PROGRAM_PATIENCE)),
            ),
        };
        let outcome = Outcome {
            case: Measurement::default(),
            stop: None,
        };
        let mut lane = Lane {
            contender,
            outcome,
            batch: 1,
            time_left,
        };
        self.step(&mut lane, |lane, budget| {
            self.admit(plan, storage)?;
            lane.outcome.case = self
                .counting_pool
                .install(|| BuiltIn { plan, storage }.count(budget))?;
            Ok(())
        });
        if matches!(contender, Contender::Program(_)) {
            lane.outcome.case.counts = Counts::default();
        }
        lane
    }

    /// Graphs that are too large for memory are refused by the session itself.
    fn admit(&self, plan: &Plan, storage: StorageKind) -> Result<(), Stop> {
        let largest = (storage == StorageKind::VecList).then(|| plan.largest_graph(storage));
        let (search, limit) = (
            largest
                .flatten()
                .map_or(0.0, |size| size.links * size.nodes),
            self.method.search_limit,
        );
        if search > limit {
            let why =
                format!("links times nodes would be {search:.1e}; --search-limit is {limit:.1e}");
            return Err(Stop::new(Status::Skipped, why));
        }
        Ok(())
    }

    /// Runs `work` on the lane's clock, unless the lane has stopped.
    fn step(&self, lane: &mut Lane, work: impl FnOnce(&mut Lane, &Budget) -> Result<(), Stop>) {
        if lane.outcome.stop.is_some() {
            return;
        }
        let start = Instant::now();
        let deadline = lane.time_left.and_then(|left| start.checked_add(left));
        let result = work(lane, &self.budget.clone().with_deadline(deadline));
        lane.time_left = lane
            .time_left
            .map(|left| left.saturating_sub(start.elapsed()));
        match result {
            Err(stop) => lane.stop(stop),
            Ok(()) if lane.time_left == Some(Duration::ZERO) => lane.stop(Stop::out_of_time()),
            Ok(()) => {}
        }
    }
}

impl Lane<'_> {
    fn stop(&mut self, stop: Stop) {
        self.outcome.case.status = stop.status;
        self.outcome.case.samples.clear();
        self.outcome.stop = Some(stop);
    }
}

fn take_turn(plan: &Plan, lane: &mut Lane, budget: &Budget, warming_up: bool) -> Result<(), Stop> {
    let case = &mut lane.outcome.case;
    let sample = match *lane.contender {
        Contender::Storage(storage) if warming_up => {
            lane.batch = BuiltIn { plan, storage }.warm_up(case, budget)?;
            return Ok(());
        }
        Contender::Storage(storage) => {
            BuiltIn { plan, storage }.sample(case, lane.batch, budget)?
        }
        Contender::Program(ref program) => external::sample(
            program,
            plan,
            lane.time_left.unwrap_or(Duration::MAX),
            budget.memory(),
        )?,
    };
    case.samples.extend((!warming_up).then_some(sample));
    Ok(())
}

/// There is no telling which storage is wrong, so none of them is timed.
fn fail_unless_sizes_agree(lanes: &mut [Lane]) {
    let sizes: Vec<_> = lanes
        .iter()
        .filter_map(|lane| lane.outcome.case.after)
        .collect();
    if sizes.windows(2).any(|pair| pair[0] != pair[1]) {
        for lane in lanes {
            lane.stop(Stop::new(
                Status::Failed,
                "the storages built graphs of different sizes",
            ));
        }
    }
}
