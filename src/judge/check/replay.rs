//! Plays a Sheet 10 input, and notes the first thing in it that a program must refuse.

use super::verdict::Origin;
use crate::budget::{Budget, Exceeded};
use crate::game::{GridGame, Outcome, Side};
use crate::script::Content;
use crate::script::sheet10::Sizes;

pub struct Replay {
    /// The last move that was played.
    pub origin: Origin,
    /// There is none if the sizes are refused or missing.
    pub game: Option<GridGame>,
    pub moves: usize,
    pub mistake: Option<Mistake>,
}

/// A program may ask again, or stop.
pub enum Mistake {
    IllegalMove(Origin, Side),
    /// With the results that a program reaches by asking again.
    BadSize(Origin, Vec<Outcome>),
}

impl Replay {
    pub fn new(
        sizes: &[(u64, i64)],
        moves: &[(u64, (i64, i64))],
        budget: &Budget,
    ) -> Result<Self, Exceeded> {
        let mut replay = Self {
            origin: Origin::new(1, "last move", 0),
            game: None,
            moves: moves.len(),
            mistake: None,
        };
        let mut answers = Sizes::default();
        for &(line, size) in sizes {
            replay.origin.line = line;
            budget.require(2 * answers.grid_bytes())?;
            let Ok(game) = answers.answer(size) else {
                let origin = Origin::new(line, "bad size", 0);
                replay.mistake = Some(Mistake::BadSize(origin, Vec::new()));
                break;
            };
            replay.game = game;
        }
        for (place, &(line, (row, column))) in moves.iter().enumerate() {
            let Some(game) = replay.game.as_mut().filter(|game| game.outcome().is_none()) else {
                break;
            };
            if game.play(row, column).is_ok() {
                replay.origin = Origin::new(line, "last move", place);
            } else if replay.mistake.is_none() {
                let origin = Origin::new(line, "illegal move", place);
                replay.mistake = Some(Mistake::IllegalMove(origin, game.turn()));
            }
        }
        Ok(replay)
    }

    /// Plays `stdin` as a program does that asks again for a bad size alone, and as one that asks for all three.
    pub fn retried(mut self, stdin: &str) -> Self {
        if let Some(Mistake::BadSize(_, outcomes)) = &mut self.mistake {
            let numbers = Vec::from_iter(stdin.split_whitespace().flat_map(str::parse));
            outcomes.extend(outcome_with_retries(&numbers, 1));
            outcomes.extend(outcome_with_retries(&numbers, 3));
        }
        self
    }

    /// The input for a program that reads a move one number at a time, in two forms: for one that asks for
    /// a bad column again, and for one that then starts the move again. Empty if no move is off the grid.
    pub fn one_number_at_a_time(&self, content: &Content) -> Vec<String> {
        let (Some(game), Content::Sheet10 { sizes, moves }) = (&self.game, content) else {
            return Vec::new();
        };
        let is_row = |row| (0..game.grid().rows() as i64).contains(&row);
        let is_column = |column| (0..game.grid().cols() as i64).contains(&column);
        if (moves.iter()).all(|&(_, (row, column))| is_row(row) && is_column(column)) {
            return Vec::new();
        }
        let input = |keeps_row: bool| {
            let mut numbers = Vec::from_iter(sizes.iter().map(|&(_, size)| size));
            let mut bad_columns = Vec::new();
            for &(_, (row, column)) in moves {
                if !is_row(row) {
                    numbers.push(row);
                } else if keeps_row && !is_column(column) {
                    bad_columns.push(column);
                } else {
                    numbers.push(row);
                    numbers.append(&mut bad_columns);
                    numbers.push(column);
                }
            }
            numbers.iter().map(|number| format!("{number}\n")).collect()
        };
        vec![input(true), input(false)]
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.game.as_ref()?.outcome()
    }
}

/// The result for a program that reads `at_once` sizes, and asks for them again if one is bad.
fn outcome_with_retries(numbers: &[i64], at_once: usize) -> Option<Outcome> {
    let mut rest = numbers;
    let mut sizes = Sizes::default();
    let mut game = loop {
        let mut tried = sizes.clone();
        let mut answers = rest.split_off(..at_once)?.iter();
        match answers.try_fold(None, |_, &size| tried.answer(size)) {
            Ok(Some(game)) => break game,
            Ok(None) => sizes = tried,
            Err(_) => {}
        }
    };
    for pair in rest.chunks_exact(2) {
        let _ = game.play(pair[0], pair[1]);
    }
    game.outcome()
}
