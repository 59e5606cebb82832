//! What the engines find.

use crate::game::Move;

/// The positions that are first reached after the same number of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// That number of moves.
    pub ply: usize,
    /// How many positions there are.
    pub nodes: u64,
    /// The links that leave them. The dense engine cannot count these when merging.
    pub links: Option<u64>,
    /// Finished games that the first player has won.
    pub first_wins: u64,
    /// Finished games that the second player has won.
    pub second_wins: u64,
    /// Finished games that are drawn.
    pub draws: u64,
}

/// The positions of one ply by their value under perfect play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values {
    pub ply: usize,
    pub first_forces_win: u64,
    pub second_forces_win: u64,
    pub drawn: u64,
}

/// A result under perfect play, for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Loss,
    Draw,
    Win,
}

/// What a move is worth to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveValue {
    pub played: Move,
    pub value: Value,
    /// How long the game then lasts, this move included, if it is not drawn and the engine knows.
    pub plies: Option<usize>,
}
