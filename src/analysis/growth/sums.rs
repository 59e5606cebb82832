//! Finds the sums of a few terms that come nearest to some costs, by least squares.
//!
//! A *column* holds one term's value in each case, divided by the cost there. The best constants bring
//! the weighted sum of the columns nearest to 1, so that each case counts by its relative error.

use std::collections::BTreeSet;

/// A column adds nothing to others if less than this much of its length is new.
const NEW_ENOUGH: f64 = 1e-7;
/// Besides those that every sum has.
const MOST_TERMS: usize = 3;
/// Sums grow one term at a time. So many of the best are extended, each in so many ways.
const EXTENDED: usize = 20;
const EXTENSIONS: usize = 8;

#[derive(Clone, Debug)]
pub struct Sum {
    /// The places of its columns.
    pub terms: Vec<usize>,
    pub constants: Vec<f64>,
    /// The root mean square of the logarithm of the fitted cost over the measured one.
    pub error: f64,
}

impl Sum {
    /// `None` if one column is a sum of the others, or if some fitted cost is not positive.
    pub fn fit(columns: &[Vec<f64>], terms: Vec<usize>) -> Option<Sum> {
        let mut sum = Sum {
            constants: Basis::of(columns, &terms)?.constants,
            terms,
            error: 0.0,
        };
        let cases = columns.first()?.len();
        let logs = Vec::from_iter((0..cases).map(|case| sum.value(columns, case).ln()));
        // Least squares would rather be too low than too high.
        let bias = mean(logs.iter().copied());
        sum.constants.iter_mut().for_each(|own| *own /= bias.exp());
        sum.error = mean(logs.iter().map(|log| (log - bias).powi(2))).sqrt();
        sum.error.is_finite().then_some(sum)
    }

    /// In one case. For the columns that it was fitted to, that is the fitted cost over the measured one.
    pub fn value(&self, columns: &[Vec<f64>], case: usize) -> f64 {
        let terms = self.terms.iter().zip(&self.constants);
        terms.map(|(&at, own)| own * columns[at][case]).sum()
    }

    /// In how many cases its `place`th term is at least this `share` of the cost.
    pub fn cases_with_share(&self, columns: &[Vec<f64>], place: usize, share: f64) -> usize {
        let values = columns[self.terms[place]].iter().enumerate();
        let has_share = |(case, value): &(usize, &f64)| {
            self.constants[place] * *value >= share * self.value(columns, *case)
        };
        values.filter(has_share).count()
    }
}

pub struct Search<'a> {
    pub columns: &'a [Vec<f64>],
    /// The columns that every sum has.
    pub start: Vec<usize>,
    /// No longer sums are tried once one has no more error than this.
    pub good_enough: f64,
    /// The first so many columns are all tried as the first term, since one term of a true sum may
    /// be a poor fit by itself.
    pub simple: usize,
    /// Whether the first column may be subtracted from the second.
    pub may_subtract: &'a dyn Fn(usize, usize) -> bool,
}

impl Search<'_> {
    /// Every sum with one term, and the most promising longer ones.
    pub fn sums(&self) -> Vec<Sum> {
        let cases = self.columns.first().map_or(0, Vec::len);
        let singles = (0..self.columns.len()).filter(|at| !self.start.contains(at));
        let mut wanted = BTreeSet::from_iter(singles.map(|at| joined(&self.start, at)));
        let mut found = Vec::new();
        for length in 1..=MOST_TERMS {
            let fitted = (wanted.into_iter()).filter_map(|terms| Sum::fit(self.columns, terms));
            let mut sums = Vec::from_iter(fitted);
            sums.sort_by(|a, b| a.error.total_cmp(&b.error));
            let is_good = |sum: &Sum| sum.error <= self.good_enough && self.has_right_signs(sum);
            // With too few cases to spare, any sum fits.
            let is_last = length == MOST_TERMS
                || sums.iter().any(is_good)
                || self.start.len() + length + 3 > cases;
            let is_simple = |sum: &Sum| length == 1 && sum.terms.iter().all(|at| *at < self.simple);
            let bases = (sums.iter().enumerate())
                .filter(|(rank, sum)| !is_last && (*rank < EXTENDED || is_simple(sum)));
            wanted = bases
                .flat_map(|(_, sum)| self.extensions(&sum.terms))
                .collect();
            found.extend(sums.into_iter().filter(|sum| self.has_right_signs(sum)));
        }
        found
    }

    pub fn has_right_signs(&self, sum: &Sum) -> bool {
        let mut terms = sum.terms.iter().zip(&sum.constants);
        terms.all(|(&at, constant)| *constant > 0.0 || self.is_lesser(at, &sum.terms))
    }

    fn is_lesser(&self, term: usize, others: &[usize]) -> bool {
        others.iter().any(|&other| (self.may_subtract)(term, other))
    }

    /// `base` with each of the terms that would take away most of its error.
    fn extensions(&self, base: &[usize]) -> Vec<Vec<usize>> {
        let Some(basis) = Basis::of(self.columns, base) else {
            return Vec::new();
        };
        let mut gains = Vec::new();
        for (at, column) in self.columns.iter().enumerate() {
            let square = dot(column, column);
            let known: f64 = basis
                .axes
                .iter()
                .map(|axis| dot(axis, column).powi(2))
                .sum();
            let along = dot(column, &basis.errors);
            let is_new = square - known > NEW_ENOUGH * NEW_ENOUGH * square;
            if is_new && !base.contains(&at) && (along > 0.0 || self.is_lesser(at, base)) {
                gains.push((along * along / (square - known), at));
            }
        }
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = gains.iter().take(EXTENSIONS);
        best.map(|&(_, at)| joined(base, at)).collect()
    }
}

