//! How much memory a graph takes, and how it grows with the board.

use std::collections::BTreeMap;

use super::plots::{Quantity, against_nodes, not_drawn};
use super::{SHORT, in_words, section, short_comparison, subject};
use crate::analysis::growth::Resource;
use crate::analysis::measure::record::Label;
use crate::analysis::report::rows::{Family, Row};
use crate::analysis::report::tables;
use crate::analysis::report::view::View;
use crate::output::page::Section;
use crate::output::plot::{Axis, Dot, Plot, Scale, Series};
use crate::output::table::grouped;
use crate::output::units::digits;

/// With a wider board than this, a linear axis would crowd the small ones.
const WIDEST_LINEAR: u64 = 10;

pub fn memory(view: &View) -> Option<Section> {
    let all = view.rows(&[Family::Grid, Family::Inputs]);
    let rows = all.of_first_command();
    let largest = rows.largest_with(|row, label| row.bytes_per_node(label).is_some())?;
    let per_node = |label: &&Label| Some((rows.name(label), largest.bytes_per_node(label)?));
    let mut each = Vec::from_iter(rows.labels.iter().filter_map(per_node));
    each.sort_by(|a, b| a.1.total_cmp(&b.1));
    let ((name, least), others) = each.split_first()?;
    let rank = if others.is_empty() {
        ""
    } else {
        " the least memory:"
    };
    let heading = format!("{name} needs{rank} {} bytes for each node", digits(*least));
    let needs = |(name, bytes): &(String, f64)| format!("{name} needs {}", digits(*bytes));
    let others = in_words(others.iter().take(SHORT).map(needs));
    let sentence = format!(
        "That is the peak of the heap for {} at {} nodes{}.",
        subject(&rows),
        grouped(largest.nodes()?),
        others.map_or(String::new(), |others| format!(", where {others}"))
    );
    let cost_of = |label: &Label| view.cost(label, Resource::Memory);
    let plot = against_nodes(&all, &rows, Quantity::Memory, cost_of);
    let table = short_comparison(&rows, &["nodes", "memory"]);
    Some(section(heading, vec![sentence], plot, table))
}

pub fn growth(view: &View) -> Option<Section> {
    let all = view.rows(&[Family::Grid]).only(|row| row.nodes() > Some(0));
    let rows = all.of_first_command();
    let fewest_played = rows.iter().map(Row::played).min()?;
    let rows = rows.only(|row| row.played() == fewest_played);
    let mut depths: BTreeMap<u64, Vec<(u64, u64)>> = BTreeMap::new();
    for row in rows.iter() {
        let trial = row.trial()?;
        depths
            .entry(trial.d)
            .or_default()
            .push((trial.n, row.nodes()?));
    }
    depths.retain(|_, boards| boards.len() > 1);
    // Three boards show the growth, and the deepest graphs show it best.
    let (&depth, boards) = depths.iter().max_by_key(|(_, own)| own.len().min(3))?;
    let on_board = |&(n, nodes): &(u64, u64)| format!("{} nodes on {n}×{n}", grouped(nodes));
    let heading = format!(
        "At depth {depth}, the graph grows from {} to {}",
        on_board(boards.first()?),
        on_board(boards.last()?)
    );
    let series = depths.iter().zip(0..).map(|((depth, boards), colour)| {
        let dots = boards
            .iter()
            .map(|&(n, nodes)| Dot::exact(n as f64, nodes as f64));
        Series::joined(format!("depth {depth}"), colour, dots.collect())
    });
    let is_wide = depths.values().flatten().any(|(n, _)| *n > WIDEST_LINEAR);
    let scale = if is_wide { Scale::Count } else { Scale::Whole };
    let x = Axis::new("n, the side of the board", scale);
    let title = format!("Nodes after {}", subject(&rows));
    let mut plot = Plot::new(title, x, Axis::new("", Scale::Count), series.collect())?;
    let why = "of other commands or rules, or at a depth that only one board has";
    let left_out = all.rows.len() - plot.dots().count();
    plot.notes.extend(not_drawn("graph", &[(left_out, why)]));
    let shown = rows.only(|row| row.trial().is_some_and(|trial| trial.d == depth));
    let table =
        tables::growth(&shown.thinned(SHORT)).narrowed(&["nodes", "links", "b", "b^d_per_nodes"]);
    Some(section(heading, Vec::new(), Some(plot), table))
}
