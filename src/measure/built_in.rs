//! Counting and timing a plan on one of the three storages.

use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

use super::heap::Meter;
use super::measurement::{Counter, Extent, Measurement, Sample, Status, Stop};
use super::plan::Plan;
use crate::budget::Budget;
use crate::graph::StorageKind;
use crate::script::hw8::{Command, Failure, Session, Settings};
use crate::script::sheet10;

/// Calls are batched until a sample lasts this long, thousands of times the clock's own cost.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(200);
const LARGEST_BATCH: u64 = 1000;
/// The graphs of one batch may hold this much together.
const BATCH_BYTES: u64 = 4 << 20;

/// One plan on one storage.
#[derive(Clone, Copy)]
pub struct BuiltIn<'a> {
    pub plan: &'a Plan,
    pub storage: StorageKind,
}

impl BuiltIn<'_> {
    /// Runs the plan once with every counter on. The heap is metered on this thread alone, so it
    /// must be the only one of its pool.
    pub fn count(self, budget: &Budget) -> Result<Measurement, Stop> {
        let meter = Meter::start();
        let usage = || meter.as_ref().map(Meter::usage);
        let mut session = Session::counting(self.settings(), budget.clone());
        self.prepare(&mut session)?;
        let (before, earlier) = (extent(&session), session.counters());
        meter.iter().for_each(Meter::mark);
        self.perform(&mut session, budget)?;
        let (heap, counted) = (usage(), session.counters());
        let mut case = Measurement {
            before: Some(before),
            after: Some(extent(&session)),
            branching: session.branching(),
            ..Measurement::default()
        };

        // What the same game holds without a graph, such as its tables of lines, is not the graph's.
        session = Session::counting(self.settings(), Budget::new(u64::MAX));
        self.plan.rehearse(&mut session, |_, _| {});
        let board = usage().map_or(0, |usage| usage.live);
        let beyond_board = |bytes: i64| u64::try_from(bytes - board).unwrap_or(0);
        for (counter, count) in [
            (
                Counter::Comparisons,
                Some(counted.comparisons - earlier.comparisons),
            ),
            (
                Counter::LinkVisits,
                Some(counted.link_visits - earlier.link_visits),
            ),
            (
                Counter::NodeVisits,
                Some(counted.node_visits - earlier.node_visits),
            ),
            (
                Counter::CellVisits,
                Some(counted.cell_visits - earlier.cell_visits),
            ),
            (
                Counter::LinesTested,
                Some(counted.lines_tested - earlier.lines_tested),
            ),
            (Counter::HeapCalls, heap.map(|heap| heap.calls)),
            (Counter::HeapBytes, heap.map(|heap| beyond_board(heap.live))),
            (
                Counter::PeakHeapBytes,
                heap.map(|heap| beyond_board(heap.peak)),
            ),
        ] {
            case.counts[counter] = count;
        }
        Ok(case)
    }

    /// Runs the plan once, unrecorded, and returns how many calls a sample should batch.
    pub fn warm_up(self, counted: &Measurement, budget: &Budget) -> Result<u64, Stop> {
        let once = self.sample(counted, 1, budget)?.time_ns;
        let wanted = SHORTEST_SAMPLE.as_nanos() as u64 / once;
        let room = BATCH_BYTES / counted.counts[Counter::PeakHeapBytes].unwrap_or(0).max(1);
        Ok(wanted.min(room).clamp(1, LARGEST_BATCH))
    }

    /// The mean time of `batch` calls, each on a graph of its own that is built before the clock
    /// starts, and checked against the `counted` pass and dropped after it stops.
    pub fn sample(
        self,
        counted: &Measurement,
        batch: u64,
        budget: &Budget,
    ) -> Result<Sample, Stop> {
        settle_allocator();
        let mut session = Session::new(self.settings(), budget.clone());
        self.prepare(&mut session)?;
        let mut sessions = vec![session; batch as usize];
        let start = Instant::now();
        for session in &mut sessions {
            self.perform(black_box(session), budget)?;
        }
        let elapsed = start.elapsed();
        if sessions
            .iter()
            .any(|session| Some(extent(session)) != counted.after)
        {
            return Err(Stop::new(
                Status::Failed,
                "a sample built a graph of another size",
            ));
        }
        Ok(Sample {
            time_ns: (elapsed.as_nanos() as u64 / batch).max(1),
            ..Sample::default()
        })
    }

    fn settings(self) -> Settings {
        Settings {
            storage: self.storage,
            ..Settings::default()
        }
    }

    fn prepare(self, session: &mut Session) -> Result<(), Stop> {
        self.plan
            .setup()
            .iter()
            .try_for_each(|command| self.execute(command, session))
    }

    fn perform(self, session: &mut Session, budget: &Budget) -> Result<(), Stop> {
        match self.plan {
            Plan::Game { sizes, moves } => play(sizes, moves, budget),
            plan => plan
                .measured()
                .iter()
                .try_for_each(|command| self.execute(command, session)),
        }
    }

    fn execute(self, command: &Command, session: &mut Session) -> Result<(), Stop> {
        match session.execute(command, black_box(&mut io::sink())) {
            Ok(()) => Ok(()),
            Err(Failure::TimedOut) => Err(Stop::out_of_time()),
            Err(Failure::Refused(why)) if why.is_too_large() => {
                Err(Stop::new(Status::Skipped, why))
            }
            Err(Failure::Refused(_)) if matches!(self.plan, Plan::Script(_)) => Ok(()),
            Err(failure) => Err(Stop::new(Status::Failed, format!("{command}: {failure}"))),
        }
    }
}

fn extent(session: &Session) -> Extent {
    let size = session.size();
    Extent {
        nodes: size.nodes,
        links: size.links,
    }
}

/// A Sheet 10 game, which uses no storage.
fn play(sizes: &[i64], moves: &[(i64, i64)], budget: &Budget) -> Result<(), Stop> {
    let (mut answers, mut game) = (sheet10::Sizes::default(), None);
    for &size in sizes {
        budget
            .require(answers.grid_bytes())
            .map_err(|why| Stop::new(Status::Skipped, why))?;
        let Ok(started) = answers.answer(size) else {
            break;
        };
        game = started;
    }
    if let Some(game) = &mut game {
        // A refused move costs its check and changes nothing.
        moves
            .iter()
            .for_each(|&(row, column)| drop(game.play(row, column)));
        black_box(game);
    }
    Ok(())
}

/// glibc puts off merging small freed blocks until a large one is asked for. Asking now keeps one
/// sample from paying for the graph that the last one dropped.
fn settle_allocator() {
    drop(black_box(Vec::<u8>::with_capacity(64 << 10)));
}
