//! Compares the moves that a program lists for one `evaluate` with the right ones.

use std::collections::{HashMap, HashSet};

use super::Judged;
use crate::game::{Move, Square};
use crate::judge::check::fault::FaultKind;
use crate::judge::check::reference::{Evaluated, Moves};
use crate::judge::check::verdict::{Finding, excerpt};
use crate::judge::reader::symmetry::Symmetries;
use crate::judge::reader::{Choice, Output};

/// How many lines from the other moves one that was not understood may stand.
const NEAR: usize = 6;

/// What `evaluate` counts. The handout speaks of terminal states, and of paths with an unknown outcome.
#[derive(Clone, Copy)]
enum Count {
    States,
    Paths,
    StatesAndUnknownPaths,
}

const COUNTS: [Count; 3] = [Count::States, Count::Paths, Count::StatesAndUnknownPaths];

impl Count {
    fn of(self, entry: &Evaluated) -> Option<[&str; 4]> {
        let states = entry.states.each_ref().map(String::as_str);
        let paths = || Some(entry.paths.as_ref()?.each_ref().map(String::as_str));
        match self {
            Self::States => Some(states),
            Self::Paths => paths(),
            Self::StatesAndUnknownPaths => Some([states[0], states[1], states[2], paths()?[3]]),
        }
    }
}

/// The choices that the handout leaves open. A program must keep to them within one input.
#[derive(Clone, Copy)]
pub struct Convention {
    count: Count,
    /// Whether the list ends once each class of equivalent moves has one.
    one_for_each_class: bool,
}

impl Convention {
    pub fn all() -> Vec<Self> {
        let with = |one_for_each_class| {
            COUNTS.map(|count| Self {
                count,
                one_for_each_class,
            })
        };
        [with(false), with(true)].concat()
    }
}

/// Moves that a program lists one after another, and the evaluation that they must start with.
pub struct Listing<'a> {
    output: &'a Output,
    run: &'a [Choice],
    expected: &'a Moves,
    legal: HashMap<Move, &'a Evaluated>,
}

impl<'a> Listing<'a> {
    pub fn new(output: &'a Output, run: &'a [Choice], expected: &'a Moves) -> Self {
        let legal = expected.moves.iter().map(|entry| (entry.chosen, entry));
        Self {
            output,
            run,
            expected,
            legal: legal.collect(),
        }
    }

    /// How many moves at the start of the run are right, and whether they are the whole answer.
    pub fn compare(&self, convention: Convention, another_follows: bool) -> (usize, Judged) {
        let Moves {
            moves, turn, grid, ..
        } = self.expected;
        let mut open_classes = HashSet::<_>::from_iter(moves.iter().map(|entry| entry.class));
        let mut listed = HashSet::new();
        let mut fault = None;
        for choice in self.run {
            let may_end = open_classes.is_empty() && another_follows;
            if may_end && convention.one_for_each_class {
                break;
            }
            let is_repeated = listed.contains(&choice.chosen);
            if !is_repeated && self.is_right(choice, choice.chosen, convention.count) {
                open_classes.remove(&self.legal[&choice.chosen].class);
                listed.insert(choice.chosen);
                continue;
            }
            let starts_next = may_end || another_follows && is_repeated;
            fault = (!starts_next).then(|| self.fault(choice, is_repeated, convention.count));
            break;
        }
        let unlisted = moves.iter().find(|own| open_classes.contains(&own.class));
        let Some(fault) = fault.or_else(|| Some(self.missing(unlisted?.chosen))) else {
            return (listed.len(), Ok(()));
        };
        let fault = self.mirrored().unwrap_or(fault);
        (
            listed.len(),
            Err(fault.drawing(format!("{turn} to move"), grid)),
        )
    }

    /// Whether `choice` has the counts of the move `meant`.
    fn is_right(&self, choice: &Choice, meant: Move, count: Count) -> bool {
        let right = self.legal.get(&meant).and_then(|entry| count.of(entry));
        !choice.is_ambiguous && right == Some(choice.counts(self.expected.turn))
    }

    fn fault(&self, choice: &Choice, is_repeated: bool, count: Count) -> Finding {
        let Choice { line, chosen, .. } = choice;
        if let Some(line) = choice.doubt {
            let reason = "it is not clear what each number counts";
            self.output.unreadable(line, reason)
        } else if is_repeated {
            let message = format!("output line {line} lists {chosen} again");
            Finding::differs(FaultKind::RepeatedMove, message)
        } else if let Some(entry) = self.legal.get(chosen) {
            self.wrong_counts(choice, entry, count)
        } else if self.names_moves_otherwise() {
            let reason = "expected a move by its row and column, counted from 0";
            self.output.unreadable(*line, reason)
        } else {
            let turn = self.expected.turn;
            let message = format!("output line {line} lists {chosen}, which {turn} cannot play");
            Finding::differs(FaultKind::IllegalMove, message)
        }
    }

