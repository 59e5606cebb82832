//! What one partition's parents lead to.

use super::Compact;
use crate::budget::Probe;
use crate::game::{Bits, Marks, Position, Rules, Side};
use crate::graph::{Node, Slot};
use crate::sweep::partition::KeySet;

/// Stands for the slot of a child that is not in the graph yet.
pub(super) const NEW: Slot = Slot::MAX;

/// One parent's part of a brood.
#[derive(Clone, Copy)]
pub(super) struct Litter {
    pub links: u32,
    /// How many of its children no earlier parent has.
    pub first_found: u32,
}

pub(super) struct Brood<B> {
    pub litters: Vec<Litter>,
    /// The targets of each parent in turn, as places in `slots`.
    pub links: Vec<u32>,
    /// The slot of each distinct child, in the order in which they were found.
    pub slots: Vec<Slot>,
    /// The children that are [`NEW`], in that order.
    pub new_nodes: Vec<Node<B>>,
}

impl<B: Bits> Brood<B> {
    /// Expands `parents`, whose children have `turn` to move. `children` is only reused memory.
    pub fn of(
        parents: &[Marks<B>],
        turn: Side,
        graph: &Compact<B>,
        children: &mut KeySet<B>,
        rules: &Rules<B>,
        probe: &mut impl Probe,
    ) -> Self {
        let mut litters = Vec::with_capacity(parents.len());
        // Unless tokens move to adjacent squares, every parent has as many moves as the first.
        let moves = parents
            .first()
            .map_or(0, |&parent| rules.move_count(parent));
        let mut links = Vec::with_capacity(moves * parents.len());
        let mut orientations = Vec::new();
        children.clear();
        for &parent in parents {
            let before = (links.len(), orientations.len());
            rules.for_each_child(
                parent,
                #[inline(always)]
                |key, orientation| {
                    let (place, is_new) = children.insert(key, probe);
                    links.push(place as u32);
                    if is_new {
                        orientations.push(orientation);
                    }
                },
            );
            litters.push(Litter {
                links: (links.len() - before.0) as u32,
                first_found: (orientations.len() - before.1) as u32,
            });
        }

        let mut new_nodes = Vec::with_capacity(orientations.len());
        let mut slots = Vec::with_capacity(orientations.len());
        for (&marks, orientation) in children.keys().iter().zip(orientations) {
            let known = graph
                .index
                .find(&graph.nodes, &Position { marks, turn }, probe);
            if known.is_none() {
                new_nodes.push(Node::new((marks, orientation), turn, rules, probe));
            }
            slots.push(known.unwrap_or(NEW));
        }
        new_nodes.shrink_to_fit();
        Self {
            litters,
            links,
            slots,
            new_nodes,
        }
    }
}
