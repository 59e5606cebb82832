//! Where everything in a plot stands, in pixels from the top left.

use super::scale::Span;
use super::{COLOURS, Plot, Scale, Series};
use crate::error::text::printable;
use crate::output::table::latex::wrapped;
use crate::output::{Point, units};

const TOP: f64 = 50.0;
const BOTTOM: f64 = 44.0;
const BAR: f64 = 30.0;
/// Between a label and what it names.
const GAP: f64 = 8.0;
/// As multiples of the size of the font.
const LINE: f64 = 1.2;
const WIDEST_NUMBER: f64 = 4.0;
const WIDEST_NAME: f64 = 6.0;
/// As a share of the picture.
const WIDEST_LABEL: f64 = 0.42;

/// A marker for each colour, for print in grey: the number of its corners, the angle of the first in
/// degrees from the top, and the distances of the even and the odd corners from the centre.
const MARKERS: [(u8, f64, [f64; 2]); COLOURS.len()] = [
    (12, 0.0, [2.8, 2.8]),  // circle
    (4, 45.0, [3.7, 3.7]),  // square
    (3, 0.0, [4.2, 4.2]),   // triangle
    (4, 0.0, [4.2, 3.0]),   // diamond
    (3, 180.0, [4.2, 4.2]), // triangle, pointing down
    (10, 0.0, [4.4, 1.8]),  // star
    (8, 45.0, [4.6, 1.4]),  // cross
    (3, 90.0, [4.2, 4.2]),  // triangle, pointing right
    (3, 270.0, [4.2, 4.2]), // triangle, pointing left
];

/// What a picture is drawn for.
pub struct Paper {
    pub width: f64,
    pub font: f64,
    /// The width of a text, as a multiple of the size of the font.
    pub measure: fn(&str) -> f64,
}

#[derive(Clone, Copy)]
pub enum Ink {
    Text,
    Faint,
    Grid,
    /// In hexadecimal.
    Colour(&'static str),
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The start of a bold text.
    Heading,
}

pub enum Shape {
    /// With its thickness.
    Line(Vec<Point>, f64),
    Dashes(Point, Point),
    /// With its corners.
    Marker(Vec<Point>),
    HollowMarker(Vec<Point>),
    Text(Point, Anchor, String),
}

pub struct Picture<'a> {
    pub shapes: Vec<(Ink, Shape)>,
    pub height: f64,
    paper: &'a Paper,
    across: Span<'a>,
    up: Span<'a>,
    /// The lower left and the upper right corner of the axes.
    corners: [Point; 2],
    /// Points that no label may cover.
    taken: Vec<Point>,
}

impl Paper {
    fn width_of(&self, text: &str) -> f64 {
        self.font * (self.measure)(text)
    }

    /// Within `room` pixels. The middle goes, since names differ at either end.
    fn shortened(&self, text: &str, room: f64) -> String {
        let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
        let fits = |text: &String| self.width_of(text) <= room;
        if fits(&text) {
            return text;
        }
        let letters = Vec::from_iter(text.chars());
        let ends = |kept: usize| [&letters[..kept], &['…'], &letters[letters.len() - kept..]];
        let cuts = (0..letters.len() / 2).map(|kept| String::from_iter(ends(kept).concat()));
        cuts.take_while(fits).last().unwrap_or_default()
    }

    /// The lines of a series' label, and the width of the longest.
    fn label(&self, series: &Series) -> (Vec<String>, f64) {
        let texts = [&series.label, &series.detail].into_iter();
        let texts = texts.filter(|text| !text.is_empty());
        let lines =
            Vec::from_iter(texts.map(|text| self.shortened(text, WIDEST_LABEL * self.width)));
        let widths = lines.iter().map(|line| self.width_of(line));
        let width = widths.fold(0.0, f64::max);
        (lines, width)
    }
}

