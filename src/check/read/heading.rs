//! Finds the id that starts a node: `Node #3`, `id=3`, `[3]` or a plain `3`.

use super::words::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// `Node 3`.
    Named,
    /// `current node: 3` or `board 3`, which as often head an echoed board.
    Mentioned,
    /// A number that starts the line.
    Bare,
}

#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub id: u64,
    pub strength: Strength,
    /// How many tokens it takes, with all that comes before it.
    pub length: usize,
}

const NOUNS: &str = "node state vertex id";
const LOOSE_NOUNS: &str = "board position gamestate configuration n";
const FILLERS: &str = "id is number no nr num # : = . _ - [ ( <";

pub fn find(tokens: &[Token]) -> Option<Heading> {
    let (at, number) = tokens
        .iter()
        .enumerate()
        .find(|&(at, token)| token.is_number() && is_id(tokens, at))?;
    let strength = match noun_before(tokens, at) {
        None => Strength::Bare,
        Some(noun) => {
            let qualifier = tokens[..noun]
                .last()
                .filter(|word| word.is_word() && !word.is("the graph game board"));
            if tokens[noun].is(NOUNS) && qualifier.is_none() {
                Strength::Named
            } else {
                Strength::Mentioned
            }
        }
    };
    Some(Heading {
        id: number.number()?,
        strength,
        length: at + 1,
    })
}

fn is_id(tokens: &[Token], at: usize) -> bool {
    let starts_pair = tokens[at + 1..]
        .iter()
        .find(|token| !token.is(","))
        .is_some_and(Token::is_number);
    match noun_before(tokens, at) {
        Some(noun) => tokens[noun].is(NOUNS) || !starts_pair,
        None => !starts_pair && tokens[..at].iter().all(Token::is_mark),
    }
}

fn noun_before(tokens: &[Token], at: usize) -> Option<usize> {
    let fillers = tokens[..at]
        .iter()
        .rev()
        .take(6)
        .take_while(|token| token.is(FILLERS))
        .count();
    ((at - fillers).saturating_sub(1)..at)
        .find(|&noun| tokens[noun].is(NOUNS) || tokens[noun].is(LOOSE_NOUNS))
}
