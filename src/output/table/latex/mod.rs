//! Tables that fit the page of a default `article`, and need no package but booktabs.
//!
//! A table that is too wide gets, in this order, headings of several lines, a smaller font and cells
//! of several lines. What still does not fit, across or down, continues in a further `tabular`.

mod escape;
mod width;

pub use escape::latex_safe;
pub use width::{width, wrapped};

use super::{Table, Value};

/// In points: the width of the text, and the indent of a paragraph.
const PAGE: f64 = 345.0;
const INDENT: f64 = 15.0;
/// LaTeX's own gap between two columns, and ours where room is short.
const WIDE_GAP: f64 = 12.0;
const GAP: f64 = 7.0;
/// The width of `\footnotesize` letters, as a share of the usual ones.
const SMALL: f64 = 0.85;
/// Text is not wrapped to less than this, which is about 14 letters.
const NARROWEST_TEXT: f64 = 70.0;
/// A page holds 45 lines, of which a title and the notes need some.
const MOST_LINES: usize = 36;

struct Column<'a> {
    kind: &'a super::Column,
    cells: Vec<String>,
    is_numeric: bool,
    /// What it takes with its heading wrapped and its cells whole.
    width: f64,
}

impl Column<'_> {
    fn all(table: &Table) -> Vec<Column<'_>> {
        let column = |at: usize| {
            let kind = &table.columns[at];
            let cells = Vec::from_iter(table.cells(at).map(Value::readable));
            let words = kind.heading.split_inclusive([' ', '_']).map(str::trim_end);
            let of_heading = words.map(width).fold(0.0, f64::max).min(NARROWEST_TEXT);
            let of_cells = cells.iter().map(|cell| width(cell)).fold(0.0, f64::max);
            Column {
                kind,
                cells,
                is_numeric: table.holds_numbers(at),
                width: of_heading.max(of_cells),
            }
        };
        (0..table.columns.len()).map(column).collect()
    }

    /// Its width when text is wrapped at `limit`. Only a number of dozens of digits is wrapped.
    fn width_within(&self, limit: f64) -> f64 {
        self.width
            .min(if self.is_numeric { PAGE / 2.0 } else { limit })
    }
}

fn is_within_page(columns: &[&Column], scale: f64, limit: f64) -> bool {
    let widths = (columns.iter()).map(|column| scale * column.width_within(limit) + GAP);
    widths.sum::<f64>() - GAP <= PAGE
}

/// Whether the table fits the page in the usual font, with each cell on one line.
pub fn fits(table: &Table) -> bool {
    is_within_page(&Vec::from_iter(&Column::all(table)), 1.0, PAGE)
}

pub fn render(table: &Table) -> String {
    let columns = Column::all(table);
    let all = Vec::from_iter(&columns);
    let unwrapped = |column: &Column| column.width.max(width(&column.kind.heading));
    let widths: Vec<f64> = columns.iter().map(unwrapped).collect();
    let is_narrow = widths.iter().map(|width| width + WIDE_GAP).sum::<f64>() <= PAGE - INDENT;
    let (font, tabulars) = if is_narrow {
        ("", tabulars(&all, &widths, ""))
    } else if is_within_page(&all, 1.0, PAGE) {
        ("", fitted(&all, 1.0))
    } else {
        let parts = split(&all);
        let tabulars = parts.iter().flat_map(|part| fitted(part, SMALL));
        (r"\footnotesize", tabulars.collect())
    };
    if is_narrow && tabulars.len() == 1 && table.notes.is_empty() {
        return tabulars.concat();
    }
    let mut text = format!(r"{{\setlength{{\parindent}}{{0pt}}{font}");
    if !is_narrow {
        text += &format!(r"\setlength{{\tabcolsep}}{{{}pt}}", GAP / 2.0);
    }
    text += &format!("%\n{}", tabulars.join("\\par\\medskip\n"));
    if !table.notes.is_empty() {
        let note = table.notes.join(" ");
        // TeX cannot break a long path by itself.
        let words = note.split(' ').flat_map(|word| wrapped(word, PAGE));
        let note = latex_safe(&Vec::from_iter(words).join(" "));
        text += &format!("\\par\\smallskip{{\\footnotesize\\raggedright {note}\\par}}\n");
    }
    text + "\\par}\n"
}

