//! A node while its lines are being read.

use std::cell::OnceCell;

use super::board::{self, Row};
use super::claims::{self, Claim};
use super::heading::{Heading, Strength};
use super::links::{self, Direction, Links};
use super::parts::{Parts, REMARKS, RESULT_WORDS};
use super::words::{Line, mentions};
use super::{Node, Snag};
use crate::game::{Grid, Side};

/// More lines than the tallest board has, with its borders.
const MOST_ROWS: usize = 128;

/// A node whose end has not been seen yet.
pub struct Draft {
    pub heading: Heading,
    pub line: usize,
    pub last_line: usize,
    /// Whether the heading has its line to itself.
    pub stands_alone: bool,
    pub rows: Vec<Row>,
    /// How many of the rows came before the first list of links.
    pub rows_before_links: Option<usize>,
    /// Lines of marks and blanks only, as they were printed.
    blank_rows: Vec<String>,
    pub lists: [Vec<u64>; 2],
    /// The board that the rows so far make.
    grid: OnceCell<Option<Grid>>,
    /// Which of the two lists have been labelled.
    pub labels: [bool; 2],
    /// The list that a line of ids would continue, and whether its label stood alone.
    pub open_list: Option<(Direction, bool)>,
    claims: Vec<Claim>,
    late_claims: Vec<Claim>,
    doubt: Option<usize>,
    /// The first line that was not understood. The node ended there, unless more of it follows.
    pub stray: Option<usize>,
}

impl Draft {
    pub fn new(heading: Heading, line: usize, stands_alone: bool) -> Self {
        Self {
            heading,
            line,
            last_line: line,
            stands_alone,
            rows: Vec::new(),
            rows_before_links: None,
            blank_rows: Vec::new(),
            lists: Default::default(),
            labels: [false; 2],
            grid: OnceCell::new(),
            open_list: None,
            claims: Vec::new(),
            late_claims: Vec::new(),
            doubt: None,
            stray: None,
        }
    }

    pub fn add(&mut self, line: &Line, parts: Parts) -> Result<(), Snag> {
        self.open_list = None;
        if let Some(stray) = self.stray {
            return match parts.links {
                Some(links)
                    if links.explicit
                        || self.rows_before_links.is_none()
                            && self.heading.strength == Strength::Named =>
                {
                    Err((
                        stray,
                        format!(
                            "it stands inside node {}, but is no row, result or list of links",
                            self.heading.id
                        ),
                    ))
                }
                _ => Ok(()),
            };
        }
        if parts.links.is_none()
            && self.labels != [true; 2]
            && !self.rows.is_empty()
            && links::resembles_a_list(&line.tokens)
        {
            return Err((
                line.number,
                format!(
                    "it does not say whether these link to node {} or from it",
                    self.heading.id
                ),
            ));
        }
        let is_blank_row = !line.text.is_empty() && line.text.chars().all(|c| " xo".contains(c));
        if is_blank_row && self.blank_rows.len() < MOST_ROWS {
            self.blank_rows.push(line.text.to_owned());
            self.grid.take();
        }
        let claims = parts.claims();
        let is_within = self.rows_before_links.is_none() || line.number == self.last_line + 1;
        if is_within
            && claims.is_empty()
            && (mentions(&parts.words, RESULT_WORDS) || mentions(&parts.words, "x o"))
        {
            self.doubt = self.doubt.or(Some(line.number));
        }
        if parts.links.is_none()
            && line.number != self.line
            && !is_blank_row
            && !parts.is_understood()
        {
            self.stray = Some(line.number);

            return Ok(());
        }
        let new_claims = claims
            .into_iter()
            .filter(|claim| !self.late_claims.contains(claim));
        let new_claims: Vec<Claim> = new_claims.take(8).collect();
        self.late_claims.extend(new_claims);
        if parts.links.is_some() || line.number == self.line {
            self.claims.append(&mut self.late_claims);
            self.last_line = line.number;
        }
        if let Some(row) = parts.row.filter(|_| self.rows.len() < MOST_ROWS) {
            self.rows.push(row);
            self.grid.take();
        }
        parts
            .links
            .map_or(Ok(()), |links| self.add_links(line, links))
    }

    fn add_links(&mut self, line: &Line, links: Links) -> Result<(), Snag> {
        let rest = &line.tokens[links.end..];
        let is_remark = mentions(rest, REMARKS)
            || mentions(rest, RESULT_WORDS)
            || !claims::claims(rest, Side::First).is_empty();
        if let Some(token) = rest.first().filter(|_| !is_remark) {
            let word: String = token.text.chars().take(40).collect();
            return Err((line.number, format!("`{word}` is not a node id")));
        }
        if self.rows_before_links.is_none() {
            self.rows_before_links = Some(self.rows.len());
            self.grid.take();
        }
        for (direction, ids) in links.lists {
            self.open_list = Some((direction, ids.is_empty()));
            self.labels[direction as usize] = true;
            self.lists[direction as usize].extend(ids);
        }
        Ok(())
    }

    pub fn grid(&self, sides: &[usize]) -> Option<&Grid> {
        self.grid.get_or_init(|| self.assemble(sides)).as_ref()
    }

    /// Rows before the links must all be the board's. After them, an echoed board may follow it.
    fn assemble(&self, sides: &[usize]) -> Option<Grid> {
        let (before, after) = self.rows.split_at(self.rows_before_links.unwrap_or(0));
        let earlier = || board::assemble(before, sides);
        let later = || (1..=after.len()).find_map(|count| board::assemble(&after[..count], sides));
        let in_rows = match before {
            [] => later(),
            // More likely a rule under the heading than a whole empty board.
            [only] if only.is_plain() => later().or_else(earlier),
            _ if before.iter().all(Row::is_plain) => earlier().or_else(later),
            _ => earlier(),
        };
        in_rows.or_else(|| {
            board::from_blanks(&self.blank_rows, sides).filter(|grid| grid.rows() >= before.len())
        })
    }

    pub fn into_node(self, grid: Grid) -> Node {
        let [links_from, links_to] = self.lists;
        Node {
            line: self.line,
            last_line: self.last_line,
            id: self.heading.id,
            grid,
            links_from,
            links_to,
            claims: self.claims,
            late_claims: self.late_claims,
            doubt: self.doubt,
        }
    }
}
