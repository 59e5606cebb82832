//! Scores the formulas for points that each have an error of their own, or none.

use std::cmp::Reverse;

use super::super::sums::{Search, Sum};
use super::term::{self, Term};
use super::{EXACT, Formula, Point, columns};

/// A score is the logarithm of odds. A growth is a rival unless it is 30 times less likely.
pub const MARGIN: f64 = 3.5;
const TERM_PRICE: f64 = 1.5;
/// For each half power and the like, and for subtracting a term.
const ODDITY_PRICE: f64 = 1.0;
/// Unless a formula is exact, a term that names its growth must be this share of some cost.
const LEAST_SHARE: f64 = 0.25;
/// Exact counts still have the errors of arithmetic.
const LEAST_ERROR: f64 = 1e-9;

/// The promising sums of `terms`, with a constant and without. `noise` is the relative error of a
/// point by its samples.
pub fn formulas(points: &[Point], terms: &[Term], noise: f64) -> Vec<Formula> {
    let noise = noise.max(LEAST_ERROR);
    let columns = columns(terms, points);
    let search = Search {
        columns: &columns,
        start: vec![0],
        good_enough: noise,
        simple: terms.partition_point(|term| term.variables() <= 1),
        may_subtract: &|lesser, greater| terms[lesser].is_outgrown_by(terms[greater]),
    };
    let mut sums = search.sums();
    let without_constant = |sum: &Sum| Sum::fit(&columns, sum.terms[1..].to_vec());
    let others = Vec::from_iter(sums.iter().filter_map(without_constant));
    sums.extend(others.into_iter().chain(Sum::fit(&columns, vec![0])));
    sums.retain(|sum| search.has_right_signs(sum) && sum.terms.len() < points.len());
    let formula = |sum: Sum| {
        let own = Vec::from_iter(sum.terms.iter().map(|&at| terms[at]));
        let leading = term::leading(&own);
        let is_plain = |place| {
            !leading.contains(&own[place]) || sum.cases_with_share(&columns, place, LEAST_SHARE) > 0
        };
        // Two large terms that cancel each other can imitate anything.
        let subtracted = sum.constants.iter().filter(|own| **own < 0.0).count();
        if sum.error > EXACT && (subtracted > 0 || !(0..own.len()).all(is_plain)) {
            return None;
        }
        let oddities = subtracted + own.iter().map(|term| term.oddities()).sum::<usize>();
        let growing = own.iter().filter(|term| **term != Term::ONE).count();
        // The likelihood of normal errors. To fit better than the samples agree is no merit.
        let score = points.len() as f64 * sum.error.max(noise).ln()
            + TERM_PRICE * growing as f64
            + ODDITY_PRICE * (oddities + own.len()) as f64;
        let mut pairs = Vec::from_iter(own.into_iter().zip(sum.constants));
        pairs.sort_by_key(|(term, _)| Reverse(*term));
        let (terms, constants) = pairs.into_iter().unzip();
        Some(Formula {
            terms,
            constants,
            score,
            error: sum.error,
        })
    };
    sums.into_iter().filter_map(formula).collect()
}
