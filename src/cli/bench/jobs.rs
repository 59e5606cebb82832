//! The jobs that the options of `bench` come to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::{Args, Runner};
use crate::analysis::growth::claims::Claims;
use crate::analysis::measure::record::{Operation, Trial};
use crate::analysis::measure::{Block, Implementation, Job, Task, program_cases};
use crate::cli::{Context, terminal};
use crate::engine::sweep::Engine;
use crate::game::{Board, Variant};
use crate::judge::check::Words;
use crate::system::process::{self, Program};

/// Sizes and depths. Under Valgrind, even a linear search gets through these in seconds, and they
/// reach far enough to judge a claim in depth.
const SMALL_GRID: [(u64, RangeInclusive<u64>); 2] = [(3, 2..=6), (4, 2..=3)];
/// One case of each other command is enough for a gate.
const SMALL_CASE: [(u64, RangeInclusive<u64>); 1] = [(3, 4..=4)];
const USUAL_BOARDS: [&str; 2] = ["3x4", "4"];

/// One of `--commands`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Command(Operation),
    Game { solve: bool },
}

impl FromStr for Wanted {
    type Err = String;

    fn from_str(word: &str) -> Result<Wanted, String> {
        match word.trim() {
            "sweep" => Ok(Wanted::Game { solve: false }),
            "solve" => Ok(Wanted::Game { solve: true }),
            _ => word
                .parse()
                .map(Wanted::Command)
                .map_err(|why| format!("{why}, sweep or solve")),
        }
    }
}

impl Args {
    pub(super) fn jobs(&self, context: &Context) -> Result<Vec<Job>> {
        let implementations = self.implementations()?;
        let wanted = match (&self.commands[..], &self.boards[..]) {
            ([], []) => Operation::ALL.map(Wanted::Command).into(),
            ([], _) => vec![Wanted::Game { solve: false }],
            (commands, _) => commands.to_vec(),
        };
        let is_wanted = |operation: &Operation| wanted.contains(&Wanted::Command(*operation));
        let commands: Vec<Operation> = Operation::ALL.into_iter().filter(is_wanted).collect();
        let games = self.games(&wanted)?;
        self.ensure_all_options_apply(!commands.is_empty(), !games.is_empty())?;
        let mut jobs = if !self.paths.is_empty() {
            let mut inputs = self.select.matching(&self.paths)?;
            let mut seen = BTreeSet::new();
            inputs.retain(|input| seen.insert(input.path.clone()));
            Job::each(Task::of_inputs(inputs), &implementations)
        } else if let Some(file) = &self.claims {
            let claims = file.as_deref().map_or_else(Claims::shipped, Claims::read)?;
            claimed_jobs(&claims, &implementations, |trial| {
                is_wanted(&trial.operation)
            })
        } else if let Some(programs) = self.programs_without_cases(&implementations) {
            let mut answers = Runner::checker(self.script.options()?, Words::default(), context);
            let tasks = program_cases::for_programs(&programs, &mut answers);
            Job::each(tasks, &implementations)
        } else {
            let trials = self.trials(&commands)?.into_iter();
            Job::each(trials.map(Task::Trial), &implementations)
        };
        jobs.extend(games);
        Ok(jobs)
    }

