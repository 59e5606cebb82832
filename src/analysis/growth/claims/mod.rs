//! Complexity claims, each judged by comparing it with the bound that the measurements show.

mod file;
mod verdict;

use std::collections::BTreeMap;

use super::cost::{Case, Cost, cases_of};
#[cfg(fuzzing)]
pub use super::parse::Growth;
pub use super::quantity::Quantity;
use crate::analysis::measure::record::{Kind, Label, Operation, Run};
pub use file::{Claim, Claims};
pub use verdict::{ClaimVerdict, JudgedClaim};

#[derive(Default)]
pub struct Judgement {
    pub findings: Vec<JudgedClaim>,
    /// What a claim speaks of that was not measured, and whether such a claim is the user's.
    unmeasured: BTreeMap<String, bool>,
}

impl Judgement {
    /// A message for each claim that does not pass. One that cannot be judged does not pass if it is
    /// the user's, and with `is_strict` also if it is built in.
    pub fn failures(&self, is_strict: bool) -> Vec<String> {
        let fails = |own: &&JudgedClaim| match own.verdict {
            ClaimVerdict::Refuted => true,
            ClaimVerdict::Inconclusive => own.is_users || is_strict,
            ClaimVerdict::Tight | ClaimVerdict::UpperBound => false,
        };
        let failed = self.findings.iter().filter(fails);
        let mut failures = Vec::from_iter(failed.map(JudgedClaim::to_string));
        let unmeasured = (self.unmeasured.iter()).filter(|(_, is_users)| **is_users || is_strict);
        let unmeasured = Vec::from_iter(unmeasured.map(|(what, _)| what.as_str())).join("; ");
        if !unmeasured.is_empty() {
            failures.push(format!(
                "no measurement can judge the claims on {unmeasured}"
            ));
        }
        failures
    }
}

/// Judges each claim wherever `run` has a case that it speaks of.
pub fn judge(claims: &Claims, run: &Run) -> Judgement {
    let mut judgement = Judgement::default();
    for claim in claims.iter() {
        let groups = groups(claims, claim, run);
        for what in claim.lacking(&Vec::from_iter(groups.keys())) {
            *judgement.unmeasured.entry(what).or_default() |= !claim.is_shipped;
        }
        for (group, cases) in &groups {
            let all = cases_of(run, group.label);
            let each = claim.costs().map(|(quantity, growth)| {
                let cost = Cost::of(group.operation, quantity, cases, &all);
                JudgedClaim::new(group, quantity, growth, !claim.is_shipped, cost)
            });
            judgement.findings.extend(each);
        }
    }
    let place = |label: &Label| run.labels.iter().position(|own| own == label);
    (judgement.findings).sort_by_key(|own| (own.operation, own.quantity, place(&own.label)));
    judgement
}

/// Cases that are judged together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Group<'a> {
    operation: Operation,
    label: &'a Label,
    /// The name of a grid, or else the rules.
    grid: String,
    /// The script options, as they follow that name.
    choices: String,
}

type Groups<'a> = BTreeMap<Group<'a>, Vec<Case<'a>>>;

fn groups<'a>(claims: &Claims, claim: &Claim, run: &'a Run) -> Groups<'a> {
    let mut groups = Groups::new();
    for (workload, label, case) in run.cases().filter(|(.., case)| case.is_ok()) {
        let Some(trial) = workload.subject.trial() else {
            continue;
        };
        let is_program = matches!(case.kind, Kind::Program(_));
        // A program may bear the name of a storage, but the built-in claims are not about it.
        let is_covered = claim.covers(label, is_program) && !(is_program && claim.is_shipped);
        if !is_covered || !claim.commands.contains(&trial.operation) {
            continue;
        }
        let grids = (claim.grids.iter()).filter(|grid| claims.grid_contains(grid, trial));
        let rules = claim.grids.is_empty().then(|| trial.flags.to_string());
        for grid in grids.cloned().chain(rules) {
            let group = Group {
                operation: trial.operation,
                label,
                grid,
                choices: workload.choices.suffix(),
            };
            groups.entry(group).or_default().push((trial, case));
        }
    }
    groups
}
