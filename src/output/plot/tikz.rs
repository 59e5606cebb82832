//! A plot as a `tikzpicture` that fits the text of a default `article`.

use super::picture::{Anchor, Ink, Paper, Picture, Shape};
use super::{COLOURS, Plot};
use crate::output::Point;
use crate::output::table::latex::{latex_safe, width};

/// In points. The page then has room for 460, and `\footnotesize` is 11 high.
const PIXEL: f64 = 0.75;
const PAPER: Paper = Paper {
    width: 456.0,
    font: 11.0,
    // Bold letters are a sixth wider than those that `width` knows, which are 10 points high.
    measure: |text| width(text) * 0.12,
};

impl Plot {
    pub fn tikz(&self) -> String {
        let Picture { shapes, height, .. } = Picture::of(self, &PAPER);
        let colours = COLOURS.map(|own| format!("\\definecolor{{c{own}}}{{HTML}}{{{own}}}\n"));
        format!(
            "% Needs \\usepackage{{tikz}}.\n\\noindent\\begin{{tikzpicture}}\
             [x={PIXEL}pt, y=-{PIXEL}pt, font=\\footnotesize, inner sep=0pt]\n{}\
             \\useasboundingbox (0,0) rectangle ({},{height:.0});\n{}\\end{{tikzpicture}}\n",
            colours.concat(),
            PAPER.width,
            String::from_iter(shapes.iter().map(|(ink, shape)| command(*ink, shape)))
        )
    }
}

fn command(ink: Ink, shape: &Shape) -> String {
    let colour = match ink {
        Ink::Text => "black".into(),
        Ink::Faint => "black!60".into(),
        Ink::Grid => "black!10".into(),
        Ink::Colour(colour) => format!("c{colour}"),
    };
    let at = |(x, y): &Point| format!("({x:.1},{y:.1})");
    let through = |points: &[Point]| Vec::from_iter(points.iter().map(at)).join(" -- ");
    let (style, path) = match shape {
        Shape::Line(points, thickness) => (
            format!("line width={:.2}pt", thickness * PIXEL * 0.7),
            through(points),
        ),
        Shape::Dashes(from, to) => ("densely dotted".into(), through(&[*from, *to])),
        Shape::Marker(corners) => ("fill".into(), through(corners) + " -- cycle"),
        Shape::HollowMarker(corners) => ("fill=white".into(), through(corners) + " -- cycle"),
        Shape::Text(point, anchor, text) => {
            let style = match anchor {
                Anchor::Start => "anchor=mid west",
                Anchor::Middle => "anchor=mid",
                Anchor::End => "anchor=mid east",
                Anchor::Heading => r"anchor=mid west, font=\footnotesize\bfseries",
            };
            (
                style.into(),
                format!("{} node {{{}}}", at(point), latex_safe(text)),
            )
        }
    };
    format!("\\draw[{colour}, {style}] {path};\n")
}
