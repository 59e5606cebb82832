//! A Sheet 10 grid, with the numbers of its rows and columns.

use super::board::board;
use super::{page, text, text_width};
use crate::output::diagram::layout::Size;
use crate::output::diagram::window::Window;

/// The height of the strip that holds the column numbers.
const NUMBERS: f64 = 18.0;

pub fn grid(window: &Window) -> String {
    let (rows, cols) = (window.rows.len(), window.cols.len());
    let cell = (480 / rows.max(cols)).clamp(18, 48) as f64;
    let left = text_width(&window.rows.end.to_string()) + 8.0;
    let (width, height) = (cols as f64 * cell, rows as f64 * cell);

    let mut body = format!(
        "<rect class=\"card\" x=\"{left}\" y=\"{NUMBERS}\" width=\"{width}\" height=\"{height}\"/>\n"
    );
    body += &board(&window.figure(), (left, NUMBERS), cell);
    for (place, row) in window.rows.clone().enumerate() {
        let y = NUMBERS + (place as f64 + 0.5) * cell + 4.0;
        body += &text("small end", (left - 6.0, y), &row.to_string());
    }
    let every = if text_width(&window.cols.end.to_string()) > cell {
        2
    } else {
        1
    };
    for (place, col) in window.cols.clone().enumerate().step_by(every) {
        let x = left + (place as f64 + 0.5) * cell;
        body += &text("small middle", (x, NUMBERS - 6.0), &col.to_string());
    }
    let notes = Vec::from_iter(window.cut_label().map(|label| ("cut", label)));
    page(
        &window.title(),
        &notes,
        &body,
        Size {
            width: left + width,
            height: NUMBERS + height,
        },
    )
}
