//! A plot as SVG that follows the reader's light or dark theme.

use unicode_width::UnicodeWidthStr;

use super::Plot;
use super::picture::{Anchor, Ink, Paper, Picture, Shape};
use crate::output::Point;
use crate::output::markup::escaped;

/// The attributes have the colours of the light theme, for programs that read no style.
const STYLE: &str = "<style>.plot{font-family:system-ui,sans-serif}\
    @media screen and (prefers-color-scheme:dark){.plot [fill='#fff']{fill:#0d1117}\
    .plot [fill='#1f2328']{fill:#e6edf3}.plot [stroke='#e4e7eb']{stroke:#272d36}}</style>";

impl Plot {
    pub fn svg(&self) -> String {
        self.svg_of(680.0, 14.0)
    }

    /// For a telephone, on which the other one's letters would be too small.
    pub fn narrow_svg(&self) -> String {
        self.svg_of(380.0, 12.0)
    }

    fn svg_of(&self, width: f64, font: f64) -> String {
        let paper = Paper {
            width,
            font,
            // The mean width of a letter in a wide font.
            measure: |text| 0.62 * text.width() as f64,
        };
        let Picture { shapes, height, .. } = Picture::of(self, &paper);
        let elements = String::from_iter(shapes.iter().map(|(ink, shape)| element(*ink, shape)));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" width=\"{width}\" \
             height=\"{height:.0}\" viewBox=\"0 0 {width} {height:.0}\" font-size=\"{font}\">\n\
             {STYLE}\n<rect fill=\"#fff\" width=\"100%\" height=\"100%\"/>\n{elements}</svg>\n"
        )
    }
}

fn element(ink: Ink, shape: &Shape) -> String {
    let colour = match ink {
        Ink::Text => "1f2328",
        Ink::Faint => "777",
        Ink::Grid => "e4e7eb",
        Ink::Colour(colour) => colour,
    };
    let through = |tag: &str, points: &[Point], style: &str| {
        let points = Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
        format!("<{tag} points=\"{points}\" stroke=\"#{colour}\" {style}/>\n")
    };
    let line = |points: &[Point], style: &str| {
        through("polyline", points, &format!("fill=\"none\" {style}"))
    };
    match shape {
        Shape::Line(points, thickness) => line(points, &format!("stroke-width=\"{thickness}\"")),
        Shape::Dashes(from, to) => line(&[*from, *to], "stroke-dasharray=\"2 3\""),
        Shape::Marker(corners) => through("polygon", corners, &format!("fill=\"#{colour}\"")),
        Shape::HollowMarker(corners) => through("polygon", corners, "fill=\"#fff\""),
        Shape::Text((x, y), anchor, text) => {
            let style = match anchor {
                Anchor::Start if matches!(ink, Ink::Faint) => " font-size=\"0.9em\"",
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
                Anchor::Heading => " font-weight=\"600\"",
            };
            format!(
                "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\"0.35em\" fill=\"#{colour}\"{style}>{}</text>\n",
                escaped(text)
            )
        }
    }
}
