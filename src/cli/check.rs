//! `noughts check`: compares outputs with expected ones, or judges other programs.

use std::collections::HashMap;
use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, bail, ensure};

use super::options::{self, ScriptArgs, SelectArgs};
use super::terminal::{self, ERROR};
use super::{Context, Exit, parse_size};
use crate::batch::{self, Input};
use crate::check::{Comparison, ExpectedFiles, Finding, Judge, Originals, Row, Suite, publish};
use crate::program::{self, Program};
use crate::table::printable;

const EXAMPLES: &str = "\
Examples:
  noughts check tests/                       compare with each NAME.out and NAME.err
  noughts check tests/ --bless               record them
  noughts check tests/ --program ./hw8       judge a program, whatever its ids and wording
  noughts check tests/ --programs 'submissions/*/hw8' --totals --out feedback/";

/// How many failures are shown in full on stderr, for one program and for each of several.
const SHOWN_FOR_ONE: usize = 10;
const SHOWN_FOR_EACH: usize = 1;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Judge this program, which gets each input on stdin (repeatable)
    #[arg(long, value_name = "[LABEL=]CMD")]
    program: Vec<Program>,
    /// Judge every program that matches, such as 'submissions/*/hw8' (repeatable)
    #[arg(long, value_name = "GLOB")]
    programs: Vec<String>,
    /// What must be equal [default: text, or graph for other programs]
    #[arg(long)]
    compare: Option<Comparison>,
    /// The time for one case, such as 500ms or 1m
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_timeout)]
    timeout: Duration,
    /// The most that one case may print [default: 16MB, or more where a right output needs it]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_output: Option<u64>,
    /// Fail a program's other cases unrun after this many timeouts in a row; 0 is never
    #[arg(long, value_name = "N", default_value_t = 3)]
    give_up_after: usize,
    /// Give programs each input as it is, not cleaned up to one command a line
    #[arg(long)]
    raw_input: bool,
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
    /// Write Gradescope's results.json, with a point for each case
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
    let inputs = args.select.sharded(inputs);
    if args.select.list && !inputs.is_empty() {
        return options::list(&inputs);
    }
    let programs = args.programs()?;
    let all_inputs = batch::find(&args.paths);
    let judge = args.judge(&programs, &all_inputs)?;
    let originals = Originals::new(if args.writes_files() {
        &all_inputs
    } else {
        &[]
    });
    args.junit
        .iter()
        .chain(&args.gradescope)
        .try_for_each(|file| originals.ensure_spared(file))?;
    if programs.is_empty() || judge.comparison != Comparison::Graph {
        for orphan in judge.expected.orphans(&args.paths, &all_inputs) {
            terminal::warning(format_args!(
                "{} has no input",
                printable(&orphan.to_string_lossy())
            ));
        }
    }
    if inputs.is_empty() {
        return Ok(args.select.nothing_selected());
    }
    let suite = Suite {
        judge: &judge,
        inputs: &inputs,
        programs: &programs,
        jobs: context.jobs,
        memory: context.budget.memory(),
        fail_fast: args.fail_fast,
        patience: args.give_up_after,
    };
    let rows = run_suite(&suite, args.bless);
    if rows.is_empty() {
        terminal::error("no case to check: none of the files is an HW8 script or a Sheet 10 game");
        return Ok(Exit::NothingToDo);
    }
    args.publish(&rows, &originals, context)
}

fn run_suite<'a>(suite: &Suite<'a>, blessing: bool) -> Vec<Row<'a>> {
    let bar = terminal::progress_bar(suite.cases() as u64, "cases");
    suite.run(&|row| {
        bar.inc(1);
        // Said at once, so that an interrupted run has told of every change.
        if let Some(row) =
            row.filter(|row| blessing && row.finding.passed() && !row.finding.message.is_empty())
        {
            terminal::note(&row.finding.message);
        }
    })
}

impl Args {
    fn writes_files(&self) -> bool {
        self.out.is_some() || self.junit.is_some() || self.gradescope.is_some()
    }

    fn programs(&self) -> anyhow::Result<Vec<Program>> {
        let mut programs = self.program.clone();
        programs.iter().try_for_each(Program::ensure_found)?;
        for pattern in &self.programs {
            let found = program::matching(pattern)
                .with_context(|| format!("--programs '{pattern}' is not a pattern"))?;
            ensure!(!found.is_empty(), "--programs '{pattern}' matches no file");
            programs.extend(found);
        }
        if let Some((_, second)) = first_repeat(&programs, |program| program.label.clone()) {
            bail!(
                "two programs are labelled `{}`; give each its own with LABEL=CMD",
                second.label
            );
        }
        Ok(programs)
    }

