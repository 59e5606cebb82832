//! Workloads with their cases side by side, and the ratios and totals of those.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Report;
use crate::analysis::measure::record::{
    Cases, Checked, Estimate, Extent, Flags, Label, Measurement, Subject, Trial, Workload,
};

/// The kinds of workload. No total or plot mixes two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    Grid,
    Inputs,
    Commands,
    Games,
}

impl Family {
    /// The word for one of its workloads.
    pub fn noun(self) -> &'static str {
        ["case", "input", "command", "game"][self as usize]
    }
}

/// One workload on one storage or program.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub row: Row<'a>,
    pub label: &'a Label,
    pub measured: &'a Measurement,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub workload: &'a Workload,
    pub cases: &'a Cases,
}

impl<'a> Row<'a> {
    pub fn case(self, label: &Label) -> Option<&'a Measurement> {
        let found = self.cases.iter().find(|(own, _)| own == label);
        found.map(|(_, case)| case)
    }

    pub fn subject(self) -> &'a Subject {
        &self.workload.subject
    }

    pub fn family(self) -> Family {
        match self.subject() {
            Subject::Trial(_) => Family::Grid,
            Subject::Input(_) => Family::Inputs,
            Subject::Step(..) => Family::Commands,
            Subject::Game(_) => Family::Games,
        }
    }

    /// Its flags and script options, as in `3 tokens, adjacent`.
    pub fn rules(self) -> String {
        let flags = self.subject().flags().unwrap_or_default();
        format!("{flags}{}", self.workload.choices.suffix())
    }

    pub fn is_plain(self) -> bool {
        self.rules() == Flags::default().to_string()
    }

    /// The moves before the command, if there were any.
    pub fn played(self) -> Option<u64> {
        Some(self.trial()?.played).filter(|played| *played > 0)
    }

    pub fn refused(self) -> Option<u64> {
        self.cases.iter().find_map(|(_, case)| case.refused)
    }

    /// Why `label` has a case here, but no time.
    pub fn reason(self, label: &Label) -> Option<&'a str> {
        let case = self.case(label).filter(|case| case.time().is_none())?;
        let status = match case.is_ok() {
            true => "too quick to time",
            false => case.status.name(),
        };
        Some(case.reason.as_deref().unwrap_or(status))
    }

    pub fn bytes_per_node(self, label: &Label) -> Option<f64> {
        quotient(self.memory(label), Some(self.nodes()? as f64))
    }

    pub fn trial(self) -> Option<Trial> {
        self.workload.subject.trial()
    }

    pub fn time(self, label: &Label) -> Option<Estimate> {
        self.case(label)?.time()
    }

    pub fn memory(self, label: &Label) -> Option<f64> {
        Some(self.case(label)?.memory()? as f64)
    }

    /// How many times as fast `label` is as `rival`.
    pub fn speed_up(self, label: &Label, rival: &Label) -> Option<Estimate> {
        total_speed_up(&[self], label, rival)
    }

    /// How many inputs it stands for.
    pub fn weight(self) -> f64 {
        self.cases.first().map_or(1.0, |(_, case)| case.weight)
    }

    /// The graph that the cost depends on. That of an input is the largest on its way.
    pub fn size(self) -> Option<Extent> {
        let is_input = self.family() == Family::Inputs;
        let size = |case: &Measurement| case.peak.filter(|_| is_input).or(case.size());
        let sizes = self.cases.iter().filter_map(|(_, case)| size(case));
        sizes.max()
    }

    pub fn nodes(self) -> Option<u64> {
        Some(self.size()?.nodes)
    }
}

/// Each row counts for the inputs that it stands for. `None` unless `label` finished all.
pub fn total_time(rows: &[Row], label: &Label) -> Option<Estimate> {
    let weighted = |row: &Row| Some(row.time(label)?.times(row.weight()));
    Estimate::sum(&rows.iter().map(weighted).collect::<Option<Vec<_>>>()?)
}

/// `None` also if the two were timed differently, or if no row uses a storage, so that they differ
/// only by noise.
pub fn total_speed_up(rows: &[Row], label: &Label, rival: &Label) -> Option<Estimate> {
    let pairs = rows
        .iter()
        .filter_map(|row| row.case(label).zip(row.case(rival)));
    let is_unlike = pairs
        .clone()
        .any(|(own, other)| own.scope() != other.scope());
    if is_unlike || pairs.clone().all(|(own, _)| own.uses_no_storage()) {
        return None;
    }
    let own = total_time(rows, label)?;
    match label == rival {
        true => Some(own.over_itself()),
        false => Some(total_time(rows, rival)?.over(own)),
    }
}

/// A finite quotient above zero.
pub fn quotient(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?).filter(|ratio| ratio.is_finite() && *ratio > 0.0)
}

/// At most so many of `all`, evenly chosen from the first to the last.
pub fn spread<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    if all.len() <= most {
        return all.to_vec();
    }
    (0..most)
        .map(|at| all[at * (all.len() - 1) / (most - 1)])
        .collect()
}

