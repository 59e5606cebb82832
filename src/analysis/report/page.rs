//! The whole report: as a page with its plots and tables, and as text.

use strum::VariantArray;

use super::request::{TableName, Topic, listed};
use super::selection::Selection;
use super::view::View;
use super::{Report, answers, tables};
use crate::output::page::{self, Block, Section};
use crate::output::table::{Format, Table};
use crate::output::units::counted;

/// The name of the page in a report's folder.
pub const PAGE: &str = "report.html";
/// The files of the table `comparison`.
pub const COMPARISON: [(&str, Format); 3] = [
    ("comparison.csv", Format::Csv),
    ("comparison.md", Format::Markdown),
    ("comparison.tex", Format::Latex),
];
/// The further rows of a table are left to `--table`.
const MOST_ROWS: usize = 500;

pub struct Page {
    answers: Vec<(Topic, Section)>,
    tables: Vec<(TableName, Table)>,
    machines: Vec<String>,
}

impl Page {
    pub fn of(report: &Report) -> Page {
        let view = View::new(report, Selection::default());
        let whole = |&name: &TableName| (name, tables::table(name, &view));
        Page {
            answers: answers::answers(&view),
            tables: TableName::VARIANTS.iter().map(whole).collect(),
            machines: view.machines(),
        }
    }

    pub fn table(&self, name: TableName) -> &Table {
        &self.tables[name as usize].1
    }

    fn filled(&self) -> impl Iterator<Item = &(TableName, Table)> {
        self.tables.iter().filter(|(_, own)| !own.rows.is_empty())
    }

    /// The names of the tables that have rows.
    pub fn table_names(&self) -> String {
        listed(self.filled().map(|(name, _)| name))
    }

    /// The names and the contents of the page, the plots and the table `comparison`.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = vec![(PAGE.into(), self.html())];
        for (topic, answer) in &self.answers {
            if let Some(plot) = answer.plot() {
                files.push((format!("plots/{topic}.svg"), plot.svg()));
                files.push((format!("plots/{topic}.tex"), plot.tikz()));
            }
        }
        let table = self.table(TableName::Comparison);
        if !table.rows.is_empty() {
            files.extend(COMPARISON.map(|(name, format)| (name.into(), table.render(format))));
        }
        files
    }

    /// Each answer in an open section, and then the whole tables, folded.
    fn html(&self) -> String {
        let mut sections = Vec::from_iter(self.answers.iter().map(|(_, own)| own.clone()));
        let command = Block::Code("noughts report DIR --table NAME --format latex".into());
        let machines = self.machines.iter().cloned().map(Block::Note);
        sections.push(Section::open("The whole tables", machines.chain([command])));
        for (name, table) in self.filled() {
            let rows = counted(table.rows.len(), "row");
            let heading = match table.rows.len() {
                ..=MOST_ROWS => format!("{name}: {rows}"),
                _ => format!("{name}: the first {MOST_ROWS} of {rows}"),
            };
            let mut table = table.clone();
            table.rows.truncate(MOST_ROWS);
            sections.push(Section {
                heading,
                blocks: vec![Block::Table(table)],
                is_folded: true,
            });
        }
        page::page("noughts report", &sections)
    }

    /// The answers without their plots, in one of the formats for people. After so many `whole`
    /// sections, it has only the headings.
    pub fn text(&self, format: Format, whole: usize) -> String {
        let (whole, others) = self.answers.split_at(whole.min(self.answers.len()));
        let mut paragraphs = Vec::new();
        for (_, answer) in whole {
            let heading = format.safe(&answer.heading);
            paragraphs.push(match format {
                Format::Markdown => format!("## {heading}\n"),
                Format::Latex => format!("\\section*{{\\raggedright {heading}}}\n"),
                _ => format!("{heading}\n{}\n", "=".repeat(heading.chars().count())),
            });
            paragraphs.extend(answer.blocks.iter().filter_map(|block| match block {
                Block::Text(text) => Some(format.safe(text) + "\n"),
                Block::Table(table) => Some(table.render(format)),
                _ => None,
            }));
        }
        let headings = others
            .iter()
            .map(|(_, own)| format.safe(&own.heading) + ".\n");
        paragraphs.extend((!others.is_empty()).then(|| headings.collect()));
        paragraphs.join("\n")
    }
}
