//! The files of a grading folder, and what is said about them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter};
use std::path::PathBuf;

use anyhow::Result;

use super::{GRADEBOOK, job, warn_about};
use crate::cli::{Exit, terminal};
use crate::judge::grade::marks::History;
use crate::judge::grade::marks::read::{self, WrittenMark};
use crate::judge::grade::pages::{self, Graded};
use crate::judge::grade::{Grade, Roster, Rubric, Status, Submission};
use crate::output::table::Format;
use crate::output::table::read::Sheet;
use crate::system::files::OutputFolder;

const PARTIAL_GRADEBOOK: &str = "grades.partial.csv";
const UPLOAD: &str = "upload.csv";
const INDEX: &str = "index.html";
const HISTORY: &str = ".marks.json";

pub struct Results<'a> {
    pub out: &'a OutputFolder,
    pub rubric: &'a Rubric,
    pub roster: Option<Roster>,
    pub zero_absent: bool,
    pub history: History,
}

fn feedback_names(submission: &Submission) -> [String; 2] {
    ["md", "json"].map(|extension| format!("{}.{extension}", submission.file_stem))
}

pub fn history_in(out: &OutputFolder) -> Result<History> {
    job::load(&out.path().join(HISTORY))
}

impl Results<'_> {
    /// Whether a person has changed the gradebook of the last run.
    fn is_edited(&self) -> bool {
        let ours = self.history.gradebook.as_bytes();
        let path = self.out.path().join(GRADEBOOK);
        !ours.is_empty() && path.is_file() && fs::read(path).is_ok_and(|found| found != ours)
    }

    pub fn typed_marks(&self, memory: u64) -> Result<Vec<WrittenMark>> {
        if !self.is_edited() {
            return Ok(Vec::new());
        }
        let path = self.out.path().join(GRADEBOOK);
        let text = Sheet::read_text(&path, memory)?;
        read::typed(&path, &text, &self.history.gradebook, self.rubric)
    }

    pub fn claim(&self, class: &[Submission]) -> io::Result<()> {
        self.out.claim(class.iter().flat_map(feedback_names))?;
        self.out.claim([INDEX])?;
        self.out.claim(self.roster.as_ref().map(|_| UPLOAD))?;
        self.out.claim((!self.is_edited()).then_some(GRADEBOOK))
    }

    pub fn write_feedback(&self, class: &[Graded]) -> io::Result<()> {
        for &graded in class {
            let [page, results] = feedback_names(graded.0);
            self.out.write(page, pages::feedback(self.rubric, graded))?;
            self.out
                .write(results, pages::gradescope(self.rubric, graded))?;
        }
        Ok(())
    }

    /// Part of a class must not be mistaken for all of it, so it has a gradebook of its own.
    pub fn write_partial(&self, class: &[Graded]) -> io::Result<()> {
        let gradebook = pages::gradebook(self.rubric, class).render(Format::Csv);
        self.out.write(PARTIAL_GRADEBOOK, gradebook)?;
        terminal::note(format_args!(
            "partial results: {} graded, in {}",
            class.len(),
            self.out.path().join(PARTIAL_GRADEBOOK).display()
        ));
        Ok(())
    }

    /// Writes the files of the whole class, and removes those that are stale.
    pub fn write_class(&self, class: &[Graded]) -> Result<()> {
        if self.is_edited() {
            self.keep_edited_gradebook()?;
        }
        let gradebook = pages::gradebook(self.rubric, class).render(Format::Csv);
        let mut history = self.history.clone();
        let changes = history.record(class, gradebook.clone());
        job::save(&self.out.path().join(HISTORY), &history)?;
        self.out.write(GRADEBOOK, gradebook)?;
        self.out.write(INDEX, pages::index(self.rubric, class))?;
        if let Some(roster) = &self.roster {
            let upload = roster.upload(self.rubric, class, self.zero_absent)?;
            self.out.write(UPLOAD, upload.csv)?;
            for (reason, names) in &upload.unfilled {
                warn_about(
                    &format!("{UPLOAD} has no score for these, since {reason}"),
                    names,
                );
            }
        }
        self.out.finish()?;
        match changes.as_deref() {
            None => {}
            Some([]) => terminal::note("No score has changed since the last run."),
            Some(changes) => {
                terminal::note("Changed since the last run:");
                (changes.iter()).for_each(|change| terminal::note(format_args!("  {change}")));
            }
        }
        Ok(())
    }

    /// It may hold more than marks, such as a column of notes.
    fn keep_edited_gradebook(&self) -> io::Result<()> {
        let copy = (1..)
            .map(|number| self.out.path().join(format!("grades.edited-{number}.csv")))
            .find(|path| path.symlink_metadata().is_err())
            .unwrap_or_default();
        fs::copy(self.out.path().join(GRADEBOOK), &copy)?;
        terminal::note(format_args!(
            "Your changes to {GRADEBOOK} are also kept in {}",
            copy.display()
        ));
        self.out.take_over(GRADEBOOK)
    }

    /// Prints the rows, and says what is left to do.
    pub fn print(&self, class: &[Graded], format: Format) -> Result<Exit> {
        let stdout = BufWriter::new(io::stdout().lock());
        match pages::gradebook(self.rubric, class).write(stdout, format) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        }
        let names = |is_wanted: fn(&Grade) -> bool| {
            let wanted = class.iter().filter(|(_, grade)| is_wanted(grade));
            Vec::from_iter(wanted.map(|(submission, _)| &submission.name))
        };
        let stored = names(|grade| grade.is_stored).len();
        if stored > 0 {
            terminal::note(format_args!(
                "Kept from an earlier run: {stored} of {}",
                class.len()
            ));
        }
        warn_about(
            "these changed after they were marked; type each mark into grades.csv, or change it or its comment where it stands",
            names(|grade| grade.has_outdated_mark),
        );
        let for_review = names(|grade| grade.status == Status::NeedsReview);
        warn_about("these need review", for_review.iter().copied());
        let troubles = BTreeSet::from_iter(class.iter().filter_map(|(_, grade)| grade.trouble()));
        troubles.iter().for_each(terminal::error);
        let has_run = class.iter().any(|(_, grade)| grade.halt.is_none());
        if has_run && class.iter().all(|(_, grade)| grade.score() == 0.0) {
            terminal::warning("nobody has a point; is --course the right one?");
        }
        let is_unmatched = (self.roster.iter()).any(|roster| !roster.unmatched.is_empty());
        Ok(if !troubles.is_empty() {
            Exit::Trouble
        } else if is_unmatched || !for_review.is_empty() {
            Exit::NothingToDo
        } else {
            Exit::Success
        })
    }

    pub fn index_path(&self) -> PathBuf {
        self.out.path().join(INDEX)
    }
}
