//! Scores a formula for real times in one variable.
//!
//! Such times do not scatter around a formula: they bend, and jump when the data outgrow a cache. A sum
//! of several terms would follow every bend, so a formula has one term and a fixed cost. It should keep
//! pace at the largest sizes, and from each size to the next, where a jump is only one odd step.
//!
//! The figures here are round values that were chosen on the real series of docs/claims.md.

use super::super::sums::{Sum, mean, median};
use super::term::Term;
use super::{FEWEST_POINTS, Formula, Point, columns};

/// A score is the logarithm of a relative error. A growth is a rival unless it is worse by so much.
pub const MARGIN: f64 = 0.5;
/// Times are never known better than this.
const LEAST_ERROR: f64 = 0.02;
/// Of the largest third of the sizes. The steps have the rest.
const WEIGHT_OF_LARGEST: f64 = 0.4;
/// Caches often imitate a logarithm, and real programs seldom have half powers and the like.
const LOGARITHM_PRICE: f64 = 0.1;
const ODDITY_PRICE: f64 = 1.5;
/// Between close sizes, a count such as ⌈log n⌉ would look constant.
const MOST_POINTS: f64 = 32.0;
/// A cost falls if most of its steps are steeper than x to this power.
const FALLING: f64 = -0.2;

/// Points of one variable, by its size.
pub struct Curve {
    points: Vec<Point>,
}

impl Curve {
    pub fn of(points: &[Point]) -> Option<Curve> {
        let is_positive = |point: &&Point| matches!(point.x[..], [x] if x > 0.0);
        let mut points = Vec::from_iter(points.iter().filter(is_positive).cloned());
        points.sort_by(|a, b| a.x[0].total_cmp(&b.x[0]));
        let least_step = (points.last()?.x[0] / points[0].x[0]).powf(1.0 / MOST_POINTS);
        if points.len() as f64 > MOST_POINTS {
            points.dedup_by(|next, kept| next.x[0] < least_step * kept.x[0]);
        }
        (points.len() >= FEWEST_POINTS).then_some(Curve { points })
    }

    pub fn falls(&self) -> bool {
        let slope = |[a, b]: &[Point; 2]| (b.cost / a.cost).ln() / (b.x[0] / a.x[0]).ln();
        let typical = |half: &[Point]| median(half.iter().map(|point| point.cost));
        let (early, late) = self.points.split_at(self.points.len() / 2);
        typical(late) < 0.8 * typical(early)
            && median(self.points.array_windows().map(slope)) < FALLING
    }

    /// `term`, with a fixed cost if that is positive.
    pub fn formula(&self, term: Term) -> Option<Formula> {
        let terms = [term, Term::ONE];
        let columns = columns(&terms, &self.points);
        let is_positive = |sum: &Sum| sum.constants.iter().all(|constant| *constant > 0.0);
        let with_fixed_cost = Sum::fit(&columns, vec![0, 1]).filter(is_positive);
        let sum = with_fixed_cost.or_else(|| Sum::fit(&columns, vec![0]))?;

        let count = self.points.len();
        let step = |at: usize| (sum.value(&columns, at) / sum.value(&columns, at - 1)).ln();
        let steps = (1..count).map(|at| step(at).abs());
        // The term must keep pace by itself, unless the fixed cost is the greater part at every size.
        let of_term = |at: usize| sum.constants[0] * columns[0][at];
        let is_mostly_fixed = 2.0 * of_term(count - 1) < sum.value(&columns, count - 1);
        let pace = |at: usize| match is_mostly_fixed {
            true => sum.value(&columns, at),
            false => of_term(at),
        };
        let first_large = count - FEWEST_POINTS.max((count + 1) / 3);
        let largest = Vec::from_iter((first_large..count).map(pace));
        let middle = median(largest.iter().copied());
        let drift = mean(largest.iter().map(|ratio| (ratio / middle).ln().abs()));
        let error = (drift + LEAST_ERROR).powf(WEIGHT_OF_LARGEST)
            * (mean(steps) + LEAST_ERROR).powf(1.0 - WEIGHT_OF_LARGEST);
        let score = error.ln()
            + LOGARITHM_PRICE * f64::from(term.has_logarithm())
            + ODDITY_PRICE * term.oddities() as f64;
        score.is_finite().then(|| Formula {
            terms: terms[..sum.terms.len()].to_vec(),
            constants: sum.constants.clone(),
            score,
            error,
        })
    }
}
