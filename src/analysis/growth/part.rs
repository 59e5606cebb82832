//! One count in each case, such as how often a line ran, and the sums of terms that it may follow.
//!
//! The thresholds are round values that were chosen on the counts of about sixty C++ programs.

use super::bound::{Each, Factor, Term};
use super::candidates::Candidate;
use super::sums::{Search, Sum, median};
use crate::system::counting::Line;

/// Fewer cases fit too many terms.
pub const FEWEST_CASES: usize = 4;
/// Sums are compared by the logarithm of their error. A further term must about halve that error.
const TERM_PRICE: f64 = 0.6;
/// Most totals have some of 1, V and E besides their largest term.
const USUAL_TERM_PRICE: f64 = 0.15;
/// A line follows other terms than in `create_graph` only if that leaves about a third of the error.
const CHANGE_PRICE: f64 = 1.0;
/// A sum is not ruled out unless it is worse than the best one by so much.
const MARGIN: f64 = 0.2;
/// With less error than this a sum is exact, and even a small term of it is real.
const EXACT: f64 = 0.005;
/// With less than this it is as good as any: E and E − 1 are one term.
pub const CLOSE: f64 = 0.03;
/// A slope of times that is nearer than this to the middle between two orders may be of either.
const SLOPE_MARGIN: f64 = 0.15;
/// A ratio that rises by less along a series is level. A logarithm rises by half.
const LEVEL: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// How often a line ran, which is one product.
    Runs,
    /// The bytes that a line handled. The part before it has the runs of that line.
    Bytes,
    Heap,
    /// A sum of several counts, such as the instructions of a function.
    Total,
    TotalHeap,
    Time,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// Under Valgrind it has only its function, and for a storage only the name of a counter.
    pub line: Line,
    /// The function of the standard library that the line calls, or "".
    pub library: String,
    pub nature: Nature,
    /// In each case; 0 where it is not known.
    pub counts: Vec<f64>,
    /// Of the whole cost.
    pub share: f64,
    /// Those that it follows, or none if it was left out. Until they are found, those that it has in
    /// `create_graph`, where the sizes of the graph are known best.
    pub terms: Vec<Term>,
}

/// The sums that one part may follow, the best first.
pub struct Choices<'a> {
    pub sums: Vec<Vec<&'a Candidate>>,
    /// Of the best.
    pub error: f64,
}

const NONE: Choices = Choices {
    sums: Vec::new(),
    error: f64::INFINITY,
};

impl Part {
    /// Its share is the sum of its counts, until it is divided by the whole.
    pub fn new(line: &Line, nature: Nature, counts: Vec<f64>) -> Part {
        Part {
            line: line.clone(),
            library: String::new(),
            nature,
            share: counts.iter().sum(),
            counts,
            terms: Vec::new(),
        }
    }

    /// A count that never exceeds another of its kind adds nothing to the bound.
    pub fn is_branch_of(&self, other: &Part) -> bool {
        let mut pairs = self.counts.iter().zip(&other.counts);
        let is_alike =
            self.nature == other.nature && matches!(self.nature, Nature::Runs | Nature::Total);
        is_alike && pairs.all(|(own, other)| own <= other)
    }

    /// Takes the terms that it has among the parts of `create_graph`.
    pub fn recall(&mut self, known: &[Part]) {
        let is_same = |part: &&Part| part.nature == self.nature && part.line == self.line;
        let earlier = known.iter().find(is_same);
        self.terms = earlier.map_or(Vec::new(), |part| part.terms.clone());
    }

    /// Whether it has this term in `create_graph`, or one with a higher power of n.
    pub fn recalls(&self, term: Term) -> bool {
        (self.terms.iter()).any(|own| own.grows_like(term) && own.power >= term.power)
    }

    /// Whether it calls a sort, a binary search or a tree of the standard library.
    pub fn calls_for_a_logarithm(&self) -> bool {
        let names = ["::map::", "::set::", "::multi", "sort", "_bound", "binary_"];
        names.iter().any(|name| self.library.contains(name))
    }

