//! Makes the best fit a layout that can be judged by.

use std::collections::{HashMap, HashSet};

use super::{Fit, SeenList};
use crate::judge::reader::layout::{NodeLayout, remark_label};
use crate::judge::reader::links::{self, Label};
use crate::judge::reader::tokens::{Kind, NUMBER, Shape};
use crate::judge::reader::{FROM, TO, Unclear, Wording};

/// Tokens, each by its gap and its place there.
type Tokens = HashSet<(usize, usize)>;

impl Fit<'_> {
    /// Lets the labels say which list is which, and notes the numbers that are remarks.
    pub(super) fn finish(self, wording: &Wording) -> Result<NodeLayout, Unclear> {
        let read = || self.taken(FROM).chain(self.taken(TO));
        let links = read().flat_map(|seen| seen.items.clone().map(|at| (seen.gap, at)));
        let links = Tokens::from_iter(links);
        let labels = [FROM, TO].map(|way| {
            let labels = self.taken(way).map(|seen| self.label(seen, &links));
            labels.min_by_key(|label| label.tokens.len())
        });
        let is_from_first = self.taken(FROM).find_map(|from| {
            let to = self.taken(TO).find(|to| to.board == from.board)?;
            Some(from.start() < to.start())
        });
        let mut lists = self.lists.places.clone();
        if links::are_swapped(labels, is_from_first, &self.gaps, wording)? {
            lists.swap(FROM, TO);
        }
        let remarks = self.remarks(&links);
        let doubt = if 10 * self.lists.wrong > self.lists.right {
            Some("some numbers in its lists are no links")
        } else if self.lists.kinds() < 2 && !remarks.is_empty() {
            Some("expected two lists of ids, such as `links from: 0` and `links to: 4 5`")
        } else {
            None
        };
        let is_one_line = read().all(|seen| seen.distance == 0);
        Ok(NodeLayout {
            lists,
            is_one_line,
            remarks,
            doubt,
            ..self.layout
        })
    }

    fn taken(&self, way: usize) -> impl Iterator<Item = &SeenList> {
        self.lists.taken[way].iter().map(|&at| &self.seen[at])
    }

    /// What stands before a list, back to the start of its line or to another link.
    fn label(&self, seen: &SeenList, links: &Tokens) -> Label<'_> {
        let (number, end) = seen.start();
        let gap = &self.gaps[number];
        let last_word = (0..end).rfind(|&at| !matches!(gap[at].kind, Kind::Break | Kind::Mark));
        let is_border = |&at: &usize| {
            matches!(gap[at].kind, Kind::Break | Kind::Board) || links.contains(&(number, at))
        };
        let border = (0..=last_word.unwrap_or(0)).rfind(is_border);
        Label {
            tokens: &gap[border.map_or(0, |at| at + 1).min(end)..end],
            line: gap[end].line,
        }
    }

    /// The labels of the other numbers that many nodes have, unless those mostly could be links.
    fn remarks(&self, links: &Tokens) -> HashSet<Vec<Shape>> {
        let mut fitting = Tokens::new();
        for seen in &self.seen {
            fitting.extend(seen.right.iter().flatten().map(|&at| (seen.gap, at)));
        }
        let mut remarks: HashMap<Vec<Shape>, (usize, usize)> = HashMap::new();
        for (number, gap) in self.gaps.iter().enumerate() {
            let is_read = |at| self.ids[number] == Some(at) || links.contains(&(number, at));
            for at in (0..gap.len()).filter(|&at| gap[at].shape == NUMBER && !is_read(at)) {
                let (count, fits) = remarks.entry(remark_label(gap, at)).or_default();
                *count += 1;
                *fits += usize::from(fitting.contains(&(number, at)));
            }
        }
        let boards = self.gaps.len() - 1;
        remarks.retain(|_, &mut (count, fits)| {
            count > 1 && 4 * count >= boards && 4 * fits < 3 * count
        });
        remarks.into_keys().collect()
    }
}
