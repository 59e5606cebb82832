//! Rounds played with the `ansic` generator, and how far their mean can be trusted.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Ansic, Die, FACES, payoff, whole};

/// A round takes two states, so after this many the generator repeats and more rounds would
/// narrow the interval without telling anything new.
pub const MAX_ROUNDS: u32 = Ansic::MODULUS / 2;

/// The point of the normal distribution that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_964;

/// The first player's gain over some rounds.
#[derive(Debug)]
pub struct Estimate {
    pub total: i64,
    pub mean: f64,
    /// Half the width of the 95% interval. One round says nothing about the spread.
    pub margin: Option<f64>,
}

/// Plays `rounds` rounds, at least one. In each, `mine` is thrown first and `theirs` second.
pub fn simulate(mine: &Die, theirs: &Die, rounds: u32, mut generator: Ansic) -> Estimate {
    let (mine, theirs) = (Thresholds::of(mine), Thresholds::of(theirs));
    let mut seen = [[0_u32; FACES]; FACES];
    for _ in 0..rounds {
        let first = mine.face(generator.advance());
        seen[first][theirs.face(generator.advance())] += 1;
    }
    let (mut total, mut squares) = (0, 0);
    for (first, counts) in seen.iter().enumerate() {
        for (second, &count) in counts.iter().enumerate() {
            total += i64::from(count) * payoff(first, second);
            squares += i64::from(count) * payoff(first, second).pow(2);
        }
    }
    let count = f64::from(rounds);
    let mean = total as f64 / count;
    let variance = (squares as f64 - total as f64 * mean).max(0.0) / (count - 1.0);
    let margin = (rounds > 1).then(|| Z_95 * (variance / count).sqrt());
    Estimate {
        total,
        mean,
        margin,
    }
}

/// For each face, the first state that is past it.
///
/// Ranges of states rest on the high bits. The low ones are useless: the last merely alternates.
struct Thresholds([u32; FACES]);

impl Thresholds {
    fn of(die: &Die) -> Self {
        let mut cumulative = whole(0);
        Self(die.probabilities().each_ref().map(|chance| {
            cumulative += chance;
            let end = (&cumulative * BigInt::from(Ansic::MODULUS)).ceil();
            end.to_u32().unwrap_or(Ansic::MODULUS)
        }))
    }

    fn face(&self, state: u32) -> usize {
        self.0.iter().filter(|&&end| end <= state).count()
    }
}
