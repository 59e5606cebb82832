//! Counting and timing a plan on one of the storages.

use std::hint::black_box;
use std::io;

use super::heap::{Meter, Usage};
use super::plan::{Plan, Rehearsal};
use super::record::{Counter, Extent, Kind, Measurement};
use super::stop::Stop;
use super::timing::Timing;
use crate::budget::{Budget, Counters};
use crate::script::hw8::{Command, Failure, Session, Settings};
use crate::script::{Content, sheet10};

/// Calls are batched until a timing lasts this long, thousands of times the clock's own cost.
const SHORTEST_TIMING_NS: u64 = 200_000;
const LARGEST_BATCH: u64 = 1000;
/// The graphs of one batch may hold this much together.
const BATCH_BYTES: u64 = 4 << 20;

/// One plan on one storage.
#[derive(Clone, Copy)]
pub struct OnStorage<'a> {
    pub plan: &'a Plan,
    pub settings: Settings,
}

/// What one stretch of commands did, noted without a call to the heap that is being metered.
#[derive(Clone, Copy)]
pub struct Tally {
    before: Extent,
    after: Extent,
    peak: Extent,
    work: [Counters; 2],
    heap: Option<Usage>,
    /// What the same game holds without a graph, such as its tables of lines.
    board_bytes: i64,
    branching: Option<f64>,
    /// Absent for a trial, in which nothing may be refused.
    refused: Option<u64>,
}

impl OnStorage<'_> {
    /// Runs the plan once with every counter on, and gives a tally for each stretch. The heap is
    /// metered on this thread alone, so it must be the only one of its pool.
    pub fn count(self, budget: &Budget) -> Result<Vec<Tally>, Stop> {
        let stretches = self.plan.stretches();
        let mut tallies = Vec::with_capacity(stretches.len());
        let meter = Meter::start();
        let usage = || meter.as_ref().map(Meter::usage);
        let mut session = Session::counting(self.settings, budget.clone());
        self.execute(self.plan.setup(), &mut session, &mut |_| {})?;
        for stretch in &stretches {
            let before = extent(&session);
            let earlier = session.counters();
            let mut peak = before;
            meter.iter().for_each(Meter::mark);
            let refused = self.perform(stretch, &mut session, budget, &mut |size| {
                peak = peak.larger(size)
            })?;
            tallies.push(Tally {
                heap: usage(),
                work: [earlier, session.counters()],
                before,
                after: extent(&session),
                peak,
                board_bytes: 0,
                branching: session.branching(),
                refused: (!self.plan.is_trial()).then_some(refused),
            });
        }
        drop(session);

        let mut rehearsal = Rehearsal::new(Session::counting(self.settings, Budget::new(u64::MAX)));
        let mut follow = |commands: &[Command]| {
            commands
                .iter()
                .for_each(|command| _ = rehearsal.follow(command))
        };
        follow(self.plan.setup());
        for (stretch, tally) in stretches.iter().zip(&mut tallies) {
            follow(stretch);
            tally.board_bytes = usage().map_or(0, |usage| usage.live);
        }
        Ok(tallies)
    }

    /// How many calls a timing should make, if one took this long.
    pub fn batch(once: Timing, counted: &Measurement) -> u64 {
        let room = BATCH_BYTES / counted.memory().unwrap_or(0).max(1);
        let wanted = SHORTEST_TIMING_NS / once.time_ns.max(1);
        wanted.min(room).clamp(1, LARGEST_BATCH)
    }

    /// For each stretch, the mean time of `batch` calls. Each call has a graph of its own, which is
    /// built before the clock starts. After it stops, the graph must have the `counted` size.
    pub fn time(
        self,
        counted: Option<Extent>,
        batch: u64,
        budget: &Budget,
    ) -> Result<Vec<Timing>, Stop> {
        settle_allocator();
        let mut session = Session::new(self.settings, budget.clone());
        self.execute(self.plan.setup(), &mut session, &mut |_| {})?;
        let mut sessions = vec![session; batch as usize];
        let mut timings = Vec::new();
        for stretch in self.plan.stretches() {
            let perform = |session| {
                self.perform(stretch, black_box(session), budget, &mut |_| {})
                    .map(drop)
            };
            let (result, timing) = Timing::of(batch, || sessions.iter_mut().try_for_each(perform));
            result?;
            timings.push(timing);
        }
        if sessions
            .iter()
            .any(|session| Some(extent(session)) != counted)
        {
            return Err(Stop::failed("a timing built a graph of another size"));
        }
        Ok(timings)
    }

    /// Returns how many commands or moves were refused.
    fn perform(
        self,
        stretch: &[Command],
        session: &mut Session,
        budget: &Budget,
        on_size: &mut dyn FnMut(Extent),
    ) -> Result<u64, Stop> {
        match self.plan {
            Plan::Sheet10(Content::Sheet10 { sizes, moves }) => play(sizes, moves, budget),
            _ => self.execute(stretch, session, on_size),
        }
    }

    fn execute(
        self,
        commands: &[Command],
        session: &mut Session,
        on_size: &mut dyn FnMut(Extent),
    ) -> Result<u64, Stop> {
        let mut refused = 0;
        for command in commands {
            match session.execute(command, black_box(&mut io::sink())) {
                Ok(()) => on_size(extent(session)),
                Err(Failure::TimedOut) => return Err(Stop::out_of_time()),
                Err(Failure::Refused(why)) if why.is_too_large() => {
                    return Err(Stop::skipped(why));
                }
                Err(Failure::Refused(_)) if matches!(self.plan, Plan::Script { .. }) => {
                    refused += 1
                }
                Err(Failure::Refused(why)) if matches!(command, Command::MaximumTokens(_)) => {
                    return Err(Stop::skipped(why));
                }
                Err(failure) => {
                    return Err(Stop::failed(format!("{command}: {failure}")));
                }
            }
        }
        Ok(refused)
    }
}

