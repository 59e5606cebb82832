//! A program that is being judged: how it is started, and what its probes have shown.

use std::io;

use super::probes::OutputStyle;
use crate::system::files::ScratchFolder;
use crate::system::process::{self, Finished, Limits, Program};

pub struct Candidate {
    pub label: String,
    /// Or why there is none.
    pub program: Result<Program, String>,
    /// Whether each run has an empty working folder of its own.
    pub has_scratch: bool,
    pub(super) style: OutputStyle,
}

impl Candidate {
    pub fn new(program: Program) -> Self {
        Self {
            program: Ok(program.clone()),
            ..Self::missing(program.label, String::new())
        }
    }

    /// The paths in `program` must be absolute.
    pub fn in_scratch(program: Program) -> Self {
        Self {
            has_scratch: true,
            ..Self::new(program)
        }
    }

    pub fn missing(label: String, reason: String) -> Self {
        Self {
            label,
            program: Err(reason),
            has_scratch: false,
            style: Default::default(),
        }
    }

    /// Whether its runs have one working folder between them.
    pub(super) fn shares_folder(&self) -> bool {
        self.program.is_ok() && !self.has_scratch
    }

    pub fn run(&self, stdin: &[u8], limits: Limits) -> Result<Finished, process::Error> {
        let program = self
            .program
            .as_ref()
            .map_err(|reason| io::Error::other(&**reason))?;
        if !self.has_scratch {
            return process::run(program, stdin, limits);
        }
        let folder = ScratchFolder::new()?;
        process::run(&program.clone().in_folder(folder.path()), stdin, limits)
    }
}
