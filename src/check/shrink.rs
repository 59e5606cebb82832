//! Makes a failing input as short as it can, within what the handouts define.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io;

use super::case::{Case, Stop};
use super::generate::is_layered;
use super::reference::handout_form;
use super::verdict::{Finding, Verdict};
use crate::budget::Budget;
use crate::game::Side;
use crate::program::Program;
use crate::script::Content;
use crate::script::hw8::{Command, Session};
use crate::script::sheet10::Sizes;

/// Each try of a program that never ends takes a whole timeout, so those are limited.
const MOST_TIMEOUTS: usize = 12;
/// The most commands or moves that are looked at in all candidates together.
const MOST_EFFORT: usize = 5_000_000;
/// Up to this length, any two commands are also left out together.
const PAIRS_UP_TO: usize = 40;

/// The commands of a script, or the moves of a game.
pub fn length(content: &Content) -> usize {
    match content {
        Content::Hw8(commands) => commands.len(),
        Content::Sheet10 { moves, .. } => moves.len(),
        Content::Nothing => 0,
    }
}

/// The shortest input found that gets the verdict `content` gets, with its finding. If `content` passes
/// or cannot be judged, it comes back as it is. `tried` hears the best length after each try.
pub fn shrink(
    case: Case,
    program: &Program,
    content: Content,
    tried: &dyn Fn(usize),
) -> (Content, Finding) {
    let mut search = Search {
        case,
        program,
        tried,
        seen: HashSet::new(),
        hasher: RandomState::new(),
        timeouts: 0,
        effort: 0,
    };
    let content = renumbered(content);
    let finding = search.judge(&content);
    let mut best = (content, finding);
    if !(best.1.passed() || best.1.is_trouble || best.1.verdict == Verdict::NoExpectedOutput) {
        while let Some(simpler) = search.simpler(&best.0, best.1.verdict) {
            best = simpler;
        }
    }
    best
}

struct Search<'a> {
    case: Case<'a>,
    program: &'a Program,
    tried: &'a dyn Fn(usize),
    /// The hashes of the inputs that have been looked at.
    seen: HashSet<u64>,
    hasher: RandomState,
    timeouts: usize,
    effort: usize,
}

/// The ways in which an input goes beyond the handouts. A simpler one may add none, or a correct
/// program could fail on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Liberty {
    IllegalMove,
    OtherRefusal,
    SecondBoard,
    FlagOutOfPlace,
    DepthZero,
    EvaluatesFinishedGame,
    EvaluatesCycles,
    UnfinishedGame,
}

impl Search<'_> {
    fn judge(&mut self, content: &Content) -> Finding {
        match self
            .case
            .by_meaning(self.program, handout_form(content).as_bytes(), content)
        {
            Ok(finding) | Err(Stop::Cramped(finding) | Stop::Failed(finding)) => finding,
            Err(Stop::Skipped) => Finding::pass(),
        }
    }

    fn simpler(&mut self, best: &Content, verdict: Verdict) -> Option<(Content, Finding)> {
        let allowed = self.liberties(best);
        for candidate in candidates(best).map(renumbered) {
            self.effort += length(&candidate) + 1;
            if self.timeouts >= MOST_TIMEOUTS || self.effort > MOST_EFFORT {
                return None;
            }
            if !self
                .seen
                .insert(self.hasher.hash_one(handout_form(&candidate)))
                || !self.liberties(&candidate).is_subset(&allowed)
            {
                continue;
            }
            let finding = self.judge(&candidate);
            (self.tried)(length(best));
            self.timeouts += usize::from(finding.verdict == Verdict::TimedOut);
            if finding.verdict == verdict && !finding.is_trouble {
                return Some((candidate, finding));
            }
        }
        None
    }

    fn liberties(&self, content: &Content) -> HashSet<Liberty> {
        match content {
            Content::Hw8(commands) => {
                let session = Session::new(
                    self.case.judge.options.settings,
                    Budget::new(self.case.memory / 2),
                );
                script_liberties(session, commands)
            }
            Content::Sheet10 { sizes, moves } => game_liberties(sizes, moves),
            Content::Nothing => HashSet::new(),
        }
    }
}

fn script_liberties(mut session: Session, commands: &[(u64, Command)]) -> HashSet<Liberty> {
    let mut taken = HashSet::new();
    for (_, command) in commands {
        let (has_board, has_graph) = (session.variant().is_some(), session.depth().is_some());
        taken.extend(match command {
            Command::NewBoard(_) if has_board => Some(Liberty::SecondBoard),
            Command::Merge | Command::MaximumTokens(_) if !has_board || has_graph => {
                Some(Liberty::FlagOutOfPlace)
            }
            Command::CreateGraph(0) => Some(Liberty::DepthZero),
            Command::Evaluate if session.outcome().is_some() => {
                Some(Liberty::EvaluatesFinishedGame)
            }
            Command::Evaluate if !is_layered(&session) => Some(Liberty::EvaluatesCycles),
            _ => None,
        });
        let is_refused = match command {
            Command::PrintGraph | Command::Evaluate => !has_graph,
            _ => session.execute(command, &mut io::sink()).is_err(),
        };
        if is_refused {
            let is_move =
                has_board && matches!(command, Command::Place { .. } | Command::Move { .. });
            taken.insert(if is_move {
                Liberty::IllegalMove
            } else {
                Liberty::OtherRefusal
            });
        }
    }
    if session.variant().is_none() {
        taken.insert(Liberty::OtherRefusal);
    }
    taken
}

