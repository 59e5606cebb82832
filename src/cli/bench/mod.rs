//! `noughts bench`: its options, and the jobs that they ask for.

mod jobs;
mod runner;
mod shards;
mod stream;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;

use super::boards::Boards;
use super::compare::parse_percent;
use super::join::SplitJob;
use super::options::{AnswerArgs, SelectArgs};
use super::{Context, Exit, terminal};
use crate::analysis::measure::record::{Columns, Meta, Progress, USUAL_SAMPLES, threading};
use crate::analysis::measure::{
    Depths, Implementation, Job, Journal, MOST_SAMPLES, Method, Played, Precision, SEARCH_LIMIT,
    Sizes, Threads, Tokens,
};
use crate::batch::Shard;
use crate::engine::graph::StorageKind;
use crate::engine::sweep::Engine;
use crate::output::table::{Format, printable};
use crate::system::files::{ProtectedInputs, is_dash, is_stream};
use crate::system::process::Program;
use jobs::Wanted;
pub(super) use jobs::{claimed_jobs, ensure_distinct_labels};
pub(super) use runner::{Runner, saving};
use stream::Stream;

/// What `--precision` may spend on one group of workloads without `--budget`.
const PRECISION_TIME: Duration = Duration::from_secs(60);
const GRID_OPTIONS: [&str; 6] = ["sizes", "depths", "merge", "tokens", "played", "boards"];

const EXAMPLES: &str = "\
Examples:
  noughts bench --commands create_graph --sizes 3..4 --depths 1..4 --out runs/bench.csv
  noughts bench --claims --out runs/bench.csv        the grids of the built-in claims
  noughts bench inputs/ --per-command --precision 5  your own inputs, to ±5%
  noughts bench --commands sweep --boards 4x5 --threads 1,2,4
  noughts bench --program mine=./hw8 --instrument --out runs/mine.csv

Then `noughts report runs` makes tables and plots, and `noughts compare` gates on them.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Measure these inputs instead of single commands
    #[arg(value_name = "PATH", conflicts_with_all = GRID_OPTIONS, conflicts_with_all = ["commands", "claims"])]
    paths: Vec<PathBuf>,
    /// Make a case of each command of each input, and not of the whole
    #[arg(long, requires = "paths")]
    per_command: bool,
    /// Measure another program instead of the storages: a source folder, a C++ file or a command (repeatable)
    #[arg(long, value_name = "[LABEL=]CMD")]
    program: Vec<Program>,
    /// Time every program that matches, such as 'submissions/*/hw8' (repeatable)
    #[arg(long, value_name = "GLOB")]
    programs: Vec<String>,
    /// Run --programs with all your rights; otherwise each can open only its own files
    #[arg(long, requires = "programs")]
    unconfined: bool,
    /// Also count instructions under Valgrind, and for a program its functions, peak heap and leaks
    #[arg(long)]
    instrument: bool,
    /// Sides of the board [default: 3..5; small graphs with --instrument; for a program, the cases of `gate`]
    #[arg(long, value_name = "LIST")]
    sizes: Option<Sizes>,
    /// Depths of the graph [default: 1..4]
    #[arg(long, value_name = "LIST")]
    depths: Option<Depths>,
    /// Storages to measure [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    storage: Vec<StorageKind>,
    /// HW8 commands to measure, such as create_graph,place; also sweep and solve [default: all eight]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    commands: Vec<Wanted>,
    /// Merge rotations and flips
    #[arg(long)]
    merge: bool,
    /// Give each side M tokens, or each number of a list [default: none; 3 for the token commands]
    #[arg(long, value_name = "M")]
    tokens: Option<Tokens>,
    /// Let the graph follow this many moves before the command [default: 0]
    #[arg(long, value_name = "LIST")]
    played: Option<Played>,
    /// Boards to sweep or solve, such as 4,4x5 [default: 3x4,4]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    boards: Vec<Boards>,
    /// Engines to sweep or solve them on [default: auto]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    engine: Vec<Engine>,
    /// Measure each case on each of these numbers of threads, in alternation
    #[arg(long, value_name = "LIST")]
    threads: Option<Threads>,
    /// Measure the grids of the built-in claims, or of those in FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = GRID_OPTIONS)]
    claims: Option<Option<PathBuf>>,
    /// Samples of each case. Five or more take at least 12 s in all; fewer are single timings, quick and rough
    #[arg(long, value_name = "N", default_value_t = USUAL_SAMPLES, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_SAMPLES as u64))]
    samples: usize,
    /// Take more samples until each interval is within this, for at most --budget (or 1m) more
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    precision: Option<f64>,
    /// Time for one case, such as 30s [default: no limit; 1m for a program]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    budget: Option<Duration>,
    /// Skip vec-list where its linear search would take more steps (links times nodes) than this
    #[arg(long, value_name = "STEPS", default_value_t = SEARCH_LIMIT, value_parser = parse_limit)]
    search_limit: f64,
    /// Write CSV to this file, and FILE.meta.json beside it, instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Go on from where the same command was interrupted or killed
    #[arg(long, requires = "out")]
    resume: bool,
    /// A name for this run, which `trend` shows
    #[arg(long, value_name = "TEXT", requires = "out")]
    label: Option<String>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    script: AnswerArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let all_jobs = args.jobs(context)?;
    let method = args.method()?;
    // The shards of a run all have the same columns.
    let columns = Columns::for_contents(&Job::contents(&all_jobs, &method));
    let read = Job::files(&all_jobs);
    let protected = ProtectedInputs::new(read.iter().chain(args.claims.iter().flatten()));
    let split_job = shards::split_job(&all_jobs, &method);
    let jobs = args.select.sharded(all_jobs);
    if jobs.is_empty() {
        if args.paths.is_empty() {
            terminal::error("these options select no case");
            return Ok(Exit::NothingToDo);
        }
        return Ok(args.select.nothing_selected());
    }
    if args.select.list {
        let mut out = io::stdout().lock();
        (jobs.iter())
            .try_for_each(|job| writeln!(out, "{}", printable(&job.task.subject().to_string())))?;
        return Ok(Exit::Success);
    }
    if !args.select.join.is_empty() {
        let is_csv = context.asked_format.is_none_or(|own| own == Format::Csv);
        ensure!(
            is_csv,
            "--join always gives CSV, so it cannot take this --format"
        );
        return shards::join(&args, &split_job, &columns, &protected, context);
    }
    let mut runner = Runner::new(method.clone(), context)?;
    let (exit, has_rows) = match args.out.as_deref() {
        None => print(&mut runner, &jobs, columns, context.format())?,
        Some(path) => {
            protected.ensure_spared(path)?;
            let is_csv = context.asked_format.is_none_or(|own| own == Format::Csv);
            ensure!(is_csv, "--out always writes CSV; --format is for stdout");
            let can_resume = !is_stream(path);
            ensure!(
                can_resume || !args.resume,
                "--resume needs --out to be a file"
            );
            if is_dash(path) {
                print(&mut runner, &jobs, columns, Format::Csv)?
            } else {
                let meta = args.meta(&split_job, context);
                let journal = Journal::at(path, meta, columns)?;
                journal.expect(&jobs, &method);
                if args.resume {
                    journal.resume(&jobs, &method, &context.budget)?;
                    let Progress { finished, of, .. } = journal.progress();
                    terminal::note(format_args!("resuming after {finished} of {of} workloads"));
                } else if !journal.is_empty() {
                    terminal::warning(
                        "an earlier run left a journal; this one starts again, since it has no --resume",
                    );
                }
                (runner.record(&jobs, &journal)?, journal.has_rows())
            }
        }
    };
    if !has_rows {
        terminal::error(
            "nothing to measure: no file that was found holds a script or a game to run",
        );
        return Ok(Exit::NothingToDo);
    }
    if args.threads.is_none() {
        threading(&storages(&jobs), context.jobs)
            .into_iter()
            .for_each(terminal::note);
    }
    Ok(exit)
}

