//! Names the first fault of a matched graph in the game's terms.
//!
//! Causes are looked for before their effects: a missed win, say, before the nodes that follow it.

use super::matching::{Matching, Pair};
use crate::check::read::{Claim, Node, Output};
use crate::check::verdict::Finding;
use crate::game::Outcome;
use crate::graph::{Snapshot, SnapshotNode};

pub type Judged = Result<(), Finding>;

pub fn with_node(finding: Finding, node: &Node) -> Finding {
    finding.drawing(
        format_args!("node {} (output line {})", node.id, node.line),
        &node.grid,
    )
}

pub fn about<'a>(
    fault: &'static str,
    message: String,
    nodes: impl IntoIterator<Item = &'a Node>,
) -> Finding {
    nodes
        .into_iter()
        .fold(Finding::differs(fault, message), with_node)
}

pub struct Review<'a> {
    pub output: &'a Output,
    pub pair: &'a Pair<'a>,
    pub matching: Matching,
    pub updates: u64,
}

impl Review<'_> {
    pub fn run(&self) -> Judged {
        self.any_links()?;
        self.duplicates()?;
        self.results()?;
        self.unpruned()?;
        self.surplus_links()?;
        self.missing_nodes()?;
        self.mutual_links()?;
        self.missing_links()?;
        self.turns()
    }

    /// Each printed node that the right graph has, with its place and its counterpart.
    pub fn matched(&self) -> impl Iterator<Item = (usize, &Node, &SnapshotNode)> {
        let nodes = self
            .pair
            .printed
            .iter()
            .zip(&self.matching.right_of)
            .enumerate();
        nodes.filter_map(|(at, (node, place))| Some((at, node, &self.pair.right.nodes[(*place)?])))
    }

    pub fn showing(&self, place: usize) -> Option<&Node> {
        self.matching.printed_of[place].map(|at| &self.pair.printed[at])
    }

    fn duplicates(&self) -> Judged {
        for (node, place) in self.pair.printed.iter().zip(&self.matching.right_of) {
            if let Some(first) = place
                .and_then(|place| self.showing(place))
                .filter(|first| first.id != node.id)
            {
                let (fault, relation) = match first.grid == node.grid {
                    true => ("duplicate node", "show the same position"),
                    false => (
                        "mirror images not merged",
                        "are rotations or flips of each other",
                    ),
                };
                return Err(about(
                    fault,
                    format!("nodes {} and {} {relation}", first.id, node.id),
                    [first, node],
                ));
            }
        }
        Ok(())
    }

    /// What follows the last node's links may be about the next command, and counts only if it fits.
    fn claims<'n>(
        &self,
        at: usize,
        node: &'n Node,
        right: &SnapshotNode,
    ) -> impl Iterator<Item = Claim> + use<'n> {
        let (is_last, outcome) = (at + 1 == self.pair.printed.len(), right.outcome);
        let fits = move |claim: &&Claim| match claim {
            Claim::Over(said) => Some(*said) == outcome,
            other => **other == Claim::NoWinner,
        };
        node.claims
            .iter()
            .chain(
                node.late_claims
                    .iter()
                    .filter(move |claim| !is_last || fits(claim)),
            )
            .copied()
    }

    fn results(&self) -> Judged {
        let says =
            |(at, node, right), claim| self.claims(at, node, right).any(|said| said == claim);
        let no_winner_is_draw = !self
            .matched()
            .any(|entry| entry.2.outcome.is_none() && says(entry, Claim::NoWinner));
        for entry @ (at, node, right) in self.matched() {
            let truth = match right.outcome {
                Some(Outcome::Draw) => "the game is a draw",
                outcome => outcome.map_or("the game is not over", Outcome::words),
            };
            for claim in self.claims(at, node, right) {
                if let Claim::Over(said) = claim
                    && Some(said) != right.outcome
                {
                    return Err(about(
                        "wrong result",
                        format!("node {} says `{said}`, but {truth}", node.id),
                        [node],
                    ));
                }
            }
            let Some(outcome) = right.outcome else {
                continue;
            };
            if says(entry, Claim::Over(outcome))
                || outcome == Outcome::Draw && no_winner_is_draw && says(entry, Claim::NoWinner)
            {
                continue;
            }
            return Err(match node.doubt.filter(|_| node.links_to.is_empty()) {
                Some(line) => with_node(
                    self.output
                        .unreadable(line, format!("it does not say that {truth}"))
                        .into(),
                    node,
                ),
                None => about(
                    "wrong result",
                    format!("node {} shows no result, but {truth}", node.id),
                    [node],
                ),
            });
        }
        Ok(())
    }

    fn unpruned(&self) -> Judged {
        let is_stale =
            |&at: &usize| !self.matching.reachable[at] && self.matching.right_of[at].is_none();
        let stale: Vec<&Node> = (0..self.pair.printed.len())
            .filter(is_stale)
            .map(|at| &self.pair.printed[at])
            .collect();
        let Some(&node) = stale.first() else {
            return Ok(());
        };
        let message = format!(
            "node {} cannot be reached from the current position, but was not pruned ({} in all)",
            node.id,
            stale.len()
        );
        let current = &self.pair.right.nodes[self.pair.right.current];
        Err(about("unreachable node", message, [node])
            .drawing("the current position", &current.grid))
    }

    fn missing_nodes(&self) -> Judged {
        let Snapshot { nodes, depth, .. } = self.pair.right;
        let missing: Vec<usize> = (0..nodes.len())
            .filter(|&place| self.showing(place).is_none())
            .collect();
        let Some(&place) = missing.iter().min_by_key(|&&place| nodes[place].distance) else {
            return Ok(());
        };
        let (absent, count) = (&nodes[place], missing.len());
        let distance = absent.distance as u64;
        let parent = self
            .matched()
            .map(|(_, node, right)| (node, right))
            .find(|(_, right)| right.links_to.binary_search(&place).is_ok());
        let ply_is_absent = self
            .matched()
            .all(|(_, _, right)| right.distance != absent.distance);
        let (fault, reason) = if distance > *depth {
            ("missing node", "a position beyond the graph's depth stays if it can be reached once the graph has been expanded".to_owned())
        } else if self.updates > 0 && distance + self.updates <= *depth {
            ("missing node", "a position that can still be reached must survive pruning, even if a pruned node shares it".to_owned())
        } else if ply_is_absent {
            let after_move = if self.updates > 0 {
                ", also after a move"
            } else {
                ""
            };
            let fault = if distance == *depth {
                "one ply too few"
            } else {
                "plies too few"
            };
            (
                fault,
                format!(
                    "the graph stops at depth {}, but must reach depth {depth}{after_move}",
                    distance.saturating_sub(1)
                ),
            )
        } else {
            (
                "missing node",
                format!("a position at depth {distance} has no node"),
            )
        };
        let finding = about(
            fault,
            format!("{reason} ({count} of {} nodes missing)", nodes.len()),
            parent.map(|(node, _)| node),
        );
        Err(finding.drawing("the missing position", &absent.grid))
    }

    fn turns(&self) -> Judged {
        for (at, node, right) in self
            .matched()
            .filter(|(_, _, right)| right.outcome.is_none())
        {
            if self
                .claims(at, node, right)
                .any(|claim| claim == Claim::ToMove(right.turn.other()))
            {
                let message = format!(
                    "node {} has {} to move, but it is {}'s turn",
                    node.id,
                    right.turn.other(),
                    right.turn
                );
                return Err(about("wrong turn", message, [node]));
            }
        }
        Ok(())
    }
}
