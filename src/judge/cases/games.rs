//! Sheet 10 games that aim at the boundaries: each kind of line for both players at each edge, draws
//! that are full of near misses, and moves after the end.

use fastrand::Rng;

use super::random_play::content;
use super::sketch::{DIRECTIONS, Place, Sketch, direction_of, line_at, line_from};
use super::{below, pick};
use crate::game::{GridGame, Outcome, Side, Square};
use crate::script::Content;

const WIDE: [[usize; 3]; 6] = [
    [3, 5, 3],
    [4, 6, 3],
    [4, 7, 4],
    [5, 7, 4],
    [5, 8, 5],
    [6, 8, 6],
];
const CORNERS: [Place; 4] = [
    Place::TopLeft,
    Place::TopRight,
    Place::BottomLeft,
    Place::BottomRight,
];
/// Each can be filled with one line alone, in any direction. Odd and even numbers of squares take turns,
/// and so do the winners.
pub const FULL: [[usize; 3]; 6] = [
    [3, 3, 3],
    [4, 5, 4],
    [5, 5, 4],
    [4, 4, 4],
    [5, 3, 3],
    [6, 5, 5],
];
#[rustfmt::skip]
const DRAWN: [[usize; 3]; 10] = [
    [3, 3, 3], [3, 4, 3], [4, 3, 3], [4, 4, 4], [5, 5, 4], [4, 7, 4], [7, 5, 4], [6, 8, 5], [8, 6, 5], [7, 7, 6],
];
/// Past the usual sizes of an array and of a bit set.
#[rustfmt::skip]
const LARGE: [[usize; 3]; 8] = [
    [3, 130, 3], [130, 3, 3], [21, 21, 10], [12, 9, 9], [33, 40, 12], [40, 33, 4], [11, 11, 11], [9, 12, 5],
];
/// The last two have more moves than a signed and an unsigned byte can count.
const LARGE_DRAWN: [[usize; 3]; 3] = [[9, 10, 5], [12, 11, 6], [17, 16, 8]];
/// Each direction for each winner, in each of seven places.
const LINES: usize = 4 * 2 * 7;
pub const RESULTS: usize = LINES + FULL.len() + DIRECTIONS.len() + DRAWN.len();
pub const LARGE_GRIDS: usize = 2 * LARGE.len() + LARGE_DRAWN.len();
/// It has no factor in common with [`RESULTS`]. Steps of this length through the list reach every
/// direction and every result within a few games.
const STEP: usize = 33;

pub fn result(index: usize, random: &mut Rng) -> (&'static str, Content) {
    let index = index * STEP % RESULTS;
    let direction = index % 4;
    let winner = index / 4 % 2;
    let Some(rest) = index.checked_sub(LINES) else {
        let [rows, cols, line] = pick(random, &WIDE).unwrap_or_default();
        let (place, sizes) = match index / 8 {
            0 => (CORNERS[3 * winner], [3; 3]),
            1 => (Place::Middle, [4 + winner; 3]),
            2 => (Place::Middle, [7 + winner, 7 + winner, 3 + winner]),
            at if (at + winner).is_multiple_of(2) => (CORNERS[at - 3], [rows, cols, line]),
            at => (CORNERS[at - 3], [cols, rows, line]),
        };
        let mut line = line_at(place, direction, sizes);
        // The last move is at either end of the line, or inside it.
        line.rotate_left((index / 8 + winner) % 3);
        return (DIRECTIONS[direction], won(sizes, line, winner, random));
    };
    if let Some(&sizes) = FULL.get(rest) {
        let moves = won_on_last_square(sizes, random);
        return ("last-square", content(sizes, &moves));
    }
    match (rest - FULL.len()).checked_sub(DIRECTIONS.len()) {
        Some(at) => ("draw", drawn(DRAWN[at], random)),
        None => {
            // The middle square joins two runs, neither of which wins.
            let length = 3 + direction % 2;
            let mut line = line_at(Place::Middle, direction, [7, 8, 2 * length - 1]);
            line.rotate_left(length);
            ("long-line", won([7, 8, length], line, winner, random))
        }
    }
}

pub fn large_grid(index: usize, random: &mut Rng) -> (&'static str, Content) {
    if let Some(at) = index.checked_sub(2 * LARGE.len()) {
        return ("draw", drawn(LARGE_DRAWN[at], random));
    }
    let sizes = LARGE[index % LARGE.len()];
    let round = index / LARGE.len();
    let direction = (index + 2 * round) % 4;
    let mut line = line_at(CORNERS[3 - round * (1 + index % 2)], direction, sizes);
    line.rotate_left(round);
    let winner = (index / 4 + round) % 2;
    (DIRECTIONS[direction], won(sizes, line, winner, random))
}

/// Games on small grids that end as `game` does: with the same winner and direction, or in a draw.
pub fn small_games(game: &GridGame) -> Vec<Content> {
    let random = &mut Rng::with_seed(0);
    let runs = game.grid().winning_runs(game.line());
    let (Some(Outcome::Win(side)), Some(&run)) = (game.outcome(), runs.first()) else {
        return Vec::from_iter(DRAWN[..4].iter().map(|&sizes| drawn(sizes, random)));
    };
    let direction = direction_of(run);
    let winner = usize::from(side == Side::Second);
    let grids = [[4, 7, 4], [7, 4, 4], [5, 5, 3], [6, 6, 5]];
    let small = |(place, sizes)| won(sizes, line_at(place, direction, sizes), winner, random);
    CORNERS.into_iter().zip(grids).map(small).collect()
}

fn drawn(sizes: [usize; 3], random: &mut Rng) -> Content {
    content(sizes, &Sketch::draw(sizes).moves(random))
}

/// Most games have one more move after the end, which gives the loser a line if there is room. It is in
/// row 0, since a program that offers another game takes 0 for no.
fn won(sizes: [usize; 3], line: Vec<Square>, winner: usize, random: &mut Rng) -> Content {
    let [rows, cols, length] = sizes;
    let threats = (0..4).flat_map(|direction| {
        (0..=cols - length).map(move |left| line_from(0, left, direction, length))
    });
    let mut threats = threats.filter(|threat| threat.iter().all(|square| !line.contains(square)));
    let threat = threats.next().unwrap_or_default();
    let shortest = 2 * line.len() - 1 + winner;
    // With much more than half of the grid full, there may be no way to avoid other lines.
    let spare_turns = (rows * cols * 2 / 3).saturating_sub(shortest) / 2;
    let sketch = Sketch {
        sizes,
        length: shortest + 2 * below(random, 1 + spare_turns.min(6)),
        line,
        threat,
    };
    let mut moves = sketch.moves(random);
    let mut top_row = (0..cols).map(|col| Square { row: 0, col });
    let after_end =
        (sketch.threat.first().copied()).or_else(|| top_row.find(|square| !moves.contains(square)));
    moves.extend(after_end.filter(|_| below(random, 8) > 0));
    content(sizes, &moves)
}

pub fn won_on_last_square(sizes: [usize; 3], random: &mut Rng) -> Vec<Square> {
    let mut sketch = Sketch::draw(sizes);
    sketch.line = line_at(Place::BottomRight, below(random, 4), sizes);
    sketch.moves(random)
}
