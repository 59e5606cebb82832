//! A batch's results as files: `NAME.out`, `NAME.err`, diagrams and summary.csv.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::find::{SameName, ensure_distinct_names};
use super::record::Ending;
use super::schedule::Attempt;
use super::{Input, Record};
use crate::diagram::{self, Style};
use crate::files::AtomicFile;
use crate::script::hw8::Command;
use crate::script::{Diagnostic, Observer, Step, Summary};
use crate::table::{Format, TableWriter, printable};

/// Of every file that is written here.
const EXTENSIONS: [&str; 5] = ["out", "err", "csv", "svg", "dot"];

pub struct Folder {
    path: PathBuf,
    diagrams: Option<Style>,
    /// The inputs that an output could be written over, by their canonical paths. Usually none.
    endangered: HashSet<PathBuf>,
}

impl Folder {
    pub fn new(path: &Path, diagrams: Option<Style>, inputs: &[Input]) -> Result<Self, SameName> {
        ensure_distinct_names(inputs)?;
        let is_like_output = |path: &Path| {
            path.extension()
                .is_some_and(|own| EXTENSIONS.iter().any(|ours| own.eq_ignore_ascii_case(ours)))
        };
        let endangered = inputs
            .iter()
            .filter(|input| !input.is_plain || is_like_output(&input.path))
            .filter_map(|input| input.path.canonicalize().ok())
            .collect();
        Ok(Self {
            path: path.to_owned(),
            diagrams,
            endangered,
        })
    }

    fn ensure_no_input(&self, target: &Path) -> io::Result<()> {
        if !self.endangered.is_empty()
            && target
                .canonicalize()
                .is_ok_and(|path| self.endangered.contains(&path))
        {
            let message = format!(
                "{} is an input and is not overwritten; choose another --out",
                target.display()
            );
            return Err(io::Error::other(message));
        }
        Ok(())
    }

    fn create(&self, target: &Path) -> io::Result<AtomicFile> {
        self.ensure_no_input(target)?;
        AtomicFile::create(target)
    }

    /// Removes what an earlier run left, and returns whether there was something.
    fn remove_stale(&self, target: &Path) -> io::Result<bool> {
        // Looking first spares a removal, which locks the folder against the other threads.
        if target.symlink_metadata().is_err() {
            return Ok(false);
        }
        self.ensure_no_input(target)?;
        fs::remove_file(target).map(|()| true).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("cannot remove {}: {error}", target.display()),
            )
        })
    }

    pub(super) fn create_summary(&self) -> io::Result<SummaryFile> {
        self.create(&self.path.join("summary.csv")).map(SummaryFile)
    }

    /// Runs an input into its files. If it is skipped, cannot be read or must run again, its old
    /// `NAME.out` and `NAME.err` stay as they are.
    pub(super) fn run(&self, attempt: &Attempt) -> Ending {
        let mut files = Files {
            folder: self,
            attempt,
            output: None,
            diagnostics: Vec::new(),
            drawn: 0,
        };
        let ending = attempt.run(&mut files).and_then(|ending| match ending {
            Ending::Ran(summary, _) => Ok(Ending::Ran(summary, files.commit(&summary)?)),
            other => Ok(other),
        });
        ending.unwrap_or_else(|error| Ending::Failed(error.to_string()))
    }
}

pub(super) struct SummaryFile(AtomicFile);

impl SummaryFile {
    pub fn write(self, inputs: &[Input], records: &[Record]) -> io::Result<()> {
        let mut table = TableWriter::new(self.0, Format::Csv, &Record::COLUMNS);
        for (input, record) in inputs.iter().zip(records) {
            table.push(record.row(input))?;
        }
        table.finish()?.commit()
    }
}

/// The files of one input, while it runs.
struct Files<'a> {
    folder: &'a Folder,
    attempt: &'a Attempt<'a>,
    output: Option<AtomicFile>,
    diagnostics: Vec<Diagnostic>,
    /// How many diagrams have been written.
    drawn: u64,
}

impl Files<'_> {
    fn path(&self, extension: &str) -> PathBuf {
        self.attempt.input.file_in(&self.folder.path, extension)
    }

    fn diagram_path(&self, number: u64, style: Style) -> PathBuf {
        self.path(&format!("{number}.{}", style.extension()))
    }

    /// Made when it is first needed, so that a skipped input leaves no trace.
    fn output(&mut self) -> io::Result<&mut AtomicFile> {
        let output = match self.output.take() {
            Some(output) => output,
            None => self.folder.create(&self.path("out"))?,
        };
        Ok(self.output.insert(output))
    }

    /// Returns the message for the console: the first error, and where the rest is.
    fn commit(mut self, summary: &Summary) -> io::Result<String> {
        let err = self.path("err");
        self.output()?.flush()?;
        self.write_diagnostics(&err)?;
        self.output.take().map_or(Ok(()), AtomicFile::commit)?;
        if let Some(style) = self.folder.diagrams {
            let mut number = self.drawn + 1;
            while self
                .folder
                .remove_stale(&self.diagram_path(number, style))?
            {
                number += 1;
            }
        }
        let error = self
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error());
        let Some(first) = error.or(self.diagnostics.first()) else {
            return Ok(String::new());
        };
        let label = self.attempt.input.label();
        let headline = first.headline(&label);
        Ok(match summary.errors + summary.warnings - 1 {
            0 => format!("{headline:#}\n"),
            more => format!(
                "{headline:#} ({more} more in {})\n",
                printable(&err.to_string_lossy())
            ),
        })
    }

    fn write_diagnostics(&self, err: &Path) -> io::Result<()> {
        if self.diagnostics.is_empty() {
            return self.folder.remove_stale(err).map(drop);
        }
        let (mut file, name) = (self.folder.create(err)?, self.attempt.input.file_name());
        for diagnostic in &self.diagnostics {
            write!(file, "{}", diagnostic.display(&name))?;
        }
        file.commit()
    }
}

impl Write for Files<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.output {
            Some(output) => output.write(bytes),
            None => self.output()?.write(bytes),
        }
    }

    /// Nobody can read the file before it is committed.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
            Step::Result { game, .. } => {
                game.map(|game| diagram::draw_grid(game.as_grid_game(), style))
            }
            Step::Command { .. } => None,
        };
        let Some(drawing) = drawing else {
            return Ok(None);
        };
        self.drawn += 1;
        let mut file = self.folder.create(&self.diagram_path(self.drawn, style))?;
        file.write_all(drawing.text.as_bytes())?;
        file.commit()?;
        Ok(drawing.warning)
    }

    fn has_more_memory(&self) -> bool {
        self.attempt.is_shared
    }
}
