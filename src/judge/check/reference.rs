//! What an input must print, as data, according to the built-in interpreter.

use std::collections::HashMap;
use std::fmt::Display;
use std::io;

use super::question::Question;
use super::replay::{Mistake, Replay};
use super::verdict::{Finding, Origin, Verdict};
use crate::budget::{Budget, Bytes};
use crate::engine::graph::{Count, Evaluation, Tally};
use crate::game::{Grid, Move, Side, Variant};
use crate::judge::reader::RightGraph;
use crate::judge::reader::symmetry::{Symmetries, grid, transposed};
use crate::script::Content;
use crate::script::hw8::{Command, Failure, Session, Settings};

/// The memory of a node or a move, less its board: here, as text, and as read from that text.
pub const ITEM_BYTES: u64 = 700;
const LINK_BYTES: u64 = 70;
const SQUARE_BYTES: u64 = 8;

pub enum Reference {
    Hw8 {
        answers: Vec<(Origin, Answer)>,
        /// The memory that it takes to compare them.
        bytes: u64,
    },
    Sheet10(Replay),
}

pub enum Answer {
    Graph(Box<RightGraph>),
    Moves(Moves),
}

/// The evaluation of an unfinished game.
pub struct Moves {
    pub variant: Variant,
    pub grid: Grid,
    pub turn: Side,
    pub moves: Vec<Evaluated>,
}

pub struct Evaluated {
    pub chosen: Move,
    /// Equal for moves that lead to the same node.
    pub class: usize,
    pub states: [String; 4],
    /// Absent where counting paths is refused.
    pub paths: Option<[String; 4]>,
}

impl Reference {
    /// The error says why the interpreter has no answer.
    pub fn new(question: &Question, settings: Settings, budget: &Budget) -> Result<Self, Finding> {
        match &question.content {
            Content::Hw8(commands) => Self::of_script(commands, settings, budget),
            Content::Sheet10 { sizes, moves } => match Replay::new(sizes, moves, budget) {
                Ok(replay) => Ok(Self::Sheet10(replay.retried(&question.stdin))),
                Err(exceeded) => Err(unanswered(exceeded).for_lack_of_memory()),
            },
            Content::Nothing => Self::of_script(&[], settings, budget),
        }
    }

    /// The graph may take half of the budget. It is gone before an output is read.
    fn of_script(
        commands: &[(u64, Command)],
        settings: Settings,
        budget: &Budget,
    ) -> Result<Self, Finding> {
        let mut session = Session::new(settings, budget.clone().with_memory(budget.memory() / 2));
        let mut answers = Vec::new();
        let mut bytes = 0;
        let mut updates = 0;
        for (place, &(line, command)) in commands.iter().enumerate() {
            let too_large =
                |reason: String| unanswered(format!("line {line}: {reason}")).for_lack_of_memory();
            let needed = graph_bytes(&session).filter(|_| command == Command::PrintGraph);
            if bytes + needed.unwrap_or(1) > budget.memory() {
                let needed = Bytes(needed.unwrap_or(ITEM_BYTES));
                return Err(too_large(format!(
                    "comparing what is printed needs {needed} more memory (--max-memory)"
                )));
            }
            match answer(&mut session, command, &mut updates) {
                Ok(Some(answer)) => {
                    bytes += answer.moves().map(Moves::bytes).or(needed).unwrap_or(0);
                    answers.push((Origin::new(line, command.name(), place), answer));
                }
                Err(Failure::Refused(refusal)) if refusal.is_too_large() => {
                    return Err(too_large(refusal.to_string()));
                }
                Err(Failure::TimedOut) => return Err(unanswered("it ran out of time (--timeout)")),
                Ok(None) | Err(Failure::Refused(_) | Failure::Io(_)) => {}
            }
        }
        Ok(Self::Hw8 { answers, bytes })
    }

    fn answers(&self) -> impl Iterator<Item = &Answer> {
        let answers = match self {
            Self::Hw8 { answers, .. } => &answers[..],
            Self::Sheet10(_) => &[],
        };
        answers.iter().map(|(_, answer)| answer)
    }

    /// Whether the input asks for a graph, an evaluation or a result.
    pub fn has_answer(&self) -> bool {
        match self {
            Self::Hw8 { answers, .. } => !answers.is_empty(),
            Self::Sheet10(replay) => replay.outcome().is_some(),
        }
    }

    pub fn has_graph(&self) -> bool {
        self.answers().any(|answer| answer.graph().is_some())
    }

