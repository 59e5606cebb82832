//! The rules, on rows of characters.

pub type Square = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub board: Vec<Vec<char>>,
    pub turn: char,
}

#[derive(Clone, Debug, Default)]
pub struct Game {
    pub lines: Vec<Vec<Square>>,
    pub merged: bool,
    pub tokens: Option<usize>,
    pub adjacent: bool,
}

pub struct Move {
    pub from: Option<Square>,
    pub to: Square,
    pub result: Position,
}

impl Move {
    pub fn name(&self) -> String {
        let from = self.from.map(|(i, j)| format!("({i},{j})->"));
        format!("{}({},{})", from.unwrap_or_default(), self.to.0, self.to.1)
    }
}

impl Position {
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self {
            board: vec![vec!['.'; cols]; rows],
            turn: 'x',
        }
    }

    pub fn holding(&self, mark: char) -> Vec<Square> {
        let squares =
            (0..self.board.len()).flat_map(|i| (0..self.board[0].len()).map(move |j| (i, j)));
        squares.filter(|&(i, j)| self.board[i][j] == mark).collect()
    }

    pub fn waiting(&self) -> char {
        if self.turn == 'x' { 'o' } else { 'x' }
    }
}

impl Game {
    pub fn set_board(&mut self, rows: usize, cols: usize, line: usize) {
        self.lines.clear();
        for (i, j) in Position::empty(rows, cols).holding('.') {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let squares: Vec<Square> = (0..line)
                    .map(|step| (i + down * step, (j as i64 + right * step as i64) as usize))
                    .filter(|&(i, j)| i < rows && j < cols)
                    .collect();
                if squares.len() == line {
                    self.lines.push(squares);
                }
            }
        }
    }

    pub fn has_line(&self, position: &Position, mark: char) -> bool {
        (self.lines.iter()).any(|line| line.iter().all(|&(i, j)| position.board[i][j] == mark))
    }

    /// `x wins`, `o wins` or `draw`.
    pub fn result(&self, position: &Position) -> Option<String> {
        if let Some(mark) = ['x', 'o']
            .into_iter()
            .find(|&mark| self.has_line(position, mark))
        {
            Some(format!("{mark} wins"))
        } else if position.holding('.').is_empty() {
            Some("draw".into())
        } else {
            self.moves(position)
                .is_empty()
                .then(|| format!("{} wins", position.waiting()))
        }
    }

    /// The moves, if the game is not over.
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let own = position.holding(position.turn);
        let sources = match self.tokens {
            Some(tokens) if own.len() >= tokens => own.into_iter().map(Some).collect(),
            _ => vec![None],
        };
        let mut moves = Vec::new();
        for from in sources {
            for to in position.holding('.') {
                let mut result = position.clone();
                if let Some(from) = from {
                    let mut steps = self.lines.iter().flat_map(|line| line.windows(2));
                    if self.adjacent && !steps.any(|step| step == [from, to] || step == [to, from])
                    {
                        continue;
                    }
                    result.board[from.0][from.1] = '.';
                }
                result.board[to.0][to.1] = position.turn;
                result.turn = position.waiting();
                moves.push(Move { from, to, result });
            }
        }
        moves
    }

    /// The same for all positions that are one node.
    pub fn class(&self, position: &Position) -> Position {
        let mut least = position.board.clone();
        let mut board = position.board.clone();
        for _ in 0..if self.merged { 4 } else { 0 } {
            board = (0..board[0].len())
                .map(|j| board.iter().rev().map(|row| row[j]).collect())
                .collect();
            if board.len() == least.len() {
                least = least
                    .min(board.clone())
                    .min(board.iter().rev().cloned().collect());
            }
        }
        Position {
            board: least,
            turn: position.turn,
        }
    }
}
