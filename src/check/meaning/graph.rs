//! Compares a printed graph with the right one, whatever its ids and its order.

use std::collections::{HashMap, HashSet};

use super::matching::Pair;
use super::review::{Judged, Review, about, with_node};
use crate::check::read::{Claim, Node, Output};
use crate::check::reference::Graph;
use crate::check::symmetry::Symmetries;
use crate::check::verdict::Finding;
use crate::graph::Snapshot;

pub fn compare(output: &Output, printed: &[Node], expected: &Graph) -> Judged {
    let right = &expected.snapshot;
    let symmetries = Symmetries::new(right.variant.board, right.variant.merged);
    let pair = Pair {
        printed,
        right,
        places: places(printed)?,
        printed_keys: printed
            .iter()
            .map(|node| symmetries.key(&node.grid))
            .collect(),
        right_keys: right
            .nodes
            .iter()
            .map(|node| symmetries.key(&node.grid))
            .collect(),
    };
    let current = &right.nodes[right.current];
    // With tokens the current board can stand in the graph twice, once for each side to move.
    let roots = (0..printed.len())
        .filter(|&at| pair.printed_keys[at] == pair.right_keys[right.current])
        .take(2);
    let mut faults = Vec::new();
    for root in roots {
        let review = Review {
            output,
            pair: &pair,
            matching: pair.matching(root),
            updates: expected.updates,
        };
        let Err(finding) = review.run() else {
            return Ok(());
        };
        let says_turn = printed[root].claims.contains(&Claim::ToMove(current.turn));
        let reached = review.matching.reachable.iter().filter(|&&is| is).count();
        let matched = review.matching.printed_of.iter().flatten().count();
        faults.push(((says_turn, reached, matched), finding));
    }
    let likeliest = faults
        .into_iter()
        .max_by_key(|(fit, _)| *fit)
        .map(|(_, finding)| finding);
    Err(merged_unasked(printed, right)
        .or(likeliest)
        .unwrap_or_else(|| {
            let finding = Finding::differs("missing node", "no node shows the current position")
                .drawing("the current position", &current.grid);
            printed.iter().take(1).fold(finding, with_node)
        }))
}

fn places(printed: &[Node]) -> Result<HashMap<u64, usize>, Finding> {
    let mut places = HashMap::new();
    for (at, node) in printed.iter().enumerate() {
        if let Some(earlier) = places.insert(node.id, at) {
            return Err(about(
                "duplicate node",
                format!("the id {} is printed twice", node.id),
                [&printed[earlier], node],
            ));
        }
    }
    Ok(places)
}

fn merged_unasked(printed: &[Node], right: &Snapshot) -> Option<Finding> {
    let symmetries = Symmetries::new(right.variant.board, true);
    let shown: HashSet<_> = printed
        .iter()
        .map(|node| symmetries.key(&node.grid))
        .collect();
    let classes: HashSet<_> = right
        .nodes
        .iter()
        .map(|node| symmetries.key(&node.grid))
        .collect();
    let is_merged = !right.variant.merged
        && shown == classes
        && shown.len() == printed.len()
        && printed.len() < right.nodes.len();
    let absent = right
        .nodes
        .iter()
        .filter(|_| is_merged)
        .find(|node| printed.iter().all(|other| other.grid != node.grid))?;
    let message = "rotations and flips share a node, without merge_rotations_and_flips";
    Some(
        Finding::differs("mirror images merged", message)
            .drawing("this needs a node of its own", &absent.grid),
    )
}
