//! The formula behind some measurements in any variables.
//!
//! Each promising [sum](super::sums) of terms gets a score, as [`scatter`] or [`curve`] gives it. The
//! best is the answer, and those that come close are its rivals.

mod curve;
mod names;
mod samples;
mod scatter;
mod term;

use curve::Curve;
pub use samples::{Columns, Samples};
pub use term::MOST_VARIABLES;
use term::Term;

use super::sums::{Sum, mean, median};

/// With fewer, every formula fits.
pub const FEWEST_POINTS: usize = 3;
/// No more points than this, spread evenly, choose the terms.
const MOST_POINTS: usize = 400;
/// With less error than this a formula is exact, and even a small term of it names the growth.
const EXACT: f64 = 1e-4;
/// Noise seldom takes the points further from their true formula than so many times its size.
const NOISE_LIMIT: f64 = 1.7;
/// A formula whose typical error is more than this describes nothing.
const POOR: f64 = 0.5;

#[derive(Debug, thiserror::Error)]
pub enum NoGrowth {
    #[error("the cost falls, as a rate does; for a rate R, give --y 1/R")]
    Falls,
    #[error("no formula fits; the cost may depend on a column that is in neither --x nor --by")]
    NothingFits,
}

#[derive(Clone, Debug)]
struct Point {
    x: Vec<f64>,
    /// The geometric mean of its samples.
    cost: f64,
}

#[derive(Clone)]
struct Formula {
    terms: Vec<Term>,
    constants: Vec<f64>,
    score: f64,
    /// Typical, as a logarithm.
    error: f64,
}

pub struct Fit {
    /// The best of each growth that is not ruled out, the best first.
    formulas: Vec<Formula>,
    /// The lowest cost first.
    points: Vec<Point>,
}

impl Fit {
    /// `samples` must have [`FEWEST_POINTS`].
    pub fn of(samples: &Samples) -> Result<Fit, NoGrowth> {
        let (points, noise) = points_of(samples);
        let curve = Curve::of(&points);
        if curve.as_ref().is_some_and(Curve::falls) {
            return Err(NoGrowth::Falls);
        }
        let few = points.iter().step_by(points.len().div_ceil(MOST_POINTS));
        let few = Vec::from_iter(few.cloned());
        let terms = term::all_for(&few);
        let mut all = scatter::formulas(&few, &terms, noise);
        let mut margin = scatter::MARGIN;
        let is_explained = |formula: &Formula| formula.error < EXACT.max(NOISE_LIMIT * noise);
        if let Some(curve) = curve.filter(|_| !all.iter().any(is_explained)) {
            all = Vec::from_iter(terms.iter().filter_map(|term| curve.formula(*term)));
            margin = curve::MARGIN;
        }
        all.sort_by(|a, b| a.score.total_cmp(&b.score));
        let best = all.first().filter(|best| best.error < POOR);
        let worst = best.ok_or(NoGrowth::NothingFits)?.score + margin;
        let mut formulas: Vec<Formula> = Vec::new();
        for formula in all.into_iter().take_while(|own| own.score <= worst) {
            if formulas
                .iter()
                .all(|known| known.growth() != formula.growth())
            {
                formulas.push(formula);
            }
        }
        Ok(Fit { formulas, points })
    }

