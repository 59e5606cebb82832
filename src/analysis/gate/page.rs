//! A history as a page of plots.

use super::history::Entry;
use super::quantity::Quantity;
use super::steps::{Point, Step, Timeline};
use super::table;
use crate::analysis::measure::record::Counter;
use crate::output::page::{self, Block, Section};
use crate::output::plot::{Axis, Dot, Plot, Scale, Series};

/// In each section. More would make the page slow to open.
const MOST_PLOTS: usize = 48;
const ABOUT_STEPS: &str = "The verdict is about the newest run. The table lists every step in the \
    history, also those that were undone, accepted or not gated. Time is gated only with --gate time or both.";

/// The `headline` with its `notes` and the steps, and a plot of each quantity that moved. A case in
/// which nothing moved gets one plot, of its work if that was counted.
pub fn page(entries: &[Entry], timelines: &[Timeline], headline: &str, notes: &[String]) -> String {
    let mut blocks: Vec<Block> = notes.iter().cloned().map(Block::Text).collect();
    let steps = table::steps(entries, timelines, true);
    if !steps.rows.is_empty() {
        blocks.extend([Block::Text(ABOUT_STEPS.into()), Block::Table(steps)]);
    }
    let mut moved = Vec::new();
    let mut steady = Vec::new();
    for case in timelines.chunk_by(|a, b| (a.workload, a.label) == (b.workload, b.label)) {
        let drawable = || case.iter().filter(|line| line.quantity != Quantity::Ok);
        if drawable().all(|line| line.steps.is_empty()) {
            steady.extend(drawable().next());
        }
        moved.extend(drawable().filter(|line| !line.steps.is_empty()));
    }
    let mut sections = vec![Section::open(headline, blocks)];
    for (heading, lines, is_folded) in [
        ("What moved", moved, false),
        ("What did not move", steady, true),
    ] {
        let plots = lines
            .iter()
            .take(MOST_PLOTS)
            .map(|line| plot(entries, line));
        let mut blocks: Vec<Block> = plots.map(Block::Plot).collect();
        if lines.len() > MOST_PLOTS {
            let more = lines.len() - MOST_PLOTS;
            blocks.push(Block::Note(format!("{more} more are not drawn.")));
        }
        if !blocks.is_empty() {
            sections.push(Section {
                is_folded,
                ..Section::open(heading, blocks)
            });
        }
    }
    page::page("noughts trend", &sections)
}

fn plot(entries: &[Entry], line: &Timeline) -> Plot {
    let dot = |&(run, case): &Point| match line.quantity {
        Quantity::Time => case.time().map(|time| Dot {
            x: run as f64,
            y: time.value,
            low: time.low(),
            high: time.high(),
            noisy: time.is_noisy(),
        }),
        quantity => Some(Dot::exact(run as f64, quantity.of(case)?)),
    };
    let scale = match line.quantity {
        Quantity::Time => Scale::Time,
        Quantity::Memory | Quantity::Counter(Counter::HeapBytes) => Scale::Bytes,
        // The other scales are logarithmic, and a leak starts from zero.
        Quantity::Leak => Scale::Whole,
        _ => Scale::Count,
    };
    let names = entries.iter().map(|entry| entry.name.clone());
    let dots = line.points.iter().filter_map(dot).collect();
    let mark = |step: &Step| (step.run as f64 - 0.5, entries[step.run].name.clone());
    Plot {
        title: line.workload.to_string(),
        x: Axis::new("run", Scale::Names(names.collect())),
        y: Axis::new(line.quantity.title(), scale),
        series: vec![Series::joined(line.label.to_string(), 0, dots)],
        marks: line.steps.iter().map(mark).collect(),
        notes: Vec::new(),
    }
}
