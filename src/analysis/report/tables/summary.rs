//! The tables whose columns never change: a row for each case, or for each storage or program.

use strum::VariantArray;

use super::{estimate_cell, time_cell};
use crate::analysis::measure::record::{Checked, Counter, Estimate, Workload};
use crate::analysis::report::rows::{
    Case, Family, Row, Rows, quotient, total_speed_up, total_time,
};
use crate::analysis::report::view::View;
use crate::output::table::{Builder, Table, Unit, grouped};

fn families<'a>(view: &'a View) -> Vec<Rows<'a>> {
    Vec::from_iter(Family::VARIANTS.iter().map(|own| view.rows(&[*own])))
}

fn add_times<'a>(table: &mut Builder<Case<'a>>, speed_up: impl Fn(Case<'a>) -> Option<Estimate>) {
    let time = |case: Case| time_cell(Some(case.measured));
    table.add("median_ns", time).titled("time");
    table.add_interval("", &["low_ns", "high_ns"]);
    let ratio = |case| estimate_cell(speed_up(case));
    table.add("speedup", ratio).unit(Unit::Factor);
    table.add_interval("speedup_", &["low", "high"]);
    let noisy = |case: Case<'a>| is_noisy(case.measured.time(), &[speed_up(case)]);
    table.add("noisy", noisy).for_programs();
}

fn is_noisy(time: Option<Estimate>, ratios: &[Option<Estimate>]) -> Option<bool> {
    Some(time?.is_noisy() || ratios.iter().flatten().any(|ratio| ratio.is_noisy()))
}

pub fn summary(view: &View) -> Table {
    let families = families(view);
    let cases = Vec::from_iter(families.iter().flat_map(Rows::cases));
    let is_merged = |case: Case| Some(case.row.subject().flags()?.merged);
    let has_merged = cases.iter().any(|case| is_merged(*case) == Some(true));
    let mut table = Builder::new(cases);
    table
        .key("command", |case| case.row.subject().command())
        .if_varied();
    table.key("storage", |case| &*case.label.0);
    table.key("n", |case| Some(case.row.trial()?.n));
    table.key("d", |case| Some(case.row.trial()?.d));
    table.key("merged", is_merged).for_people_if(has_merged);
    table.key("tokens", |case| case.row.subject().flags()?.tokens);
    let input = table.key("input", |case| Some(&*case.row.subject().input()?.path));
    input.unit(Unit::Path);
    table.key("line", |case| Some(case.row.subject().step()?.line));
    table.key("board", |case| Some(&*case.row.subject().game()?.board));
    table.key("threads", |case| case.row.workload.threads);
    let samples = |case: Case| case.measured.samples.len();
    table.add("samples", samples).for_programs();
    table.add("nodes", |case| Some(case.measured.after?.nodes));
    table.add("links", |case| Some(case.measured.after?.links));
    let held = |Case { measured, .. }| measured.counter(Counter::HeapBytes).or(measured.memory());
    table.add("heap_bytes", held).for_programs();
    add_times(&mut table, |Case { row, label, .. }| {
        row.speed_up(label, families[row.family() as usize].baseline()?)
    });
    let status = |case: Case| case.measured.status.name();
    table.add("status", status).for_programs();
    table.add("checked", |case| {
        Some(case.measured.program()?.checked?.name())
    });
    table.add("played", |case| case.row.played());
    let memory = |case: Case| case.row.memory(case.label);
    table.add("peak_heap_bytes", memory).titled("memory");
    let work = |case: Case| Some(case.measured.work()?.amount);
    table.add("work", work).for_programs();
    let unit = |case: Case| Some(case.measured.work()?.unit.to_string());
    table.add("work_unit", unit).for_programs();
    let why = table.add("why", |case| case.measured.reason.as_deref());
    why.titled("note").unit(Unit::Remark);
    table.finish()
}

