//! The student's graph: built by depth-first recursion, pruned by mark and sweep.

use std::collections::{HashMap, HashSet};

use crate::Options;
use crate::board::{Board, Move};

pub struct Node {
    pub id: usize,
    pub board: Board,
    pub result: Option<char>,
    pub from: Vec<usize>,
    pub to: Vec<usize>,
    key: Board,
    /// The most moves that this update has explored below the node.
    explored: usize,
}

/// A move with its x wins, o wins, draws and unknown outcomes.
pub struct Choice {
    pub chosen: Move,
    pub counts: [u64; 4],
    /// An earlier move leads to the same node.
    pub repeats: bool,
}

pub struct Graph {
    /// By id. A deleted node leaves a gap.
    nodes: Vec<Option<Node>>,
    index: HashMap<Board, usize>,
    pub current: usize,
    depth: usize,
    options: Options,
}

impl Graph {
    pub fn new(board: &Board, depth: usize, options: &Options) -> Self {
        let depth = depth + usize::from(options.has("too-deep"));
        let depth = depth.saturating_sub(options.has("too-shallow").into());
        let mut graph = Self {
            nodes: Vec::new(),
            index: HashMap::new(),
            current: 0,
            depth,
            options: options.clone(),
        };
        graph.add(board);
        graph.explore(0, depth);
        graph
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.nodes.iter().flatten()
    }

    fn node(&self, id: usize) -> &Node {
        self.nodes[id].as_ref().expect("a live node")
    }

    fn node_mut(&mut self, id: usize) -> &mut Node {
        self.nodes[id].as_mut().expect("a live node")
    }

    fn find(&self, board: &Board) -> Option<usize> {
        let key = board.key(&self.options);
        if self.options.linear {
            self.nodes()
                .find(|node| node.key == key)
                .map(|node| node.id)
        } else {
            self.index.get(&key).copied()
        }
    }

    fn add(&mut self, board: &Board) -> usize {
        let (id, key, result) = (
            self.nodes.len(),
            board.key(&self.options),
            board.result(&self.options),
        );
        self.index.insert(key.clone(), id);
        self.nodes.push(Some(Node {
            id,
            board: board.clone(),
            result,
            from: vec![],
            to: vec![],
            key,
            explored: 0,
        }));
        id
    }

    fn explore(&mut self, id: usize, depth: usize) {
        let node = self.node(id);
        if depth <= node.explored || node.result.is_some() && !self.options.has("play-after-win") {
            return;
        }
        let (board, children) = (node.board.clone(), node.to.clone());
        self.node_mut(id).explored = depth;
        if !children.is_empty() {
            return children
                .into_iter()
                .for_each(|child| self.explore(child, depth - 1));
        }
        for chosen in board.moves(&self.options) {
            if self.options.has("skip-last-square") && chosen.to == (board.size - 1, board.size - 1)
            {
                continue;
            }
            let next = board.after(chosen);
            let known = self
                .find(&next)
                .filter(|_| !self.options.has("no-transpositions"));
            let child = known.unwrap_or_else(|| self.add(&next));
            if !self.node(id).to.contains(&child) || self.options.has("repeated-links") {
                self.node_mut(id).to.push(child);
                if known.is_none() || !self.options.has("no-back-links") {
                    self.node_mut(child).from.push(id);
                }
            }
            self.explore(child, depth - 1);
        }
    }

    pub fn update(&mut self, board: &Board) {
        let previous = self.current;
        self.current = self.find(board).unwrap_or_else(|| self.add(board));
        if self.options.has("prune-first") {
            self.keep(&self.reachable(self.current));
        }
        self.nodes
            .iter_mut()
            .flatten()
            .for_each(|node| node.explored = 0);
        if !self.options.has("no-expansion") {
            self.explore(self.current, self.depth);
        }
        let mut kept = self.reachable(self.current);
        if self.options.has("prune-shared-child") {
            for &sibling in self
                .node(previous)
                .to
                .iter()
                .filter(|&&id| id != self.current)
            {
                let deleted = self.reachable(sibling);
                kept.retain(|id| *id == self.current || !deleted.contains(id));
            }
            self.keep(&kept);
            kept = self.reachable(self.current);
        }
        if !self.options.has("no-prune") {
            self.keep(&kept);
        }
    }

    fn keep(&mut self, kept: &HashSet<usize>) {
        self.index.retain(|_, id| kept.contains(id));
        for slot in &mut self.nodes {
            slot.take_if(|node| !kept.contains(&node.id));
            if let Some(node) = slot {
                node.to.retain(|id| kept.contains(id));
                node.from
                    .retain(|id| kept.contains(id) || self.options.has("stale-back-links"));
            }
        }
    }

    fn reachable(&self, start: usize) -> HashSet<usize> {
        let mut seen = HashSet::from([start]);
        let mut stack = vec![start];
        while let Some(id) = stack.pop() {
            stack.extend(self.node(id).to.iter().filter(|&&child| seen.insert(child)));
        }
        seen
    }

    pub fn evaluate(&self, played: &Board) -> Vec<Choice> {
        let current = self.node(self.current);
        if current.result.is_some() {
            return Vec::new();
        }
        let board = if self.options.has("mirrored-moves") {
            &current.board
        } else {
            played
        };
        let mut seen = HashSet::new();
        let choice = |chosen| {
            let child = self.find(&board.after(chosen));
            let mut counts = child.map_or([0, 0, 0, 1], |child| self.outcomes(child));
            if self.options.has("swapped-counts") {
                counts.swap(0, 1);
            }
            Choice {
                chosen,
                counts,
                repeats: child.is_some_and(|child| !seen.insert(child)),
            }
        };
        board.moves(&self.options).into_iter().map(choice).collect()
    }

    fn outcomes(&self, start: usize) -> [u64; 4] {
        let mut counts = [0; 4];
        let mut stack = if self.options.paths {
            vec![start]
        } else {
            Vec::from_iter(self.reachable(start))
        };
        while let Some(id) = stack.pop() {
            let node = self.node(id);
            if node.to.is_empty() {
                counts[node
                    .result
                    .and_then(|result| "xod".find(result))
                    .unwrap_or(3)] += 1;
            } else if self.options.paths {
                stack.extend(&node.to);
            }
        }
        counts
    }
}