    /// Whether its counts keep pace with `candidate` along every series, or fall behind.
    fn stays_within(&self, candidate: &Candidate, series: &[Vec<usize>]) -> bool {
        let ratio = |&at: &usize| self.counts[at] / candidate.values[at];
        series.iter().all(|cases| {
            let ratios = Vec::from_iter(cases.iter().map(ratio).filter(|ratio| *ratio > 0.0));
            let is_level = |end: usize| ratios[..end].iter().all(|own| ratios[end] <= LEVEL * own);
            // The last two count, since the deepest graph may lack the games that have ended.
            (1..ratios.len()).rev().take(2).all(is_level)
        })
    }

    /// What speaks against `candidate` for this part. `None` if it cannot be. For the bytes of a line,
    /// `runs` is what its runs follow.
    fn price(&self, candidate: &Candidate, runs: Option<&Candidate>) -> Option<f64> {
        let term = candidate.term;
        let factor = term.factor;
        let is_a_size = matches!(factor, Factor::One | Factor::Nodes);
        // A link may hold a board, but not a row of one.
        let is_stored = is_a_size && (term.each != Each::Link || term.power.is_multiple_of(2));
        let extra = match self.nature {
            _ if factor == Factor::LogMoves && !self.calls_for_a_logarithm() => return None,
            _ if term.has_logarithm() && self.library.contains("unordered") => return None,
            Nature::Bytes if runs.is_some_and(|runs| runs.shape == candidate.shape) => 0.0,
            // No logarithm: the digits of a number count as one step.
            Nature::Bytes if is_a_size || factor == Factor::Moves => TERM_PRICE,
            Nature::TotalHeap if term.each == Each::Path => return None,
            Nature::TotalHeap if is_stored && term.each == Each::Link && term.power > 0 => {
                TERM_PRICE
            }
            Nature::Heap | Nature::TotalHeap if is_stored => 0.0,
            Nature::Bytes | Nature::Heap | Nature::TotalHeap => return None,
            Nature::Runs | Nature::Total | Nature::Time => 0.0,
        };
        let is_changed = !self.terms.is_empty() && !self.recalls(term);
        Some(candidate.price + extra + CHANGE_PRICE * f64::from(is_changed))
    }