fn joined(terms: &[usize], term: usize) -> Vec<usize> {
    let mut terms = [terms, &[term]].concat();
    terms.sort_unstable();
    terms
}

/// Some columns made orthonormal by modified Gram–Schmidt, which is stable for least squares if the
/// target is treated as one more column (Björck, 1967).
struct Basis {
    axes: Vec<Vec<f64>>,
    constants: Vec<f64>,
    /// What the best sum lacks in each case.
    errors: Vec<f64>,
}

impl Basis {
    fn of(columns: &[Vec<f64>], terms: &[usize]) -> Option<Basis> {
        let mut basis = Basis {
            axes: Vec::new(),
            constants: vec![0.0; terms.len()],
            errors: vec![1.0; columns.first()?.len()],
        };
        // Each axis as a sum of the columns.
        let mut recipes: Vec<Vec<f64>> = Vec::new();
        for (place, &term) in terms.iter().enumerate() {
            let mut axis = columns[term].clone();
            let mut recipe = vec![0.0; terms.len()];
            recipe[place] = 1.0;
            let whole = dot(&axis, &axis).sqrt();
            for (earlier, its_recipe) in basis.axes.iter().zip(&recipes) {
                let overlap = dot(earlier, &axis);
                add_multiple(&mut axis, -overlap, earlier);
                add_multiple(&mut recipe, -overlap, its_recipe);
            }
            let length = Some(dot(&axis, &axis).sqrt()).filter(|own| *own > NEW_ENOUGH * whole)?;
            (axis.iter_mut().chain(&mut recipe)).for_each(|value| *value /= length);
            let explained = dot(&axis, &basis.errors);
            add_multiple(&mut basis.errors, -explained, &axis);
            add_multiple(&mut basis.constants, explained, &recipe);
            basis.axes.push(axis);
            recipes.push(recipe);
        }
        Some(basis)
    }
}

fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Of an even number, the greater of the two in the middle.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The best sum of 1, x, x² and x³ for a cost.
    fn best(cost: fn(f64) -> f64, may_subtract: bool) -> Sum {
        let column =
            |power| Vec::from_iter((2..10).map(f64::from).map(|x| x.powi(power) / cost(x)));
        let search = Search {
            columns: &[0, 1, 2, 3].map(column),
            start: Vec::new(),
            good_enough: 1e-9,
            simple: 0,
            may_subtract: &|lesser, greater| may_subtract && lesser < greater,
        };
        let sums = search.sums().into_iter();
        sums.min_by(|a, b| a.error.total_cmp(&b.error)).unwrap()
    }

    #[test]
    fn an_exact_sum_is_found_with_its_constants() {
        let sum = best(|x| 7.0 + 0.5 * x * x, false);
        assert_eq!(sum.terms, [0, 2]);
        assert!((sum.constants[0] - 7.0).abs() + (sum.constants[1] - 0.5).abs() < 1e-9);
    }

    #[test]
    fn a_term_is_subtracted_only_where_that_is_allowed() {
        assert_eq!(best(|x| x * x - x, true).terms, [1, 2]);
        let added = best(|x| x * x - x, false);
        assert!(added.constants.iter().all(|constant| *constant > 0.0));
    }
}
