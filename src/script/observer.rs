//! Where a running input's output and diagnostics go, and what a caller may watch on the way.

use std::io::{self, Write};

use super::Diagnostic;
use super::hw8::{Command, Session};
use crate::game::GridGame;

/// A part of the input that has just been answered. All output since the last step is its own.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// An HW8 command that was not refused, and the session after it.
    Command {
        line: u64,
        command: &'a Command,
        session: &'a Session,
    },
    /// The result of a Sheet 10 game. There is no game if the input ended among its sizes.
    Result {
        line: u64,
        game: Option<&'a GridGame>,
    },
}

impl Step<'_> {
    pub fn line(self) -> u64 {
        let (Self::Command { line, .. } | Self::Result { line, .. }) = self;
        line
    }
}

/// The output is written to the observer itself, in many small writes.
pub trait Observer: Write {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()>;

    /// The input has something to run. For a file, nothing comes before this; without it, all that
    /// comes is the diagnostics that say why there is nothing to run.
    fn begin(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// May return a warning about the step.
    fn step(&mut self, _step: Step) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Whether the input could be run again with more memory. If so, what is too large for its budget
    /// is not refused but stops it, with [`Stopped::Outgrown`](super::Stopped::Outgrown).
    fn has_more_memory(&self) -> bool {
        false
    }
}
