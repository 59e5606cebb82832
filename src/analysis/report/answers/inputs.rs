//! What is fastest on a user's own inputs, and where their time goes.

use std::collections::BTreeMap;

use super::plots::{Quantity, against_nodes};
use super::ranking::ranking;
use super::{SHORT, section, short_comparison};
use crate::analysis::measure::record::Label;
use crate::analysis::report::request::TableName;
use crate::analysis::report::rows::{Case, Family, Row, Rows, total_time};
use crate::analysis::report::tables;
use crate::analysis::report::view::View;
use crate::output::page::Section;
use crate::output::plot::{Axis, Dot, Plot, Scale, Series};
use crate::output::units::{counted, duration};

/// Timed games have no grid either, and are told in the same way.
pub fn totals(view: &View) -> Option<Section> {
    let all = view.rows(&[Family::Inputs, Family::Commands, Family::Games]);
    let rows = all.clone().on_fewest_threads().slowest_first();
    let noun = rows.family().noun();
    let plot = against_nodes(&all, &rows, Quantity::Time, |_| None);
    let shared = rows.shared();
    let count = shared.iter().map(|row| row.weight()).sum::<f64>();
    let what = format!("your {}", counted(count.round() as usize, noun));
    let Some((heading, mut sentences)) =
        ranking(&rows, &shared, &what, |_, _| format!("on {what}"))
    else {
        let heading = slowest_of(&rows, rows.cases())?;
        let sentence = format!("No {noun} was finished by all, so there are no totals.");
        let table = short_comparison(&rows, &["nodes", "time", "why"]);
        return Some(section(heading, vec![sentence], plot, table));
    };
    sentences.extend(unfinished(&rows));
    sentences.extend(refusals(&rows));
    let columns = ["total_ns", "total_speedup", "peak_heap_bytes", "checked"];
    let table = tables::totals(&rows).narrowed(&columns);
    Some(section(heading, sentences, plot, table))
}

fn unfinished(rows: &Rows) -> Vec<String> {
    let sentence = |row: Row| {
        let label = rows.labels.iter().rfind(|own| row.time(own).is_none())?;
        let reason = row.reason(label).unwrap_or("not measured");
        Some(format!("{} on {label}: {reason}.", name(row)))
    };
    let each = Vec::from_iter(rows.iter().filter_map(sentence));
    let count = counted(each.len(), rows.family().noun());
    let some = if each.len() > SHORT { ", such as" } else { "" };
    let start = format!("The totals leave out {count} that not all finished{some}:");
    let start = (!each.is_empty()).then_some(start);
    Vec::from_iter(start.into_iter().chain(each.into_iter().take(SHORT)))
}

/// `analyze` counts them among all the inputs, and not only those that it timed.
fn refusals(rows: &Rows) -> Option<String> {
    let refused = rows.only(|row| row.refused() > Some(0)).rows;
    let metas = &rows.report.run.metas;
    let (count, example) = match metas.iter().find_map(|meta| meta.survey.as_ref()) {
        Some(survey) => (survey.with_errors, survey.most_errors.first()?.0.clone()),
        None => (refused.len(), name(*refused.first()?)),
    };
    let is_of_inputs = rows.family() == Family::Inputs;
    let places = counted(count, if is_of_inputs { "input" } else { "place" });
    Some(format!(
        "Commands were refused in {places}, such as {example}."
    ))
}

fn name(row: Row) -> String {
    let subject = row.subject();
    match (subject.input(), subject.step()) {
        (Some(input), Some(step)) => format!("{} at {}:{}", step.command, input.short(), step.line),
        (Some(input), None) => input.short().to_owned(),
        _ => subject.to_string(),
    }
}

fn slowest_of<'a>(rows: &Rows, cases: impl Iterator<Item = Case<'a>>) -> Option<String> {
    let timed = cases.filter_map(|case| Some((case, case.measured.time()?.value)));
    let (case, time) = timed.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "The slowest {} is {}: {} on {}",
        rows.family().noun(),
        name(case.row),
        duration(time),
        rows.name(case.label)
    ))
}

/// The slowest commands, or the slowest inputs if their commands were not timed.
pub fn slowest(view: &View) -> Option<Section> {
    let rows = view
        .rows(&[Family::Commands, Family::Inputs])
        .on_fewest_threads();
    let label = rows.ranking()?;
    let heading = slowest_of(&rows, rows.cases().filter(|case| case.label == label))?;
    let whole = match rows.family() {
        Family::Commands => TableName::Commands,
        _ => TableName::Inputs,
    };
    let mut table = tables::table(whole, view).narrowed(&["share", &format!("{label}_ns")]);
    let timed = rows.iter().filter_map(|row| row.time(label));
    table.rows.truncate(timed.count().min(SHORT));
    Some(section(heading, Vec::new(), shares(&rows, label), table))
}

/// A bar for each kind of command, or for each of the slowest inputs.
fn shares(rows: &Rows, label: &Label) -> Option<Plot> {
    let mut times: BTreeMap<String, f64> = BTreeMap::new();
    for row in rows.iter() {
        let kind = row.subject().step().map(|step| step.command.clone());
        let time = total_time(&[row], label).map_or(0.0, |time| time.value);
        *times.entry(kind.unwrap_or_else(|| name(row))).or_default() += time;
    }
    let total: f64 = times.values().sum();
    let mut bars = Vec::from_iter(times);
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    if bars.len() > SHORT + 1 {
        let others = bars.split_off(SHORT);
        let time = others.iter().map(|(_, time)| time).sum();
        bars.push((counted(others.len(), "other"), time));
    }
    let (names, times): (Vec<_>, Vec<_>) = bars.into_iter().rev().unzip();
    let bar = |(time, at): (&f64, u8)| Dot::exact(time / total, at.into());
    let series = Series {
        colour: rows.colour(label),
        dots: times.iter().zip(0..).map(bar).collect(),
        ..Series::default()
    };
    let title = format!("Where the time goes on {}", rows.name(label));
    let x = Axis::new("share of the time", Scale::Share);
    Plot::new(title, x, Axis::new("", Scale::Names(names)), vec![series])
        .filter(|_| times.len() > 1)
}
