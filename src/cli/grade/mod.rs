//! `noughts grade`: builds, checks and scores the submissions of a class.

mod growth;
mod job;
mod results;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context as _, Result, ensure};

use super::{Context, Exit, terminal};
use crate::batch::{self, Next, Shard, share_out};
use crate::budget::interrupt;
use crate::judge::check::Judge;
use crate::judge::grade::marks::read::overrides;
use crate::judge::grade::pages::{self, Graded};
use crate::judge::grade::{
    Cases, Class, Course, DownloadLayout, Grade, Grader, Judging, Roster, Store, Submission,
};
use crate::script::Options;
use crate::system::files::{OutputFolder, Pattern, Writer};
use crate::system::process::{Isolation, Program};
use job::Job;
use results::Results;

const GRADEBOOK: &str = "grades.csv";

const EXAMPLES: &str = "\
Examples:
  noughts grade download.zip --out grades/                    generated cases and the built-in rubric
  noughts grade submissions/ --out grades/ --course sheet10
  noughts grade download.zip --out grades/ --roster class.csv also write upload.csv
  noughts grade --print-rubric > rubric.toml                  edit it, then pass --rubric rubric.toml

The folder --out remembers the rubric, the marks and the roster, and a second run judges only what has changed.
Submissions are confined: they cannot open your files or the network.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A course site's download (zip or folder), or a folder with an entry for each student
    #[arg(required_unless_present = "print_rubric")]
    submissions: Option<PathBuf>,
    /// Where to write grades.csv, index.html, and NAME.md and NAME.json for each submission
    #[arg(long, value_name = "DIR", required_unless_present = "print_rubric")]
    out: Option<PathBuf>,
    /// Which site the download is from [default: recognised from the names in it]
    #[arg(long)]
    layout: Option<DownloadLayout>,
    /// Your own inputs, or folders of them, in place of the generated cases
    #[arg(long, value_name = "PATH", num_args = 1..)]
    cases: Vec<PathBuf>,
    /// Use the generated cases as well as --cases
    #[arg(long)]
    keep_generated: bool,
    /// Points, build commands and overrides, in TOML [default: the course's]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Which assignment it is [default: the rubric's, or else hw8]
    #[arg(long)]
    course: Option<Course>,
    /// Points for the items that are marked by hand: a copy of grades.csv, filled in
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// The site's gradebook export, in CSV; it is written to DIR/upload.csv with the scores
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The start of the heading of the roster's column for the scores [default: Grade, or a new column]
    #[arg(long, value_name = "HEADING")]
    roster_column: Option<String>,
    /// Upload 0 for the students of the roster who have no submission and no score
    #[arg(long)]
    zero_absent: bool,
    /// Judge these submissions, even if they have not changed, and no others (repeatable)
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Pattern>,
    /// Judge only the K-th of N equal parts; a run without --shard then writes the gradebook
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Run the submissions with all your rights, where they cannot be confined
    #[arg(long, conflicts_with = "wrap")]
    unconfined: bool,
    /// Start each build and each run through this sandbox, in place of the confinement
    #[arg(long, value_name = "CMD", value_parser = Program::parse_command)]
    wrap: Option<Program>,
    /// More wordings, as for `check`
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Print the course's built-in rubric, to edit
    #[arg(long, conflicts_with = "rubric")]
    print_rubric: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (Some(download), Some(out), false) = (&args.submissions, &args.out, args.print_rubric)
    else {
        io::stdout().write_all(args.course.unwrap_or_default().toml().as_bytes())?;
        return Ok(Exit::Success);
    };
    let memory = context.budget.memory();
    let job = Job::new(&args, out, memory)?;
    let rubric = job.rubric()?;
    let mut class = read_class(download, job.layout, out)?;
    if class.submissions.is_empty() {
        terminal::error(format_args!("{} holds no submission", download.display()));
        return Ok(Exit::NothingToDo);
    }
    let roster = read_roster(&job, &mut class)?;
    let class = &class.submissions;
    let chosen = match args.shard {
        Some(shard) => shard.select(Vec::from_iter(class)),
        None => Vec::from_iter(class),
    };
    if chosen.is_empty() {
        terminal::error("this shard has no submission");
        return Ok(Exit::NothingToDo);
    }
    if class.iter().all(|own| args.judging(own) == Judging::Never) {
        terminal::error(
            "no submission matches --filter; use a name from the first column of grades.csv",
        );
        return Ok(Exit::NothingToDo);
    }
    let inputs = batch::find(&job.cases());
    ensure!(
        job.cases().is_empty() || !inputs.is_empty(),
        "--cases leads to no input: folders are searched for *.txt, *.in and *.hw8"
    );
    let read = inputs.iter().map(|input| &input.path).chain(job.files());
    let out = &match args.shard {
        Some(_) => OutputFolder::open_part(out, Writer::Grade, read)?,
        None => OutputFolder::open(out, Writer::Grade, read)?,
    };
    let mut results = Results {
        out,
        rubric: &rubric,
        roster,
        zero_absent: args.zero_absent,
        history: results::history_in(out)?,
    };
    results.claim(class)?;
    let mut marks = Vec::from_iter(overrides(&rubric));
    marks.extend(job.marks(&rubric, args.marks.is_some())?);
    marks.extend(results.typed_marks(memory)?);
    let nobodys = results.history.take(marks, class)?;
    warn_about("these have a mark, but no submission", &nobodys);
    let judge = Judge {
        words: job.words()?,
        ..Judge::new(Options::default(), rubric.timeout)
    };
    let cases = Cases::new(&rubric, &inputs, job.keep_generated, &judge, memory)?;
    cases.notes.iter().for_each(terminal::warning);
    let grader = Grader {
        rubric: &rubric,
        cases: &cases,
        judge,
        isolation: Isolation::chosen(args.unconfined, args.wrap.clone())?,
        growth_method: growth::find,
        history: &results.history,
        out,
        store: Store::within(out.path()),
        shared_key: OnceLock::new(),
    };
    job.save(out.path())?;
    grade_all(&chosen, &grader, &results, &args, context)
}

