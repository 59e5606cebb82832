//! An HTML page that needs no other file.

mod table;

use super::markup::escaped;
pub use super::markup::url;
use super::plot::Plot;
use super::table::Table;

/// A heading, with what stands under it.
#[derive(Clone)]
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
    /// Whether the heading stands alone until it is clicked.
    pub is_folded: bool,
}

impl Section {
    pub fn open(heading: &str, blocks: impl IntoIterator<Item = Block>) -> Section {
        Section {
            heading: heading.into(),
            blocks: blocks.into_iter().collect(),
            is_folded: false,
        }
    }

    /// Its first one.
    pub fn plot(&self) -> Option<&Plot> {
        self.blocks.iter().find_map(|block| match block {
            Block::Plot(plot) => Some(plot),
            _ => None,
        })
    }
}

/// On a wide screen, a plot stands beside the table next to it.
#[derive(Clone)]
pub enum Block {
    Text(String),
    /// Small print.
    Note(String),
    Table(Table),
    Plot(Plot),
    /// A line of source.
    Code(String),
}

/// The whole page.
pub fn page(title: &str, sections: &[Section]) -> String {
    let body: String = sections.iter().map(section).collect();
    let title = escaped(title);
    let style = include_str!("style.css");
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{body}</body>\n</html>\n"
    )
}

fn section(section: &Section) -> String {
    let body: String = section.blocks.iter().map(element).collect();
    let heading = escaped(&section.heading);
    let body = format!("<div class=\"blocks\">\n{body}</div>");
    match section.is_folded {
        true => format!("<details><summary>{heading}</summary>\n{body}</details>\n"),
        false => format!("<section><h2>{heading}</h2>\n{body}</section>\n"),
    }
}

fn element(block: &Block) -> String {
    match block {
        Block::Text(text) => format!("<p>{}</p>\n", escaped(text)),
        Block::Note(text) => note(text),
        Block::Table(rows) => format!("<div class=\"rows\">{}</div>\n", table::table(rows)),
        Block::Plot(plot) => format!(
            "<figure role=\"img\" aria-label=\"{}\">{}{}</figure>\n",
            escaped(&plot.title),
            plot.svg(),
            plot.narrow_svg()
        ),
        Block::Code(code) => format!("<pre>{}</pre>\n", escaped(code)),
    }
}

fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escaped(text))
}
