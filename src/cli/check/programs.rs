//! From `--program` and `--programs` to the programs that are judged.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::Args;
use crate::cli::source;
use crate::judge::check::Candidate;
use crate::system::build::Project;
use crate::system::files::natural_key;
use crate::system::process::{self, Program};

#[derive(Default)]
pub struct Programs {
    pub candidates: Vec<Candidate>,
    /// For the options that lead to no program at all.
    pub errors: Vec<String>,
    /// They hold the programs that were built from source.
    projects: Vec<Project>,
}

impl Programs {
    pub fn of(args: &Args) -> Result<Self> {
        let mut programs = Self::default();
        for program in &args.program {
            match source::runnable(program, &mut programs.projects) {
                Ok(program) => programs.candidates.push(candidate(program, args)),
                Err(error) => programs.add_absent(&program.label, format!("{error:#}"), args)?,
            }
        }
        for pattern in &args.programs {
            programs.add_class(pattern, args)?;
        }
        let mut labels = HashSet::new();
        for Candidate { label, .. } in &programs.candidates {
            ensure!(
                labels.insert(label),
                "two programs are labelled `{label}`; give each its own with LABEL=CMD"
            );
        }
        Ok(programs)
    }

    fn add_class(&mut self, pattern: &str, args: &Args) -> Result<()> {
        let found = process::search(pattern, args.unconfined)?;
        if found.programs.is_empty() {
            let error = format!("--programs '{pattern}' matches no file");
            if found.missing.is_empty() {
                return self.add_absent(pattern, error, args);
            }
            self.errors.push(error);
        }
        let present = (found.programs.into_iter()).map(|program| candidate(program, args));
        let missing =
            (found.missing.into_iter()).map(|own| Candidate::missing(own.label, own.reason));
        let mut class = Vec::from_iter(present.chain(missing));
        class.sort_by_cached_key(|candidate| natural_key(&candidate.label));
        self.candidates.extend(class);
        Ok(())
    }

    /// Ends the run at once, unless files were asked for: an autograder needs its results even so.
    fn add_absent(&mut self, label: &str, error: String, args: &Args) -> Result<()> {
        ensure!(args.outputs().next().is_some(), error);
        self.errors.push(error.clone());
        self.candidates
            .push(Candidate::missing(label.to_owned(), error));
        Ok(())
    }
}

fn candidate(program: Program, args: &Args) -> Candidate {
    match args.scratch {
        true => Candidate::in_scratch(program.anchored()),
        false => Candidate::new(program),
    }
}
