//! Refusing a graph that is too large, if possible before any of it is built.

use std::fmt;

use super::storage::with_storage;
use super::{Slot, Storage, StorageKind, Work};
use crate::budget::{Bytes, Exceeded, Probe};
use crate::game::{Bits, COUNTLESS, Census, Marks, PlySize, Variant, with_bits};
use crate::table::rounded;

/// Links times nodes: at a billion or two comparisons a second, over an hour for `vec-list`.
const MOST_LINEAR_SEARCH: f64 = 1e13;

/// Slots and places in the link array are 32 bits wide.
const MOST_LINKS: f64 = Slot::MAX as f64 - 1.0;

/// The predicted size of a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub nodes: f64,
    pub links: f64,
    /// The most resident memory while it is built.
    pub bytes: f64,
}

/// An upper bound on `create_graph depth`, from a position with `placed` marks.
pub fn forecast(variant: &Variant, placed: usize, depth: u64, storage: StorageKind) -> Forecast {
    Forecast::of(
        &Census::at_most(variant, placed, usize::try_from(depth).ok()),
        variant,
        storage,
    )
}

impl Forecast {
    fn of(census: &Census, variant: &Variant, storage: StorageKind) -> Self {
        fn peak<B: Bits, S: Storage<B>>(census: &Census) -> f64 {
            let mut so_far = PlySize::default();
            census.plies.iter().fold(0.0, |peak, ply| {
                so_far.nodes += ply.nodes;
                so_far.links += ply.links;
                let scratch = S::scratch_bytes_for(ply.nodes, ply.links);
                peak.max(S::bytes_for(so_far.nodes, so_far.links) + scratch)
            })
        }
        let PlySize { nodes, links } = census.total();
        let bytes = with_bits!(variant.board.cells(), B => with_storage!(storage, B, S => peak::<B, S>(census)));
        Self {
            nodes,
            links,
            bytes,
        }
    }

    fn obstacle(&self, storage: StorageKind, memory: u64) -> Option<Obstacle> {
        if self.bytes > memory as f64 {
            Some(Obstacle::Memory {
                needed: Bytes(self.bytes as u64),
                budget: Bytes(memory),
            })
        } else if self.links > MOST_LINKS {
            Some(Obstacle::Links)
        } else if storage.searches_linearly() && self.links * self.nodes > MOST_LINEAR_SEARCH {
            Some(Obstacle::LinearSearch)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error("it needs {needed} of memory and the budget is {budget} (--max-memory)")]
    Memory { needed: Bytes, budget: Bytes },
    #[error("a graph holds at most 4.2 billion links")]
    Links,
    #[error("that would keep vec-list busy for hours")]
    LinearSearch,
}

/// Why a graph was not built, or was given up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Oversize {
    Foreseen {
        size: Forecast,
        obstacle: Obstacle,
        depth_that_fits: Option<u64>,
        storage_that_fits: Option<StorageKind>,
    },
    /// Found while the graph grew.
    Met(Obstacle),
    Exceeded(Exceeded),
}

impl From<Exceeded> for Oversize {
    fn from(exceeded: Exceeded) -> Self {
        Self::Exceeded(exceeded)
    }
}

impl fmt::Display for Oversize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreseen {
                size,
                obstacle,
                depth_that_fits,
                storage_that_fits,
            } => {
                if size.nodes > COUNTLESS {
                    write!(f, "the graph would have over {COUNTLESS:e} nodes")?;
                } else {
                    let (nodes, links) = (rounded(size.nodes), rounded(size.links));
                    write!(
                        f,
                        "the graph would have about {nodes} nodes and {links} links"
                    )?;
                }
                write!(f, ": {obstacle}")?;
                if let Some(depth) = depth_that_fits {
                    write!(f, "; create_graph {depth} would fit")?;
                }
                if let Some(storage) = storage_that_fits {
                    write!(f, "; --storage {storage} would do")?;
                }
                Ok(())
            }
            Self::Met(obstacle @ Obstacle::LinearSearch) => {
                write!(
                    f,
                    "the graph grew too large: {obstacle}; try --storage compact"
                )
            }
            Self::Met(obstacle) => write!(f, "the graph grew too large: {obstacle}"),
            Self::Exceeded(exceeded) => write!(f, "the graph grew too large: {exceeded}"),
        }
    }
}

impl std::error::Error for Oversize {}

/// Refuses a graph that even a low estimate finds too large. One in doubt is built and watched.
pub(super) fn admit<B: Bits>(
    storage: StorageKind,
    start: Marks<B>,
    depth: u64,
    work: &Work<B, impl Probe>,
) -> Result<(), Oversize> {
    let (variant, placed, memory) = (
        work.rules.variant(),
        start.occupied().count(),
        work.budget.memory(),
    );
    let surely_fits = |variant: &Variant, depth, storage| {
        forecast(variant, placed, depth, storage)
            .obstacle(storage, memory)
            .is_none()
    };
    // The unmerged bound is the quicker one, and settles nearly every call.
    if surely_fits(
        &Variant {
            merged: false,
            ..*variant
        },
        depth,
        storage,
    ) {
        return Ok(());
    }
    let census = Census::about(
        work.rules,
        start,
        usize::try_from(depth).unwrap_or(usize::MAX),
    );
    let size = Forecast::of(&census, variant, storage);
    let Some(obstacle) = size.obstacle(storage, memory) else {
        return Ok(());
    };
    let mut others = StorageKind::ALL.iter().copied().rev();
    Err(Oversize::Foreseen {
        size,
        obstacle,
        depth_that_fits: (0..depth.min(census.plies.len() as u64))
            .take_while(|&depth| surely_fits(variant, depth, storage))
            .last(),
        storage_that_fits: others.find(|&other| surely_fits(variant, depth, other)),
    })
}

/// Refuses to try `moves` more moves on a graph of this size. Memory is the storage's to watch.
pub(super) fn admit_layer(
    storage: StorageKind,
    nodes: usize,
    links: usize,
    moves: usize,
) -> Result<(), Oversize> {
    if (links + moves) as f64 > MOST_LINKS {
        return Err(Oversize::Met(Obstacle::Links));
    }
    // Few positions are reached by more than twenty moves.
    let searched = nodes as f64 + moves as f64 / 20.0;
    if storage.searches_linearly() && moves as f64 * searched > MOST_LINEAR_SEARCH {
        return Err(Oversize::Met(Obstacle::LinearSearch));
    }
    Ok(())
}
