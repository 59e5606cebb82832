//! Columns that line up, as plain text or as Markdown.

use comfy_table::{CellAlignment, ContentLineStyle, TableStyle};

use super::{Format, Table, Value};

/// Markdown wants a rule of at least three characters under each heading.
const SHORTEST_RULE: usize = 3;

/// The heading, the rule under it, and a line for each row.
pub fn lines(table: &Table, format: Format) -> Vec<String> {
    lines_under(table, format, |heading| heading)
}

/// As plain text, with the first word of each heading on a line of its own.
pub fn with_narrow_headings(table: &Table) -> Vec<String> {
    let mut lines = lines_under(table, Format::Table, |heading| {
        match heading.contains(' ') {
            true => heading.replacen(' ', "\n", 1),
            false => format!("\n{heading}"),
        }
    });
    lines.retain(|line| !line.is_empty());
    lines
}

fn lines_under(table: &Table, format: Format, broken: fn(String) -> String) -> Vec<String> {
    let is_markdown = format == Format::Markdown;
    let mut grid = comfy_table::Table::new();
    grid.set_header(
        table
            .columns
            .iter()
            .map(|own| broken(format.safe(&own.heading))),
    );
    for row in &table.rows {
        let shown = |value: &Value| format.safe(&value.readable());
        grid.add_row(row.iter().map(shown));
    }
    // The crate's own rule has no colons, which align a column of Markdown, so ours is a row.
    let widths = grid.column_max_content_widths().into_iter().enumerate();
    grid.add_row(
        widths.map(|(at, width)| match (is_markdown, table.holds_numbers(at)) {
            (true, true) => format!("{:->1$}", ':', SHORTEST_RULE.max(width.into())),
            (true, false) => "-".repeat(SHORTEST_RULE.max(width.into())),
            (false, _) => "-".repeat(width.into()),
        }),
    );
    let borders = match is_markdown {
        true => ContentLineStyle::new('|', '|', '|'),
        false => ContentLineStyle::none(),
    };
    grid.load_style(
        TableStyle::new()
            .header_lines(borders)
            .content_lines(borders),
    );
    for (at, column) in grid.column_iter_mut().enumerate() {
        column.set_padding(if is_markdown { (1, 1) } else { (0, 2) });
        if table.holds_numbers(at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let mut lines: Vec<String> = grid.lines().map(|line| line.trim_end().into()).collect();
    let rule = lines.len().saturating_sub(table.rows.len() + 1);
    if let Some(below_heading @ [_, ..]) = lines.get_mut(rule..) {
        below_heading.rotate_right(1);
    }
    lines
}
