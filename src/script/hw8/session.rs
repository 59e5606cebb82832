//! The state of one script: its flags, and the game since the last `new_board`.

use std::io::Write;

use super::game::{self, Game};
use super::{Command, Failure, Refusal, render};
use crate::budget::{Budget, Counters, Silent};
use crate::game::{Board, Grid, Move, Movement, Outcome, Side, Variant};
use crate::graph::{Count, Evaluation, Snapshot, StorageKind};

/// The choices that a script cannot make for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The containers that hold the graph.
    pub storage: StorageKind,
    /// What `evaluate` counts.
    pub count: Count,
    /// Where a token may move.
    pub movement: Movement,
}

/// The graph's size now (zero without one), and the most it has been after any command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub nodes: u64,
    pub links: u64,
    pub peak_nodes: u64,
    pub peak_links: u64,
}

#[derive(Clone)]
pub struct Session {
    settings: Settings,
    budget: Budget,
    counting: bool,
    merged: bool,
    tokens: Option<usize>,
    game: Option<Box<dyn Game>>,
    size: Size,
}

impl Session {
    pub fn new(settings: Settings, budget: Budget) -> Self {
        Self {
            settings,
            budget,
            counting: false,
            merged: false,
            tokens: None,
            game: None,
            size: Size::default(),
        }
    }

    /// A session that also counts its work.
    pub fn counting(settings: Settings, budget: Budget) -> Self {
        Self {
            counting: true,
            ..Self::new(settings, budget)
        }
    }

    pub fn execute(&mut self, command: &Command, out: &mut dyn Write) -> Result<(), Failure> {
        self.budget.check_time()?;
        let result = self.apply(*command, out);
        let (nodes, links) = self.game.as_ref().map_or((0, 0), |game| game.graph_size());
        self.size = Size {
            nodes: nodes as u64,
            links: links as u64,
            peak_nodes: self.size.peak_nodes.max(nodes as u64),
            peak_links: self.size.peak_links.max(links as u64),
        };
        result
    }

    fn apply(&mut self, command: Command, out: &mut dyn Write) -> Result<(), Failure> {
        let (game, budget) = (self.game.as_mut(), &self.budget);
        match command {
            Command::NewBoard(n) => self.new_board(n),
            Command::Place { side, to } => {
                game.ok_or(Refusal::NoBoard)?.play(side, None, to, budget)
            }
            Command::Move { side, from, to } => {
                game.ok_or(Refusal::NoBoard)?
                    .play(side, Some(from), to, budget)
            }
            Command::CreateGraph(depth) => {
                let game = game.ok_or(Refusal::NoBoard)?;
                game.create_graph(
                    u64::try_from(depth).map_err(|_| Refusal::Depth(depth))?,
                    budget,
                )
            }
            Command::PrintGraph => game.ok_or(Refusal::NoGraph)?.print_graph(budget, out),
            Command::Evaluate => Ok(render::evaluation(
                &self.evaluation(self.settings.count)?,
                out,
            )?),
            Command::Merge => self.set_flags(true, self.tokens),
            Command::MaximumTokens(limit @ ..=0) => Err(Refusal::Limit(limit).into()),
            Command::MaximumTokens(limit) => self.set_flags(
                self.merged,
                Some(usize::try_from(limit).unwrap_or(usize::MAX)),
            ),
        }
    }

    fn new_board(&mut self, n: i64) -> Result<(), Failure> {
        let board = usize::try_from(n).ok().and_then(|n| Board::square(n).ok());
        let variant = Variant {
            board: board.ok_or(Refusal::BoardSize(n))?,
            merged: self.merged,
            tokens: self.tokens,
            movement: self.settings.movement,
        };
        self.game = Some(if self.counting {
            game::start(variant, self.settings.storage, self.counters())
        } else {
            game::start(variant, self.settings.storage, Silent)
        });
        Ok(())
    }

    fn set_flags(&mut self, merged: bool, tokens: Option<usize>) -> Result<(), Failure> {
        if let Some(game) = self
            .game
            .as_mut()
            .filter(|_| (merged, tokens) != (self.merged, self.tokens))
        {
            game.vary(merged, tokens, &self.budget)?;
        }
        (self.merged, self.tokens) = (merged, tokens);
        Ok(())
    }

    /// What `evaluate` would print, as data.
    pub fn evaluation(&mut self, count: Count) -> Result<Evaluation, Failure> {
        self.game
            .as_mut()
            .ok_or(Refusal::NoGraph)?
            .evaluate(count, &self.budget)
    }

    /// The graph's first `limit` nodes, by distance from the current one.
    pub fn snapshot(&self, limit: usize) -> Option<Snapshot> {
        self.game.as_ref()?.snapshot(limit)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The d of the graph, if there is one.
    pub fn depth(&self) -> Option<u64> {
        self.game.as_ref()?.depth()
    }

    /// b: the mean number of legal moves of the expanded nodes, if there are any.
    pub fn branching(&self) -> Option<f64> {
        self.game.as_ref()?.branching()
    }

    /// All the work since the session began, if it is [counting](Self::counting).
    pub fn counters(&self) -> Counters {
        self.game
            .as_ref()
            .map_or(Counters::ZERO, |game| game.counters())
    }

    pub fn variant(&self) -> Option<Variant> {
        Some(self.game.as_ref()?.variant())
    }

    /// The board as it was played.
    pub fn grid(&self) -> Option<Grid> {
        Some(self.game.as_ref()?.grid())
    }

    pub fn turn(&self) -> Side {
        self.game.as_ref().map_or(Side::First, |game| game.turn())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.game.as_ref()?.outcome()
    }

    /// In row-major order; none without a board or once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.game
            .as_ref()
            .map_or(Vec::new(), |game| game.legal_moves())
    }
}
