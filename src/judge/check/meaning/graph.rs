//! Compares a printed graph with the right one, whatever its ids and its order.

use std::collections::HashSet;
use std::ops::Range;

use super::Judged;
use super::matching::Pair;
use crate::judge::check::fault::FaultKind;
use crate::judge::check::verdict::{Finding, Verdict};
use crate::judge::reader::symmetry::{Symmetries, grid};
use crate::judge::reader::{Claim, Id};

impl Pair<'_> {
    /// `lines` are those that can belong to this graph.
    pub fn compare(mut self, lines: Range<usize>) -> Judged {
        let Err(finding) = self.review_each_root() else {
            return Ok(());
        };
        self.ensure_no_strays(lines)?;
        if finding.verdict != Verdict::Differs {
            return Err(finding);
        }
        if finding.fault != Some(FaultKind::WrongResult) {
            self.ensure_no_loose_links()?;
        }
        self.swaps_lists = true;
        self.review_each_root().map_err(|_| finding)?;
        let message =
            "the links from a node are listed as the links to it, and the other way round";
        Err(self.about(FaultKind::LinkListsSwapped, message, &[&self.printed[0]]))
    }

    /// A fault may be ours if a node was only half read.
    fn ensure_no_strays(&self, lines: Range<usize>) -> Judged {
        let is_lost = |(line, id): &&(usize, Option<Id>)| {
            lines.contains(line) && id.and_then(|id| self.place(id)).is_none()
        };
        let Some(&(line, id)) = self.output.strays.iter().find(is_lost) else {
            return Ok(());
        };
        let side = self.right.variant.board.rows();
        let reason = match id.map(|id| self.output.name(id)) {
            Some(id) => {
                format!("node {id} has no {side}x{side} board that is drawn as the others are")
            }
            None => "this board has links, but no id such as `node 3`".to_owned(),
        };
        Err(self.output.unreadable(line, reason))
    }

    /// A fault may be ours if a node names another outside its lists.
    fn ensure_no_loose_links(&self) -> Judged {
        // What follows the last node's lists may be the next command's.
        let end = self.printed.last().map_or(0, |last| last.last_line);
        for node in self.printed {
            for (line, id) in self.output.loose_values(node) {
                if line <= end && id != node.id && self.place(id).is_some() {
                    let name = self.output.name(id);
                    let reason = format!("it names node {name}, but not in a list of links");
                    return Err(self.output.unreadable(line, reason));
                }
            }
        }
        Ok(())
    }

    fn review_each_root(&mut self) -> Judged {
        self.ensure_distinct_ids()?;
        let current = self.right.current();
        let key = self.symmetries.key(current.cells);
        let is_current =
            |&at: &usize| self.symmetries.key(self.output.cells(&self.printed[at])) == key;
        let mut faults = Vec::new();
        // With tokens the current board can stand in the graph twice, once for each side to move.
        for root in Vec::from_iter((0..self.printed.len()).filter(is_current).take(2)) {
            self.match_from(root);
            let Err(finding) = self.review() else {
                return Ok(());
            };
            let mut claims = self.output.claims(&self.printed[root]);
            let says_turn = claims.any(|(_, claim)| claim == Claim::ToMove(current.turn));
            let reached = self.reachable.iter().filter(|&&is| is).count();
            let matched = self.printed_of.iter().flatten().count();
            faults.push(((says_turn, reached, matched), finding));
        }
        self.ensure_not_merged_unasked()?;
        if let Some((_, likeliest)) = faults.into_iter().max_by_key(|(fit, _)| *fit) {
            return Err(likeliest);
        }
        let finding =
            Finding::differs(FaultKind::MissingNode, "no node shows the current position")
                .drawing("the current position", grid(current.cells));
        Err(self.with_node(finding, &self.printed[0]))
    }

    fn ensure_distinct_ids(&self) -> Judged {
        for (at, node) in self.printed.iter().enumerate() {
            if let Some(other) = self.place(node.id).filter(|&other| other != at) {
                let message = format!("the id {} is printed twice", self.name(node));
                let nodes = [node, &self.printed[other]];
                return Err(self.about(FaultKind::DuplicateNode, message, &nodes));
            }
        }
        Ok(())
    }

    fn ensure_not_merged_unasked(&self) -> Judged {
        if self.right.variant.merged || self.printed.len() >= self.right.size() {
            return Ok(());
        }
        let all = Symmetries::all(self.right.variant.board);
        let boards = || self.printed.iter().map(|node| self.output.cells(node));
        let shown: HashSet<_> = boards().map(|cells| all.key(cells)).collect();
        let is_merged = shown.len() == self.printed.len()
            && shown == self.right.nodes().map(|node| all.key(node.cells)).collect();
        let mut nodes = self.right.nodes().filter(|_| is_merged);
        let Some(absent) = nodes.find(|node| boards().all(|cells| cells != node.cells)) else {
            return Ok(());
        };
        let message = "rotations and flips share a node, without merge_rotations_and_flips";
        Err(Finding::differs(FaultKind::MirrorImagesMerged, message)
            .drawing("this needs a node of its own", grid(absent.cells)))
    }
}
