//! Gathers lines into evaluated moves: a move, then its counts on that line, below it, or in a table.

use std::ops::Range;

use super::counts::{self, Counts, Label};
use super::words::{Line, Token, mentions};
use super::{Choice, Snag};
use crate::game::{Move, Side, Square};

/// Words of lines that repeat what the moves' own lines say.
const SUMMARY: &str = "overall altogether summary";
const ADVICE: &str = "best recommended recommend recommendation suggested";
/// What may stand between a square's two numbers.
const WITHIN_SQUARE: &str = ", ; ] [ | : = col column c j";
const BETWEEN_SQUARES: &str = ") ( ] [ - > , | : = to row r i";
/// Loose moves only improve a message, so few are kept.
const MOST_LOOSE: usize = 10_000;

#[derive(Default)]
pub struct ChoiceReader {
    /// The last move named, which later lines may add counts to.
    pending: Option<Choice>,
    /// Whether an empty line came between that move and its counts, so that the next does not end them.
    is_spaced: bool,
    /// The labels of a table's heading.
    columns: Vec<Label>,
    pub found: Vec<Choice>,
    pub loose: Vec<(usize, Move)>,
}

impl ChoiceReader {
    /// True if the line gave a move counts.
    pub fn read(&mut self, line: &Line) -> Result<bool, Snag> {
        let tokens = &line.tokens[..];
        let named = find_move(tokens, true);
        let is_aside = match &named {
            Some((_, taken)) => mentions(&tokens[..taken.start], ADVICE),
            None => [SUMMARY, ADVICE, "print"]
                .iter()
                .any(|list| mentions(tokens, list)),
        };
        if is_aside {
            self.finish();
            return Ok(false);
        }
        if let Some(choice) = self.table_row(line) {
            self.finish();
            self.found.push(choice);
            return Ok(true);
        }
        let counts = match named {
            Some((chosen, taken)) => {
                let after = counts::read(&tokens[taken.end..]);

                self.finish();
                self.is_spaced = false;
                self.pending = Some(Choice {
                    line: line.number,
                    last_line: line.number,
                    chosen,
                    counts: Vec::new(),
                });
                Some(counts::read(&tokens[..taken.start]))
                    .filter(|before| after.labelled.is_empty() && before.labelled.len() >= 3)
                    .unwrap_or(after)
            }
            None => counts::read(tokens),
        };
        self.add(line, counts)
    }

    fn add(&mut self, line: &Line, counts: Counts) -> Result<bool, Snag> {
        let outcomes: Vec<(Label, String)> = counts
            .labelled
            .into_iter()
            .filter(|(label, _)| *label != Label::Total)
            .collect();
        let is_lone_mark = matches!(&line.tokens[..], [.., mark, tie, count] if mark.is("x o") && tie.is(": =") && count.is_number());
        if !is_lone_mark && !outcomes.iter().any(|(label, _)| label.is_sure()) {
            let headings: Vec<Label> = counts.idle;
            if outcomes.is_empty()
                && counts.bare.is_empty()
                && headings.len() >= 3
                && headings.contains(&Label::Draws)
            {
                self.columns = headings;
            }
            match &self.pending {
                Some(choice) if line.tokens.is_empty() && choice.counts.is_empty() => {
                    self.is_spaced = true
                }
                Some(_) if line.tokens.is_empty() && !self.is_spaced => self.finish(),
                _ => {}
            }
            return Ok(false);
        }
        let Some(choice) = &mut self.pending else {
            return Ok(false);
        };
        let column = |label: Label| {
            label
                .column(Side::First)
                .map(|column| (column, matches!(label, Label::Wins(None) | Label::Losses)))
        };
        let is_known = |label: Label| {
            choice
                .counts
                .iter()
                .any(|(known, _)| column(*known) == column(label))
        };
        let is_sum = line
            .tokens
            .first()
            .is_some_and(|word| word.is("total totals all in"))
            && !choice.counts.is_empty();
        if is_sum || outcomes.iter().any(|(label, _)| is_known(*label)) {
            self.finish();
            return Ok(false);
        }
        if let Some(count) = counts
            .bare
            .first()
            .filter(|_| choice.line == line.number || outcomes.len() > 1)
        {
            let count: String = count.chars().take(40).collect();
            return Err((
                line.number,
                format!("it does not say what the {count} counts"),
            ));
        }
        for (label, count) in outcomes {
            if choice
                .counts
                .iter()
                .any(|(known, _)| column(*known) == column(label))
            {
                return Err((line.number, "it counts one kind of outcome twice".into()));
            }
            choice.counts.push((label, count));
        }
        choice.last_line = line.number;
        Ok(true)
    }