    fn wrong_counts(&self, choice: &Choice, entry: &Evaluated, count: Count) -> Finding {
        let words = |counts: [&str; 4]| {
            let [x, o, draws, unknown] = counts.map(|count| excerpt(count, 45));
            format!("x wins {x}, o wins {o}, draw {draws}, unknown {unknown}")
        };
        let said @ [x, o, draws, unknown] = choice.counts(self.expected.turn);
        let both @ [states, paths] = [Count::States.of(entry), Count::Paths.of(entry)];
        let fault = if both.contains(&Some(said)) {
            FaultKind::StatesAndPathsMixed
        } else if both.contains(&Some([o, x, draws, unknown])) {
            FaultKind::XAndOSwapped
        } else {
            FaultKind::WrongCounts
        };
        let Choice { line, chosen, .. } = choice;
        let said = words(said);
        let right = count.of(entry).or(states).map(words).unwrap_or_default();
        let message = format!("output line {line} gives {chosen} {said}; expected {right}");
        let finding = Finding::differs(fault, message);
        match (states.map(words), paths.map(words)) {
            (Some(states), Some(paths)) if both[0] != both[1] => finding
                .showing(format!("counting states: {states}"))
                .showing(format!("counting paths:  {paths}")),
            _ => finding,
        }
    }

    /// Whether none of the moves is legal, or all are once they count from 0.
    fn names_moves_otherwise(&self) -> bool {
        let is_legal = |choice: &Choice, origin: usize| {
            let Move { from, to } = choice.chosen;
            self.legal.keys().any(|legal| {
                (legal.to.row + origin, legal.to.col + origin) == (to.row, to.col)
                    && legal.from.is_some() == from.is_some()
            })
        };
        self.run.iter().all(|choice| is_legal(choice, 1))
            || !self.run.iter().any(|choice| is_legal(choice, 0))
    }

    /// The move may stand without counts, among others, or in words that we do not know.
    fn missing(&self, chosen: Move) -> Finding {
        let first = self.run.first().map_or(0, |choice| choice.line);
        let last = self.run.last().map_or(0, |choice| choice.last_line);
        let square = [chosen.to.row, chosen.to.col].map(|number| number.to_string());
        let is_read = |line: usize| {
            let holds = |own: &Choice| (own.line..=own.last_line).contains(&line);
            self.output.is_in_node(line)
                || self.run.iter().any(|own| holds(own) && own.doubt.is_none())
        };
        let mentions = |&(line, text): &(usize, &str)| {
            let numbers = text.split(|c: char| !c.is_ascii_digit());
            let numbers = Vec::from_iter(numbers.filter(|digits| !digits.is_empty()));
            numbers.windows(2).any(|pair| pair == square) && !is_read(line)
        };
        let lines = self.output.lines().take(last + NEAR);
        match lines.skip(first.saturating_sub(NEAR + 1)).find(mentions) {
            Some((line, _)) => {
                let reason =
                    format!("it names the move {chosen}, but no counts such as `x wins 2` follow");
                self.output.unreadable(line, reason)
            }
            None => {
                let message = format!("{chosen} is legal but not listed");
                Finding::differs(FaultKind::MissingMove, message)
            }
        }
    }

    /// Recognises a list that is right for a mirror image of the board, as a merged graph may store it.
    fn mirrored(&self) -> Option<Finding> {
        let Moves { moves, variant, .. } = self.expected;
        let run = &self.run[..self.run.len().min(moves.len())];
        let mut squares = (run.iter()).flat_map(|own| [own.chosen.from, Some(own.chosen.to)]);
        let is_off = |Square { row, col }| row.max(col) >= variant.board.rows();
        if run.len() < 2 || squares.any(|square| square.is_some_and(is_off)) {
            return None;
        }
        let fits = |turn: &dyn Fn(Move) -> Move| {
            let fits = |count| (run.iter()).all(|own| self.is_right(own, turn(own.chosen), count));
            COUNTS.into_iter().any(fits)
        };
        let symmetries = Symmetries::of(variant);
        let is_mirrored = !fits(&|chosen| chosen) && symmetries.turnings().any(|turn| fits(&turn));
        let message = "the coordinates are those of a rotated or flipped board, not of the one that was played";
        is_mirrored.then(|| Finding::differs(FaultKind::MirroredMoves, message))
    }
}
