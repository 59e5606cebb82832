//! `noughts check`: compares outputs with expected ones, or judges other programs.

mod programs;
mod results;
mod shard;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, bail};

use super::options::{self, ScriptArgs, SelectArgs};
use super::terminal;
use super::{Context, Exit, parse_size};
use crate::batch::{self, Input};
use crate::budget::interrupt;
use crate::judge::check::{
    Candidate, CaseResult, Comparison, ExpectedFiles, Judge, Suite, Verdict, Words,
};
use crate::script::decode_lines;
use crate::system::files::{Origin, ProtectedInputs, read_file_within};
use crate::system::process::Program;
use crate::system::process::valgrind::Valgrind;
use programs::Programs;
use results::Results;
pub(super) use results::show;

const EXAMPLES: &str = "\
Examples:
  noughts check tests/                       compare with each NAME.out and NAME.err
  noughts check tests/ --bless               record them
  noughts check tests/ --program ./hw8       judge a program, whatever its ids and wording
  noughts check tests/ --programs 'submissions/*/hw8' --totals --out feedback/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("judged").args(["program", "programs"]).multiple(true))]
pub struct Args {
    /// Input files, and folders to search for *.txt, *.in and *.hw8
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of NAME.out and NAME.err [default: beside each input]
    #[arg(long, value_name = "DIR")]
    expected: Option<PathBuf>,
    /// Rewrite the expected files that are missing or differ
    #[arg(long)]
    bless: bool,
    /// Judge this program: a source folder, a C++ file or a command. It gets each input on stdin (repeatable)
    #[arg(long, value_name = "[LABEL=]CMD")]
    program: Vec<Program>,
    /// Judge every program that matches, such as 'submissions/*/hw8' (repeatable)
    #[arg(long, value_name = "GLOB")]
    programs: Vec<String>,
    /// Run --programs with all your rights; otherwise each can open only its own files
    #[arg(long, requires = "programs")]
    unconfined: bool,
    /// What must be equal [default: text, or graph for other programs]
    #[arg(long)]
    compare: Option<Comparison>,
    /// The time for one case, such as 500ms or 1m
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_timeout)]
    timeout: Duration,
    /// The most that one case may print [default: 16MB, or more where a right output needs it]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_output: Option<u64>,
    /// Fail a program's other cases in a folder, without running them, after this many timeouts in a row; 0 is never
    #[arg(long, value_name = "N", default_value_t = 3, requires = "judged")]
    give_up_after: usize,
    /// Give programs each input as it is, not cleaned up to one command a line
    #[arg(long, requires = "judged")]
    raw_input: bool,
    /// Give each run an empty working folder of its own
    #[arg(long, requires = "judged")]
    scratch: bool,
    /// Fail a program that exits with another code
    #[arg(long, value_name = "N", requires = "judged")]
    expect_exit: Option<u8>,
    /// Run each passing case again under Valgrind, and fail a program that does not free its memory
    #[arg(long, requires = "judged")]
    leaks: bool,
    /// More wordings, in TOML: lists of phrases for x_wins, o_wins, draw, links_from and links_to
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Stop at the first case that does not pass
    #[arg(long)]
    fail_fast: bool,
    /// Print a row for each program and folder, not for each case
    #[arg(long)]
    totals: bool,
    /// Write each program's failures in full to DIR/LABEL.md
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json, with a point for each case; with several programs, a file each
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    script: ScriptArgs,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let inputs = args.select.matching(&args.paths)?;
    if args.expected.is_some() || args.out.is_some() {
        batch::ensure_distinct_names(&inputs)?;
    }
    let labels = Vec::from_iter(inputs.iter().map(Input::label));
    let inputs = args.select.sharded(inputs);
    if args.select.list && !inputs.is_empty() {
        return options::list(&inputs);
    }
    let programs = Programs::of(&args)?;
    let candidates = &programs.candidates[..];
    let all_inputs = batch::find(&args.paths);
    let mut read = args.files_read(&all_inputs, candidates);
    let judge = args.judge(candidates, &all_inputs, &read)?;
    if inputs.is_empty() {
        return Ok(args.select.nothing_selected());
    }
    for input in &all_inputs {
        read.extend(["out", "err"].map(|end| judge.expected.path(input, end)));
    }
    let results = Results::prepare(&args, candidates, &read, context.format())?;
    // What another run did to a shared folder must not be recorded.
    let takes_turns = args.bless && !args.scratch && !candidates.is_empty();
    let suite = Suite {
        judge: &judge,
        inputs: &inputs,
        candidates,
        jobs: if takes_turns { 1 } else { context.jobs },
        memory: context.budget.memory(),
        fail_fast: args.fail_fast,
        patience: args.give_up_after,
    };
    let job = shard::job(&suite, &labels);
    let rows = match &args.select.join[..] {
        [] => run_suite(&suite, &results),
        shards => shard::join(&suite, &job, shards)?,
    };
    if let (Some(shard), Some(out)) = (args.select.shard, results.folder()) {
        shard::save(&rows, &job, shard, out)?;
    }
    if rows.is_empty() {
        terminal::error("no case to check: none of the files is an HW8 script or a Sheet 10 game");
        return Ok(Exit::NothingToDo);
    }
    if !args.fail_fast {
        name_skipped(&inputs, &rows);
    }
    let mut exit = results.publish(&rows);
    if let Some(out) = results.folder() {
        out.finish_for([Origin::of_search(&args.programs)])?;
    }
    if args.select.filter.is_empty() {
        exit = exit.max(name_orphans(&judge, candidates, &args.paths, &all_inputs));
    }
    programs.errors.iter().for_each(terminal::error);
    Ok(programs.errors.first().map_or(exit, |_| Exit::Trouble))
}

