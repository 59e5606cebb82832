//! One claim, compared with the bound of one storage or program on one grid.

use std::collections::BTreeSet;
use std::fmt;

use super::super::bound::Bound;
use super::super::cost::{Cost, Found, Point};
use super::super::limit::{Direction, Trend};
use super::super::parse::Growth;
use super::super::part::FEWEST_CASES;
use super::super::sizes::series;
use super::super::variable::Variable;
use super::{Group, Quantity};
use crate::analysis::measure::record::{Label, Operation};

/// A fit that is this close in every case is exact.
const EXACT: f64 = 0.01;
/// On graphs that can be measured, a missing logarithm makes the ratio rise by about half.
const RISE: f64 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum ClaimVerdict {
    Tight,
    #[strum(to_string = "upper bound only")]
    UpperBound,
    Refuted,
    Inconclusive,
}

impl ClaimVerdict {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug)]
pub struct JudgedClaim {
    pub operation: Operation,
    pub label: Label,
    pub grid: String,
    pub quantity: Quantity,
    pub claim: Growth,
    pub is_users: bool,
    pub verdict: ClaimVerdict,
    pub reason: String,
    pub cost: Cost,
}

impl JudgedClaim {
    pub(super) fn new(
        group: &Group,
        quantity: Quantity,
        claim: &Growth,
        is_users: bool,
        cost: Cost,
    ) -> JudgedClaim {
        let comparison = Comparison {
            claim,
            directions: directions(&cost.points),
            empty: empty_variables(&cost.points),
        };
        let (verdict, reason) =
            (comparison.verdict(&cost)).unwrap_or_else(|why| (ClaimVerdict::Inconclusive, why));
        JudgedClaim {
            operation: group.operation,
            label: group.label.clone(),
            grid: format!("{}{}", group.grid, group.choices),
            quantity,
            claim: claim.clone(),
            is_users,
            verdict,
            reason,
            cost,
        }
    }
}

impl fmt::Display for JudgedClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: the {} of {} on {} ({}) is O({}): {}",
            self.verdict.name(),
            self.quantity.name(),
            self.operation.name(),
            self.label,
            self.grid,
            self.claim.expression,
            self.reason
        )
    }
}

struct Comparison<'a> {
    claim: &'a Growth,
    /// In which the cases grew.
    directions: BTreeSet<Direction>,
    /// Those of a graph that the command does not have.
    empty: Vec<Variable>,
}

impl Comparison<'_> {
    /// The most that `bound` does beyond the claim, and where. `None` if there is no telling.
    fn trend(&self, bound: &Bound) -> Option<(Trend, Direction)> {
        let cost = bound.growth()?;
        let along = |own: &Direction| Some((own.trend(&cost, self.claim, &self.empty)?, *own));
        let trends = self.directions.iter().map(along);
        trends.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// On a small grid, a sum of counts can fit a term by chance. So unless the fit is exact, or was
    /// made line by line, the cost over the claim must keep rising along some series of cases.
    fn is_seen_to_exceed(&self, cost: &Cost) -> bool {
        let is_close =
            |point: &Point| (point.fitted.unwrap_or(0.0) / point.cost - 1.0).abs() < EXACT;
        let is_exact = cost.points.len() >= 2 * FEWEST_CASES && cost.points.iter().all(is_close);
        let ratio = |at: &usize| {
            let Point { cost, sizes, .. } = &cost.points[*at];
            let claimed = (self.claim.expression).evaluate(&|own| Some(sizes.value(own)));
            cost / claimed.unwrap_or(f64::NAN)
        };
        let rises = |cases: &Vec<usize>| match Vec::from_iter(cases.iter().map(ratio))[..] {
            [first, .., before, last] => first < before && last > RISE * first,
            _ => false,
        };
        let sizes = Vec::from_iter(cost.points.iter().map(|point| point.sizes));
        cost.unit == "blocks" || is_exact || series(&sizes).iter().any(rises)
    }

    /// With its reason. The error says why it is inconclusive.
    fn verdict(&self, cost: &Cost) -> Result<(ClaimVerdict, String), String> {
        let lacks_tokens = cost
            .points
            .iter()
            .any(|own| own.trial.flags.tokens.is_none());
        if lacks_tokens
            && self
                .claim
                .expression
                .variables()
                .contains(&Variable::Tokens)
        {
            return Err("these cases have no tokens, so m has no value".into());
        }
        let found = cost.found.as_ref();
        let Found {
            bound, possible, ..
        } = found.map_err(|why| format!("no bound was found: {why}"))?;
        if self.directions.is_empty() {
            return Err("the cases differ too little in n and in d".into());
        }
        let (trend, direction) =
            (self.trend(bound)).ok_or("the claim is not positive on large graphs")?;
        let outgrows = |bound: &Bound| matches!(self.trend(bound), Some((Trend::Grows, _)));
        if let Some(rival) = possible.iter().find(|own| outgrows(own) != outgrows(bound)) {
            return Err(format!(
                "the cases fit both {bound} and {rival}; measure larger graphs"
            ));
        }
        let grows = format!("it grows as {bound}");
        match trend {
            Trend::Grows if cost.unit == "ns" && !outgrows(&bound.in_nodes()) => Err(format!(
                "the times grow as {bound}, but caches alone could cause the difference"
            )),
            Trend::Grows if !self.is_seen_to_exceed(cost) => Err(format!(
                "the cases fit {bound}, but are too few to show that it exceeds the claim"
            )),
            Trend::Grows => Ok((
                ClaimVerdict::Refuted,
                format!("{grows}, which is more {direction}"),
            )),
            Trend::Falls => Ok((
                ClaimVerdict::UpperBound,
                format!("{grows}, which is less {direction}"),
            )),
            Trend::Level => Ok((ClaimVerdict::Tight, grows)),
        }
    }
}

fn directions(points: &[Point]) -> BTreeSet<Direction> {
    let trials = || points.iter().map(|point| point.trial);
    let mut directions = BTreeSet::new();
    for (one, other) in trials().flat_map(|one| trials().map(move |other| (one, other))) {
        let is_wider = one.d == other.d && one.d > 0 && one.n > other.n;
        // Up to depth 2 a graph is a tree.
        let is_deeper = one.n == other.n && one.d > other.d.max(2);
        directions.extend(is_wider.then_some(Direction::Wider(one.d)));
        directions.extend(is_deeper.then_some(Direction::Deeper));
        directions.extend((one.played > other.played).then_some(Direction::Longer));
    }
    directions
}

fn empty_variables(points: &[Point]) -> Vec<Variable> {
    let mut empty = Vec::new();
    if points.iter().all(|point| point.sizes.before.nodes == 0.0) {
        empty.extend([Variable::NodesBefore, Variable::LinksBefore]);
    }
    if points.iter().all(|point| point.sizes.after.nodes == 0.0) {
        empty.extend([Variable::Nodes, Variable::Links]);
    }
    empty
}
