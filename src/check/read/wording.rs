//! How a program words a result: the phrases that it prints for one outcome and for no other.
//!
//! The probes show which phrases those are, but never what they mean. That is told by the side they name.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::claims::{self, Claim};
use super::words::{Cut, Kind, Token, tokens};
use crate::game::{Outcome, Side};

const LONGEST_PHRASE: usize = 6;
/// Parts of words for winning and for losing.
const WINNING: &str = "win won victor row line beat gewinn gewonn sieg gagn vainq gana ganh venc vinc vint \
                       zwyci wygr vyhr vítěz побед выигр перемо 胜 勝 赢 승";
const LOSING: &str =
    "lose lost loser defeated verlier verlor perd pierd przegr prohr проигр 输 败 負 敗 패";
const STATUS: &str = "result outcome status winner";

/// The wordings of a `--words` file.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    x_wins: Vec<String>,
    o_wins: Vec<String>,
    draw: Vec<String>,
    links_from: Vec<String>,
    links_to: Vec<String>,
}

impl Words {
    /// Which of `lists` has the longest phrase that stands in `line`.
    fn longest(line: &str, lists: &[&Vec<String>]) -> Option<usize> {
        let phrases = (0..)
            .zip(lists)
            .flat_map(|(at, list)| list.iter().map(move |phrase| (words(phrase), at)));
        let found = phrases.filter(|(phrase, _)| contains(&words(line), phrase));
        found
            .max_by_key(|(phrase, _)| phrase.len())
            .map(|(_, at)| at)
    }

    pub(super) fn link(&self, label: &str) -> Option<usize> {
        Self::longest(label, &[&self.links_from, &self.links_to])
    }
}

/// The list of a `--words` file for `outcome`, where `x` is the side that plays x.
pub fn key(outcome: Outcome, x: Side) -> &'static str {
    match outcome {
        Outcome::Win(side) if side == x => "x_wins",
        Outcome::Win(_) => "o_wins",
        Outcome::Draw => "draw",
    }
}

/// A line of a `--words` file.
pub fn entry(key: &str, phrase: &str) -> String {
    format!("{key} = [{}]", toml::Value::from(words(phrase).join(" ")))
}

/// What a program printed for one node or one game.
pub struct Sample {
    pub outcome: Option<Outcome>,
    pub turn: Side,
    pub lines: Vec<String>,
}

#[derive(Clone)]
pub struct Wording {
    pub words: Words,
    /// The side that plays x.
    pub x: Side,
    pub is_learned: bool,
    phrases: Vec<Phrase>,
    /// The words of unfinished games.
    familiar: HashSet<String>,
    /// Whether English and German, as [`claims`] reads them, said nothing false in the probes.
    trusts_results: bool,
    trusts_turns: bool,
}

#[derive(Clone)]
struct Phrase {
    words: Vec<String>,
    /// The outcome of the games that it was printed for, and what it says if that is known.
    outcome: Outcome,
    claim: Option<Claim>,
}

pub struct Heard {
    pub claims: Vec<Claim>,
    /// Words that may be a result.
    pub unknown: Option<String>,
}

/// A line without its case and its punctuation, and with `#` for each number that is no player's.
fn words(line: &str) -> Vec<String> {
    let line = line.to_lowercase();
    let word = |token: Token| match token.kind {
        Kind::Number | Kind::Fraction if !token.is("0 1 2") => Some("#".to_owned()),
        Kind::Arrow => None,
        _ => (!token.is(", . : ; ! ? \" ' ( ) [ ] { } | _ < > ¡ „ “ ” « »"))
            .then(|| token.text.to_owned()),
    };
    tokens(&line, 0, Cut::Words)
        .into_iter()
        .filter_map(word)
        .collect()
}

/// A lone mark is a phrase only on a line of its own.
fn contains(line: &[String], phrase: &[String]) -> bool {
    match phrase {
        [] => false,
        _ if !phrase.iter().any(|word| is_word(word)) => line == phrase,
        _ => line.windows(phrase.len()).any(|words| words == phrase),
    }
}

fn is_word(word: &str) -> bool {
    !["x", "o"].contains(&word) && word.contains(|c: char| c.is_alphabetic() || !c.is_ascii())
}

