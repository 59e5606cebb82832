//! One board: its lines, its marks, and a stroke through each winning line.

use super::at;
use crate::game::Square;
use crate::output::Point;
use crate::output::diagram::{Figure, Mark};

/// Draws `figure` from its top left corner, with squares of the side `cell`.
pub fn board(figure: &Figure, (left, top): Point, cell: f64) -> String {
    let (rows, cols) = (figure.grid.rows(), figure.grid.cols());
    let point = |row: f64, col: f64| (left + col * cell, top + row * cell);
    let centre = |square: Square| point(square.row as f64 + 0.5, square.col as f64 + 0.5);

    let across =
        (1..rows).map(|row| format!("M{}h{}", at(point(row as f64, 0.0)), cols as f64 * cell));
    let down =
        (1..cols).map(|col| format!("M{}v{}", at(point(0.0, col as f64)), rows as f64 * cell));
    let lines: String = across.chain(down).collect();
    let mut svg = format!("<g stroke-width=\"{:.1}\">\n", (cell / 9.0).max(1.2));
    svg += &format!("<path class=\"lines\" stroke-width=\"1\" d=\"{lines}\"/>\n");
    for square in (0..rows).flat_map(|row| (0..cols).map(move |col| Square { row, col })) {
        if let Some(shape) = figure.mark(square) {
            svg += &mark(shape, centre(square), cell);
        }
    }
    for &(from, to) in &figure.strikes {
        svg += &strike(centre(from), centre(to), cell);
    }
    svg + "</g>\n"
}

fn mark(mark: Mark, (x, y): Point, cell: f64) -> String {
    match mark {
        Mark::Cross => {
            let size = 0.48 * cell;
            let start = at((x - size / 2.0, y - size / 2.0));
            format!(
                "<path class=\"x\" d=\"M{start}l{size:.1} {size:.1}m0 -{size:.1}l-{size:.1} {size:.1}\"/>\n"
            )
        }
        Mark::Nought => {
            format!(
                "<circle class=\"o\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\"/>\n",
                0.27 * cell
            )
        }
    }
}

/// A stroke that runs a little past the middle of both end squares. A line of one gets a level one.
fn strike((x0, y0): Point, (x1, y1): Point, cell: f64) -> String {
    let overshoot = |from: f64, to: f64| 0.4 * (to - from).clamp(-cell, cell);
    let dy = overshoot(y0, y1);
    let dx = if dy == 0.0 {
        0.4 * cell
    } else {
        overshoot(x0, x1)
    };
    let start = at((x0 - dx, y0 - dy));
    let end = at((x1 + dx, y1 + dy));
    format!("<path class=\"strike\" d=\"M{start}L{end}\"/>\n")
}
