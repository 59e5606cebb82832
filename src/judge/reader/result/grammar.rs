//! What a sentence says of the result and of whose turn it is.
//!
//! English and German are read word by word. In other languages only a verb's stem and a name count.

use super::sentence::{STATUS, is_word, words};
use crate::game::{Outcome, Side};
use crate::judge::reader::tokens::{Cut, Token, mentions, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Over(Outcome),
    /// Said of a draw by some programs, and of an unfinished game by others.
    NoWinner,
    /// Said of every finished game, so that alone it means a draw.
    Ended,
    ToMove(Side),
}

/// How much of a sentence is understood, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Name,
    Verb,
    Sentence,
}

// Sheet 10 was set in Zurich, so results are also understood in German.
const WINS: &str = "wins win won victory victorious gewinnt gewonnen siegt";
const WINNER: &str = "winner winning champion gewinner sieger";
const LOSES: &str = "loses lose lost verliert verloren";
pub const DRAW: &str =
    "draw draws drawn tie ties tied stalemate stalemates cat cats unentschieden remis patt";
/// Stems of the words for winning and for losing, in a dozen languages.
pub const WINNING: &str = "win won victor row line beat gewinn gewonn sieg gagn vainq gana ganh venc vinc vint \
                       zwyci wygr vyhr vítěz побед выигр перемо 胜 勝 赢 승";
pub const LOSING: &str =
    "lose lost loser defeated verlier verlor perd pierd przegr prohr проигр 输 败 負 敗 패";
const NOBODY: &str = "no nobody noone neither none without niemand kein keiner keinen";
const DENIALS: &str = "not isn hasn didn doesn cannot nicht";
/// Words of a rule or a wish, as in `if the grid is full, it is a draw`.
const CONDITIONS: &str = "if when whoever who until unless otherwise whether goal must will can could try wer wenn sonst";
/// Parts of what programs say when they refuse a move or a size.
const REFUSALS: &str = "illegal,invalid,not valid,not a valid,not allowed,try again,occupied,already taken,\
                        out of range,out of bounds,off the,too large,too big,ungültig,ungueltig,besetzt,nicht erlaubt";
const SENTENCE_ENDS: &str = ". ! ? >";
/// How far from its verb a sentence is searched, in tokens.
const REACH: usize = 24;

/// The claims of a line, in order. `x` is the side that plays x.
pub fn claims(line: &str, x: Side) -> Vec<Claim> {
    let line = line.to_lowercase();
    let tokens = tokens(&line, 0, Cut::Words);
    let claim = |at: usize| {
        let sentence = Sentence {
            before: since(&tokens[at.saturating_sub(REACH)..at], SENTENCE_ENDS),
            after: &tokens[at + 1..tokens.len().min(at + REACH)],
            x,
        };
        sentence.claim(&tokens[at])
    };
    let words = (0..tokens.len()).filter(|&at| tokens[at].is_word());
    words.filter_map(claim).collect()
}

pub fn is_refusal(line: &str) -> bool {
    let line = line.to_lowercase();
    REFUSALS.split(',').any(|words| line.contains(words))
}

/// The result in a sentence that a program prints for `outcome`. `core` is the part that only this
/// outcome has.
pub fn result(
    sentence: &str,
    core: &[String],
    outcome: Outcome,
    x: Side,
) -> Option<(Claim, Evidence)> {
    let words = words(sentence);
    let marks = Vec::from_iter(words.iter().filter_map(|word| side_of_mark(word, x)));
    let names_both = marks.contains(&Side::First) && marks.contains(&Side::Second);
    let mut known = claims(sentence, x).into_iter();
    let known = known.find(|claim| matches!(claim, Claim::Over(_)));
    if let Some(claim) = known.filter(|&claim| claim == Claim::Over(outcome) || !names_both) {
        return Some((claim, Evidence::Sentence));
    }
    let named = marks.first().copied().or(numbered_player(core, x));
    let named = named.filter(|_| outcome != Outcome::Draw)?;
    let has_stem = |stem: &str| words.iter().any(|word| word.contains(stem));
    let has = |stems: &str| stems.split(' ').any(has_stem);
    let (winner, evidence) = match (has(WINNING), has(LOSING)) {
        (_, true) if !names_both => (named.other(), Evidence::Verb),
        (true, _) if !names_both => (named, Evidence::Verb),
        _ if Outcome::Win(named) == outcome => (named, Evidence::Name),
        _ => return None,
    };
    Some((Claim::Over(Outcome::Win(winner)), evidence))
}

