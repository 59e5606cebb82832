//! The part of a graph that is drawn: all of it, or as many of its first plies as can be read.

use super::Figure;
use crate::engine::graph::{Snapshot, SnapshotNode};
use crate::game::{Movement, Side};
use crate::output::units::counted;

pub const MAX_NODES: usize = 150;
const MAX_LINKS: usize = 300;

/// How many moves are shown when even the first ply is too large.
const SAMPLE_OF_MOVES: usize = 6;

pub struct Excerpt<'a> {
    snapshot: &'a Snapshot,
    /// By distance, then by id. The first is the current node.
    pub nodes: Vec<&'a SnapshotNode>,
    /// From and to, as places in `nodes`.
    pub links: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        let mut order: Vec<usize> = (0..snapshot.nodes.len()).collect();
        order.sort_by_key(|&place| snapshot.nodes[place].distance);
        let distance = |at: usize| order.get(at).map(|&place| snapshot.nodes[place].distance);
        let whole_plies =
            (2..=order.len().min(MAX_NODES)).filter(|&end| distance(end - 1) != distance(end));
        whole_plies
            .map(|end| Self::new(snapshot, &order[..end]))
            .take_while(|excerpt| excerpt.links.len() <= MAX_LINKS)
            .last()
            .unwrap_or_else(|| Self::new(snapshot, &order[..order.len().min(1 + SAMPLE_OF_MOVES)]))
    }

    fn new(snapshot: &'a Snapshot, places: &[usize]) -> Self {
        let nodes: Vec<_> = places.iter().map(|&place| &snapshot.nodes[place]).collect();
        let mut links = Vec::new();
        for (from, node) in nodes.iter().enumerate() {
            let targets =
                (node.links_to.iter()).filter_map(|to| places.iter().position(|place| place == to));
            links.extend(targets.map(|to| (from, to)));
        }
        Self {
            snapshot,
            nodes,
            links,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.nodes.len() < self.snapshot.total_nodes
    }

    /// The nodes at each distance.
    pub fn rows(&self) -> impl Iterator<Item = &[&'a SnapshotNode]> {
        self.nodes.chunk_by(|a, b| a.distance == b.distance)
    }

    /// Whether a link returns to an earlier row, which only a token's move can. No link stays
    /// within a row, since the turn changes with every move.
    pub fn leads_back(&self, (from, to): (usize, usize)) -> bool {
        self.nodes[to].distance < self.nodes[from].distance
    }

    /// Whether the graph goes on below this node, out of the picture.
    pub fn goes_on(&self, node: &SnapshotNode) -> bool {
        let last_row = self
            .nodes
            .last()
            .is_some_and(|last| last.distance == node.distance);
        let expanded = node.outcome.is_none() && (node.distance as u64) < self.snapshot.depth;
        self.is_cut() && last_row && expanded
    }

    pub fn figure(&self, node: &'a SnapshotNode) -> Figure<'a> {
        let strikes = node.grid.winning_runs(self.snapshot.variant.board.line());
        Figure {
            grid: &node.grid,
            crosses: Side::First,
            strikes,
        }
    }

    /// The size of the graph and the rules that shaped it.
    pub fn title(&self) -> String {
        let variant = &self.snapshot.variant;
        let mut parts = vec![counted(self.snapshot.total_nodes, "node")];
        if !self.is_cut() {
            parts.push(counted(self.links.len(), "link"));
        }
        if variant.merged {
            parts.push("rotations and flips merged".into());
        }
        if let Some(tokens) = variant.tokens {
            parts.push(format!("{} each", counted(tokens, "token")));
            if variant.movement == Movement::Adjacent {
                parts.push("adjacent moves".into());
            }
        }
        parts.join(", ")
    }

    /// The label of a cut picture.
    pub fn cut_label(&self) -> Option<String> {
        let shown = counted(self.nodes.len(), "node");
        self.is_cut()
            .then(|| format!("cut: only the nearest {shown} shown"))
    }

    pub fn warning(&self) -> Option<String> {
        self.is_cut().then(|| {
            format!(
                "the diagram is cut to the nearest {} of {}: more than {MAX_NODES} nodes or \
                 {MAX_LINKS} links cannot be read; a smaller `create_graph` depth or a later position gives a whole one",
                self.nodes.len(),
                counted(self.snapshot.total_nodes, "node"),
            )
        })
    }
}
