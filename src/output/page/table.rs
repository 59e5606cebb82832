//! A table in HTML.

use crate::output::markup::{escaped, url};
use crate::output::table::{Link, Table, Value};

/// Words that a reader must not miss, with the class that sets them off.
const MARKED: [(&str, &str); 6] = [
    ("refuted", "bad"),
    ("failed", "bad"),
    ("regressed", "bad"),
    ("review", "doubt"),
    ("inconclusive", "doubt"),
    ("timeout", "doubt"),
];

/// A table whose rows are longer, in characters, does not fit a telephone. There each row becomes a list.
const NARROW_ROW: usize = 62;
/// Beyond this many characters, a cell of text may wrap.
const LONG: usize = 40;

/// A link to a file beside the page.
fn link(Link { text, file }: &Link) -> String {
    format!("<a href=\"{}\">{}</a>", url(file), escaped(text))
}

/// The table and its notes. The cells of a wide table carry the heading of their column.
pub fn table(table: &Table) -> String {
    let table = table.for_people(false);
    let length = |row: &Vec<Value>| {
        let cells = row.iter().map(|cell| cell.readable().chars().count());
        cells.map(|letters| letters.max(3) + 1).sum::<usize>()
    };
    let is_wide = table.rows.iter().any(|row| length(row) > NARROW_ROW);
    let class = if is_wide { "table wide" } else { "table" };
    let mut html = format!("<div class=\"{class}\"><table>\n<thead><tr>");
    let mut columns = Vec::new();
    for (at, column) in table.columns.iter().enumerate() {
        let heading = escaped(&column.heading);
        let alignment = (!table.holds_numbers(at)).then_some("text");
        html += &format!("<th{}>{heading}</th>", classes([alignment]));
        let name = is_wide.then(|| format!(" data-column=\"{heading}\""));
        columns.push((name.unwrap_or_default(), alignment));
    }
    html += "</tr></thead>\n<tbody>\n";
    for row in &table.rows {
        let cells = row.iter().zip(&columns);
        let cells = cells.map(|(value, (name, alignment))| cell(value, name, *alignment));
        html += &format!("<tr>{}</tr>\n", String::from_iter(cells));
    }
    html += "</tbody>\n</table></div>\n";
    if !table.notes.is_empty() {
        html += &super::note(&table.notes.join(" "));
    }
    html
}

fn cell(value: &Value, attribute: &str, alignment: Option<&str>) -> String {
    let text = value.readable();
    let last_word = text.rsplit(' ').next();
    let mark = MARKED.iter().find(|(word, _)| Some(*word) == last_word);
    let long = (!value.is_number() && text.chars().count() > LONG).then_some("long");
    let classes = classes([alignment, mark.map(|(_, class)| *class), long]);
    let content = match value {
        Value::Links(links) => Vec::from_iter(links.iter().map(link)).join(", "),
        _ => escaped(&text),
    };
    format!("<td{attribute}{classes}>{content}</td>")
}

fn classes<const N: usize>(names: [Option<&str>; N]) -> String {
    match Vec::from_iter(names.into_iter().flatten()).join(" ") {
        names if names.is_empty() => names,
        names => format!(" class=\"{names}\""),
    }
}