fn game_liberties(sizes: &[(u64, i64)], moves: &[(u64, (i64, i64))]) -> HashSet<Liberty> {
    let mut answers = Sizes::default();
    let started = sizes
        .iter()
        .try_fold(None, |_, &(_, size)| answers.answer(size));
    let Ok(Some(mut game)) = started else {
        return HashSet::from([Liberty::OtherRefusal]);
    };
    let refused = moves
        .iter()
        .filter(|&&(_, (row, column))| game.play(row, column).is_err());
    let mut taken: HashSet<Liberty> = refused.map(|_| Liberty::IllegalMove).collect();
    taken.extend(game.outcome().is_none().then_some(Liberty::UnfinishedGame));
    taken
}

/// Inputs with less in them or smaller numbers, the boldest first.
fn candidates(content: &Content) -> Box<dyn Iterator<Item = Content> + '_> {
    match content {
        Content::Hw8(commands) => {
            let shorter =
                shorter(commands).flat_map(|commands| [commands.clone(), taking_turns(commands)]);
            Box::new(shorter.chain(smaller_numbers(commands)).map(Content::Hw8))
        }
        Content::Sheet10 { sizes, moves } => {
            let shorter = shorter(moves).map(|moves| Content::Sheet10 {
                sizes: sizes.clone(),
                moves,
            });
            let smaller = (0..sizes.len()).map(|at| {
                let mut sizes = sizes.clone();
                sizes[at].1 = sizes[at].1.saturating_sub(1).max(0);
                Content::Sheet10 {
                    sizes,
                    moves: moves.clone(),
                }
            });
            Box::new(shorter.chain(smaller))
        }
        Content::Nothing => Box::new(std::iter::empty()),
    }
}

/// `items` without one stretch, of half their length down to one, and then without any two.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let length = items.len();
    let widths = std::iter::successors(Some(length.next_power_of_two() / 2), |width| {
        Some(width / 2)
    })
    .take_while(|&width| width > 0);
    let stretches = widths.flat_map(move |width| {
        let starts = (0..length).step_by(width.div_ceil(2)).rev();
        starts.map(move |start| [&items[..start], &items[length.min(start + width)..]].concat())
    });
    let pairs = (0..length)
        .filter(move |_| length <= PAIRS_UP_TO)
        .flat_map(move |second| {
            (0..second).map(move |first| {
                [
                    &items[..first],
                    &items[first + 1..second],
                    &items[second + 1..],
                ]
                .concat()
            })
        });
    stretches.chain(pairs)
}

/// Gives the moves to x and o in turn, which leaving one out would upset.
fn taking_turns(mut commands: Vec<(u64, Command)>) -> Vec<(u64, Command)> {
    let mut ply = 0;
    for (_, command) in &mut commands {
        match command {
            Command::NewBoard(_) => ply = 0,
            Command::Place { side, .. } | Command::Move { side, .. } => {
                *side = Side::at_ply(ply);
                ply += 1;
            }
            _ => {}
        }
    }
    commands
}

fn smaller_numbers(commands: &[(u64, Command)]) -> impl Iterator<Item = Vec<(u64, Command)>> {
    commands
        .iter()
        .enumerate()
        .flat_map(move |(at, &(line, command))| {
            let smaller: Vec<Command> = match command {
                Command::NewBoard(side) => (3..side.min(33)).map(Command::NewBoard).collect(),
                Command::CreateGraph(depth) => {
                    (1..depth.min(10)).map(Command::CreateGraph).collect()
                }
                _ => Vec::new(),
            };
            smaller.into_iter().map(move |command| {
                [&commands[..at], &[(line, command)], &commands[at + 1..]].concat()
            })
        })
}

/// Numbers the lines as they will be printed.
fn renumbered(mut content: Content) -> Content {
    let lines: Vec<&mut u64> = match &mut content {
        Content::Hw8(commands) => commands.iter_mut().map(|(line, _)| line).collect(),
        Content::Sheet10 { sizes, moves } => sizes
            .iter_mut()
            .map(|(line, _)| line)
            .chain(moves.iter_mut().map(|(line, _)| line))
            .collect(),
        Content::Nothing => Vec::new(),
    };
    lines
        .into_iter()
        .zip(1..)
        .for_each(|(line, number)| *line = number);
    content
}