/// Workloads of one family.
#[derive(Clone)]
pub struct Rows<'a> {
    pub report: &'a Report,
    pub rows: Vec<Row<'a>>,
    /// The storages or programs that have a case here.
    pub labels: Vec<&'a Label>,
}

impl<'a> Rows<'a> {
    pub fn iter(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.rows.iter().copied()
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'a>> {
        self.iter().flat_map(|row| {
            self.labels.iter().filter_map(move |&label| {
                let measured = row.case(label)?;
                Some(Case {
                    row,
                    label,
                    measured,
                })
            })
        })
    }

    pub fn family(&self) -> Family {
        self.iter().next().map_or(Family::Grid, Row::family)
    }

    pub fn only(&self, wanted: impl Fn(Row<'a>) -> bool) -> Rows<'a> {
        let has_label = |row: &Row| self.labels.iter().any(|label| row.case(label).is_some());
        let rows = Vec::from_iter(self.iter().filter(has_label).filter(|row| wanted(*row)));
        let mut labels = self.labels.clone();
        labels.retain(|label| rows.iter().any(|row| row.case(label).is_some()));
        Rows {
            rows,
            labels,
            ..*self
        }
    }

    /// Those that every storage or program finished.
    pub fn shared(&self) -> Vec<Row<'a>> {
        let is_finished = |row: &Row| self.labels.iter().all(|label| row.time(label).is_some());
        self.iter().filter(is_finished).collect()
    }

    /// Where a workload was measured on several numbers of threads, only on the fewest.
    pub fn on_fewest_threads(mut self) -> Rows<'a> {
        self.rows
            .dedup_by_key(|row| (&row.workload.subject, row.workload.choices));
        self
    }

    /// Those of one command that can be compared, smallest graph first: the ones under the rules and
    /// options that most of them have.
    pub fn of_command(&self, command: &str) -> Rows<'a> {
        let rows = self.only(|row| row.subject().command() == command);
        let settings = |row: Row| (row.subject().flags(), row.workload.choices);
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for row in rows.iter() {
            *counts.entry(settings(row)).or_default() += 1;
        }
        let usual = counts.keys().rev().max_by_key(|own| counts[own]);
        let mut rows = rows
            .only(|row| Some(&settings(row)) == usual)
            .on_fewest_threads();
        rows.rows.sort_by_key(|row| row.size());
        rows
    }

    /// That is `create_graph`, if it was measured.
    pub fn of_first_command(&self) -> Rows<'a> {
        self.of_command(self.iter().next().map_or("", |row| row.subject().command()))
    }

    /// The last of the rows in which the most storages or programs have some figure.
    pub fn largest_with(&self, has_figure: fn(Row, &Label) -> bool) -> Option<Row<'a>> {
        let labels = || self.labels.iter();
        let count = |row: &Row| labels().filter(|own| has_figure(*row, own)).count();
        self.iter().max_by_key(count)
    }

    /// At most so many of the rows that were timed.
    pub fn thinned(&self, most: usize) -> Rows<'a> {
        let timed = self.only(|row| self.labels.iter().any(|label| row.time(label).is_some()));
        Rows {
            rows: spread(&timed.rows, most),
            ..timed
        }
    }

    /// By the time on the storage or program that [`ranking`](Self::ranking) names. A row that it
    /// could not finish comes last.
    pub fn slowest_first(mut self) -> Rows<'a> {
        let ranking = self.ranking();
        let time = |row: &Row| Some(row.time(ranking?)?.value as u64);
        self.rows.sort_by_cached_key(|row| Reverse(time(row)));
        self
    }

    /// The one whose times say what is slow: the last of those that finished the most.
    pub fn ranking(&self) -> Option<&'a Label> {
        let finished = |label: &&Label| self.iter().filter_map(|row| row.time(label)).count();
        self.labels.iter().copied().max_by_key(finished)
    }

    /// The one that ratios are over.
    pub fn baseline(&self) -> Option<&'a Label> {
        let asked = self.report.baseline.as_ref();
        let asked = asked.filter(|label| self.labels.contains(label));
        asked.or(self.labels.first().copied())
    }

    /// A storage keeps its colour from plot to plot, and so does a program.
    pub fn colour(&self, label: &Label) -> usize {
        let place = self.report.run.labels.iter().position(|own| own == label);
        let storage = label.storage().map(|storage| storage as usize);
        storage.or(place).unwrap_or(0)
    }

    /// The worst that was found of a program's answers.
    pub fn checked(&self, label: &Label) -> Option<Checked> {
        let each = self
            .iter()
            .filter_map(|row| row.case(label)?.program()?.checked);
        each.max()
    }

    /// A label, with a warning if the program's answers were not right.
    pub fn name(&self, label: &Label) -> String {
        match self.checked(label) {
            None | Some(Checked::Pass) => label.to_string(),
            Some(checked) => format!("{label} ({})", checked.name()),
        }
    }
}