/// The columns in as few parts as fit the page. Each part starts with the keys, or without keys with
/// the first column, and a group stays in one part if it can.
fn split<'a>(columns: &[&'a Column<'a>]) -> Vec<Vec<&'a Column<'a>>> {
    let fits = |part: &[&Column], more: &[&Column]| {
        is_within_page(&[part, more].concat(), SMALL, NARROWEST_TEXT)
    };
    let count = columns.iter().take_while(|own| own.kind.is_key).count();
    let mut keys = &columns[..count.max(1)];
    while !keys.is_empty() && !columns.iter().all(|other| fits(keys, &[other])) {
        keys = &keys[..keys.len() - 1];
    }
    let are_joined =
        |a: &&Column, b: &&Column| a.kind.group.is_some() && a.kind.group == b.kind.group;
    let mut parts = Vec::new();
    let mut part = keys.to_vec();
    for group in columns[keys.len()..].chunk_by(are_joined) {
        for piece in group.chunks(if fits(keys, group) { group.len() } else { 1 }) {
            if part.len() > keys.len() && !fits(&part, piece) {
                parts.push(std::mem::replace(&mut part, keys.to_vec()));
            }
            part.extend(piece);
        }
    }
    parts.push(part);
    parts
}

/// With text as wide as the page allows.
fn fitted(columns: &[&Column], scale: f64) -> Vec<String> {
    let mut limit = PAGE / scale;
    while limit > NARROWEST_TEXT && !is_within_page(columns, scale, limit) {
        limit = NARROWEST_TEXT.max(limit - 5.0);
    }
    let widths = columns.iter().map(|column| column.width_within(limit));
    tabulars(columns, &Vec::from_iter(widths), "@{}")
}

/// A `tabular` for each page. `margin` stands at both ends of its list of columns.
fn tabulars(columns: &[&Column], widths: &[f64], margin: &str) -> Vec<String> {
    let heading = lines(columns.iter().map(|own| &own.kind.heading), widths, true);
    let mut pages = Vec::new();
    let mut page = Vec::new();
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let own = lines(columns.iter().map(|own| &own.cells[row]), widths, false);
        if !page.is_empty() && heading.len() + page.len() + own.len() > MOST_LINES {
            pages.push(std::mem::take(&mut page));
        }
        page.extend(own);
    }
    pages.push(page);
    let side = |column: &&Column| if column.is_numeric { 'r' } else { 'l' };
    let sides: String = columns.iter().map(side).collect();
    let tabular = |page: &Vec<String>| {
        format!(
            "\\begin{{tabular}}{{{margin}{sides}{margin}}}\n\\toprule\n{}\\midrule\n{}\
             \\bottomrule\n\\end{{tabular}}\n",
            heading.concat(),
            page.concat()
        )
    };
    pages.iter().map(tabular).collect()
}

/// The lines of one row. A short heading stands on the last line, and a short cell on the first.
fn lines<'a>(
    cells: impl Iterator<Item = &'a String>,
    widths: &[f64],
    is_heading: bool,
) -> Vec<String> {
    let mut cells: Vec<Vec<String>> = (cells.zip(widths))
        .map(|(cell, width)| wrapped(cell, *width))
        .collect();
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    for cell in &mut cells {
        let missing = height - cell.len();
        cell.resize(height, String::new());
        cell.rotate_right(if is_heading { missing } else { 0 });
    }
    let line = |at: usize| {
        let texts = Vec::from_iter(cells.iter().map(|cell| latex_safe(&cell[at])));
        texts.join(" & ") + " \\\\\n"
    };
    (0..height).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_cannot_fit_continues_with_its_keys_and_loses_no_cell() {
        let mut table = Table::new((0..14).map(|at| format!("c{at}")));
        for row in 0..50 {
            table.push(Vec::from_iter(
                (0..14).map(|at| Value::from(1_000_000 + 100 * row + at)),
            ));
        }
        let latex = render(&table);
        assert_eq!(latex.matches(r"\begin{tabular}").count(), 4);
        for row in &table.rows {
            assert_eq!(latex.matches(&row[0].readable()).count(), 2);
            assert!(row.iter().all(|cell| latex.contains(&cell.readable())));
        }
    }
}
