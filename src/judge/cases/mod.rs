//! Seeded inputs that reach the corners of the game, and use only what the handouts define.
//!
//! Each topic is a list of corners, which its inputs go through in turn. The lists come from mutation
//! testing, with scripts/mutants.py.

mod games;
mod mistakes;
pub(super) mod random_play;
mod recipes;
mod scripts;
mod sketch;

use std::path::PathBuf;

use fastrand::Rng;

use crate::script::Content;
use crate::script::hw8::Session;
pub use games::small_games;

/// Its name is also its folder's, and its comment is its help. A feature comes after those that it needs.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    /// Graphs, updates and evaluations together
    Basic,
    /// One create_graph: every kind of line, and deep and wide graphs
    Graph,
    /// Moves after create_graph
    Update,
    /// merge_rotations_and_flips
    Merge,
    /// evaluate, without print_graph
    Evaluate,
    /// maximum_tokens and move
    Tokens,
    /// Illegal moves, which must change nothing
    Refusals,
    /// Sheet 10: every kind of line at every edge, draws, and moves after the end
    Sheet10,
    /// Sheet 10: illegal moves at any time, and several in a row
    IllegalMoves,
    /// Sheet 10: a size out of range
    BadSizes,
    /// Sheet 10: large grids, long lines and long games
    LargeGrids,
}

impl Topic {
    pub fn is_sheet10(self) -> bool {
        matches!(
            self,
            Self::Sheet10 | Self::IllegalMoves | Self::BadSizes | Self::LargeGrids
        )
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// How many inputs reach all its corners.
    pub fn corners(self) -> usize {
        match self {
            Self::Sheet10 => games::RESULTS,
            Self::IllegalMoves => mistakes::ILLEGAL_MOVES,
            Self::BadSizes => mistakes::BAD_SIZES,
            Self::LargeGrids => games::LARGE_GRIDS,
            _ => recipes::of(self).len(),
        }
    }

    /// The path and the text of the topic's input `index`, which depend on nothing else but `seed`.
    pub fn input(self, seed: u64, index: usize) -> (PathBuf, String) {
        let parts = self.name().bytes().map(u64::from).chain([index as u64]);
        let mix = |seed, part| Rng::with_seed(seed).u64(..) ^ part;
        let random = &mut Rng::with_seed(mix(parts.fold(seed, mix), 0));
        let corner = index % self.corners();
        let written = |(name, content): (_, Content)| (name, content.to_string());
        let (name, text) = match self {
            Self::Sheet10 => written(games::result(corner, random)),
            Self::IllegalMoves => written(mistakes::illegal_move(corner, random)),
            Self::BadSizes => mistakes::bad_size(corner, random),
            Self::LargeGrids => written(games::large_grid(corner, random)),
            _ => written(scripts::script(self, recipes::of(self)[corner], random)),
        };
        let extension = if self.is_sheet10() { "in" } else { "txt" };
        let file = format!("{:03}-{name}.{extension}", index + 1);
        (PathBuf::from(self.name()).join(file), text)
    }
}

/// Whether every link of the session's graph leads one move further from the current node. Only then
/// does the handout say what `evaluate` counts.
pub(super) fn is_layered(session: &Session) -> bool {
    let has_tokens = (session.variant()).is_some_and(|own| own.binding_tokens().is_some());
    // A graph larger than this is not one of ours, and its start tells enough.
    let Some(graph) = has_tokens.then(|| session.snapshot(20_000)).flatten() else {
        return true;
    };
    graph.nodes.iter().all(|node| {
        let is_next = |&to: &usize| graph.nodes[to].distance == node.distance + 1;
        node.links_to.iter().all(is_next)
            && (node.links_to.is_empty() || (node.distance as u64) < graph.depth)
    })
}

/// A number below `bound`, the same on 32-bit and 64-bit machines.
fn below(random: &mut Rng, bound: usize) -> usize {
    random.u32(..bound.max(1) as u32) as usize
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> Option<T> {
    items.get(below(random, items.len())).copied()
}