    fn table_row(&self, line: &Line) -> Option<Choice> {
        let tokens = &line.tokens[..];
        let numbers: Vec<usize> = (0..tokens.len())
            .filter(|&at| tokens[at].is_number())
            .collect();
        let first_count = *numbers.get(numbers.len().checked_sub(self.columns.len())?)?;
        let (chosen, taken) = find_move(&tokens[..first_count], false)?;
        if tokens[taken.end..first_count].iter().any(Token::is_number)
            || tokens[taken.end..].iter().any(Token::is_word)
            || mentions(tokens, "move place") && numbers.len() <= 4
        {
            return None;
        }
        let counts = counts::read(&tokens[first_count..]).bare;
        let counts = self.columns.iter().copied().zip(counts).collect();
        Some(Choice {
            line: line.number,
            last_line: line.number,
            chosen,
            counts,
        })
    }

    /// A node has begun, so no count to come belongs to the last move or table.
    pub fn interrupt(&mut self) {
        self.finish();
        self.columns.clear();
    }

    fn finish(&mut self) {
        match self.pending.take() {
            Some(choice) if !choice.counts.is_empty() => self.found.push(choice),
            Some(choice) if self.loose.len() < MOST_LOOSE => {
                self.loose.push((choice.line, choice.chosen))
            }
            _ => {}
        }
    }
}

/// Whether a line that could list links, such as `from (0,0) to (1,2)` or `(1,0) -> 2 draws`, names a move.
pub fn names_a_move(tokens: &[Token]) -> bool {
    find_move(tokens, true).is_some_and(|(_, taken)| {
        let lead = &tokens[..taken.start];
        let is_listed = mentions(lead, ":") || lead.iter().any(Token::is_arrow);
        let is_bracketed = lead.last().is_some_and(|mark| mark.is("("));
        !is_listed && (is_bracketed || !mentions(lead, "from to in out next prev by"))
            || counts::read(&tokens[taken.end..]).labelled.len() >= 2
    })
}

/// The first move in `tokens`, and the tokens it takes. Where counts may follow, a second square
/// must be written like the first.
fn find_move(tokens: &[Token], counts_may_follow: bool) -> Option<(Move, Range<usize>)> {
    let (start, (first, end)) = (0..tokens.len()).find_map(|at| {
        let lead = tokens[..at]
            .iter()
            .rev()
            .take(2)
            .find(|token| !token.is(": ="));
        let is_count = lead
            .is_some_and(|word| word.is("wins draws ties unknown total losses node nodes links"));
        square_at(tokens, at)
            .filter(|_| !is_count)
            .map(|found| (at, found))
    })?;
    let gap = tokens[end..]
        .iter()
        .take_while(|token| token.is(BETWEEN_SQUARES) || token.is_arrow())
        .count();
    let opens = |at: usize| tokens[..at].last().is_some_and(|mark| mark.is("( ["));
    let is_alike = !counts_may_follow
        || opens(start) == opens(end + gap)
            && (!mentions(&tokens[end..end + gap], ": |")
                || mentions(&tokens[end..end + gap], "to"));
    Some(match square_at(tokens, end + gap).filter(|_| is_alike) {
        Some((to, end)) => (
            Move {
                from: Some(first),
                to,
            },
            start..end,
        ),
        None => (
            Move {
                from: None,
                to: first,
            },
            start..end,
        ),
    })
}

/// The square whose row is at `at`, and the token after it.
fn square_at(tokens: &[Token], at: usize) -> Option<(Square, usize)> {
    let row = tokens.get(at)?.number()?;
    let gap = tokens[at + 1..]
        .iter()
        .take(4)
        .take_while(|token| token.is(WITHIN_SQUARE))
        .count();
    let between = &tokens[at + 1..at + 1 + gap];
    // In `option 1: 2 0` the colon ends the numbering.
    if mentions(between, ": =") && !between.iter().any(Token::is_word)
        || mentions(between, "[") && !mentions(between, "]")
    {
        return None;
    }
    Some((
        Square {
            row,
            col: tokens.get(at + 1 + gap)?.number()?,
        },
        at + 2 + gap,
    ))
}
