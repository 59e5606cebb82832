//! `noughts report`: tables, plots and verdicts from CSV files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use strum::VariantArray;

use super::{Context, Exit, terminal};
use crate::analysis::growth::claims::{Claim, Claims};
use crate::analysis::measure::record::Reader;
use crate::analysis::report::{
    COMPARISON, Document, Item, PAGE, Page, Report, Request, Selection, TableName, listed,
};
use crate::output::table::Format;
use crate::system::files::{OutputFolder, Writer, is_dash, try_output, write_atomically};

const EXAMPLES: &str = "\
Examples:
  noughts report analysis                          write report.html, and print its answers
  noughts report runs --table comparison --format latex
  noughts report runs --table 'comparison n=4' --columns d,nodes,time
  noughts report runs --claim 'create_graph=E*V'   judge a claim of your own
  noughts report runs --update NOTES.md            rewrite the marked regions of a file

Without --table, CSV and JSON hold the table `claims`. Exits 1 if a claim is refuted, if one of your
own cannot be judged, or if a file is stale.";

/// `analyze` prints so many sections of the page whole, and the headings of the others.
const WHOLE_SECTIONS: usize = 2;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder of CSV files from bench, sweep, count and solve; report.html, plots/ and
    /// comparison.* are written here
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// More CSV files, or folders of them, such as those of other shards
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    #[arg(long, value_name = "NAME", conflicts_with_all = ["update", "check"], value_parser = parse_table)]
    #[arg(help = format!("Print this table and write nothing. Words such as 'comparison n=3' narrow it [one of: {}]", listed(TableName::VARIANTS)))]
    table: Option<(TableName, Selection)>,
    /// The table's columns, in this order, such as n,d,nodes,time
    #[arg(long, value_name = "LIST", requires = "table", value_delimiter = ',')]
    columns: Vec<String>,
    /// The storage or program that ratios are over [default: the first in the files]
    #[arg(long, value_name = "LABEL")]
    baseline: Option<String>,
    /// Judge the claims in this TOML file instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// Judge this claim, in n, d, b, V (nodes) and E (links), instead of the built-in ones; it is of
    /// work, or of a counter, time, instructions or memory
    #[arg(long, value_name = "COMMAND[.COUNTER]=EXPRESSION")]
    claim: Vec<Claim>,
    /// Also exit 1 if a built-in claim is inconclusive or has no data
    #[arg(long)]
    strict: bool,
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
    let mut report = read(&paths, claims, context)?;
    if report.is_empty() {
        let folder = args.folder.display();
        terminal::error(format_args!(
            "{folder} holds no rows from bench, sweep or solve"
        ));
        return Ok(Exit::NothingToDo);
    }
    if let Some(label) = &args.baseline {
        report.set_baseline(label.as_str().into())?;
    }
    match (&args.table, &args.check) {
        (Some((name, selection)), _) => {
            print_table(*name, selection.clone(), &args, &report, context)
        }
        (_, Some(file)) => Ok(check(file, &report, args.home())?.max(judge(&report, args.strict))),
        _ => write(&args, &report, context),
    }
}

impl Args {
    /// A file in place of the folder stands for the folder that it is in.
    fn home(&self) -> &Path {
        match self.folder.is_dir() {
            true => &self.folder,
            false => self.folder.parent().unwrap_or(Path::new("")),
        }
    }
}

fn print_table(
    name: TableName,
    mut selection: Selection,
    args: &Args,
    report: &Report,
    context: &Context,
) -> Result<Exit> {
    selection.columns.extend(args.columns.iter().cloned());
    let table = report.table(name, selection)?;
    let has_own_claims = args.claims.is_some() || !args.claim.is_empty();
    let exit = match has_own_claims || args.strict || name == TableName::Claims {
        true => judge(report, args.strict),
        false => Exit::Success,
    };
    if table.rows.is_empty() {
        terminal::error(format_args!(
            "the CSV files hold nothing for the table `{name}`; they give {}",
            Page::of(report).table_names()
        ));
        return Ok(if exit == Exit::Success {
            Exit::NothingToDo
        } else {
            exit
        });
    }
    keep_verdict(print(&table.render(context.format())), exit)
}

