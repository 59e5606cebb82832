//! Pairs counts with their labels: `x wins 1`, `2 draws`, `wins for o: 0`, `W/L/D 1/0/2`.

use crate::game::Side;
use crate::judge::reader::result::grammar::DRAW;
use crate::judge::reader::tokens::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A side's wins, or the mover's.
    Wins(Option<Side>),
    /// The mover's losses.
    Losses,
    Draws,
    Unknown,
    /// A bare `x` or `o`, which counts wins only among other labels.
    Mark(Side),
    /// A sum, which is not judged.
    Total,
    /// A column that the probes showed to stand here when this side is to move.
    Learned(Side, usize),
}

impl Label {
    /// Its place among x wins, o wins, draws and unknown.
    pub fn column(self, mover: Side) -> Option<usize> {
        match self {
            Self::Wins(side) => Some(side.unwrap_or(mover) as usize),
            Self::Mark(side) => Some(side as usize),
            Self::Losses => Some(mover.other() as usize),
            Self::Draws => Some(2),
            Self::Unknown => Some(3),
            Self::Total => None,
            Self::Learned(side, column) => (side == mover).then_some(column),
        }
    }

    /// Whether it counts from the mover's view.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Wins(None) | Self::Losses)
    }

    /// Whether the label surely speaks of outcomes.
    pub fn is_sure(self) -> bool {
        !matches!(self, Self::Mark(_) | Self::Total)
    }

    fn of(token: &Token, previous: Option<&Token>) -> Option<Self> {
        let denied = previous.is_some_and(|word| word.is("not non no"));
        Some(match token.text {
            "x" => Self::Mark(Side::First),
            "o" => Self::Mark(Side::Second),
            "?" if previous.is_some_and(|word| word.is_word() && word.touches(token)) => {
                return None;
            }
            _ if token.is("win wins won winning victory victories w") => Self::Wins(None),
            _ if token.is("loss losses lose loses lost losing defeats l") => Self::Losses,
            _ if token.is(DRAW) || token.is("d") => Self::Draws,
            _ if token.is(UNKNOWN) => Self::Unknown,
            _ if denied
                && token.is("finished terminal over decided known expanded explored final") =>
            {
                Self::Unknown
            }
            _ if token.is(TOTAL) => Self::Total,
            _ => return None,
        })
    }

    /// The label that two neighbouring words make together, as `x` and `wins` do.
    fn joined(self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::Total, label) | (label, Self::Total) => Some(label),
            (Self::Mark(side), Self::Wins(None)) | (Self::Wins(None), Self::Mark(side)) => {
                Some(Self::Wins(Some(side)))
            }
            (Self::Mark(side), Self::Losses) | (Self::Losses, Self::Mark(side)) => {
                Some(Self::Wins(Some(side.other())))
            }
            (Self::Unknown, Self::Unknown) | (Self::Draws, Self::Draws) => Some(self),
            _ => None,
        }
    }
}

const UNKNOWN: &str = "unknown unknowns unk unfinished undecided undetermined unresolved unexplored unexpanded \
                       incomplete inconclusive indeterminate uncertain nonterminal open ongoing pending progress still continuing other u ?";
const TOTAL: &str = "total terminal outcome outcomes path paths state states ending endings games leaves results possibilities";
/// A number after one of these is not a count.
const NOT_COUNTED: &str = "node id # player depth within score value of no";
const SMALL_NUMBERS: [&str; 10] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Atom<'a> {
    Label(Label),
    Count(&'a str),
    /// A colon, which ties a label to the count after it and never to the one before.
    Tie,
}

/// The counts of a line.
#[derive(Debug, Default)]
pub struct Counts {
    pub labelled: Vec<(Label, String)>,
    /// Those that found no label.
    pub bare: Vec<String>,
    /// The labels that found no count.
    pub unused: Vec<Label>,
}

pub fn read(tokens: &[Token]) -> Counts {
    let clauses = clauses(tokens);
    let mut counts = Counts::default();
    // `x/o/draw: 1/0/2` gives all its labels first.
    let mut atoms = clauses.concat();
    atoms.retain(|atom| *atom != Atom::Tie);
    let (labels, numbers) = atoms.split_at(atoms.len() / 2);
    let pair = |(label, number): (&Atom, &Atom)| match (*label, *number) {
        (Atom::Label(label), Atom::Count(count)) => Some((label, decimal(count))),
        _ => None,
    };
    if labels.len() >= 3
        && labels.len() == numbers.len()
        && let Some(labelled) = labels.iter().zip(numbers).map(pair).collect()
    {
        return Counts { labelled, ..counts };
    }
    clauses.iter().for_each(|clause| counts.pair_up(clause));
    counts
}

impl Counts {
    /// Whether the line labels the columns of a table.
    pub fn is_heading(&self) -> bool {
        let has_count = !self.labelled.is_empty() || !self.bare.is_empty();
        !has_count && self.unused.len() >= 3 && self.unused.contains(&Label::Draws)
    }

