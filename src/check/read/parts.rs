//! Takes one line apart into a node's id, a row of its board, its links and the words left over.

use super::board::{self, Row};
use super::choices;
use super::claims::{self, Claim};
use super::heading::{self, Heading, Strength};
use super::links::{self, Links};
use super::words::{Line, Token, mentions};
use crate::game::Side;

/// A line with one of these words may stand inside a node.
pub const REMARKS: &str = "board grid state node current root leaf depth level ply distance turn move moves player tokens \
                       links edges progress ongoing playing unfinished unknown undecided open none continues";
/// Such a line may be about the result.
pub const RESULT_WORDS: &str = "result outcome status winner game over terminal finished final end";

/// A line taken apart.
pub struct Parts<'a> {
    pub heading: Option<Heading>,
    pub row: Option<Row>,
    pub links: Option<Links>,
    /// What is left over.
    pub words: Vec<Token<'a>>,
    /// The line cannot be part of an evaluation.
    pub is_node_line: bool,
}

impl<'t> Parts<'t> {
    /// `may_start_node` vets a heading.
    pub fn of(line: &Line<'t>, sides: &[usize], may_start_node: impl Fn(&Heading) -> bool) -> Self {
        let tokens = &line.tokens[..];
        let links = links::find(tokens);
        let head = &tokens[..links.as_ref().map_or(tokens.len(), |links| links.start)];
        // In `3 children: 4 5 6` the number is a count.
        let is_count = matches!(head, [only] if only.is_number())
            && links.as_ref().is_some_and(|links| links.explicit);
        let heading = heading::find(head).filter(|found| !is_count && may_start_node(found));
        let parts = Self::split(line, sides, heading, links);
        let Some(links) = &parts.links else {
            return parts;
        };
        let starts_line = |token: &Token| token.start < tokens[links.start].start;
        let lead: Vec<Token> = parts.words.iter().copied().filter(starts_line).collect();
        // A mere `to` or `in` is also found in `x wins in 2` and in `2 lead to 1 draw`.
        let has_heading = parts.heading.is_some_and(|heading| {
            links.explicit || parts.row.is_some() || heading.strength != Strength::Bare
        });
        let is_label =
            links::leads_to_a_label(&lead) && (links.explicit || parts.heading.is_none());
        let is_prose = !(has_heading || is_label || links.explicit && states_result(&lead));
        if is_prose
            || !links.explicit && !parts.has_whole_board(sides) && choices::names_a_move(tokens)
        {
            let heading = heading::find(tokens).filter(|found| may_start_node(found));
            return Self::split(line, sides, heading, None);
        }
        Parts {
            is_node_line: true,
            ..parts
        }
    }

    pub fn split(
        line: &Line<'t>,
        sides: &[usize],
        heading: Option<Heading>,
        links: Option<Links>,
    ) -> Self {
        let tokens = &line.tokens[..];
        let (start, end) = links
            .as_ref()
            .map_or((tokens.len(), tokens.len()), |links| {
                (links.start, links.end)
            });
        let mut words = tokens[heading.map_or(0, |heading| heading.length)..start].to_vec();
        let row = board::find_row(line.text, &words, sides).map(|(row, taken)| {
            words.drain(taken);
            row
        });
        words.extend(&tokens[end..]);
        let parts = Parts {
            heading,
            row,
            links,
            words,
            is_node_line: false,
        };
        Parts {
            is_node_line: heading.is_some() && parts.has_whole_board(sides),
            ..parts
        }
    }

    pub fn has_whole_board(&self, sides: &[usize]) -> bool {
        self.row.as_ref().is_some_and(|row| row.is_whole(sides))
    }

    pub fn claims(&self) -> Vec<Claim> {
        claims::claims(&self.words, Side::First)
    }

    /// Whether the leftover words are decoration, a claim or a remark such as `depth: 2`.
    pub fn is_understood(&self) -> bool {
        let words = &self.words[..];
        let is_figure =
            matches!(words, [.., colon, number] if colon.is(": =") && number.is_number());
        !words.iter().any(Token::is_word)
            || is_figure
            || words.last().is_some_and(|mark| mark.is(":"))
            || mentions(words, REMARKS)
            || mentions(words, RESULT_WORDS)
            || self.row.is_some() && mentions(words, "row")
            || !self.claims().is_empty()
    }
}

fn states_result(words: &[Token]) -> bool {
    claims::claims(words, Side::First)
        .iter()
        .any(|claim| matches!(claim, Claim::Over(_)))
}