fn side_of_mark(word: &str, x: Side) -> Option<Side> {
    match word {
        "x" => Some(x),
        "o" => Some(x.other()),
        _ => None,
    }
}

/// The player whom a phrase names by a number. The 1 of `result: 1` is a code, and names nobody.
fn numbered_player(phrase: &[String], x: Side) -> Option<Side> {
    let has_noun = phrase
        .iter()
        .any(|word| is_word(word) && !STATUS.contains(&word.as_str()) || word == "winner");
    let side = phrase.iter().find_map(|word| match word.as_str() {
        // A zero for the letter O, which moves first in Sheet 10.
        "0" if x == Side::Second => Some(Side::First),
        "1" => Some(Side::First),
        "2" => Some(Side::Second),
        _ => None,
    });
    side.filter(|_| has_noun)
}

fn since<'a>(tokens: &'a [Token<'a>], marks: &str) -> &'a [Token<'a>] {
    let mut parts = tokens.rsplit(|token| token.is(marks));
    parts.next().unwrap_or_default()
}

/// The surroundings of one word.
struct Sentence<'a> {
    before: &'a [Token<'a>],
    after: &'a [Token<'a>],
    x: Side,
}

impl Sentence<'_> {
    fn claim(&self, word: &Token) -> Option<Claim> {
        if word.is("turn next move play moves plays") {
            return self.turn(word).map(Claim::ToMove);
        }
        let lists = [WINS, WINNER, LOSES, DRAW, "result outcome"];
        if !lists.iter().any(|list| word.is(list)) {
            return None;
        }
        let clause = self.clause();
        let answer = self.after.iter().find(|token| !token.is(": = ? is"));
        if mentions(since(self.before, ":"), CONDITIONS)
            || mentions(self.rest(), "if when yet")
            || mentions(clause, DENIALS)
            || answer.is_some_and(|answer| answer.is("no false 0"))
        {
            return None;
        }
        let won = |side| Claim::Over(Outcome::Win(side));
        let previous = self.before.last();
        if word.is(DRAW) {
            let is_other = answer.is_some_and(|next| next.is("the board your a"))
                || previous.is_some_and(|word| word.is("no or to"));
            (!is_other).then_some(Claim::Over(Outcome::Draw))
        } else if word.is("result outcome") {
            let words = self.rest().iter().filter(|token| token.is_word()).count();
            self.side_after().filter(|_| words == 1).map(won)
        } else if mentions(clause, NOBODY) || answer.is_some_and(|answer| answer.is(NOBODY)) {
            Some(Claim::NoWinner)
        } else if word.is(LOSES) {
            self.side_before().map(|side| won(side.other()))
        } else if word.is(WINNER) || answer.is_some_and(|next| next.is("by")) {
            self.side_after().or(self.side_before()).map(won)
        } else if previous.is_some_and(|word| word.is("to row line")) {
            None
        } else {
            self.side_before().or(self.side_after()).map(won)
        }
    }

    fn turn(&self, word: &Token) -> Option<Side> {
        let clause = self.clause();
        let follows_to = clause.last().is_some_and(|token| token.is("to"));
        if mentions(clause, "last previous not") || !(word.is("turn next") || follows_to) {
            return None;
        }
        self.side_before().or(self.side_after())
    }

    fn clause(&self) -> &[Token<'_>] {
        since(self.before, ": , ; |")
    }

    /// The words that follow, up to the end of the clause. Dots may come first: `the winner is... O`.
    fn rest(&self) -> &[Token<'_>] {
        let start = self.after.iter().position(|token| {
            token.is_word() && !token.is("is") || token.is_number() || token.is(", ; ) |")
        });
        let leads_in = |start: &usize| {
            let skipped = &self.after[..*start];
            mentions(skipped, "is") || !mentions(skipped, ". !")
        };
        let rest = &self.after[start.filter(leads_in).unwrap_or(self.after.len())..];
        let mut clauses = rest.split(|token| token.is(". ! ? , ; |"));
        clauses.next().unwrap_or_default()
    }

    fn side_before(&self) -> Option<Side> {
        let reach = match mentions(self.clause(), "you du sie") {
            true => self.before,
            false => self.clause(),
        };
        let mut sides = (0..reach.len()).filter_map(|at| self.side_at(reach, at));
        sides.next_back()
    }

    fn side_after(&self) -> Option<Side> {
        let rest = self.rest();
        // In `player 1 (x)` the mark is surer than the number.
        let mark = rest.iter().find_map(|own| side_of_mark(own.text, self.x));
        mark.or_else(|| (0..rest.len()).find_map(|at| self.side_at(rest, at)))
    }

    fn side_at(&self, tokens: &[Token], at: usize) -> Option<Side> {
        let is_player = |at: usize| tokens.get(at).is_some_and(|own| own.is("player spieler p"));
        let numbered = is_player(at.wrapping_sub(1));
        let ranked = is_player(at + 1);
        match tokens[at].text {
            "crosses" => Some(self.x),
            "noughts" => Some(self.x.other()),
            "1" | "one" if numbered => Some(Side::First),
            "2" | "two" if numbered => Some(Side::Second),
            "first" | "erste" if ranked => Some(Side::First),
            "second" | "zweite" if ranked => Some(Side::Second),
            word => side_of_mark(word, self.x),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X_WINS: Claim = Claim::Over(Outcome::Win(Side::First));

    fn assert_claims(lines: &[&str], expected: &[Claim]) {
        for line in lines {
            assert_eq!(claims(line, Side::First), expected, "{line}");
        }
    }

    #[test]
    fn the_winner_stands_before_a_verb_and_after_a_noun() {
        assert_claims(
            &["X has won", "won by x", "The winner is... X!", "result: x"],
            &[X_WINS],
        );
        assert_claims(
            &["Spieler X hat gewonnen", "Well done X, you win"],
            &[X_WINS],
        );
    }

    #[test]
    fn a_loser_names_the_other_side() {
        assert_claims(&["o loses"], &[X_WINS]);
    }

    #[test]
    fn a_player_may_be_numbered_but_a_mark_is_surer() {
        assert_claims(
            &[
                "Player 1 wins",
                "the first player won",
                "Winner: player 2 (x)",
            ],
            &[X_WINS],
        );
    }

    #[test]
    fn a_rule_or_a_denial_is_no_result() {
        assert_claims(
            &[
                "If the grid is full, it is a draw",
                "x has not won",
                "no winner yet",
            ],
            &[],
        );
        assert_claims(&["x wins: false", "x needs three to win"], &[]);
    }

    #[test]
    fn to_draw_a_mark_is_no_draw() {
        assert_claims(&["Draw your mark", "Where to draw?"], &[]);
        assert_claims(&["It's a tie"], &[Claim::Over(Outcome::Draw)]);
    }

    #[test]
    fn no_winner_is_not_yet_a_draw() {
        assert_claims(&["Nobody wins", "winner: none"], &[Claim::NoWinner]);
    }

    #[test]
    fn a_turn_is_the_next_move_and_not_the_last() {
        assert_claims(&["o to move", "turn: o"], &[Claim::ToMove(Side::Second)]);
        assert_claims(&["last turn: o", "move: o"], &[]);
    }
}