/// Each case on each number of threads, against the same on the fewest.
pub fn threads(view: &View) -> Table {
    let alone = |case: Case| Workload {
        threads: None,
        ..case.row.workload.clone()
    };
    let fewest = |case: Case| {
        let mut later = view.report.run.workloads.range(alone(case)..);
        let (workload, cases) = later.find(|(own, _)| own.threads.is_some())?;
        Some(Row { workload, cases })
    };
    let speed_up = |case: Case| match fewest(case)? {
        first if first.workload == case.row.workload => Some(case.measured.time()?.over_itself()),
        first => Some(first.time(case.label)?.over(case.measured.time()?)),
    };
    let efficiency = |case: Case| {
        let ideal = case.row.workload.threads? as f64 / fewest(case)?.workload.threads? as f64;
        quotient(Some(speed_up(case)?.value), Some(ideal))
    };
    let mut cases = Vec::from_iter(families(view).iter().flat_map(Rows::cases));
    cases.retain(|case| case.row.workload.threads.is_some());
    cases.sort_by_cached_key(|case| (alone(*case), case.label));
    let mut table = Builder::new(cases);
    table.key("case", |case| alone(case).to_string());
    table.key("storage", |case| &*case.label.0);
    table.key("threads", |case| case.row.workload.threads);
    add_times(&mut table, speed_up);
    let note = "The speedup is over the fewest threads; the efficiency is its share of the ideal.";
    let column = table.add("efficiency", efficiency);
    column.unit(Unit::Share).note(note);
    table.finish()
}

/// Each storage or program over the cases that all finished.
pub fn totals(rows: &Rows) -> Table {
    let shared = rows.shared();
    let left_out = rows.rows.len() - shared.len();
    let time = |label| total_time(&shared, label);
    let overall = |label| total_speed_up(&shared, label, rows.baseline()?);
    let mean = |label| {
        let weighted = |row: &Row| Some((row.speed_up(label, rows.baseline()?)?, row.weight()));
        Estimate::geometric_mean(&Vec::from_iter(shared.iter().filter_map(weighted)))
    };
    let memory = |label| {
        shared
            .iter()
            .filter_map(|row| row.memory(label))
            .reduce(f64::max)
    };
    let noisy = |label| is_noisy(time(label), &[overall(label), mean(label)]);
    let mut table = Builder::new(rows.labels.iter().copied());
    table.key("storage", |label| &*label.0);
    table.add("cases", |_| shared.len());
    let column = table.add("left_out", |_| left_out);
    column
        .for_people_if(left_out > 0)
        .note("Cases that not all finished are left out.");
    let column = table.add("total_ns", |label| estimate_cell(time(label)));
    column.titled("total time");
    let column = table.add("geomean_speedup", |label| estimate_cell(mean(label)));
    column.titled("mean speedup").unit(Unit::Factor);
    column.note("In the mean, a quick case counts as much as a slow one.");
    table.add_interval("speedup_", &["low", "high"]);
    table.add("peak_heap_bytes", memory).titled("most memory");
    let low = |label| time(label).map(Estimate::low);
    table.add("total_low_ns", low).for_programs();
    let high = |label| time(label).map(Estimate::high);
    table.add("total_high_ns", high).for_programs();
    table.add("noisy", noisy).for_programs();
    table.add("checked", |label| rows.checked(label).map(Checked::name));
    let over = |_| rows.family().to_string();
    table.add("over", over).for_programs();
    let column = table.add("total_speedup", |label| estimate_cell(overall(label)));
    column.unit(Unit::Factor);
    table.add_interval("total_speedup_", &["low", "high"]);
    let mut table = table.finish();
    table.notes.extend(sampling(rows));
    table
}

/// Says so if the rows are a sample of the inputs.
fn sampling(rows: &Rows) -> Option<String> {
    let weights = Vec::from_iter(rows.iter().map(Row::weight).filter(|own| *own > 1.0));
    let count = weights.len();
    let all = grouped(weights.iter().sum::<f64>().round() as u64);
    let family = rows.family();
    (count > 0).then(|| {
        format!(
            "The totals are estimates: {count} sampled {family} are weighted to stand for {all}."
        )
    })
}
