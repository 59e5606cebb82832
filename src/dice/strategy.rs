//! What a die gains on average, the best reply to it, and the die that none beats.

use std::array;

use super::{Die, FACES, Fraction, payoff, simplex, whole};

/// The expected gain of `die` in one round against each face, shown every time.
pub fn gain_against_faces(die: &Die) -> [Fraction; FACES] {
    array::from_fn(|theirs| {
        let faces = die.probabilities().iter().enumerate();
        faces
            .map(|(mine, chance)| chance * whole(payoff(mine, theirs)))
            .sum()
    })
}

/// The expected gain of `mine` in one round against `theirs`.
pub fn gain(mine: &Die, theirs: &Die) -> Fraction {
    let faces = gain_against_faces(mine)
        .into_iter()
        .zip(theirs.probabilities());
    faces.map(|(gain, chance)| gain * chance).sum()
}

/// The faces, from 1, that gain most against `die`, and what they gain.
///
/// The gain is linear in the reply's probabilities, so a die is a best reply exactly when it
/// shows no other face.
pub fn best_replies(die: &Die) -> (Vec<usize>, Fraction) {
    let gains = gain_against_faces(die);
    let worst = gains.iter().fold(&gains[0], Ord::min);
    let faces = (1..).zip(&gains).filter(|(_, gain)| *gain == worst);
    (faces.map(|(face, _)| face).collect(), -worst)
}

/// The die whose greatest expected loss is least. The game is symmetric, so that loss is 0.
pub fn unbeatable() -> Die {
    // With every payoff made positive, maximising Σy under "no face earns more than 1 against y"
    // minimises what the best face earns against the die y/Σy.
    const SHIFT: i64 = 3;
    let row = |theirs| {
        (0..FACES)
            .map(|mine| whole(payoff(theirs, mine) + SHIFT))
            .collect()
    };
    let matrix: Vec<Vec<Fraction>> = (0..FACES).map(row).collect();
    simplex::maximise_sum(&matrix)
        .and_then(|weights| Die::from_weights(weights).ok())
        .expect("a positive matrix has a bounded, non-zero optimum")
}
