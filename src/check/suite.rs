//! Judges every program on every input, in parallel, with results that do not depend on the threads.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::case::{Case, Judge, Stop};
use super::expected::read_at_most;
use super::verdict::{Finding, Verdict};
use crate::batch::Input;
use crate::program::Program;

/// What the tables call the built-in interpreter.
const OWN_LABEL: &str = "noughts";

pub struct Suite<'a> {
    pub judge: &'a Judge,
    pub inputs: &'a [Input],
    /// With none, the built-in interpreter is judged.
    pub programs: &'a [Program],
    pub jobs: usize,
    pub memory: u64,
    pub fail_fast: bool,
    /// How many timeouts in a row end a program's turn. Zero is never.
    pub patience: usize,
}

pub struct Row<'a> {
    pub program: &'a str,
    pub input: &'a Input,
    pub finding: Finding,
    pub time: Option<Duration>,
}

/// What the threads share. Cases are numbered program by program.
struct Progress<'a> {
    next: AtomicUsize,
    has_failure: AtomicBool,
    /// `None` inside for an input that is skipped.
    rows: Vec<OnceLock<Option<Row<'a>>>>,
    given_up: Vec<AtomicBool>,
    /// The contents of inputs that can be read only once.
    piped: Vec<OnceLock<Result<Arc<[u8]>, String>>>,
    /// Held alone by a case that needs the whole memory budget.
    memory: RwLock<()>,
}

impl<'a> Suite<'a> {
    pub fn cases(&self) -> usize {
        self.inputs.len() * self.programs.len().max(1)
    }

    /// The rows, by program and then by input. `done` hears of each case as it ends, from any thread.
    pub fn run(&self, done: &(dyn Fn(Option<&Row>) + Sync)) -> Vec<Row<'a>> {
        let progress = Progress {
            next: AtomicUsize::new(0),
            has_failure: AtomicBool::new(false),
            rows: (0..self.cases()).map(|_| OnceLock::new()).collect(),
            given_up: self
                .programs
                .iter()
                .map(|_| AtomicBool::new(false))
                .collect(),
            piped: self.inputs.iter().map(|_| OnceLock::new()).collect(),
            memory: RwLock::new(()),
        };
        // These threads wait for programs and for memory, which rayon's must not do.
        thread::scope(|scope| {
            for _ in 1..self.threads() {
                // If a thread cannot start, the others take its cases.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.work(&progress, done));
            }
            self.work(&progress, done);
        });
        self.in_order(
            progress
                .rows
                .into_iter()
                .filter_map(OnceLock::into_inner)
                .flatten(),
        )
    }

    fn threads(&self) -> usize {
        self.jobs.min(self.cases()).max(1)
    }

    fn work(&self, progress: &Progress<'a>, done: &dyn Fn(Option<&Row>)) {
        while !(self.fail_fast && progress.has_failure.load(Relaxed)) {
            let number = progress.next.fetch_add(1, Relaxed);
            let Some(slot) = progress.rows.get(number) else {
                return;
            };
            let row = slot.get_or_init(|| self.row(number, progress)).as_ref();
            if let Some(row) = row.filter(|row| !row.finding.passed()) {
                progress.has_failure.store(true, Relaxed);
                if row.finding.verdict == Verdict::TimedOut && row.time.is_some() {
                    self.consider_giving_up(number, progress);
                }
            }
            done(row);
        }
    }

    fn row(&self, number: usize, progress: &Progress) -> Option<Row<'a>> {
        let threads = self.threads();
        let mut case = Case {
            judge: self.judge,
            memory: self.memory / threads as u64,
            has_more_memory: threads > 1,
            time: None,
        };
        let shared = progress
            .memory
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let mut judged = self.attempt(&mut case, number, progress);
        drop(shared);
        if case.has_more_memory && matches!(judged, Err(Stop::Cramped(_))) {
            let _alone = progress
                .memory
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            (case.memory, case.has_more_memory) = (self.memory, false);
            judged = self.attempt(&mut case, number, progress);
        }
        let finding = judged.map_or_else(Stop::into_finding, Some)?;
        let program = self
            .programs
            .get(number / self.inputs.len())
            .map_or(OWN_LABEL, |program| &program.label);
        Some(Row {
            program,
            input: &self.inputs[number % self.inputs.len()],
            finding,
            time: case.time,
        })
    }

    fn attempt(
        &self,
        case: &mut Case,
        number: usize,
        progress: &Progress,
    ) -> Result<Finding, Stop> {
        let (turn, at) = (number / self.inputs.len(), number % self.inputs.len());
        let input = &self.inputs[at];
        let open = || -> io::Result<Box<dyn Read>> {
            if input.can_be_reread() {
                return Ok(Box::new(input.open()?));
            }
            let read = || {
                input
                    .open()
                    .and_then(|pipe| read_at_most(pipe, self.memory / 16))
            };
            let bytes = progress.piped[at]
                .get_or_init(|| read().map(Arc::from).map_err(|error| error.to_string()));
            Ok(Box::new(Cursor::new(
                bytes.clone().map_err(io::Error::other)?,
            )))
        };
        let Some(program) = self.programs.get(turn) else {
            return case.own(input, &open);
        };
        let (bytes, content) = case.parse(input, &open)?;
        if progress.given_up[turn].load(Relaxed) {
            return Ok(self.given_up());
        }
        case.other(program, input, &bytes, &content)
    }

    /// Spares a program its later inputs. [`Self::in_order`] has the last word on which those are.
    fn consider_giving_up(&self, number: usize, progress: &Progress) {
        let turn = number / self.inputs.len();
        let rows = &progress.rows[turn * self.inputs.len()..][..self.inputs.len()];
        let (earlier, later) = rows.split_at(number % self.inputs.len());
        let streak = timeouts(earlier.iter().rev()) + timeouts(later.iter());
        if let Some(given_up) = progress
            .given_up
            .get(turn)
            .filter(|_| (1..=streak).contains(&self.patience))
        {
            given_up.store(true, Relaxed);
        }
    }

    fn given_up(&self) -> Finding {
        Finding::new(
            Verdict::TimedOut,
            format_args!(
                "not run: given up after {} timeouts in a row (--give-up-after)",
                self.patience
            ),
        )
    }

    /// Drops what one thread alone would never have run.
    fn in_order(&self, rows: impl Iterator<Item = Row<'a>>) -> Vec<Row<'a>> {
        let mut kept: Vec<Row> = Vec::new();
        let mut streak = 0;
        for mut row in rows {
            match kept.last() {
                Some(last) if self.fail_fast && !last.finding.passed() => break,
                Some(last) if last.program != row.program => streak = 0,
                _ => {}
            }
            if !self.programs.is_empty() && (1..=streak).contains(&self.patience) {
                (row.finding, row.time) = (self.given_up(), None);
            }
            streak = if row.finding.verdict == Verdict::TimedOut {
                streak + 1
            } else {
                0
            };
            kept.push(row);
        }
        kept
    }
}

/// How many timeouts `rows` start with. Skipped inputs do not break the run.
fn timeouts<'r, 'a: 'r>(rows: impl Iterator<Item = &'r OnceLock<Option<Row<'a>>>>) -> usize {
    let judged = rows.map_while(OnceLock::get).flatten();
    judged
        .take_while(|row| row.finding.verdict == Verdict::TimedOut)
        .count()
}
