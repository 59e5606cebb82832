//! A position typed as `xox/.o./o.x`, checked against the rules.

use super::{Bits, Board, Grid, Move, Outcome, Position, Rules, Side, Square, Variant, Wide};
use crate::budget::{Setting, Silent};

/// One position is judged in no time, so this one width does for every board.
type Widest = Wide<16>;

/// A position whose marks, lines and turn are consistent with play from the empty board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    grid: Grid,
    turn: Side,
}

impl Setup {
    /// `to_move` is needed only once every token is on the board. The error says what is wrong.
    pub fn parse(text: &str, variant: &Variant, to_move: Option<Side>) -> Result<Self, String> {
        let grid = read_grid(text, variant)?;
        let winner = winner(&grid, variant)?;
        let (x, o) = (grid.count(Side::First), grid.count(Side::Second));
        if x != o && x != o + 1 {
            return Err(format!(
                "x has {x} mark(s) and o has {o}; x moves first, so it has as many as o or one more"
            ));
        }
        if let Some(tokens) = variant.tokens.filter(|&tokens| x > tokens) {
            return Err(format!(
                "x has {x} tokens on the board, but the limit is {tokens}"
            ));
        }
        let turn = if variant.binding_tokens() == Some(o) {
            (winner.map(Side::other).or(to_move)).ok_or_else(|| {
                format!(
                    "all tokens are on the board, so either side could be next; add {}",
                    Setting::SideToMove
                )
            })?
        } else {
            Side::at_ply(x + o)
        };
        if winner == Some(turn) {
            return Err(format!(
                "{turn} has a line, so the game ended before the other side's last move"
            ));
        }
        if to_move.is_some_and(|side| side != turn) {
            return Err(format!("with these marks it is {turn}'s turn"));
        }
        Ok(Self { grid, turn })
    }

    /// The empty board.
    pub fn start(board: Board) -> Self {
        Self {
            grid: Grid::new(board.rows(), board.cols()),
            turn: Side::First,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn turn(&self) -> Side {
        self.turn
    }

    pub fn position<B: Bits>(&self) -> Position<B> {
        Position::from_grid(&self.grid, self.turn)
    }

    /// The legal moves of an unfinished game, in row-major order.
    pub fn moves(&self, variant: &Variant) -> Vec<Move> {
        let mut moves = Vec::new();
        Rules::<Widest>::new(variant.unmerged(), &mut Silent)
            .visit_moves(self.position(), &mut |played, _| moves.push(played));
        moves
    }

    pub fn outcome(&self, variant: &Variant) -> Option<Outcome> {
        Rules::<Widest>::new(*variant, &mut Silent).outcome(self.position(), &mut Silent)
    }
}

fn read_grid(text: &str, variant: &Variant) -> Result<Grid, String> {
    let board = variant.board;
    let rows: Vec<&str> = text.trim().split(['/', '|', '\n']).collect();
    if rows.len() != board.rows() {
        return Err(format!(
            "the position has {} row(s), but the board has {}; put / between rows",
            rows.len(),
            board.rows()
        ));
    }
    let mut grid = Grid::new(board.rows(), board.cols());
    for (row, text) in rows.into_iter().enumerate() {
        let marks = (text.chars().filter(|mark| !mark.is_whitespace()))
            .map(|mark| match mark {
                'x' | 'X' => Ok(Some(Side::First)),
                'o' | 'O' => Ok(Some(Side::Second)),
                '.' | '_' | '-' => Ok(None),
                other => Err(format!(
                    "{other:?} is not a mark; write x, o or . for each square, and / between rows"
                )),
            })
            .collect::<Result<Vec<_>, _>>()?;
        if marks.len() != board.cols() {
            return Err(format!(
                "row {row} of the position has {} square(s), but the board has {} columns",
                marks.len(),
                board.cols()
            ));
        }
        for (col, mark) in marks.into_iter().enumerate() {
            grid.set(Square { row, col }, mark);
        }
    }
    Ok(grid)
}

/// The side that has a line, if one move can have made all the lines there are.
fn winner(grid: &Grid, variant: &Variant) -> Result<Option<Side>, String> {
    let rules = Rules::<Widest>::new(Variant::new(variant.board), &mut Silent);
    let position = Position::from_grid(grid, Side::First);
    let has_line = |side| {
        rules
            .has_line(position.marks_of(side), &mut Silent)
            .then_some(side)
    };
    match [Side::First, Side::Second].map(has_line) {
        [Some(_), Some(_)] => {
            Err("both x and o have a line, but the game ends at the first".into())
        }
        [Some(side), _] | [_, Some(side)]
            if rules.last_marks(position.marks_of(side)) == Widest::NONE =>
        {
            Err(format!(
                "{side} has lines with no square in common, so the game ended before its last move"
            ))
        }
        [first, second] => Ok(first.or(second)),
    }
}
