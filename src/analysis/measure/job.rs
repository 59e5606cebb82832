//! What is to be measured, and on what.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::method::Method;
use super::plan::Plan;
use super::program::UserProgram;
use super::record::{
    Choices, Contents, Counters, Flags, InputName, Kind, Label, Measurement, ProgramCounts,
    Subject, Trial, WholeGame,
};
use super::stop::{Cause, Stop};
use crate::batch::Input;
use crate::budget::Budget;
use crate::engine::graph::StorageKind;
use crate::engine::sweep::Engine;
use crate::game::Variant;
use crate::output::table::printable;
use crate::script::Options;
use crate::system::build::{self, Recipe};
use crate::system::counting::CountingBuild;
use crate::system::files::Checksum;
use crate::system::process::Program;

/// One task and all that run it. It is what `--shard` divides, so that implementations which are
/// compared are always timed side by side.
#[derive(Clone)]
pub struct Job {
    pub task: Task,
    pub implementations: Vec<Implementation>,
}

/// A workload, with what it takes to run it.
#[derive(Clone, Debug)]
pub enum Task {
    Trial(Trial),
    /// An input in a file.
    Input(Input, InputName),
    /// An input that is held in memory.
    Text(Arc<str>, InputName),
    Game {
        variant: Variant,
        solve: bool,
    },
}

/// What runs a workload.
#[derive(Clone)]
pub enum Implementation {
    Storage(StorageKind),
    Engine(Engine),
    Program(Arc<UserProgram>),
}

impl Job {
    /// Each of the tasks on all the implementations.
    pub fn each(tasks: impl IntoIterator<Item = Task>, on: &[Implementation]) -> Vec<Job> {
        let job = |task| Job {
            task,
            implementations: on.to_vec(),
        };
        tasks.into_iter().map(job).collect()
    }

    /// The files of the jobs' inputs and programs.
    pub fn files(jobs: &[Job]) -> Vec<PathBuf> {
        let inputs = jobs.iter().filter_map(|job| match &job.task {
            Task::Input(input, _) => Some(input.path.clone()),
            _ => None,
        });
        let implementations = jobs.iter().flat_map(|job| &job.implementations);
        let by_label = HashMap::<_, _>::from_iter(implementations.map(|own| (own.label().0, own)));
        let programs = by_label.into_values().flat_map(Implementation::files);
        inputs.chain(programs).collect()
    }

    /// What the rows of these jobs will hold.
    pub fn contents(jobs: &[Job], method: &Method) -> Vec<Contents> {
        let choices = Choices::of(method.options.settings);
        let chosen = [
            (!method.threads.is_empty()).then_some(Contents::Threads),
            choices.adjacent.then_some(Contents::Movement),
            choices.paths.then_some(Contents::Count),
            method.by_command.then_some(Contents::Steps),
        ];
        let mut contents: Vec<Contents> = chosen.into_iter().flatten().collect();
        for job in jobs {
            let implementations = job.implementations.iter();
            let counts = implementations.flat_map(|own| own.contents(method.is_counted));
            for part in job.task.contents().iter().chain(counts) {
                if !contents.contains(part) {
                    contents.push(*part);
                }
            }
        }
        contents
    }
}

impl Task {
    /// Each input under its NAME, unless another has the same one.
    pub fn of_inputs(inputs: Vec<Input>) -> Vec<Task> {
        let path_and_name = |input: &Input| {
            let parts = Vec::from_iter(input.name.iter().map(|part| part.to_string_lossy()));
            (input.label(), printable(&parts.join("/")).into_owned())
        };
        let names = InputName::distinct(&Vec::from_iter(inputs.iter().map(path_and_name)));
        let named = inputs.into_iter().zip(names);
        named
            .map(|(input, name)| Task::Input(input, name))
            .collect()
    }

    pub fn text(name: &str, text: &str) -> Task {
        Task::Text(text.into(), InputName::new(name, None))
    }

    pub fn subject(&self) -> Subject {
        match self {
            Task::Trial(trial) => Subject::Trial(*trial),
            Task::Input(_, name) | Task::Text(_, name) => Subject::Input(name.clone()),
            Task::Game { variant, solve } => Subject::Game(WholeGame {
                solve: *solve,
                board: variant.board.to_string(),
                flags: Flags {
                    merged: variant.merged,
                    tokens: variant.tokens.map(|tokens| tokens as u64),
                },
            }),
        }
    }

