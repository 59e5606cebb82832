//! The game of choosing numbers, played with loaded dice, and the `ansic` generator.
//!
//! Two players each pick a number from 1 to 6. Of two neighbouring numbers the smaller wins
//! 2 francs; of two that are further apart the larger wins 1. Everything but a simulation is
//! computed in exact fractions. Nothing here depends on the rest of the crate.

mod ansic;
mod die;
mod simplex;
mod simulation;
mod strategy;

pub use ansic::Ansic;
pub use die::Die;
pub use simulation::{Estimate, MAX_ROUNDS, simulate};
pub use strategy::{best_replies, gain, gain_against_faces, unbeatable};

/// An exact fraction of any size.
pub type Fraction = num_rational::BigRational;

/// Faces are counted from 0 in the code and from 1 in what a user reads.
const FACES: usize = 6;

/// The francs won in one round by the player who shows `mine`.
fn payoff(mine: usize, theirs: usize) -> i64 {
    let larger_wins = match mine.abs_diff(theirs) {
        0 => 0,
        1 => -2,
        _ => 1,
    };
    if mine > theirs {
        larger_wins
    } else {
        -larger_wins
    }
}

fn whole(number: i64) -> Fraction {
    Fraction::from_integer(number.into())
}