    /// Such as `0.53*x*y + 12.4*y`, with constants of three digits.
    pub fn formula(&self, names: &[String]) -> String {
        let mut text = String::new();
        let best = &self.formulas[0];
        for (term, constant) in best.terms.iter().zip(&best.constants) {
            text += match (text.is_empty(), *constant < 0.0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let short = format!("{:.2e}", constant.abs());
            let plain = short.parse().ok().filter(|own| (1e-3..1e6).contains(own));
            text += &plain.as_ref().map_or(short, f64::to_string);
            if *term != Term::ONE {
                text += &format!("*{}", term.text(names));
            }
        }
        text
    }

    /// The fastest-growing terms of the formula, and then those of each rival.
    pub fn growths(&self, names: &[String]) -> Vec<String> {
        let text = |formula: &Formula| {
            let terms = formula.growth().into_iter();
            Vec::from_iter(terms.map(|term| term.text(names))).join(" + ")
        };
        self.formulas.iter().map(text).collect()
    }

    pub fn points(&self) -> usize {
        self.points.len()
    }

    /// The largest relative error.
    pub fn worst_error(&self) -> f64 {
        self.formulas[0].worst_error(&self.points)
    }

    /// The same on the largest quarter of the points, with constants that were fitted without them.
    pub fn held_out_error(&self) -> Option<f64> {
        let (known, held) = self.points.split_at(self.points.len() * 3 / 4);
        let best = &self.formulas[0];
        let sum = Sum::fit(
            &columns(&best.terms, known),
            Vec::from_iter(0..best.terms.len()),
        )?;
        let refitted = Formula {
            constants: sum.constants,
            ..best.clone()
        };
        Some(refitted.worst_error(held))
    }

    /// The cost at `x`, and the least and the most that it could be by the rivals and the errors.
    pub fn predict(&self, x: &[f64]) -> Option<[f64; 3]> {
        let margin = 1.0 + self.worst_error() + self.held_out_error().unwrap_or(0.0);
        let costs = self.formulas.iter().map(|own| own.predict(x, &self.points));
        let costs = Vec::from_iter(costs);
        let low = costs.iter().fold(f64::MAX, |low, cost| cost.min(low));
        let high = costs.iter().fold(0.0, |high, cost| cost.max(high));
        let is_valid = costs[0].is_finite() && costs[0] >= 0.0;
        is_valid.then_some([costs[0], low.max(0.0) / margin, high * margin])
    }
}

impl Formula {
    fn value(&self, x: &[f64]) -> f64 {
        let terms = self.terms.iter().zip(&self.constants);
        terms.map(|(term, constant)| constant * term.value(x)).sum()
    }

    fn growth(&self) -> Vec<Term> {
        term::leading(&self.terms)
    }

    fn worst_error(&self, points: &[Point]) -> f64 {
        let error = |point: &Point| (self.value(&point.x) / point.cost - 1.0).abs();
        points.iter().map(error).fold(0.0, f64::max)
    }

    /// The cost of a step may change with the size, so this goes on from the three nearest points.
    fn predict(&self, x: &[f64], points: &[Point]) -> f64 {
        let distance = |point: &Point| {
            let pairs = point.x.iter().zip(x);
            mean(pairs.map(|(own, wanted)| (own.ln_1p() - wanted.ln_1p()).abs()))
        };
        let mut nearest = Vec::from_iter(points);
        nearest.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let ratio = |point: &&Point| point.cost / self.value(&point.x);
        self.value(x) * median(nearest.iter().take(3).map(ratio))
    }
}

/// The lowest cost first, and the relative error of a point as its samples show it.
fn points_of(samples: &Samples) -> (Vec<Point>, f64) {
    let mut points = Vec::new();
    let mut squares = 0.0;
    let mut count = 0.0;
    for (x, costs) in samples.iter() {
        let logs = costs.iter().map(|cost| cost.ln());
        let centre = mean(logs.clone());
        squares += logs.map(|log| (log - centre).powi(2)).sum::<f64>();
        count += costs.len() as f64;
        let cost = centre.exp();
        points.push(Point { x, cost });
    }
    points.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let samples_each = count / points.len() as f64;
    let variance = squares / (count - points.len() as f64).max(1.0);
    (points, (variance / samples_each).sqrt())
}

fn columns(terms: &[Term], points: &[Point]) -> Vec<Vec<f64>> {
    let column =
        |term: &Term| Vec::from_iter(points.iter().map(|own| term.value(&own.x) / own.cost));
    terms.iter().map(column).collect()
}
