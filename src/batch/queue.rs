//! Puts the results of a batch back in input order. What must wait for its turn waits in memory up to
//! a fixed amount, and beyond that in one temporary file.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::{Console, Record};

/// The most output and messages that wait in memory, for all inputs together.
const WAITING_BYTES: usize = 1 << 20;

/// Where an input's messages are in the backlog. Its output follows them.
struct Waiting {
    start: u64,
    message_bytes: u64,
    output_bytes: u64,
}

pub(super) struct Queue<'a> {
    pub console: Console<'a>,
    /// Of the inputs that have had their turn.
    pub records: Vec<Record>,
    waiting: BTreeMap<usize, (Record, Waiting)>,
    /// One file, since one for each input would run out of file descriptors.
    backlog: SpooledTempFile,
}

impl<'a> Queue<'a> {
    pub fn new(console: Console<'a>) -> Self {
        Self {
            console,
            records: Vec::new(),
            waiting: BTreeMap::new(),
            backlog: SpooledTempFile::new(WAITING_BYTES),
        }
    }

    /// Hands over the result of the input at `index`. Returns false if it has to wait and there is no
    /// room for it; an error is the console's.
    pub fn push(
        &mut self,
        index: usize,
        record: Record,
        mut output: SpooledTempFile,
        messages: &str,
    ) -> io::Result<bool> {
        output.rewind()?;
        if index != self.records.len() {
            let Ok(waiting) = self.store(output, messages) else {
                return Ok(false);
            };
            self.waiting.insert(index, (record, waiting));
            return Ok(true);
        }
        show(&mut self.console, &record, output, messages)?;
        self.records.push(record);
        while let Some((record, waiting)) = self.waiting.remove(&self.records.len()) {
            let backlog = &mut self.backlog;
            backlog.seek(SeekFrom::Start(waiting.start))?;
            let messages = io::read_to_string(backlog.take(waiting.message_bytes))?;
            let output = backlog.take(waiting.output_bytes);
            show(&mut self.console, &record, output, &messages)?;
            self.records.push(record);
        }
        if self.waiting.is_empty() {
            self.backlog = SpooledTempFile::new(WAITING_BYTES);
        }
        self.console.output.flush()?;
        Ok(true)
    }

    fn store(&mut self, mut output: impl Read, messages: &str) -> io::Result<Waiting> {
        let start = self.backlog.seek(SeekFrom::End(0))?;
        self.backlog.write_all(messages.as_bytes())?;
        Ok(Waiting {
            start,
            message_bytes: messages.len() as u64,
            output_bytes: io::copy(&mut output, &mut self.backlog)?,
        })
    }
}

fn show(
    console: &mut Console,
    record: &Record,
    mut output: impl Read,
    messages: &str,
) -> io::Result<()> {
    (console.notice)(record.status);
    let copied = io::copy(&mut output, console.output);
    copied.and(console.show(messages))
}
