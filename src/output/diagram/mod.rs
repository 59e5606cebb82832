//! Pictures of an HW8 graph and of a Sheet 10 grid, as SVG or as DOT for Graphviz.
//!
//! What is too large to read is cut first (`excerpt`, `window`), so that both styles show the
//! same part and say the same about it.

mod dot;
mod excerpt;
mod layout;
mod order;
mod svg;
mod window;

use crate::engine::graph::Snapshot;
use crate::game::{Grid, GridGame, Side, Square};
use excerpt::Excerpt;
use window::Window;

/// How many nodes [`draw_graph`] wants in its snapshot. One more than it draws tells it whether
/// the last ply is whole.
pub const SNAPSHOT_NODES: usize = excerpt::MAX_NODES + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Svg,
    Dot,
}

impl Style {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Dot => "dot",
        }
    }
}

#[derive(Debug)]
pub struct Drawing {
    /// The contents of the file.
    pub text: String,
    /// What was left out, if anything was.
    pub warning: Option<String>,
}

/// Draws a graph in rows by distance from its current node.
pub fn draw_graph(snapshot: &Snapshot, style: Style) -> Drawing {
    let excerpt = Excerpt::of(snapshot);
    let text = match style {
        Style::Svg => svg::graph(&excerpt),
        Style::Dot => dot::graph(&excerpt),
    };
    Drawing {
        text,
        warning: excerpt.warning(),
    }
}

/// Draws the grid of a Sheet 10 game, with its coordinates and its result.
pub fn draw_grid(game: &GridGame, style: Style) -> Drawing {
    let window = Window::of(game);
    let text = match style {
        Style::Svg => svg::grid(&window),
        Style::Dot => dot::grid(&window),
    };
    Drawing {
        text,
        warning: window.warning(),
    }
}

/// Which mark a side makes: the first player has crosses in HW8 and noughts in Sheet 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Cross,
    Nought,
}

impl Mark {
    fn of(side: Side, crosses: Side) -> Self {
        if side == crosses {
            Self::Cross
        } else {
            Self::Nought
        }
    }

    fn letter(self) -> char {
        match self {
            Self::Cross => 'x',
            Self::Nought => 'o',
        }
    }
}

/// A board as both styles draw it.
struct Figure<'a> {
    grid: &'a Grid,
    /// The side that plays crosses.
    crosses: Side,
    /// The two ends of each winning line.
    strikes: Vec<(Square, Square)>,
}

impl Figure<'_> {
    fn mark(&self, square: Square) -> Option<Mark> {
        self.grid
            .get(square)
            .map(|side| Mark::of(side, self.crosses))
    }
}

/// The squares from one end of a line to the other.
fn squares_between((from, to): (Square, Square)) -> impl Iterator<Item = Square> {
    let steps = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col));
    let towards = |from: usize, to: usize, step: usize| {
        if to < from {
            from - step
        } else {
            to.min(from + step)
        }
    };
    (0..=steps).map(move |step| Square {
        row: towards(from.row, to.row, step),
        col: towards(from.col, to.col, step),
    })
}
