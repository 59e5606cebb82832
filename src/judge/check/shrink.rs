//! Makes a failing input and its output as short as they can be, within what the handouts define.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::{io, iter};

use rustc_hash::FxBuildHasher;

use super::candidate::Candidate;
use super::case::Case;
use super::question::{Question, has_bad_size};
use super::replay::Replay;
use super::verdict::{Finding, Verdict};
use crate::budget::Budget;
use crate::game::Side;
use crate::judge::cases::is_layered;
use crate::script::Content;
use crate::script::hw8::{Command, Session, Settings};

/// Each try of a program that never ends takes a whole timeout, so those are limited.
const MOST_TIMEOUTS: usize = 12;
/// The most commands or moves that are looked at in all candidates together.
const MOST_EFFORT: usize = 5_000_000;
/// Up to this length, any two commands are also left out together.
const PAIRS_UP_TO: usize = 40;
/// Below this length, a command is added if that makes the output shorter.
const SHORT: usize = 10;

pub struct Shrinker<'a> {
    pub case: Case<'a>,
    pub candidate: &'a Candidate,
    /// Whether the kind of fault must stay the same, and not only the verdict.
    pub keeps_fault: bool,
    /// The most inputs to run the program on.
    pub most_tries: usize,
}

#[derive(Default)]
struct Effort {
    /// The hashes of the inputs that have been looked at.
    seen: HashSet<u64>,
    tries: usize,
    timeouts: usize,
    commands: usize,
}

/// The ways in which an input goes beyond the handouts. A simpler one may add none, or a correct
/// program could fail on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Undefined {
    IllegalMove,
    OtherRefusal,
    SecondBoard,
    FlagOutOfPlace,
    DepthZero,
    EvaluatesFinishedGame,
    EvaluatesCycles,
    UnfinishedGame,
}

impl Shrinker<'_> {
    /// The smallest input found that gets the verdict `question` gets, with its finding. One that passes
    /// or cannot be judged comes back as it is. `tried` is given the best length after each try.
    pub fn shrink(&mut self, mut question: Question, tried: &dyn Fn(usize)) -> (Question, Finding) {
        let is_fixed = has_bad_size(&question.content);
        if !is_fixed {
            question = question.content.into();
        }
        let finding = self.case.by_meaning(self.candidate, &question);
        let is_final = is_fixed
            || finding.passed()
            || finding.is_trouble
            || finding.verdict == Verdict::NoExpectedOutput;
        let mut best = (question, finding);
        let mut effort = Effort::default();
        while !is_final && let Some(simpler) = self.simpler(&best, &mut effort, tried) {
            best = simpler;
        }
        best
    }

    fn simpler(
        &mut self,
        (best, fault): &(Question, Finding),
        effort: &mut Effort,
        tried: &dyn Fn(usize),
    ) -> Option<(Question, Finding)> {
        let allowed = self.undefined(&best.content);
        let most_items = self.case.size_of(best).ok()?;
        for question in simpler_inputs(&best.content).map(Question::from) {
            effort.commands += question.length() + 1;
            if effort.timeouts >= MOST_TIMEOUTS
                || effort.commands > MOST_EFFORT
                || effort.tries >= self.most_tries
            {
                return None;
            }
            // Leaving out a move of the opening makes the graph larger.
            let is_smaller = |items| {
                items <= most_items && items + question.length() <= most_items + best.length()
            };
            if !effort.seen.insert(FxBuildHasher.hash_one(&question.stdin))
                || !self.case.size_of(&question).is_ok_and(is_smaller)
                || !self.undefined(&question.content).is_subset(&allowed)
            {
                continue;
            }
            let finding = self.case.by_meaning(self.candidate, &question);
            tried(best.length());
            effort.tries += 1;
            effort.timeouts += usize::from(finding.verdict == Verdict::TimedOut);
            if finding.verdict == fault.verdict
                && !finding.is_trouble
                && (!self.keeps_fault || finding.fault == fault.fault)
            {
                return Some((question, finding));
            }
        }
        None
    }

    fn undefined(&self, content: &Content) -> HashSet<Undefined> {
        let budget = Budget::new(self.case.memory / 2);
        let settings = self.case.judge.options.settings;
        match content {
            Content::Hw8(commands) => undefined_in_script(Session::new(settings, budget), commands),
            Content::Sheet10 { sizes, moves } => match Replay::new(sizes, moves, &budget) {
                Ok(replay) if replay.game.is_some() => undefined_in_game(&replay),
                _ => HashSet::from([Undefined::OtherRefusal]),
            },
            Content::Nothing => HashSet::new(),
        }
    }
}

