//! The tables, each a function of the selected measurements.

mod comparison;
mod costs;
mod games;
mod graphs;
mod summary;

pub use comparison::comparison;
pub use costs::{bound, claims};
pub use games::{solutions, sweeps};
pub use graphs::growth;
pub use summary::totals;

use super::request::TableName;
use super::rows::Family::{Commands, Games, Grid, Inputs};
use super::view::View;
use crate::analysis::measure::record::{Estimate, Measurement};
use crate::output::table::{Table, Value};

/// The table, which may have no rows.
pub fn table(name: TableName, view: &View) -> Table {
    match name {
        TableName::Comparison => comparison(&view.rows(&[Grid, Games, Inputs, Commands])),
        TableName::Summary => summary::summary(view),
        // An input's commands would count twice, and a grid is no part of the inputs.
        TableName::Totals => summary::totals(&view.rows(&[Inputs, Commands, Grid, Games])),
        TableName::Inputs => comparison(&view.rows(&[Inputs]).slowest_first()),
        TableName::Commands => comparison::commands(view),
        TableName::Costs => costs::costs(view),
        TableName::Profile => costs::profile(view),
        TableName::Claims => claims(view, &view.claims()),
        TableName::Growth => graphs::growth(&view.rows(&[Grid]).on_fewest_threads()),
        TableName::Merging => graphs::merging(view),
        TableName::Threads => summary::threads(view),
        TableName::Sweeps => sweeps(&view.swept()),
        TableName::Solutions => solutions(&view.solved()),
    }
}

/// One sample gives no interval.
fn estimate_cell(estimate: Option<Estimate>) -> Value {
    estimate.map_or(Value::Empty, |own| {
        let exact = own.over_itself().times(own.value);
        let interval = if own.samples > 1 { own } else { exact };
        Value::Estimate {
            value: own.value,
            low: interval.low(),
            high: interval.high(),
            noisy: own.is_noisy(),
        }
    })
}

/// The case's time, or else its status.
fn time_cell(case: Option<&Measurement>) -> Value {
    match case {
        Some(case) if !case.is_ok() => Value::Absent(case.status.name()),
        _ => estimate_cell(case.and_then(Measurement::time)),
    }
}
