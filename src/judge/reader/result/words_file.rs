//! The `--words` file, in which a user says what a program's own phrases mean.

use super::sentence::{contains, words};
use crate::game::{Outcome, Side};
use crate::judge::reader::{FROM, TO};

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
    /// The outcome that `line` names, where `x` is the side that plays x.
    pub fn outcome(&self, line: &str, x: Side) -> Option<Outcome> {
        let lists = [
            (&self.x_wins, Outcome::Win(x)),
            (&self.o_wins, Outcome::Win(x.other())),
            (&self.draw, Outcome::Draw),
        ];
        longest_match(line, &lists)
    }

    /// Which of the two lists `label` names.
    pub fn way(&self, label: &str) -> Option<usize> {
        longest_match(label, &[(&self.links_from, FROM), (&self.links_to, TO)])
    }

    /// A line for the file.
    pub fn entry(key: &str, phrase: &str) -> String {
        format!("{key} = [{}]", toml::Value::from(words(phrase).join(" ")))
    }

    pub fn entry_for(outcome: Outcome, x: Side, phrase: &str) -> String {
        let key = match outcome {
            Outcome::Win(side) if side == x => "x_wins",
            Outcome::Win(_) => "o_wins",
            Outcome::Draw => "draw",
        };
        Self::entry(key, phrase)
    }
}

/// The meaning of the longest phrase that stands in `line`.
fn longest_match<T: Copy>(line: &str, lists: &[(&Vec<String>, T)]) -> Option<T> {
    lists
        .iter()
        .flat_map(|&(list, meaning)| list.iter().map(move |phrase| (words(phrase), meaning)))
        .filter(|(phrase, _)| contains(&words(line), phrase))
        .max_by_key(|(phrase, _)| phrase.len())
        .map(|(_, meaning)| meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_phrase_decides_whatever_its_case_and_punctuation() {
        let words: Words = toml::from_str("x_wins = ['blue']\no_wins = ['blue gives up']").unwrap();
        let outcome = |line| words.outcome(line, Side::First);
        assert_eq!(outcome("BLUE!"), Some(Outcome::Win(Side::First)));
        assert_eq!(outcome("Blue: gives up."), Some(Outcome::Win(Side::Second)));
        assert_eq!(outcome("blueberry"), None);
    }
}