impl Tally {
    /// This stretch and the next as one.
    pub fn then(self, next: Tally) -> Tally {
        let both = |(first, next): (Usage, Usage)| Usage {
            peak: first.peak.max(next.peak),
            calls: first.calls + next.calls,
            ..next
        };
        Tally {
            before: self.before,
            peak: self.peak.larger(next.peak),
            work: [self.work[0], next.work[1]],
            heap: self.heap.zip(next.heap).map(both),
            refused: self.refused.zip(next.refused).map(|(own, next)| own + next),
            ..next
        }
    }

    pub fn fill_in(&self, mut case: Measurement) -> Measurement {
        case.before = Some(self.before);
        case.after = Some(self.after);
        case.peak = Some(self.peak);
        case.branching = self.branching;
        case.refused = self.refused;
        let Kind::Storage { counters, .. } = &mut case.kind else {
            return case;
        };
        let [earlier, later] = self.work;
        let beyond_board = |bytes: i64| u64::try_from(bytes - self.board_bytes).unwrap_or(0);
        counters[Counter::Comparisons] = Some(later.comparisons - earlier.comparisons);
        counters[Counter::LinkVisits] = Some(later.link_visits - earlier.link_visits);
        counters[Counter::NodeVisits] = Some(later.node_visits - earlier.node_visits);
        counters[Counter::CellVisits] = Some(later.cell_visits - earlier.cell_visits);
        counters[Counter::LinesTested] = Some(later.lines_tested - earlier.lines_tested);
        counters[Counter::HeapCalls] = self.heap.map(|heap| heap.calls);
        counters[Counter::HeapBytes] = self.heap.map(|heap| beyond_board(heap.live));
        counters[Counter::PeakHeapBytes] = self.heap.map(|heap| beyond_board(heap.peak));
        case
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
fn play(sizes: &[(u64, i64)], moves: &[(u64, (i64, i64))], budget: &Budget) -> Result<u64, Stop> {
    let (mut answers, mut game) = (sheet10::Sizes::default(), None);
    for &(_, size) in sizes {
        (budget.require(answers.grid_bytes())).map_err(Stop::skipped)?;
        let Ok(started) = answers.answer(size) else {
            return Ok(1);
        };
        game = started;
    }
    let mut refused = 0;
    if let Some(game) = &mut game {
        for &(_, (row, column)) in moves {
            if game.outcome().is_none() {
                refused += u64::from(game.play(row, column).is_err());
            }
        }
        black_box(game);
    }
    Ok(refused)
}

/// glibc puts off merging small freed blocks until a large one is asked for. Asking now keeps one
/// timing from paying for the graph that the last one dropped.
fn settle_allocator() {
    drop(black_box(Vec::<u8>::with_capacity(64 << 10)));
}
