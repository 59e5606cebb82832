//! A course site's gradebook export: who is in the class, and the file to upload with the scores.
//!
//! A cell is filled only when exactly one finished submission belongs to its row. Every other cell
//! stays as it came.

mod column;
mod owners;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::pages::{Graded, points};
use super::{Class, Rubric, Status};
use crate::output::table::read::{Row, Sheet};
use column::ScoreColumn;
use owners::{Identity, KEYS};

/// The columns with a student's name, for messages.
const NAMES: [&[&str]; 5] = [
    &["full_name"],
    &["name"],
    &["student"],
    &["first_name", "last_name"],
    &["given_name", "family_name"],
];

pub struct Roster {
    headings: Vec<String>,
    rows: Vec<RosterRow>,
    column: ScoreColumn,
    /// The submissions that belong to no row.
    pub unmatched: Vec<String>,
}

struct RosterRow {
    cells: Vec<String>,
    /// `None` for a row such as Canvas's `Points Possible`.
    student: Option<Member>,
}

struct Member {
    name: String,
    /// The names of the submissions that belong to the row.
    submissions: Vec<String>,
    maximum: Option<f64>,
}

/// Why a student's cell stays as it came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Unfilled {
    #[strum(serialize = "they need review or marks")]
    Unfinished,
    #[strum(serialize = "two submissions belong to their row")]
    TwoSubmissions,
    #[strum(serialize = "their cell holds text, such as EX")]
    HoldsText,
    #[strum(serialize = "nothing of theirs is in the download (--zero-absent gives them 0)")]
    Absent,
    #[strum(serialize = "a submission that belongs to no row may be theirs")]
    PerhapsUnmatched,
}

pub struct Upload {
    pub csv: Vec<u8>,
    /// The names of the students whose cells stay.
    pub unfilled: BTreeMap<Unfilled, Vec<String>>,
}

impl Roster {
    /// Adds the students who have no submission to `class`.
    pub fn read(path: &Path, text: &str, column: Option<&str>, class: &mut Class) -> Result<Self> {
        let known = [&KEYS, &NAMES.concat()[..]].concat();
        let sheet = Sheet::from_text(path, text.to_owned(), &known);
        let rows: Vec<Row> = sheet.rows(&[], None).collect::<Result<_>>()?;
        let identities = Vec::from_iter(rows.iter().map(|row| Identity::of(row, class.layout)));
        let owners = owners::of_rows(&identities, class);
        ensure!(
            owners.iter().any(|own| !own.is_empty()),
            "{} matches no submission; it needs {}",
            path.display(),
            owners::needed_column(class.layout)
        );
        let is_matched = |name: &String| owners.iter().any(|own| own.contains(name));
        let names = class.submissions.iter().map(|own| own.name.clone());
        let unmatched = names.filter(|name| !is_matched(name)).collect();
        let mut headings = sheet.headings();
        let column = ScoreColumn::find(&mut headings, column, &rows, class.layout)?;
        let mut kept = Vec::new();
        for ((row, identity), submissions) in rows.iter().zip(identities).zip(owners) {
            let mut cells = row.cells();
            cells.resize(headings.len(), String::new());
            let mut student = None;
            if let Some(label) = identity.label() {
                let name = name_in(row).unwrap_or(label);
                if submissions.is_empty() {
                    class.add_absent(&name);
                }
                student = Some(Member {
                    name,
                    submissions,
                    maximum: column.maximum(row)?,
                });
            }
            kept.push(RosterRow { cells, student });
        }
        Ok(Self {
            headings,
            rows: kept,
            column,
            unmatched,
        })
    }

    /// Where the scores go, and out of how many points.
    pub fn destination(&self) -> String {
        let heading = &self.headings[self.column.place];
        let mut students = self.rows.iter().flat_map(|row| &row.student);
        match students.find_map(|student| student.maximum) {
            Some(most) => format!("`{heading}`, scaled to its {most} points"),
            None => format!("`{heading}`, unscaled, since the roster gives no maximum"),
        }
    }

    /// The export with each score that is final.
    pub fn upload(&self, rubric: &Rubric, class: &[Graded], zeros: bool) -> csv::Result<Upload> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut unfilled: BTreeMap<_, Vec<_>> = BTreeMap::new();
        writer.write_record(&self.headings)?;
        for row in &self.rows {
            let mut cells = row.cells.clone();
            let cell = &mut cells[self.column.place];
            if let Some(student) = &row.student {
                match self.score(student, cell, rubric, class, zeros) {
                    Ok(score) => *cell = points(score).readable(),
                    Err(reason) => unfilled
                        .entry(reason)
                        .or_default()
                        .push(student.name.clone()),
                }
            }
            writer.write_record(&cells)?;
        }
        let csv = writer.into_inner().map_err(|error| error.into_error())?;
        Ok(Upload { csv, unfilled })
    }

    fn score(
        &self,
        student: &Member,
        cell: &str,
        rubric: &Rubric,
        class: &[Graded],
        zeros: bool,
    ) -> Result<f64, Unfilled> {
        let own = class.iter().filter(|(submission, grade)| {
            student.submissions.contains(&submission.name) && grade.status != Status::NoSource
        });
        match own.collect::<Vec<_>>()[..] {
            _ if column::holds_text(cell) => Err(Unfilled::HoldsText),
            [] if !self.unmatched.is_empty() => Err(Unfilled::PerhapsUnmatched),
            // A score that the site has already may be for work that came another way.
            [] if zeros && column::is_empty(cell) => Ok(0.0),
            [] => Err(Unfilled::Absent),
            [(_, grade)] if !grade.is_final(rubric) => Err(Unfilled::Unfinished),
            [(_, grade)] => Ok(match student.maximum {
                Some(maximum) => self
                    .column
                    .scaled(grade.score(), rubric.max_score(), maximum),
                None => grade.score(),
            }),
            _ => Err(Unfilled::TwoSubmissions),
        }
    }
}

fn name_in(row: &Row) -> Option<String> {
    let joined =
        |columns: &[&str]| Vec::from_iter(columns.iter().map(|own| row.text(own))).join(" ");
    let mut names = NAMES.into_iter().map(joined);
    names.find(|name| !name.trim().is_empty())
}
