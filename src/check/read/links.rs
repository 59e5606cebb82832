//! Reads lists of links: `has links to:  1 2`, `Parents: [#0]`, `<- 4,7 -> 8`.

use super::words::{Kind, Token, mentions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    From,
    To,
}

const FROM_NOUNS: &str = "parent parents predecessor predecessors pred preds incoming inbound sources backlinks inlinks ancestors";
const TO_NOUNS: &str = "child children kids successor successors succ succs outgoing outbound targets outlinks descendants";
const FROM: &str = "from by in prev previous back backward backwards";
const TO: &str = "to out next forward follow follows following";
const LINK_NOUNS: &str = "link links linked edge edges pointers";
/// The other words of a label.
const FILLERS: &str = "has have is are can be it its this that which the these here no node nodes state states id ids \
                       point points pointed pointing lead leads reached reachable came come comes go goes moves \
                       connects connected other any yet possible";
const NOTHING: &str = "no none nothing nobody nowhere null nil empty root leaf";
const LIST_WORDS: &str = "node nodes state id n and";

/// The lists of one line.
#[derive(Debug)]
pub struct Links {
    /// The first token of the first label.
    pub start: usize,
    /// The token after the last list.
    pub end: usize,
    pub lists: Vec<(Direction, Vec<u64>)>,
    /// The label speaks of links, parents or children, not merely of `to` or `from`.
    pub explicit: bool,
}

/// The first run of lists in `tokens`.
pub fn find(tokens: &[Token]) -> Option<Links> {
    // A line with more candidates than this is prose.
    let mut candidates = (0..tokens.len()).filter(|&at| points(&tokens[at])).take(4);
    candidates.find_map(|at| {
        let in_label = |token: &&Token| is_label_word(token) || token.is("_");
        let start = at - tokens[..at].iter().rev().take_while(in_label).count();
        let mut links = Links {
            start,
            end: start,
            lists: Vec::new(),
            explicit: false,
        };
        while links.take_list(tokens).is_some() {}
        (!links.lists.is_empty()).then_some(links)
    })
}

/// Whether `tokens` could start a label, as `this node has 3` does before `links to`.
pub fn leads_to_a_label(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .all(|token| !token.is_word() || token.is(FILLERS))
}

/// Whether a line in which no label was found still ends in a list of links, as `links: 1 2` does.
pub fn resembles_a_list(tokens: &[Token]) -> bool {
    let Some(colon) = tokens.iter().rposition(|token| token.is(":")) else {
        return false;
    };
    let (label, (ids, length)) = (&tokens[..colon], list(&tokens[colon..]));
    names_links(label)
        && !mentions(label, "graph total number count num")
        && !ids.is_empty()
        && colon + length == tokens.len()
}

fn names_links(label: &[Token]) -> bool {
    [LINK_NOUNS, FROM_NOUNS, TO_NOUNS]
        .iter()
        .any(|list| mentions(label, list))
}

fn points(token: &Token) -> bool {
    token.is_arrow()
        || token.is_word()
            && [FROM_NOUNS, TO_NOUNS, FROM, TO]
                .iter()
                .any(|list| token.is(list))
}

fn is_label_word(token: &Token) -> bool {
    token.is_word() && (points(token) || token.is(LINK_NOUNS) || token.is(FILLERS))
}

impl Links {
    fn take_list(&mut self, tokens: &[Token]) -> Option<()> {
        let label = label(&tokens[self.end..]);
        let direction = direction(label)?;
        let explicit = names_links(label);
        let mut at = self.end + label.len();
        at += count_length(&tokens[at..]);
        let (ids, length) = list(&tokens[at..]);
        let said_so = mentions(&tokens[at..at + length], ": = [ {")
            || mentions(&tokens[at..at + length], NOTHING);
        let next = tokens.get(at + length);
        // `x to move`, `next: o` and `<- current` are not empty lists.
        let has_other_object = next.is_some_and(|next| {
            next.is("current") || next.is("x o") && at + length + 1 == tokens.len()
        });
        if !explicit
            && ids.is_empty()
            && (has_other_object || !said_so && !label.iter().any(Token::is_arrow))
        {
            return None;
        }
        self.end = at + length;
        self.explicit |= explicit;
        self.lists.push((direction, ids));
        Some(())
    }
}

fn label<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    if tokens.first().is_some_and(Token::is_arrow) {
        let is_named = tokens
            .get(1)
            .is_some_and(|next| next.is_word() && points(next));
        return &tokens[..1 + usize::from(is_named)];
    }
    let words = tokens
        .iter()
        .take_while(|token| is_label_word(token) || token.is("_ -"))
        .count();
    &tokens[..words + usize::from(tokens.get(words).is_some_and(Token::is_arrow))]
}

fn direction(label: &[Token]) -> Option<Direction> {
    let towards_this = |word: &str| {
        label
            .windows(2)
            .any(|pair| pair[0].is(word) && pair[1].is("this here it"))
    };
    if mentions(label, FROM_NOUNS) || towards_this("to") {
        Some(Direction::From)
    } else if mentions(label, TO_NOUNS) || towards_this("from") {
        Some(Direction::To)
    } else if mentions(label, FROM) {
        Some(Direction::From)
    } else if mentions(label, TO) {
        Some(Direction::To)
    } else {
        let arrow = label.iter().find(|token| token.is_arrow())?;
        Some(if arrow.kind == Kind::ArrowLeft {
            Direction::From
        } else {
            Direction::To
        })
    }
}

/// The length of a count or gloss before the colon, as in `links to (3):` or `links to (children):`.
fn count_length(tokens: &[Token]) -> usize {
    let Some(colon) = tokens.iter().take(8).position(|token| token.is(":")) else {
        return 0;
    };
    let before = &tokens[..colon];
    let is_gloss = before.first().is_some_and(|token| token.is("("))
        && before.last().is_some_and(|token| token.is(")"));
    let is_count =
        before.iter().filter(|token| token.is_number()).count() <= 1 && !before.iter().any(points);
    if is_gloss || is_count { colon } else { 0 }
}

/// The ids at the start of `tokens`, and how many tokens they take.
pub fn list(tokens: &[Token]) -> (Vec<u64>, usize) {
    let (mut ids, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        if token.is("(") && at > 0 && tokens[at - 1].is_number() {
            // A remark on an id, such as the move that leads there.
            match tokens[at..].iter().take(16).position(|token| token.is(")")) {
                Some(length) => at += length,
                None => break,
            }
        } else if let Some(id) = token.number() {
            ids.push(id);
        } else if !(token.is(": = , ; # [ ] ( ) { } < > | - . /")
            || token.is(LIST_WORDS)
            || token.is(NOTHING))
        {
            break;
        }
        at += 1;
    }
    (ids, at)
}
