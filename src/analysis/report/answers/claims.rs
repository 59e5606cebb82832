//! Whether the claims hold.

use super::plots::{Quantity, against_nodes};
use super::{SHORT, section};
use crate::analysis::growth::claims::ClaimVerdict::{Inconclusive, Refuted, Tight, UpperBound};
use crate::analysis::report::rows::Family;
use crate::analysis::report::tables;
use crate::analysis::report::view::View;
use crate::output::page::Section;
use crate::output::units::counted;

pub fn answer(view: &View) -> Option<Section> {
    let mut claims = view.claims();
    claims.sort_by_key(|claim| (claim.verdict != Refuted, claim.verdict != Inconclusive));
    let first = *claims.first()?;
    let (words, verdict) = match first.verdict {
        Refuted => ("Refuted", Refuted),
        Inconclusive => ("Not judged", Inconclusive),
        Tight | UpperBound => ("Every claim holds; tight", Tight),
    };
    let count = claims.iter().filter(|own| own.verdict == verdict).count();
    let heading = format!("{words}: {count} of {}", counted(claims.len(), "claim"));
    let example = format!(
        "The {} of {} on {} is claimed to be O({}): {}.",
        first.quantity.name(),
        first.operation.name(),
        first.label,
        first.claim.read_as(),
        first.reason.trim_end_matches('.')
    );
    let sentences = Vec::from_iter((verdict != Tight).then_some(example));
    let grid = view.rows(&[Family::Grid]);
    let cost = &first.cost;
    let shown = grid.only(|row| cost.points.iter().any(|own| Some(own.trial) == row.trial()));
    let shown = shown.of_first_command();
    let plot = against_nodes(&grid, &shown, Quantity::Cost(cost.unit), |label| {
        (*label == first.label).then_some(cost)
    });
    let mut table = tables::claims(view, &claims).narrowed(&["claim", "verdict"]);
    table.rows.truncate(SHORT);
    Some(section(heading, sentences, plot, table))
}
