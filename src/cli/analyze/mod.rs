//! `noughts analyze`: it chooses workloads, and then does what `bench` and `report` do.

pub mod growing_grid;
mod inputs;
mod programs;
mod storages;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::bench::{Runner, parse_limit};
use super::options::{AnswerArgs, find_inputs};
use super::{Context, Exit, report, terminal};
use crate::analysis::growth::claims::Claims;
use crate::analysis::measure::record::{Columns, Contents, Meta, Operation, Survey, USUAL_SAMPLES};
use crate::analysis::measure::{Block, Depths, Job, Journal, Method, Precision, Sizes, Task};
use crate::analysis::report::{COMPARISON, PAGE, TableName};
use crate::engine::graph::StorageKind;
use crate::output::units::counted;
use crate::script::Options;
use crate::system::files::{OutputFolder, Writer};
use crate::system::process::Program;

/// The file of the cases on a grid.
const GRID_FILE: &str = "bench.csv";

const FULL_PRECISION: Precision = Precision {
    margin: 0.08,
    time: Duration::from_secs(15),
};

const EXAMPLES: &str = "\
Examples:
  noughts analyze                                   compare the storages; results in analysis/
  noughts analyze --sizes 3..6 --depths 1..4 --storage vec-list,hash
                                                    one table of their times and memory
  noughts analyze inputs/ --out results             where your own inputs spend time and memory
  noughts analyze hw8/                              the Big-O costs of the C++ program in a folder
  noughts analyze --program list/ --program map/    the same for two, and what changed";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Input files and folders, or a folder of source code [default: built-in samples, copied to DIR/samples]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the outputs, the CSV files and report.html go
    #[arg(long, value_name = "DIR", default_value = "analysis")]
    out: PathBuf,
    /// Find the cost of each command of this HW8 program: a source folder, a C++ file or a command (repeatable)
    #[arg(long, value_name = "[LABEL=]CMD")]
    program: Vec<Program>,
    /// Make a table of the boards with these sides, such as 3..6 [default with --depths: 3..5]
    #[arg(long, value_name = "LIST")]
    sizes: Option<Sizes>,
    /// Make a table of the graphs with these depths [default with --sizes: 1..4]
    #[arg(long, value_name = "LIST")]
    depths: Option<Depths>,
    /// Storages to compare [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    storage: Vec<StorageKind>,
    /// Skip vec-list where its linear search would take more steps (links times nodes) than this
    /// [default: 1e10; 1e9 on the built-in grids without --full]
    #[arg(long, value_name = "STEPS", value_parser = parse_limit)]
    search_limit: Option<f64>,
    /// Measure longer and more exactly; without a table's options, on all the grids of REPORT.md
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    script: AnswerArgs,
}

/// One run of `analyze`, and what it has written so far.
struct Analysis<'a> {
    args: &'a Args,
    options: Options,
    context: &'a Context,
    out: &'a OutputFolder,
    /// The CSV files that the report is made from.
    files: Vec<PathBuf>,
    exit: Exit,
}

pub fn run(mut args: Args, context: &Context) -> Result<Exit> {
    args.find_sources(context);
    let programs = super::source::implementations(&args.program)?;
    let inputs = find_inputs(&args.paths, &[]);
    let read = inputs.iter().map(|input| input.path.clone());
    let read = read.chain(programs.iter().flat_map(|own| own.files()));
    let options = args.script.options()?;
    let out = OutputFolder::open(&args.out, Writer::Analyze, read)?;
    let mut analysis = Analysis {
        args: &args,
        options,
        context,
        out: &out,
        files: Vec::new(),
        exit: Exit::Success,
    };
    analysis.out.claim([PAGE])?;
    analysis.out.claim(COMPARISON.map(|(name, _)| name))?;
    analysis.claim_measurements(&[GRID_FILE])?;
    let mut own_inputs = None;
    if !args.paths.is_empty() {
        own_inputs = analysis.run_inputs(inputs)?;
        if own_inputs.is_none() {
            return Ok(analysis.exit);
        }
    }
    let claims = if args.program.is_empty() {
        analysis.measure_storages(own_inputs)?
    } else {
        analysis.measure_programs(&programs, own_inputs)?;
        Claims::default()
    };
    analysis.conclude(claims)
}

impl Args {
    /// `create_graph` on the sizes and depths that the user asked for, if any.
    fn table(&self) -> Option<Vec<Task>> {
        if self.sizes.is_none() && self.depths.is_none() {
            return None;
        }
        let block = Block::plain(self.sizes.clone(), self.depths.clone());
        let trials = block.trials(Operation::CreateGraph);
        Some(trials.map(Task::Trial).collect())
    }
}

impl<'a> Analysis<'a> {
    fn method(&self) -> Method {
        let method = match self.args.full {
            true => Method::new(USUAL_SAMPLES, Some(FULL_PRECISION)),
            false => Method::brief(),
        };
        Method {
            options: self.options,
            search_limit: self.args.search_limit.unwrap_or(method.search_limit),
            ..method
        }
    }

    /// Fails before any work is done if somebody else's file has one of these names.
    fn claim_measurements(&self, names: &[&str]) -> Result<()> {
        let metas = names.iter().map(|name| Meta::path_beside(Path::new(name)));
        self.out
            .claim(names.iter().map(PathBuf::from).chain(metas))?;
        Ok(())
    }

    /// Does what `bench --out` does, into the file of the grid.
    fn bench(&mut self, jobs: &[Job], method: Method) -> Result<()> {
        let journal = self.journal(GRID_FILE, &Job::contents(jobs, &method), None)?;
        journal.expect(jobs, &method);
        let mut runner = Runner::new(method, self.context)?.quiet();
        self.exit = self.exit.max(runner.record(jobs, &journal)?);
        self.add_to_report(&journal);
        Ok(())
    }

    /// For a file of measurements in the folder.
    fn journal(
        &self,
        name: &str,
        contents: &[Contents],
        survey: Option<Survey>,
    ) -> Result<Journal<'a>> {
        let meta = Meta {
            survey,
            ..Meta::current(self.context.jobs)
        };
        let columns = Columns::for_contents(contents);
        Journal::unnamed(name.as_ref(), Some(self.out), meta, columns)
    }

    /// A journal without rows has written no file.
    fn add_to_report(&mut self, journal: &Journal) {
        if journal.has_rows() {
            let workloads = counted(journal.progress().finished, "workload");
            let path = journal.path();
            terminal::note(format_args!("bench: {workloads}; see {}", path.display()));
            self.files.push(path);
        }
    }

    /// Does what `report` does, and prints the answers.
    fn conclude(self, claims: Claims) -> Result<Exit> {
        let (report, exit) = report::publish(&self.files, self.out, claims, self.context)?;
        self.out.finish()?;
        let folder = self.out.path();
        let data = match self.args.program.is_empty() {
            true => TableName::Comparison,
            false => TableName::Costs,
        };
        let printed = match self.args.table() {
            Some(_) => report::print_comparison(&report, folder, self.context),
            None => report::print_answers(&report, data, folder, self.context),
        };
        report::keep_verdict(printed, exit.max(self.exit))
    }
}
