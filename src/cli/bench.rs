//! `noughts bench`: its options, and the list of cases that they ask for.

mod runner;
mod sink;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::options::SelectArgs;
use super::{Context, Exit, terminal};
use crate::graph::StorageKind;
use crate::measure::{Block, Contender, Depths, Machine, Method, Operation, Sizes, Tokens, Trial};
use crate::program::Program;
use crate::report::Claims;
use crate::table::printable;
pub(super) use runner::{Job, Run, Subject};

/// About three seconds a sample.
pub(super) const SEARCH_LIMIT: f64 = 1e10;
const GRID_OPTIONS: [&str; 4] = ["sizes", "depths", "merge", "tokens"];

const EXAMPLES: &str = "\
Examples:
  noughts bench --commands create_graph --sizes 3..4 --depths 1..4 --out runs/bench.csv
  noughts bench --claims --out runs/bench.csv     the grids of the built-in claims
  noughts bench inputs/ --storage hash,compact    whole inputs of your own
  noughts bench --program old=./a.out --program new=./b.out --out runs/programs.csv

Then `noughts report runs` makes tables and plots, and `noughts compare` gates on them.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Measure these inputs, each as a whole, instead of single commands
    #[arg(value_name = "PATH", conflicts_with_all = GRID_OPTIONS, conflicts_with_all = ["commands", "claims"])]
    paths: Vec<PathBuf>,
    /// Time another program as a process, instead of the storages (repeatable)
    #[arg(long, value_name = "[LABEL=]CMD")]
    program: Vec<Program>,
    /// Sides of the board
    #[arg(long, value_name = "LIST", default_value = "3..5")]
    sizes: Sizes,
    /// Depths of the graph
    #[arg(long, value_name = "LIST", default_value = "1..4")]
    depths: Depths,
    /// Storages to measure [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    storage: Vec<StorageKind>,
    /// HW8 commands to measure, such as create_graph,place [default: all eight]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    commands: Vec<Operation>,
    /// Merge rotations and flips
    #[arg(long)]
    merge: bool,
    /// Give each side M tokens, or each number of a list [default: none; 3 for the token commands]
    #[arg(long, value_name = "M")]
    tokens: Option<Tokens>,
    /// Measure the grids of the built-in claims, or of those in FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = GRID_OPTIONS)]
    claims: Option<Option<PathBuf>>,
    /// Timed samples of each case
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    samples: u32,
    /// Time for one case, such as 30s [default: no limit; 1m for a program]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    budget: Option<Duration>,
    /// Skip vec-list where the predicted links times nodes exceed this
    #[arg(long, value_name = "STEPS", default_value_t = SEARCH_LIMIT, value_parser = parse_limit)]
    search_limit: f64,
    /// Write CSV to this file, and FILE.meta.json beside it, instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let jobs = args.select.sharded(args.jobs()?);
    if jobs.is_empty() {
        if args.paths.is_empty() {
            terminal::error("these options select no case");
            return Ok(Exit::NothingToDo);
        }
        return Ok(args.select.nothing_selected());
    }
    if args.select.list {
        let mut out = io::stdout().lock();
        jobs.iter()
            .try_for_each(|job| writeln!(out, "{}", printable(&job.workload().to_string())))?;
        return Ok(Exit::Success);
    }
    let method = Method {
        samples: args.samples,
        time: args.budget,
        search_limit: args.search_limit,
    };
    let run = Run {
        method,
        out: args.out.as_deref(),
        announces_skips: true,
    };
    let exit = run.measure(&jobs, context)?;
    let is_compact =
        |contender: &Contender| matches!(contender, Contender::Storage(StorageKind::Compact));
    if jobs.iter().any(|job| job.contenders.iter().any(is_compact)) {
        terminal::note(Machine::current(context.jobs).threading());
    }
    Ok(exit)
}

impl Args {
    fn jobs(&self) -> Result<Vec<Job>> {
        let contenders = self.contenders()?;
        let job = |subject| Job {
            subject,
            contenders: contenders.clone(),
        };
        if !self.paths.is_empty() {
            let inputs = self.select.matching(&self.paths)?;
            self.protect(inputs.iter().map(|input| &input.path))?;
            return Ok(inputs.into_iter().map(Subject::Input).map(job).collect());
        }
        ensure!(
            self.select.filter.is_empty(),
            "--filter selects among inputs; use --commands here"
        );
        let commands = if self.commands.is_empty() {
            &Operation::ALL[..]
        } else {
            &self.commands
        };
        if let Some(file) = &self.claims {
            self.protect(file)?;
            let claims = file.as_deref().map_or_else(Claims::shipped, Claims::read)?;
            return Ok(claimed_jobs(&claims, &contenders, |trial| {
                commands.contains(&trial.operation)
            }));
        }
        let block = Block {
            sizes: self.sizes.clone(),
            depths: self.depths.clone(),
            merged: self.merge,
            tokens: self.tokens.clone(),
        };
        let trials: BTreeSet<Trial> = commands
            .iter()
            .flat_map(|command| block.trials(*command))
            .take(Claims::MOST_TRIALS + 1)
            .collect();
        ensure!(
            trials.len() <= Claims::MOST_TRIALS,
            "that is over {} cases",
            Claims::MOST_TRIALS
        );
        Ok(trials.into_iter().map(Subject::Trial).map(job).collect())
    }

    fn contenders(&self) -> Result<Vec<Contender>> {
        let all = self.storage.is_empty() && self.program.is_empty();
        let storages = StorageKind::ALL
            .iter()
            .copied()
            .filter(|kind| all || self.storage.contains(kind));
        let programs = self.program.iter().cloned().map(Contender::Program);
        let contenders: Vec<_> = storages.map(Contender::Storage).chain(programs).collect();
        let mut labels = BTreeSet::new();
        for label in contenders.iter().map(Contender::label) {
            ensure!(
                labels.insert(label.clone()),
                "`{label}` is named twice; write --program LABEL=CMD"
            );
        }
        Ok(contenders)
    }

    /// Refuses an `--out` that would replace one of `inputs`.
    fn protect<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Some(out) = self.out.as_ref().and_then(|out| out.canonicalize().ok()) else {
            return Ok(());
        };
        let clash = inputs
            .into_iter()
            .any(|input| input.canonicalize().is_ok_and(|path| path == out));
        ensure!(!clash, "--out {} is one of the inputs", out.display());
        Ok(())
    }
}

/// The `wanted` trials of the claims' grids, each with the contenders that a claim tests on it.
pub(super) fn claimed_jobs(
    claims: &Claims,
    contenders: &[Contender],
    wanted: impl Fn(&Trial) -> bool,
) -> Vec<Job> {
    let mut jobs: BTreeMap<Trial, Vec<Contender>> = BTreeMap::new();
    for contender in contenders {
        for trial in claims
            .trials_for(&contender.label())
            .into_iter()
            .filter(&wanted)
        {
            jobs.entry(trial).or_default().push(contender.clone());
        }
    }
    let job = |(trial, contenders)| Job {
        subject: Subject::Trial(trial),
        contenders,
    };
    jobs.into_iter().map(job).collect()
}

fn parse_limit(text: &str) -> Result<f64, String> {
    let limit = text.parse().ok().filter(|limit: &f64| *limit >= 0.0);
    limit.ok_or("write a number, such as 1e11".into())
}
