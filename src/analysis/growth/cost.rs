//! What the cases of one command on one storage or program show.

use std::collections::BTreeMap;

use super::bound::Bound;
use super::cause::{self, Cause};
use super::part::{FEWEST_CASES, Part};
use super::parts::explain;
use super::quantity::{Quantity, Resource, least_time};
use super::sizes::Sizes;
use crate::analysis::measure::record::{Label, Measurement, Operation, Run, Trial};

/// In a smaller case, with nodes, links and squares added up, fixed costs hide the growth.
const LEAST_SIZE: f64 = 60.0;
/// The largest case must be so many times as large as the smallest.
const LEAST_RANGE: f64 = 8.0;
/// At depth 1, V, E and n² are all the same. Such cases count for work only without so many others.
const ENOUGH_DEEPER_CASES: usize = 6;
/// The slowest case must take so many times as long as the least time that can be measured.
const LEAST_TIME_RANGE: f64 = 4.0;
const MOST_RIVALS: usize = 2;

pub type Case<'a> = (Trial, &'a Measurement);

#[derive(Clone, Debug)]
pub struct Cost {
    pub resource: Resource,
    /// `steps`, `blocks`, `instructions`, `bytes` or `ns`.
    pub unit: &'static str,
    /// The smallest graph first.
    pub points: Vec<Point>,
    pub found: Result<Found, NoBound>,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub trial: Trial,
    pub cost: f64,
    pub fitted: Option<f64>,
    pub(super) sizes: Sizes,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub bound: Bound,
    /// The most important of the bounds that the cases do not rule out.
    pub rivals: Vec<Bound>,
    /// The bound, and then all its rivals.
    pub(super) possible: Vec<Bound>,
    /// One for each term of the bound, unless the cost is known only as a whole.
    pub causes: Vec<Cause>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoBound {
    #[error("it was not measured")]
    NotMeasured,
    #[error(
        "it takes {FEWEST_CASES} cases of which the largest has {LEAST_RANGE} times the nodes and links of the smallest"
    )]
    TooFewCases,
    #[error("it is too quick to time")]
    TooQuick,
    #[error("{0} follows none of the usual terms")]
    NothingFits(String),
}

/// Each resource that the storage or program `label` has cases of.
pub fn costs(run: &Run, label: &Label) -> Vec<Cost> {
    let cases = cases_of(run, label);
    Vec::from_iter(Resource::all().filter_map(|resource| Cost::find(resource, &cases, &cases)))
}

pub fn cases_of<'a>(run: &'a Run, label: &Label) -> Vec<Case<'a>> {
    let own = (run.cases()).filter(|(_, own, case)| *own == label && case.is_ok());
    Vec::from_iter(own.filter_map(|(workload, _, case)| Some((workload.subject.trial()?, case))))
}

impl Cost {
    /// From some `cases` among `all` of a program; `None` if none has a figure for it. Merging, tokens
    /// and moves played change the constants, so only the cases under the commonest rules are used.
    pub fn find(resource: Resource, cases: &[Case], all: &[Case]) -> Option<Cost> {
        let (operation, quantity) = match resource {
            Resource::Work(operation) => (operation, Quantity::Work),
            Resource::Memory => (Operation::CreateGraph, Quantity::Memory),
        };
        let mut by_rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &(trial, case) in cases.iter().filter(|(own, _)| own.operation == operation) {
            let same_rules = by_rules.entry((trial.flags, trial.played)).or_default();
            same_rules.push((trial, case));
        }
        let cases = by_rules.into_values().rev().max_by_key(Vec::len)?;
        let cost = Cost::of(operation, quantity, &cases, all);
        (!matches!(cost.found, Err(NoBound::NotMeasured))).then_some(cost)
    }

    /// The growth of `quantity` over these `cases` of one command, among `all` of their program.
    pub(super) fn of(
        operation: Operation,
        quantity: Quantity,
        cases: &[Case],
        all: &[Case],
    ) -> Cost {
        let resource = match quantity {
            Quantity::Memory => Resource::Memory,
            _ => Resource::Work(operation),
        };
        let quantity = quantity.among(cases.iter().map(|(_, case)| *case));
        let (unit, cases) = telling(quantity, cases);
        let (mut points, cases): (Vec<Point>, Vec<&Measurement>) = cases.into_iter().unzip();
        let found = enough_evidence(unit, &points, &cases).and_then(|()| {
            let of_creation = match unit == "blocks" && expands_a_graph(operation) {
                true => Cost::find(Resource::Work(Operation::CreateGraph), all, all),
                false => None,
            };
            let of_creation = of_creation.and_then(|cost| cost.found.ok());
            let known = of_creation.as_ref().map_or(&[][..], |found| &found.parts);
            Found::among(&mut points, quantity.parts(&cases, unit), known)
        });
        Cost {
            resource,
            unit,
            points,
            found,
        }
    }

