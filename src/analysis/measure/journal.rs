//! A file of measurements that loses no finished workload, whatever stops the run.
//!
//! Each workload's rows are appended to a journal, followed by a line that says how far the run has
//! come. At the end the rows go to the file. They do so on an interruption too, unless that would
//! replace a complete file.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use super::job::Job;
use super::method::Method;
use super::record::{Columns, Entry, Meta, Progress};
use super::results::JobResult;
use crate::budget::Budget;
use crate::budget::interrupt::uninterrupted;
use crate::output::table::{Format, Table, TableWriter};
use crate::system::files::{AtomicFile, Checksum, OutputFolder, is_stream, lock, try_output};

/// Starts a line of the journal that holds a [`Progress`]. No row starts with it.
const MARK: &[u8] = b"# ";

/// Threads may share it, since an interruption saves it from another thread.
pub struct Journal<'a> {
    /// Of the file of measurements. It is relative to `folder`, if there is one.
    name: PathBuf,
    folder: Option<&'a OutputFolder>,
    meta: Meta,
    columns: Columns,
    /// Absent if the journal is a file without a name, which no later run can take up.
    journal_path: Option<PathBuf>,
    state: Mutex<State>,
}

struct State {
    journal: File,
    /// The bytes at the start of the journal that hold this run's finished workloads.
    length: u64,
    progress: Progress,
}

impl<'a> Journal<'a> {
    /// For a file that the user named. Its journal, `FILE.journal`, stays until the run is complete,
    /// and is locked, so that a second run into the same file is refused.
    pub fn at(path: &Path, meta: Meta, columns: Columns) -> Result<Self> {
        try_output(path)?;
        let mut new = Self::unnamed(path, None, meta, columns)?;
        if !is_stream(path) {
            try_output(&Meta::path_beside(path))?;
            let journal_path = path.with_added_extension("journal");
            new.state().journal = open_locked(&journal_path, path)?;
            new.journal_path = Some(journal_path);
        }
        Ok(new)
    }

    /// For a file of an output folder, or without one, for a pipe or a device.
    pub fn unnamed(
        name: &Path,
        folder: Option<&'a OutputFolder>,
        meta: Meta,
        columns: Columns,
    ) -> Result<Self> {
        Ok(Journal {
            name: name.into(),
            folder,
            meta,
            columns,
            journal_path: None,
            state: Mutex::new(State {
                journal: tempfile::tempfile().context("cannot make a temporary file")?,
                length: 0,
                progress: Progress::default(),
            }),
        })
    }

    /// Of the file of measurements.
    pub fn path(&self) -> PathBuf {
        let folder = self.folder.map_or(Path::new(""), OutputFolder::path);
        folder.join(&self.name)
    }

    pub fn progress(&self) -> Progress {
        self.state().progress
    }

    pub fn can_be_resumed(&self) -> bool {
        self.journal_path.is_some()
    }

    /// Whether the journal holds nothing, of this run or of an earlier one.
    pub fn is_empty(&self) -> bool {
        let about = self.state().journal.metadata();
        about.is_ok_and(|journal| journal.len() == 0)
    }

    pub fn has_rows(&self) -> bool {
        (self.state().rows()).is_ok_and(|mut rows| rows.next().is_some())
    }

    /// Notes the jobs that are to come next, and how they are measured.
    pub fn expect(&self, jobs: &[Job], method: &Method) {
        let job_text = |job: &Job| {
            let builds = job.implementations.iter();
            let builds = Vec::from_iter(builds.map(|own| (own.label(), own.hash())));
            format!("{:?} {builds:?}", job.task)
        };
        let texts = jobs.iter().map(job_text).chain([format!("{method:?}")]);
        let progress = &mut self.state().progress;
        progress.of += jobs.len();
        progress.fingerprint = Checksum::of(texts).0;
    }

    /// Takes up what an earlier run finished of the expected `jobs`, if it left a journal.
    pub fn resume(&self, jobs: &[Job], method: &Method, budget: &Budget) -> Result<()> {
        let mut state = self.state();
        let Some((length, earlier)) = finished_part(BufReader::new(&state.journal))? else {
            return Ok(());
        };
        let input_hash = |job: &Job| job.task.plan(&method.options, budget).ok()??.input_hash();
        let hashes = jobs.iter().take(earlier.finished).map(input_hash);
        ensure!(
            hashes.fold(state.progress.fingerprint, with_input) == earlier.fingerprint,
            "cannot resume: {} was begun with other options, inputs or builds; \
             give the same ones, or leave out --resume to start again",
            self.name.display()
        );
        state.length = length;
        state.progress = earlier;
        Ok(())
    }