fn read_class(download: &Path, layout: Option<DownloadLayout>, out: &Path) -> Result<Class> {
    let class = Class::read(download, layout, out)
        .with_context(|| format!("cannot read the submissions in {}", download.display()))?;
    ensure!(
        out.canonicalize().ok() != download.canonicalize().ok(),
        "--out must not be the folder of the submissions"
    );
    terminal::note(format_args!(
        "Layout: {} (--layout chooses another)",
        class.layout.description()
    ));
    warn_about(
        "left out, because their names do not fit the layout",
        &class.left_out,
    );
    Ok(class)
}

fn read_roster(job: &Job, class: &mut Class) -> Result<Option<Roster>> {
    let Some(file) = &job.roster else {
        return Ok(None);
    };
    let roster = Roster::read(&file.name, &file.text, job.roster_column.as_deref(), class)?;
    terminal::note(format_args!(
        "Roster: the scores go in {} (--roster-column chooses another)",
        roster.destination()
    ));
    warn_about(
        "these submissions belong to no row of the roster",
        &roster.unmatched,
    );
    Ok(Some(roster))
}

fn grade_all(
    class: &[&Submission],
    grader: &Grader,
    results: &Results,
    args: &Args,
    context: &Context,
) -> Result<Exit> {
    let grades: Vec<OnceLock<Grade>> = class.iter().map(|_| OnceLock::new()).collect();
    let graded = || -> Vec<Graded> {
        let all = class.iter().zip(&grades);
        all.filter_map(|(&submission, grade)| Some((submission, grade.get()?)))
            .collect()
    };
    let bar = terminal::progress_bar(class.len() as u64, "submissions");
    let grade = |at: usize, share: batch::Share| {
        bar.set_message(class[at].name.clone());
        let judging = args.judging(class[at]);
        let Some(grade) = grader.grade(class[at], judging, share) else {
            return Next::RetryAlone;
        };
        grades[at].get_or_init(|| grade);
        bar.inc(1);
        Next::Continue
    };
    let keep_finished = || {
        let finished = graded();
        let mut written = results.write_feedback(&finished);
        if args.shard.is_none() && !finished.is_empty() {
            written = written.and(results.write_partial(&finished));
        }
        written.unwrap_or_else(terminal::error);
    };
    interrupt::keeping(keep_finished, || {
        share_out(class.len(), context.jobs, context.budget.memory(), &grade)
    });
    bar.finish_and_clear();
    if let Some(error) = grader.store.error.get() {
        terminal::warning(format_args!("the next run must judge again: {error}"));
    }
    let class = graded();
    results.write_feedback(&class)?;
    let next = if args.shard.is_some() {
        "A run without --shard writes the whole gradebook".to_owned()
    } else {
        results.write_class(&class)?;
        format!("See {}", results.index_path().display())
    };
    let exit = results.print(&class, context.format())?;
    terminal::note(format_args!("{}. {next}", pages::tally(&class)));
    Ok(exit)
}

fn warn_about<'a>(what: &str, names: impl IntoIterator<Item = &'a String>) {
    let names = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    if !names.is_empty() {
        terminal::warning(format_args!("{what}: {}", names.join(", ")));
    }
}

impl Args {
    fn judging(&self, submission: &Submission) -> Judging {
        match &self.filter[..] {
            [] => Judging::IfChanged,
            patterns if Pattern::any_matches(patterns, &submission.name) => Judging::Always,
            _ => Judging::Never,
        }
    }
}
