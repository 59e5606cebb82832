//! The marks that people have given, each with the student and the files that it was given for.
//!
//! A mark is tied to both when it is first seen: to the student whom it named in the last gradebook,
//! and to the files that were graded there. So it never passes to a namesake or to a resubmission.

pub mod read;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::download::comparable;
use super::pages::{Graded, points};
use super::rubric::Item;
use super::score::HandMark;
use super::{Status, Submission};
use crate::system::files::Checksum;
use read::{Source, WrittenMark};

/// What a grading folder knows from its earlier runs.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Everyone who ever handed something in, as last seen.
    students: Vec<Seen>,
    /// The oldest first.
    marks: Vec<Given>,
    /// grades.csv, as it was written.
    pub gradebook: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Seen {
    name: String,
    identity: String,
    /// Their checksum. `None` until they have been unpacked.
    files: Option<Checksum>,
    result: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Given {
    written: WrittenMark,
    identity: String,
    files: Option<Checksum>,
}

impl Seen {
    fn of(submission: &Submission) -> Self {
        Self {
            name: submission.name.clone(),
            identity: submission.identity(),
            files: None,
            result: String::new(),
        }
    }

    fn is_named_by(&self, mark: &WrittenMark) -> bool {
        let with_id = format!("{} ({})", self.name, self.identity);
        match &*mark.site_id {
            "" => mark.submission == self.name || mark.submission == with_id,
            id => comparable(id) == self.identity,
        }
    }
}

impl History {
    /// Takes the marks of this run, and forgets those that were deleted from the rubric or the file of
    /// marks. Gives the names in the marks that are nobody's.
    pub fn take(&mut self, written: Vec<WrittenMark>, class: &[Submission]) -> Result<Vec<String>> {
        let is_typed = |mark: &WrittenMark| mark.source == Source::Gradebook;
        (self.marks).retain(|old| is_typed(&old.written) || written.contains(&old.written));
        let known = self.marks.len();
        let mut everyone = self.students.clone();
        everyone.extend(class.iter().map(Seen::of));
        let mut nobodys = Vec::new();
        for mark in written {
            if !is_typed(&mark) && self.marks.iter().any(|old| old.written == mark) {
                continue;
            }
            let Some(student) = student_of(&mark, &everyone)? else {
                ensure!(
                    mark.source != Source::Rubric,
                    "the override of `{}` is for `{}`, but no submission has that name",
                    mark.item,
                    mark.submission
                );
                nobodys.push(mark.submission);
                continue;
            };
            let contradicts = |other: &Given| {
                (&other.identity, &other.written.item) == (&student.identity, &mark.item)
                    && other.written.points != mark.points
            };
            if let Some(other) = self.marks[known..].iter().find(|other| contradicts(other)) {
                bail!(
                    "`{}` is given both {} and {} points for `{}`; delete one",
                    student.name,
                    other.written.points,
                    mark.points,
                    mark.item
                );
            }
            self.marks.push(Given {
                written: mark,
                identity: student.identity.clone(),
                files: student.files,
            });
        }
        nobodys.dedup();
        Ok(nobodys)
    }

    /// The latest mark decides.
    pub(super) fn mark(
        &self,
        submission: &Submission,
        files: Checksum,
        item: &Item,
    ) -> Option<HandMark> {
        let identity = submission.identity();
        let own = self.marks.iter().rev().filter(|given| {
            (&given.identity, &given.written.item) == (&identity, &item.name)
                && (item.by_hand || given.written.source == Source::Rubric)
        });
        let latest = own.clone().next()?;
        let points = latest.written.points;
        if latest.files.is_some_and(|marked| marked != files) || points > item.points {
            return Some(HandMark::Outdated);
        }
        // A copy of grades.csv repeats a mark without its comment.
        let same =
            own.take_while(|given| given.written.points == points && given.files == latest.files);
        let mut comments = same.map(|given| given.written.comment.clone());
        let comment = comments
            .find(|comment| !comment.is_empty())
            .unwrap_or_default();
        Some(HandMark::Given { points, comment })
    }

    /// Takes the results of this run, and says of each student how it differs from the last. `None`
    /// for the first run.
    pub fn record(&mut self, class: &[Graded], gradebook: String) -> Option<Vec<String>> {
        let is_first = self.students.is_empty();
        let mut changes = Vec::new();
        for (submission, grade) in class {
            let score = points(grade.score()).readable();
            let now = Seen {
                files: Some(grade.files),
                result: match grade.status {
                    Status::Graded => score,
                    status => format!("{score} ({})", status.name()),
                },
                ..Seen::of(submission)
            };
            for given in self
                .marks
                .iter_mut()
                .filter(|given| given.identity == now.identity)
            {
                given.files.get_or_insert(grade.files);
            }
            if grade.status == Status::NoSubmission {
                continue;
            }
            let place = self
                .students
                .iter()
                .position(|old| old.identity == now.identity);
            match place.map(|place| self.students.remove(place).result) {
                Some(before) if before == now.result => {}
                Some(before) => {
                    changes.push(format!("{}: from {before} to {}", now.name, now.result))
                }
                None => changes.push(format!("{}: new, with {}", now.name, now.result)),
            }
            self.students.push(now);
        }
        self.gradebook = gradebook;
        Some(changes).filter(|_| !is_first)
    }
}

/// `everyone` has the students of earlier runs first.
fn student_of<'a>(mark: &WrittenMark, everyone: &'a [Seen]) -> Result<Option<&'a Seen>> {
    let mut named = everyone.iter().filter(|student| student.is_named_by(mark));
    let Some(student) = named.next() else {
        return Ok(None);
    };
    let name = &mark.submission;
    if let Some(other) = named.find(|other| other.identity != student.identity) {
        bail!(
            "two students have been called `{name}`; write `{name} ({})` or `{name} ({})`",
            student.identity,
            other.identity
        );
    }
    let is_own_name = name.starts_with(&student.name) || student.name.starts_with(name);
    ensure!(
        is_own_name || everyone.iter().all(|other| other.name != *name),
        "a mark for `{name}` has the site_id of `{}`",
        student.name
    );
    Ok(Some(student))
}
