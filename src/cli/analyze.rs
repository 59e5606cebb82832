//! `noughts analyze`: `run`, `sweep`, `bench` and `report` in one go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, include_dir};

use super::options::ScriptArgs;
use super::{Context, Exit, bench, report, run, sweep, terminal};
use crate::batch::{self, Input, Status};
use crate::files::write_atomically;
use crate::game::{Board, Movement, Variant};
use crate::graph::{StorageKind, forecast};
use crate::measure::{Contender, Method, Operation, Trial};
use crate::report::{Claims, Report};
use crate::table::Format;

/// The samples that need no option.
static SAMPLES: [(&str, Dir); 2] = [
    ("hw8", include_dir!("$CARGO_MANIFEST_DIR/data/samples/hw8")),
    (
        "sheet10",
        include_dir!("$CARGO_MANIFEST_DIR/data/samples/sheet10"),
    ),
];

const QUICK: Method = Method {
    samples: 3,
    time: None,
    search_limit: 1e9,
};
const FULL: Method = Method {
    samples: 5,
    time: None,
    search_limit: bench::SEARCH_LIMIT,
};
/// Without `--full`, graphs that may have more nodes are left out.
const QUICK_NODES: f64 = 250_000.0;

const EXAMPLES: &str = "\
Examples:
  noughts analyze                        the built-in samples; results in analysis/
  noughts analyze inputs/ --out results  your own inputs
  noughts analyze --full                 all eight commands and larger graphs, in a few minutes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Input files and folders [default: built-in samples, copied to DIR/samples]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where outputs/, sweep.csv, bench.csv and report.html go
    #[arg(long, value_name = "DIR", default_value = "analysis")]
    out: PathBuf,
    /// Measure every command on the whole grid of the claims, as REPORT.md does
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    script: ScriptArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let options = args.script.options()?;
    let [outputs, sweeps, measurements] =
        ["outputs", "sweep.csv", "bench.csv"].map(|name| args.out.join(name));
    let inputs = inputs(&args)?;
    let records = run::into_folder(&inputs, options, &outputs, context)?;
    if records
        .iter()
        .all(|record| record.status == Status::Skipped)
    {
        terminal::error("no input found: folders are searched for *.txt, *.in and *.hw8");
        return Ok(Exit::NothingToDo);
    }
    let failed = |record: &batch::Record| record.status == Status::Failed;
    if records.iter().all(failed) {
        // Going on would push the errors off the screen.
        return Ok(Exit::Trouble);
    }
    let unreadable = records.iter().any(failed);
    terminal::note(format_args!(
        "run: {}; see {}",
        run::tally(&records),
        outputs.display()
    ));

    let games = games(args.full)?;
    write_atomically(&sweeps, sweep::table(&games, context)?.render(Format::Csv))?;
    terminal::note(format_args!(
        "sweep: {} whole games; see {}",
        games.len(),
        sweeps.display()
    ));

    let claims = Claims::shipped()?;
    let storages: Vec<_> = StorageKind::ALL
        .iter()
        .copied()
        .map(Contender::Storage)
        .collect();
    let jobs = bench::claimed_jobs(&claims, &storages, |trial| args.full || is_quick(trial));
    let method = if args.full { FULL } else { QUICK };
    let run = bench::Run {
        method,
        out: Some(&measurements),
        announces_skips: false,
    };
    let measured = run.measure(&jobs, context)?;
    terminal::note(format_args!(
        "bench: {} workloads; see {}",
        jobs.len(),
        measurements.display()
    ));

    let report = report::read(&[sweeps, measurements], claims, context)?;
    let page = report.write(&args.out)?;
    let exit = report::judge(&report).max(measured);
    let exit = if unreadable { Exit::Trouble } else { exit };
    report::keep_verdict(conclude(&report, &page, context), exit)
}

fn inputs(args: &Args) -> Result<Vec<Input>> {
    if !args.paths.is_empty() {
        return Ok(batch::find(&args.paths));
    }
    let folder = args.out.join("samples");
    for (name, samples) in &SAMPLES {
        for file in samples.files() {
            let is_input = |end| file.path().extension().is_some_and(|found| found == end);
            // Those that test refusals would greet a newcomer with errors.
            let is_clean = !samples.contains(file.path().with_extension("err"));
            let copy = folder.join(name).join(file.path());
            // A sample that the user has edited is an input like any other, and stays.
            if ["txt", "in"].into_iter().any(is_input) && is_clean && !copy.exists() {
                write_atomically(&copy, file.contents())?;
            }
        }
    }
    Ok(batch::find(&[folder]))
}

/// The games that are swept, all to their end.
fn games(full: bool) -> Result<Vec<(Variant, Option<usize>)>> {
    let mut games = Vec::new();
    let boards = [(2, 2), (3, 3), (3, 4), (4, 4), (4, 5)];
    for (rows, cols) in boards.into_iter().take(if full { 5 } else { 4 }) {
        let plain = Variant::new(Board::new(rows, cols, rows)?);
        games.push(plain);
        if rows == cols {
            games.push(Variant {
                merged: true,
                ..plain
            });
        }
        if (rows, cols) == (3, 3) {
            let movements = [Movement::Anywhere, Movement::Adjacent];
            games.extend(movements.map(|movement| Variant {
                tokens: Some(3),
                movement,
                ..plain
            }));
        }
    }
    Ok(games.into_iter().map(|game| (game, None)).collect())
}

fn is_quick(trial: &Trial) -> bool {
    let nodes = Board::square(trial.n as usize)
        .map(|board| forecast(&Variant::new(board), 0, trial.d, StorageKind::Compact).nodes);
    trial.operation == Operation::CreateGraph && nodes.is_ok_and(|nodes| nodes <= QUICK_NODES)
}

/// The headline is for people wherever it goes, unless a format was asked for.
fn conclude(report: &Report, page: &Path, context: &Context) -> io::Result<()> {
    let format = context.asked_format.unwrap_or(Format::Table);
    let ending = format!(
        "{}\nThe report is in {}",
        report.summary().concat(),
        page.display()
    );
    let mut out = io::stdout().lock();
    if matches!(format, Format::Csv | Format::Json) {
        report.headline().write(out, format)?;
        terminal::note(ending);
        return Ok(());
    }
    writeln!(
        out,
        "\ncreate_graph as the graph grows (median time ± median deviation)\n"
    )?;
    writeln!(out, "{}\n{ending}", report.headline().render(format))
}
