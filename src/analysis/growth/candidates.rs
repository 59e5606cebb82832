//! The terms that a count may follow, with their values in each case.
//!
//! Several candidates can stand for one term. A line may run once for each old link or for each new
//! one, and both are written E. The exact shape matters, since a near miss can look like a logarithm.

use super::bound::{Each, Factor, Term};
use super::sizes::Sizes;
use crate::analysis::measure::record::Operation;

/// A candidate is chosen over the usual ones only if its error is less by this much, as a logarithm.
const VARIANT: f64 = 0.05;
const UNUSUAL: f64 = 0.2;
/// Where the cases cannot tell two terms apart, the lesser is named and the other is its rival.
const STEP: f64 = 0.005;

pub struct Candidate {
    pub term: Term,
    /// The same for those that differ only in their power of n.
    pub shape: usize,
    /// What speaks against it before any count is seen.
    pub price: f64,
    pub values: Vec<f64>,
}

impl Candidate {
    pub fn is_usual(&self) -> bool {
        self.price < UNUSUAL
    }
}

/// One of the three factors of a candidate.
struct Piece<T> {
    name: T,
    /// Of n, beyond what its name has.
    power: i32,
    price: f64,
    value: fn(&Sizes) -> f64,
}

const fn piece<T>(name: T, power: i32, price: f64, value: fn(&Sizes) -> f64) -> Piece<T> {
    Piece {
        name,
        power,
        price,
        value,
    }
}

const COUNTS: [Piece<Each>; 13] = [
    piece(Each::Command, 0, 0.0, |_| 1.0),
    piece(Each::Node, 0, 0.0, |case| case.after.nodes),
    piece(Each::Link, 0, 0.0, |case| case.after.links),
    piece(Each::Node, 0, 0.0, |case| case.before.nodes),
    piece(Each::Link, 0, 0.0, |case| case.before.links),
    piece(Each::Node, 0, 0.0, |case| case.added.nodes),
    piece(Each::Link, 0, 0.0, |case| case.added.links),
    piece(Each::Link, 0, 0.0, Sizes::moves),
    // The nodes that were expanded. A loop over their squares finds the links.
    piece(Each::Link, -2, VARIANT, |case| {
        case.after.links / case.branching
    }),
    piece(Each::Link, -2, VARIANT, |case| {
        case.before.links / case.branching
    }),
    piece(Each::Link, -2, VARIANT, |case| {
        case.added.links / case.branching
    }),
    piece(Each::Path, 0, UNUSUAL, |case| case.paths),
    piece(Each::MovePlayed, 0, UNUSUAL, |case| case.played),
];

const FACTORS: [Piece<Factor>; 7] = [
    piece(Factor::One, 0, 0.0, |_| 1.0),
    // The tree is smaller for most of the time that it is built, and most keys are found above its leaves.
    piece(Factor::LogNodes, 0, VARIANT, |case| {
        (case.nodes() / 4.0 + 1.0).log2()
    }),
    piece(Factor::Nodes, 0, VARIANT, |case| case.nodes()),
    // A program may merge the nodes of the old graph, and not build a new one.
    piece(Factor::Nodes, 0, UNUSUAL, |case| case.before.nodes),
    piece(Factor::Moves, 0, UNUSUAL, |case| case.branching),
    piece(Factor::LogMoves, 0, UNUSUAL, |case| case.branching.log2()),
    // A hash that has more values on a wider board, but too few.
    piece(Factor::Nodes, -2, UNUSUAL, |case| {
        case.nodes() / case.side.powi(2)
    }),
];

/// `evaluate` may walk below each move, with the nodes that it has seen marked, in a tree or in a list.
const FACTORS_OF_WALKS: [Piece<Factor>; 5] = [
    piece(Factor::Depth, 0, VARIANT, |case| case.moves_above_a_link()),
    // Or it passes over the whole graph for each move of depth.
    piece(Factor::Depth, 0, UNUSUAL, |case| case.depth - 1.0),
    piece(Factor::DepthLogNodes, 0, UNUSUAL, |case| {
        case.moves_above_a_link() * case.nodes_below_a_move().log2()
    }),
    piece(Factor::Nodes, -2, UNUSUAL, |case| {
        case.moves_above_a_link() * case.nodes_below_a_move()
    }),
    piece(Factor::LogNodes, 0, UNUSUAL, |case| {
        case.nodes_below_a_move().log2()
    }),
];