impl<'a> Picture<'a> {
    pub fn of(plot: &'a Plot, paper: &'a Paper) -> Picture<'a> {
        let ends = (plot.dots()).flat_map(|dot| [(dot.x, dot.low), (dot.x, dot.high)]);
        let points = ends.chain(plot.series.iter().flat_map(|own| own.line.iter().copied()));
        let up = plot.y.scale.span(points.clone().map(|(_, y)| y));
        let across = plot.x.scale.span(points.map(|(x, _)| x));
        let of_labels = 2.5 * LINE * paper.font * plot.series.len() as f64;
        let (most_ticks, height) = match &plot.y.scale {
            Scale::Names(names) => (names.len().max(1), BAR * names.len() as f64),
            _ => (7, (0.45 * paper.width).max(220.0).max(of_labels)),
        };
        let short =
            |(y, text): (f64, String)| (y, paper.shortened(&text, WIDEST_LABEL * paper.width));
        let ticks = Vec::from_iter(up.ticks(most_ticks).into_iter().map(short));
        let left = ticks.iter().map(|(_, text)| paper.width_of(text));
        let left = left.fold(0.0, f64::max) + 1.5 * GAP;
        // The axes end where every label still has room to the right of its series.
        let right = plot.series.iter().filter_map(|series| {
            let room = paper.width - left - paper.label(series).1 - 2.0 * GAP;
            Some(left + room / across.share(series.end()?.0))
        });
        let right = right.fold(paper.width - 3.0 * paper.font, f64::min);
        let mut picture = Picture {
            shapes: Vec::new(),
            height: TOP + height + BOTTOM,
            paper,
            across,
            up,
            corners: [(left, TOP + height), (right, TOP)],
            taken: Vec::new(),
        };
        picture.axes(plot, ticks);
        for series in &plot.series {
            match plot.y.scale {
                Scale::Names(_) => picture.bars(series),
                _ => picture.series(series),
            }
        }
        picture.labels(plot);
        picture.notes(plot);
        picture
    }

    fn point(&self, x: f64, y: f64) -> Point {
        let [(left, bottom), (right, top)] = self.corners;
        (
            left + self.across.share(x) * (right - left),
            bottom + self.up.share(y) * (top - bottom),
        )
    }

    fn text(&mut self, ink: Ink, at: Point, anchor: Anchor, text: String) {
        self.shapes.push((ink, Shape::Text(at, anchor, text)));
    }

    fn line(&mut self, ink: Ink, points: &[Point], thickness: f64) {
        let line = Shape::Line(points.to_vec(), thickness);
        self.shapes.push((ink, line));
    }

    fn axes(&mut self, plot: &Plot, ticks: Vec<(f64, String)>) {
        let [(left, bottom), (right, top)] = self.corners;
        let Paper { width, font, .. } = *self.paper;
        let title = self.paper.shortened(&plot.title, width);
        self.text(Ink::Text, (2.0, 14.0), Anchor::Heading, title);
        let label = plot.y.label.clone();
        self.text(Ink::Text, (2.0, top - 15.0), Anchor::Start, label);
        let middle = (left.midpoint(right), bottom + 33.0);
        self.text(Ink::Text, middle, Anchor::Middle, plot.x.label.clone());
        for (value, text) in ticks {
            let (_, y) = self.point(0.0, value);
            if !matches!(plot.y.scale, Scale::Names(_)) {
                self.line(Ink::Grid, &[(left, y), (right, y)], 1.0);
            }
            self.text(Ink::Text, (left - 6.0, y), Anchor::End, text);
        }
        let room = match plot.x.scale {
            Scale::Names(_) => WIDEST_NAME * font,
            _ => WIDEST_NUMBER * font,
        };
        let most = ((right - left) / room).max(2.0);
        for (value, text) in self.across.ticks(most as usize) {
            let (x, _) = self.point(value, 0.0);
            self.line(Ink::Grid, &[(x, bottom), (x, top)], 1.0);
            let text = self.paper.shortened(&text, WIDEST_NAME * font);
            self.text(Ink::Text, (x, bottom + 13.0), Anchor::Middle, text);
        }
        self.line(
            Ink::Faint,
            &[(left, top), (left, bottom), (right, bottom)],
            1.0,
        );
        for (number, (value, text)) in plot.marks.iter().enumerate() {
            let (x, _) = self.point(*value, 0.0);
            let dashes = Shape::Dashes((x, top), (x, bottom));
            self.shapes.push((Ink::Faint, dashes));
            let y = top + LINE * font * (0.5 + (number % 4) as f64);
            let text = self.paper.shortened(text, WIDEST_NAME * font);
            self.text(Ink::Text, (x + 4.0, y), Anchor::Start, text);
        }
    }

    fn series(&mut self, series: &Series) {
        let line = Vec::from_iter(series.line.iter().map(|&(x, y)| self.point(x, y)));
        self.line(ink(series), &line, 1.4);
        for pair in line.windows(2) {
            self.take(pair[0], pair[1]);
        }
        for dot in &series.dots {
            let (low, high) = (self.point(dot.x, dot.low), self.point(dot.x, dot.high));
            if dot.low < dot.high {
                self.line(ink(series), &[low, high], 1.0);
            }
            self.take(low, high);
            let corners = marker(series, self.point(dot.x, dot.y));
            let shape = match dot.noisy {
                true => Shape::HollowMarker(corners),
                false => Shape::Marker(corners),
            };
            self.shapes.push((ink(series), shape));
        }
    }

    fn bars(&mut self, series: &Series) {
        for dot in &series.dots {
            let (x, y) = self.point(dot.x, dot.y);
            self.line(ink(series), &[self.point(0.0, dot.y), (x, y)], 0.6 * BAR);
            let share = units::percent(dot.x);
            self.text(Ink::Text, (x + 6.0, y), Anchor::Start, share);
        }
    }

    /// Keeps labels off the way from one point to another.
    fn take(&mut self, from: Point, to: Point) {
        let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 4.0).ceil().max(1.0);
        for step in 0..=steps as usize {
            let between = |from: f64, to: f64| from + (to - from) * step as f64 / steps;
            self.taken
                .push((between(from.0, to.0), between(from.1, to.1)));
        }
    }

    /// Names each series beside its end, from the highest to the lowest.
    fn labels(&mut self, plot: &Plot) {
        let mut ends = Vec::new();
        for series in plot.series.iter().filter(|own| !own.label.is_empty()) {
            ends.extend(series.end().map(|(x, y)| (series, self.point(x, y))));
        }
        ends.sort_by(|(_, a), (_, b)| a.1.total_cmp(&b.1));
        let line = LINE * self.paper.font;
        for (series, end) in ends {
            let (texts, width) = self.paper.label(series);
            let height = line * texts.len() as f64;
            let (x, middle) = self.free_place(end, width, height);
            if (x - end.0).hypot(middle - end.1) > line {
                let leader = Shape::Dashes(end, (x - 2.0, middle));
                self.shapes.push((ink(series), leader));
            }
            let mut y = middle - (height - line) / 2.0;
            for (text, anchor) in texts.into_iter().zip([Anchor::Heading, Anchor::Start]) {
                self.text(ink(series), (x, y), anchor, text);
                for edge in [y - line / 4.0, y + line / 4.0] {
                    self.take((x, edge), (x + width, edge));
                }
                y += line;
            }
        }
    }

    /// The middle of the left side of the nearest empty box to the right of `end`.
    fn free_place(&self, end: Point, width: f64, height: f64) -> Point {
        let [(_, bottom), (_, top)] = self.corners;
        let xs = (1..).map(|step| end.0 + GAP * f64::from(step));
        let ys = (-100..100).map(|step| end.1 + 4.0 * f64::from(step));
        let ys = ys.filter(|y| (top - GAP..bottom - height / 2.0).contains(y));
        let xs = xs.take_while(|x| x + width <= self.paper.width);
        let mut places = Vec::from_iter(xs.flat_map(|x| ys.clone().map(move |y| (x, y))));
        // A step up counts double, so that labels mostly keep the order of their lines.
        let distance = |(x, y): &Point| (x - end.0).hypot((y - end.1).max(2.0 * (end.1 - y)));
        places.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_free = |(x, y): &Point| {
            let across = x - GAP / 2.0..x + width + GAP / 2.0;
            let covers =
                |own: &Point| across.contains(&own.0) && (own.1 - y).abs() < height / 2.0 + 4.0;
            !self.taken.iter().any(covers)
        };
        places
            .into_iter()
            .find(is_free)
            .unwrap_or((end.0 + GAP, end.1))
    }

    fn notes(&mut self, plot: &Plot) {
        let mut notes = plot.notes.clone();
        if plot.dots().any(|dot| dot.noisy) {
            notes.push("A hollow point is noisy.".into());
        }
        // `wrapped` measures letters of 10 points, and those of a browser are a little wider.
        let lines = wrapped(&notes.join(" "), 8.8 * self.paper.width / self.paper.font);
        for text in lines.into_iter().filter(|text| !text.is_empty()) {
            let at = (2.0, self.height + 0.6 * self.paper.font);
            self.text(Ink::Faint, at, Anchor::Start, text);
            self.height += LINE * self.paper.font;
        }
    }
}

