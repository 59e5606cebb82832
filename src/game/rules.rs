//! Legal moves, finished games and successors, on bit sets.

use super::lines::Lines;
use super::position::changed;
use super::symmetry::{Images, Symmetries, TurnedMove, least_among};
use super::{
    Bits, Board, Illegal, Marks, Move, Movement, Orientation, Outcome, Position, Side, Variant,
};
use crate::budget::Probe;

/// The most cells that are one step from another.
const NEIGHBOURS: usize = 8;

/// A [`Variant`] with its tables worked out.
#[derive(Clone, Debug)]
pub struct Rules<B> {
    variant: Variant,
    all: B,
    lines: Lines<B>,
    /// Where a token can go from each cell. Empty unless tokens move to adjacent squares.
    steps: Vec<B>,
    symmetries: Option<Symmetries<B>>,
}

impl<B: Bits> Rules<B> {
    /// `B` must be wide enough for the board: see [`super::with_bits`].
    pub fn new(variant: Variant, probe: &mut impl Probe) -> Self {
        let board = variant.board;
        let lines = board.lines();
        probe.cells(board.cells() + lines.len() * board.line());
        let mut steps = Vec::new();
        if variant.tokens.is_some() && variant.movement == Movement::Adjacent {
            steps.resize(board.cells(), B::NONE);
            for pair in lines.iter().flat_map(|line| line.windows(2)) {
                steps[pair[0]] = steps[pair[0]] | B::only(pair[1]);
                steps[pair[1]] = steps[pair[1]] | B::only(pair[0]);
            }
        }
        Self {
            variant,
            all: B::of(0..board.cells()),
            lines: Lines::new(lines, board.line()),
            steps,
            symmetries: variant.merged.then(|| Symmetries::new(board, probe)),
        }
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    pub fn board(&self) -> Board {
        self.variant.board
    }

    /// How the game has ended, if it has. Only the side that moved last can have a line.
    #[inline]
    pub fn outcome(&self, position: Position<B>, probe: &mut impl Probe) -> Option<Outcome> {
        let marks = position.marks;
        if self.has_line(marks.waiting, probe) || self.is_blocked(marks) {
            Some(Outcome::Win(position.turn.other()))
        } else {
            (marks.occupied() == self.all).then_some(Outcome::Draw)
        }
    }

    #[inline]
    pub fn has_line(&self, marks: B, probe: &mut impl Probe) -> bool {
        self.lines.any_within(marks, probe)
    }

    /// Those of a side's marks that can have been its last: without one, it would have no line.
    pub fn last_marks(&self, marks: B) -> B {
        self.lines.shared(marks)
    }

    /// Whether the mover must move a token and cannot, although a square is empty.
    #[inline]
    pub fn is_blocked(&self, marks: Marks<B>) -> bool {
        !self.steps.is_empty() && marks.occupied() != self.all && self.move_count(marks) == 0
    }

    #[inline]
    pub fn must_move_token(&self, marks: Marks<B>) -> bool {
        (self.variant.tokens).is_some_and(|tokens| marks.mover.count() >= tokens)
    }

    #[inline]
    fn targets(&self, from: usize, empty: B) -> B {
        self.steps.get(from).map_or(empty, |&steps| steps & empty)
    }

    /// The number of legal moves in an unfinished game.
    #[inline]
    pub fn move_count(&self, marks: Marks<B>) -> usize {
        let empty = self.all ^ marks.occupied();
        if self.must_move_token(marks) {
            (marks
                .mover
                .cells()
                .map(|from| self.targets(from, empty).count()))
            .sum()
        } else {
            empty.count()
        }
    }

    /// The legal moves of unfinished games that all have as many marks, together.
    pub fn moves_of_ply(&self, mut ply: impl ExactSizeIterator<Item = Marks<B>>) -> usize {
        let games = ply.len();
        if self.steps.is_empty() {
            ply.next().map_or(0, |first| games * self.move_count(first))
        } else {
            ply.map(|marks| self.move_count(marks)).sum()
        }
    }

    /// The most legal moves of any position with as many marks as this one.
    pub fn most_moves(&self, marks: Marks<B>) -> usize {
        let empty = (self.all ^ marks.occupied()).count();
        match (self.must_move_token(marks), self.steps.is_empty()) {
            (false, _) => empty,
            (true, true) => marks.mover.count() * empty,
            (true, false) => marks.mover.count() * empty.min(NEIGHBOURS),
        }
    }

    /// Visits the source and target cell of each legal move in an unfinished game, in row-major order.
    #[inline(always)]
    fn for_each_move(&self, marks: Marks<B>, mut visit: impl FnMut(Option<usize>, usize)) {
        let empty = self.all ^ marks.occupied();
        if self.must_move_token(marks) {
            for from in marks.mover.cells() {
                for to in self.targets(from, empty).cells() {
                    visit(Some(from), to);
                }
            }
        } else {
            for to in empty.cells() {
                visit(None, to);
            }
        }
    }

    /// Visits the legal moves of an unfinished game, each with the position it leads to.
    pub fn visit_moves(&self, position: Position<B>, visit: &mut dyn FnMut(Move, Position<B>)) {
        let square = |cell| self.board().square_of(cell);
        self.for_each_move(position.marks, |from, to| {
            let played = Move {
                from: from.map(square),
                to: square(to),
            };
            visit(played, after(position, from, to));
        });
    }

    /// Plays a move that has not been checked. `from` is given for a token move.
    pub fn try_play(
        &self,
        position: Position<B>,
        side: Side,
        from: Option<(i64, i64)>,
        to: (i64, i64),
        probe: &mut impl Probe,
    ) -> Result<Position<B>, Illegal> {
        if let Some(outcome) = self.outcome(position, probe) {
            return Err(Illegal::GameOver(outcome));
        }
        if side != position.turn {
            return Err(Illegal::Turn(position.turn));
        }
        match (from.is_some(), self.must_move_token(position.marks)) {
            (false, true) => return Err(Illegal::NoTokenLeft(side)),
            (true, false) if self.variant.tokens.is_none() => return Err(Illegal::NoLimit),
            (true, false) => return Err(Illegal::TokensLeft(side)),
            _ => {}
        }
        let board = self.board();
        let on_board = |at| Illegal::unless_within(at, board.rows(), board.cols());
        let from = from.map(on_board).transpose()?;
        if let Some(from) = from.filter(|&from| !position.marks.mover.has(board.cell(from))) {
            return Err(Illegal::NotOwn(from, side));
        }
        let to = on_board(to)?;
        if let Some(holder) = position.at(board.cell(to)) {
            return Err(Illegal::Occupied(to, holder));
        }
        let reaches = |from| self.targets(board.cell(from), self.all).has(board.cell(to));
        if let Some(from) = from.filter(|&from| !reaches(from)) {
            return Err(Illegal::NotAdjacent(from, to));
        }
        Ok(after(
            position,
            from.map(|from| board.cell(from)),
            board.cell(to),
        ))
    }

    /// The key under which a graph knows these marks: when merging, their least image.
    pub fn key(&self, marks: Marks<B>) -> (Marks<B>, Orientation) {
        match &self.symmetries {
            Some(symmetries) => symmetries.canonical(marks),
            None => (marks, Orientation::default()),
        }
    }

    /// Undoes [`Self::key`].
    #[inline]
    pub fn shown(&self, key: Marks<B>, orientation: Orientation) -> Marks<B> {
        match &self.symmetries {
            Some(symmetries) if orientation.0 != 0 => symmetries.shown(key, orientation),
            _ => key,
        }
    }

    /// The `mover` of every child's key. A move leaves the waiting side's marks alone, so parents
    /// that differ in this have no child in common.
    #[inline]
    pub fn family(&self, marks: Marks<B>) -> B {
        match &self.symmetries {
            Some(symmetries) => symmetries.least(marks.waiting).0,
            None => marks.waiting,
        }
    }

    /// Visits the key of each distinct child of an unfinished game, in the order of the first
    /// move that leads to it.
    #[inline(always)]
    pub fn for_each_child(&self, marks: Marks<B>, mut visit: impl FnMut(Marks<B>, Orientation)) {
        let Some(symmetries) = &self.symmetries else {
            return self.for_each_move(
                marks,
                #[inline(always)]
                |from, to| {
                    visit(marks.after(changed(from, to)), Orientation::default());
                },
            );
        };
        // Only a symmetry that minimises the waiting side's marks can minimise a child.
        let (mover, ties) = symmetries.least(marks.waiting);
        let images = symmetries.images(marks.mover);
        let image = |symmetry, from, to| symmetries.after_move(&images, symmetry, from, to);
        if ties.is_power_of_two() {
            let symmetry = ties.trailing_zeros() as usize;
            return self.for_each_move(
                marks,
                #[inline(always)]
                |from, to| {
                    let waiting = image(symmetry, from, to);
                    visit(Marks { mover, waiting }, Orientation(symmetry as u8));
                },
            );
        }
        // Several do, so two moves may be mirror images of each other.
        for played in self.distinct_moves(marks, ties, &images, symmetries) {
            let waiting = image(played.orientation.0.into(), played.from(), played.to());
            visit(Marks { mover, waiting }, played.orientation);
        }
    }

    /// The first move to each class of children. `images` are those of the mover's marks, and
    /// `ties` the symmetries to choose among.
    #[inline(never)]
    fn distinct_moves(
        &self,
        marks: Marks<B>,
        ties: u32,
        images: &Images<B>,
        symmetries: &Symmetries<B>,
    ) -> Vec<TurnedMove> {
        let image = |symmetry, from, to| symmetries.after_move(images, symmetry, from, to);
        let mut moves = Vec::with_capacity(self.move_count(marks));
        self.for_each_move(marks, |from, to| {
            let (waiting, orientation) = least_among(ties, |symmetry| image(symmetry, from, to));
            moves.push(TurnedMove::new(from, to, orientation, waiting.digest()));
        });
        let child =
            |played: TurnedMove| image(played.orientation.0.into(), played.from(), played.to());
        // The digest of a one-word set is the set itself.
        TurnedMove::drop_repeats(&mut moves, &|a, b| B::WIDTH <= 64 || child(a) == child(b));
        moves
    }

    /// [`Self::for_each_child`] for callers to whom a call for each child is nothing.
    #[inline(never)]
    pub fn visit_children(&self, marks: Marks<B>, visit: &mut dyn FnMut(Marks<B>, Orientation)) {
        self.for_each_child(marks, visit);
    }

    /// Replaces `parents` with the distinct keys from which one token move could lead to `marks`,
    /// if the game was still open there. Both sides must have placed all their tokens.
    pub fn list_parents(&self, marks: Marks<B>, parents: &mut Vec<Marks<B>>) {
        // A token can always go back the way it came.
        let turned_back = |marks: Marks<B>| marks.after(B::NONE);
        parents.clear();
        self.for_each_move(turned_back(marks), |from, to| {
            let parent = turned_back(turned_back(marks).after(changed(from, to)));
            parents.push(self.key(parent).0);
        });
        if self.variant.merged {
            parents.sort_unstable();
            parents.dedup();
        }
    }
}

fn after<B: Bits>(position: Position<B>, from: Option<usize>, to: usize) -> Position<B> {
    Position {
        marks: position.marks.after(changed(from, to)),
        turn: position.turn.other(),
    }
}
