//! The sections of a report. Each is headed by its answer, and has one plot and one short table.

mod claims;
mod cost;
mod games;
mod inputs;
mod plots;
mod ranking;
mod size;
mod time;

use strum::VariantArray;

use super::request::Topic;
use super::rows::{Family, Rows};
use super::tables;
use super::view::View;
use crate::analysis::growth::Cost;
use crate::analysis::growth::claims::ClaimVerdict;
use crate::output::page::{Block, Section};
use crate::output::plot::Plot;
use crate::output::table::Table;

/// The rows of a short table, so that it is about as tall as the plot beside it.
const SHORT: usize = 8;

/// `None` if nothing that it needs was measured.
pub fn answer(topic: Topic, view: &View) -> Option<Section> {
    match topic {
        Topic::Claims => claims::answer(view),
        Topic::Inputs => inputs::totals(view),
        Topic::Commands => inputs::slowest(view),
        Topic::Time => time::answer(view),
        Topic::Cost => cost::answer(view),
        Topic::Memory => size::memory(view),
        Topic::Growth => size::growth(view),
        Topic::Games => games::sizes(view),
        Topic::Winners => games::winners(view),
    }
}

/// The sections of the page, beginning with what its reader came for. Our own claims are news only
/// if one is refuted.
pub fn answers(view: &View) -> Vec<(Topic, Section)> {
    let claims = view.claims();
    let has_own_claims = claims.iter().any(|own| own.is_users);
    let has_refuted = claims
        .iter()
        .any(|own| own.verdict == ClaimVerdict::Refuted);
    let grid = view.rows(&[Family::Grid]);
    let has_program = grid.cases().any(|case| case.measured.program().is_some());
    let mut topics = Topic::VARIANTS.to_vec();
    topics.retain(|topic| *topic != Topic::Claims || has_own_claims || has_refuted);
    topics.sort_by_key(|topic| match topic {
        Topic::Claims if has_own_claims => 0,
        Topic::Cost if has_program => 1,
        _ => 2,
    });
    let answered = |topic| Some((topic, answer(topic, view)?));
    topics.into_iter().filter_map(answered).collect()
}

/// The usual order of a section.
fn section(heading: String, sentences: Vec<String>, plot: Option<Plot>, table: Table) -> Section {
    let words = sentences.into_iter().map(Block::Text);
    let blocks = words.chain(plot.map(Block::Plot));
    Section::open(&heading, blocks.chain([Block::Table(table)]))
}

/// A few rows of the comparison, if possible of those that all have a case of.
fn short_comparison(rows: &Rows, columns: &[&str]) -> Table {
    let full = rows.only(|row| row.nodes() > Some(1) && row.cases.len() >= rows.labels.len());
    let rows = if full.rows.len() < SHORT { rows } else { &full };
    tables::comparison(&rows.thinned(SHORT)).narrowed(columns)
}

/// The command of the first row, with its rules unless they are the plain ones.
fn subject(rows: &Rows) -> String {
    match rows.iter().find(|row| row.family() == Family::Grid) {
        Some(row) if row.is_plain() => row.subject().command().to_owned(),
        Some(row) => format!("{} ({})", row.subject().command(), row.rules()),
        None => format!("the {}", rows.family()),
    }
}

/// As in `O(E·log(V) + V·n²)`.
fn big_o(cost: &Cost) -> Option<String> {
    Some(format!("O({})", typeset(&tables::bound(cost)?)))
}

fn typeset(bound: &str) -> String {
    bound.replace('*', "·").replace("^2", "²")
}

/// `a`, `a and b`, `a, b and c`. `None` if there are no parts.
fn in_words(parts: impl IntoIterator<Item = String>) -> Option<String> {
    let mut parts = Vec::from_iter(parts);
    let last = parts.pop()?;
    match parts.is_empty() {
        true => Some(last),
        false => Some(format!("{} and {last}", parts.join(", "))),
    }
}
