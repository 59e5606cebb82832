//! The terms that a formula is a sum of, and which of them outgrow which.

use super::super::expression::{power, product};
use super::super::sums::Sum;
use super::{Point, columns};

/// The most variables of a formula.
pub const MOST_VARIABLES: usize = 3;
/// The powers that are tried, in halves.
const HALF_POWERS: [u8; 6] = [0, 1, 2, 3, 4, 6];
const MOST_LOGS: u8 = 2;

/// What a term makes of one variable. The order is that of growth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor {
    /// The base of an exponential in millionths, or zero.
    base: u64,
    half_power: u8,
    logs: u8,
}

impl Factor {
    const ONE: Factor = Factor {
        base: 0,
        half_power: 0,
        logs: 0,
    };

    pub fn all() -> impl Iterator<Item = Factor> + Clone {
        let with_logs = |half_power| {
            (0..=MOST_LOGS).map(move |logs| Factor {
                base: 0,
                half_power,
                logs,
            })
        };
        HALF_POWERS.into_iter().flat_map(with_logs)
    }

    pub fn value(self, x: f64) -> f64 {
        if self.base > 0 {
            return (self.base as f64 / 1e6).powf(x);
        }
        let power = x.sqrt().powi(self.half_power.into());
        if self.logs == 0 {
            power
        } else if x == 0.0 {
            // An empty input takes no steps.
            0.0
        } else {
            power * x.log2().powi(self.logs.into())
        }
    }

    fn text(self, x: &str) -> String {
        let root = match self.half_power {
            _ if self.base > 0 => format!("{}^{x}", self.base as f64 / 1e6),
            1 => format!("sqrt({x})"),
            halves => power(x, f64::from(halves) / 2.0),
        };
        product([root, power(&format!("log({x})"), self.logs.into())])
    }
}

/// A product with a factor for each variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub [Factor; MOST_VARIABLES]);

impl Term {
    pub const ONE: Term = Term([Factor::ONE; MOST_VARIABLES]);

    fn exponential(variable: usize, base: f64) -> Term {
        let mut term = Term::ONE;
        term.0[variable].base = (base * 1e6).round() as u64;
        term
    }

    pub fn value(self, x: &[f64]) -> f64 {
        self.0
            .iter()
            .zip(x)
            .map(|(factor, &x)| factor.value(x))
            .product()
    }

    /// How many variables it has.
    pub fn variables(self) -> usize {
        self.0
            .iter()
            .filter(|factor| **factor != Factor::ONE)
            .count()
    }

    pub fn has_logarithm(self) -> bool {
        self.0.iter().any(|factor| factor.logs > 0)
    }

    /// How many of its parts are seldom met: half powers, squared logarithms, and a logarithm
    /// beside a power above 1. An exponential counts too, and three times with a base below 1.1,
    /// which can imitate any late rise.
    pub fn oddities(self) -> usize {
        let of = |factor: &Factor| {
            let has_odd_logs = factor.logs > u8::from(factor.half_power <= 2);
            let has_odd_base = (1..1_100_000).contains(&factor.base);
            usize::from(factor.half_power % 2)
                + usize::from(has_odd_logs)
                + usize::from(factor.base > 0)
                + 2 * usize::from(has_odd_base)
        };
        self.0.iter().map(of).sum()
    }

    /// Whether `other` grows at least as fast in every variable, and is not the same.
    pub fn is_outgrown_by(self, other: Term) -> bool {
        self != other && self.0.iter().zip(other.0).all(|(own, other)| *own <= other)
    }

    /// With variables of these `names`.
    pub fn text(self, names: &[String]) -> String {
        let factors = self.0.iter().zip(names);
        product(factors.map(|(factor, name)| factor.text(name)))
    }
}

/// The terms that no other outgrows, in their order.
pub fn leading(terms: &[Term]) -> Vec<Term> {
    let is_outgrown = |term: &Term| terms.iter().any(|other| term.is_outgrown_by(*other));
    terms
        .iter()
        .copied()
        .filter(|term| !is_outgrown(term))
        .collect()
}

/// Every term that has a value at all the points: the constant, then those of one variable, and so on.
pub fn all_for(points: &[Point]) -> Vec<Term> {
    let mut terms = vec![Term::ONE];
    let variables = 0..points.first().map_or(0, |point| point.x.len());
    for variable in variables.clone() {
        // A logarithm would turn a term over between 0 and 1.
        let suits = |factor: &Factor| {
            points
                .iter()
                .all(|own| factor.value(own.x[variable]) >= 0.0)
        };
        let with = |(mut term, factor): (Term, Factor)| {
            term.0[variable] = factor;
            term
        };
        let factors = Vec::from_iter(Factor::all().filter(suits));
        let pairs = terms
            .iter()
            .flat_map(|term| factors.iter().map(|factor| (*term, *factor)));
        terms = pairs.map(with).collect();
    }
    terms.extend(variables.filter_map(|variable| best_exponential(points, variable)));
    terms.retain(|term| points.iter().all(|own| term.value(&own.x).is_finite()));
    terms.sort_by_key(|term| term.variables());
    terms
}

/// The one that does best beside a constant, with the shortest base that does nearly as well.
fn best_exponential(points: &[Point], variable: usize) -> Option<Term> {
    let error = |base: f64| {
        let columns = columns(&[Term::ONE, Term::exponential(variable, base)], points);
        let sum = Sum::fit(&columns, vec![0, 1]).filter(|sum| base > 1.0 && sum.constants[1] > 0.0);
        sum.map_or(f64::INFINITY, |sum| sum.error)
    };
    let sizes = || points.iter().map(|point| point.x[variable]);
    let run = sizes().fold(0.0, f64::max) - sizes().fold(f64::MAX, f64::min);
    let costs = || points.iter().map(|point| point.cost.ln());
    let rise = costs().fold(f64::MIN, f64::max) - costs().fold(f64::MAX, f64::min);
    // Each round looks more closely around the best base of the last.
    let mut base = ((rise + 2.0) / run).exp();
    let mut step = (rise + 1.0) / run / 3.0;
    for _ in 0..14 {
        let near = (-3..=3).map(|at| base * (step * f64::from(at)).exp());
        let errors = near.map(|base| (error(base), base));
        (_, base) = errors.min_by(|a, b| a.0.total_cmp(&b.0))?;
        step /= 3.0;
    }
    let least = error(base);
    let mut rounded =
        (0..=6).map(|places| (base * 10f64.powi(places)).round() / 10f64.powi(places));
    let base = rounded.find(|base| error(*base) < 1.1 * least + 1e-6)?;
    // With less of a rise than this, it only imitates a bend.
    (base.powf(run) > 8.0).then(|| Term::exponential(variable, base))
}
