//! The roster's column for the scores, and how many points the site gives for it.

use anyhow::{Context, Result, bail, ensure};

use crate::judge::grade::DownloadLayout;
use crate::output::table::read::{DecimalMark, Row, column_name};

/// Blackboard's ways to show a column, other than as points.
const NOT_POINTS: [&str; 5] = ["Percentage", "Letter", "Text", "Complete", "up to"];

pub struct ScoreColumn {
    pub place: usize,
    source: MaximumSource,
    /// Moodle skips a row that has more than the maximum. The others take extra credit.
    is_capped: bool,
}

/// Where the site says what the item is worth.
enum MaximumSource {
    Nowhere,
    /// Canvas has it in a row of its own, and Blackboard in the heading.
    Once(f64),
    /// Moodle and Gradescope have it in each row.
    Column(usize),
}

impl ScoreColumn {
    /// The column whose heading is `wanted` or starts with it. Without `wanted`, it is Moodle's `Grade`, or
    /// else `score`, which is added if it is missing.
    pub fn find(
        headings: &mut Vec<String>,
        wanted: Option<&str>,
        rows: &[Row],
        layout: DownloadLayout,
    ) -> Result<Self> {
        let names = Vec::from_iter(headings.iter().map(|heading| column_name(heading)));
        let exact = |wanted: &str| names.iter().position(|name| *name == column_name(wanted));
        let place = match wanted {
            None => exact("grade").or(exact("score")),
            Some(wanted) => {
                let starts = |at: &usize| names[*at].starts_with(&column_name(wanted));
                let starting = (0..names.len()).filter(starts);
                let found = exact(wanted).map_or_else(|| starting.collect(), |at| vec![at]);
                ensure!(
                    found.len() == 1,
                    "--roster-column '{wanted}' must be the start of exactly one heading: {}",
                    headings.join(", ")
                );
                Some(found[0])
            }
        };
        let Some(place) = place else {
            headings.push("score".to_owned());
            return Ok(Self {
                place: names.len(),
                source: MaximumSource::Nowhere,
                is_capped: false,
            });
        };
        // In a translated worksheet, the maximum is known by its place after the grade.
        let is_translated = layout == DownloadLayout::Moodle && exact("identifier").is_none();
        let (source, is_capped) = if let Some(place) = exact("maximum_grade") {
            (MaximumSource::Column(place), true)
        } else if let Some(place) = exact("max_points") {
            (MaximumSource::Column(place), false)
        } else if is_translated && place + 1 < names.len() {
            (MaximumSource::Column(place + 1), true)
        } else if exact("scale") == Some(place + 1) {
            bail!("`{}` takes words of a scale, not points", headings[place]);
        } else {
            (stated_once(&headings[place], place, rows)?, false)
        };
        Ok(Self {
            place,
            source,
            is_capped,
        })
    }

    pub fn maximum(&self, row: &Row) -> Result<Option<f64>> {
        Ok(match self.source {
            MaximumSource::Nowhere => None,
            MaximumSource::Once(points) => Some(points),
            MaximumSource::Column(place) => Some(maximum_in(row, place)?),
        })
    }

    /// A score out of `max_score`, as one out of the site's `maximum`.
    pub fn scaled(&self, score: f64, max_score: f64, maximum: f64) -> f64 {
        // A rubric may have only extra credit.
        let scale = if max_score > 0.0 {
            maximum / max_score
        } else {
            1.0
        };
        let most = if self.is_capped { maximum } else { f64::MAX };
        (score * scale).min(most)
    }
}

fn stated_once(heading: &str, place: usize, rows: &[Row]) -> Result<MaximumSource> {
    let is_of_points = |row: &&Row| {
        let cells = row.cells();
        cells
            .iter()
            .any(|cell| column_name(cell) == "points_possible")
    };
    if let Some(row) = rows.iter().find(is_of_points) {
        return maximum_in(row, place).map(MaximumSource::Once);
    }
    // As in `HW8 [Total Pts: 16 Score] |1234`.
    let bracket = heading
        .rsplit_once('[')
        .and_then(|(_, rest)| rest.split_once(']'));
    let Some((_, stated)) = bracket.and_then(|(inside, _)| inside.split_once(':')) else {
        return Ok(MaximumSource::Nowhere);
    };
    let points = stated.split_whitespace().next().and_then(positive_number);
    let points = points.filter(|_| !NOT_POINTS.iter().any(|kind| stated.contains(kind)));
    let points = points.with_context(|| format!("the column `{heading}` does not take points"))?;
    Ok(MaximumSource::Once(points))
}

fn maximum_in(row: &Row, place: usize) -> Result<f64> {
    let cell = row.cells().into_iter().nth(place).unwrap_or_default();
    positive_number(&cell).ok_or_else(|| {
        row.error(&format!(
            "the site's maximum for the scores is {cell:?}; expected a number above 0"
        ))
    })
}

/// With either decimal mark. One that could be read in two ways, such as `1,000`, is none.
fn positive_number(cell: &str) -> Option<f64> {
    match DecimalMark::BOTH.map(|mark| mark.decimal(cell.trim())) {
        [Some(a), Some(b)] if a != b => None,
        [a, b] => a.or(b).filter(|&number| number > 0.0),
    }
}

pub fn is_empty(cell: &str) -> bool {
    ["", "-"].contains(&cell.trim())
}

/// Text, such as Canvas's `EX` or `N/A`, is somebody's decision. Blackboard's `Needs Grading` is none.
pub fn holds_text(cell: &str) -> bool {
    let cell = cell.trim().to_lowercase();
    cell.contains(char::is_alphabetic) && !cell.starts_with("needs ")
}