fn write(args: &Args, report: &Report, context: &Context) -> Result<Exit> {
    ensure!(
        args.folder.is_dir() || args.folder.is_file() || is_dash(&args.folder),
        "DIR must be a folder or a file in one"
    );
    let mut update = None;
    if let Some(file) = &args.update {
        try_output(file)?;
        update = Some((file, Document::render(file, report, args.home())?));
    }
    let inputs = [&args.folder]
        .into_iter()
        .chain(&args.more)
        .chain(&args.update);
    let out = OutputFolder::open(args.home(), Writer::Report, inputs)?;
    out.claim(
        update
            .iter()
            .flat_map(|(_, document)| &document.plots)
            .map(|(name, _)| name),
    )?;
    let page = save(report, &out)?;
    out.finish()?;
    drop(out);
    if let Some((file, document)) = update {
        // Other documents may have plots here too, so none becomes stale.
        let out = OutputFolder::open_part(args.home(), Writer::Update, [file])?;
        document
            .plots
            .iter()
            .try_for_each(|(name, svg)| out.write(name, svg))?;
        write_atomically(file, &document.text)?;
        document.kept.iter().for_each(terminal::warning);
    }
    let printed = print(&match context.format() {
        format if format.is_for_people() => page.text(format, usize::MAX),
        format => page.table(TableName::Claims).render(format),
    });
    let exit = judge(report, args.strict);
    terminal::note(format_args!(
        "wrote {}; --table prints one of: {}",
        args.home().join(PAGE).display(),
        page.table_names()
    ));
    keep_verdict(printed, exit)
}

fn check(file: &Path, report: &Report, folder: &Path) -> Result<Exit> {
    let document = Document::render(file, report, folder)?;
    document.kept.iter().for_each(terminal::warning);
    if document.stale.is_empty() {
        terminal::note(format_args!("{} is up to date", file.display()));
        return Ok(Exit::Success);
    }
    document.stale.iter().for_each(terminal::error);
    terminal::note("run the same command with --update in place of --check");
    Ok(Exit::Failed)
}

/// Reads the files of a report, and passes on the warnings about them.
fn read(paths: &[PathBuf], claims: Claims, context: &Context) -> Result<Report> {
    let mut reader = Reader::new(context.budget.memory());
    let report = Report::read(paths, claims, &mut reader);
    reader.warnings.iter().for_each(terminal::warning);
    report
}

/// Writes all the report's files, or if one of their names is taken, none.
fn save(report: &Report, out: &OutputFolder) -> io::Result<Page> {
    let page = Page::of(report);
    let files = page.files();
    out.claim(files.iter().map(|(name, _)| name))?;
    for (name, text) in files {
        out.write(name, text)?;
    }
    Ok(page)
}

/// Names each claim that fails.
fn judge(report: &Report, is_strict: bool) -> Exit {
    let failures = report.judgement().failures(is_strict);
    failures.iter().for_each(terminal::error);
    if failures.is_empty() {
        Exit::Success
    } else {
        Exit::Failed
    }
}

/// Does for `analyze` what `report` does: reads `files`, writes the report into `out`, and names
/// each claim that fails.
pub(super) fn publish(
    files: &[PathBuf],
    out: &OutputFolder,
    claims: Claims,
    context: &Context,
) -> Result<(Page, Exit)> {
    let report = read(files, claims, context)?;
    Ok((save(&report, out)?, judge(&report, false)))
}

/// Prints the page's answers. They are for people wherever they go, unless CSV or JSON was asked
/// for: then stdout has the table `data`, and they go to stderr.
pub(super) fn print_answers(
    page: &Page,
    data: TableName,
    folder: &Path,
    context: &Context,
) -> io::Result<()> {
    let format = context.asked_format.unwrap_or(Format::Table);
    if format.is_for_people() {
        print(&page.text(format, WHOLE_SECTIONS))?;
    } else {
        print(&page.table(data).render(format))?;
        page.text(Format::Table, 0).lines().for_each(terminal::note);
    }
    terminal::note(format_args!(
        "The report is in {}",
        folder.join(PAGE).display()
    ));
    Ok(())
}

/// Prints the table `comparison`, and says where its files are.
pub(super) fn print_comparison(page: &Page, folder: &Path, context: &Context) -> io::Result<()> {
    let format = context.asked_format.unwrap_or(Format::Table);
    print(&page.table(TableName::Comparison).render(format))?;
    terminal::note(format_args!(
        "The table is in {}, its plots are in {}, and the report is {}",
        listed(COMPARISON.map(|(name, _)| folder.join(name).display().to_string())),
        folder.join("plots").display(),
        folder.join(PAGE).display()
    ));
    Ok(())
}

fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())
}

/// A gate that is piped into `head` must still fail.
pub(super) fn keep_verdict(printed: io::Result<()>, exit: Exit) -> Result<Exit> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(exit),
    }
}

fn parse_table(text: &str) -> Result<(TableName, Selection)> {
    let Request { item, selection } = text.parse()?;
    match item {
        Item::Table(name) => Ok((name, selection)),
        _ => bail!("that is no table; use {}", listed(TableName::VARIANTS)),
    }
}
