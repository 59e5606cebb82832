//! What the engines find.

use crate::game::{Move, Outcome, Side};

/// The positions that are first reached after the same number of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// That number of moves.
    pub ply: usize,
    /// How many positions there are.
    pub nodes: u64,
    /// The links that leave them. Every engine gives them.
    pub links: Option<u64>,
    /// Finished games that the first player has won.
    pub first_wins: u64,
    /// Finished games that the second player has won.
    pub second_wins: u64,
    /// Finished games that are drawn.
    pub draws: u64,
}

impl Ply {
    /// The total of these plies and a later one.
    pub(crate) fn plus(self, later: Self) -> Self {
        Self {
            ply: later.ply,
            nodes: self.nodes + later.nodes,
            links: self.links.zip(later.links).map(|(a, b)| a + b),
            first_wins: self.first_wins + later.first_wins,
            second_wins: self.second_wins + later.second_wins,
            draws: self.draws + later.draws,
        }
    }
}

/// The positions of one ply by their value under perfect play.
/// Endless play, which tokens allow, is a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlyValues {
    /// The least number of moves that reaches them.
    pub ply: usize,
    /// Those that the first player has won or can win, whatever the other does.
    pub first_forces_win: u64,
    /// Those that the second player has won or can win.
    pub second_forces_win: u64,
    /// All the others.
    pub drawn: u64,
}

/// A solved game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// How the game ends under perfect play.
    pub outcome: Outcome,
    /// The values of its positions, from the empty board on.
    pub plies: Vec<PlyValues>,
}

impl PlyValues {
    /// The value of the game, if this is the ply of its empty board.
    pub(crate) fn outcome(self) -> Outcome {
        match (self.first_forces_win, self.second_forces_win) {
            (0, 0) => Outcome::Draw,
            (0, _) => Outcome::Win(Side::Second),
            _ => Outcome::Win(Side::First),
        }
    }

    pub(crate) fn nodes(self) -> u64 {
        self.first_forces_win + self.second_forces_win + self.drawn
    }

    /// The total of these plies and a later one.
    pub(crate) fn plus(self, later: Self) -> Self {
        Self {
            ply: later.ply,
            first_forces_win: self.first_forces_win + later.first_forces_win,
            second_forces_win: self.second_forces_win + later.second_forces_win,
            drawn: self.drawn + later.drawn,
        }
    }
}

/// A result under perfect play, for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Loss,
    Draw,
    Win,
}

impl Value {
    /// What an outcome is worth to `side`.
    pub fn of(outcome: Outcome, side: Side) -> Self {
        match outcome {
            Outcome::Draw => Self::Draw,
            Outcome::Win(winner) if winner == side => Self::Win,
            Outcome::Win(_) => Self::Loss,
        }
    }

    /// The outcome that is worth this to `side`.
    pub fn outcome(self, side: Side) -> Outcome {
        match self {
            Self::Loss => Outcome::Win(side.other()),
            Self::Draw => Outcome::Draw,
            Self::Win => Outcome::Win(side),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

/// What a move is worth to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveValue {
    pub played: Move,
    /// Nothing, if the time ran out.
    pub value: Option<Value>,
    /// How long the game then lasts, this move included, if it is not drawn and the engine knows.
    pub plies: Option<usize>,
}

impl MoveValue {
    pub fn unknown(played: Move) -> Self {
        Self {
            played,
            value: None,
            plies: None,
        }
    }
}
