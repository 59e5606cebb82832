//! How large whole games are, and who wins them.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::plots::not_drawn;
use super::{SHORT, in_words, section};
use crate::analysis::report::games::{Game, NODES, OUTCOMES, approximately};
use crate::analysis::report::rows::spread;
use crate::analysis::report::tables;
use crate::analysis::report::view::View;
use crate::output::page::Section;
use crate::output::plot::{Axis, Dot, Plot, Scale, Series};
use crate::output::table::grouped;
use crate::output::units::{counted, factor, scientific};

pub fn sizes(view: &View) -> Option<Section> {
    let mut games = view.swept();
    games.sort_by_cached_key(|game| game.total(NODES));
    let largest = games.last()?;
    let total = largest.total(NODES)?;
    let heading = format!(
        "The largest game has {} positions: {}, to ply {}",
        u64::try_from(&total).map_or_else(|_| scientific(&total), grouped),
        largest.key.with_rules(largest.key.board()),
        largest.last_ply()
    );
    let merging = games.iter().rev().find_map(|game| {
        let saving = factor(view.report.games.saving(game)?);
        let game = game.key.with_rules(game.key.board().replace(',', " with"));
        Some(format!(
            "Merging rotations and flips makes {game} {saving} smaller."
        ))
    });
    let shown = spread(&games, SHORT);
    let mut plot = Plot::new(
        "Positions up to each ply".into(),
        Axis::new("ply", Scale::Whole),
        Axis::new("", Scale::Count),
        shown.iter().rev().enumerate().map(series).collect(),
    );
    if let Some(plot) = &mut plot {
        let left_out = [(games.len() - plot.series.len(), "for lack of room")];
        plot.notes.extend(not_drawn("game", &left_out));
    }
    let table = tables::sweeps(&shown).narrowed(&["plies", "positions"]);
    Some(section(heading, Vec::from_iter(merging), plot, table))
}

/// It ends at the game's total. From a file of totals, it is that one dot.
fn series((colour, game): (usize, &&Game)) -> Series {
    let mut so_far = BigUint::ZERO;
    let dots = game.plies.iter().filter_map(|(ply, counts)| {
        so_far += counts[NODES].as_ref()?;
        Some(Dot::exact(*ply as f64, approximately(&so_far)?))
    });
    Series::joined(game.key.with_rules(game.key.name()), colour, dots.collect())
}

pub fn winners(view: &View) -> Option<Section> {
    // Merging does not change who wins.
    let known = view.solved().into_iter().filter(|own| own.winner.is_some());
    let games = BTreeMap::from_iter(known.rev().map(|game| (game.key.merged(), game)));
    let games = Vec::from_iter(games.into_values());
    let outcomes = OUTCOMES.into_iter().zip(["won by x", "won by o", "drawn"]);
    let outcomes = in_words(outcomes.filter_map(|(outcome, words)| {
        let count = games
            .iter()
            .filter(|own| own.winner == Some(outcome))
            .count();
        (count > 0).then(|| format!("{} {words}", counted(count, "game")))
    }))?;
    let table = tables::solutions(&spread(&games, 2 * SHORT)).narrowed(&["perfect_play"]);
    let heading = format!("With perfect play: {outcomes}");
    Some(section(heading, Vec::new(), None, table))
}
