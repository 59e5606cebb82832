//! The faults that the links of a printed graph can have.

use std::collections::HashSet;

use super::review::{Judged, Review, about};

impl Review<'_> {
    pub fn surplus_links(&self) -> Judged {
        for (_, node, right) in self.matched() {
            for &target in node
                .links_to
                .iter()
                .filter_map(|id| self.pair.places.get(id))
            {
                if self.matching.right_of[target]
                    .is_some_and(|place| right.links_to.binary_search(&place).is_ok())
                {
                    continue;
                }
                let child = &self.pair.printed[target];
                let (fault, reason) = match right.outcome {
                    Some(outcome) => (
                        "play after the end",
                        format!("the game is over there ({outcome})"),
                    ),
                    None if right.links_to.is_empty() => (
                        "one ply too many",
                        format!(
                            "it already lies at the graph's depth of {}",
                            self.pair.right.depth
                        ),
                    ),
                    None => (
                        "wrong link",
                        format!("no move of {}'s leads there", right.turn),
                    ),
                };
                return Err(about(
                    fault,
                    format!("node {} links to node {}, but {reason}", node.id, child.id),
                    [node, child],
                ));
            }
        }
        Ok(())
    }

    pub fn mutual_links(&self) -> Judged {
        let printed = self.pair.printed;
        let forward: HashSet<(u64, u64)> = printed
            .iter()
            .flat_map(|node| node.links_to.iter().map(|&id| (node.id, id)))
            .collect();
        let backward: HashSet<(u64, u64)> = printed
            .iter()
            .flat_map(|node| node.links_from.iter().map(|&id| (node.id, id)))
            .collect();
        for node in printed {
            for (ids, way, opposite, answers) in [
                (&node.links_to, "to", "from", &backward),
                (&node.links_from, "from", "to", &forward),
            ] {
                let mut seen = HashSet::new();
                for &id in ids {
                    let link = || format!("node {} has a link {way} node {id}", node.id);
                    let Some(other) = self.pair.places.get(&id).map(|&at| &printed[at]) else {
                        return Err(about(
                            "dangling link",
                            format!("{}, which is not in the graph", link()),
                            [node],
                        ));
                    };
                    if !seen.insert(id) {
                        return Err(about(
                            "repeated link",
                            format!("{} twice", link()),
                            [node, other],
                        ));
                    }
                    if !answers.contains(&(id, node.id)) {
                        let message = format!(
                            "{}, but node {id} has none {opposite} node {}",
                            link(),
                            node.id
                        );
                        return Err(about("link in one direction only", message, [node, other]));
                    }
                }
            }
        }
        Ok(())
    }

    /// With no link anywhere, their wording is more likely at fault than the graph.
    pub fn any_links(&self) -> Judged {
        let printed = self.pair.printed;
        let has_links = printed
            .iter()
            .any(|node| !node.links_to.is_empty() || !node.links_from.is_empty());
        let Some([first, second, ..]) =
            Some(printed).filter(|_| !has_links && self.pair.right.nodes.len() > 1)
        else {
            return Ok(());
        };
        let mut lines = self.output.lines().take(second.line - 1).skip(first.line);
        match lines.find(|(_, text)| text.contains(|c: char| c.is_ascii_digit())) {
            Some((line, _)) => Err(self
                .output
                .unreadable(line, "expected a list such as `has links to: 1 2`")
                .into()),
            None => Ok(()),
        }
    }

    pub fn missing_links(&self) -> Judged {
        // By now every printed link is a right one and printed once, so counting them is enough.
        for (_, node, right) in self
            .matched()
            .filter(|(_, node, right)| node.links_to.len() < right.links_to.len())
        {
            let mut children = right
                .links_to
                .iter()
                .filter_map(|&place| self.showing(place));
            if let Some(child) = children.find(|child| !node.links_to.contains(&child.id)) {
                let message = format!(
                    "a move leads from node {} to node {}, but no link does",
                    node.id, child.id
                );
                return Err(about("missing link", message, [node, child]));
            }
        }
        Ok(())
    }
}
