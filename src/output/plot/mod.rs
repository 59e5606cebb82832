//! Plots with labelled lines. `picture` lays one out as lines, dots and text, which `svg` and
//! `tikz` then write.

mod picture;
mod scale;
mod svg;
mod tikz;

pub use scale::Scale;

/// Okabe and Ito's colours, and two more. They stay apart for colour-blind readers, on light and dark.
const COLOURS: [&str; 9] = [
    "D55E00", "2B8CD9", "009E73", "CC79A7", "C98A00", "888888", "7B5CD6", "8C6D31", "2FA8B8",
];
/// Each has a colour of its own.
pub const MOST_SERIES: usize = COLOURS.len();

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

impl Axis {
    pub fn new(label: impl Into<String>, scale: Scale) -> Axis {
        Axis {
            label: label.into(),
            scale,
        }
    }
}

/// A measured point, with an error bar from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
    /// Drawn hollow.
    pub noisy: bool,
}

impl Dot {
    pub fn exact(x: f64, y: f64) -> Dot {
        Dot {
            x,
            y,
            low: y,
            high: y,
            noisy: false,
        }
    }
}

/// All that is drawn in one colour.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub label: String,
    /// A second line of the label, such as the bound that was fitted.
    pub detail: String,
    pub colour: usize,
    pub dots: Vec<Dot>,
    pub line: Vec<(f64, f64)>,
}

impl Series {
    /// These dots, with a line through them from left to right.
    pub fn joined(label: String, colour: usize, mut dots: Vec<Dot>) -> Series {
        dots.sort_by(|a, b| a.x.total_cmp(&b.x));
        Series {
            label,
            detail: String::new(),
            colour,
            line: dots.iter().map(|dot| (dot.x, dot.y)).collect(),
            dots,
        }
    }

    /// Where its name belongs: at the end of its line, or else at its last dot.
    fn end(&self) -> Option<(f64, f64)> {
        let last = self.dots.iter().max_by(|a, b| a.x.total_cmp(&b.x))?;
        Some(self.line.last().copied().unwrap_or((last.x, last.y)))
    }
}

/// One picture. If its y axis is of names, each dot is drawn as a bar.
#[derive(Clone, Debug)]
pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Upright lines, each with a label.
    pub marks: Vec<(f64, String)>,
    /// Small print under the axes: what is left out, and how to read the rest.
    pub notes: Vec<String>,
}

impl Plot {
    /// With those series that have a dot, as far as the colours last. `None` if none has one.
    pub fn new(title: String, x: Axis, y: Axis, mut series: Vec<Series>) -> Option<Plot> {
        series.retain(|series| !series.dots.is_empty());
        series.truncate(MOST_SERIES);
        (!series.is_empty()).then_some(Plot {
            title,
            x,
            y,
            series,
            marks: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub fn dots(&self) -> impl Iterator<Item = &Dot> + Clone {
        self.series.iter().flat_map(|series| &series.dots)
    }
}
