//! What the Sheet 10 program says. A pasted transcript has these phrases among its numbers.

use std::io;

use crate::game::{Outcome, Side};
use crate::script::word::Word;
use crate::script::words::Words;

pub const QUESTIONS: [&str; 3] = [
    "How many rows?",
    "How many columns?",
    "How many in line to win?",
];

/// The most words in a phrase.
const MAX_WORDS: usize = 6;

/// The one line that a game prints.
pub fn result_line(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Side::First)) => "The winner is O.",
        Some(Outcome::Win(Side::Second)) => "The winner is X.",
        Some(Outcome::Draw) => "The game is a draw.",
        None => "The game is not over.",
    }
}

pub(in crate::script) fn starts_with_question(line: &[Word]) -> bool {
    QUESTIONS
        .iter()
        .any(|question| length_at(line, question).is_some())
}

/// Consumes the question or result that comes next, if one does.
pub(in crate::script) fn skip(words: &mut Words) -> io::Result<bool> {
    let line = words.peek_line(MAX_WORDS)?;
    let wins = [Side::First, Side::Second].map(|side| Some(Outcome::Win(side)));
    let results = wins
        .into_iter()
        .chain([Some(Outcome::Draw), None])
        .map(result_line);
    let length = QUESTIONS
        .into_iter()
        .chain(results)
        .find_map(|phrase| length_at(&line, phrase));
    Ok(words.take_several(length.unwrap_or(0))?.is_some())
}

/// How many words `phrase` takes at the start of `line`, in any letter case and punctuation.
fn length_at(line: &[Word], phrase: &str) -> Option<usize> {
    let bare = |text: &str| text.trim_end_matches(['?', '.', ':', '!']).len();
    let mut length = 0;
    for expected in phrase.split(' ') {
        let found = line.get(length)?.text();
        if !found[..bare(found)].eq_ignore_ascii_case(&expected[..bare(expected)]) {
            return None;
        }
        length += 1;
    }
    Some(length)
}