impl Args {
    fn method(&self) -> Result<Method> {
        let precision = self.precision.map(|margin| Precision {
            margin,
            time: self.budget.unwrap_or(PRECISION_TIME),
        });
        let threads = self.threads.iter().flat_map(Threads::iter);
        let options = self.script.options()?;
        ensure!(
            !options.board,
            "bench prints no game, so it cannot take --board"
        );
        Ok(Method {
            time: self.budget,
            search_limit: self.search_limit,
            by_command: self.per_command,
            is_counted: self.instrument,
            threads: threads.map(|threads| threads as usize).collect(),
            options,
            ..Method::new(self.samples, precision)
        })
    }

    fn meta(&self, split_job: &SplitJob, context: &Context) -> Meta {
        Meta {
            label: self.label.clone(),
            shard: self.select.shard.map(Shard::numbers),
            job: self.select.shard.map(|_| split_job.checksum),
            ..Meta::current(context.jobs)
        }
    }
}

/// Also says whether there were any rows.
fn print(
    runner: &mut Runner,
    jobs: &[Job],
    columns: Columns,
    format: Format,
) -> Result<(Exit, bool)> {
    let mut stream = Stream::new(format, columns, jobs);
    let mut has_rows = false;
    let exit = runner.each(jobs, &mut |result| {
        has_rows |= !result.cases.is_empty();
        Ok(stream.push(result)?)
    })?;
    if has_rows {
        stream.finish()?;
    }
    Ok((exit, has_rows))
}

fn storages(jobs: &[Job]) -> Vec<StorageKind> {
    let storage = |implementation: &Implementation| match implementation {
        Implementation::Storage(storage) => Some(*storage),
        _ => None,
    };
    jobs.iter()
        .flat_map(|job| &job.implementations)
        .filter_map(storage)
        .collect()
}

pub(super) fn parse_limit(text: &str) -> Result<f64, String> {
    let limit = text.parse().ok().filter(|limit: &f64| *limit >= 0.0);
    limit.ok_or("write a number, such as 1e11".into())
}
