//! A position typed as `xox/.o./o.x`, checked against the rules.

use super::{Bits, Grid, Outcome, Position, Rules, Side, Square, Variant, with_bits};
use crate::budget::Silent;

/// A position whose marks, lines and turn are consistent with play from the empty board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    grid: Grid,
    turn: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{0:?} is not a mark; write x, o or . for each square, and / between rows")]
    Mark(char),
    #[error("the position has {found} row(s), but the board has {wanted}; put / between rows")]
    Rows { found: usize, wanted: usize },
    #[error("row {row} of the position has {found} square(s), but the board has {wanted} columns")]
    Ragged {
        row: usize,
        found: usize,
        wanted: usize,
    },
    #[error("x has {0} mark(s) and o has {1}; x moves first, so it has as many as o or one more")]
    Counts(usize, usize),
    #[error("{0} has {1} tokens on the board, but the limit is {2}")]
    Tokens(Side, usize, usize),
    #[error("both x and o have a line, but the game ends at the first")]
    TwoWinners,
    #[error("{0} has a line, so the game ended before the other side's last move")]
    PlayedOn(Side),
    #[error("{0} has lines with no square in common, so the game ended before its last move")]
    SeparateLines(Side),
    #[error("with these marks it is {0}'s turn")]
    Turn(Side),
    #[error(
        "all tokens are on the board, so either side could be next; add --to-move x or --to-move o"
    )]
    Ambiguous,
}

impl Setup {
    /// `to_move` is needed only once every token is on the board.
    pub fn parse(text: &str, variant: &Variant, to_move: Option<Side>) -> Result<Self, SetupError> {
        let grid = read_grid(text, variant)?;
        let winner = winner(&grid, variant)?;
        let (x, o) = (grid.count(Side::First), grid.count(Side::Second));
        if x != o && x != o + 1 {
            return Err(SetupError::Counts(x, o));
        }
        if let Some(tokens) = variant.tokens.filter(|&tokens| x > tokens) {
            return Err(SetupError::Tokens(Side::First, x, tokens));
        }
        let turn = if variant.binding_tokens() == Some(o) {
            (winner.map(Side::other).or(to_move)).ok_or(SetupError::Ambiguous)?
        } else {
            Side::at_ply(x + o)
        };
        if winner == Some(turn) {
            return Err(SetupError::PlayedOn(turn));
        }
        if to_move.is_some_and(|side| side != turn) {
            return Err(SetupError::Turn(turn));
        }
        Ok(Self { grid, turn })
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

    pub fn outcome(&self, variant: &Variant) -> Option<Outcome> {
        with_bits!(variant.board.cells(), B => {
            Rules::<B>::new(*variant, &mut Silent).outcome(self.position(), &mut Silent)
        })
    }
}

fn read_grid(text: &str, variant: &Variant) -> Result<Grid, SetupError> {
    let board = variant.board;
    let rows: Vec<&str> = text.trim().split(['/', '|', '\n']).collect();
    if rows.len() != board.rows() {
        return Err(SetupError::Rows {
            found: rows.len(),
            wanted: board.rows(),
        });
    }
    let mut grid = Grid::new(board.rows(), board.cols());
    for (row, text) in rows.into_iter().enumerate() {
        let marks = (text.chars().filter(|mark| !mark.is_whitespace()))
            .map(|mark| match mark {
                'x' | 'X' => Ok(Some(Side::First)),
                'o' | 'O' => Ok(Some(Side::Second)),
                '.' | '_' | '-' => Ok(None),
                other => Err(SetupError::Mark(other)),
            })
            .collect::<Result<Vec<_>, _>>()?;
        if marks.len() != board.cols() {
            return Err(SetupError::Ragged {
                row,
                found: marks.len(),
                wanted: board.cols(),
            });
        }
        for (col, mark) in marks.into_iter().enumerate() {
            grid.set(Square { row, col }, mark);
        }
    }
    Ok(grid)
}

/// The side that has a line, if one move can have made all the lines there are.
fn winner(grid: &Grid, variant: &Variant) -> Result<Option<Side>, SetupError> {
    let owner = |line: &[usize]| grid.cells()[line[0]];
    let mut lines = variant.board.lines();
    lines.retain(|line| {
        owner(line).is_some() && line.iter().all(|&cell| grid.cells()[cell] == owner(line))
    });
    let Some(side) = lines.first().and_then(|line| owner(line)) else {
        return Ok(None);
    };
    if lines.iter().any(|line| owner(line) != Some(side)) {
        return Err(SetupError::TwoWinners);
    }
    if !(lines[0].iter()).any(|cell| lines.iter().all(|line| line.contains(cell))) {
        return Err(SetupError::SeparateLines(side));
    }
    Ok(Some(side))
}
