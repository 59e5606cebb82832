//! The points that a submission earns.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cases::Judged;
use super::copies::Copies;
use super::growth::{self, Growth};
use super::rubric::{Item, Rubric};
use super::status::Status;
use crate::game::Outcome;
use crate::judge::check::{FaultKind, Verdict};
use crate::script::sheet10;
use crate::system::files::Checksum;

#[derive(Default, Serialize, Deserialize)]
pub struct Grade {
    pub status: Status,
    /// Why nothing was run, if nothing was.
    pub halt: Option<String>,
    pub build_line: Option<String>,
    /// One for each item of the rubric.
    pub marks: Vec<Mark>,
    pub faults: Vec<Fault>,
    pub growth: Option<Growth>,
    /// Whether the machine kept it from being graded, or a memory limit decided a case.
    pub depends_on_machine: bool,
    /// The checksum of the files that were graded.
    #[serde(skip)]
    pub files: Checksum,
    #[serde(skip)]
    pub copies: Copies,
    #[serde(skip)]
    pub is_stored: bool,
    #[serde(skip)]
    pub has_outdated_mark: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    /// The same for all who have it, such as `missing node` or `timed out`.
    pub name: String,
    /// The items in which it shows.
    pub items: Vec<String>,
    /// Absent if the rubric hides all the cases that show it.
    pub example: Option<Example>,
}

#[derive(Serialize, Deserialize)]
pub struct Example {
    /// The finding, or a tool's own words.
    pub grounds: String,
    pub input: String,
    /// What repeats it, given the input in input.txt.
    pub command: String,
    pub outputs: Option<Outputs>,
}

#[derive(Serialize, Deserialize)]
pub struct Outputs {
    pub printed: String,
    pub expected: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    /// Of the item's points, from 0 to 1. Absent if the item was not judged at all.
    share: Option<f64>,
    /// They are not stored, since the rubric's points and people's marks may change.
    #[serde(skip)]
    pub points: Option<f64>,
    pub remark: String,
    /// Whether a person must decide on the rest of its points.
    pub is_open: bool,
}

/// What a person has decided for an item.
pub enum HandMark {
    Given {
        points: f64,
        comment: String,
    },
    /// It was given for other files, or for an item that was worth more.
    Outdated,
}

impl Mark {
    pub fn earned(share: f64, remark: impl Into<String>) -> Self {
        Self {
            share: Some(share),
            points: None,
            remark: remark.into(),
            is_open: false,
        }
    }

    pub fn not_judged(reason: &str) -> Self {
        Self {
            share: None,
            points: None,
            remark: format!("not judged: {reason}"),
            is_open: true,
        }
    }

    pub fn of_cases(judged: &[Judged], left_out: usize) -> Self {
        let findings = || judged.iter().map(|(_, finding)| finding);
        let unreadable = findings()
            .filter(|finding| finding.verdict == Verdict::Unreadable)
            .count();
        if unreadable == judged.len() {
            return Self::not_judged("the output could not be read");
        }
        let mut tallies: BTreeMap<Option<Outcome>, Tally> = BTreeMap::new();
        for (case, finding) in judged {
            let tally = tallies.entry(case.outcome).or_default();
            tally.passed += usize::from(finding.passed());
            tally.cases += 1;
        }
        let passed = findings().filter(|finding| finding.passed()).count();
        let remark = format!("{passed} of {} cases pass", judged.len());
        let mut mark = Self::earned(share(&Vec::from_iter(tallies.values().copied())), remark);
        if tallies.len() > 1 && passed < judged.len() {
            let by_result =
                Vec::from_iter(tallies.iter().map(|(&outcome, tally)| tally.text(outcome)));
            mark.remark += &format!(
                " ({}); what a fixed answer would pass earns nothing",
                by_result.join(", ")
            );
        }
        if left_out > 0 {
            mark.remark += &format!(
                "; {left_out} more are left out, since another item's fault shows in them"
            );
        }
        if unreadable > 0 {
            mark.is_open = true;
            mark.remark +=
                &format!("; {unreadable} could not be read, and may still earn their points");
        }
        if findings().any(|finding| finding.fault == Some(FaultKind::DoesNotEnd)) {
            mark.is_open = true;
            mark.remark += "; it printed a right answer, but then did not end";
        }
        if let Some(note) = findings().find_map(|finding| finding.note) {
            mark.remark += &format!("; {note}");
        }
        mark
    }

    pub fn of_growth(growth: Option<&Growth>) -> Self {
        let Some(growth) = growth else {
            return Self::earned(0.0, "no graph is right");
        };
        let remark = growth::remark(growth).replace('\n', " ");
        match growth {
            Ok(found) => Self::earned(f64::from(!found.is_quadratic), remark),
            Err(_) => Self::not_judged(&remark),
        }
    }

