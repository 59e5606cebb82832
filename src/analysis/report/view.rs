//! What a report has read, narrowed to a selection.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Report;
use super::games::{Game, GameKey};
use super::rows::{Family, Row, Rows};
use super::selection::Selection;
use crate::analysis::growth::claims::JudgedClaim;
use crate::analysis::growth::{Cost, Resource, cases_of};
use crate::analysis::measure::record::{Kind, Label, Meta, Operation, threading};

pub struct View<'a> {
    pub report: &'a Report,
    pub selection: Selection,
    /// They take some time to find, and most tables need none.
    costs: OnceCell<Vec<(Label, Cost)>>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, selection: Selection) -> View<'a> {
        View {
            report,
            selection,
            costs: OnceCell::new(),
        }
    }

    /// Those of the first of these families that has any. The labels stand in the order of
    /// `storage=`, or else of the files.
    pub fn rows(&self, families: &[Family]) -> Rows<'_> {
        let Report { run, claims, .. } = self.report;
        let order = match self.selection.storages.is_empty() {
            true => &run.labels,
            false => &self.selection.storages,
        };
        let workloads = run.workloads.iter();
        let all = Rows {
            report: self.report,
            rows: Vec::from_iter(workloads.map(|(workload, cases)| Row { workload, cases })),
            labels: order.iter().collect(),
        };
        let all = all.only(|row| self.selection.has(row.subject(), claims));
        let mut present = families.iter().copied();
        let family = present.find(|family| all.iter().any(|row| row.family() == *family));
        all.only(|row| Some(row.family()) == family)
    }

    /// The cost of each command, and then of memory, on each storage or program.
    pub fn costs(&self) -> &[(Label, Cost)] {
        self.costs.get_or_init(|| {
            let grid = self.rows(&[Family::Grid]);
            let mut costs = Vec::new();
            for resource in Resource::all().filter(|own| self.selection.has_command(own.name())) {
                let rows = grid.of_command(match resource {
                    Resource::Work(operation) => operation.name(),
                    Resource::Memory => Operation::CreateGraph.name(),
                });
                for &label in &rows.labels {
                    let cases = rows
                        .iter()
                        .filter_map(|row| row.trial().zip(row.case(label)));
                    let finished = Vec::from_iter(cases.filter(|(_, case)| case.is_ok()));
                    let cost = Cost::find(resource, &finished, &cases_of(&self.report.run, label));
                    costs.extend(cost.map(|cost| (label.clone(), cost)));
                }
            }
            costs
        })
    }

    pub fn cost(&self, label: &Label, resource: Resource) -> Option<&Cost> {
        let mut own = self.costs().iter().filter(|(own, _)| own == label);
        own.find_map(|(_, cost)| (cost.resource == resource).then_some(cost))
    }

    pub fn claims(&self) -> Vec<&JudgedClaim> {
        let all = self.report.judgement().findings.iter();
        all.filter(|own| self.selection.has_claim(own)).collect()
    }

    pub fn swept(&self) -> Vec<&Game> {
        self.games(&self.report.games.swept)
    }

    pub fn solved(&self) -> Vec<&Game> {
        self.games(&self.report.games.solved)
    }

    fn games(&self, all: &'a BTreeMap<GameKey, Game>) -> Vec<&Game> {
        let is_selected = |key: &GameKey| self.selection.has_game(&key.name(), key.flags);
        all.values().filter(|game| is_selected(&game.key)).collect()
    }

    /// A sentence for each machine that took measurements.
    pub fn machines(&self) -> Vec<String> {
        let run = &self.report.run;
        let storages: BTreeSet<_> = (run.cases())
            .filter(|(workload, _, case)| {
                workload.threads.is_none() && matches!(case.kind, Kind::Storage { .. })
            })
            .filter_map(|(_, label, _)| label.storage())
            .collect();
        let storages = Vec::from_iter(storages);
        let sentence = |meta: &Meta| {
            let machine = format!(
                "Measured on {} ({}) by a {} build of noughts {}, {}.",
                meta.cpu, meta.system, meta.profile, meta.version, meta.compiler
            );
            let threads = threading(&storages, meta.threads);
            Vec::from_iter([machine].into_iter().chain(threads)).join(" ")
        };
        let known = run.metas.iter().filter(|meta| !meta.cpu.is_empty());
        Vec::from_iter(known.map(sentence).collect::<BTreeSet<_>>())
    }
}
