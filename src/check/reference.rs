//! What an input must print, as data, according to the built-in interpreter.

use std::collections::HashMap;
use std::fmt::Write;
use std::io;

use super::read::Shape;
use super::symmetry::Symmetries;
use super::verdict::Origin;
use crate::budget::{Budget, Bytes};
use crate::game::{Board, Grid, Move, Outcome, Side};
use crate::graph::{Count, Evaluation, Snapshot, Tally};
use crate::script::Content;
use crate::script::hw8::{Command, Failure, Session, Settings};
use crate::script::sheet10::{Game, Sizes};

/// The memory of a node or a move, here or as read from an output, less its board.
const ITEM_BYTES: u64 = 400;

pub enum Reference {
    Hw8(Vec<(Origin, Answer)>),
    /// There is no game if the sizes are refused or missing.
    Sheet10 {
        origin: Origin,
        game: Option<Game>,
        moves: u64,
    },
}

pub enum Answer {
    Graph(Graph),
    Moves(Moves),
}

pub struct Graph {
    pub snapshot: Snapshot,
    /// How many moves were played since the graph was built.
    pub updates: u64,
}

/// The evaluation of an unfinished game.
pub struct Moves {
    pub board: Board,
    pub merged: bool,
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

/// Why the interpreter has no answer.
pub enum Unanswered {
    TooLarge(String),
    TimedOut,
}

impl Reference {
    /// Keeps half of the budget for the graph, and an eighth for the answers.
    pub fn new(content: &Content, settings: Settings, budget: &Budget) -> Result<Self, Unanswered> {
        match content {
            Content::Hw8(commands) => Recorder::new(settings, budget)
                .record(commands)
                .map(Self::Hw8),
            Content::Sheet10 { sizes, moves } => play(sizes, moves, budget),
            Content::Nothing => Ok(Self::Hw8(Vec::new())),
        }
    }

    /// What to tell a reader that may hold `memory` bytes.
    pub fn shape(&self, memory: u64) -> Shape {
        let Self::Hw8(answers) = self else {
            return Shape::Sheet10;
        };
        let side = |(_, answer): &(Origin, Answer)| match answer {
            Answer::Graph(graph) => Some(graph.snapshot.variant.board.rows()),
            Answer::Moves(_) => None,
        };
        let mut sides: Vec<usize> = answers.iter().filter_map(side).collect();
        sides.sort_unstable_by(|a, b| b.cmp(a));
        sides.dedup();
        let cells = sides.first().map_or(0, |side| side * side) as u64;
        Shape::Hw8 {
            sides,
            most_items: usize::try_from(memory / (ITEM_BYTES + cells)).unwrap_or(usize::MAX),
        }
    }

    /// More than a wordy program prints, with borders and a board after every move.
    pub fn generous_size(&self) -> u64 {
        match self {
            Self::Hw8(answers) => {
                8 * answers
                    .iter()
                    .map(|(_, answer)| answer.bytes())
                    .sum::<u64>()
            }
            Self::Sheet10 { game, moves, .. } => {
                let cells = game
                    .as_ref()
                    .map_or(0, |game| game.grid().cells().len() as u64);
                moves.saturating_mul(200 + 10 * cells)
            }
        }
    }

    /// Whether printing nothing is right.
    pub fn asks_nothing(&self) -> bool {
        match self {
            Self::Hw8(answers) => answers.is_empty(),
            Self::Sheet10 { .. } => self.outcome().is_none(),
        }
    }

    /// The result of a Sheet 10 game.
    pub fn outcome(&self) -> Option<Outcome> {
        let Self::Sheet10 { game, .. } = self else {
            return None;
        };
        game.as_ref()?.outcome()
    }
}

impl Answer {
    fn bytes(&self) -> u64 {
        match self {
            Self::Graph(Graph { snapshot, .. }) => {
                let links: usize = snapshot.nodes.iter().map(|node| node.links_to.len()).sum();
                graph_bytes(
                    snapshot.variant.board,
                    snapshot.nodes.len() as u64,
                    links as u64,
                )
            }
            Self::Moves(moves) => {
                let digits = moves
                    .moves
                    .iter()
                    .flat_map(|entry| entry.paths.iter().flatten())
                    .map(String::len);
                ITEM_BYTES * (moves.moves.len() as u64 + 1)
                    + (moves.board.cells() + digits.sum::<usize>()) as u64
            }
        }
    }
}

fn graph_bytes(board: Board, nodes: u64, links: u64) -> u64 {
    nodes * (ITEM_BYTES + board.cells() as u64) + links * 16
}

struct Recorder {
    session: Session,
    /// The memory left for answers.
    room: u64,
    updates: u64,
}

impl Recorder {
    fn new(settings: Settings, budget: &Budget) -> Self {
        let session = Session::new(settings, budget.clone().with_memory(budget.memory() / 2));
        Self {
            session,
            room: budget.memory() / 8,
            updates: 0,
        }
    }

