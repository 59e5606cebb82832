//! The class on one page: who needs review, the scores, the files to mark, and the most common faults.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Graded, add_column, item_points, points};
use crate::judge::check::excerpt;
use crate::judge::grade::{Grade, Rubric, Status, Submission};
use crate::output::page::{Block, Section, page};
use crate::output::table::{Link, Table, Value, row};

/// The rest of a reason for a review is in the feedback.
const REASON_CHARACTERS: usize = 250;

pub fn index(rubric: &Rubric, class: &[Graded]) -> String {
    let parts = [
        ("Needs review", reviews(rubric, class)),
        ("Scores", scores(rubric, class)),
        ("Files", files(class)),
        ("The most common faults", faults(class)),
    ];
    let filled = parts
        .into_iter()
        .filter(|(_, table)| !table.rows.is_empty());
    let mut sections = vec![Section::open(
        &tally(class),
        [Block::Text(summary(rubric, class))],
    )];
    sections.extend(filled.map(|(heading, table)| Section::open(heading, [Block::Table(table)])));
    page("Grades", &sections)
}

fn link(submission: &Submission) -> Link {
    Link {
        text: submission.name.clone(),
        file: format!("{}.md", submission.file_stem),
    }
}

/// The score of a submission that needs review says little yet, so the median leaves it out.
fn summary(rubric: &Rubric, class: &[Graded]) -> String {
    let counted = [Status::Graded, Status::NeedsMarks, Status::BuildFailed];
    let judged = class
        .iter()
        .filter(|(_, grade)| counted.contains(&grade.status));
    let mut scores = Vec::from_iter(judged.map(|(_, grade)| grade.score()));
    scores.sort_by(f64::total_cmp);
    let advice = "Each name leads to that student's feedback.";
    match scores.len() {
        0 => advice.to_owned(),
        count => format!(
            "Among the {count} that were judged, the median score so far is {} of {}. {advice}",
            points(scores[(count - 1) / 2].midpoint(scores[count / 2])).readable(),
            points(rubric.max_score()).readable()
        ),
    }
}

fn reviews(rubric: &Rubric, class: &[Graded]) -> Table {
    let mut table = Table::new(["submission", "why"]);
    for (submission, grade) in class {
        if grade.status == Status::NeedsReview {
            let reason = grade
                .halt
                .clone()
                .unwrap_or_else(|| open_remarks(rubric, grade));
            let line = Vec::from_iter(reason.split_whitespace()).join(" ");
            table.push(row![
                Value::Links(vec![link(submission)]),
                excerpt(&line, REASON_CHARACTERS)
            ]);
        }
    }
    table
}

fn open_remarks(rubric: &Rubric, grade: &Grade) -> String {
    let open = grade.open_items(rubric).filter(|(item, _)| !item.by_hand);
    Vec::from_iter(open.map(|(item, mark)| format!("{}: {}", item.name, mark.remark))).join("; ")
}

/// Each heading says how many points there are.
fn scores(rubric: &Rubric, class: &[Graded]) -> Table {
    let heading = |name: &str, most: f64| format!("{name} of\u{a0}{}", points(most).readable());
    let mut table = Table::new([
        "submission",
        "status",
        &heading("score", rubric.max_score()),
    ]);
    table
        .columns
        .extend(rubric.items.iter().map(|item| match item.extra {
            true => heading(&format!("{} (extra)", item.name), item.points).into(),
            false => heading(&item.name, item.points).into(),
        }));
    for (submission, grade) in class {
        let name = Value::Links(vec![link(submission)]);
        let mut row = row![name, grade.status.name(), points(grade.score())];
        row.extend(item_points(grade));
        table.push(row);
    }
    add_column(&mut table, "late", class, |(submission, _)| {
        (submission.student.is_late == Some(true))
            .then_some("yes")
            .into()
    });
    add_column(&mut table, "growth", class, |(_, grade)| {
        match &grade.growth {
            Some(Ok(found)) => found.bound.as_str().into(),
            Some(Err(_)) => "not measured".into(),
            None => Value::Empty,
        }
    });
    table
}

fn files(class: &[Graded]) -> Table {
    let mut table = Table::new(["submission", "README", "source"]);
    for (submission, grade) in class {
        let readme = match (&grade.copies.readmes[..], &grade.copies.others[..]) {
            ([], []) => continue,
            ([], _) => "missing".into(),
            (readmes, _) => Value::Links(readmes.to_vec()),
        };
        let name = Value::Links(vec![link(submission)]);
        table.push(row![
            name,
            readme,
            Value::Links(grade.copies.others.clone())
        ]);
    }
    table
}

fn faults(class: &[Graded]) -> Table {
    let mut faults: BTreeMap<&str, Vec<Link>> = BTreeMap::new();
    for (submission, grade) in class {
        for fault in &grade.faults {
            faults
                .entry(&fault.name)
                .or_default()
                .push(link(submission));
        }
    }
    let mut faults = Vec::from_iter(faults);
    faults.sort_by_key(|(_, who)| Reverse(who.len()));
    let mut table = Table::new(["fault", "count", "who"]);
    for (name, who) in faults {
        table.push(row![name, who.len(), Value::Links(who)]);
    }
    table
}

/// `Submissions: 12 (graded: 10, build failed: 2)`.
pub fn tally(class: &[Graded]) -> String {
    let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
    for (_, grade) in class {
        *counts.entry(grade.status).or_default() += 1;
    }
    let counts = counts
        .iter()
        .map(|(status, count)| format!("{}: {count}", status.name()));
    format!(
        "Submissions: {} ({})",
        class.len(),
        Vec::from_iter(counts).join(", ")
    )
}