    fn pair_up(&mut self, mut atoms: &[Atom]) {
        let count = |test: fn(&Atom) -> bool| atoms.iter().filter(|atom| test(atom)).count();
        let numbers = count(|atom| matches!(atom, Atom::Count(_)));
        let has_spare_label = numbers > 0 && count(|atom| matches!(atom, Atom::Label(_))) > numbers;
        // In `for x: 1 draw` and `outcomes: 1 draw` the first label only introduces the rest.
        if let [Atom::Label(first), .., Atom::Label(last)] = atoms
            && has_spare_label
            && !first.is_sure()
            && last.is_sure()
        {
            if let (Label::Mark(side), Label::Wins(None), [_, Atom::Tie, Atom::Count(count), _]) =
                (first, last, atoms)
            {
                let label = Label::Wins(Some(*side));
                return self.labelled.push((label, decimal(count)));
            }
            atoms = &atoms[1..];
        }
        loop {
            atoms = match atoms {
                [Atom::Label(label), Atom::Tie, Atom::Count(count), rest @ ..]
                | [Atom::Label(label), Atom::Count(count), rest @ ..]
                | [Atom::Count(count), Atom::Label(label), rest @ ..] => {
                    self.labelled.push((*label, decimal(count)));
                    rest
                }
                [first, rest @ ..] => {
                    match *first {
                        Atom::Label(label) => self.unused.push(label),
                        Atom::Count(count) => self.bare.push(decimal(count)),
                        Atom::Tie => {}
                    }
                    rest
                }
                [] => return,
            };
        }
    }
}

pub fn decimal(count: &str) -> String {
    match count.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits => digits.to_owned(),
    }
}

fn clauses<'a>(tokens: &[Token<'a>]) -> Vec<Vec<Atom<'a>>> {
    let mut clauses = Vec::new();
    let mut clause = Vec::new();
    let mut previous: Option<&Token> = None;
    let is_heading = !tokens.iter().any(Token::is_number);
    for token in tokens {
        if token.is(", ; | / and") {
            clauses.push(std::mem::take(&mut clause));
        } else if token.is(": =") {
            if clause.last().is_some_and(|last| *last != Atom::Tie) {
                clause.push(Atom::Tie);
            }
        } else if let Some(count) = count(token) {
            if !previous.is_some_and(|word| word.is(NOT_COUNTED)) {
                clause.push(Atom::Count(count));
            }
        } else if let Some(label) = Label::of(token, previous) {
            // In a table's heading, `total` is a column of its own.
            let stands_alone =
                is_heading && (token.is("total") || previous.is_some_and(|word| word.is("total")));
            match clause.last_mut().filter(|_| !stands_alone) {
                Some(Atom::Label(last)) if let Some(joined) = last.joined(label) => *last = joined,
                _ => clause.push(Atom::Label(label)),
            }
        }
        if !token.is("- _ : =") {
            previous = Some(token);
        }
    }
    clauses.push(clause);
    clauses
}

pub fn count<'a>(token: &Token<'a>) -> Option<&'a str> {
    let spelt = || {
        (SMALL_NUMBERS.iter().position(|&word| word == token.text))
            .map(|value| &"0123456789"[value..=value])
    };
    token.is_number().then_some(token.text).or_else(spelt)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::reader::tokens::{Cut, tokens};

    /// x's wins, o's wins, draws and unknown outcomes, with x to move.
    fn columns(line: &str) -> String {
        let mut columns = ["-"; 4];
        let counts = read(&tokens(line, 1, Cut::Words));
        for (label, count) in &counts.labelled {
            if let Some(column) = label.column(Side::First) {
                columns[column] = count;
            }
        }
        columns.join(" ")
    }

    #[test]
    fn a_count_stands_on_either_side_of_its_label() {
        assert_eq!(
            columns("wins for o: 02, one draw and 4 not finished"),
            "- 2 1 4"
        );
        assert_eq!(columns("x loses 2"), "- 2 - -");
    }

    #[test]
    fn all_the_labels_may_come_first() {
        assert_eq!(columns("w/l/d: 1/0/2"), "1 0 2 -");
    }

    #[test]
    fn a_first_label_may_only_introduce_the_rest() {
        assert_eq!(columns("outcomes: 1 draw"), "- - 1 -");
        assert_eq!(columns("for o: 3 wins"), "- 3 - -");
    }

    #[test]
    fn an_id_or_a_depth_is_no_count() {
        assert_eq!(columns("node 7 draws within 3 moves: 2"), "- - 2 -");
    }

    #[test]
    fn a_question_mark_is_a_label_only_by_itself() {
        assert_eq!(columns("? 3"), "- - - 3");
        assert_eq!(columns("draws? 3"), "- - 3 -");
    }
}