/// How the cost of one step grows with the board.
const WIDTHS: [Piece<()>; 7] = [
    piece((), 0, 0.0, |_| 1.0),
    piece((), 1, 0.0, |case| case.side),
    piece((), 2, 0.0, |case| case.side.powi(2)),
    piece((), 3, 0.0, |case| case.side.powi(3)),
    piece((), 4, 0.0, |case| case.side.powi(4)),
    // In a search through all nodes, a comparison ends at about the first mark.
    piece((), 1, VARIANT, |case| case.side / (case.depth + 1.0)),
    piece((), 2, VARIANT, |case| {
        case.side.powi(2) / (case.depth + 1.0)
    }),
];

/// Those that have a positive value in every case, the cheapest first.
pub fn candidates(cases: &[Sizes]) -> Vec<Candidate> {
    let has_one_side = cases.iter().all(|case| case.side == cases[0].side);
    let has = |operation| cases.iter().any(|case| case.trial.operation == operation);
    let walks = has(Operation::Evaluate);
    let of_walks = if walks { &FACTORS_OF_WALKS[..] } else { &[] };
    let factors = || FACTORS.iter().chain(of_walks);
    let pairs = (COUNTS.iter()).flat_map(|count| factors().map(move |factor| (count, factor)));
    let pairs = pairs.filter(|(count, factor)| goes_with(count, factor.name));
    let mut all: Vec<Candidate> = Vec::new();
    for (shape, (count, factor)) in pairs.enumerate() {
        // Merging makes so much smaller a graph that the old one could cover any factor.
        let without_old = |case: &Sizes| Sizes {
            before: Default::default(),
            ..*case
        };
        let is_old = |case: &Sizes| (count.value)(&without_old(case)) == 0.0;
        let is_old = has(Operation::Merge) && cases.iter().all(is_old);
        let old_graph_price = f64::from(is_old && factor.name != Factor::Nodes);
        let is_full_search = factor.name == Factor::Nodes && count.name != Each::Node;
        let widths = match () {
            _ if has_one_side => &WIDTHS[..1],
            _ if is_full_search => &WIDTHS[..],
            _ => &WIDTHS[..5],
        };
        let is_among_moves = matches!(factor.name, Factor::Moves | Factor::LogMoves);
        let suits = |width: &&Piece<()>| !is_among_moves || [0, 2].contains(&width.power);
        for width in widths.iter().filter(suits) {
            let value = |case| (count.value)(case) * (factor.value)(case) * (width.value)(case);
            let values = Vec::from_iter(cases.iter().map(value));
            let is_new = all.iter().all(|known| known.values != values);
            if is_new && values.iter().all(|own| *own > 0.0 && own.is_finite()) {
                let is_for_nodes = count.power + width.power < -1;
                let term = Term {
                    each: if is_for_nodes { Each::Node } else { count.name },
                    factor: factor.name,
                    power: (count.power + factor.power + width.power).max(0) as u8,
                };
                // In a deep graph, a board for each square of an expanded node imitates a logarithm.
                let imitates = UNUSUAL * f64::from(count.power < 0 && term.power > 0);
                let of_pieces = count.price + factor.price + width.price;
                all.push(Candidate {
                    term,
                    shape,
                    price: of_pieces + price_of(term) + old_graph_price + imitates,
                    values,
                });
            }
        }
    }
    all.sort_by(|a, b| a.price.total_cmp(&b.price));
    all
}

fn goes_with(count: &Piece<Each>, factor: Factor) -> bool {
    let is_search = matches!(factor, Factor::LogNodes | Factor::Nodes);
    match count.name {
        _ if factor == Factor::One => true,
        Each::Command => matches!(factor, Factor::LogNodes),
        Each::MovePlayed => false,
        Each::Node | Each::Path => is_search,
        Each::Link => count.power == 0,
    }
}

fn price_of(term: Term) -> f64 {
    let steps = term.each as u8 + term.power;
    2.0 * UNUSUAL * f64::from(term.is_beyond_a_board()) + STEP * f64::from(steps)
}
