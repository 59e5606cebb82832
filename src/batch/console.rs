//! Where the outputs and the messages of a batch are shown.

use std::io::{self, BufWriter, Write};

use super::attempt::Attempt;
use super::record::{Attempted, Status};
use crate::script::{Diagnostic, Observer};

pub struct Console<'a> {
    pub output: &'a mut (dyn Write + Send),
    /// Takes whole lines for stderr, with our own colour codes and no other control characters.
    pub message: &'a mut (dyn FnMut(&str) + Send),
    /// Is told how an input has fared so far, before anything that could fail to be written.
    pub notice: fn(Status),
}

impl Console<'_> {
    /// Shows `messages` after the output so far, and even if that cannot be written.
    pub(super) fn show(&mut self, messages: &str) -> io::Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        let flushed = self.output.flush();
        (self.message)(messages);
        flushed
    }

    /// Runs an input, and shows its output and its diagnostics as they come.
    pub(super) fn run(&mut self, attempt: &Attempt, header: bool) -> io::Result<Attempted> {
        attempt.run(&mut Printer {
            attempt,
            console: self,
            header,
            has_begun: false,
        })
    }
}

/// Runs an input ahead of its turn. If `output` has no room, it must run when its turn has come.
pub(super) fn run_ahead(attempt: &Attempt, header: bool, output: impl Write + Send) -> Attempted {
    let mut output = BufWriter::new(output);
    let mut messages = String::new();
    let mut held = Console {
        output: &mut output,
        message: &mut |text| messages.push_str(text),
        notice: drop,
    };
    match (held.run(attempt, header), output.flush()) {
        (Ok(Attempted::Ran(summary, _)), Ok(())) => Attempted::Ran(summary, messages),
        (Ok(other), Ok(())) => other,
        _ => Attempted::RunAlone,
    }
}

struct Printer<'a, 'c> {
    attempt: &'a Attempt<'a>,
    console: &'a mut Console<'c>,
    header: bool,
    has_begun: bool,
}

impl Write for Printer<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.console.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.console.output.flush()
    }
}

impl Observer for Printer<'_, '_> {
    fn begin(&mut self) -> io::Result<()> {
        self.has_begun = true;
        if self.header {
            writeln!(self, "==> {} <==", self.attempt.input.label())?;
        }
        Ok(())
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        if !self.has_begun && !self.attempt.input.named {
            return Ok(());
        }
        if diagnostic.is_error() {
            (self.console.notice)(Status::Errors);
        }
        let label = self.attempt.input.label();
        self.console
            .show(&format!("{:#}", diagnostic.display(&label)))
    }

    fn has_more_memory(&self) -> bool {
        self.attempt.is_shared
    }
}