    fn record(mut self, commands: &[(u64, Command)]) -> Result<Vec<(Origin, Answer)>, Unanswered> {
        let mut answers = Vec::new();
        for (line, command) in commands {
            let too_large = |reason: String| Unanswered::TooLarge(format!("line {line}: {reason}"));
            let size = self.session.size();
            let needed = match (command, self.session.variant()) {
                (Command::PrintGraph, Some(variant)) => {
                    graph_bytes(variant.board, size.nodes, size.links)
                }
                _ => 0,
            };
            if needed > self.room || self.room == 0 {
                let needed = Bytes(needed.max(ITEM_BYTES).saturating_mul(8));
                return Err(too_large(format!(
                    "comparing what is printed needs {needed} more memory (--max-memory)"
                )));
            }
            match self.answer(command) {
                Ok(None) => {}
                Ok(Some(answer)) => {
                    self.room = self.room.saturating_sub(answer.bytes());
                    answers.push((
                        Origin {
                            line: *line,
                            what: command.name(),
                        },
                        answer,
                    ));
                }
                Err(Failure::Refused(refusal)) if refusal.is_too_large() => {
                    return Err(too_large(refusal.to_string()));
                }
                Err(Failure::TimedOut) => return Err(Unanswered::TimedOut),
                Err(Failure::Refused(_) | Failure::Io(_)) => {}
            }
        }
        Ok(answers)
    }

    fn answer(&mut self, command: &Command) -> Result<Option<Answer>, Failure> {
        match command {
            Command::PrintGraph => {
                let snapshot = self.session.snapshot(usize::MAX);
                return Ok(snapshot.map(|snapshot| {
                    Answer::Graph(Graph {
                        snapshot,
                        updates: self.updates,
                    })
                }));
            }
            Command::Evaluate => return Ok(self.evaluate()?.map(Answer::Moves)),
            _ => self.session.execute(command, &mut io::sink())?,
        }
        let is_move = matches!(command, Command::Place { .. } | Command::Move { .. });
        self.updates = if is_move { self.updates + 1 } else { 0 };
        Ok(None)
    }

    fn evaluate(&mut self) -> Result<Option<Moves>, Failure> {
        let (Evaluation::Moves { turn, moves }, Some(variant), Some(grid)) = (
            self.session.evaluation(Count::States)?,
            self.session.variant(),
            self.session.grid(),
        ) else {
            return Ok(None);
        };
        let mut paths = match self.session.evaluation(Count::Paths) {
            Ok(Evaluation::Moves { moves, .. }) => moves.into_iter(),
            _ => Vec::new().into_iter(),
        };
        let symmetries = Symmetries::new(variant.board, variant.merged);
        let mut classes = HashMap::new();
        let evaluated = |(chosen, states): (Move, Tally)| {
            let mut child = grid.clone();
            chosen
                .from
                .into_iter()
                .for_each(|from| child.set(from, None));
            child.set(chosen.to, Some(turn));
            let fresh = classes.len();
            Evaluated {
                chosen,
                class: *classes.entry(symmetries.key(&child)).or_insert(fresh),
                states: states.map(|count| count.to_string()),
                paths: paths
                    .next()
                    .map(|(_, paths)| paths.map(|count| count.to_string())),
            }
        };
        let moves = moves.into_iter().map(evaluated).collect();
        Ok(Some(Moves {
            board: variant.board,
            merged: variant.merged,
            grid,
            turn,
            moves,
        }))
    }
}

fn play(
    sizes: &[(u64, i64)],
    moves: &[(u64, (i64, i64))],
    budget: &Budget,
) -> Result<Reference, Unanswered> {
    let (mut answers, mut game, mut line) = (Sizes::default(), None, 1);
    for &(size_line, size) in sizes {
        line = size_line;
        budget
            .require(2 * answers.grid_bytes())
            .map_err(|exceeded| Unanswered::TooLarge(exceeded.to_string()))?;
        match answers.answer(size) {
            Ok(started) => game = started,
            Err(_) => break,
        }
    }
    for &(move_line, (row, column)) in moves {
        if game
            .as_mut()
            .is_some_and(|game| game.play(row, column).is_ok())
        {
            line = move_line;
        }
    }
    Ok(Reference::Sheet10 {
        origin: Origin {
            line,
            what: "last move",
        },
        game,
        moves: moves.len() as u64,
    })
}

/// An input as the handouts promise it: one command, size or move a line, and nothing else.
pub fn handout_form(content: &Content) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = match content {
        Content::Hw8(commands) => commands
            .iter()
            .try_for_each(|(_, command)| writeln!(text, "{command}")),
        Content::Sheet10 { sizes, moves } => (sizes
            .iter()
            .try_for_each(|(_, size)| writeln!(text, "{size}")))
        .and_then(|()| {
            moves
                .iter()
                .try_for_each(|(_, (row, column))| writeln!(text, "{row} {column}"))
        }),
        Content::Nothing => Ok(()),
    };
    text
}
