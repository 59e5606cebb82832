//! A loaded die: six probabilities, read from weights and written back as the smallest whole ones.

use std::{array, fmt, str::FromStr};

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{FACES, Fraction, whole};

/// Keeps the fractions, whose cost is quadratic in their digits, quick to compute.
const MAX_WEIGHT_LENGTH: usize = 200;

/// The probabilities of the six faces. None is negative, and they add up to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Die([Fraction; FACES]);

/// Why some weights do not make a die.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DieError {
    #[error(
        "a die is `fair` or six weights with commas between them, such as 0,1,5,4,5,1; found {0}"
    )]
    NotSix(usize),
    #[error("the weight of face {face} is {text:?}; write a number such as 2, 0.25 or 1/6")]
    NotANumber { face: usize, text: String },
    #[error("the weight of face {0} is longer than {MAX_WEIGHT_LENGTH} characters")]
    TooLong(usize),
    #[error("the weight of face {0} is negative; weights are 0 or more")]
    Negative(usize),
    #[error("all six weights are zero; at least one face must be able to come up")]
    AllZero,
}

impl Die {
    pub fn fair() -> Self {
        Self(array::from_fn(|_| whole(1) / whole(FACES as i64)))
    }

    pub(super) fn from_weights(weights: Vec<Fraction>) -> Result<Self, DieError> {
        let weights: [Fraction; FACES] = weights
            .try_into()
            .map_err(|weights: Vec<_>| DieError::NotSix(weights.len()))?;
        if let Some(face) = weights.iter().position(Signed::is_negative) {
            return Err(DieError::Negative(face + 1));
        }
        let total: Fraction = weights.iter().sum();
        if total.is_zero() {
            return Err(DieError::AllZero);
        }
        Ok(Self(weights.map(|weight| weight / &total)))
    }

    pub(super) fn probabilities(&self) -> &[Fraction; FACES] {
        &self.0
    }
}

impl FromStr for Die {
    type Err = DieError;

    /// Reads `fair`, `0,1,5,4,5,1`, or the form that [`Die`] is displayed in.
    fn from_str(text: &str) -> Result<Self, DieError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("fair") {
            return Ok(Self::fair());
        }
        let words: Vec<&str> = without_parentheses(text).split_terminator(',').collect();
        if words.len() != FACES {
            return Err(DieError::NotSix(words.len()));
        }
        let weights = (1..)
            .zip(words)
            .map(|(face, word)| weight(face, word.trim()));
        Self::from_weights(weights.collect::<Result<_, _>>()?)
    }
}

impl fmt::Display for Die {
    /// Writes `(0, 1, 5, 4, 5, 1)/16`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each step multiplies by just what the next denominator lacks: the least common multiple.
        let total = self
            .0
            .iter()
            .fold(BigInt::from(1), |total, p| (p * &total).denom() * total);
        let weights = self.0.each_ref().map(|p| (p * &total).to_string());
        write!(f, "({})/{total}", weights.join(", "))
    }
}

/// The inside of `(…)` or `(…)/16`. Weights are scaled anyway, so the divisor does not matter.
fn without_parentheses(text: &str) -> &str {
    match text.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((inside, "")) => inside,
        Some((inside, after)) if after.strip_prefix('/').is_some_and(is_digits) => inside,
        _ => text,
    }
}

fn weight(face: usize, word: &str) -> Result<Fraction, DieError> {
    if word.len() > MAX_WEIGHT_LENGTH {
        return Err(DieError::TooLong(face));
    }
    let number = match word.strip_prefix(['-', '−']) {
        Some(magnitude) => unsigned(magnitude).map(|number| -number),
        None => unsigned(word),
    };
    number.ok_or_else(|| DieError::NotANumber {
        face,
        text: word.to_owned(),
    })
}

/// Reads `2`, `0.25` or `1/6` exactly.
fn unsigned(word: &str) -> Option<Fraction> {
    let natural = |digits: &str| digits.parse::<BigInt>().ok().filter(|_| is_digits(digits));
    if let Some((above, below)) = word.split_once('/') {
        let below = natural(below).filter(|below| !below.is_zero())?;
        return Some(Fraction::new(natural(above)?, below));
    }
    let (units, decimals) = word.split_once('.').unwrap_or((word, ""));
    let scale = num_traits::pow(BigInt::from(10), decimals.len());
    Some(Fraction::new(
        natural(&format!("{units}{decimals}"))?,
        scale,
    ))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
