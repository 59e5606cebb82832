//! Sheet 10 games with one mistake, such that a program which lets it through names another result.

use fastrand::Rng;

use super::games::{FULL, won_on_last_square};
use super::random_play::{content, content_of, drawn, pair, won_by};
use super::{below, pick};
use crate::game::{Grid, Side, Square};
use crate::script::Content;

const KINDS: [&str; 6] = ["taken", "below", "own-square", "right", "above", "left"];
/// Each kind early in a game that each player wins, and nine kinds later in games that each wins.
pub const ILLEGAL_MOVES: usize = 2 * KINDS.len() + 2 * 9;
pub const BAD_SIZES: usize = 5;

pub fn illegal_move(index: usize, random: &mut Rng) -> (&'static str, Content) {
    match index.checked_sub(2 * KINDS.len()) {
        None => early_illegal_move(index, random),
        Some(index) => late_illegal_move(index, random),
    }
}

/// The loser makes the illegal move, early on. If it is played or costs the turn, the sides change
/// places, and the loser makes the line.
fn early_illegal_move(index: usize, random: &mut Rng) -> (&'static str, Content) {
    let name = KINDS[index % KINDS.len()];
    let winner = Side::at_ply(index + index / KINDS.len());
    loop {
        let sizes = pick(random, &[[4, 4, 3], [4, 5, 3], [5, 4, 3], [5, 5, 4]]).unwrap_or_default();
        let [rows, cols, _] = sizes.map(|size| size as i64);
        let moves = won_by(winner, below(random, 4), sizes, random);
        // The winner makes the last move.
        let at = 2 + moves.len() % 2;
        let (row, col) = pair(moves[at - 1]);
        let illegal = match name {
            "taken" => (row, col),
            "own-square" => pair(moves[at - 2]),
            "below" => (rows, col),
            "right" => (row, cols),
            "above" => (-1, col),
            _ => (row, -1),
        };
        if winner_if_turn_is_lost(sizes, &moves, at) == Some(winner.other()) {
            return (name, with_illegal(sizes, &moves, at, &[illegal]));
        }
    }
}

/// The loser makes illegal moves in a game that is won on its last square, so that a program which
/// counts them finds a draw.
fn late_illegal_move(index: usize, random: &mut Rng) -> (&'static str, Content) {
    // The last game is the longest, so that it is the one for Valgrind.
    let choices = if index < 16 { 3 } else { 1 };
    let sizes = FULL[index % 2 + 4 - 2 * below(random, choices)];
    let [rows, cols, _] = sizes.map(|size| size as i64);
    loop {
        let moves = won_on_last_square(sizes, random);
        let at = 2 * (1 + below(random, moves.len() / 2 - 1)) + moves.len() % 2;
        let (row, col) = pair(moves[at]);
        let first = pair(moves[0]);
        let several = [(-1, 0), (0, -1), first, (rows, cols - 1), (rows - 1, cols)];
        let (name, at, illegal) = match index / 2 {
            0 => ("taken", at, vec![pair(moves[at - 1])]),
            1 => ("own-square", at, vec![pair(moves[at - 2])]),
            2 => ("below", at, vec![(rows, col)]),
            3 => ("right", at, vec![(0, cols)]),
            4 => ("above", at, vec![(-1, col)]),
            5 => ("left", at, vec![(rows - 1, -1)]),
            6 => ("first-move", at % 2, vec![(rows, cols)]),
            7 => ("far-away", at, vec![(row + 1000, col)]),
            _ => ("several", at, several.to_vec()),
        };
        if winner_if_turn_is_lost(sizes, &moves, at) != Some(Side::at_ply(moves.len() - 1)) {
            return (name, with_illegal(sizes, &moves, at, &illegal));
        }
    }
}

/// The game with `illegal` before move number `at`.
fn with_illegal(sizes: [usize; 3], moves: &[Square], at: usize, illegal: &[(i64, i64)]) -> Content {
    let legal = Vec::from_iter(moves.iter().copied().map(pair));
    content_of(sizes, [&legal[..at], illegal, &legal[at..]].concat())
}

fn winner_if_turn_is_lost(sizes: [usize; 3], moves: &[Square], at: usize) -> Option<Side> {
    let [rows, cols, line] = sizes;
    let mut grid = Grid::new(rows, cols);
    moves.iter().enumerate().find_map(|(ply, &square)| {
        let side = Side::at_ply(ply + usize::from(ply >= at));
        grid.set(square, Some(side));
        (!grid.winning_runs(line).is_empty()).then_some(side)
    })
}

/// A game on the bad grid comes first. Its numbers are all below 3, so a program that asks again refuses
/// them, whether it asks for one size or for all three. Then come good sizes, and a game that ends otherwise.
pub fn bad_size(index: usize, random: &mut Rng) -> (&'static str, String) {
    let wide_draw = [(1, 0), (0, 0), (1, 1), (0, 1), (0, 2), (1, 2)];
    let tall_draw = wide_draw.map(|(row, col)| (col, row));
    let short_win = [(1, 1), (0, 0), (1, 2)];
    let (name, bad) = match index {
        0 => ("line-too-long", content([3, 3, 4], &drawn([3; 3], random))),
        1 => ("line-too-short", content_of([3, 3, 2], short_win)),
        2 => ("too-few-rows", content_of([2, 3, 3], wide_draw)),
        3 => ("too-few-columns", content_of([3, 2, 3], tall_draw)),
        _ => return ("line-longer-than-a-side", longer_than_a_side(random)),
    };
    let other_winner = Side::at_ply(usize::from(index == 1));
    (name, format!("{bad}{}", good_game(other_winner, random)))
}

/// Four in a row on 3×4, which only the longer side holds. The winning move needs column 3, so that
/// number is also the first of the good sizes.
fn longer_than_a_side(random: &mut Rng) -> String {
    let first = [(1, 0), (1, 1), (2, 2), (2, 0)].into_iter().zip(0..);
    let bad = content_of([3, 4, 4], first.flat_map(|(own, col)| [own, (0, col)]));
    let good = good_game(Side::First, random).to_string();
    format!("{bad}{}", good[1..].trim_start())
}

fn good_game(winner: Side, random: &mut Rng) -> Content {
    content([3; 3], &won_by(winner, below(random, 4), [3; 3], random))
}
