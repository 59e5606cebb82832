//! The sections that a report is made of.

use std::collections::BTreeSet;

use super::performance::{Cases, Rows};
use super::plot::{Plot, Series, Unit};
use super::selection::Selection;
use super::{Report, verdicts};
use crate::measure::{Label, Workload};
use crate::table::{Format, Table, markdown_safe, printable};

/// A kind of table, sentence or plot. A region of a Markdown file names one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Section {
    Machine,
    Tally,
    Crossover,
    Footprint,
    Headline,
    Times,
    Inputs,
    Memory,
    Growth,
    Merging,
    Claims,
    ClaimPlots,
    TimePlot,
    Sweeps,
    Solutions,
}

impl Section {
    /// How to read it, for where no prose stands around it.
    pub fn legend(self) -> Option<&'static str> {
        Some(match self {
            Self::Headline | Self::Times | Self::Inputs => {
                "Median time ± median deviation. \"A vs B\" is how many times as fast A is as B."
            }
            Self::Memory => {
                "Heap bytes that the graph holds; for a program, its peak resident memory."
            }
            Self::Growth => "b is the mean number of legal moves of an expanded node.",
            Self::Merging => {
                "Each graph with rotations and flips merged, against the same without."
            }
            Self::Claims => {
                "The exponent is the slope of measured against claimed cost on logarithmic axes; \
                 within 0.15 of 1, the claim is tight."
            }
            _ => return None,
        })
    }
}

/// A piece of a section.
pub enum Part {
    Text(String),
    Table(Table),
    Plot(Plot),
}

impl Part {
    /// As Markdown or plain text with a final newline; a plot has no such form.
    pub fn text(&self, format: Format) -> Option<String> {
        match self {
            Part::Text(text) if format == Format::Markdown => Some(markdown_safe(text) + "\n"),
            Part::Text(text) => Some(format!("{}\n", printable(text))),
            Part::Table(table) => Some(table.render(format)),
            Part::Plot(_) => None,
        }
    }
}

impl Report {
    /// The parts of `section`; none if nothing that it needs was measured.
    pub(super) fn section(&self, section: Section, selection: &Selection) -> Vec<Part> {
        let rows = || self.rows(selection);
        let findings: Vec<_> = self
            .findings
            .iter()
            .filter(|f| selection.has_finding(f))
            .collect();
        let table = match section {
            Section::Machine => return self.machine_sentences().map(Part::Text).collect(),
            Section::Tally if findings.is_empty() => return Vec::new(),
            Section::Tally => return vec![Part::Text(verdicts::tally(&findings))],
            Section::Crossover => return rows().crossover().map(Part::Text).into_iter().collect(),
            Section::Footprint => return rows().footprint().map(Part::Text).into_iter().collect(),
            Section::ClaimPlots => {
                return verdicts::plots(&findings)
                    .into_iter()
                    .map(Part::Plot)
                    .collect();
            }
            Section::TimePlot => return time_plot(rows()).map(Part::Plot).into_iter().collect(),
            Section::Headline => rows().thinned().times(),
            Section::Times => rows().times(),
            Section::Inputs => self.rows_where(selection, |w| w.trial().is_none()).times(),
            Section::Memory => rows().memory(),
            Section::Growth => rows().growth(),
            Section::Merging => rows().merging(),
            Section::Claims => verdicts::table(&findings),
            Section::Sweeps => self.games.sweeps(selection),
            Section::Solutions => self.games.solutions(selection),
        };
        if table.rows.is_empty() {
            Vec::new()
        } else {
            vec![Part::Table(table)]
        }
    }

    /// The selected trials.
    pub(super) fn rows(&self, selection: &Selection) -> Rows<'_> {
        self.rows_where(selection, |workload| {
            workload
                .trial()
                .is_some_and(|trial| selection.has_trial(trial, &self.claims))
        })
    }

    fn rows_where(&self, selection: &Selection, wanted: impl Fn(&Workload) -> bool) -> Rows<'_> {
        let rows = self
            .run
            .iter()
            .filter(|(workload, _)| wanted(workload))
            .map(|(workload, all)| {
                (
                    workload,
                    Cases(
                        all.iter()
                            .filter(|(label, _)| selection.has_label(label))
                            .collect(),
                    ),
                )
            });
        Rows(rows.filter(|(_, cases)| !cases.0.is_empty()).collect())
    }

    fn machine_sentences(&self) -> impl Iterator<Item = String> {
        let compact = Label(Label::STORAGES[2].into());
        let has_compact = self.run.values().any(|cases| cases.contains_key(&compact));
        let sentences = self.machines.iter().map(|m| {
            let threading = if has_compact {
                m.threading()
            } else {
                String::new()
            };
            let sentence = format!(
                "Measured on {} ({}) by a {} build of noughts {}, {}. {threading}",
                m.cpu, m.system, m.profile, m.version, m.compiler
            );
            sentence.trim_end().to_owned()
        });
        sentences.collect::<BTreeSet<_>>().into_iter()
    }
}

/// The times of the first command among `rows`, under the first rules.
fn time_plot(mut rows: Rows) -> Option<Plot> {
    let kind = |workload: &Workload| {
        workload
            .trial()
            .map(|t| (t.operation, t.flags.merged, t.flags.tokens.is_some()))
    };
    let first = kind(rows.0.first()?.0)?;
    rows.0.retain(|(workload, _)| kind(workload) == Some(first));
    let command = first.0.name();
    let series = rows
        .labels()
        .into_iter()
        .enumerate()
        .map(|(place, label)| Series {
            label: label.to_string(),
            colour: verdicts::colour(label, place),
            points: rows.times_by_nodes(label),
            claimed: Vec::new(),
        });
    let series: Vec<Series> = series.filter(|series| series.points.len() >= 2).collect();
    (!series.is_empty()).then(|| Plot {
        name: format!("{command}-time"),
        title: format!("{command}: time"),
        x_label: "nodes",
        y_label: "median time",
        unit: Unit::Nanoseconds,
        series,
    })
}
