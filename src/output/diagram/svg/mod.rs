//! SVG: the page that both kinds of picture stand on. Colours and strokes are in `style.css`.

mod board;
mod graph;
mod grid;

pub use graph::graph;
pub use grid::grid;

use super::layout::Size;
use crate::output::Point;

const STYLE: &str = include_str!("style.css");
const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 18.0;
/// No font is at hand to measure, so this is generous for the usual sans-serifs at 12 px.
const LETTER_WIDTH: f64 = 7.0;

/// A whole file: `body`, which starts at (0, 0), under a title and some notes, each with its class.
/// No text in a picture comes from the input, so none needs escaping.
fn page(title: &str, notes: &[(&str, String)], body: &str, size: Size) -> String {
    let mut heading = text("title", (MARGIN, MARGIN + 10.0), title);
    let mut inner_width = size.width.max(1.15 * text_width(title));
    let mut baseline = MARGIN + 10.0;
    for (class, note) in notes {
        baseline += LINE_HEIGHT;
        heading += &text(class, (MARGIN, baseline), note);
        inner_width = inner_width.max(text_width(note));
    }
    let left = (MARGIN + (inner_width - size.width) / 2.0).round();
    let top = baseline + MARGIN;
    let (width, height) = (
        (inner_width + 2.0 * MARGIN).ceil(),
        (top + size.height + MARGIN).ceil(),
    );
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<style>
{STYLE}</style>
<rect class="page" width="{width}" height="{height}" rx="8"/>
{heading}<g transform="translate({left} {top})">
{body}</g>
</svg>
"#
    )
}

fn text(class: &str, (x, y): Point, words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{words}</text>\n")
}

fn text_width(words: &str) -> f64 {
    words.chars().count() as f64 * LETTER_WIDTH
}

/// A point as a path takes it.
fn at((x, y): Point) -> String {
    format!("{x:.1} {y:.1}")
}
