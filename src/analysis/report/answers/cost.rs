//! What each command costs, and the lines of source that cause it.

use super::plots::{Quantity, against_nodes};
use super::{big_o, in_words, typeset};
use crate::analysis::growth::{Cost, Resource};
use crate::analysis::measure::record::Label;
use crate::analysis::report::rows::{Family, Rows};
use crate::analysis::report::view::View;
use crate::output::page::{Block, Section};
use crate::output::table::Builder;

const LETTERS: &str = "V is the nodes and E the links (V0 and E0 before the command), on an n×n board \
    with depth d and b moves from a position.";
/// The causes that a page shows. The table `costs` has them all.
const MOST_EXPLAINED: usize = 4;

pub fn answer(view: &View) -> Option<Section> {
    let mut costs = Vec::from_iter(view.costs());
    costs.retain(|(_, cost)| cost.found.is_ok() && cost.resource != Resource::Memory);
    let all = costs.iter().copied();
    let worst = all
        .clone()
        .reduce(|a, b| if exceeds(&b.1, &a.1) { b } else { a })?;
    let Cost { resource, unit, .. } = worst.1;
    let others = all.filter(|(_, own)| own.resource == resource && big_o(own) != big_o(&worst.1));
    let best = others.reduce(|a, b| if exceeds(&a.1, &b.1) { b } else { a });
    let grid = view.rows(&[Family::Grid]);
    let on =
        |(label, cost): &(Label, Cost)| Some(format!("{} on {}", big_o(cost)?, grid.name(label)));
    let ends = in_words([worst].into_iter().chain(best).filter_map(on))?;
    let heading = match costs.iter().all(|(_, own)| own.resource == resource) {
        true => format!("{} costs {ends}", resource.name()),
        false => format!("{} costs the most: {ends}", resource.name()),
    };
    let shown = grid.of_command(resource.name());
    // Amounts in two units cannot share an axis.
    let cost_of = |label: &Label| view.cost(label, resource).filter(|own| own.unit == unit);
    let plot = against_nodes(&grid, &shown, Quantity::Cost(unit), cost_of);
    costs.sort_by_key(|(_, own)| own.resource != resource);
    // The Big-O table is what a reader of the costs came for.
    let blocks = [bounds(view, &grid)]
        .into_iter()
        .chain(plot.map(Block::Plot));
    Some(Section::open(&heading, blocks.chain(causes(&grid, &costs))))
}

fn exceeds(one: &Cost, other: &Cost) -> bool {
    match (&one.found, &other.found) {
        (Ok(one), Ok(other)) => {
            one.bound.is_worse_than(&other.bound) && !other.bound.is_worse_than(&one.bound)
        }
        _ => false,
    }
}

/// The Big-O table: a row for each command, and a column for each storage or program.
fn bounds(view: &View, grid: &Rows) -> Block {
    let mut resources = Vec::from_iter(view.costs().iter().map(|(_, cost)| cost.resource));
    resources.dedup();
    let mut table = Builder::new(resources);
    table.add("command", Resource::name).note(LETTERS);
    for &label in &grid.labels {
        let found = |resource| view.cost(label, resource)?.found.as_ref().ok();
        let bound =
            |resource| Some(big_o(view.cost(label, resource)?).unwrap_or("not found".into()));
        let column = table.add("bound", bound).titled(&grid.name(label));
        if Resource::all()
            .filter_map(found)
            .any(|own| !own.rivals.is_empty())
        {
            column.note(
                "For some, the cases allow other bounds too; the table \"costs\" names them.",
            );
        }
        if grid.labels.len() == 1 {
            let in_n_d_b = |own| Some(format!("O({})", typeset(&found(own)?.bound.in_n_d_b())));
            table.add("in n, d, b", in_n_d_b);
        }
    }
    Block::Table(table.finish())
}

/// The causes of the first costs, each with its lines of source. A line that causes several costs
/// is told once.
fn causes(grid: &Rows, costs: &[&(Label, Cost)]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut told = Vec::new();
    for (label, cost) in costs {
        let causes = cost.found.iter().flat_map(|found| &found.causes);
        let mut lines = Vec::from_iter(causes.map(|cause| &cause.line));
        lines.dedup();
        let Some(first) = lines.first().map(|line| (label, *line)) else {
            continue;
        };
        if told.len() < MOST_EXPLAINED && !told.contains(&first) {
            told.push(first);
            let command = cost.resource.name();
            let reason = typeset(&cost.reason().replace('`', ""));
            blocks.push(Block::Text(format!(
                "{command} on {}: {reason}",
                grid.name(label)
            )));
            for line in lines.iter().filter(|line| !line.text.is_empty()) {
                let source = format!("{}:{}  {}", line.file, line.number, line.text.trim());
                blocks.push(Block::Code(source));
            }
        }
    }
    blocks
}
