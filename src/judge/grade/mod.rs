//! Grades a class from its source files.
//!
//! A [`Class`] is read from a course site's [`download`]. Each [`Submission`] is unpacked and built in a
//! scratch folder of its own, judged on the [`cases`] of each item of the [`Rubric`], and run under
//! Valgrind. The result goes into the [`Store`], so that the next run need not judge it again. People's
//! [`marks`] are added to it, and the final scores go into the [`Roster`].

mod cases;
mod controls;
mod copies;
mod download;
mod faults;
#[cfg(fuzzing)]
pub mod fuzz;
mod growth;
mod judging;
mod key;
pub mod marks;
mod memory;
pub mod pages;
mod roster;
mod rubric;
mod score;
mod status;
mod store;

use std::io;
use std::sync::OnceLock;
use std::time::Duration;

use crate::batch::Share;
use crate::judge::check::Judge;
use crate::system::build::{self, Project, Recipe};
use crate::system::files::{Checksum, OutputFolder};
use crate::system::process::{self, Isolation, Limits};
pub use cases::Cases;
use copies::Copies;
use download::Unpacked;
pub use download::{Class, DownloadLayout, Submission};
pub use growth::{FoundGrowth, GrowthMethod};
use marks::History;
pub use roster::Roster;
pub use rubric::{Course, Rubric};
pub use score::Grade;
pub use status::Status;
pub use store::Store;

pub struct Grader<'a> {
    pub rubric: &'a Rubric,
    pub cases: &'a Cases,
    pub judge: Judge,
    pub isolation: Isolation,
    pub growth_method: GrowthMethod,
    pub history: &'a History,
    pub out: &'a OutputFolder,
    pub store: Store,
    /// The part of the store's keys that all submissions share. It is computed on first use.
    pub shared_key: OnceLock<u64>,
}

/// When a submission is judged, and does not get its stored grade.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judging {
    IfChanged,
    Always,
    /// One that has changed is left without a score.
    Never,
}

/// The grading of one submission.
struct Grading<'a> {
    grader: &'a Grader<'a>,
    share: Share,
    project: Project,
}

/// Why a submission was not graded to its end.
#[derive(Clone)]
enum Halt {
    /// The submission is the cause. This has its status, and the reason or the compiler's messages.
    Failed(Status, String),
    /// A tool is missing, or the machine failed.
    Trouble(String),
    NeedsMemory(String),
}

impl Halt {
    fn for_review(reason: impl Into<String>) -> Self {
        Self::Failed(Status::NeedsReview, reason.into())
    }
}

impl From<process::Error> for Halt {
    fn from(error: process::Error) -> Self {
        Self::Trouble(error.to_string())
    }
}

impl From<build::Error> for Halt {
    fn from(error: build::Error) -> Self {
        match error {
            build::Error::Failed(reason) => Self::Failed(Status::BuildFailed, reason),
            build::Error::NoSource(reason) | build::Error::Unclear(reason) => {
                Self::for_review(reason)
            }
            build::Error::NeedsMemory(reason) => Self::NeedsMemory(reason),
            build::Error::Trouble(reason) => Self::Trouble(reason),
        }
    }
}

impl Grader<'_> {
    /// `None` if the submission must be tried again, with all the memory.
    pub fn grade(&self, submission: &Submission, judging: Judging, share: Share) -> Option<Grade> {
        let mut grade = match self.unpack(submission) {
            Ok((unpacked, copies)) => {
                let grading = Grading {
                    grader: self,
                    share,
                    project: unpacked.project,
                };
                let grade = match unpacked.obstacle {
                    Some(halt) => self.halted(halt),
                    None => grading.stored_or_judged(submission, unpacked.checksum, judging)?,
                };
                Grade {
                    files: unpacked.checksum,
                    copies,
                    ..grade
                }
            }
            Err(error) => self.halted(Halt::Trouble(format!("cannot unpack: {error}"))),
        };
        let files = grade.files;
        grade.settle(self.rubric, |item| {
            self.history.mark(submission, files, item)
        });
        Some(grade)
    }

    fn unpack(&self, submission: &Submission) -> io::Result<(Unpacked, Copies)> {
        let unpacked = Unpacked::new(submission)?;
        let copies = Copies::write(&unpacked, &submission.file_stem, self.out)?;
        Ok((unpacked, copies))
    }

    fn halted(&self, halt: Halt) -> Grade {
        match halt {
            Halt::Failed(status, reason) => Grade::unbuilt(self.rubric, status, reason),
            Halt::Trouble(reason) | Halt::NeedsMemory(reason) => Grade {
                depends_on_machine: true,
                ..Grade::unbuilt(self.rubric, Status::NeedsReview, reason)
            },
        }
    }
}

impl Grading<'_> {
    fn stored_or_judged(
        &self,
        submission: &Submission,
        checksum: Checksum,
        judging: Judging,
    ) -> Option<Grade> {
        let store = &self.grader.store;
        let key = self.key(checksum);
        match store.load(submission, key) {
            Some(grade) if judging != Judging::Always => return Some(grade),
            None if judging == Judging::Never => {
                let reason = "It is new or has changed. A run without --filter judges it.";
                return Some(self.grader.halted(Halt::for_review(reason)));
            }
            _ => {}
        }
        let grade = match self.grade() {
            Err(Halt::NeedsMemory(_)) if !self.share.is_whole => return None,
            judged => judged.unwrap_or_else(|halt| self.grader.halted(halt)),
        };
        store.save(submission, key, &grade);
        Some(grade)
    }

    fn recipe(&self) -> Recipe {
        let rubric = self.grader.rubric;
        Recipe {
            command: rubric.build.clone(),
            run: rubric.run.clone(),
            time: rubric.build_timeout,
            memory_bytes: self.share.memory,
            isolation: self.grader.isolation.clone(),
            ..Recipe::default()
        }
    }

    fn limits(&self, time: Duration) -> Limits {
        Limits {
            time,
            output_bytes: (self.share.memory / 8).min(16_000_000),
            memory_bytes: self.share.memory,
        }
    }
}