    /// The programs, if nothing else is measured and no option chooses their cases.
    fn programs_without_cases<'a>(&self, all: &'a [Implementation]) -> Option<Vec<&'a Program>> {
        let has_grid = self.sizes.is_some() || self.depths.is_some() || self.played.is_some();
        let has_rules = self.merge || self.tokens.is_some();
        if has_grid || has_rules || !self.commands.is_empty() {
            return None;
        }
        all.iter().map(Implementation::as_program).collect()
    }

    fn ensure_all_options_apply(&self, has_commands: bool, has_games: bool) -> Result<()> {
        ensure!(
            !self.paths.is_empty() || self.select.filter.is_empty(),
            "--filter selects among inputs; use --commands here"
        );
        ensure!(
            has_games || (self.boards.is_empty() && self.engine.is_empty()),
            "--boards and --engine are for --commands sweep or solve"
        );
        let has_grid = self.sizes.is_some() || self.depths.is_some() || self.played.is_some();
        ensure!(
            has_commands || (!has_grid && self.storage.is_empty()),
            "--sizes, --depths, --played and --storage are for HW8's commands; \
             sweep and solve take --boards and --engine"
        );
        ensure!(
            !has_games || (self.program.is_empty() && self.programs.is_empty()),
            "sweep and solve run on the built-in engines, and cannot go with --program"
        );
        Ok(())
    }

    fn trials(&self, commands: &[Operation]) -> Result<BTreeSet<Trial>> {
        let mut trials = BTreeSet::new();
        for &operation in commands {
            for block in self.grid(operation) {
                let block = Block {
                    merged: self.merge,
                    tokens: self.tokens.clone(),
                    played: self.played.clone().unwrap_or_default(),
                    ..block
                };
                trials.extend(block.trials(operation).take(Claims::MOST_TRIALS + 1));
            }
        }
        let most = Claims::MOST_TRIALS;
        ensure!(trials.len() <= most, "that is over {most} cases");
        Ok(trials)
    }

    /// The sizes and depths for one command.
    fn grid(&self, operation: Operation) -> Vec<Block> {
        if !self.instrument || self.sizes.is_some() || self.depths.is_some() {
            return vec![Block::plain(self.sizes.clone(), self.depths.clone())];
        }
        let grid = match operation == Operation::CreateGraph || !self.commands.is_empty() {
            true => &SMALL_GRID[..],
            false => &SMALL_CASE,
        };
        let block = |(n, depths): (u64, RangeInclusive<u64>)| {
            Block::plain(Some([n].into_iter().collect()), Some(depths.collect()))
        };
        grid.iter().cloned().map(block).collect()
    }

    fn games(&self, wanted: &[Wanted]) -> Result<Vec<Job>> {
        let mut boards: Vec<Board> = (self.boards.iter())
            .flat_map(|boards| boards.0.clone())
            .collect();
        if boards.is_empty() {
            boards = USUAL_BOARDS
                .into_iter()
                .map(str::parse)
                .collect::<Result<_, _>>()?;
        }
        let limits = match &self.tokens {
            Some(tokens) => tokens.iter().map(|m| Some(m as usize)).collect(),
            None => vec![None],
        };
        let movement = self.script.options()?.settings.movement;
        let mut tasks = Vec::new();
        let is_wanted = |&solve: &bool| wanted.contains(&Wanted::Game { solve });
        for solve in [false, true].into_iter().filter(is_wanted) {
            for &board in &boards {
                for &tokens in &limits {
                    let variant = Variant {
                        board,
                        merged: self.merge,
                        tokens,
                        movement,
                    };
                    tasks.push(Task::Game { variant, solve });
                }
            }
        }
        Ok(Job::each(tasks, &self.engines()?))
    }

    fn engines(&self) -> Result<Vec<Implementation>> {
        let mut engines = self.engine.clone();
        engines.dedup();
        ensure!(
            engines.len() == 1 || !engines.contains(&Engine::Auto),
            "--engine auto is one of the others; name those"
        );
        if engines.is_empty() {
            engines.push(Engine::Auto);
        }
        Ok(engines.into_iter().map(Implementation::Engine).collect())
    }

    fn implementations(&self) -> Result<Vec<Implementation>> {
        let mut programs = crate::cli::source::implementations(&self.program)?;
        for pattern in &self.programs {
            let found = process::search(pattern, self.unconfined)?;
            ensure!(
                !found.programs.is_empty(),
                "--programs '{pattern}' matches no file"
            );
            for missing in found.missing {
                terminal::warning(format_args!(
                    "{} is left out: {}",
                    missing.label, missing.reason
                ));
            }
            programs.extend(found.programs.into_iter().map(Implementation::program));
        }
        let mut implementations = Vec::new();
        if programs.is_empty() || !self.storage.is_empty() {
            ensure!(
                !(self.per_command && self.instrument),
                "--per-command with --instrument is for --program; the storages count each command's steps without it"
            );
            implementations = Implementation::storages(&self.storage);
        }
        implementations.extend(programs);
        ensure_distinct_labels(&implementations)?;
        Ok(implementations)
    }
}

pub fn ensure_distinct_labels(implementations: &[Implementation]) -> Result<()> {
    let mut labels = BTreeSet::new();
    for label in implementations.iter().map(Implementation::label) {
        ensure!(
            labels.insert(label.clone()),
            "`{label}` is named twice; write --program LABEL=CMD"
        );
    }
    Ok(())
}

/// The `wanted` trials of the claims' grids, each with the implementations that a claim tests on it.
pub fn claimed_jobs(
    claims: &Claims,
    implementations: &[Implementation],
    wanted: impl Fn(&Trial) -> bool,
) -> Vec<Job> {
    let mut jobs: BTreeMap<Trial, Vec<Implementation>> = BTreeMap::new();
    for implementation in implementations {
        for trial in claims
            .trials_for(&implementation.label())
            .into_iter()
            .filter(&wanted)
        {
            jobs.entry(trial).or_default().push(implementation.clone());
        }
    }
    let job = |(trial, implementations)| Job {
        task: Task::Trial(trial),
        implementations,
    };
    jobs.into_iter().map(job).collect()
}