fn name_skipped(inputs: &[Input], rows: &[CaseResult]) {
    const MOST_NAMED: usize = 5;
    let judged = HashSet::<_>::from_iter(rows.iter().map(|row| &row.input.path));
    let skipped = Vec::from_iter(inputs.iter().filter(|input| !judged.contains(&input.path)));
    let mut names = Vec::from_iter(skipped.iter().take(MOST_NAMED).map(|input| input.label()));
    if skipped.len() > MOST_NAMED {
        names.push(format!("and {} more", skipped.len() - MOST_NAMED));
    }
    if !names.is_empty() {
        terminal::note(format_args!("nothing to run in {}", names.join(", ")));
    }
}

/// An expected output with no input is a case that was not judged. Where expected files are not read,
/// one counts only beside a file that could be its input.
fn name_orphans(judge: &Judge, programs: &[Candidate], paths: &[PathBuf], all: &[Input]) -> Exit {
    let are_read = programs.is_empty() || judge.comparison != Comparison::Graph;
    let mut exit = Exit::Success;
    for orphan in judge.expected.orphans(paths, all) {
        let advice = match namesake(&orphan) {
            Some(file) => format!("give {} the ending .txt or .in", file.display()),
            None if are_read => "restore the input, or delete this file".to_owned(),
            None => continue,
        };
        terminal::error(format_args!(
            "{} has no input, so its case was not judged; {advice}",
            orphan.display()
        ));
        exit = Exit::NothingToDo;
    }
    exit
}

/// Another file whose name differs only in its ending, unless that is the `NAME.err`.
fn namesake(expected: &Path) -> Option<PathBuf> {
    let entries = expected.parent()?.read_dir().ok()?.flatten();
    let is_expected =
        |file: &Path| (file.extension()).is_some_and(|end| end == "out" || end == "err");
    let mut files = entries.map(|entry| entry.path());
    files.find(|own| own.file_stem() == expected.file_stem() && !is_expected(own) && own.is_file())
}

fn run_suite<'a>(suite: &Suite<'a>, results: &Results) -> Vec<CaseResult<'a>> {
    let progress = suite.start();
    let bar = terminal::progress_bar(suite.cases() as u64, "cases");
    let keep = || {
        let rows = suite.rows(&progress);
        if (rows.iter()).any(|row| row.finding.verdict != Verdict::Interrupted) {
            bar.finish_and_clear();
            results.publish(&rows);
        }
    };
    let done = |row: Option<&CaseResult>| {
        bar.inc(1);
        // Said at once, so that an interrupted run has told of every change.
        if let Some(CaseResult { finding, .. }) = row
            && suite.judge.blessing.is_some()
            && finding.passed()
            && !finding.message.is_empty()
        {
            terminal::note(&finding.message);
        }
    };
    interrupt::keeping(keep, || suite.run(&progress, &done));
    suite.rows(&progress)
}

