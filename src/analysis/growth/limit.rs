//! Which of two expressions grows faster.
//!
//! V, E, n, d and b depend on each other, so the letters alone do not tell: `V*n^2` covers `E`, and
//! `b^d` does not cover `E*log(V)`. Both expressions are evaluated on two enormous game graphs instead.

use std::fmt;

use super::expression::log_factorial;
use super::parse::Growth;
use super::variable::Variable;

/// Between the two graphs a logarithm grows by more than this, and a lesser term changes by less.
const LEVEL: f64 = 1.3;

/// A way in which a graph grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// The board gets wider at this depth.
    Wider(u64),
    /// The depth grows too, as a fixed share of the squares.
    Deeper,
    /// The graph follows more and more moves of tokens, and keeps some nodes of each.
    Longer,
}

/// What the ratio of two expressions does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    Level,
    Falls,
    Grows,
}

impl Direction {
    pub const OF_LARGE_GRAPHS: [Direction; 2] = [Direction::Wider(4), Direction::Deeper];

    /// Of `cost` over `other`. `None` if either is not positive there. The `empty` variables stay at 1.
    pub fn trend(self, cost: &Growth, other: &Growth, empty: &[Variable]) -> Option<Trend> {
        let ratio = |graph: Graph| {
            let lookup = |variable| match empty.contains(&variable) {
                true => Some(0.0),
                false => Some(graph.logarithm(variable)),
            };
            Some(cost.expression.logarithm(&lookup)? - other.expression.logarithm(&lookup)?)
        };
        let [near, far] = self.graphs();
        let far = ratio(far)?;
        // Such as a cost over 2^V.
        let change = match far.is_infinite() {
            true => far,
            false => far - ratio(near)?,
        };
        match change {
            _ if change.is_nan() => None,
            _ if change > LEVEL.ln() => Some(Trend::Grows),
            _ if change < -LEVEL.ln() => Some(Trend::Falls),
            _ => Some(Trend::Level),
        }
    }

    fn graphs(self) -> [Graph; 2] {
        let graph = |side, depth, played| Graph {
            side,
            depth,
            played,
        };
        match self {
            Self::Wider(depth) => [1e6, 1e24].map(|side| graph(side, depth as f64, 1.0)),
            // On wider boards the logarithms would be too large to subtract exactly.
            Self::Deeper => [1e2, 1e5].map(|side| graph(side, side * side / 4.0, 1.0)),
            Self::Longer => [1e9, 1e60].map(|played| graph(4.0, 3.0, played)),
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wider(_) => "on wider boards",
            Self::Deeper => "in deeper graphs",
            Self::Longer => "in longer games",
        })
    }
}

#[derive(Clone, Copy)]
struct Graph {
    side: f64,
    depth: f64,
    played: f64,
}

impl Graph {
    /// Nearly all nodes are in the last layer. Each is reached by every order of x's marks and of o's,
    /// and has a link from each position that lacks one mark of the side that moved.
    fn logarithm(self, variable: Variable) -> f64 {
        let branching = 2.0 * self.side.ln();
        let marks = [(self.depth / 2.0).ceil(), (self.depth / 2.0).floor()];
        let orders = log_factorial(marks[0]) + log_factorial(marks[1]);
        let nodes = self.depth * branching - orders + self.played.ln();
        match variable {
            Variable::Side => self.side.ln(),
            Variable::Depth => self.depth.ln(),
            Variable::Branching => branching,
            Variable::Nodes | Variable::NodesBefore => nodes,
            Variable::Links | Variable::LinksBefore => nodes + marks[0].ln(),
            Variable::Tokens => 3f64.ln(),
            Variable::Played => self.played.ln(),
        }
    }
}
