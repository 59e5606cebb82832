//! The sizes of one case, from which the value of each term follows.

use std::collections::{BTreeMap, BTreeSet};

use super::variable::Variable;
use crate::analysis::measure::record::{Extent, Measurement, Operation, Trial};

/// Deeper than this, the number of paths is infinite anyway.
const DEEPEST: u64 = 200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Graph {
    pub nodes: f64,
    pub links: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub trial: Trial,
    pub side: f64,
    pub depth: f64,
    pub played: f64,
    pub branching: f64,
    /// From the root to each node.
    pub paths: f64,
    pub before: Graph,
    pub after: Graph,
    /// What `place` or `move` added before it pruned. For `evaluate`, the last layer, where it counts.
    pub added: Graph,
}

impl Sizes {
    pub fn of(trial: Trial, case: &Measurement) -> Sizes {
        let graph = |extent: Option<Extent>| Graph {
            nodes: extent.map_or(0.0, |own| own.nodes as f64),
            links: extent.map_or(0.0, |own| own.links as f64),
        };
        let before = graph(case.before);
        let after = graph(case.after);
        let branching = case.branching.unwrap_or((trial.n as f64).powi(2));
        let layers = Layers::of(trial);
        Sizes {
            trial,
            side: trial.n as f64,
            depth: trial.d as f64,
            played: trial.played as f64,
            branching,
            paths: match trial.operation {
                Operation::Move => branching.powf(trial.d as f64),
                // Merging leaves about the same share of the paths as of the links.
                _ if trial.flags.merged && after.links > 0.0 => {
                    layers.paths * after.links / layers.all.links
                }
                _ => layers.paths,
            },
            before,
            after,
            added: match trial.operation {
                Operation::Place | Operation::Evaluate => Graph {
                    nodes: after.nodes * layers.last.nodes / layers.all.nodes,
                    links: after.links * layers.last.links / layers.all.links.max(1.0),
                },
                // From depth 3 on, play can return to where it was, so nothing is pruned.
                Operation::Move if trial.d > 2 && after.links > before.links => Graph {
                    nodes: after.nodes - before.nodes,
                    links: after.links - before.links,
                },
                Operation::Move => after,
                _ => Graph::default(),
            },
        }
    }

    /// At least 1, so that it has a logarithm.
    pub fn value(&self, variable: Variable) -> f64 {
        let value = match variable {
            Variable::Side => self.side,
            Variable::Depth => self.depth,
            Variable::Branching => self.branching,
            Variable::Nodes => self.after.nodes,
            Variable::Links => self.after.links,
            Variable::NodesBefore => self.before.nodes,
            Variable::LinksBefore => self.before.links,
            Variable::Tokens => self.trial.flags.tokens.unwrap_or(0) as f64,
            Variable::Played => self.played,
        };
        value.max(1.0)
    }

    /// All that a command could have to touch.
    pub fn touched(&self) -> f64 {
        let nodes = self.before.nodes.max(self.after.nodes);
        nodes + self.before.links.max(self.after.links) + self.side.powi(2)
    }

    /// The most nodes that a search could go through.
    pub fn nodes(&self) -> f64 {
        match self.trial.operation {
            Operation::Place | Operation::Move | Operation::NewBoard => {
                self.before.nodes + self.added.nodes
            }
            _ => self.after.nodes,
        }
    }

    /// That were tried. Merging makes one link of the equal moves from a symmetric position, and such
    /// positions are about the square root of all.
    pub fn moves(&self) -> f64 {
        let half = (self.side / 2.0).ceil();
        let first_moves = half * (half + 1.0) / 2.0;
        match (self.trial.flags.merged, self.trial.d, self.trial.played) {
            (false, ..) => self.after.links,
            (true, 2, 0) => self.branching * (1.0 + first_moves),
            (true, ..) => self.after.links + 4.0 * self.after.links.sqrt(),
        }
    }

    /// Those below one of the first moves.
    pub fn nodes_below_a_move(&self) -> f64 {
        self.nodes() * (self.depth / 2.0).ceil() / self.side.powi(2) + 1.0
    }

    /// Below how many of the first moves a link lies.
    pub fn moves_above_a_link(&self) -> f64 {
        (self.depth / 2.0).floor().max(1.0)
    }
}

/// The places of the cases that differ only in n, only in d or only in the moves played, in the order
/// of `cases`. Empty if one of the three never varies by itself, although it varies.
pub fn series(cases: &[Sizes]) -> Vec<Vec<usize>> {
    let variables: [fn(&mut Trial) -> &mut u64; 3] =
        [|own| &mut own.n, |own| &mut own.d, |own| &mut own.played];
    let mut all = Vec::new();
    for variable in variables {
        let mut series: BTreeMap<Trial, Vec<usize>> = BTreeMap::new();
        let mut values = BTreeSet::new();
        for (at, &Sizes { mut trial, .. }) in cases.iter().enumerate() {
            values.insert(std::mem::take(variable(&mut trial)));
            series.entry(trial).or_default().push(at);
        }
        series.retain(|_, own| own.len() > 1);
        if series.is_empty() && values.len() > 1 {
            return Vec::new();
        }
        all.extend(series.into_values());
    }
    all
}

/// The graph after a command, if no game ended early and no token moved.
struct Layers {
    last: Graph,
    all: Graph,
    paths: f64,
}

impl Layers {
    fn of(trial: Trial) -> Layers {
        let placed = u64::from(trial.operation == Operation::Place);
        let empty = (trial.n.saturating_pow(2)).saturating_sub(trial.played.saturating_add(placed));
        let root = Graph {
            nodes: 1.0,
            links: 0.0,
        };
        let mut layers = Layers {
            last: root,
            all: root,
            paths: 1.0,
        };
        let mut paths_to_last = 1.0;
        for depth in 1..=trial.d.min(empty).min(DEEPEST) {
            let moves = (empty - depth + 1) as f64;
            layers.last.links = layers.last.nodes * moves;
            // Any of the new marks of the side that moved may have been its latest.
            layers.last.nodes = layers.last.links / depth.div_ceil(2) as f64;
            layers.all.nodes += layers.last.nodes;
            layers.all.links += layers.last.links;
            paths_to_last *= moves;
            layers.paths += paths_to_last;
        }
        layers
    }
}