/// The words of a line that could tell a result.
fn telling(line: &[String]) -> impl Iterator<Item = &String> {
    let has_status = line
        .iter()
        .any(|word| STATUS.split(' ').any(|status| status == word));
    line.iter()
        .filter(move |word| has_status || word.contains(char::is_alphabetic))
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
    pub fn get_used_to(&mut self, samples: &[Sample], least: usize) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for sample in samples.iter().filter(|sample| sample.outcome.is_none()) {
            let lines: Vec<_> = sample.lines.iter().map(|line| words(line)).collect();
            for word in BTreeSet::from_iter(lines.iter().flat_map(|line| telling(line))) {
                *counts.entry(word.clone()).or_default() += 1;
            }
        }
        self.familiar.extend(
            counts
                .into_iter()
                .filter(|(_, count)| *count >= least)
                .map(|(word, _)| word),
        );
    }

    /// With `is_game`, the samples are whole outputs, in which a short phrase may also occur by chance.
    pub fn learn(&mut self, samples: &[Sample], is_game: bool) {
        self.get_used_to(samples, 1);
        let outcomes = [
            Outcome::Win(Side::First),
            Outcome::Win(Side::Second),
            Outcome::Draw,
        ];
        let found = outcomes.map(|outcome| self.phrase(samples, outcome, is_game));
        let has = |at: usize, number: &str| {
            found[at]
                .as_ref()
                .is_some_and(|found| found.core.iter().any(|word| word == number))
        };
        let counts_from_zero = has(0, "0") && has(1, "1");
        self.phrases = (outcomes.into_iter().zip(&found))
            .filter_map(|(outcome, found)| {
                let found = found.as_ref()?;
                let claim = match outcome {
                    Outcome::Win(_) if counts_from_zero => Some(Claim::Over(outcome)),
                    _ => self.meaning(found, outcome),
                };
                Some(Phrase {
                    words: found.words.clone(),
                    outcome,
                    claim,
                })
            })
            .collect();
        let heard = |sample: &Sample| -> Vec<Claim> {
            let lines = sample
                .lines
                .iter()
                .filter(|line| self.phrases_in(&words(line)).next().is_none());
            lines.flat_map(|line| self.known_claims(line)).collect()
        };
        let (won, open): (Vec<_>, Vec<_>) = samples
            .iter()
            .filter(|sample| sample.outcome != Some(Outcome::Draw))
            .partition(|sample| sample.outcome.is_some());
        let misread = won.iter().filter(|sample| {
            heard(sample)
                .iter()
                .any(|claim| matches!(claim, Claim::Over(said) if Some(*said) != sample.outcome))
        });
        let trusts_results =
            found[0].is_none() || found[1].is_none() || 3 * misread.count() <= won.len();
        let says = |sample: &Sample, turn: Side| heard(sample).contains(&Claim::ToMove(turn));
        self.trusts_turns = open
            .iter()
            .all(|sample| says(sample, sample.turn) && !says(sample, sample.turn.other()));
        (self.trusts_results, self.is_learned) = (trusts_results, true);
    }

    /// The phrase that marks the most samples of `outcome`. A draw may share its words with the wins.
    fn phrase(&self, samples: &[Sample], outcome: Outcome, is_game: bool) -> Option<Found> {
        let lines: Vec<Vec<Vec<String>>> = samples
            .iter()
            .map(|sample| sample.lines.iter().map(|line| words(line)).collect())
            .collect();
        let own = || (0..samples.len()).filter(|&at| samples[at].outcome == Some(outcome));
        let mut phrases: BTreeMap<&[String], (usize, usize)> = BTreeMap::new();
        for (at, (number, line)) in own().flat_map(|at| {
            lines[at]
                .iter()
                .enumerate()
                .rev()
                .take(12)
                .map(move |line| (at, line))
        }) {
            for phrase in (1..=LONGEST_PHRASE).flat_map(|length| line.windows(length)) {
                phrases.entry(phrase).or_insert((at, number));
            }
        }
        let ranked = phrases.into_iter().filter_map(|(phrase, example)| {
            let marks = |&at: &usize| lines[at].iter().any(|line| contains(line, phrase));
            let marked: Vec<Option<Outcome>> = (0..samples.len())
                .filter(marks)
                .map(|at| samples[at].outcome)
                .collect();
            let hits = marked
                .iter()
                .filter(|&&marked| marked == Some(outcome))
                .count();
            let is_shared = hits < marked.len();
            let is_new = phrase
                .iter()
                .any(|word| is_word(word) && !self.familiar.contains(word));
            let is_sign =
                hits >= 2 && !marked.contains(&None) && (!is_shared || outcome == Outcome::Draw);
            let is_lone = phrase.len() == 1 && lines[example.0][example.1].len() == 1;
            (is_sign && (is_new || is_lone || !is_game)).then_some((
                (hits, !is_shared, is_new),
                phrase,
                example,
            ))
        });
        let ranked: Vec<_> = ranked.collect();
        let rank = ranked.iter().map(|(rank, ..)| *rank).max()?;
        let best = || ranked.iter().filter(|(own, ..)| *own == rank);
        let &(_, core, (at, line)) = best().min_by_key(|(_, phrase, _)| phrase.len())?;
        // Without the prompts that may come before it on its line.
        let line = &samples[at].lines[line];
        let starts = line
            .match_indices([':', '?', '>', '.', '!'])
            .map(|(at, _)| at + 1);
        let start = starts
            .rev()
            .find(|&start| contains(&words(&line[start..]), core));
        let sentence = line[start.unwrap_or(0)..].to_owned();
        let around = best().map(|(_, phrase, _)| *phrase);
        let around = around.filter(|phrase| {
            is_game && contains(phrase, core) && contains(&words(&sentence), phrase)
        });
        Some(Found {
            words: around
                .max_by_key(|phrase| phrase.len())
                .unwrap_or(core)
                .to_vec(),
            core: core.to_vec(),
            sentence,
            is_shared: !rank.1,
        })
    }

    /// A phrase means the opposite of its games only if that is plain.
    fn meaning(&self, found: &Found, outcome: Outcome) -> Option<Claim> {
        let sentence = words(&found.sentence);
        let has = |parts: &str| {
            sentence
                .iter()
                .any(|word| parts.split(' ').any(|part| word.contains(part)))
        };
        let mark = |word: &String| {
            ["x", "o"]
                .iter()
                .position(|mark| mark == word)
                .map(|at| [self.x, self.x.other()][at])
        };
        let number = |word: &String| match word.as_str() {
            "0" if self.x == Side::Second => Some(Side::First),
            "1" => Some(Side::First),
            "2" => Some(Side::Second),
            _ => None,
        };
        let marks: Vec<Side> = sentence.iter().filter_map(mark).collect();
        let names_both = marks.contains(&Side::First) && marks.contains(&Side::Second);
        let is_numbered = found
            .core
            .iter()
            .any(|word| is_word(word) && !STATUS.contains(word.as_str()) || word == "winner");
        let named = marks.first().copied().or(found
            .core
            .iter()
            .find_map(number)
            .filter(|_| is_numbered));
        let winner = named.map(|side| {
            if has(LOSING) && !names_both {
                side.other()
            } else {
                side
            }
        });
        let known = self
            .known_claims(&found.sentence)
            .into_iter()
            .find_map(|claim| match claim {
                Claim::Over(said) => Some(said),
                _ => None,
            });
        let said = match (known, outcome) {
            (Some(said), _) if said == outcome || !names_both => said,
            (_, Outcome::Draw) if found.is_shared => return Some(Claim::Ended),
            (_, Outcome::Draw) => Some(outcome).filter(|_| {
                found
                    .core
                    .iter()
                    .any(|word| is_word(word) && !self.familiar.contains(word))
            })?,
            _ => Some(Outcome::Win(winner?))
                .filter(|&said| said == outcome || !names_both && (has(WINNING) || has(LOSING)))?,
        };
        Some(Claim::Over(said))
    }

    fn known_claims(&self, line: &str) -> Vec<Claim> {
        claims::claims(&tokens(&line.to_lowercase(), 0, Cut::Words), self.x)
    }

    fn phrases_in<'a>(&'a self, line: &'a [String]) -> impl Iterator<Item = &'a Phrase> {
        self.phrases
            .iter()
            .filter(|phrase| contains(line, &phrase.words))
    }

    /// Whether the probes showed how the program words this outcome.
    pub fn knows(&self, outcome: Outcome) -> bool {
        self.phrases
            .iter()
            .any(|phrase| phrase.outcome == outcome && phrase.claim.is_some())
    }

    /// What a line says. The last line of a game is no rule and no prompt, so it is always believed.
    pub fn hear(&self, line: &str, is_last: bool) -> Heard {
        let Words {
            x_wins,
            o_wins,
            draw,
            ..
        } = &self.words;
        let outcomes = [
            Outcome::Win(self.x),
            Outcome::Win(self.x.other()),
            Outcome::Draw,
        ];
        if let Some(at) = Words::longest(line, &[x_wins, o_wins, draw]) {
            return Heard {
                claims: vec![Claim::Over(outcomes[at])],
                unknown: None,
            };
        }
        let words = words(line);
        let phrases: Vec<&Phrase> = self.phrases_in(&words).collect();
        let is_learned = phrases
            .iter()
            .any(|phrase| phrase.claim != Some(Claim::Ended));
        let mut claims = self.known_claims(line);
        let says_more =
            claims.is_empty() && telling(&words).any(|word| !self.familiar.contains(word));
        claims.retain(|claim| match claim {
            Claim::ToMove(_) => self.trusts_turns,
            _ => !is_learned && (self.trusts_results || is_last),
        });
        claims.extend(phrases.iter().filter_map(|phrase| phrase.claim));
        let unknown = match phrases.iter().find(|phrase| phrase.claim.is_none()) {
            Some(phrase) => Some(&phrase.words),
            None => Some(&words).filter(|_| says_more && !is_learned),
        };
        Heard {
            claims,
            unknown: unknown.map(|words| words.join(" ")),
        }
    }
}

/// A phrase before its meaning is settled.
struct Found {
    words: Vec<String>,
    /// The shortest part of it that tells the outcome.
    core: Vec<String>,
    sentence: String,
    is_shared: bool,
}
