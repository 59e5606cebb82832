//! Holds each claim against the measurements.
//!
//! If a cost is Θ(f), then on logarithmic axes it is a line of slope 1 against f. The fitted slope,
//! the *exponent*, is less where f overstates the growth and more where the claim is false.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{Claim, Claims};
use super::expression::{Expression, Variable};
use crate::measure::statistics::{self, Interval, Summary};
use crate::measure::{Counter, Label, Measurement, Operation, Run, Status, Trial, cases};

/// How far from 1 an exponent may be and still be tight.
const TOLERANCE: f64 = 0.15;
/// An exponent whose interval reaches further than this from 1 is not called tight.
const WIDEST_TIGHT: f64 = 0.35;
const FEWEST_POINTS: usize = 3;
/// The claimed cost must grow by this factor over the points.
const LEAST_RANGE: f64 = 10.0;
/// In smaller graphs the fixed costs hide the growth.
const FEWEST_NODES: u64 = 30;
/// A program's CPU time beyond its start-up must exceed this, and the noise by the factor below.
const LEAST_CPU_NS: f64 = 1e6;
const SIGNAL_TO_NOISE: f64 = 4.0;

/// What a claim bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    /// The sum of the counters of steps.
    Work,
    /// Stands in for work where there are no counters.
    CpuTime,
    /// The heap bytes that the graph holds.
    Memory,
}

impl Quantity {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::CpuTime => "CPU time",
            Self::Memory => "memory",
        }
    }
}

/// What the measurements say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Tight,
    UpperBound,
    Refuted,
    /// With the reason.
    Inconclusive(&'static str),
}

impl Verdict {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tight => "tight",
            Self::UpperBound => "upper bound only",
            Self::Refuted => "refuted",
            Self::Inconclusive(_) => "inconclusive",
        }
    }

    fn of(exponent: Interval) -> Verdict {
        let near = |value: f64, distance| (value - 1.0).abs() <= distance;
        let narrow = near(exponent.low, WIDEST_TIGHT) && near(exponent.high, WIDEST_TIGHT);
        if exponent.low > 1.0 + TOLERANCE {
            Verdict::Refuted
        } else if near(exponent.estimate, TOLERANCE) && narrow {
            Verdict::Tight
        } else if exponent.high <= 1.0 + TOLERANCE {
            Verdict::UpperBound
        } else {
            Verdict::Inconclusive("the points scatter too much")
        }
    }
}

/// One case that a fit rests on.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub trial: Trial,
    pub links: u64,
    pub claimed: f64,
    pub measured: f64,
    time: Option<f64>,
}

/// One claim, for one command and storage, on one grid.
#[derive(Clone, Debug)]
pub struct Finding {
    pub operation: Operation,
    pub label: Label,
    pub grid: String,
    pub quantity: Quantity,
    pub expression: Expression,
    pub points: Vec<Point>,
    pub exponent: Option<Interval>,
    /// The same fit on wall time, which no verdict depends on.
    pub time_exponent: Option<Interval>,
    pub verdict: Verdict,
}

type Cases<'a> = Vec<(Trial, &'a Measurement)>;

/// Judges each claim wherever `run` has a case that it speaks of.
pub fn judge(claims: &Claims, run: &Run) -> Vec<Finding> {
    let mut findings = Vec::new();
    for claim in claims.iter() {
        for ((operation, label, grid), cases) in groups(claims, claim, run) {
            let is_program = cases.iter().all(|(_, case)| case.is_program());
            let work = if is_program {
                Quantity::CpuTime
            } else {
                Quantity::Work
            };
            let memory = claim.memory.as_ref().filter(|_| !is_program);
            for (quantity, expression) in [(work, claim.work.as_ref()), (Quantity::Memory, memory)]
            {
                let Some(expression) = expression else {
                    continue;
                };
                let (points, shortfall) = points(&cases, quantity, expression);
                let fit = |y: fn(&Point) -> Option<f64>| {
                    let pairs = points
                        .iter()
                        .filter_map(|point| Some((point.claimed, y(point)?)));
                    statistics::exponent(&pairs.collect::<Vec<_>>())
                };
                let exponent = fit(|point| Some(point.measured));
                findings.push(Finding {
                    operation,
                    label: label.clone(),
                    grid: grid.clone(),
                    quantity,
                    expression: expression.clone(),
                    time_exponent: fit(|point| point.time).filter(|_| quantity == Quantity::Work),
                    verdict: verdict(&points, exponent, shortfall),
                    exponent,
                    points,
                });
            }
        }
    }
    findings.sort_by(|a, b| {
        (a.operation, a.quantity, &a.label).cmp(&(b.operation, b.quantity, &b.label))
    });
    findings
}

