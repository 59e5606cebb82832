//! The student's board and rules.

use crate::Options;

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    pub from: Option<(usize, usize)>,
    pub to: (usize, usize),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub size: usize,
    /// `x`, `o` or `.`, row by row.
    pub cells: Vec<u8>,
    pub turn: char,
}

impl Board {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            cells: vec![b'.'; size * size],
            turn: 'x',
        }
    }

    fn at(&self, (row, col): (usize, usize)) -> char {
        self.cells[row * self.size + col] as char
    }

    fn holding(&self, mark: char) -> Vec<(usize, usize)> {
        let squares = (0..self.cells.len()).map(|cell| (cell / self.size, cell % self.size));
        squares.filter(|&square| self.at(square) == mark).collect()
    }

    /// The winner's mark, or `d` for a draw.
    pub fn result(&self, options: &Options) -> Option<char> {
        let n = self.size;
        let full = !self.cells.contains(&b'.');
        let has_line = |mark| {
            let filled = |square: &dyn Fn(usize) -> (usize, usize)| {
                (0..n).all(|k| self.at(square(k)) == mark)
            };
            (0..n).any(|row| filled(&|k| (row, k)))
                || !options.has("no-columns") && (0..n).any(|col| filled(&|k| (k, col)))
                || filled(&|k| (k, k))
                || !options.has("no-antidiagonal") && filled(&|k| (k, n - 1 - k))
        };
        if full && options.has("draw-before-win") {
            return Some('d');
        }
        ['x', 'o']
            .into_iter()
            .find(|&mark| has_line(mark))
            .or(full.then_some('d'))
    }

    pub fn moves(&self, options: &Options) -> Vec<Move> {
        let own = self.holding(self.turn);
        let sources = match options.tokens {
            Some(limit) if own.len() >= limit => own.into_iter().map(Some).collect(),
            _ => vec![None],
        };
        let targets = self.holding('.');
        sources
            .into_iter()
            .flat_map(|from| targets.iter().map(move |&to| Move { from, to }))
            .collect()
    }

    pub fn after(&self, chosen: Move) -> Self {
        let mut next = self.clone();
        if let Some((row, col)) = chosen.from {
            next.cells[row * self.size + col] = b'.';
        }
        next.cells[chosen.to.0 * self.size + chosen.to.1] = self.turn as u8;
        next.turn = if self.turn == 'x' { 'o' } else { 'x' };
        next
    }

    fn mapped(&self, source: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let n = self.size;
        let cells = (0..n * n)
            .map(|cell| self.at(source(cell / n, cell % n)) as u8)
            .collect();
        Self { cells, ..*self }
    }

    /// The board that stands for all those which share a node with this one.
    pub fn key(&self, options: &Options) -> Self {
        let mut least = self.clone();
        if options.merge || options.has("always-merge") {
            let mut image = self.clone();
            for _ in 0..4 {
                image = image.mapped(|row, col| (col, self.size - 1 - row));
                least = least.min(image.clone());
                if !options.has("no-flips") {
                    least = least.min(image.mapped(|row, col| (col, row)));
                }
            }
        }
        least
    }
}
