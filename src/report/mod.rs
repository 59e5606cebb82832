//! From CSV files to tables, plots and verdicts on complexity claims.
//!
//! A report is made of [`Section`]s, each a function of the measurements and a selection among
//! them. The page, the text on stdout and the regions of a Markdown file all show those same parts.

pub mod changes;
mod claims;
mod expression;
mod fit;
mod games;
mod html;
mod markdown;
mod performance;
mod plot;
mod section;
mod selection;
mod units;
mod verdicts;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use claims::{Claim, Claims};
pub use fit::{Finding, Verdict};
pub use markdown::Document;
use section::{Part, Section};
use selection::Selection;

use crate::files::write_atomically;
use crate::measure::record::{self, Reader};
use crate::measure::{Machine, Operation, Run};
use crate::table::{Format, Table};

/// Measurements, and what they say of some claims.
pub struct Report {
    run: Run,
    games: games::Games,
    machines: Vec<Machine>,
    claims: Claims,
    findings: Vec<Finding>,
}

/// A heading with what stands under it.
struct Chapter {
    title: String,
    parts: Vec<Part>,
}

impl Report {
    /// Reads the CSV files at `paths`, each a file or a folder, and judges `claims`.
    pub fn read(paths: &[PathBuf], claims: Claims, reader: &mut Reader) -> Result<Report> {
        let (mut run, mut games, mut machines) = (Run::new(), games::Games::default(), Vec::new());
        for path in paths {
            for file in record::csv_files(path)? {
                let sheet = reader.open(&file, &games::Games::columns())?;
                if games.add(&sheet)? {
                    continue;
                }
                if file == *path || record::holds_measurements(&sheet) {
                    reader.add(&sheet, &mut run)?;
                    machines.extend(Machine::read_beside(&file));
                } else {
                    let file = file.display();
                    reader.warnings.push(format!(
                        "{file} is not from bench, sweep or solve; left out"
                    ));
                }
            }
        }
        let findings = fit::judge(&claims, &run);
        Ok(Report {
            run,
            games,
            machines,
            claims,
            findings,
        })
    }

    /// Whether the files held no rows.
    pub fn is_empty(&self) -> bool {
        self.run.is_empty() && self.games.is_empty()
    }

    /// The verdict on each claim that has measurements.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The verdicts, for programs to read.
    pub fn verdict_table(&self) -> Table {
        verdicts::data_table(&self.findings)
    }

    /// Writes `report.html` and the plots into `folder`, and returns the page's path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let chapters = self.chapters();
        for part in chapters.iter().flat_map(|chapter| &chapter.parts) {
            if let Part::Plot(plot) = part {
                write_atomically(
                    &folder.join(format!("plots/{}.svg", plot.stem())),
                    plot.svg()?,
                )?;
            }
        }
        let page = folder.join("report.html");
        write_atomically(&page, html::page(&chapters)?)?;
        Ok(page)
    }

    /// All but the plots, as Markdown or as plain text.
    pub fn text(&self, format: Format) -> String {
        let chapters = self.chapters().into_iter().map(|Chapter { title, parts }| {
            let heading = match format {
                Format::Markdown => format!("## {title}\n"),
                _ => format!("{title}\n{}\n", "=".repeat(title.chars().count())),
            };
            let parts = parts.iter().filter_map(|part| part.text(format));
            [heading]
                .into_iter()
                .chain(parts)
                .collect::<Vec<_>>()
                .join("\n")
        });
        chapters.collect::<Vec<_>>().join("\n")
    }

    /// The times of `create_graph` without merging or tokens, as the graph grows.
    pub fn headline(&self) -> Table {
        self.rows(&Selection::headline()).thinned().times()
    }

    /// A few sentences: the machine, how the storages compare, and the count of verdicts.
    pub fn summary(&self) -> Vec<String> {
        self.summary_parts()
            .iter()
            .filter_map(|part| part.text(Format::Table))
            .collect()
    }

    fn summary_parts(&self) -> Vec<Part> {
        use Section::*;
        let (all, headline) = (Selection::default(), Selection::headline());
        let sections = [
            (Machine, &all),
            (Crossover, &headline),
            (Footprint, &headline),
            (Tally, &all),
        ];
        sections
            .iter()
            .flat_map(|(section, selection)| self.section(*section, selection))
            .collect()
    }

    fn chapters(&self) -> Vec<Chapter> {
        use Section::*;
        let chapter = |title: &str, selection: Selection, sections: &[Section]| {
            let explained = sections.iter().flat_map(|&section| {
                let parts = self.section(section, &selection);
                let legend = section.legend().filter(|_| !parts.is_empty());
                legend
                    .map(|legend| Part::Text(legend.into()))
                    .into_iter()
                    .chain(parts)
            });
            Chapter {
                title: title.into(),
                parts: explained.collect(),
            }
        };
        let all = Selection::default;
        let building = || all().command(Operation::CreateGraph);
        let mut chapters = vec![Chapter {
            title: "Summary".into(),
            parts: self.summary_parts(),
        }];
        chapters.push(chapter(
            "Building the graph",
            Selection::headline(),
            &[Headline],
        ));
        chapters.extend(Operation::ALL.map(|operation| {
            let sections = [TimePlot, ClaimPlots, Claims, Times];
            chapter(operation.name(), all().command(operation), &sections)
        }));
        chapters.extend([
            chapter("Inputs", all(), &[Inputs]),
            chapter("Memory", building(), &[Memory]),
            chapter("Growth", building(), &[Growth]),
            chapter("Merging", building(), &[Merging]),
            chapter("Whole games", all(), &[Sweeps, Solutions]),
        ]);
        chapters.retain(|chapter| !chapter.parts.is_empty());
        chapters
    }
}
