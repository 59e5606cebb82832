//! `noughts report`: tables, plots and verdicts from CSV files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Context, Exit, terminal};
use crate::measure::record::Reader;
use crate::report::{Claim, Claims, Document, Report, Verdict};
use crate::table::Format;

const EXAMPLES: &str = "\
Examples:
  noughts report analysis                         judge the built-in claims, write report.html
  noughts report runs --claim 'create_graph=E*V'  judge a claim of your own
  noughts report runs --format table > README.txt the tables as plain text
  noughts report runs --update NOTES.md           rewrite the marked regions of a file

As CSV or JSON only the verdicts are printed. Exits 1 if a claim is refuted or a file is stale.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder of CSV files from bench, sweep and solve; report.html and plots/ are written here
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// More CSV files, or folders of them, such as those of other shards
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// Judge the claims in this TOML file instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// Judge this claim of work, in n, d, b, V (nodes) and E (links), instead of the built-in ones
    #[arg(long, value_name = "COMMAND=EXPRESSION")]
    claim: Vec<Claim>,
    /// Rewrite the marked regions of this Markdown file
    #[arg(long, value_name = "FILE.md")]
    update: Option<PathBuf>,
    /// Exit 1 if --update would change this file or its plots; write nothing
    #[arg(long, value_name = "FILE.md", conflicts_with = "update")]
    check: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let mut claims = match &args.claims {
        Some(file) => Claims::read(file)?,
        None if args.claim.is_empty() => Claims::shipped()?,
        None => Claims::default(),
    };
    claims.extend(args.claim.iter().cloned());
    let paths = [std::slice::from_ref(&args.folder), &args.more].concat();
    let report = read(&paths, claims, context)?;
    if report.is_empty() {
        let folder = args.folder.display();
        terminal::error(format_args!(
            "{folder} holds no rows from bench, sweep or solve"
        ));
        return Ok(Exit::NothingToDo);
    }
    let own_claims = args.claims.is_some() || !args.claim.is_empty();
    if own_claims && report.findings().is_empty() {
        terminal::error("no case that was measured is covered by the claims");
        return Ok(Exit::NothingToDo);
    }
    // A file in place of the folder is taken to mean the folder that it is in.
    let folder = if args.folder.is_dir() {
        Some(&*args.folder)
    } else {
        args.folder.parent()
    };
    let folder = folder.unwrap_or(Path::new(""));
    if let Some(file) = &args.check {
        return Ok(check(file, &report, folder)?.max(judge(&report)));
    }
    ensure!(
        args.folder.is_dir() || args.folder.is_file(),
        "DIR must be a folder or a file in one"
    );
    let document = args
        .update
        .as_ref()
        .map(|file| Document::render(file, &report, folder));
    let document = document.transpose()?;
    let page = report.write(folder)?;
    document.as_ref().map(Document::save).transpose()?;
    let printed = match context.format() {
        format @ (Format::Csv | Format::Json) => report.verdict_table().write(io::stdout(), format),
        format => io::stdout().write_all(report.text(format).as_bytes()),
    };
    let exit = judge(&report);
    terminal::note(format_args!("wrote {}", page.display()));
    keep_verdict(printed, exit)
}

/// Reads the files of a report, and passes on the warnings about them.
pub(super) fn read(paths: &[PathBuf], claims: Claims, context: &Context) -> Result<Report> {
    let mut reader = Reader::new(context.budget.memory());
    let report = Report::read(paths, claims, &mut reader);
    reader.warnings.iter().for_each(terminal::warning);
    report
}

/// Names each claim that is refuted.
pub(super) fn judge(report: &Report) -> Exit {
    let mut exit = Exit::Success;
    for finding in report
        .findings()
        .iter()
        .filter(|f| f.verdict == Verdict::Refuted)
    {
        terminal::error(format_args!(
            "refuted: the {} of {} on {} ({}) grows as ({})^{:.2}",
            finding.quantity.name(),
            finding.operation.name(),
            finding.label,
            finding.grid,
            finding.expression,
            finding.exponent.map_or(f64::NAN, |fit| fit.estimate),
        ));
        exit = Exit::Failed;
    }
    exit
}

/// A gate that is piped into `head` must still fail.
pub(super) fn keep_verdict(printed: io::Result<()>, exit: Exit) -> Result<Exit> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(exit),
    }
}

fn check(file: &Path, report: &Report, folder: &Path) -> Result<Exit> {
    let document = Document::render(file, report, folder)?;
    if document.stale.is_empty() {
        terminal::note(format_args!("{} is up to date", file.display()));
        return Ok(Exit::Success);
    }
    document.stale.iter().for_each(terminal::error);
    terminal::note("run the same command with --update in place of --check");
    Ok(Exit::Failed)
}
