//! One placement game on a grid of any size, at a constant cost for each move.

use rustc_hash::FxHashMap;

use super::board::DIRECTIONS;
use super::{Grid, Illegal, Outcome, Side, Square};

/// Runs shorter than this are measured by walking them. Longer ones are remembered.
const LONG_RUN: usize = 32;

#[derive(Clone, Debug)]
pub struct GridGame {
    grid: Grid,
    line: usize,
    moves: usize,
    outcome: Option<Outcome>,
    /// The length of each long run, under each of its two ends and its direction.
    long_runs: FxHashMap<[u32; 2], u32>,
}

impl GridGame {
    /// An empty grid on which `line` or more in a row win.
    pub fn new(rows: usize, cols: usize, line: usize) -> Self {
        Self {
            grid: Grid::new(rows, cols),
            line,
            moves: 0,
            outcome: None,
            long_runs: FxHashMap::default(),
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
        let joined = self.joined_ways(square, side);
        if let Some(holder) = self.grid.get(square) {
            return Err(Illegal::Occupied(square, holder));
        }
        self.grid.set(square, Some(side));
        self.moves += 1;
        let ways = (0..DIRECTIONS.len()).filter(|way| joined >> way & 1 == 1);
        let longest = ways.map(|way| self.join_runs(square, way, side)).max();
        if longest.unwrap_or(1) >= self.line {
            self.outcome = Some(Outcome::Win(side));
        } else if self.moves == self.grid.cells().len() {
            self.outcome = Some(Outcome::Draw);
        }
        Ok(())
    }

    /// A bit for each direction in which `side` holds a neighbour of `square`. On a large grid each
    /// row is a cache miss, and with no branch on a mark the three are waited for together.
    fn joined_ways(&self, square: Square, side: Side) -> u32 {
        let mut joined = 0;
        for (way, direction) in DIRECTIONS.into_iter().enumerate() {
            for step in [-1, 1] {
                let neighbour = self.grid.get(square.stepped(direction, step));
                joined |= u32::from(neighbour == Some(side)) << way;
            }
        }
        joined
    }

    /// The length of the run through a square that has just been marked.
    fn join_runs(&mut self, square: Square, way: usize, side: Side) -> usize {
        let key = |end: Square| [end.row as u32, (4 * end.col + way) as u32];
        let (down, right) = DIRECTIONS[way];
        let arms = [(down, right), (-down, -right)].map(|direction| {
            let mut length = self.grid.run(square, direction, side, LONG_RUN);
            if length == LONG_RUN {
                // The square was empty, so its neighbour is an end of that run.
                let known = self.long_runs.remove(&key(square.stepped(direction, 1)));
                length = known.map_or(length, |known| known as usize);
            }
            (length, square.stepped(direction, length as isize))
        });
        let length = arms[0].0 + 1 + arms[1].0;
        if length >= LONG_RUN {
            self.long_runs
                .extend(arms.map(|(_, end)| (key(end), length as u32)));
        }
        length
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
