//! The faults that the links of a printed graph can have.

use super::Judged;
use super::matching::Pair;
use crate::judge::check::fault::FaultKind;
use crate::judge::reader::{FROM, Node, RightNode, TO};

/// The words for [`FROM`] and [`TO`].
const WAYS: [&str; 2] = ["from", "to"];

impl Pair<'_> {
    /// The fault, unless one of the nodes holds something that was not understood.
    fn link_fault(&self, fault: FaultKind, message: String, nodes: &[&Node]) -> Judged {
        if let Some(reason) = self.output.doubt {
            return Err(self.output.unreadable(nodes[0].last_line, reason));
        }
        for node in nodes {
            if let Some((line, _)) = self.output.unknown_words(node)
                && self.is_within(node, line)
            {
                let reason = "it may say more of the links than was understood";
                return Err(self.output.unreadable(line, reason));
            }
        }
        Err(self.about(fault, message, nodes))
    }

    pub fn surplus_links(&self) -> Judged {
        for (node, right) in self.matched() {
            let is_right = |&at: &usize| self.right_of[at].is_some_and(|own| right.leads_to(own));
            let mut targets = self.links(node, TO).iter().filter_map(|&id| self.place(id));
            let Some(child) = targets.find(|at| !is_right(at)).map(|at| &self.printed[at]) else {
                continue;
            };
            let link = format!(
                "node {} links to node {}",
                self.name(node),
                self.name(child)
            );
            let but =
                |fault, fact| self.link_fault(fault, format!("{link}, but {fact}"), &[node, child]);
            return if let Some(outcome) = right.outcome {
                let fact = format!("the game is over there ({outcome})");
                but(FaultKind::PlayAfterTheEnd, fact)
            } else if right.links_to.is_empty() {
                let fact = format!(
                    "it already lies at the graph's depth of {}",
                    self.right.depth
                );
                but(FaultKind::OnePlyTooMany, fact)
            } else {
                let fact = format!("no move of {}'s leads there", right.turn);
                but(FaultKind::WrongLink, fact)
            };
        }
        Ok(())
    }

    /// The first wrong link ends the search, so the lists that are searched are short.
    pub fn mutual_links(&self) -> Judged {
        for node in self.printed {
            self.mutual_list(node, TO, FROM)?;
            self.mutual_list(node, FROM, TO)?;
        }
        Ok(())
    }

    fn mutual_list(&self, node: &Node, way: usize, opposite: usize) -> Judged {
        let ids = self.links(node, way);
        let own = self.name(node);
        for (at, &id) in ids.iter().enumerate() {
            let name = || self.output.name(id);
            let link = || format!("node {own} has a link {} node {}", WAYS[way], name());
            let Some(other) = self.place(id).map(|at| &self.printed[at]) else {
                let message = link() + ", which is not in the graph";
                return self.link_fault(FaultKind::DanglingLink, message, &[node]);
            };
            if ids[..at].contains(&id) {
                return self.link_fault(FaultKind::RepeatedLink, link() + " twice", &[node, other]);
            }
            if !self.links(other, opposite).contains(&node.id) {
                let answer = format!("node {} has none {} node {own}", name(), WAYS[opposite]);
                let message = format!("{}, but {answer}", link());
                return self.link_fault(FaultKind::LinkInOneDirectionOnly, message, &[node, other]);
            }
        }
        Ok(())
    }

    /// Looks for lists that were not found at all, which is more likely our fault than the graph's.
    pub fn unread_lists(&self) -> Judged {
        let output = self.output;
        let nodes = || self.printed.iter();
        let is_empty = |node: &Node, way: usize| self.links(node, way).is_empty();
        let is_absent = |way: usize| nodes().all(|node| is_empty(node, way));
        if let [first, _, ..] = self.printed
            && (is_absent(FROM) || is_absent(TO))
        {
            let loose = nodes().flat_map(|node| output.loose_values(node));
            let line = loose.map(|(line, _)| line).find(|&line| line >= first.line);
            if let Some(line) = line.or(output.doubt.map(|_| first.last_line)) {
                let reason = "expected two lists of ids in each node, such as `links from: 0` and `links to: 4 5`";
                return Err(output.unreadable(line, reason));
            }
        }
        // A program that labels its empty lists has no reason to leave one out.
        let labels_empty = |&way: &usize| {
            !output.is_probed && nodes().any(|node| node.is_labelled[way] && is_empty(node, way))
        };
        for way in [FROM, TO].into_iter().filter(labels_empty) {
            for node in nodes().filter(|node| !node.is_labelled[way]) {
                let below = node.last_line + 1;
                let words = output.unknown_words(node).map(|(line, _)| line);
                if words == Some(below) || output.loose_values(node).any(|(line, _)| line == below)
                {
                    let reason = "it stands where other nodes have a list of links";
                    return Err(output.unreadable(below, reason));
                }
            }
        }
        Ok(())
    }

    /// A link to no node is ids without a space between them, if it starts with two that its list lacks.
    pub fn joined_ids(&self) -> Judged {
        let dangling = self.matched().find_map(|(node, right)| {
            let mut links = self.links(node, FROM).iter().chain(self.links(node, TO));
            Some((node, right, links.find(|&&id| self.place(id).is_none())?))
        });
        let Some((node, right, &joined)) = dangling else {
            return Ok(());
        };
        let leads = |from: RightNode, to: &Node| self.children(from).any(|child| child.id == to.id);
        let lacking = self.matched().filter(|&(other, other_right)| {
            leads(right, other) && !self.links(node, TO).contains(&other.id)
                || leads(other_right, node) && !self.links(node, FROM).contains(&other.id)
        });
        let lacking = Vec::from_iter(lacking.map(|(other, _)| self.name(other)));
        let joined = self.output.name(joined);
        let mut rests = lacking.iter().filter_map(|own| joined.strip_prefix(&**own));
        if rests.any(|rest| lacking.iter().any(|second| rest.starts_with(&**second))) {
            let reason = "two ids seem to run into each other";
            return Err(self.output.unreadable(node.last_line, reason));
        }
        Ok(())
    }

    pub fn missing_links(&self) -> Judged {
        for (node, right) in self.matched() {
            let links = self.links(node, TO);
            // By now every printed link is a right one and printed once, so counting them is enough.
            if links.len() < right.links_to.len()
                && let Some(child) = self.children(right).find(|own| !links.contains(&own.id))
            {
                let [from, to] = [node, child].map(|node| self.name(node));
                let message =
                    format!("a move leads from node {from} to node {to}, but no link does");
                return self.link_fault(FaultKind::MissingLink, message, &[node, child]);
            }
        }
        Ok(())
    }

    /// The printed nodes that show the children of `right`.
    fn children(&self, right: RightNode) -> impl Iterator<Item = &Node> {
        right.links_to.iter().filter_map(|&own| self.showing(own))
    }
}
