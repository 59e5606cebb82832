//! One attempt at one input of a batch.

use std::io;

use super::Input;
use super::record::Attempted;
use crate::budget::Budget;
use crate::script::{self, Observer, Options, Stopped};

pub(super) struct Attempt<'a> {
    pub input: &'a Input,
    pub options: &'a Options,
    pub budget: &'a Budget,
    /// Whether other inputs are running, so that the budget is only a share.
    pub is_shared: bool,
}

impl Attempt<'_> {
    /// Runs the input. An error is the observer's own.
    pub fn run(&self, observer: &mut dyn Observer) -> io::Result<Attempted> {
        let mut file = match self.input.open() {
            Ok(file) => file,
            Err(error) => return Ok(Attempted::unreadable(&error)),
        };
        Ok(
            match script::run(&mut file, self.options, self.budget, observer) {
                Ok(summary) if summary.dialect.is_none() && !self.input.named => Attempted::Skipped,
                Ok(summary) => Attempted::Ran(summary, String::new()),
                Err(Stopped::Read(error)) => Attempted::unreadable(&error),
                Err(Stopped::Write(error)) => return Err(error),
                Err(Stopped::Outgrown) => Attempted::RunAlone,
                Err(stopped @ Stopped::TimedOut) => Attempted::Failed(stopped.to_string()),
            },
        )
    }
}