    fn judge(&self, programs: &[Program], inputs: &[Input]) -> anyhow::Result<Judge> {
        let default = if programs.is_empty() || self.bless {
            Comparison::Text
        } else {
            Comparison::Graph
        };
        let comparison = self.compare.unwrap_or(default);
        let expected = ExpectedFiles(self.expected.clone());
        if !programs.is_empty() && comparison == Comparison::Graph {
            ensure!(
                !self.bless,
                "--compare graph judges a program without expected files, so there is nothing to --bless"
            );
            if self.expected.is_some() {
                terminal::warning(
                    "--expected is not read: add --compare text or exact to judge a program against files",
                );
            }
        } else if let Some(folder) = self
            .expected
            .as_ref()
            .filter(|folder| !self.bless && !folder.is_dir())
        {
            bail!(
                "--expected {} is not a folder; --bless makes it",
                folder.display()
            );
        }
        if self.bless {
            ensure!(
                programs.len() <= 1,
                "--bless records the output of one program, not of {}",
                programs.len()
            );
            if let Some((first, second)) = first_repeat(inputs, |input| expected.path(input, "out"))
                .filter(|(a, b)| a.path != b.path)
            {
                bail!(
                    "{} and {} would share {}",
                    first.label(),
                    second.label(),
                    expected.path(first, "out").display()
                );
            }
        }
        Ok(Judge {
            options: self.script.options()?,
            comparison,
            expected,
            blessing: self.bless.then(|| Originals::new(inputs)),
            timeout: self.timeout,
            max_output: self.max_output,
            raw_input: self.raw_input,
        })
    }

    /// No failure to write one result costs the others, and a closed pipe does not hide a verdict.
    fn publish(
        &self,
        rows: &[Row],
        originals: &Originals,
        context: &Context,
    ) -> anyhow::Result<Exit> {
        let table = if self.totals {
            publish::totals(rows)
        } else {
            publish::cases(rows)
        };
        let mut written = vec![table.write(BufWriter::new(io::stdout().lock()), context.format())];
        let is_heard =
            !matches!(&written[0], Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        if is_heard {
            self.explain(rows);
        } else {
            written.clear();
        }
        if let Some(file) = &self.junit {
            written.push(originals.write(file, publish::junit(rows)?));
        }
        written.extend(
            self.gradescope
                .iter()
                .map(|file| originals.write(file, publish::gradescope(rows))),
        );
        if let Some(folder) = &self.out {
            written.push(
                publish::feedback(rows)
                    .try_for_each(|(name, page)| originals.write(&folder.join(name), page)),
            );
        }
        let mut exit = rows
            .iter()
            .map(|row| exit_for(&row.finding))
            .max()
            .unwrap_or(Exit::NothingToDo);
        for error in written.into_iter().filter_map(Result::err) {
            terminal::error(error);
            exit = Exit::Trouble;
        }
        Ok(exit)
    }

    fn explain(&self, rows: &[Row]) {
        let has_several = publish::by_program(rows).count() > 1;
        let mut unshown = 0;
        for rows in publish::by_program(rows) {
            let label = if has_several {
                format!("{}: ", printable(rows[0].program))
            } else {
                String::new()
            };
            let mut failures = rows.iter().filter(|row| !row.finding.passed());
            for row in failures.by_ref().take(if has_several {
                SHOWN_FOR_EACH
            } else {
                SHOWN_FOR_ONE
            }) {
                show(&format!("{label}{}", row.input.label()), &row.finding);
            }
            unshown += failures.count();
        }
        if unshown > 0 && self.out.is_none() {
            terminal::note(format_args!(
                "failures not shown in full: {unshown}; --out DIR writes them all"
            ));
        }
        terminal::note(publish::tally(rows));
    }
}

/// Prints a finding on stderr, under the name of its case.
pub(super) fn show(case: &str, finding: &Finding) {
    let detail: String = finding
        .detail
        .iter()
        .map(|line| format!("\n    {line}"))
        .collect();
    terminal::styled(format_args!(
        "{case}: {ERROR}{}:{ERROR:#} {}{detail}",
        finding.verdict.name(),
        finding.message
    ));
}

fn exit_for(finding: &Finding) -> Exit {
    match finding {
        _ if finding.is_trouble => Exit::Trouble,
        _ if finding.passed() => Exit::Success,
        _ => Exit::Failed,
    }
}

fn first_repeat<T, K: Eq + std::hash::Hash>(
    items: &[T],
    key: impl Fn(&T) -> K,
) -> Option<(&T, &T)> {
    let mut seen = HashMap::new();
    items
        .iter()
        .find_map(|item| Some((seen.insert(key(item), item)?, item)))
}

pub(super) fn parse_timeout(text: &str) -> Result<Duration, String> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let timeout = humantime::parse_duration(text).ok().or_else(seconds);
    timeout
        .filter(|timeout| !timeout.is_zero())
        .ok_or("write a time above zero, as in 500ms, 10s or 2m".into())
}
