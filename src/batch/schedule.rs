//! Runs the inputs of a batch on all threads, within one memory budget.
//!
//! Each thread takes the next input and gives it an equal share of the budget. Once an input outgrows
//! its share, no further one is started; when the others have ended, it runs again alone, with the whole
//! budget and every thread. So each input is judged against all of the budget, and no task ever waits for
//! memory. The loops are broadcast rather than spawned: a thread that waits inside a parallel command
//! cannot steal one, and so never holds two inputs at once.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::queue::{self, Queue};
use super::record::Ending;
use super::{Console, Folder, Input, Record, stream};
use crate::budget::Budget;
use crate::script::{self, Observer, Options, Stopped};

/// The least share of the budget. It covers the buffers of a running input many times over.
const MIN_SHARE_BYTES: u64 = 1 << 20;

/// A running input has up to three files open, and 1,024 is the usual limit for a process.
const MAX_WORKERS: usize = 256;

pub enum Destination {
    /// The console, with or without a `==> PATH <==` line above each output.
    Console {
        headers: bool,
    },
    Folder(Folder),
}

pub struct Batch<'a> {
    pub inputs: &'a [Input],
    pub options: Options,
    pub budget: &'a Budget,
    pub destination: Destination,
    /// Called from any thread when an input is done.
    pub progress: &'a (dyn Fn() + Sync),
}

/// One attempt at one input.
pub(super) struct Attempt<'a> {
    pub input: &'a Input,
    pub options: &'a Options,
    pub budget: &'a Budget,
    /// Whether other inputs are running, so that the budget is only a share.
    pub is_shared: bool,
}

impl Batch<'_> {
    /// Gives a record for each input. A bad input stops no other; an error here is one of writing to the
    /// console, or of summary.csv.
    pub fn run(&self, console: &mut dyn Console) -> io::Result<Vec<Record>> {
        let Destination::Folder(folder) = &self.destination else {
            return self.run_inputs(console);
        };
        // Made first, so that a folder that cannot be written is one error and not one for each input.
        let summary = folder.create_summary()?;
        let records = self.run_inputs(console)?;
        summary.write(self.inputs, &records)?;
        Ok(records)
    }

    fn run_inputs(&self, console: &mut dyn Console) -> io::Result<Vec<Record>> {
        let mut queue = Queue::new(console);
        let most_shares =
            usize::try_from(self.budget.memory() / MIN_SHARE_BYTES).unwrap_or(usize::MAX);
        let mut next = 0;
        while next < self.inputs.len() {
            let workers = rayon::current_num_threads()
                .min(self.inputs.len() - next)
                .min(most_shares)
                .min(MAX_WORKERS);
            let alone = if workers > 1 {
                self.run_together(workers, &mut next, &mut queue)?
            } else {
                next += 1;
                vec![next - 1]
            };
            for index in alone {
                self.run_alone(index, &mut queue)?;
            }
        }
        Ok(queue.into_records())
    }

    /// Runs inputs from `next` on, until there are no more or some must run alone. Returns those, in order.
    fn run_together(
        &self,
        workers: usize,
        next: &mut usize,
        queue: &mut Queue,
    ) -> io::Result<Vec<usize>> {
        let share = self
            .budget
            .clone()
            .with_memory(self.budget.memory() / workers as u64);
        let (taken, stop, queue) = (
            AtomicUsize::new(*next),
            AtomicBool::new(false),
            Mutex::new(queue),
        );
        let stops = rayon::broadcast(|thread| {
            while thread.index() < workers && !stop.load(Relaxed) {
                let index = taken.fetch_add(1, Relaxed);
                if index >= self.inputs.len() {
                    break;
                }
                let done = self.run_shared(index, &share, &queue);
                if !matches!(done, Ok(true)) {
                    stop.store(true, Relaxed);
                    return Some(done.map(|_| index));
                }
            }
            None
        });
        *next = taken.into_inner();
        let mut alone = stops
            .into_iter()
            .flatten()
            .collect::<io::Result<Vec<_>>>()?;
        alone.sort_unstable();
        Ok(alone)
    }

    /// Returns whether the input is done.
    fn run_shared(
        &self,
        index: usize,
        share: &Budget,
        queue: &Mutex<&mut Queue>,
    ) -> io::Result<bool> {
        let input = &self.inputs[index];
        if !input.can_be_reread() {
            return Ok(false);
        }
        let attempt = Attempt {
            input,
            options: &self.options,
            budget: share,
            is_shared: true,
        };
        let (start, mut output) = (Instant::now(), queue::spool());
        let ending = match &self.destination {
            Destination::Console { headers } => {
                stream::run_spooled(&attempt, *headers, &mut output)
            }
            Destination::Folder(folder) => folder.run(&attempt),
        };
        let Some((record, messages)) = ending.settle(input, start.elapsed()) else {
            return Ok(false);
        };
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let is_done = queue.push(index, record, &mut output, messages)?;
        if is_done {
            (self.progress)();
        }
        Ok(is_done)
    }

    /// Every earlier input has had its turn, so nothing of this one's has to wait.
    fn run_alone(&self, index: usize, queue: &mut Queue) -> io::Result<()> {
        let input = &self.inputs[index];
        let attempt = Attempt {
            input,
            options: &self.options,
            budget: self.budget,
            is_shared: false,
        };
        let start = Instant::now();
        let ending = match &self.destination {
            Destination::Console { headers } => {
                stream::run_directly(&attempt, *headers, queue.console)?
            }
            Destination::Folder(folder) => folder.run(&attempt),
        };
        let (record, messages) = ending
            .settle(input, start.elapsed())
            .ok_or(io::ErrorKind::OutOfMemory)?;
        queue.push(index, record, &mut queue::spool(), messages)?;
        (self.progress)();
        Ok(())
    }
}

impl Attempt<'_> {
    /// Runs the input. An error is the observer's own.
    pub fn run(&self, observer: &mut dyn Observer) -> io::Result<Ending> {
        let mut file = match self.input.open() {
            Ok(file) => file,
            Err(error) => return Ok(Ending::unreadable(&error)),
        };
        Ok(
            match script::run(&mut file, self.options, self.budget, observer) {
                Ok(summary) if summary.dialect.is_none() && !self.input.named => Ending::Skipped,
                Ok(summary) => Ending::Ran(summary, String::new()),
                Err(Stopped::Read(error)) => Ending::unreadable(&error),
                Err(Stopped::Write(error)) => return Err(error),
                Err(Stopped::Outgrown) => Ending::RunAlone,
                Err(stopped @ Stopped::TimedOut) => Ending::Failed(stopped.to_string()),
            },
        )
    }
}
