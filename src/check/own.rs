//! Runs the built-in interpreter on an input, and remembers which line printed what.

use std::io::{self, Read, Write};

use super::verdict::Origin;
use crate::budget::Budget;
use crate::script::{self, Diagnostic, Observer, Options, Step, Stopped};

#[derive(Default)]
pub struct OwnRun {
    pub output: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    pub has_nothing_to_run: bool,
    /// For each step that printed, where its output ends.
    answers: Vec<(Origin, usize)>,
    most_output: u64,
    has_more_memory: bool,
}

impl OwnRun {
    /// Stops with [`Stopped::Write`] if the output grows beyond `most_output` bytes.
    pub fn new(
        input: &mut dyn Read,
        options: &Options,
        budget: &Budget,
        most_output: u64,
        has_more_memory: bool,
    ) -> Result<Self, Stopped> {
        let mut run = Self {
            most_output,
            has_more_memory,
            ..Self::default()
        };
        run.has_nothing_to_run = script::run(input, options, budget, &mut run)?
            .dialect
            .is_none();
        Ok(run)
    }

    /// The command that printed the output's line `line` (from 0), or else the last that printed.
    pub fn origin(&self, line: usize) -> Option<&Origin> {
        let offset: usize = self
            .output
            .split_inclusive(|&byte| byte == b'\n')
            .take(line)
            .map(<[u8]>::len)
            .sum();
        let answer = self.answers.iter().find(|&&(_, end)| offset < end);
        answer.or(self.answers.last()).map(|(origin, _)| origin)
    }
}

impl Write for OwnRun {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.output.len() + bytes.len()) as u64 > self.most_output {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.output.try_reserve(bytes.len())?;
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Observer for OwnRun {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        self.diagnostics.push(diagnostic.clone());
        Ok(())
    }

    fn step(&mut self, step: Step) -> io::Result<Option<String>> {
        if self.answers.last().map_or(0, |&(_, end)| end) < self.output.len() {
            let what = match step {
                Step::Command { command, .. } => command.name(),
                Step::Result { .. } => "last move",
            };
            self.answers.push((
                Origin {
                    line: step.line(),
                    what,
                },
                self.output.len(),
            ));
        }
        Ok(None)
    }

    fn has_more_memory(&self) -> bool {
        self.has_more_memory
    }
}
