//! The totals of whole games.

use crate::analysis::report::games::{Game, NODES};
use crate::analysis::report::view::View;
use crate::game::Outcome;
use crate::output::table::{Builder, Table, Unit};

pub fn sweeps(games: &[&Game]) -> Table {
    let mut table = named(games);
    table.add("plies", Game::last_ply);
    with_totals(table, &["positions", "links", "x_wins", "o_wins", "draws"])
}

pub fn solutions(games: &[&Game]) -> Table {
    let mut table = named(games);
    table.add("perfect_play", |game| game.winner.map(Outcome::words));
    let names = ["positions", "x_forces_a_win", "o_forces_a_win", "drawn"];
    with_totals(table, &names)
}

fn named<'a>(games: &[&'a Game]) -> Builder<&'a Game> {
    let mut table = Builder::new(games.iter().copied());
    table.key("board", |game| game.key.board());
    table.key("rules", |game| game.key.rules()).if_varied();
    table
}

fn with_totals(mut table: Builder<&Game>, names: &[&str]) -> Table {
    for (at, name) in names.iter().enumerate() {
        table.add(name, |game| game.total(at)).unit(Unit::Count);
    }
    table.finish()
}

/// Its columns have the names of the table that is made from `bench`.
pub fn merging(view: &View) -> Table {
    let all = &view.report.games;
    let mut games = view.swept();
    games.retain(|game| all.merged_twin(game).is_some());
    let mut table = named(&games);
    table.add("n", |Game { key, .. }| {
        (key.rows == key.cols).then_some(key.rows)
    });
    table.add("d", Game::last_ply);
    table.add("nodes", |game| game.total(NODES));
    table.add("merged", |game| all.merged_twin(game)?.total(NODES));
    let fewer = table.add("fewer_by", |game| all.saving(game));
    fewer.unit(Unit::Factor);
    table.finish()
}
