//! One placement game on a grid of any size, at a constant cost for each move.

use super::lines::LongRuns;
use super::{Grid, Illegal, Outcome, Side};

#[derive(Clone, Debug)]
pub struct GridGame {
    grid: Grid,
    line: usize,
    moves: usize,
    outcome: Option<Outcome>,
    long_runs: LongRuns,
}

impl GridGame {
    /// An empty grid on which `line` or more in a row win.
    pub fn new(rows: usize, cols: usize, line: usize) -> Self {
        Self {
            grid: Grid::new(rows, cols),
            line,
            moves: 0,
            outcome: None,
            long_runs: LongRuns::default(),
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn turn(&self) -> Side {
        Side::at_ply(self.moves)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Marks a square for the side to move. Fails with `GameOver`, `OffBoard` or `Occupied`.
    pub fn play(&mut self, row: i64, col: i64) -> Result<(), Illegal> {
        if let Some(outcome) = self.outcome {
            return Err(Illegal::GameOver(outcome));
        }
        let square = Illegal::unless_within((row, col), self.grid.rows(), self.grid.cols())?;
        let side = self.turn();
        let has_won = self.long_runs.mark(&mut self.grid, square, side, self.line);
        let has_won = has_won.map_err(|holder| Illegal::Occupied(square, holder))?;
        self.moves += 1;
        if has_won {
            self.outcome = Some(Outcome::Win(side));
        } else if self.moves == self.grid.cells().len() {
            self.outcome = Some(Outcome::Draw);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_win_at_their_full_length_in_any_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for (start, step) in [
            ((0, 0), (0, 1)),
            ((0, 0), (1, 0)),
            ((0, 0), (1, 1)),
            ((0, 199), (1, -1)),
        ] {
            let mut game = GridGame::new(300, 300, 200);
            let mut order: Vec<i64> = (0..200).collect();
            random.shuffle(&mut order);
            for (reply, at) in (0..).zip(order) {
                assert_eq!(game.outcome(), None);
                game.play(start.0 + at * step.0, start.1 + at * step.1)
                    .unwrap();
                if reply < 199 {
                    game.play(250 + reply / 100, reply % 100).unwrap();
                }
            }
            assert_eq!(game.outcome(), Some(Outcome::Win(Side::First)));
        }
    }
}
