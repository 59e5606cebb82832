//! The sizes of graphs: against b^d, and with and without merging.

use super::comparison::{add_for, named};
use super::{estimate_cell, games};
use crate::analysis::measure::record::{Operation, Subject, Workload};
use crate::analysis::report::rows::{Family, Row, Rows, quotient};
use crate::analysis::report::view::View;
use crate::output::table::{Table, Unit};

pub fn growth(rows: &Rows) -> Table {
    let branching = |row: Row| row.cases.iter().find_map(|(_, case)| case.branching);
    let leaves = |row: Row| Some(branching(row)?.powf(row.trial()?.d as f64));
    let links = |row: Row| quotient(Some(row.size()?.links as f64), nodes(row));
    let mut table = named(&rows.only(|row| row.size().is_some()));
    let note = "b is the mean number of legal moves.";
    table.add("b", branching).note(note);
    table.add("b^d", leaves);
    let column = table.add("b^d_per_nodes", |row| quotient(leaves(row), nodes(row)));
    column.titled("b^d / nodes").unit(Unit::Factor);
    table.add("links_per_node", links);
    table.finish()
}

fn nodes(row: Row) -> Option<f64> {
    Some(row.nodes()? as f64)
}

/// From `bench` if it built graphs both ways, and otherwise from sweeps.
pub fn merging(view: &View) -> Table {
    let merged = |row: Row| {
        let mut trial = row.trial()?;
        let is_plain = trial.operation == Operation::CreateGraph && !trial.flags.merged;
        trial.flags.merged = true;
        let twin = Workload {
            subject: Subject::Trial(trial),
            ..*row.workload
        };
        let (workload, cases) = view.report.run.workloads.get_key_value(&twin)?;
        is_plain.then_some(Row { workload, cases })
    };
    let rows = view.rows(&[Family::Grid]).only(|row| merged(row).is_some());
    if rows.rows.is_empty()
        && view.selection.has_command("sweep")
        && !view.selection.asks_for_trials()
    {
        return games::merging(view);
    }
    let mut table = named(&rows);
    table.add("merged", |row| merged(row)?.nodes());
    let fewer = |row: Row| quotient(nodes(row), nodes(merged(row)?));
    table.add("fewer_by", fewer).unit(Unit::Factor);
    for &label in &rows.labels {
        let gain = |row: Row| Some(row.time(label)?.over(merged(row)?.time(label)?));
        let cell = |row| estimate_cell(gain(row));
        add_for(&mut table, &rows, label, ["faster_by"; 2], cell).unit(Unit::Factor);
        table.add_interval(&format!("{label}_faster_by_"), &["low", "high", "noisy"]);
    }
    table.finish()
}