/// The cases that `claim` speaks of, by command, storage and grid.
fn groups<'a>(
    claims: &Claims,
    claim: &Claim,
    run: &'a Run,
) -> BTreeMap<(Operation, &'a Label, String), Cases<'a>> {
    let mut groups: BTreeMap<_, Cases> = BTreeMap::new();
    for (workload, label, case) in cases(run).filter(|(.., case)| case.status == Status::Ok) {
        let Some(trial) = workload.trial() else {
            continue;
        };
        if !claim.commands.contains(&trial.operation) || !claim.covers(label, case) {
            continue;
        }
        let grids = claim
            .grids
            .iter()
            .filter(|grid| claims.grid_contains(grid, trial))
            .cloned();
        for grid in grids.chain(claim.grids.is_empty().then(|| trial.flags.to_string())) {
            groups
                .entry((trial.operation, label, grid))
                .or_default()
                .push((trial, case));
        }
    }
    groups
}

/// The usable points, and what to blame if they are too few.
fn points(cases: &Cases, quantity: Quantity, claim: &Expression) -> (Vec<Point>, &'static str) {
    let mut shortfall = "too few points";
    let mut seen = BTreeSet::new();
    let mut points = Vec::new();
    let quickest = cases
        .iter()
        .filter_map(|(_, case)| cpu(case))
        .map(|cpu| cpu.median);
    let quickest = quickest.fold(f64::INFINITY, f64::min);
    for &(trial, case) in cases {
        let Some(claimed) = claim.evaluate(&|variable| value(variable, trial, case)) else {
            continue;
        };
        let size = case.size().unwrap_or_default();
        if claim.is_about_a_graph() && size.nodes < FEWEST_NODES {
            continue;
        }
        // Cases come by ascending depth, so the first to reach the whole game stands for the rest.
        if !seen.insert((trial.flags, trial.n, case.before, case.after)) {
            shortfall = "the graph stopped growing";
            continue;
        }
        let measured = match quantity {
            Quantity::Work => case.counts.work(),
            Quantity::Memory => case.counts[Counter::HeapBytes].map(|bytes| bytes as f64),
            Quantity::CpuTime => net_cpu(case, quickest).or_else(|| {
                shortfall = "too few times stand clear of start-up and noise";
                None
            }),
        };
        if let Some(measured) = measured.filter(|measured| *measured > 0.0) {
            let time = case
                .time()
                .map(|time| time.median)
                .filter(|time| *time > 0.0);
            points.push(Point {
                trial,
                links: size.links,
                claimed,
                measured,
                time,
            });
        }
    }
    (points, shortfall)
}

fn value(variable: Variable, trial: Trial, case: &Measurement) -> Option<f64> {
    let whole = match variable {
        Variable::Branching => return case.branching,
        Variable::Side => trial.n,
        Variable::Depth => trial.d,
        Variable::Nodes => case.after?.nodes,
        Variable::Links => case.after?.links,
        Variable::NodesBefore => case.before?.nodes,
        Variable::LinksBefore => case.before?.links,
    };
    Some(whole as f64)
}

fn cpu(case: &Measurement) -> Option<Summary> {
    Summary::of(
        case.samples
            .iter()
            .map(|s| s.cpu_ns.unwrap_or(s.time_ns) as f64),
    )
}

/// CPU time less start-up, for which the `quickest` case stands in if none was recorded.
fn net_cpu(case: &Measurement, quickest: f64) -> Option<f64> {
    let total = cpu(case)?;
    let startup = Summary::of(
        case.samples
            .iter()
            .filter_map(|s| Some(s.startup_cpu_ns? as f64)),
    )
    .unwrap_or(Summary {
        median: quickest,
        spread: 0.0,
    });
    let net = total.median - startup.median;
    // Few samples can agree by luck, so the noise is never taken for less than 2%.
    let noise = (total.spread + startup.spread).max(0.02 * total.median);
    (net > LEAST_CPU_NS.max(SIGNAL_TO_NOISE * noise)).then_some(net)
}

fn verdict(points: &[Point], exponent: Option<Interval>, shortfall: &'static str) -> Verdict {
    let claimed = || points.iter().map(|point| point.claimed);
    let range = claimed().fold(0.0, f64::max) / claimed().fold(f64::INFINITY, f64::min);
    match exponent {
        _ if points.len() < FEWEST_POINTS => Verdict::Inconclusive(shortfall),
        Some(exponent) if range >= LEAST_RANGE => Verdict::of(exponent),
        _ => Verdict::Inconclusive("too little range"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_refutes_and_only_a_narrow_one_is_tight() {
        let verdict = |low, estimate, high| {
            Verdict::of(Interval {
                estimate,
                low,
                high,
            })
            .name()
        };
        assert_eq!(verdict(0.95, 1.05, 1.2), "tight");
        assert_eq!(verdict(1.16, 1.3, 1.44), "refuted");
        assert_eq!(verdict(1.1, 1.3, 1.5), "inconclusive");
        assert_eq!(verdict(0.2, 1.0, 1.8), "inconclusive");
        assert_eq!(verdict(0.3, 0.6, 0.9), "upper bound only");
    }
}