    /// `None` for a file that was only found, and holds nothing to run.
    pub fn plan(&self, options: &Options, budget: &Budget) -> Result<Option<Plan>, Stop> {
        let (read, is_named) = match self {
            Task::Trial(trial) => return Plan::for_trial(*trial, options.settings).map(Some),
            &Task::Game { variant, solve } => return Ok(Some(Plan::WholeGame { variant, solve })),
            Task::Text(text, _) => (Plan::read(text.as_bytes(), None, budget), true),
            Task::Input(input, _) => {
                let file = input.open();
                let read = file.and_then(|file| Plan::read(file, options.dialect, budget));
                (read, input.named)
            }
        };
        match read {
            Ok(None) if is_named => Err(Stop::failed("it holds no script or game")),
            Ok(plan) => Ok(plan),
            Err(error) => Err(Stop::caused_by(
                Cause::Tool,
                format!("cannot read it: {error}"),
            )),
        }
    }

    fn contents(&self) -> &'static [Contents] {
        match self {
            Task::Trial(Trial { played: 0, .. }) => &[Contents::Grid],
            Task::Trial(_) => &[Contents::Grid, Contents::Played],
            Task::Input(..) | Task::Text(..) => &[Contents::Inputs],
            Task::Game { .. } => &[Contents::Games],
        }
    }
}

impl Implementation {
    /// Those that are `chosen`, or without any all, in the order of the tables.
    pub fn storages(chosen: &[StorageKind]) -> Vec<Implementation> {
        let all = StorageKind::ALL.iter().copied();
        let wanted = all.filter(|storage| chosen.is_empty() || chosen.contains(storage));
        wanted.map(Implementation::Storage).collect()
    }

    pub fn program(program: Program) -> Implementation {
        Implementation::Program(UserProgram::new(program, None).into())
    }

    /// Builds the program in a folder or a C++ file.
    pub fn built(
        label: &str,
        path: &Path,
        recipe: &Recipe,
    ) -> Result<Implementation, build::Error> {
        let built = UserProgram::build(label, path, recipe)?;
        Ok(Implementation::Program(built.into()))
    }

    /// A program that has been built already, with a second build that counts.
    pub fn counted_by(program: Program, counting: CountingBuild) -> Implementation {
        Implementation::Program(UserProgram::new(program, Some(counting)).into())
    }

    /// Whether its work is counted without Valgrind.
    pub fn counts_itself(&self) -> bool {
        matches!(self, Implementation::Program(own) if own.counting.is_some())
    }

    /// The user's files that it is made of.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Implementation::Program(own) => own.files.clone(),
            _ => Vec::new(),
        }
    }

    pub fn as_program(&self) -> Option<&Program> {
        match self {
            Implementation::Program(own) => Some(&own.program),
            _ => None,
        }
    }

    /// Its name in the `storage` column.
    pub fn label(&self) -> Label {
        match self {
            Implementation::Storage(storage) => storage.name().into(),
            Implementation::Engine(engine) => engine.to_string().as_str().into(),
            Implementation::Program(own) => own.program.label.as_str().into(),
        }
    }

    /// Its measurement of a case, before any figure is known.
    pub fn blank(&self) -> Measurement {
        let kind = match self {
            Implementation::Storage(_) => Kind::Storage {
                counters: Counters::default(),
                instructions: None,
            },
            Implementation::Engine(_) => Kind::Engine { instructions: None },
            Implementation::Program(_) => Kind::Program(ProgramCounts::default()),
        };
        Measurement {
            program_hash: self.hash(),
            ..Measurement::new(kind)
        }
    }

    /// Of the user's program, or else of `noughts` itself.
    pub fn hash(&self) -> Option<Checksum> {
        match self {
            Implementation::Program(own) => Some(own.hash),
            _ => Checksum::of_this_program(),
        }
    }

    fn contents(&self, is_counted: bool) -> &'static [Contents] {
        use Contents::{Blocks, Instructions, ProgramCounts, Programs, Storages};
        match (self, is_counted) {
            _ if self.counts_itself() => &[Programs, ProgramCounts, Blocks],
            (Implementation::Storage(_), false) => &[Storages],
            (Implementation::Storage(_), true) => &[Storages, Instructions],
            (Implementation::Engine(_), false) => &[],
            (Implementation::Engine(_), true) => &[Instructions],
            (Implementation::Program(_), false) => &[Programs],
            (Implementation::Program(_), true) => &[Programs, ProgramCounts, Instructions],
        }
    }
}
