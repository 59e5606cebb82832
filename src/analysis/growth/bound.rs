//! A bound such as `V*n^2 + E`: a sum of terms, none of which covers another.

use std::fmt;

use super::expression::{power, product};
use super::limit::{Direction, Trend};
use super::parse::Growth;

/// What stands for the size of the graph in the letters of the handout. The longer texts come first.
const IN_N_D_B: [(&str, &str); 4] = [
    ("V^2", "b^(2*d)"),
    ("d*log(V)", "d^2*log(b)"),
    ("log(V)", "d*log(b)"),
    ("V", "b^d"),
];

/// What a term does something for each of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Each {
    Command,
    MovePlayed,
    Node,
    Link,
    /// Every way from the root to a node, as a recursion takes them that marks no nodes.
    Path,
}

/// How the cost of each grows with the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Factor {
    One,
    /// As for a search among the moves of a node.
    Moves,
    LogMoves,
    /// As when each first move walks the graph below it: a node lies below one for each of its marks.
    Depth,
    LogNodes,
    DepthLogNodes,
    Nodes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub each: Each,
    pub factor: Factor,
    /// Of n.
    pub power: u8,
}

/// Terms of one class differ by no more than a logarithm or a power of n.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Constant,
    Linear,
    Paths,
    Quadratic,
    PathsTimesNodes,
}

impl Term {
    pub const ONE: Term = Term {
        each: Each::Command,
        factor: Factor::One,
        power: 0,
    };

    fn class(self) -> Class {
        match (self.each, self.factor == Factor::Nodes) {
            (Each::Command | Each::MovePlayed, _) => Class::Constant,
            (Each::Node | Each::Link, false) => Class::Linear,
            (Each::Path, false) => Class::Paths,
            (Each::Node | Each::Link, true) => Class::Quadratic,
            (Each::Path, true) => Class::PathsTimesNodes,
        }
    }

    /// Twice its power of n. Since b is at most n², it counts as a little less.
    fn width(self) -> u8 {
        2 * self.power + 3 * u8::from(self.factor == Factor::Moves)
    }

    pub fn outgrows_the_graph(self) -> bool {
        self.class() > Class::Linear
    }

    /// Whether it takes more than n² steps for each of many things, which few programs do.
    pub fn is_beyond_a_board(self) -> bool {
        self.power > 2 && self.each != Each::Command
    }

    pub fn has_logarithm(self) -> bool {
        matches!(
            self.factor,
            Factor::LogMoves | Factor::LogNodes | Factor::DepthLogNodes
        )
    }

    /// Whether it is 1, V or E.
    pub fn is_plain(self) -> bool {
        self.factor == Factor::One && self.power == 0 && self.each != Each::Path
    }

    pub fn exceeds(self, other: Term) -> bool {
        self.class() > other.class() || self != other && self.covers(other)
    }

    /// Whether the two differ only in their power of n.
    pub fn grows_like(self, other: Term) -> bool {
        (self.each, self.factor) == (other.each, other.factor)
    }

    /// Whether a sum that has `self` needs no `other`. As usual, V, E and n are taken to be
    /// independent, but that there are at least as many links as nodes.
    pub fn covers(self, other: Term) -> bool {
        // log(b) is less than n.
        let least = if self.power > other.power {
            Factor::LogMoves
        } else {
            Factor::Moves
        };
        let growing = |term: Term| term.factor.max(least);
        let is_as_wide = self.width() >= other.width();
        if self.class() == other.class() {
            return is_as_wide && self.each >= other.each && growing(self) >= growing(other);
        }
        // From two moves on, a graph has n⁴ nodes.
        let is_of_boards_alone = other.each == Each::Command && other.power <= self.power + 4;
        self.class() > other.class() && (is_as_wide || is_of_boards_alone)
    }

