//! Plots of a cost against the size of the graph, which say what they leave out.

use super::{big_o, in_words, subject};
use crate::analysis::growth::Cost;
use crate::analysis::measure::record::Label;
use crate::analysis::report::rows::{Family, Row, Rows};
use crate::output::plot::{Axis, Dot, MOST_SERIES, Plot, Scale, Series};
use crate::output::units::counted;

/// Dots beyond this many for each series would only cover the others, and fill pdflatex's memory.
const MOST_DOTS: usize = 400;

/// A line follows the points within so many powers of ten. One more move gives about that.
const SMOOTHING: f64 = 1.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity<'a> {
    Time,
    Memory,
    /// What the bounds were found from, in this unit.
    Cost(&'a str),
}

/// A plot of the rows `shown` among `all`. Each series is named with the bound of its cost. That
/// bound is also its line, except in a plot of times.
pub fn against_nodes<'a>(
    all: &Rows,
    shown: &Rows,
    quantity: Quantity,
    cost_of: impl Fn(&Label) -> Option<&'a Cost>,
) -> Option<Plot> {
    let placed = shown.only(|row| row.nodes() > Some(0));
    let drawn = placed.thinned(MOST_DOTS);
    let series = |&label: &&Label| {
        let cost = cost_of(label);
        let point = |row: Row| {
            cost?
                .points
                .iter()
                .find(|own| Some(own.trial) == row.trial())
        };
        let dot = |row: Row| {
            let x = row.nodes()? as f64;
            Some(match quantity {
                Quantity::Time => row.time(label).map(|time| Dot {
                    x,
                    y: time.value,
                    low: time.low(),
                    high: time.high(),
                    noisy: time.is_noisy(),
                })?,
                Quantity::Memory => Dot::exact(x, row.memory(label)?),
                Quantity::Cost(_) => Dot::exact(x, point(row)?.cost),
            })
        };
        let dots = Vec::from_iter(drawn.iter().filter_map(dot).filter(|dot| dot.y > 0.0));
        let detail = cost.and_then(big_o);
        let fitted = |row: Row| Some((row.nodes()? as f64, point(row)?.fitted?));
        let line = match (quantity, &detail) {
            (Quantity::Cost(_), _) | (Quantity::Memory, Some(_)) => {
                smoothed(drawn.iter().filter_map(fitted))
            }
            _ => smoothed(dots.iter().map(|dot| (dot.x, dot.y))),
        };
        Series {
            label: shown.name(label),
            detail: detail.unwrap_or_default(),
            colour: shown.colour(label),
            dots,
            line,
        }
    };
    let (name, y) = match quantity {
        Quantity::Time | Quantity::Cost("ns") => ("Time", Axis::new("", Scale::Time)),
        Quantity::Memory | Quantity::Cost("bytes") => ("Memory", Axis::new("", Scale::Bytes)),
        Quantity::Cost(unit) => ("Work", Axis::new(unit, Scale::Count)),
    };
    let x = match shown.family() {
        Family::Inputs => Axis::new("nodes in the largest graph", Scale::Count),
        _ => Axis::new("nodes", Scale::Count),
    };
    let title = format!("{name} of {}", subject(shown));
    let mut plot = Plot::new(title, x, y, shown.labels.iter().map(series).collect())?;
    let finished = |rows: &Rows| rows.cases().filter(|own| own.measured.is_ok()).count();
    let why = match quantity {
        _ if placed.rows.len() > MOST_DOTS || plot.series.len() == MOST_SERIES => {
            "for lack of room"
        }
        Quantity::Cost(_) => "that the bounds do not rest on",
        Quantity::Time | Quantity::Memory => "without this figure",
    };
    let left_out = [
        (
            finished(all) - finished(shown),
            "of other commands or settings",
        ),
        (finished(shown) - finished(&placed), "without a graph"),
        (finished(&placed).saturating_sub(plot.dots().count()), why),
    ];
    if matches!(quantity, Quantity::Cost(_)) {
        plot.notes.push("Each line is the fitted bound.".into());
    }
    plot.notes.extend(not_drawn("case", &left_out));
    Some(plot)
}

/// The note on what a plot leaves out: how many for each reason.
pub fn not_drawn(noun: &str, left_out: &[(usize, &str)]) -> Option<String> {
    let some = left_out.iter().filter(|(count, _)| *count > 0);
    let parts = some.map(|(count, why)| format!("{} {why}", counted(*count, noun)));
    Some(format!("Not drawn: {}.", in_words(parts)?))
}

/// One line through points that scatter, since graphs with equally many nodes differ in their links
/// and their boards. Each corner lies on the least-squares line of the points near it, as in LOESS.
fn smoothed(points: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let mut logs = Vec::from_iter(points.map(|(x, y)| (x.log10(), y.log10())));
    logs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let corner = |&(centre, _): &(f64, f64)| {
        let weight = |x: f64| (1.0 - (x - centre).abs() / SMOOTHING).max(0.0);
        let sum = |of: &dyn Fn(f64, f64) -> f64| {
            logs.iter().map(|&(x, y)| weight(x) * of(x, y)).sum::<f64>()
        };
        let mean_x = sum(&|x, _| x) / sum(&|_, _| 1.0);
        let mean_y = sum(&|_, y| y) / sum(&|_, _| 1.0);
        let spread = sum(&|x, _| (x - mean_x).powi(2)).max(f64::EPSILON);
        let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        (
            10f64.powf(centre),
            10f64.powf(mean_y + slope * (centre - mean_x)),
        )
    };
    logs.iter().map(corner).collect()
}
