//! Finds the phrases that a program prints for one outcome and for no other.
//!
//! The probes show which phrases those are, but never what they mean, or swapped winners would pass.
//! That is told by the side that a phrase names.

use std::collections::{BTreeMap, HashSet};
use std::iter::zip;

use super::grammar::{self, Claim, Evidence};
use super::sentence::{contains, is_word, words};
use crate::game::{Outcome, Side};

const LONGEST_PHRASE: usize = 6;
/// How many lines at the end of a sample are searched.
const LAST_LINES: usize = 12;
const OUTCOMES: [Outcome; 3] = [
    Outcome::Win(Side::First),
    Outcome::Win(Side::Second),
    Outcome::Draw,
];

/// What a program printed for one node or one game.
#[derive(Clone)]
pub struct ResultExample {
    pub outcome: Option<Outcome>,
    pub turn: Side,
    pub lines: Vec<String>,
}

#[derive(Clone)]
pub struct Phrase {
    pub words: Vec<String>,
    /// The outcome of the games that it was printed for, and what it says if that is known.
    pub outcome: Outcome,
    pub claim: Option<Claim>,
}

/// A phrase that marks an outcome, before its meaning is known.
struct Marker<'a> {
    words: &'a [String],
    /// The shortest part of it that tells the outcome.
    core: &'a [String],
    sentence: &'a str,
    /// Whether it is a draw's, and the wins have it too.
    is_shared: bool,
    /// Whether it has a word that no unfinished game had.
    is_new: bool,
}

/// With `is_game`, the samples are whole outputs, in which a short phrase may also occur by chance.
pub fn learn(
    samples: &[ResultExample],
    familiar: &HashSet<String>,
    x: Side,
    is_game: bool,
) -> Vec<Phrase> {
    let lines = |own: &ResultExample| Vec::from_iter(own.lines.iter().map(|line| words(line)));
    let lines = Vec::from_iter(samples.iter().map(lines));
    let markers = OUTCOMES.map(|outcome| markers(samples, &lines, outcome, familiar, is_game));
    let has = |at: usize, number: &str| {
        let mut words = markers[at].iter().flat_map(|marker| marker.core);
        words.any(|word| word == number)
    };
    let counts_from_zero = has(0, "0") && has(1, "1");
    let phrase = |(outcome, markers): (Outcome, &Vec<Marker>)| {
        // `O has won. Sorry, X.` has two markers. The plainer decides, and two as plain must agree.
        let claim = |marker: &Marker| marker.meaning(outcome, x).unzip().0;
        let evidence = |marker: &Marker| marker.meaning(outcome, x).unzip().1;
        let best = markers.iter().rev().max_by_key(|own| evidence(own))?;
        let mut rivals = markers.iter().filter(|own| evidence(own) == evidence(best));
        let claim = match outcome {
            Outcome::Win(_) if counts_from_zero => Some(Claim::Over(outcome)),
            _ if rivals.any(|rival| claim(rival) != claim(best)) => None,
            _ => claim(best),
        };
        Some(Phrase {
            words: best.words.to_vec(),
            outcome,
            claim,
        })
    };
    Vec::from_iter(zip(OUTCOMES, &markers).filter_map(phrase))
}

/// The phrases that mark the most samples of `outcome`, one for each sentence, the shortest first.
fn markers<'a>(
    samples: &'a [ResultExample],
    lines: &'a [Vec<Vec<String>>],
    outcome: Outcome,
    familiar: &HashSet<String>,
    is_game: bool,
) -> Vec<Marker<'a>> {
    let mut examples: BTreeMap<&[String], (&str, bool)> = BTreeMap::new();
    for (sample, lines) in zip(samples, lines).filter(|(own, _)| own.outcome == Some(outcome)) {
        for (text, line) in zip(&sample.lines, lines).rev().take(LAST_LINES) {
            for phrase in (1..=LONGEST_PHRASE).flat_map(|length| line.windows(length)) {
                examples.entry(phrase).or_insert((text, line.len() == 1));
            }
        }
    }
    let is_unfamiliar = |word: &String| is_word(word) && !familiar.contains(word);
    let mut ranked = Vec::new();
    for (phrase, (line, is_lone)) in examples {
        let has_phrase = |lines: &[Vec<String>]| lines.iter().any(|line| contains(line, phrase));
        let marked = zip(samples, lines).filter(|(_, lines)| has_phrase(lines));
        let marked = Vec::from_iter(marked.map(|(sample, _)| sample.outcome));
        let hits = marked.iter().filter(|&&own| own == Some(outcome)).count();
        let is_shared = hits < marked.len();
        let is_new = phrase.iter().any(is_unfamiliar);
        if hits >= 2
            && !marked.contains(&None)
            && (!is_shared || outcome == Outcome::Draw)
            && (is_new || is_lone || !is_game)
        {
            ranked.push(((hits, !is_shared, is_new), phrase, line));
        }
    }
    let best = ranked.iter().map(|(rank, ..)| *rank).max();
    ranked.retain(|(rank, ..)| Some(*rank) == best);
    ranked.sort_by_key(|(_, phrase, _)| phrase.len());
    let mut markers: Vec<Marker> = Vec::new();
    for &((_, is_own, is_new), core, line) in &ranked {
        let sentence = sentence(line, core);
        let said = words(sentence);
        if markers.iter().all(|marker| !contains(&said, marker.core)) {
            let mut around = ranked.iter().map(|(_, phrase, _)| *phrase);
            let longest =
                around.rfind(|own| is_game && contains(own, core) && contains(&said, own));
            markers.push(Marker {
                words: longest.unwrap_or(core),
                core,
                sentence,
                is_shared: !is_own,
                is_new,
            });
        }
    }
    markers
}

/// The part of `line` that holds `core`, without the prompts before it and the sentences behind it.
fn sentence<'a>(line: &'a str, core: &[String]) -> &'a str {
    let holds = |part: &&str| contains(&words(part), core);
    let mut tails = line
        .rmatch_indices([':', '?', '>', '.', '!'])
        .map(|(at, _)| &line[at + 1..]);
    let tail = tails.find(holds).unwrap_or(line);
    let mut heads = tail.match_indices(['.', '!']).map(|(at, _)| &tail[..=at]);
    heads.find(holds).unwrap_or(tail)
}

impl Marker<'_> {
    /// What it says. That can be other than `outcome` only on better evidence than a name.
    fn meaning(&self, outcome: Outcome, x: Side) -> Option<(Claim, Evidence)> {
        let known = grammar::result(self.sentence, self.core, outcome, x);
        match outcome {
            Outcome::Draw if known.is_none() && self.is_shared => {
                Some((Claim::Ended, Evidence::Name))
            }
            Outcome::Draw if known.is_none() && self.is_new => {
                Some((Claim::Over(outcome), Evidence::Name))
            }
            _ => known,
        }
    }
}
