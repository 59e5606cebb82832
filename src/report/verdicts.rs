//! The findings on claims as tables and as plots.

use std::collections::BTreeMap;

use super::fit::{Finding, Point, Quantity, Verdict};
use super::plot::{Plot, Series, Unit};
use super::units;
use crate::measure::{Label, statistics};
use crate::table::{Table, Value, row};

/// In one section. The tables still show every verdict.
const MOST_PLOTS: usize = 24;

fn reason(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Inconclusive(reason) => Some(reason),
        _ => None,
    }
}

/// One figure to a cell, for programs to read.
pub fn data_table(findings: &[Finding]) -> Table {
    let mut table = Table::new([
        "command",
        "storage",
        "grid",
        "quantity",
        "claim",
        "points",
        "exponent",
        "exponent_low",
        "exponent_high",
        "time_exponent",
        "verdict",
        "reason",
    ]);
    let decimal = |number: Option<f64>| number.map(|number| Value::Decimal(number, 3));
    for finding in findings {
        table.push(row![
            finding.operation.name(),
            finding.label.to_string(),
            finding.grid.as_str(),
            finding.quantity.name(),
            finding.expression.to_string(),
            finding.points.len(),
            decimal(finding.exponent.map(|fit| fit.estimate)),
            decimal(finding.exponent.map(|fit| fit.low)),
            decimal(finding.exponent.map(|fit| fit.high)),
            decimal(finding.time_exponent.map(|fit| fit.estimate)),
            finding.verdict.name(),
            reason(finding.verdict),
        ]);
    }
    table
}

/// For people. The command has a column only if there are several.
pub fn table(findings: &[&Finding]) -> Table {
    let hidden = usize::from(
        findings
            .windows(2)
            .all(|pair| pair[0].operation == pair[1].operation),
    );
    let columns = [
        "command",
        "storage",
        "claim",
        "grid",
        "points",
        "exponent (95%)",
        "on time",
        "verdict",
    ];
    let mut table = Table::new(columns.into_iter().skip(hidden));
    for finding in findings {
        let verdict = finding.verdict.name();
        let mut cells = row![
            finding.operation.name(),
            finding.label.to_string(),
            format!("{}: {}", finding.quantity.name(), finding.expression),
            finding.grid.as_str(),
            finding.points.len(),
            finding.exponent.map(units::interval),
            finding
                .time_exponent
                .map(|fit| Value::Decimal(fit.estimate, 2)),
            reason(finding.verdict).map_or(verdict.into(), |why| format!("{verdict}: {why}")),
        ];
        table.push(cells.split_off(hidden));
    }
    table
}

/// How many claims got each verdict, in words.
pub fn tally(findings: &[&Finding]) -> String {
    let verdicts = [
        Verdict::Tight,
        Verdict::UpperBound,
        Verdict::Refuted,
        Verdict::Inconclusive(""),
    ];
    let counts = verdicts.map(Verdict::name).map(|name| {
        let count = findings
            .iter()
            .filter(|finding| finding.verdict.name() == name)
            .count();
        format!("{count} {name}")
    });
    format!("Verdicts on the claims: {}.", counts.join(", "))
}

/// A storage keeps its colour from plot to plot; programs take the others in turn.
pub fn colour(label: &Label, place: usize) -> usize {
    label
        .storage_rank()
        .unwrap_or(Label::STORAGES.len() + place)
}

/// A plot for each command, grid and quantity, with the first claim on each storage.
pub fn plots(findings: &[&Finding]) -> Vec<Plot> {
    let mut groups: BTreeMap<_, BTreeMap<&Label, &Finding>> = BTreeMap::new();
    for &finding in findings.iter().filter(|finding| finding.points.len() >= 2) {
        let group = groups
            .entry((finding.operation, finding.quantity, &finding.grid))
            .or_default();
        group.entry(&finding.label).or_insert(finding);
    }
    let plots = groups
        .into_iter()
        .map(|((operation, quantity, grid), by_label)| {
            let mut points = by_label.values().flat_map(|finding| &finding.points);
            let depth = points.next().map(|point| point.trial.d);
            let by_side = points.all(|point| Some(point.trial.d) == depth);
            let (command, cost) = (operation.name(), quantity.name());
            let (y_label, unit) = match quantity {
                Quantity::Work => ("counted steps", Unit::Steps),
                Quantity::CpuTime => ("CPU time less start-up", Unit::Nanoseconds),
                Quantity::Memory => ("heap held by the graph", Unit::Bytes),
            };
            Plot {
                name: format!("{command}-{cost}-{grid}"),
                title: format!("{command}: {cost}, {grid}"),
                x_label: if by_side {
                    "n (curves: the claims)"
                } else {
                    "links (curves: the claims)"
                },
                y_label,
                unit,
                series: (0..)
                    .zip(by_label.values())
                    .map(|(at, f)| series(f, at, by_side))
                    .collect(),
            }
        });
    plots.take(MOST_PLOTS).collect()
}

/// A claim holds up to a constant, so its curve is moved to pass through the middle of the points.
fn series(finding: &Finding, place: usize, by_side: bool) -> Series {
    let x = |point: &Point| {
        if by_side {
            point.trial.n as f64
        } else {
            point.links as f64
        }
    };
    let offsets: Vec<f64> = finding
        .points
        .iter()
        .map(|p| (p.measured / p.claimed).ln())
        .collect();
    let constant = statistics::mean(&offsets).exp();
    Series {
        label: format!(
            "{}: {}, {}",
            finding.label,
            finding.expression,
            finding.verdict.name()
        ),
        colour: colour(&finding.label, place),
        points: finding
            .points
            .iter()
            .map(|point| (x(point), point.measured))
            .collect(),
        claimed: finding
            .points
            .iter()
            .map(|point| (x(point), constant * point.claimed))
            .collect(),
    }
}
