//! What a line says of the result: by the user's wordings, by the program's own phrases, or in English.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::grammar::{self, Claim, is_refusal};
use super::phrases::{self, Phrase, ResultExample};
use super::sentence::{contains, informative, words};
use super::words_file::Words;
use crate::game::{Outcome, Side};

#[derive(Clone)]
pub struct Wording {
    pub words: Words,
    /// The side that plays x.
    pub x: Side,
    pub is_learned: bool,
    phrases: Vec<Phrase>,
    /// The words of unfinished games.
    familiar: HashSet<String>,
    /// Whether English and German, as [`grammar`] reads them, said nothing false in the probes.
    trusts_results: bool,
    trusts_turns: bool,
}

/// What one line says.
pub struct Statement {
    pub claims: Vec<Claim>,
    /// Words that may be a result.
    pub unknown: Option<String>,
}

impl Wording {
    /// Knows only English, German and `words`.
    pub fn new(words: &Words, x: Side) -> Self {
        Self {
            words: words.clone(),
            x,
            is_learned: false,
            phrases: Vec::new(),
            familiar: ["current", "root"].map(String::from).into(),
            trusts_results: true,
            trusts_turns: true,
        }
    }

    /// Takes as familiar what at least `least` unfinished samples have.
    pub fn add_familiar_words(&mut self, samples: &[ResultExample], least: usize) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for sample in samples.iter().filter(|sample| sample.outcome.is_none()) {
            let lines: Vec<_> = sample.lines.iter().map(|line| words(line)).collect();
            for word in BTreeSet::from_iter(lines.iter().flat_map(|line| informative(line))) {
                *counts.entry(word.clone()).or_default() += 1;
            }
        }
        counts.retain(|_, count| *count >= least);
        self.familiar.extend(counts.into_keys());
    }

    /// With `is_game`, the samples are whole outputs and not nodes.
    pub fn learn(&mut self, samples: &[ResultExample], is_game: bool) {
        self.add_familiar_words(samples, 1);
        self.phrases = phrases::learn(samples, &self.familiar, self.x, is_game);
        self.is_learned = true;
        let mut won = 0;
        let mut misread = 0;
        for sample in samples {
            let lines = sample.lines.iter();
            let others = lines.filter(|line| self.phrases_in(&words(line)).next().is_none());
            let claims = Vec::from_iter(others.flat_map(|line| grammar::claims(line, self.x)));
            match sample.outcome {
                Some(Outcome::Draw) => {}
                Some(win) => {
                    let is_false = |own: &Claim| matches!(own, Claim::Over(said) if *said != win);
                    won += 1;
                    misread += usize::from(claims.iter().any(is_false));
                }
                None => {
                    let says = |turn| claims.contains(&Claim::ToMove(turn));
                    self.trusts_turns &= says(sample.turn) && !says(sample.turn.other());
                }
            }
        }
        self.trusts_results = !self.knows_wins() || 3 * misread <= won;
    }

    fn phrases_in<'a>(&'a self, line: &'a [String]) -> impl Iterator<Item = &'a Phrase> {
        (self.phrases.iter()).filter(|phrase| contains(line, &phrase.words))
    }

    /// What the program's phrase for this outcome says, if the probes showed that.
    fn claim_for(&self, outcome: Outcome) -> Option<Claim> {
        let phrase = self.phrases.iter().find(|own| own.outcome == outcome);
        phrase?.claim
    }

    /// Whether the probes showed how the program words this outcome.
    pub fn knows(&self, outcome: Outcome) -> bool {
        self.claim_for(outcome).is_some()
    }

    pub fn knows_wins(&self) -> bool {
        self.knows(Outcome::Win(Side::First)) && self.knows(Outcome::Win(Side::Second))
    }

    /// Whether the probes showed that the program names the loser as the winner, whoever wins.
    pub fn swaps_winners(&self) -> bool {
        [Side::First, Side::Second].into_iter().all(|side| {
            self.claim_for(Outcome::Win(side)) == Some(Claim::Over(Outcome::Win(side.other())))
        })
    }

    /// What a line says. The last line of a game is no rule and no prompt, so it is always believed.
    pub fn read_line(&self, line: &str, is_last: bool) -> Statement {
        if let Some(outcome) = self.words.outcome(line, self.x) {
            return Statement {
                claims: vec![Claim::Over(outcome)],
                unknown: None,
            };
        }
        let words = words(line);
        let phrases: Vec<&Phrase> = self.phrases_in(&words).collect();
        let is_learned = phrases
            .iter()
            .any(|phrase| phrase.claim != Some(Claim::Ended));
        let mut claims = grammar::claims(line, self.x);
        let says_more = claims.is_empty()
            && !is_refusal(line)
            && informative(&words).any(|word| !self.familiar.contains(word));
        claims.retain(|claim| match claim {
            Claim::ToMove(_) => self.trusts_turns,
            _ => !is_learned && (self.trusts_results || is_last),
        });
        claims.extend(phrases.iter().filter_map(|phrase| phrase.claim));
        let unknown = match phrases.iter().find(|phrase| phrase.claim.is_none()) {
            Some(phrase) => Some(&phrase.words),
            None => Some(&words).filter(|_| says_more && !is_learned),
        };
        Statement {
            claims,
            unknown: unknown.map(|words| words.join(" ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X_WINS: Claim = Claim::Over(Outcome::Win(Side::First));
    const O_WINS: Claim = Claim::Over(Outcome::Win(Side::Second));

    /// Learns from two nodes each of x's win, o's win, a draw and an unfinished game.
    fn learned(lines: [&str; 4]) -> Wording {
        let outcomes = [
            Some(Outcome::Win(Side::First)),
            Some(Outcome::Win(Side::Second)),
            Some(Outcome::Draw),
            None,
        ];
        let examples = (0..8).map(|at| ResultExample {
            outcome: outcomes[at % 4],
            turn: Side::First,
            lines: vec![lines[at % 4].to_owned()],
        });
        let mut wording = Wording::new(&Words::default(), Side::First);
        wording.learn(&Vec::from_iter(examples), false);
        wording
    }

    fn claims_of_first(lines: [&str; 4]) -> Vec<Claim> {
        learned(lines).read_line(lines[0], false).claims
    }

    #[test]
    fn a_phrase_in_any_language_means_the_side_that_it_names() {
        let lines = ["x voitti", "o voitti", "tasapeli", "kesken"];
        assert_eq!(claims_of_first(lines), [X_WINS]);
        let draw = learned(lines).read_line("tasapeli", false);
        assert_eq!(draw.claims, [Claim::Over(Outcome::Draw)]);
    }

    #[test]
    fn swapped_winners_are_wrong_with_a_known_verb_and_unknown_without() {
        assert_eq!(claims_of_first(["o gagne", "x gagne", "nul", ""]), [O_WINS]);
        let unknown =
            learned(["o voitti", "x voitti", "tasapeli", ""]).read_line("o voitti", false);
        assert_eq!(unknown.claims, []);
        assert_eq!(unknown.unknown.as_deref(), Some("o voitti"));
    }

    #[test]
    fn a_phrase_may_name_the_loser() {
        assert_eq!(claims_of_first(["o perd", "x perd", "nul", ""]), [X_WINS]);
    }

    #[test]
    fn players_may_count_from_zero_but_a_code_names_nobody() {
        assert_eq!(
            claims_of_first(["player 0 wins", "player 1 wins", "draw", ""]),
            [X_WINS]
        );
        assert_eq!(claims_of_first(["result: 1", "result: 2", "draw", ""]), []);
    }

    #[test]
    fn words_that_every_finished_game_has_only_say_that_it_ended() {
        let wording = learned(["game over x wins", "game over o wins", "game over", ""]);
        assert_eq!(wording.read_line("game over", false).claims, [Claim::Ended]);
    }

    #[test]
    fn a_turn_is_judged_only_if_the_probes_had_it_right() {
        let turns = |line| learned(["x wins", "o wins", "draw", line]).read_line(line, false);
        assert_eq!(turns("turn: x").claims, [Claim::ToMove(Side::First)]);
        assert_eq!(turns("turn: o").claims, []);
    }
}
