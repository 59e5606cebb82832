//! Short games of random moves that end in a chosen way.

use fastrand::Rng;

use super::sketch::{direction_of, in_random_order, squares};
use crate::game::{GridGame, Outcome, Side, Square};
use crate::script::Content;

/// The moves of a random game that `is_wanted`. There must be one on this grid.
fn game(sizes: [usize; 3], random: &mut Rng, is_wanted: impl Fn(&GridGame) -> bool) -> Vec<Square> {
    let [rows, cols, line] = sizes;
    loop {
        let mut game = GridGame::new(rows, cols, line);
        let mut moves = Vec::new();
        for square in in_random_order(squares(rows, cols).collect(), random) {
            let (row, col) = pair(square);
            moves.extend(game.play(row, col).map(|()| square));
            if game.outcome().is_some() {
                break;
            }
        }
        if is_wanted(&game) {
            return moves;
        }
    }
}

pub fn drawn(sizes: [usize; 3], random: &mut Rng) -> Vec<Square> {
    game(sizes, random, |game| game.outcome() == Some(Outcome::Draw))
}

/// The winner has only one line, for with a second one a program that misses the first would still be right.
pub fn won_by(winner: Side, direction: usize, sizes: [usize; 3], random: &mut Rng) -> Vec<Square> {
    game(sizes, random, |game| {
        let runs = game.grid().winning_runs(game.line());
        game.outcome() == Some(Outcome::Win(winner))
            && matches!(runs[..], [run] if direction_of(run) == direction)
    })
}

/// A square as an input has it.
pub fn pair(square: Square) -> (i64, i64) {
    (square.row as i64, square.col as i64)
}

pub fn content(sizes: [usize; 3], moves: &[Square]) -> Content {
    content_of(sizes, moves.iter().copied().map(pair))
}

/// As [`content`], for moves that may be off the grid.
pub fn content_of(sizes: [usize; 3], moves: impl IntoIterator<Item = (i64, i64)>) -> Content {
    Content::Sheet10 {
        sizes: sizes.map(|size| (0, size as i64)).to_vec(),
        moves: moves.into_iter().map(|pair| (0, pair)).collect(),
    }
}
