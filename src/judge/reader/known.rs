//! The boards and links that an output should show, to recognise them by.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::board::{Boards, Drawing};
use super::graph::RightGraph;
use super::node::{FROM, TO};
use super::symmetry::{Cell, Symmetries};
use crate::game::{Outcome, Side};

#[derive(Default)]
pub struct KnownBoards {
    sides: BTreeSet<usize>,
    /// The hashes of the boards, in each orientation that may be printed.
    hashes: FxHashSet<u64>,
}

impl KnownBoards {
    pub fn new<'a>(graphs: impl IntoIterator<Item = &'a RightGraph>) -> Self {
        let mut known = Self::default();
        for graph in graphs {
            let printed = Symmetries::of(&graph.variant);
            let images = graph.nodes().flat_map(|node| printed.images(node.cells));
            known.hashes.extend(images.map(|cells| hash(&cells)));
            known.sides.insert(graph.variant.board.rows());
        }
        known
    }

    /// Adds to `drawings` how `text` draws each size of board that they lack.
    pub fn learn_drawings(&self, text: &str, drawings: &mut Vec<Drawing>) {
        let is_known = |cells: &[Cell]| self.hashes.contains(&hash(cells));
        for &side in &self.sides {
            if drawings.iter().all(|drawing| drawing.side != side) {
                drawings.extend(Drawing::learn(text, side, &is_known));
            }
        }
        drawings.sort_by_key(|drawing| std::cmp::Reverse(drawing.side));
    }

    /// How many of these boards `text` shows.
    pub fn count_in(&self, text: &str, drawings: &[Drawing]) -> usize {
        let shown = FxHashSet::from_iter(Boards::find(text, drawings).cells.iter().map(hash));
        shown.intersection(&self.hashes).count()
    }
}

/// Mirror images count as one position here, so that a program which merges them wrongly is still read.
#[derive(Default)]
pub struct Known {
    pub(super) boards: KnownBoards,
    /// By the number of cells.
    symmetries: BTreeMap<usize, Symmetries>,
    positions: FxHashMap<u64, usize>,
    links: FxHashSet<(usize, usize)>,
    /// The most links from other nodes, and to other nodes, that each position has.
    pub(super) degrees: Vec<[usize; 2]>,
    /// The outcome of each position, and the side to move.
    pub(super) states: Vec<(Option<Outcome>, Side)>,
}

impl Known {
    pub fn new(graphs: &[&RightGraph]) -> Self {
        let mut known = Self {
            boards: KnownBoards::new(graphs.iter().copied()),
            ..Self::default()
        };
        // Wrongly merged, a node has the links of all its mirror images.
        let mut merged: FxHashMap<usize, [usize; 2]> = FxHashMap::default();
        for graph in graphs {
            let positions = known.add_positions(graph);
            let mut degrees = vec![[0; 2]; graph.size()];
            for (from, node) in graph.nodes().enumerate() {
                for &to in node.links_to {
                    degrees[from][TO] += 1;
                    degrees[to][FROM] += 1;
                    if known.links.insert((positions[from], positions[to])) {
                        merged.entry(positions[from]).or_default()[TO] += 1;
                        merged.entry(positions[to]).or_default()[FROM] += 1;
                    }
                }
            }
            for (position, degree) in positions.into_iter().zip(degrees) {
                let merged = merged.get(&position).unwrap_or(&[0; 2]);
                let most = &mut known.degrees[position];
                *most = [FROM, TO].map(|way| most[way].max(degree[way]).max(merged[way]));
            }
        }
        known
    }

    /// The position of each node.
    fn add_positions(&mut self, graph: &RightGraph) -> Vec<usize> {
        let board = graph.variant.board;
        let all = self.symmetries.entry(board.cells());
        let all = all.or_insert_with(|| Symmetries::all(board));
        let positions = graph.nodes().map(|node| {
            let position = self.positions.entry(hash(&all.key(node.cells)));
            *position.or_insert_with(|| {
                self.states.push((node.outcome, node.turn));
                self.degrees.push([0; 2]);
                self.states.len() - 1
            })
        });
        positions.collect()
    }

    pub(super) fn position(&self, cells: &[Cell]) -> Option<usize> {
        let key = self.symmetries.get(&cells.len())?.key(cells);
        self.positions.get(&hash(&key)).copied()
    }

    pub(super) fn leads(&self, link: (usize, usize)) -> bool {
        self.links.contains(&link)
    }
}

fn hash(cells: &[Cell]) -> u64 {
    FxBuildHasher.hash_one(cells)
}
