//! A row for each workload, with columns for each storage or program.

use super::{estimate_cell, time_cell};
use crate::analysis::measure::record::{Checked, Label};
use crate::analysis::report::rows::{Family, Row, Rows, quotient};
use crate::analysis::report::view::View;
use crate::output::table::{Builder, Column, Table, Unit, Value};

/// Each one's time and memory, and their ratios to those of the baseline.
pub fn comparison(rows: &Rows) -> Table {
    let mut table = named(rows);
    add_times(&mut table, rows);
    add_memory(&mut table, rows);
    for &label in &rows.labels {
        let work = |row: Row| Some(row.case(label)?.work()?.amount);
        add_for(&mut table, rows, label, ["work", "work"], work).for_programs();
    }
    if rows.family() == Family::Inputs {
        let has_any = rows.iter().any(|row| row.refused() > Some(0));
        table.add("refused", Row::refused).for_people_if(has_any);
    }
    with_remarks(table, rows)
}

/// The commands of the user's inputs, slowest first, each with its share of the time of all inputs.
pub fn commands(view: &View) -> Table {
    let rows = view.rows(&[Family::Commands]).slowest_first();
    let mut table = named(&rows);
    if let Some(ranking) = rows.ranking() {
        let whole = view.rows(&[Family::Inputs, Family::Commands]);
        let time = |row: Row| Some(row.time(ranking)?.value);
        let weighted = |row: Row| Some(time(row)? * row.weight());
        let total = Some(whole.iter().filter_map(weighted).sum());
        let note = format!("Shares are of the time on {ranking}.");
        let share = table.add("share", |row| quotient(time(row), total));
        share.unit(Unit::Share).note(note);
    }
    add_times(&mut table, &rows);
    with_remarks(table, &rows)
}

/// A table with the columns that name the workloads, and the sizes of their graphs.
pub fn named<'a>(rows: &Rows<'a>) -> Builder<Row<'a>> {
    let mut table = Builder::new(rows.iter());
    let input = table.key("input", |row| Some(&*row.subject().input()?.path));
    input.unit(Unit::Path);
    table.key("line", |row| Some(row.subject().step()?.line));
    if rows.family() != Family::Inputs {
        table
            .key("command", |row| row.subject().command())
            .if_varied();
    }
    table.key("board", |row| Some(&*row.subject().game()?.board));
    if !rows.iter().all(Row::is_plain) {
        table.key("rules", Row::rules).if_varied();
    }
    table.key("n", |row| Some(row.trial()?.n));
    table.key("d", |row| Some(row.trial()?.d));
    if rows.iter().any(|row| row.played().is_some()) {
        table.key("played", |row| Some(row.trial()?.played));
    }
    table.key("threads", |row| row.workload.threads).if_varied();
    table.drop_empty_columns();
    table.add("nodes", Row::nodes).group("case");
    let links = |row: Row| Some(row.size()?.links);
    table.add("links", links).group("case");
    table
}

/// Each label but the baseline, with the baseline.
fn rivals<'a>(rows: &Rows<'a>) -> impl Iterator<Item = (&'a Label, &'a Label)> {
    let pairs = rows
        .labels
        .iter()
        .filter_map(|&own| Some((own, rows.baseline()?)));
    pairs.filter(|(own, baseline)| own != baseline)
}

/// Adds the column `{label}_{ending}`. The name of its `group` is also in its heading.
pub fn add_for<'a, 't, V: Into<Value>>(
    table: &'t mut Builder<Row<'a>>,
    rows: &Rows,
    label: &Label,
    [ending, group]: [&str; 2],
    cell: impl Fn(Row<'a>) -> V,
) -> &'t mut Column {
    let heading = format!("{} {}", rows.name(label), group.replace('_', " "));
    let column = table.add(&format!("{label}_{ending}"), cell);
    column.titled(&heading).group(group)
}

fn add_times(table: &mut Builder<Row>, rows: &Rows) {
    for &label in &rows.labels {
        let time = |row: Row| time_cell(row.case(label));
        add_for(table, rows, label, ["ns", "time"], time);
        table.add_interval(&format!("{label}_"), &["low_ns", "high_ns", "noisy"]);
    }
    for (label, baseline) in rivals(rows) {
        let ending = format!("vs_{baseline}");
        let note = format!("A speedup of 2× means twice as fast as {baseline}.");
        let ratio = |row: Row| estimate_cell(row.speed_up(label, baseline));
        let column = add_for(table, rows, label, [&ending, "speedup"], ratio);
        column.unit(Unit::Factor).note(note);
        table.add_interval(&format!("{label}_{ending}_"), &["low", "high", "noisy"]);
    }
}

fn add_memory(table: &mut Builder<Row>, rows: &Rows) {
    for &label in &rows.labels {
        let memory = |row: Row| row.memory(label);
        add_for(table, rows, label, ["bytes", "memory"], memory);
        // A program whose heap was not counted has only the size of its process.
        let resident = |row: Row| {
            let samples = row.case(label)?.samples.iter();
            Some(samples.filter_map(|own| own.peak_rss_bytes).min()? as f64)
        };
        let has_heap = rows.iter().any(|row| memory(row).is_some());
        if !has_heap && rows.iter().any(|row| resident(row).is_some()) {
            let column = add_for(table, rows, label, ["rss_bytes", "memory"], resident);
            column.titled(&format!("{} process size", rows.name(label)));
        }
    }
    for (label, baseline) in rivals(rows) {
        let note = format!("A memory ratio of 2× means twice as much as {baseline}.");
        let ratio = |row: Row| quotient(row.memory(label), row.memory(baseline));
        let column = add_for(table, rows, label, ["memory_ratio"; 2], ratio);
        column.unit(Unit::Factor).note(note);
    }
    for &label in &rows.labels {
        let each = |row: Row| row.bytes_per_node(label);
        add_for(table, rows, label, ["bytes_per_node"; 2], each).for_programs();
    }
}

/// Adds why a row lacks a figure, or is not to be trusted.
fn with_remarks(mut table: Builder<Row>, rows: &Rows) -> Table {
    let why = table.add("why", |row| reasons(row, rows));
    why.titled("note").unit(Unit::Remark);
    table.finish()
}

fn reasons(row: Row, rows: &Rows) -> Option<String> {
    let mut reasons = Vec::new();
    let mut scopes = Vec::new();
    for &label in &rows.labels {
        let Some(case) = row.case(label) else {
            continue;
        };
        scopes.extend(case.is_ok().then(|| case.scope()));
        reasons.extend(row.reason(label).map(|why| format!("{label}: {why}")));
        let checked = case.program().and_then(|own| own.checked);
        if let Some(fault) = checked.filter(|own| *own != Checked::Pass) {
            reasons.push(format!(
                "{label}: its answers are not right ({})",
                fault.name()
            ));
        }
    }
    if scopes.iter().any(|scope| *scope != scopes[0]) {
        reasons.push("the programs were timed in different ways, and have no ratio".into());
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}