    /// The first thing in a Sheet 10 input that a program must refuse.
    pub fn mistake(&self) -> Option<&Mistake> {
        match self {
            Self::Hw8 { .. } => None,
            Self::Sheet10(replay) => replay.mistake.as_ref(),
        }
    }

    /// Makes it the answer of a program that takes the first of two coordinates as the column. That
    /// program draws other boards, but lists the same moves.
    pub fn transpose(&mut self) {
        let Self::Hw8 { answers, .. } = self else {
            return;
        };
        for (_, answer) in answers {
            match answer {
                Answer::Graph(graph) => graph.transpose(),
                Answer::Moves(moves) => moves.grid = grid(&transposed(moves.grid.cells())),
            }
        }
    }

    /// How many nodes and moves must be printed.
    pub fn items(&self) -> usize {
        let items = |answer: &Answer| match answer {
            Answer::Graph(graph) => graph.size(),
            Answer::Moves(moves) => moves.moves.len(),
        };
        self.answers().map(items).sum()
    }

    /// More than a wordy program prints, with borders and a board after every move.
    pub fn generous_size(&self) -> u64 {
        match self {
            Self::Hw8 { bytes, .. } => 4 * bytes,
            Self::Sheet10(Replay { game, moves, .. }) => {
                let cells = game.as_ref().map_or(0, |game| game.grid().cells().len());
                (*moves as u64).saturating_mul(200 + 10 * cells as u64)
            }
        }
    }
}

impl Answer {
    pub fn graph(&self) -> Option<&RightGraph> {
        match self {
            Self::Graph(graph) => Some(graph),
            Self::Moves(_) => None,
        }
    }

    pub fn moves(&self) -> Option<&Moves> {
        match self {
            Self::Graph(_) => None,
            Self::Moves(moves) => Some(moves),
        }
    }
}

impl Moves {
    fn bytes(&self) -> u64 {
        let counts = self.moves.iter().flat_map(|entry| &entry.paths).flatten();
        let digits: usize = counts.map(String::len).sum();
        ITEM_BYTES * (self.moves.len() as u64 + 1) + (self.grid.cells().len() + digits) as u64
    }
}

fn unanswered(reason: impl Display) -> Finding {
    let message = format!("the built-in interpreter cannot answer: {reason}");
    Finding::new(Verdict::NoExpectedOutput, message)
}

fn graph_bytes(session: &Session) -> Option<u64> {
    let node = ITEM_BYTES + SQUARE_BYTES * session.variant()?.board.cells() as u64;
    let size = session.size();
    Some(size.nodes * node + size.links * LINK_BYTES)
}

/// `updates` counts the moves since the graph was built.
fn answer(
    session: &mut Session,
    command: Command,
    updates: &mut u64,
) -> Result<Option<Answer>, Failure> {
    match command {
        Command::PrintGraph => {
            let snapshot = session.snapshot(usize::MAX);
            let graph = snapshot.map(|snapshot| RightGraph::new(snapshot, *updates));
            return Ok(graph.map(Box::new).map(Answer::Graph));
        }
        Command::Evaluate => return Ok(evaluate(session)?.map(Answer::Moves)),
        _ => session.execute(&command, &mut io::sink())?,
    }
    let is_move = matches!(command, Command::Place { .. } | Command::Move { .. });
    *updates = if is_move { *updates + 1 } else { 0 };
    Ok(None)
}

fn evaluate(session: &mut Session) -> Result<Option<Moves>, Failure> {
    let Evaluation::Moves { turn, moves } = session.evaluation(Count::States)? else {
        return Ok(None);
    };
    let Some((variant, grid)) = session.variant().zip(session.grid()) else {
        return Ok(None);
    };
    let paths = match session.evaluation(Count::Paths) {
        Ok(Evaluation::Moves { moves, .. }) => moves,
        _ => Vec::new(),
    };
    let mut paths = paths.into_iter();
    let decimal = |counts: Tally| counts.map(|count| count.to_string());
    let symmetries = Symmetries::of(&variant);
    let mut classes = HashMap::new();
    let evaluated = |(chosen, states): (Move, Tally)| {
        let mut child = grid.clone();
        if let Some(from) = chosen.from {
            child.set(from, None);
        }
        child.set(chosen.to, Some(turn));
        let key = symmetries.key(child.cells()).into_owned();
        let fresh = classes.len();
        Evaluated {
            chosen,
            class: *classes.entry(key).or_insert(fresh),
            states: decimal(states),
            paths: paths.next().map(|(_, paths)| decimal(paths)),
        }
    };
    let moves = moves.into_iter().map(evaluated).collect();
    Ok(Some(Moves {
        variant,
        grid,
        turn,
        moves,
    }))
}
