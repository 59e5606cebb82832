//! Finds a move in a line: `(1,0)`, `row 1 col 0`, or `(0,0) -> (1,1)`.

use std::ops::Range;

use crate::game::{Move, Square};
use crate::judge::reader::tokens::{Kind, Token, mentions};

/// Words of lines that repeat what the moves' own lines say.
const SUMMARY: &str = "overall altogether summary";
const ADVICE: &str = "best recommended recommend recommendation suggested";
/// What may stand between a square's two numbers.
const WITHIN_SQUARE: &str = ", ; ] [ | : = col column c j";
const BETWEEN_SQUARES: &str = ") ( ] [ - > , | : = to row r i";
/// Two numbers after one of these are no square.
const BEFORE_COUNTS: &str = "wins draws ties unknown total losses node nodes links";

/// Whether a line repeats what the moves' own lines say, or starts the next answer.
pub fn is_summary(tokens: &[Token]) -> bool {
    match find_move(tokens, true) {
        Some((_, taken)) => mentions(&tokens[..taken.start], ADVICE),
        None => [SUMMARY, ADVICE, "print"]
            .iter()
            .any(|list| mentions(tokens, list)),
    }
}

/// The first move in `tokens`, and the tokens it takes. Where counts may follow, a second square
/// must be written like the first.
pub fn find_move(tokens: &[Token], counts_may_follow: bool) -> Option<(Move, Range<usize>)> {
    let (start, (first, end)) = (0..tokens.len()).find_map(|at| {
        let lead = tokens[..at].iter().rev().take(2).find(|own| !own.is(": ="));
        let square = square_at(tokens, at)?;
        (!lead.is_some_and(|word| word.is(BEFORE_COUNTS))).then_some((at, square))
    })?;
    let is_between = |token: &&Token| token.is(BETWEEN_SQUARES) || token.kind == Kind::Arrow;
    let gap = tokens[end..].iter().take_while(is_between).count();
    let between = &tokens[end..end + gap];
    let opens = |at: usize| tokens[..at].last().is_some_and(|mark| mark.is("( ["));
    let is_alike = !counts_may_follow
        || opens(start) == opens(end + gap)
            && (!mentions(between, ": |") || mentions(between, "to"));
    let (from, to, end) = match square_at(tokens, end + gap).filter(|_| is_alike) {
        Some((second, end)) => (Some(first), second, end),
        None => (None, first, end),
    };
    Some((Move { from, to }, start..end))
}

/// The square whose row is at `at`, and the token after it.
fn square_at(tokens: &[Token], at: usize) -> Option<(Square, usize)> {
    let row = tokens.get(at)?.number()?;
    let after = tokens[at + 1..].iter().take(4);
    let gap = after.take_while(|token| token.is(WITHIN_SQUARE)).count();
    let between = &tokens[at + 1..at + 1 + gap];
    // In `option 1: 2 0` the colon ends the numbering.
    if mentions(between, ": =") && !between.iter().any(Token::is_word)
        || mentions(between, "[") && !mentions(between, "]")
    {
        return None;
    }
    let col = tokens.get(at + 1 + gap)?.number()?;
    Some((Square { row, col }, at + 2 + gap))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::reader::tokens::{Cut, tokens};

    /// The rows and columns of the line's move.
    fn numbers(line: &str) -> Vec<usize> {
        let found = find_move(&tokens(line, 1, Cut::Words), true);
        let squares = found
            .iter()
            .flat_map(|(chosen, _)| chosen.from.into_iter().chain([chosen.to]));
        squares
            .flat_map(|square| [square.row, square.col])
            .collect()
    }

    #[test]
    fn a_square_is_two_numbers_side_by_side() {
        for line in ["(2,0)", "[2][0]", "row 2 col 0", "i=2 j=0", "option 1: 2 0"] {
            assert_eq!(numbers(line), [2, 0], "{line}");
        }
    }

    #[test]
    fn counts_and_links_are_no_square() {
        assert!(numbers("wins: 1 2").is_empty());
        assert!(numbers("nodes 1 2").is_empty());
    }

    #[test]
    fn a_second_square_must_be_written_like_the_first() {
        assert_eq!(numbers("(0,0) -> (1,2)"), [0, 0, 1, 2]);
        assert_eq!(numbers("(0,0) 1 2"), [0, 0]);
        assert_eq!(numbers("0 0 : 1 2"), [0, 0]);
    }

    #[test]
    fn advice_before_a_move_makes_it_a_summary() {
        let is_summary = |line| is_summary(&tokens(line, 1, Cut::Words));
        assert!(is_summary("best move: (1,2)") && is_summary("overall: x wins 2"));
        assert!(!is_summary("(1,2): x wins 2 (best)") && !is_summary("summary for (1,2)"));
    }
}
