//! Where the rows of `check` go: stdout, stderr and the files that were asked for.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::Args;
use crate::cli::terminal::{self, ERROR};
use crate::cli::{Exit, join};
use crate::judge::check::publish::{self, FileNames};
use crate::judge::check::{Candidate, CaseResult, Finding, labels};
use crate::output::table::{Format, printable};
use crate::system::files::{Origin, OutputFolder, ProtectedInputs, Writer, is_dash, is_stream};

/// How many failures are shown in full on stderr, for one program and for each of several.
const SHOWN_FOR_ONE: usize = 10;
const SHOWN_FOR_EACH: usize = 1;

pub struct Results<'a> {
    args: &'a Args,
    inputs: ProtectedInputs,
    /// Absent without `--out`, and with `--out -`.
    folder: Option<OutputFolder>,
    format: Format,
    has_several: bool,
}

impl<'a> Results<'a> {
    /// Tries each output, so that none fails after the whole run. None may be among the files `read`.
    pub fn prepare(
        args: &'a Args,
        candidates: &[Candidate],
        read: &[PathBuf],
        format: Format,
    ) -> anyhow::Result<Self> {
        let on_stdout = args.outputs().filter(|file| is_dash(file)).count();
        ensure!(
            on_stdout + usize::from(args.totals) <= 1,
            "stdout takes only one of --totals, --junit, --gradescope and --out"
        );
        let has_several = candidates.len() > 1;
        ensure!(
            !(has_several && args.gradescope.as_deref().is_some_and(is_stream)),
            "Gradescope's results are one student's, so several programs need a file name for --gradescope"
        );
        let has_files = args.junit.is_some() || args.gradescope.is_some();
        let results = Self {
            args,
            inputs: ProtectedInputs::new(read.iter().filter(|_| has_files)),
            folder: args.open_folder(read)?,
            format,
            has_several,
        };
        let mut files = Vec::from_iter(args.junit.clone());
        let mut names = FileNames::default();
        for label in labels(candidates) {
            let stem = names.stem(label);
            files.extend(results.gradescope_file(&stem));
            if let Some(folder) = &results.folder {
                folder.claim([page_name(&stem)])?;
            }
        }
        (files.iter()).try_for_each(|file| results.inputs.try_output(file))?;
        if let Some(folder) = &results.folder {
            join::forget_shard(folder, args.select.shard)?;
        }
        Ok(results)
    }

    pub fn folder(&self) -> Option<&OutputFolder> {
        self.folder.as_ref()
    }

    /// One file would add up all the students, so each of several has its own: `results-LABEL.json`.
    fn gradescope_file(&self, stem: &str) -> Option<PathBuf> {
        let mut file = self.args.gradescope.clone()?;
        if self.has_several {
            let mut name = file.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{stem}.json"));
            file.set_file_name(name);
        }
        Some(file)
    }

    /// No failure to write one result costs the others, and a closed pipe does not hide a verdict.
    pub fn publish(&self, rows: &[CaseResult]) -> Exit {
        let mut written = self.write_files(rows);
        if !self.args.outputs().any(|file| is_dash(file)) {
            written.push(self.print(rows));
        }
        let (closed, errors): (Vec<_>, Vec<_>) = written
            .into_iter()
            .filter_map(Result::err)
            .partition(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if closed.is_empty() {
            self.explain(rows);
        }
        errors.iter().for_each(terminal::error);
        let exits = rows.iter().map(|row| exit_for(&row.finding));
        let exits = exits.chain(errors.first().map(|_| Exit::Trouble));
        exits.max().unwrap_or(Exit::NothingToDo)
    }

    fn write_files(&self, rows: &[CaseResult]) -> Vec<io::Result<()>> {
        let mut written = Vec::new();
        let mut named: Vec<(PathBuf, io::Result<String>)> = Vec::new();
        if let Some(file) = &self.args.junit {
            named.push((file.clone(), publish::junit(rows).map_err(io::Error::other)));
        }
        let mut names = FileNames::default();
        for rows in publish::by_program(rows) {
            let stem = names.stem(rows[0].program);
            if let Some(file) = self.gradescope_file(&stem) {
                named.push((file, Ok(publish::gradescope(rows))));
            }
            if let Some(folder) = &self.folder {
                written.push(self.write_page(folder, &stem, rows));
            } else if let Some(stdout) = &self.args.out {
                named.push((stdout.clone(), Ok(publish::feedback(rows))));
            }
        }
        // A full pipe must not keep the files from being written.
        named.sort_by_key(|(file, _)| is_dash(file));
        let write = |(file, text): (PathBuf, io::Result<String>)| self.inputs.write(&file, text?);
        written.extend(named.into_iter().map(write));
        written
    }

    fn write_page(&self, folder: &OutputFolder, stem: &str, rows: &[CaseResult]) -> io::Result<()> {
        let class = Origin::of_search(&self.args.programs);
        let mut page = folder.create(page_name(stem)).made_from(Some(class));
        page.write_all(publish::feedback(rows).as_bytes())?;
        page.commit()
    }

    fn print(&self, rows: &[CaseResult]) -> io::Result<()> {
        let table = if self.args.totals {
            publish::totals(rows)
        } else {
            publish::cases(rows)
        };
        table.write(BufWriter::new(io::stdout().lock()), self.format)
    }

    fn explain(&self, rows: &[CaseResult]) {
        let mut unshown = 0;
        for rows in publish::by_program(rows) {
            let (label, most) = match self.has_several {
                true => (format!("{}: ", printable(rows[0].program)), SHOWN_FOR_EACH),
                false => (String::new(), SHOWN_FOR_ONE),
            };
            let mut failures = publish::failures(rows);
            for row in failures.by_ref().take(most) {
                show(&format!("{label}{}", row.input.label()), &row.finding);
            }
            unshown += failures.count();
        }
        if unshown > 0 && self.args.out.is_none() {
            terminal::note(format_args!(
                "failures not shown in full: {unshown}; --out DIR writes them all"
            ));
        }
        if let Some(pattern) = self.gradescope_file("LABEL").filter(|_| self.has_several) {
            terminal::note(format_args!(
                "Gradescope's results are one student's, so each program has its own {}",
                pattern.display()
            ));
        }
        terminal::note(publish::tally(rows));
    }
}

impl Args {
    pub(super) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.junit, &self.gradescope, &self.out]
            .into_iter()
            .flatten()
    }

    /// Only the same search for a class of programs makes the page of one that is gone stale.
    fn open_folder(&self, read: &[PathBuf]) -> io::Result<Option<OutputFolder>> {
        let is_whole = !self.programs.is_empty() && self.select.shard.is_none() && !self.fail_fast;
        let open = |out: &PathBuf| match is_whole {
            true => OutputFolder::open(out, Writer::Check, read),
            false => OutputFolder::open_part(out, Writer::Check, read),
        };
        let out = self.out.as_ref().filter(|out| !is_dash(out));
        out.map(open).transpose()
    }
}

fn page_name(stem: &str) -> String {
    format!("{stem}.md")
}

/// Prints a finding on stderr, under the name of its case.
pub fn show(case: &str, finding: &Finding) {
    let verdict = finding.verdict.name();
    let grounds = finding.grounds().replace('\n', "\n    ");
    terminal::styled(format_args!("{case}: {ERROR}{verdict}:{ERROR:#} {grounds}"));
}

fn exit_for(finding: &Finding) -> Exit {
    match finding {
        _ if finding.is_trouble => Exit::Trouble,
        _ if finding.passed() => Exit::Success,
        _ => Exit::Failed,
    }
}
