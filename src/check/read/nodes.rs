//! Gathers lines into nodes. A node is an id, then its board, result and links in any order.

use super::board::Row;
use super::draft::Draft;
use super::heading::{self, Heading, Strength};
use super::links;
use super::parts::Parts;
use super::words::{Line, Token};
use super::{Node, Snag};

pub struct NodeReader<'a> {
    sides: &'a [usize],
    draft: Option<Draft>,
    /// A lone id under a label. The next line tells whether it is a link or starts a node.
    lone_id: Option<(usize, Heading)>,
    /// For each direction, whether the program labels a list even when it is empty.
    labels_empty_lists: [bool; 2],
    /// For each direction, the first line that was not understood where that list could stand.
    in_place_of_list: [Option<usize>; 2],
    pub found: Vec<Node>,
}

impl<'a> NodeReader<'a> {
    pub fn new(sides: &'a [usize]) -> Self {
        Self {
            sides,
            draft: None,
            lone_id: None,
            labels_empty_lists: [false; 2],
            in_place_of_list: [None; 2],
            found: Vec::new(),
        }
    }

    pub fn parts<'t>(&self, line: &Line<'t>) -> Parts<'t> {
        // Apart from any node, `-> node 3` points at the current node and is no link.
        let is_apart =
            |draft: &Draft| draft.rows_before_links.is_some() && line.number > draft.last_line + 1;
        if line.tokens.first().is_some_and(Token::is_arrow)
            && self.draft.as_ref().is_none_or(is_apart)
            && let Some(heading) =
                heading::find(&line.tokens).filter(|found| found.strength == Strength::Named)
        {
            return Parts::split(line, self.sides, Some(heading), None);
        }
        Parts::of(line, self.sides, |heading| self.may_start_node(heading))
    }

    /// A bare number in a node that still lacks its board or links is a coordinate or a remark.
    fn may_start_node(&self, heading: &Heading) -> bool {
        let Some(draft) = self
            .draft
            .as_ref()
            .filter(|_| heading.strength == Strength::Bare)
        else {
            return true;
        };
        let is_under_way = draft.heading.strength == Strength::Named
            || !draft.rows.is_empty()
            || draft.stands_alone && draft.heading.strength == Strength::Bare;
        let lacks_board = || draft.grid(self.sides).is_none();
        draft.stray.is_some() || !is_under_way || !lacks_board()
    }

    pub fn read(&mut self, line: &Line, parts: Parts) -> Result<(), Snag> {
        self.settle_lone_id(line, &parts)?;
        if self.continue_list(line, &parts) {
            return Ok(());
        }
        if let Some(heading) = parts.heading {
            let is_repeated = |draft: &Draft| {
                draft.heading.id == heading.id
                    && parts.links.is_some()
                    && parts.row.is_none()
                    && draft.grid(self.sides).is_some()
            };
            if !self.draft.as_ref().is_some_and(is_repeated) {
                self.close()?;
                let stands_alone = parts.row.as_ref().is_none_or(Row::is_plain)
                    || parts.has_whole_board(self.sides);
                self.draft = Some(Draft::new(heading, line.number, stands_alone));
            }
        }
        match &mut self.draft {
            Some(draft) => draft.add(line, parts),
            None if parts.links.is_some_and(|links| links.explicit) => Err((
                line.number,
                "it lists links, but no node id such as `node 3` comes before it".into(),
            )),
            None => Ok(()),
        }
    }

    /// Takes a line of nothing but ids as more of the list above it.
    fn continue_list(&mut self, line: &Line, parts: &Parts) -> bool {
        let Some(draft) = &mut self.draft else {
            return false;
        };
        let Some((direction, label_stood_alone)) = draft.open_list else {
            return false;
        };
        let (ids, length) = links::list(&line.tokens);
        let numbers_columns = ids.len() > 1
            && self.sides.contains(&ids.len())
            && ids.iter().copied().eq(0..ids.len() as u64);
        match (&ids[..], parts.heading) {
            _ if length < line.tokens.len() || numbers_columns || parts.row.is_some() => {
                return false;
            }
            ([], _) => return false,
            ([_], Some(_)) if !label_stood_alone => return false,
            ([_], Some(heading)) => self.lone_id = Some((line.number, heading)),
            _ => draft.lists[direction as usize].extend(ids),
        }
        true
    }

    fn settle_lone_id(&mut self, next: &Line, parts: &Parts) -> Result<(), Snag> {
        let is_decoration = !next.tokens.is_empty() && next.tokens.iter().all(Token::is_mark);
        let is_of_a_board = parts.row.is_some()
            || is_decoration
            || next.text.contains("board")
            || !parts.claims().is_empty()
            || next.tokens.iter().all(|token| token.is("x o")) && !next.text.is_empty();
        let numbers_columns = next.tokens.len() > 1
            && (0..)
                .zip(&next.tokens)
                .all(|(column, token)| token.number() == Some(column));
        let is_new_node = parts.heading.is_some() && parts.row.as_ref().is_none_or(Row::is_plain);
        let starts_node =
            (is_of_a_board && !is_new_node || numbers_columns) && parts.links.is_none();
        if let Some((line, heading)) = self.lone_id.take_if(|_| starts_node) {
            self.close()?;
            self.draft = Some(Draft::new(heading, line, true));
        }
        self.take_lone_id_as_link();
        Ok(())
    }

    fn take_lone_id_as_link(&mut self) {
        if let (Some((_, heading)), Some(draft)) = (self.lone_id.take(), &mut self.draft)
            && let Some((direction, _)) = draft.open_list
        {
            draft.lists[direction as usize].push(heading.id);
        }
    }

    /// A list may be left out when it is empty, but not by a program that prints empty ones elsewhere
    /// and something else here.
    fn note_lists(&mut self, draft: &Draft) -> Result<(), Snag> {
        for way in 0..2 {
            self.labels_empty_lists[way] |= draft.labels[way] && draft.lists[way].is_empty();
            let stray = draft
                .stray
                .filter(|&line| !draft.labels[way] && line == draft.last_line + 1);
            self.in_place_of_list[way] = self.in_place_of_list[way].or(stray);
            if let Some(line) = self.in_place_of_list[way].filter(|_| self.labels_empty_lists[way])
            {
                return Err((
                    line,
                    "it stands where other nodes have a list of links".into(),
                ));
            }
        }
        Ok(())
    }

    /// Ends the node that is being read, if there is one.
    pub fn close(&mut self) -> Result<(), Snag> {
        self.take_lone_id_as_link();
        let Some(draft) = self.draft.take() else {
            return Ok(());
        };
        let has_links = draft.rows_before_links.is_some();
        // Without links, a number and a board are more often an echo than a node.
        if !has_links && (draft.heading.strength == Strength::Mentioned || !draft.stands_alone) {
            return Ok(());
        }
        match draft.grid(self.sides).cloned() {
            Some(grid) => {
                self.note_lists(&draft)?;
                self.found.push(draft.into_node(grid));
            }
            None if has_links
                && (draft.heading.strength == Strength::Named || !draft.rows.is_empty()) =>
            {
                let side = self
                    .sides
                    .last()
                    .map_or("a".into(), |side| format!("a {side}x{side}"));
                return Err((
                    draft.line,
                    format!("node {} is not followed by {side} board", draft.heading.id),
                ));
            }
            None => {}
        }
        Ok(())
    }
}
