//! Names the first fault of a matched graph in the game's terms.
//!
//! Causes are looked for before their effects: a missed win, say, before the nodes that follow it.

use std::collections::HashSet;
use std::fmt::Display;

use super::Judged;
use super::matching::Pair;
use crate::game::{Outcome, Side};
use crate::judge::check::fault::FaultKind;
use crate::judge::check::verdict::Finding;
use crate::judge::reader::symmetry::grid;
use crate::judge::reader::{Claim, Node, RightNode, TO, Unclear, Words};

impl Pair<'_> {
    pub fn review(&self) -> Judged {
        self.unread_lists()?;
        self.joined_ids()?;
        self.duplicates()?;
        self.results()?;
        self.unpruned()?;
        self.surplus_links()?;
        self.missing_nodes()?;
        self.mutual_links()?;
        self.missing_links()?;
        self.wrong_turns()
    }

    pub fn with_node(&self, finding: Finding, node: &Node) -> Finding {
        let caption = format!("node {} (output line {})", self.name(node), node.line);
        finding.drawing(caption, grid(self.output.cells(node)))
    }

    /// A fault, with the boards of the nodes that have it.
    pub fn about(&self, fault: FaultKind, message: impl Display, nodes: &[&Node]) -> Finding {
        let finding = Finding::differs(fault, message);
        (nodes.iter()).fold(finding, |finding, node| self.with_node(finding, node))
    }

    /// What follows the last node's links may be about the next command.
    pub fn is_within(&self, node: &Node, line: usize) -> bool {
        line <= node.last_line || self.printed.last().is_none_or(|last| last.id != node.id)
    }

    fn duplicates(&self) -> Judged {
        for (node, place) in self.printed.iter().zip(&self.right_of) {
            let first = place.and_then(|place| self.showing(place));
            let Some(first) = first.filter(|first| first.id != node.id) else {
                continue;
            };
            let both = format!("nodes {} and {}", self.name(first), self.name(node));
            return Err(if self.output.cells(first) == self.output.cells(node) {
                let message = both + " show the same position";
                self.about(FaultKind::DuplicateNode, message, &[first, node])
            } else {
                let message = both + " are rotations or flips of each other";
                self.about(FaultKind::MirrorImagesNotMerged, message, &[first, node])
            });
        }
        Ok(())
    }

    /// A claim that may not be the node's own counts only if it fits.
    fn claims(&self, node: &Node, outcome: Option<Outcome>) -> impl Iterator<Item = Claim> {
        let counts = move |&(line, claim): &(usize, Claim)| match claim {
            _ if self.is_within(node, line) => true,
            Claim::Over(said) => Some(said) == outcome,
            Claim::NoWinner | Claim::Ended => true,
            Claim::ToMove(_) => false,
        };
        let claims = self.output.claims(node).filter(counts);
        claims.map(|(_, claim)| claim)
    }

    /// The first unfinished game that makes a claim. `claim` is given the side to move.
    fn unfinished_with(&self, claim: fn(Side) -> Claim) -> Option<(&Node, RightNode<'_>)> {
        self.matched().find(|(node, right)| {
            right.outcome.is_none() && self.claims(node, None).any(|own| own == claim(right.turn))
        })
    }

    fn results(&self) -> Judged {
        let no_winner_is_draw = self.unfinished_with(|_| Claim::NoWinner).is_none();
        for (node, RightNode { outcome, .. }) in self.matched() {
            let mut is_named = false;
            for claim in self.claims(node, outcome) {
                is_named |= match claim {
                    Claim::Over(said) if Some(said) != outcome => {
                        return Err(self.wrong_result(node, &format!("says `{said}`"), outcome));
                    }
                    Claim::Over(_) => true,
                    Claim::Ended => outcome == Some(Outcome::Draw),
                    Claim::NoWinner => outcome == Some(Outcome::Draw) && no_winner_is_draw,
                    Claim::ToMove(_) => false,
                };
            }
            if let Some(outcome) = outcome.filter(|_| !is_named) {
                return Err(self.unnamed_result(node, outcome));
            }
        }
        Ok(())
    }

    fn wrong_result(&self, node: &Node, what: &str, outcome: Option<Outcome>) -> Finding {
        let message = format!("node {} {what}, but {}", self.name(node), truth(outcome));
        self.about(FaultKind::WrongResult, message, &[node])
    }

    /// A finished game shows no result, unless in words that we do not know.
    fn unnamed_result(&self, node: &Node, outcome: Outcome) -> Finding {
        match self.output.unknown_words(node) {
            Some((line, words))
                if self.links(node, TO).is_empty() && self.is_within(node, line - 1) =>
            {
                let unclear = Unclear {
                    line,
                    reason: format!("it does not say that {}", truth(Some(outcome))),
                    entries: vec![Words::entry_for(outcome, Side::First, words)],
                };
                self.with_node(self.output.unclear(unclear), node)
            }
            _ => self.wrong_result(node, "shows no result", Some(outcome)),
        }
    }

    fn unpruned(&self) -> Judged {
        let is_stale = |&at: &usize| !self.reachable[at] && self.right_of[at].is_none();
        let mut stale = (0..self.printed.len()).filter(is_stale);
        let Some(node) = stale.next().map(|at| &self.printed[at]) else {
            return Ok(());
        };
        let message = format!(
            "node {} cannot be reached from the current position, but was not pruned ({} in all)",
            self.name(node),
            1 + stale.count()
        );
        let finding = self.about(FaultKind::UnreachableNode, message, &[node]);
        Err(finding.drawing("the current position", grid(self.right.current().cells)))
    }

    fn missing_nodes(&self) -> Judged {
        let size = self.right.size();
        let missing = || (0..size).filter(|&place| self.showing(place).is_none());
        let Some(place) = missing().min_by_key(|&place| self.right.node(place).distance) else {
            return Ok(());
        };
        // A node that has a link and is named elsewhere may be printed in another form.
        let linked = self.printed.iter().flat_map(|node| self.links(node, TO));
        let lost = HashSet::<_>::from_iter(linked.filter(|&&id| self.place(id).is_none()));
        let mut loose = (self.printed.iter()).flat_map(|node| self.output.loose_values(node));
        if let Some((line, id)) = loose.find(|(_, id)| lost.contains(id)) {
            let name = self.output.name(id);
            let reason = format!("node {name} has no board that is drawn as the others are");
            return Err(self.output.unreadable(line, reason));
        }
        let absent = self.right.node(place);
        let (fault, reason) = self.why_missing(absent.distance);
        let message = format!("{reason} ({} of {size} nodes missing)", missing().count());
        let parent = self.matched().find(|(_, right)| right.leads_to(place));
        let finding = self.about(fault, message, parent.map(|(node, _)| node).as_slice());
        Err(finding.drawing("the missing position", grid(absent.cells)))
    }

    /// The likely cause, if the nearest node that is missing lies at this distance.
    fn why_missing(&self, distance: usize) -> (FaultKind, String) {
        let is_ply_absent = self.matched().all(|(_, right)| right.distance != distance);
        let distance = distance as u64;
        let depth = self.right.depth;
        let updates = self.right.updates;
        let reason = if distance > depth {
            "a position beyond the graph's depth stays if it can be reached once the graph has been expanded".to_owned()
        } else if updates > 0 && distance + updates <= depth {
            "a position that can still be reached must survive pruning, even if a pruned node shares it".to_owned()
        } else if is_ply_absent {
            let reached = distance.saturating_sub(1);
            let mut reason =
                format!("the graph stops at depth {reached}, but must reach depth {depth}");
            reason.extend((updates > 0).then_some(", also after a move"));
            return match depth - distance {
                0 => (FaultKind::OnePlyTooFew, reason),
                _ => (FaultKind::PliesTooFew, reason),
            };
        } else {
            format!("a position at depth {distance} has no node")
        };
        (FaultKind::MissingNode, reason)
    }

    fn wrong_turns(&self) -> Judged {
        let wrong = self.unfinished_with(|turn| Claim::ToMove(turn.other()));
        let Some((node, RightNode { turn, .. })) = wrong else {
            return Ok(());
        };
        let said = format!("node {} has {} to move", self.name(node), turn.other());
        let message = format!("{said}, but it is {turn}'s turn");
        Err(self.about(FaultKind::WrongTurn, message, &[node]))
    }
}

fn truth(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Draw) => "the game is a draw",
        Some(outcome) => outcome.words(),
        None => "the game is not over",
    }
}
