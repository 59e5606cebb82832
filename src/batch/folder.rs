//! A batch's results as files: `NAME.out`, `NAME.err`, diagrams and summary.csv.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::attempt::Attempt;
use super::find::ensure_distinct_names;
use super::record::Attempted;
use super::{Input, Record};
use crate::output::diagram::{self, Style};
use crate::output::table::{Format, TableWriter, printable};
use crate::script::hw8::Command;
use crate::script::{Diagnostic, Observer, Step, Summary};
use crate::system::files::{OutputFile, OutputFolder};

pub const SUMMARY: &str = "summary.csv";

pub struct Folder<'a> {
    out: &'a OutputFolder,
    /// The subfolder of `out` that the files go to.
    below: &'a Path,
    diagrams: Option<Style>,
}

impl<'a> Folder<'a> {
    /// Fails if a file of one of the inputs would replace one that is not ours.
    pub fn claim(
        out: &'a OutputFolder,
        below: &'a Path,
        diagrams: Option<Style>,
        inputs: &[Input],
    ) -> anyhow::Result<Self> {
        ensure_distinct_names(inputs)?;
        let folder = Self {
            out,
            below,
            diagrams,
        };
        out.claim([below.join(SUMMARY)])?;
        let refusal = |input| out.claim(folder.names(input, out.path())).err();
        match inputs.par_iter().find_map_first(refusal) {
            Some(error) => Err(error.into()),
            None => Ok(folder),
        }
    }

    /// An input's `NAME.out` and `NAME.err`, and those of its diagrams that `root` holds.
    fn names(&self, input: &Input, root: &Path) -> Vec<PathBuf> {
        let mut names = Vec::from(["out", "err"].map(|end| input.file_in(self.below, end)));
        if let Some(style) = self.diagrams {
            let diagrams = (1..).map(|number| self.diagram_name(input, number, style));
            names.extend(diagrams.take_while(|name| root.join(name).exists()));
        }
        names
    }

    fn diagram_name(&self, input: &Input, number: u64, style: Style) -> PathBuf {
        input.file_in(self.below, &format!("{number}.{}", style.extension()))
    }

    pub(super) fn write_summary(&self, inputs: &[Input], records: &[Record]) -> io::Result<()> {
        let file = self.out.create(self.below.join(SUMMARY));
        let mut table = TableWriter::new(file, Format::Csv, &Record::COLUMNS);
        for (input, record) in inputs.iter().zip(records) {
            table.push(record.row(input))?;
        }
        table.finish()?.commit()
    }

    pub fn replace_summary(&self, csv: &[u8]) -> io::Result<()> {
        self.out.write(self.below.join(SUMMARY), csv)
    }

    /// Takes an input's files from the folder of a shard, as if it had run here.
    pub fn copy_results(&self, input: &Input, shard: &Path) -> io::Result<()> {
        for name in self.names(input, shard) {
            if !shard.join(&name).exists() {
                self.out.remove(name)?;
                continue;
            }
            let mut file = self.out.create(&name).made_from(input.origin);
            io::copy(&mut File::open(shard.join(name))?, &mut file)?;
            file.commit()?;
        }
        Ok(())
    }

    /// Runs an input into its files. If it cannot be read or must run again, its old files stay.
    pub(super) fn run(&self, attempt: &Attempt) -> Attempted {
        self.try_run(attempt)
            .unwrap_or_else(|error| Attempted::Failed(error.to_string()))
    }

    fn try_run(&self, attempt: &Attempt) -> io::Result<Attempted> {
        let name = attempt.input.file_in(self.below, "out");
        let mut files = Files {
            folder: self,
            attempt,
            output: self.out.create(name).made_from(attempt.input.origin),
            diagnostics: Vec::new(),
            drawn: 0,
        };
        let summary = match attempt.run(&mut files)? {
            Attempted::Ran(summary, _) => summary,
            other => return Ok(other),
        };
        let message = files.message(&summary);
        files.commit()?;
        Ok(Attempted::Ran(summary, message))
    }
}

/// The files of one input, while it runs.
struct Files<'a> {
    folder: &'a Folder<'a>,
    attempt: &'a Attempt<'a>,
    output: OutputFile<'a>,
    diagnostics: Vec<Diagnostic>,
    /// How many diagrams have been written.
    drawn: u64,
}

impl<'a> Files<'a> {
    fn create(&self, name: PathBuf) -> OutputFile<'a> {
        self.folder
            .out
            .create(name)
            .made_from(self.attempt.input.origin)
    }

    fn errors_name(&self) -> PathBuf {
        self.attempt.input.file_in(self.folder.below, "err")
    }

    /// What the console shows: the first error, and where the rest is.
    fn message(&self, summary: &Summary) -> String {
        let error = self.diagnostics.iter().find(|found| found.is_error());
        let Some(first) = error.or(self.diagnostics.first()) else {
            return String::new();
        };
        let label = self.attempt.input.label();
        let headline = first.headline(&label);
        let err = self.folder.out.path().join(self.errors_name());
        let err = err.to_string_lossy();
        match summary.errors + summary.warnings - 1 {
            0 => format!("{headline:#}\n"),
            more => format!("{headline:#} ({more} more in {})\n", printable(&err)),
        }
    }

    fn commit(self) -> io::Result<()> {
        self.write_diagnostics()?;
        if let Some(style) = self.folder.diagrams {
            let name = |number| self.folder.diagram_name(self.attempt.input, number, style);
            let mut stale = self.drawn + 1;
            while self.folder.out.remove(name(stale))? {
                stale += 1;
            }
        }
        self.output.commit()
    }

    fn write_diagnostics(&self) -> io::Result<()> {
        if self.diagnostics.is_empty() {
            return self.folder.out.remove(self.errors_name()).map(drop);
        }
        let mut file = self.create(self.errors_name());
        let name = self.attempt.input.file_name();
        for diagnostic in &self.diagnostics {
            write!(file, "{}", diagnostic.display(&name))?;
        }
        file.commit()
    }
}

impl Write for Files<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl Observer for Files<'_> {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        self.diagnostics.push(diagnostic.clone());
        Ok(())
    }

    fn step(&mut self, step: Step) -> io::Result<Option<String>> {
        let Some(style) = self.folder.diagrams else {
            return Ok(None);
        };
        let drawing = match step {
            Step::Command {
                command: Command::PrintGraph,
                session,
                ..
            } => session
                .snapshot(diagram::SNAPSHOT_NODES)
                .map(|graph| diagram::draw_graph(&graph, style)),
            Step::Result { game, .. } => game.map(|game| diagram::draw_grid(game, style)),
            Step::Command { .. } => None,
        };
        let Some(drawing) = drawing else {
            return Ok(None);
        };
        self.drawn += 1;
        let name = (self.folder).diagram_name(self.attempt.input, self.drawn, style);
        let mut file = self.create(name);
        file.write_all(drawing.text.as_bytes())?;
        file.commit()?;
        Ok(drawing.warning)
    }

    fn has_more_memory(&self) -> bool {
        self.attempt.is_shared
    }
}
