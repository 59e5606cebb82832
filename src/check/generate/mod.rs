//! Seeded inputs that reach the corners of the game, and use only what the handouts define.
//!
//! Each topic goes through a list of corners in turn, so a few inputs already reach them all.

mod games;
mod scripts;

use std::path::PathBuf;

use fastrand::Rng;

use super::reference::handout_form;
use crate::script::hw8::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Topic {
    /// Graphs, updates and evaluations
    Basic,
    /// The same with merge_rotations_and_flips
    Merge,
    /// maximum_tokens and move
    Tokens,
    /// Illegal moves, which must change nothing
    Refusals,
    /// Sheet 10 games
    Sheet10,
}

impl Topic {
    fn folder(self) -> &'static str {
        match self {
            Self::Basic => "basic",
            Self::Merge => "merge",
            Self::Tokens => "tokens",
            Self::Refusals => "refusals",
            Self::Sheet10 => "sheet10",
        }
    }

    /// The path and the text of the topic's input `index`, which depend on nothing else but `seed`.
    pub fn input(self, seed: u64, index: usize) -> (PathBuf, String) {
        let stream = Rng::with_seed(seed).u64(..) ^ ((self as u64) << 56) ^ index as u64;
        let random = &mut Rng::with_seed(Rng::with_seed(stream).u64(..));
        let ((corner, content), extension) = match self {
            Self::Sheet10 => (games::game(index, random), "in"),
            _ => (scripts::script(self, index, random), "txt"),
        };
        let name = format!("{:03}-{corner}.{extension}", index + 1);
        (
            PathBuf::from(self.folder()).join(name),
            handout_form(&content),
        )
    }
}

/// Whether every link of the session's graph leads one move further from the current node. Only then
/// does the handout say what `evaluate` counts.
pub(super) fn is_layered(session: &Session) -> bool {
    if session
        .variant()
        .is_none_or(|variant| variant.binding_tokens().is_none())
    {
        return true;
    }
    // A graph larger than this is not one of ours, and its start tells enough.
    session.snapshot(20_000).is_none_or(|graph| {
        let leads_on = |from: usize, &to: &usize| {
            graph.nodes[to].distance == from + 1 && (from as u64) < graph.depth
        };
        graph
            .nodes
            .iter()
            .all(|node| node.links_to.iter().all(|to| leads_on(node.distance, to)))
    })
}

/// A number below `bound`, the same on 32-bit and 64-bit machines.
fn below(random: &mut Rng, bound: usize) -> usize {
    random.u32(..bound.max(1) as u32) as usize
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> Option<T> {
    items.get(below(random, items.len())).copied()
}
