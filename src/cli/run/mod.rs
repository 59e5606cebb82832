//! `noughts run`: files and folders of inputs, in parallel.

mod shards;

use std::io::{self, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};

use super::join::{self, SplitJob};
use super::options::{self, ScriptArgs, SelectArgs};
use super::{Context, Exit, terminal};
use crate::batch::{self, Batch, Console, Destination, Folder, Input, Record, Status};
use crate::output::diagram::Style;
use crate::output::table::grouped;
use crate::script::Options;
use crate::system::files::{Origin, OutputFolder, Writer, is_dash};

const EXAMPLES: &str = "\
Examples:
  noughts run game.txt                           print one input's output
  noughts run inputs/ --out out/                 write NAME.out, NAME.err and summary.csv
  noughts run inputs/ --out out/ --diagrams svg  also draw each print_graph";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Input files, and folders to search for *.txt, *.in and *.hw8; - is stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write NAME.out, NAME.err and summary.csv here, instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw the k-th print_graph, or a Sheet 10 game's final grid, as NAME.k.svg or NAME.k.dot
    #[arg(long, value_name = "STYLE", requires = "out")]
    diagrams: Option<Style>,
    #[command(flatten)]
    script: ScriptArgs,
    #[command(flatten)]
    select: SelectArgs,
}

pub fn run(mut args: Args, context: &Context) -> anyhow::Result<Exit> {
    args.out.take_if(|out| is_dash(out));
    anyhow::ensure!(
        args.diagrams.is_none() || args.out.is_some(),
        "--diagrams needs a folder for --out, and - is stdout"
    );
    let options = args.script.options()?;
    let matching = args.select.matching(&args.paths)?;
    // Both depend on all the shards, whose results are meant to be put together.
    let headers = matching.len() > 1;
    let job = SplitJob::new(
        format!("{options:?} {:?}", args.diagrams),
        matching.iter().map(Input::label),
    );
    if args.out.is_some() && args.select.shard.is_some() {
        batch::ensure_distinct_names(&matching)?;
    }
    let inputs = args.select.sharded(matching);
    if inputs.is_empty() {
        return Ok(args.select.nothing_selected());
    }
    if args.select.list {
        return options::list(&inputs);
    }
    let out = args.open_output(&inputs)?;
    let destination = match &out {
        Some(out) => Destination::Folder(Folder::claim(out, "".as_ref(), args.diagrams, &inputs)?),
        None => Destination::Console { headers },
    };
    if !args.select.join.is_empty() {
        let exit = shards::join(&inputs, &job, &args.select.join, destination)?;
        return args.finish(out.as_ref(), exit);
    }
    if let Some(out) = &out {
        join::forget_shard(out, args.select.shard)?;
    }
    let records = run_batch(&inputs, options, destination, context)?;
    if let (Some(out), Some(shard)) = (&out, args.select.shard) {
        job.save(shard, (), out)?;
    }
    let exit = exit(records.iter().map(|record| record.status));
    if exit == Exit::NothingToDo {
        terminal::error(
            "nothing to run: no file that was found is an HW8 script or a Sheet 10 game",
        );
    } else if let Some(out) = &args.out {
        terminal::note(format_args!(
            "{}; see {}",
            tally(&records),
            out.join(batch::SUMMARY).display()
        ));
    } else if records.len() > 1 && records.iter().any(|record| record.status != Status::Ok) {
        terminal::note(tally(&records));
    }
    args.finish(out.as_ref(), exit)
}

impl Args {
    /// If an input could not be read, or none could run, the old files may be all that is left of it.
    fn finish(&self, out: Option<&OutputFolder>, exit: Exit) -> anyhow::Result<Exit> {
        if let (Some(out), Exit::Success | Exit::Failed) = (out, exit) {
            out.finish_for(self.paths.iter().filter_map(|path| Origin::of(path)))?;
        }
        Ok(exit)
    }

    /// Only a run of whole folders makes files stale: those of the inputs that are gone from them.
    fn open_output(&self, inputs: &[Input]) -> io::Result<Option<OutputFolder>> {
        let is_whole = self.select.filter.is_empty()
            && self.select.shard.is_none()
            && self.paths.iter().any(|path| path.is_dir());
        let read = inputs.iter().map(|input| &input.path);
        let open = |out: &PathBuf| match is_whole {
            true => OutputFolder::open(out, Writer::Run, read),
            false => OutputFolder::open_part(out, Writer::Run, read),
        };
        self.out.as_ref().map(open).transpose()
    }
}

/// What `run --out` does, for another verb: a record for each input, and the files in the subfolder
/// `below` of `out`.
pub fn into_folder(
    inputs: &[Input],
    options: Options,
    out: &OutputFolder,
    below: &Path,
    context: &Context,
) -> anyhow::Result<Vec<Record>> {
    let folder = Folder::claim(out, below, None, inputs)?;
    run_batch(inputs, options, Destination::Folder(folder), context)
}

fn run_batch(
    inputs: &[Input],
    options: Options,
    destination: Destination,
    context: &Context,
) -> anyhow::Result<Vec<Record>> {
    // Output that scrolls by is its own progress, and a bar would be torn by it.
    let scrolls = matches!(destination, Destination::Console { .. }) && io::stdout().is_terminal();
    let bar = (!scrolls).then(|| terminal::progress_bar(inputs.len() as u64, "inputs"));
    let progress = || bar.iter().for_each(|bar| bar.inc(1));
    let batch = Batch {
        inputs,
        options,
        budget: &context.budget,
        destination,
        progress: &progress,
    };
    Ok(batch.run(Console {
        output: &mut BufWriter::with_capacity(64 << 10, io::stdout()),
        message: &mut |text| terminal::styled(text.trim_end()),
        notice: |status| exit_for(status).into_iter().for_each(Exit::remember),
    })?)
}

fn exit(statuses: impl Iterator<Item = Status>) -> Exit {
    let exits = statuses.filter_map(exit_for);
    exits.max().unwrap_or(Exit::NothingToDo)
}

fn exit_for(status: Status) -> Option<Exit> {
    match status {
        Status::Ok => Some(Exit::Success),
        Status::Errors => Some(Exit::Failed),
        Status::Failed => Some(Exit::Trouble),
        Status::Skipped => None,
    }
}

/// As in `26 inputs: 20 ok, 5 with errors, 1 skipped`.
pub fn tally(records: &[Record]) -> String {
    let kinds = [
        (Status::Ok, "ok"),
        (Status::Errors, "with errors"),
        (Status::Skipped, "skipped"),
        (Status::Failed, "failed"),
    ];
    let parts = kinds.into_iter().filter_map(|(status, words)| {
        let count = records
            .iter()
            .filter(|record| record.status == status)
            .count() as u64;
        (count > 0).then(|| format!("{} {words}", grouped(count)))
    });
    let noun = if records.len() == 1 {
        "input"
    } else {
        "inputs"
    };
    format!(
        "{} {noun}: {}",
        grouped(records.len() as u64),
        parts.collect::<Vec<_>>().join(", ")
    )
}