fn ink(series: &Series) -> Ink {
    Ink::Colour(COLOURS[series.colour % COLOURS.len()])
}

fn marker(series: &Series, (x, y): Point) -> Vec<Point> {
    let (corners, first, distances) = MARKERS[series.colour % MARKERS.len()];
    let corner = |at: u8| {
        let angle = (first + 360.0 * f64::from(at) / f64::from(corners)).to_radians();
        let distance = distances[usize::from(at % 2)];
        (x + distance * angle.sin(), y - distance * angle.cos())
    };
    (0..corners).map(corner).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::plot::{Axis, Dot};

    const PAPER: Paper = Paper {
        width: 600.0,
        font: 10.0,
        measure: |text| text.chars().count() as f64,
    };

    #[test]
    fn labels_of_lines_that_end_together_stay_apart() {
        let dots = vec![Dot::exact(1.0, 1.0), Dot::exact(10.0, 100.0)];
        let series = vec![Series::joined("same".into(), 0, dots); 3];
        let axis = Axis::new("", Scale::Count);
        let plot = Plot::new(String::new(), axis.clone(), axis, series).unwrap();
        let shapes = Picture::of(&plot, &PAPER).shapes.into_iter();
        let mut heights = Vec::from_iter(shapes.filter_map(|(_, shape)| match shape {
            Shape::Text((_, y), _, text) if text == "same" => Some(y),
            _ => None,
        }));
        heights.sort_by(f64::total_cmp);
        assert!(heights[1] - heights[0] >= 12.0 && heights[2] - heights[1] >= 12.0);
    }

    #[test]
    fn each_colour_has_a_marker_of_its_own() {
        let of_colour = |colour| marker(&Series::joined(String::new(), colour, vec![]), (0.0, 0.0));
        let markers = Vec::from_iter((0..COLOURS.len()).map(of_colour));
        assert!((1..markers.len()).all(|at| !markers[..at].contains(&markers[at])));
    }

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(PAPER.shortened("abcdefghij", 50.0), "ab…ij");
    }
}