    /// The side of the board, if all cases have the same. Then no bound can show a power of n.
    pub fn only_side(&self) -> Option<u64> {
        let side = self.points.first()?.trial.n;
        (self.points.iter().all(|own| own.trial.n == side)).then_some(side)
    }

    /// One sentence: what causes the bound, or why there is none. Code stands in backticks.
    pub fn reason(&self) -> String {
        let Found { bound, causes, .. } = match &self.found {
            Ok(found) => found,
            Err(why) => return format!("No bound was found: {why}."),
        };
        let sentence = cause::sentence(self.resource, self.unit, self.points.len(), bound, causes);
        match self.only_side() {
            Some(n) => format!("{sentence} (on {n}x{n} boards, so without its factors of n)."),
            None => format!("{sentence}."),
        }
    }
}

impl Found {
    /// Also fills in the fitted cost of each point.
    fn among(points: &mut [Point], mut parts: Vec<Part>, known: &[Part]) -> Result<Found, NoBound> {
        let sizes = Vec::from_iter(points.iter().map(|point| point.sizes));
        let totals = Vec::from_iter(points.iter().map(|point| point.cost));
        let (possible, fitted) = explain(&sizes, &totals, &mut parts, known)
            .map_err(|part| NoBound::NothingFits(cause::name_of(&parts[part].line)))?;
        for (point, cost) in points.iter_mut().zip(fitted) {
            point.fitted = Some(cost);
        }
        Ok(Found {
            bound: possible[0].clone(),
            rivals: Vec::from_iter(possible.iter().skip(1).take(MOST_RIVALS).cloned()),
            causes: cause::causes(&possible[0], &parts),
            possible,
            parts,
        })
    }

    /// Whether it is, whichever of the rivals of the two are true.
    pub fn is_worse_than(&self, other: &Found) -> bool {
        let is_worse = |own: &Bound| other.possible.iter().all(|other| own.is_worse_than(other));
        self.possible.iter().all(is_worse)
    }
}

/// Whether it runs the lines of `create_graph` again.
pub(super) fn expands_a_graph(operation: Operation) -> bool {
    use Operation::*;
    matches!(operation, Place | Move | Merge | MaximumTokens)
}

/// The unit of `quantity`, which is "" if no case has it, and the cases that can show its growth.
fn telling<'a>(
    quantity: Quantity,
    cases: &[Case<'a>],
) -> (&'static str, Vec<(Point, &'a Measurement)>) {
    let mut unit = None;
    let mut points = Vec::new();
    for &(trial, case) in cases {
        let sizes = Sizes::of(trial, case);
        if let Some((cost, own)) = quantity.of(case)
            && own == *unit.get_or_insert(own)
            && sizes.touched() >= LEAST_SIZE
        {
            let point = Point {
                trial,
                cost,
                fitted: None,
                sizes,
            };
            points.push((point, case));
        }
    }
    let is_deeper = |(point, _): &(Point, _)| point.trial.d > 1;
    let deeper = points.iter().filter(|own| is_deeper(own)).count();
    if unit != Some("bytes") && deeper >= ENOUGH_DEEPER_CASES {
        points.retain(is_deeper);
    }
    // One odd case on another board would pass for a power of n.
    for side in Vec::from_iter(points.iter().map(|(point, _)| point.trial.n)) {
        if points.iter().filter(|(own, _)| own.trial.n != side).count() == 1 {
            points.retain(|(point, _)| point.trial.n == side);
        }
    }
    points.sort_by(|(a, _), (b, _)| a.sizes.touched().total_cmp(&b.sizes.touched()));
    (unit.unwrap_or_default(), points)
}

fn enough_evidence(unit: &str, points: &[Point], cases: &[&Measurement]) -> Result<(), NoBound> {
    if unit.is_empty() {
        return Err(NoBound::NotMeasured);
    }
    let ([first, .., last], [.., largest]) = (points, cases) else {
        return Err(NoBound::TooFewCases);
    };
    let is_long_game = last.sizes.played >= LEAST_RANGE * first.sizes.played.max(1.0);
    let has_range = last.sizes.touched() >= LEAST_RANGE * first.sizes.touched();
    if points.len() < FEWEST_CASES || !(has_range || is_long_game) {
        return Err(NoBound::TooFewCases);
    }
    let least = LEAST_TIME_RANGE * least_time(largest);
    if unit == "ns" && points.iter().all(|point| point.cost < least) {
        return Err(NoBound::TooQuick);
    }
    Ok(())
}
