//! Runs the inputs of a batch into their destination, and keeps their results in order.

use std::io;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use tempfile::SpooledTempFile;

use super::attempt::Attempt;
use super::console::run_ahead;
use super::queue::Queue;
use super::schedule::{Next, Share, share_out};
use super::{Console, Folder, Input, Record};
use crate::budget::Budget;
use crate::script::Options;

/// The most output that an input keeps in memory while it runs beside others.
const RUNNING_BYTES: usize = 64 << 10;

pub enum Destination<'a> {
    /// The console, with or without a `==> PATH <==` line above each output.
    Console {
        headers: bool,
    },
    Folder(Folder<'a>),
}

pub struct Batch<'a> {
    pub inputs: &'a [Input],
    pub options: Options,
    pub budget: &'a Budget,
    pub destination: Destination<'a>,
    /// Called from any thread when an input is done.
    pub progress: &'a (dyn Fn() + Sync),
}

impl Batch<'_> {
    /// Gives a record for each input. A bad input stops no other; an error here is one of writing to the
    /// console, or of summary.csv.
    pub fn run(&self, console: Console) -> io::Result<Vec<Record>> {
        let queue = Mutex::new(Queue::new(console));
        let failure = OnceLock::new();
        let run = |index, share| {
            self.attempt(index, share, &queue).unwrap_or_else(|error| {
                failure.get_or_init(|| error);
                Next::Stop
            })
        };
        share_out(self.inputs.len(), usize::MAX, self.budget.memory(), &run);
        if let Some(error) = failure.into_inner() {
            let message = format!("cannot write the output: {error}");
            return Err(io::Error::new(error.kind(), message));
        }
        let records = std::mem::take(&mut lock(&queue).records);
        if let Destination::Folder(folder) = &self.destination {
            folder.write_summary(self.inputs, &records)?;
        }
        Ok(records)
    }

    fn attempt(&self, index: usize, share: Share, queue: &Mutex<Queue>) -> io::Result<Next> {
        let input = &self.inputs[index];
        if !share.is_whole && !input.can_be_reread() {
            return Ok(Next::RetryAlone);
        }
        let attempt = Attempt {
            input,
            options: &self.options,
            budget: &self.budget.clone().with_memory(share.memory),
            is_shared: !share.is_whole,
        };
        let start = Instant::now();
        let mut output = SpooledTempFile::new(RUNNING_BYTES);
        let attempted = match &self.destination {
            // Every earlier input has had its turn, so nothing of this one's has to wait.
            Destination::Console { headers } if share.is_whole => {
                lock(queue).console.run(&attempt, *headers)?
            }
            Destination::Console { headers } => run_ahead(&attempt, *headers, &mut output),
            Destination::Folder(folder) => folder.run(&attempt),
        };
        let is_done = match attempted.settle(input, start.elapsed()) {
            Some((record, messages)) => lock(queue).push(index, record, output, &messages)?,
            None if share.is_whole => return Err(io::ErrorKind::OutOfMemory.into()),
            None => false,
        };
        if !is_done {
            return Ok(Next::RetryAlone);
        }
        (self.progress)();
        Ok(Next::Continue)
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
