//! Log-log plots as SVG that follows the reader's light or dark theme.

use anyhow::{Result, anyhow};
use plotters::prelude::*;

use super::units;
use crate::table::printable;

const SIZE: (u32, u32) = (560, 400);
/// Okabe and Ito's colours, which stay apart for colour-blind readers and on both backgrounds.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x2B, 0x8C, 0xD9),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x88, 0x88, 0x88),
];
const RULING: RGBColor = RGBColor(0xE4, 0xE4, 0xE4);
/// Overrides the three colours that are not a series'.
const DARK_THEME: &str = r##"<style>@media (prefers-color-scheme: dark) {
svg [fill="#FFFFFF"] { fill: #0D1117 } svg [fill="#000000"] { fill: #E6EDF3 }
svg [stroke="#000000"] { stroke: #8B949E } svg [stroke="#E4E4E4"] { stroke: #272D36 }
}</style>
"##;
/// More would cover the plot with its legend.
const MOST_SERIES: usize = 8;

/// What the vertical axis counts.
#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Steps,
    Bytes,
    Nanoseconds,
}

/// Measured points, and the claimed cost of the same cases.
#[derive(Clone, Debug)]
pub struct Series {
    pub label: String,
    pub colour: usize,
    pub points: Vec<(f64, f64)>,
    pub claimed: Vec<(f64, f64)>,
}

/// One picture.
#[derive(Clone, Debug)]
pub struct Plot {
    pub name: String,
    pub title: String,
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub unit: Unit,
    pub series: Vec<Series>,
}

impl Plot {
    /// Its name as the stem of a file.
    pub fn stem(&self) -> String {
        let safe = |c: char| {
            if c.is_ascii_alphanumeric() || c == '_' {
                c
            } else {
                '-'
            }
        };
        self.name.chars().take(100).map(safe).collect()
    }

    /// The picture.
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg)
            .map_err(|error| anyhow!("cannot draw {}: {error}", self.title))?;
        let after_opening_tag = svg.find('\n').map_or(0, |at| at + 1);
        svg.insert_str(after_opening_tag, DARK_THEME);
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let all = || {
            self.series
                .iter()
                .flat_map(|series| series.points.iter().chain(&series.claimed))
        };
        let (xs, ys) = (
            span(all().map(|point| point.0)),
            span(all().map(|point| point.1)),
        );
        let mut chart = ChartBuilder::on(&area)
            .caption(printable(&self.title), ("sans-serif", 19))
            .margin(10)
            .margin_right(24)
            .x_label_area_size(42)
            .y_label_area_size(72)
            .build_cartesian_2d(xs.log_scale(), ys.log_scale())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RULING)
            .label_style(("sans-serif", 15))
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .x_label_formatter(&|x| Unit::Steps.tick(*x))
            .y_label_formatter(&|y| self.unit.tick(*y))
            .draw()?;
        for series in self.series.iter().take(MOST_SERIES) {
            let colour = COLOURS[series.colour % COLOURS.len()];
            let mut claimed: Vec<_> = series.claimed.iter().map(bounded).collect();
            claimed.sort_by(|a, b| a.0.total_cmp(&b.0));
            chart.draw_series(LineSeries::new(claimed, colour.mix(0.6).stroke_width(2)))?;
            // Rings and dots alternate, so that equal values do not hide each other.
            let (radius, style) = match series.colour % 2 {
                0 => (3, colour.filled()),
                _ => (5, colour.stroke_width(2)),
            };
            chart
                .draw_series(
                    series
                        .points
                        .iter()
                        .map(|p| Circle::new(bounded(p), radius, style)),
                )?
                .label(
                    printable(&series.label)
                        .chars()
                        .take(60)
                        .collect::<String>(),
                )
                .legend(move |(x, y)| Circle::new((x + 14, y), radius, style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 15))
            .legend_area_size(24)
            .draw()?;
        Ok(area.present()?)
    }
}

impl Unit {
    fn tick(self, value: f64) -> String {
        let text = match self {
            Unit::Steps => units::count(value),
            Unit::Bytes => units::bytes(value),
            Unit::Nanoseconds => units::duration(value),
        };
        text.replace(".00 ", " ")
            .replace(".0 ", " ")
            .trim_end()
            .to_owned()
    }
}

/// Keeps a wild value from making an axis that cannot be divided.
fn within_reach(value: f64) -> f64 {
    if value > 1.0 { value.min(1e20) } else { 1.0 }
}

fn bounded(&(x, y): &(f64, f64)) -> (f64, f64) {
    (within_reach(x), within_reach(y))
}

/// An axis a little longer than `values`, and long enough to have labels.
fn span(values: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
    let values = values.map(within_reach);
    let (low, high) = values.fold((f64::MAX, 1.0f64), |(low, high), v| {
        (low.min(v), high.max(v))
    });
    let low = low.min(high) / 1.5;
    low..(1.5 * high).max(11.0 * low)
}