    /// Caches and other programs slow the long timings most, which can imitate any small factor. So times
    /// choose only between 1, E and E·V, by their median slope over pairs of cases far apart (Theil, 1950).
    fn order_of_times<'a>(&self, candidates: &'a [Candidate]) -> Choices<'a> {
        let links = |factor| Term {
            each: Each::Link,
            factor,
            power: 0,
        };
        let first = |term| candidates.iter().find(|own| own.term == term);
        let orders = [Term::ONE, links(Factor::One), links(Factor::Nodes)].map(first);
        let Some(linear) = orders[1] else {
            return NONE;
        };
        let cases = || linear.values.iter().zip(&self.counts);
        let pairs = cases().flat_map(|small| cases().map(move |large| (small, large)));
        let rises = pairs.map(|(small, large)| (large.0 / small.0, large.1 / small.1));
        let far_apart = rises.filter(|(links, _)| *links >= 4.0);
        let slope = median(far_apart.map(|(links, time)| time.ln() / links.ln()));
        let distance = |order: usize| (slope.clamp(0.0, 2.0) - order as f64).abs();
        let mut near = Vec::from_iter((0..3).filter(|order| distance(*order) < 0.5 + SLOPE_MARGIN));
        near.sort_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        // A fixed cost may hide the growth of a quick command.
        if near == [0] {
            near.push(1);
        }
        let sums = Vec::from_iter(near.iter().filter_map(|at| Some(vec![orders[*at]?])));
        Choices { sums, error: 0.0 }
    }

    /// None if too few cases have a count.
    pub fn choices<'a>(
        &self,
        candidates: &'a [Candidate],
        runs: Option<&Candidate>,
        series: &[Vec<usize>],
    ) -> Choices<'a> {
        if self.counts.iter().filter(|count| **count > 0.0).count() < FEWEST_CASES {
            return NONE;
        }
        if self.nature == Nature::Time {
            return self.order_of_times(candidates);
        }
        let priced = (candidates.iter()).filter_map(|own| Some((own, self.price(own, runs)?)));
        let (candidates, prices): (Vec<&Candidate>, Vec<f64>) = priced.unzip();
        let columns = columns(&candidates, &self.counts);
        let is_of_one_line = !matches!(self.nature, Nature::Total | Nature::TotalHeap);
        // The bytes of a line that searches are those of its comparisons, unless they plainly are not.
        let searches = runs.is_some_and(|runs| runs.term.factor >= Factor::LogNodes);
        let is_apt = |own: &Candidate| !searches || own.term.factor >= Factor::LogNodes;
        let terms_of = |sum: &Sum| Vec::from_iter(sum.terms.iter().map(|&at| candidates[at]));
        // Among so many sums, some fit a few cases by chance, and any term can mend one odd case.
        let is_exact = |sum: &Sum| {
            let length = sum.terms.len();
            let shows_twice = |place| sum.cases_with_share(&columns, place, 2.0 * CLOSE) >= 2;
            sum.error < EXACT && columns[0].len() > 3 * length && (0..length).all(shows_twice)
        };
        // Several terms can imitate any bend, so each must be plain to see.
        let is_sound = |sum: &Sum| {
            let terms = terms_of(sum);
            let highest = terms.iter().map(|own| own.term.power).max();
            let is_plain = |place: usize| match is_of_one_line {
                true if terms[place].shape != terms[0].shape => false,
                true if Some(terms[place].term.power) < highest => true,
                true => sum.cases_with_share(&columns, place, 0.5) >= 1,
                false => sum.cases_with_share(&columns, place, 0.25) >= 2,
            };
            let is_suitable = sum.error <= CLOSE || terms.iter().all(|own| is_apt(own));
            is_suitable && (is_exact(sum) || (0..terms.len()).all(is_plain))
        };
        let score = |sum: &Sum| {
            let price = sum.terms.iter().map(|&at| prices[at]).fold(0.0, f64::max);
            let error = match is_exact(sum) {
                true => EXACT,
                false => sum.error.hypot(CLOSE),
            };
            let is_usual = |at: &&usize| candidates[**at].term.is_plain() && !is_of_one_line;
            let usual = sum.terms.iter().filter(is_usual).count();
            let usual = usual.min(sum.terms.len() - 1);
            let others = sum.terms.len() - usual;
            error.ln() + price + USUAL_TERM_PRICE * usual as f64 + TERM_PRICE * others as f64
        };
        let mut sums = Vec::from_iter(search(&columns).into_iter().filter(is_sound));
        sums.sort_by(|a, b| score(a).total_cmp(&score(b)));
        // A bend that no term has can make a large term fit best. The count must also outgrow the lesser.
        if sums.first().is_some_and(|best| !is_exact(best)) && !series.is_empty() {
            let usual = candidates.iter().filter(|own| own.is_usual());
            for ceiling in usual.filter(|own| is_apt(own) && self.stays_within(own, series)) {
                let exceeds = |&at: &usize| candidates[at].term.exceeds(ceiling.term);
                sums.retain(|sum| !sum.terms.iter().any(exceeds));
            }
        }
        let Some(best) = sums.first() else {
            return NONE;
        };
        let is_open = |sum: &&Sum| score(sum) <= score(best) + MARGIN;
        Choices {
            sums: sums.iter().take_while(is_open).map(terms_of).collect(),
            error: best.error,
        }
    }
}

/// Over the cases that have a count.
pub fn columns(candidates: &[&Candidate], counts: &[f64]) -> Vec<Vec<f64>> {
    let column = |candidate: &&Candidate| {
        let known = (candidate.values.iter().zip(counts)).filter(|(_, count)| **count > 0.0);
        known.map(|(value, count)| value / count).collect()
    };
    candidates.iter().map(column).collect()
}

pub fn search(columns: &[Vec<f64>]) -> Vec<Sum> {
    let search = Search {
        columns,
        start: Vec::new(),
        good_enough: CLOSE,
        simple: 12,
        may_subtract: &|_, _| false,
    };
    search.sums()
}