impl Args {
    /// Those that no output may replace, besides the expected files.
    fn files_read(&self, inputs: &[Input], candidates: &[Candidate]) -> Vec<PathBuf> {
        let programs = candidates.iter().flat_map(|candidate| &candidate.program);
        let inputs = inputs.iter().map(|input| input.path.clone());
        (inputs.chain(self.words.clone()))
            .chain(programs.flat_map(Program::files))
            .collect()
    }

    fn judge(
        &self,
        programs: &[Candidate],
        inputs: &[Input],
        read: &[PathBuf],
    ) -> anyhow::Result<Judge> {
        let default = match programs.is_empty() || self.bless {
            true => Comparison::Text,
            false => Comparison::Graph,
        };
        let comparison = self.compare.unwrap_or(default);
        let expected = ExpectedFiles(self.expected.clone());
        if !programs.is_empty() {
            self.ensure_fit_for_programs(comparison)?;
        }
        if self.bless {
            ensure_one_output_each(programs, inputs, &expected)?;
        } else if let Some(folder) = self.expected.as_ref().filter(|own| !own.is_dir()) {
            let folder = folder.display();
            bail!("--expected {folder} is not a folder; --bless makes it");
        }
        Ok(Judge {
            options: self.script.options()?,
            comparison,
            expected,
            blessing: self.bless.then(|| ProtectedInputs::new(read)),
            timeout: self.timeout,
            max_output: self.max_output,
            raw_input: self.raw_input,
            expect_exit: self.expect_exit.map(i32::from),
            forbids_leaks: self.leaks,
            words: read_words(self.words.as_deref())?,
        })
    }

    fn ensure_fit_for_programs(&self, comparison: Comparison) -> anyhow::Result<()> {
        match comparison {
            Comparison::Graph if self.bless => bail!(
                "--compare graph judges a program without expected files, so there is nothing to --bless"
            ),
            Comparison::Graph if self.expected.is_some() => bail!(
                "a program is judged without expected files; add --compare text or exact to use --expected"
            ),
            Comparison::Exact | Comparison::Text if self.words.is_some() => bail!(
                "--words is for reading what a program's output means, so it needs --compare graph"
            ),
            _ if self.leaks => Ok(Valgrind::find().map(drop)?),
            _ => Ok(()),
        }
    }
}

/// For `--bless`, under which one output would replace another.
fn ensure_one_output_each(
    programs: &[Candidate],
    inputs: &[Input],
    expected: &ExpectedFiles,
) -> anyhow::Result<()> {
    if let count @ 2.. = programs.len() {
        bail!("--bless records the output of one program, not of {count}");
    }
    let mut owners = HashMap::new();
    for input in inputs {
        let out = expected.path(input, "out");
        let first = *owners.entry(out.clone()).or_insert(input);
        if first.path != input.path {
            let [first, second] = [first, input].map(Input::label);
            bail!("{first} and {second} would share {}", out.display());
        }
    }
    Ok(())
}

/// A TOML file that somebody wrote by hand.
pub(super) fn read_toml(path: &Path) -> anyhow::Result<String> {
    let bytes = read_file_within(path, 1 << 20)?
        .with_context(|| format!("{} is larger than 1 MB", path.display()))?;
    Ok(decode_lines(&bytes).replace('\u{a0}', " "))
}

pub(super) fn read_words(path: Option<&Path>) -> anyhow::Result<Words> {
    let read = |path: &Path| {
        toml::from_str(&read_toml(path)?)
            .with_context(|| format!("cannot read the wordings in {}", path.display()))
    };
    path.map_or(Ok(Words::default()), read)
}

pub(super) fn parse_timeout(text: &str) -> Result<Duration, String> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let timeout = humantime::parse_duration(text).ok().or_else(seconds);
    timeout
        .filter(|timeout| !timeout.is_zero())
        .ok_or("write a time above zero, as in 500ms, 10s or 2m".into())
}