    pub fn may_have_points(&self) -> bool {
        self.is_open || self.share > Some(0.0)
    }
}

/// Of the games with one result, or of scripts.
#[derive(Clone, Copy, Default)]
struct Tally {
    passed: usize,
    cases: usize,
}

impl Tally {
    fn text(self, outcome: Option<Outcome>) -> String {
        let games = match outcome {
            Some(Outcome::Win(side)) => format!("wins of {}", sheet10::mark(side)),
            Some(Outcome::Draw) => "draws".to_owned(),
            None => "other games".to_owned(),
        };
        format!("{} of {} {games}", self.passed, self.cases)
    }
}

/// Balanced accuracy, adjusted for chance: each result weighs the same, and a program that always gives one
/// of them, or guesses, gets nothing.
fn share(tallies: &[Tally]) -> f64 {
    let rates: f64 = tallies
        .iter()
        .map(|tally| tally.passed as f64 / tally.cases as f64)
        .sum();
    match tallies.len() {
        0 | 1 => rates,
        results => (rates - 1.0).max(0.0) / (results - 1) as f64,
    }
}

fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

impl Grade {
    pub(super) fn unbuilt(rubric: &Rubric, status: Status, reason: String) -> Self {
        let mark = match status {
            Status::NeedsReview => Mark::not_judged("nothing was run"),
            _ => Mark::earned(0.0, status.name()),
        };
        Self {
            status,
            halt: Some(reason),
            marks: vec![mark; rubric.items.len()],
            ..Self::default()
        }
    }

    /// Applies the rubric's points and people's marks, and sees whether anything is left for a person.
    pub(super) fn settle(&mut self, rubric: &Rubric, mark_of: impl Fn(&Item) -> Option<HandMark>) {
        self.marks.truncate(rubric.automatic_items().count());
        let by_hand = match self.status {
            Status::NoSource | Status::NoSubmission => Mark::not_judged("nothing was handed in"),
            _ => Mark::not_judged("a person will mark it"),
        };
        self.marks.resize(rubric.items.len(), by_hand);
        for (item, mark) in rubric.items.iter().zip(&mut self.marks) {
            mark.points = mark.share.map(|share| rounded(item.points * share));
            match mark_of(item) {
                Some(HandMark::Given { points, comment }) => {
                    mark.points = Some(points);
                    mark.is_open = false;
                    mark.remark = match &*comment {
                        "" => "marked by hand".to_owned(),
                        comment => format!("set by hand: {comment}"),
                    };
                }
                Some(HandMark::Outdated) => {
                    *mark =
                        Mark::not_judged("the files or the item changed after a person marked it");
                    self.has_outdated_mark = true;
                }
                None => {}
            }
        }
        if self.status <= Status::NeedsReview {
            let statuses = self.open_items(rubric).map(|(item, _)| match item.by_hand {
                true => Status::NeedsMarks,
                false => Status::NeedsReview,
            });
            self.status = statuses.max().unwrap_or(Status::Graded);
        }
    }

    pub fn is_final(&self, rubric: &Rubric) -> bool {
        self.open_items(rubric).next().is_none()
    }

    /// The items whose points a person must still decide.
    pub(super) fn open_items<'a>(
        &'a self,
        rubric: &'a Rubric,
    ) -> impl Iterator<Item = (&'a Item, &'a Mark)> {
        let marks = rubric.items.iter().zip(&self.marks);
        marks.filter(|(item, mark)| mark.is_open && item.points > 0.0)
    }

    pub fn score(&self) -> f64 {
        let earned = self.marks.iter().filter_map(|mark| mark.points);
        // The sum of no numbers is -0.
        rounded(earned.sum::<f64>() + 0.0)
    }

    /// What kept it from being graded, if that was no fault of the submission's.
    pub fn trouble(&self) -> Option<&str> {
        self.halt.as_deref().filter(|_| self.depends_on_machine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_telling_results_apart_earns_points() {
        for (counts, expected) in [
            (&[(3, 4)][..], 0.75),
            (&[(9, 9), (0, 2), (0, 1)], 0.0),
            (&[(2, 4), (1, 2)], 0.0),
            (&[(0, 4), (0, 2)], 0.0),
            (&[(9, 9), (2, 2), (0, 1)], 0.5),
            (&[(9, 9), (2, 2), (1, 1)], 1.0),
        ] {
            let tallies = counts
                .iter()
                .map(|&(passed, cases)| Tally { passed, cases });
            assert_eq!(share(&Vec::from_iter(tallies)), expected, "{counts:?}");
        }
    }
}
