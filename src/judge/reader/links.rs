//! Which list of links is which. What a list holds cannot tell, or swapped lists would pass.

use super::tokens::{Cut, Kind, Token, mentions, tokens};
use super::{FROM, TO, Unclear, Wording, Words};

/// The words of links from other nodes, and of links to other nodes.
const WORDS: [&str; 2] = [
    "from by in prev previous back parent parents predecessor predecessors pred preds incoming inbound \
     sources backlinks inlinks ancestors von eltern vorgänger depuis prédécesseurs desde padres \
     predecesores pais genitori rodzice poprzednicy ouders",
    "to out next forward follow following child children kids successor successors succ succs outgoing \
     outbound targets outlinks descendants nach zu kinder nachfolger vers enfants successeurs hacia hijos \
     sucesores filhos figli dzieci następnicy kinderen",
];

/// What stands before a list on its line.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub tokens: &'a [Token<'a>],
    pub line: usize,
}

impl Label<'_> {
    fn way(&self, wording: &Wording) -> Option<usize> {
        let text = plain_words(self.tokens);
        let tokens = tokens(&text, 0, Cut::Words);
        let arrow = tokens.iter().rfind(|token| token.kind == Kind::Arrow);
        (wording.words.way(&text))
            .or_else(|| ways(&tokens).last())
            .or(arrow.map(|arrow| usize::from(!arrow.text.starts_with(['<', '←']))))
    }
}

/// In lower case, and with `links_to` and `linksTo` as two words.
fn plain_words(tokens: &[Token]) -> String {
    let words = Vec::from_iter(tokens.iter().map(|token| token.text));
    let mut text = String::new();
    for c in words.join(" ").chars() {
        text.extend((c.is_uppercase() && text.ends_with(char::is_lowercase)).then_some(' '));
        text.push(c);
    }
    text.to_lowercase().replace('_', " ")
}

/// Whether a label has a word or an arrow for links.
pub fn names_links(label: &[Token]) -> bool {
    ways(label).next().is_some() || label.iter().any(|token| token.kind == Kind::Arrow)
}

/// The way of each word that has one.
fn ways<'a>(tokens: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
    tokens.iter().enumerate().filter_map(|(at, token)| {
        let before = &tokens[at.saturating_sub(1)..at];
        let after = &tokens[at + 1..tokens.len().min(at + 2)];
        let is_place = |next: &Token| next.is_number() || next.is("one a the progress");
        let is_prose = token.is("in") && after.iter().any(is_place)
            || token.is("to") && mentions(after, "move play");
        let is_turned = token.is("to from") && mentions(after, "this here it me")
            || token.is("by") && mentions(before, "followed succeeded");
        let way = WORDS.iter().position(|words| token.is(words))?;
        (!is_prose).then_some(way ^ usize::from(is_turned))
    })
}

/// Whether the first heading that names both lists names the links from other nodes first.
fn heading_starts_with_from(gaps: &[Vec<Token>]) -> Option<bool> {
    let lines = (gaps.iter()).flat_map(|gap| gap.split(|token| token.kind == Kind::Break));
    let mut headings = lines.filter(|line| !line.iter().any(Token::is_number));
    headings.find_map(|heading| {
        let ways = Vec::from_iter(ways(&tokens(&plain_words(heading), 0, Cut::Words)));
        (ways.contains(&FROM) && ways.contains(&TO)).then(|| ways[0] == FROM)
    })
}

/// Whether the list that holds the parents is labelled as the children, and the other way round.
///
/// Lists in unknown words must come in the order of a table's heading, or else of the handout.
pub fn are_swapped(
    labels: [Option<Label>; 2],
    is_from_first: Option<bool>,
    gaps: &[Vec<Token>],
    wording: &Wording,
) -> Result<bool, Unclear> {
    let ways_said = labels.map(|label| label.and_then(|label| label.way(wording)));
    let heading = heading_starts_with_from(gaps);
    let line = match (ways_said, labels) {
        (_, [None, None]) => return Ok(false),
        ([Some(FROM), Some(TO) | None] | [None, Some(TO)], _) => return Ok(false),
        ([Some(TO), Some(FROM)], _) => return Ok(true),
        ([None, None], _) if heading.is_some() && is_from_first.is_some() => {
            return Ok(heading != is_from_first);
        }
        ([None, None], _) if wording.is_learned && is_from_first == Some(true) => return Ok(false),
        (_, [_, Some(label)] | [Some(label), _]) => label.line,
    };
    let entries = std::iter::zip(["links_from", "links_to"], labels)
        .filter_map(|(key, label)| Some(Words::entry(key, &plain_words(label?.tokens))));
    Err(Unclear {
        line,
        reason: "its label does not say whether these link to the node or from it".into(),
        entries: entries.collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;

    /// Whether the lists are swapped, if the parents have the first label and are printed first.
    fn swapped(heading: &str, labels: [&str; 2]) -> Option<bool> {
        let tokens_of = |text| tokens(text, 1, Cut::Names);
        let labels = labels.map(tokens_of);
        let labels = labels
            .each_ref()
            .map(|tokens| Some(Label { tokens, line: 1 }));
        let wording = Wording::new(&Words::default(), Side::First);
        are_swapped(labels, Some(true), &[tokens_of(heading)], &wording).ok()
    }

    #[test]
    fn a_word_or_an_arrow_says_which_list_is_which() {
        for [from, to] in [
            ["linksFrom", "links_to"],
            ["Eltern:", "Kinder:"],
            ["<-", "->"],
        ] {
            assert_eq!(swapped("", [from, to]), Some(false), "{from}");
            assert_eq!(swapped("", [to, from]), Some(true), "{from}");
        }
    }

    #[test]
    fn the_next_word_can_turn_a_label_round_or_make_it_prose() {
        assert_eq!(
            swapped("", ["links to this node", "followed by"]),
            Some(false)
        );
        assert_eq!(
            swapped("", ["parents", "children in one move"]),
            Some(false)
        );
    }

    #[test]
    fn lists_without_labels_follow_the_heading() {
        assert_eq!(swapped("id parents children", ["|", "|"]), Some(false));
        assert_eq!(swapped("id children parents", ["|", "|"]), Some(true));
        assert_eq!(swapped("", ["ups", "downs"]), None);
    }
}