    /// Adds these `entries` of the next job. Whatever follows the finished jobs is dropped first.
    pub fn push(&self, result: &JobResult, entries: impl Iterator<Item = Entry>) -> Result<()> {
        let append = || -> io::Result<()> {
            let mut state = self.state();
            let progress = Progress {
                finished: state.progress.finished + 1,
                failed: state.progress.failed + usize::from(result.has_failed()),
                fingerprint: with_input(state.progress.fingerprint, result.input_hash),
                ..state.progress
            };
            state.journal.set_len(state.length)?;
            let mut journal = BufWriter::new(&state.journal);
            journal.seek(SeekFrom::Start(state.length))?;
            let writer = TableWriter::new(&mut journal, Format::Csv, &self.columns.names());
            self.columns.write(entries, &mut writer.without_header())?;
            journal.write_all(MARK)?;
            writeln!(journal, "{}", serde_json::to_string(&progress)?)?;
            let mut file = journal.into_inner()?;
            let length = file.stream_position()?;
            state.length = length;
            state.progress = progress;
            Ok(())
        };
        uninterrupted(append).with_context(|| format!("cannot write {}", self.path().display()))
    }

    /// For the end of the run.
    pub fn finish(&self) -> io::Result<()> {
        uninterrupted(|| {
            self.save(None)?;
            self.remove();
            Ok(())
        })
    }

    /// For an interruption. Returns `false` if the file is that of a complete run, and so stays.
    pub fn keep(&self) -> io::Result<bool> {
        let path = self.path();
        let is_partial = Meta::read_beside(&path).is_some_and(|meta| meta.partial.is_some());
        if self.has_rows() && path.is_file() && !is_partial {
            return Ok(false);
        }
        if self.is_empty() {
            self.remove();
        }
        self.save(Some(self.progress())).map(|()| true)
    }

    /// Writes the file and its meta file, unless there are no rows.
    fn save(&self, partial: Option<Progress>) -> io::Result<()> {
        if !self.has_rows() {
            return Ok(());
        }
        let meta = Meta {
            partial,
            ..self.meta.clone()
        };
        self.write(&self.name, &|file| {
            file.write_all(
                Table::new(self.columns.names())
                    .render(Format::Csv)
                    .as_bytes(),
            )?;
            for row in self.state().rows()? {
                file.write_all(&row?)?;
                file.write_all(b"\n")?;
            }
            // Neither file replaces the old one until both are on the disk.
            file.flush()?;
            if is_stream(&self.path()) {
                return Ok(());
            }
            self.write(&Meta::path_beside(&self.name), &|file| {
                file.write_all(meta.json().as_bytes())
            })
        })
    }

    /// Writes a file whole or not at all.
    fn write(
        &self,
        name: &Path,
        fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if let Some(folder) = self.folder {
            let mut file = folder.create(name);
            fill(&mut file)?;
            return file.commit();
        }
        let mut file = AtomicFile::create(name)?;
        fill(&mut file)?;
        file.commit()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remove(&self) {
        // One that stays is merely taken up again.
        let _ = self.journal_path.as_ref().map(fs::remove_file);
    }
}

impl Drop for Journal<'_> {
    /// A run that fails before its first workload leaves nothing behind.
    fn drop(&mut self) {
        if self.is_empty() {
            self.remove();
        }
    }
}

impl State {
    /// The finished rows, each without its line end.
    fn rows(&self) -> io::Result<impl Iterator<Item = io::Result<Vec<u8>>>> {
        let mut journal = &self.journal;
        journal.rewind()?;
        let lines = BufReader::new(journal.take(self.length)).split(b'\n');
        Ok(lines.filter(|line| !line.as_ref().is_ok_and(|line| line.starts_with(MARK))))
    }
}

fn open_locked(journal: &Path, output: &Path) -> Result<File> {
    let open = || {
        journal.parent().map(fs::create_dir_all).transpose()?;
        let mut options = File::options();
        options.read(true).write(true).create(true).open(journal)
    };
    let file = open().with_context(|| format!("cannot write {}", journal.display()))?;
    lock(&file, output)?;
    Ok(file)
}

/// The fingerprint after one more job, so that an edit to a finished input is noticed.
fn with_input(fingerprint: u32, input_hash: Option<Checksum>) -> u32 {
    Checksum::of([format!("{fingerprint} {input_hash:?}")]).0
}

/// The length of a journal up to the end of its last whole mark, and that mark.
pub fn finished_part(mut journal: impl BufRead) -> io::Result<Option<(u64, Progress)>> {
    let mut finished = None;
    let mut length = 0;
    let mut line = Vec::new();
    while journal.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        length += line.len() as u64;
        match line.strip_prefix(MARK).map(serde_json::from_slice) {
            Some(Ok(progress)) => finished = Some((length, progress)),
            Some(Err(_)) => break,
            None => {}
        }
        line.clear();
    }
    Ok(finished)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_that_is_cut_anywhere_gives_whole_workloads() {
        let mark = |finished| {
            let progress = Progress {
                finished,
                ..Progress::default()
            };
            format!("# {}\n", serde_json::to_string(&progress).unwrap())
        };
        let first = format!("a,1\na,2\n{}", mark(1));
        let journal = format!("{first}b,1\n{}", mark(2));
        for cut in 0..=journal.len() {
            let found = finished_part(&journal.as_bytes()[..cut]).unwrap();
            let found = found.map(|(length, progress)| (length as usize, progress.finished));
            let ends = [(journal.len(), 2), (first.len(), 1)];
            assert_eq!(found, ends.into_iter().find(|(end, _)| *end <= cut));
        }
    }
}
