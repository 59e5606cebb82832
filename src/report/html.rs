//! The report as one page that needs no other file.

use anyhow::Result;

use super::Chapter;
use super::section::Part;
use crate::table::{Table, Value, printable};

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<title>noughts report</title>\n<style>\n",
    include_str!("page.css"),
    "</style>\n</head>\n<body>\n<h1>noughts report</h1>\n",
);

/// The whole page.
pub fn page(chapters: &[Chapter]) -> Result<String> {
    let mut page = format!("{HEAD}<nav>\n");
    for (at, chapter) in chapters.iter().enumerate() {
        page += &format!(
            "<a href=\"#chapter-{at}\">{}</a>\n",
            escaped(&chapter.title)
        );
    }
    page += "</nav>\n";
    for (at, chapter) in chapters.iter().enumerate() {
        page += &format!("<h2 id=\"chapter-{at}\">{}</h2>\n", escaped(&chapter.title));
        for part in &chapter.parts {
            page += &match part {
                Part::Text(text) => format!("<p>{}</p>\n", escaped(text)),
                Part::Table(rows) => table(rows),
                Part::Plot(plot) => format!("<figure>{}</figure>", plot.svg()?),
            };
        }
    }
    Ok(page + "</body>\n</html>\n")
}

fn table(table: &Table) -> String {
    let is_number = |value: &Value| !matches!(value, Value::Text(_) | Value::Empty);
    let classes: Vec<&str> = (0..table.columns.len())
        .map(|at| {
            table
                .rows
                .iter()
                .any(|row| row.get(at).is_some_and(is_number))
        })
        .map(|numeric| if numeric { "" } else { " class=\"text\"" })
        .collect();
    let mut html = String::from("<div class=\"table\"><table>\n<thead><tr>");
    for (name, class) in table.columns.iter().zip(&classes) {
        html += &format!("<th{class}>{}</th>", escaped(name));
    }
    html += "</tr></thead>\n<tbody>\n";
    for row in &table.rows {
        html += "<tr>";
        for (value, class) in row.iter().zip(&classes) {
            html += &match escaped(&value.readable()).as_str() {
                bad @ ("refuted" | "failed") => format!("<td{class}><strong>{bad}</strong></td>"),
                text => format!("<td{class}>{text}</td>"),
            };
        }
        html += "</tr>\n";
    }
    html + "</tbody>\n</table></div>\n"
}

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