    fn text(self) -> String {
        let each = match self.each {
            Each::Command => "1",
            Each::MovePlayed => "k",
            Each::Node => "V",
            Each::Link => "E",
            Each::Path => "b^d",
        };
        let factor = match self.factor {
            Factor::One => "1",
            Factor::Moves => "b",
            Factor::LogMoves => "log(b)",
            Factor::Depth => "d",
            Factor::LogNodes => "log(V)",
            Factor::DepthLogNodes => "d*log(V)",
            Factor::Nodes => "V",
        };
        product([each.into(), factor.into(), power("n", self.power.into())]).replace("V*V", "V^2")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The fastest growth first.
    terms: Vec<Term>,
    /// Whether the command leaves no graph, so that its bound is in V0 and E0.
    is_of_old_graph: bool,
}

impl Bound {
    /// The sum of the largest of `terms`. `V + E` stays whole, as the size of a graph is written.
    pub fn new(terms: impl IntoIterator<Item = Term>, is_of_old_graph: bool) -> Bound {
        let mut all = Vec::from_iter(terms.into_iter().chain([Term::ONE]));
        all.sort_by_key(|term| (term.class(), term.factor, term.power, term.each));
        all.dedup();
        let [nodes, links] = [Each::Node, Each::Link].map(|each| Term { each, ..Term::ONE });
        let is_covered = |term: Term| {
            let others = all.iter().filter(|other| **other != term);
            let mut others = others.filter(|other| (term, **other) != (nodes, links));
            others.any(|other| other.covers(term))
        };
        let mut terms = Vec::from_iter(all.iter().rev().copied().filter(|own| !is_covered(*own)));
        if let Some(last) = terms.last_chunk_mut().filter(|own| **own == [links, nodes]) {
            last.reverse();
        }
        Bound {
            terms,
            is_of_old_graph,
        }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Whether it grows with the graph at all.
    pub fn grows(&self) -> bool {
        self.terms.iter().any(|term| term.class() > Class::Constant)
    }

    /// Whether some term has the factor V, as a search through all nodes has.
    pub fn is_quadratic(&self) -> bool {
        self.terms.iter().any(|term| term.factor == Factor::Nodes)
    }

    /// One term, in the letters of this bound.
    pub fn of_term(&self, term: Term) -> Bound {
        Bound::new([term], self.is_of_old_graph)
    }

    /// With nodes for links and paths.
    pub fn in_nodes(&self) -> Bound {
        let counted = self.terms.iter();
        let counted = counted.filter(|own| !self.is_quadratic() || own.factor == Factor::Nodes);
        let alike = counted.map(|own| Term {
            each: own.each.min(Each::Node),
            ..*own
        });
        Bound::new(alike, self.is_of_old_graph)
    }

    /// As a claim would state it.
    pub fn growth(&self) -> Option<Growth> {
        self.to_string().parse().ok()
    }

    /// In the letters of the handout, where nodes, links and paths are all O(b^d).
    pub fn in_n_d_b(&self) -> String {
        let in_nodes = self.in_nodes().to_string().replace("V0", "V");
        (IN_N_D_B.iter()).fold(in_nodes, |text, (from, to)| text.replace(from, to))
    }

    /// Whether it outgrows `other` on wide boards or deep graphs.
    pub fn is_worse_than(&self, other: &Bound) -> bool {
        let Some((own, other)) = self.growth().zip(other.growth()) else {
            return false;
        };
        let mut directions = Direction::OF_LARGE_GRAPHS.into_iter();
        directions.any(|direction| direction.trend(&own, &other, &[]) == Some(Trend::Grows))
    }
}

/// In the syntax of claims.
impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = Vec::from_iter(self.terms.iter().map(|term| term.text())).join(" + ");
        match self.is_of_old_graph {
            true => f.write_str(&text.replace('V', "V0").replace('E', "E0")),
            false => f.write_str(&text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Each::*;
    use super::Factor::*;
    use super::*;

    fn bound(terms: &[(Each, Factor, u8)]) -> Bound {
        let term = |&(each, factor, power)| Term {
            each,
            factor,
            power,
        };
        Bound::new(terms.iter().map(term), false)
    }

    #[test]
    fn a_bound_keeps_its_largest_terms() {
        for (terms, text, in_n_d_b) in [
            (&[][..], "1", "1"),
            (
                &[(Link, One, 0), (Node, One, 0), (Command, One, 2)],
                "V + E",
                "b^d",
            ),
            (
                &[(Link, One, 0), (Node, One, 2), (Node, One, 0)],
                "V*n^2 + E",
                "b^d*n^2",
            ),
            (
                &[(Link, Moves, 0), (Link, LogNodes, 2)],
                "E*log(V)*n^2",
                "b^d*d*log(b)*n^2",
            ),
            (
                &[(Link, One, 2), (Node, Nodes, 0)],
                "V^2 + E*n^2",
                "b^(2*d)",
            ),
            (&[(Link, Depth, 0), (Path, One, 0)], "b^d", "b^d"),
        ] {
            assert_eq!(bound(terms).to_string(), text);
            assert_eq!(bound(terms).in_n_d_b(), in_n_d_b);
        }
    }

    #[test]
    fn each_of_these_bounds_is_worse_than_those_before_it() {
        let terms = [
            (Command, One, 2),
            (Link, One, 0),
            (Link, LogNodes, 0),
            (Link, One, 2),
            (Link, LogNodes, 2),
            (Link, Nodes, 0),
        ];
        for (at, one) in terms.iter().enumerate() {
            for (other_at, other) in terms.iter().enumerate() {
                let is_worse = bound(&[*one]).is_worse_than(&bound(&[*other]));
                assert_eq!(is_worse, at > other_at, "{one:?} {other:?}");
            }
        }
    }
}
