//! Finds, for each node that a program printed, the position of the right graph that it shows.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::game::Side;
use crate::judge::reader::symmetry::{Cell, Symmetries};
use crate::judge::reader::{FROM, Id, Node, Output, RightGraph, RightNode, TO};

/// A printed graph and the right one. The last three fields are filled by [`Self::match_from`].
pub struct Pair<'a> {
    pub output: &'a Output,
    pub printed: &'a [Node],
    pub right: &'a RightGraph,
    pub symmetries: Symmetries,
    /// The place of each id in `printed`.
    places: FxHashMap<Id, u32>,
    /// Whether each list of links is taken for the other one.
    pub swaps_lists: bool,
    /// For each printed node, its place in the right graph.
    pub right_of: Vec<Option<usize>>,
    /// For each right node, the first printed node that shows it.
    pub printed_of: Vec<Option<usize>>,
    /// Whether each printed node can be reached from the current one by the printed links.
    pub reachable: Vec<bool>,
}

impl<'a> Pair<'a> {
    pub fn new(output: &'a Output, printed: &'a [Node], right: &'a RightGraph) -> Self {
        Self {
            output,
            printed,
            right,
            symmetries: Symmetries::of(&right.variant),
            places: FxHashMap::from_iter(printed.iter().map(|node| node.id).zip(0..)),
            swaps_lists: false,
            right_of: Vec::new(),
            printed_of: Vec::new(),
            reachable: Vec::new(),
        }
    }

    pub fn place(&self, id: Id) -> Option<usize> {
        self.places.get(&id).map(|&at| at as usize)
    }

    pub fn name(&self, node: &Node) -> Cow<'_, str> {
        self.output.name(node.id)
    }

    pub fn links(&self, node: &Node, way: usize) -> &'a [Id] {
        self.output.links(node, way ^ usize::from(self.swaps_lists))
    }

    /// Each printed node that the right graph has, with its counterpart.
    pub fn matched(&self) -> impl Iterator<Item = (&Node, RightNode<'_>)> {
        let nodes = self.printed.iter().zip(&self.right_of);
        nodes.filter_map(|(node, place)| Some((node, self.right.node((*place)?))))
    }

    /// The printed node for a place in the right graph.
    pub fn showing(&self, place: usize) -> Option<&Node> {
        self.printed_of[place].map(|at| &self.printed[at])
    }

    /// Matches the nodes, given that the printed node at `root` is the current one.
    ///
    /// With tokens a board does not tell whose turn it is, and a program need not say. But turns
    /// alternate along links, so the distance from `root` tells.
    pub fn match_from(&mut self, root: usize) {
        let has_tokens = self.right.variant.binding_tokens().is_some();
        let key = |cells: &'a [Cell], turn: Option<Side>| {
            (self.symmetries.key(cells), turn.filter(|_| has_tokens))
        };
        let right_key = |&place: &usize| {
            let node = self.right.node(place);
            key(node.cells, Some(node.turn))
        };
        let hash = |place: &usize| FxBuildHasher.hash_one(right_key(place));
        let mut index = HashTable::with_capacity(self.right.size());
        for place in 0..self.right.size() {
            index.insert_unique(hash(&place), place, hash);
        }
        let forward = self.turns(root, &[TO]);
        let either_way = has_tokens.then(|| self.turns(root, &[TO, FROM]));
        let right_of = self.printed.iter().enumerate().map(|(at, node)| {
            let turn = forward[at].or_else(|| either_way.as_ref()?[at]);
            let key = key(self.output.cells(node), turn);
            let found = index.find(FxBuildHasher.hash_one(&key), |own| right_key(own) == key);
            found.copied()
        });
        self.right_of = right_of.collect();
        self.reachable = forward.iter().map(Option::is_some).collect();
        self.printed_of = vec![None; self.right.size()];
        for (at, &place) in self.right_of.iter().enumerate() {
            if let Some(place) = place {
                self.printed_of[place].get_or_insert(at);
            }
        }
    }

    /// The side to move in each node that is reached from `root` by the lists of these `ways`.
    fn turns(&self, root: usize, ways: &[usize]) -> Vec<Option<Side>> {
        let mut turns = vec![None; self.printed.len()];
        turns[root] = Some(self.right.current().turn);
        let mut queue = VecDeque::from([root]);
        while let Some(at) = queue.pop_front() {
            let ids = (ways.iter()).flat_map(|&way| self.links(&self.printed[at], way));
            for next in ids.filter_map(|&id| self.place(id)) {
                if turns[next].is_none() {
                    turns[next] = turns[at].map(Side::other);
                    queue.push_back(next);
                }
            }
        }
        turns
    }
}