fn undefined_in_game(replay: &Replay) -> HashSet<Undefined> {
    let mut taken = HashSet::new();
    if replay.mistake.is_some() || replay.origin.place + 1 < replay.moves {
        taken.insert(Undefined::IllegalMove);
    }
    if replay.outcome().is_none() {
        taken.insert(Undefined::UnfinishedGame);
    }
    taken
}

fn undefined_in_script(mut session: Session, commands: &[(u64, Command)]) -> HashSet<Undefined> {
    use Undefined::*;
    let mut taken = HashSet::new();
    for (_, command) in commands {
        let has_board = session.variant().is_some();
        let has_graph = session.depth().is_some();
        taken.extend(match command {
            Command::NewBoard(_) if has_board => Some(SecondBoard),
            Command::Merge | Command::MaximumTokens(_) if !has_board || has_graph => {
                Some(FlagOutOfPlace)
            }
            Command::CreateGraph(0) => Some(DepthZero),
            Command::Evaluate if session.outcome().is_some() => Some(EvaluatesFinishedGame),
            Command::Evaluate if !is_layered(&session) => Some(EvaluatesCycles),
            _ => None,
        });
        let is_refused = match command {
            Command::PrintGraph | Command::Evaluate => !has_graph,
            _ => session.execute(command, &mut io::sink()).is_err(),
        };
        taken.extend(is_refused.then_some(match command {
            Command::Place { .. } | Command::Move { .. } if has_board => IllegalMove,
            _ => OtherRefusal,
        }));
    }
    taken.extend(session.variant().is_none().then_some(OtherRefusal));
    taken
}

/// Inputs with less in them or smaller numbers, the boldest first.
fn simpler_inputs(content: &Content) -> Box<dyn Iterator<Item = Content> + '_> {
    match content {
        Content::Hw8(commands) => {
            let shorter = shorter(commands).flat_map(|own| [own.clone(), taking_turns(own)]);
            let all = shorter.chain(smaller_numbers(commands));
            Box::new(all.chain(one_move_on(commands)).map(Content::Hw8))
        }
        Content::Sheet10 { sizes, moves } => {
            let shorter = shorter(moves).map(|moves| (sizes.clone(), moves));
            let smaller = sizes.iter().enumerate().map(|(at, &(line, size))| {
                (replaced(sizes, at, &[(line, size - 1)]), moves.clone())
            });
            let all = shorter.chain(smaller);
            Box::new(all.map(|(sizes, moves)| Content::Sheet10 { sizes, moves }))
        }
        Content::Nothing => Box::new(iter::empty()),
    }
}

/// `items` with `others` for the one at `at`.
fn replaced<T: Clone>(items: &[T], at: usize, others: &[T]) -> Vec<T> {
    [&items[..at], others, &items[at + 1..]].concat()
}

/// `items` without one stretch, of half their length down to one, and then without any two.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let length = items.len();
    let widths = (0..length.next_power_of_two().ilog2()).map(|power| 1_usize << power);
    let stretches = widths.rev().flat_map(move |width| {
        let starts = (0..length).step_by(width.div_ceil(2)).rev();
        starts.map(move |start| [&items[..start], &items[length.min(start + width)..]].concat())
    });
    let seconds = (0..length).filter(move |_| length <= PAIRS_UP_TO);
    let pairs = seconds.flat_map(move |second| {
        let rest = replaced(items, second, &[]);
        (0..second).map(move |first| replaced(&rest, first, &[]))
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
    (0..commands.len()).flat_map(move |at| {
        let smaller: Vec<Command> = match commands[at].1 {
            Command::NewBoard(side) => (3..side.min(33)).map(Command::NewBoard).collect(),
            Command::CreateGraph(depth) => (1..depth.min(10)).map(Command::CreateGraph).collect(),
            _ => Vec::new(),
        };
        (smaller.into_iter()).map(move |command| replaced(commands, at, &[(0, command)]))
    })
}

/// For a short script, the graph of one of the current node's children, which is one ply less deep.
fn one_move_on(commands: &[(u64, Command)]) -> Vec<Vec<(u64, Command)>> {
    let mut session = Session::new(Settings::default(), Budget::new(1 << 20));
    for (at, &(_, command)) in commands.iter().enumerate() {
        match command {
            _ if commands.len() >= SHORT => break,
            Command::CreateGraph(depth @ 2..) => {
                let shallower = (0, Command::CreateGraph(depth - 1));
                let after = |chosen| {
                    let played = (0, Command::playing(session.turn(), chosen));
                    replaced(commands, at, &[played, shallower])
                };
                return Vec::from_iter(session.legal_moves().into_iter().take(25).map(after));
            }
            Command::CreateGraph(_) => break,
            _ => drop(session.execute(&command, &mut io::sink())),
        }
    }
    Vec::new()
}
