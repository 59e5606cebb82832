//! From CSV files to tables, plots and a page.
//!
//! A [`View`] narrows the measurements to a selection. [`tables`] and [`answers`] are functions of a
//! view, and the page, the text on stdout, `--table` and the regions of a Markdown file all show those.

mod answers;
mod games;
mod markdown;
mod migrate;
mod page;
mod request;
mod rows;
mod selection;
mod tables;
mod view;

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use markdown::Document;
pub use page::{COMPARISON, PAGE, Page};
pub use request::{Item, Request, TableName, listed};
pub use selection::Selection;
use view::View;

use crate::analysis::growth::claims::{self, Claims, Judgement};
use crate::analysis::measure::record::{Label, Reader, Run, csv_files, holds_measurements};
use crate::output::table::Table;

/// Measurements, and what they say of some claims.
pub struct Report {
    run: Run,
    games: games::Games,
    claims: Claims,
    baseline: Option<Label>,
    /// It takes some time, and most tables do not need it.
    judgement: OnceCell<Judgement>,
}

impl Report {
    /// Reads the CSV files at `paths`, each a file or a folder.
    pub fn read(paths: &[PathBuf], claims: Claims, reader: &mut Reader) -> Result<Report> {
        let mut run = Run::default();
        let mut games = games::Games::default();
        for path in paths {
            for file in csv_files(path)? {
                let sheet = reader.open(&file, &games::Games::columns())?;
                if games.add(&sheet)? {
                    continue;
                }
                if file == *path || holds_measurements(&sheet) {
                    reader.add(&sheet, &mut run)?;
                } else if file.parent() == Some(path) && !file.ends_with(COMPARISON[0].0) {
                    // Below the folder stand the tables of other verbs, such as the summary of `run`.
                    let file = file.display();
                    reader.warnings.push(format!(
                        "{file} is not from bench, sweep or solve; left out"
                    ));
                }
            }
        }
        if !matches!(paths, [only] if !only.is_dir()) {
            run.ensure_all_shards()?;
        }
        Ok(Report {
            judgement: OnceCell::new(),
            run,
            games,
            claims,
            baseline: None,
        })
    }

    pub fn judgement(&self) -> &Judgement {
        self.judgement
            .get_or_init(|| claims::judge(&self.claims, &self.run))
    }

    /// Takes ratios over `label`, and not over the first in the files.
    pub fn set_baseline(&mut self, label: Label) -> Result<()> {
        let is_known = self.run.labels.contains(&label);
        ensure!(is_known, "{}", self.run.no_such_label(&label));
        self.baseline = Some(label);
        Ok(())
    }

    /// Whether the files held no rows.
    pub fn is_empty(&self) -> bool {
        self.run.is_empty() && self.games.swept.is_empty() && self.games.solved.is_empty()
    }

    /// Fails if the selection names a storage that there is not.
    fn view(&self, selection: Selection) -> Result<View<'_>> {
        for label in &selection.storages {
            let is_known = label.storage().is_some() || self.run.labels.contains(label);
            ensure!(is_known, "{}", self.run.no_such_label(label));
        }
        Ok(View::new(self, selection))
    }

    /// The table, which may have no rows.
    pub fn table(&self, name: TableName, selection: Selection) -> Result<Table> {
        let view = self.view(selection)?;
        let Selection { top, columns, .. } = &view.selection;
        let mut table = tables::table(name, &view);
        table.rows.truncate(top.unwrap_or(usize::MAX));
        match columns.is_empty() || table.rows.is_empty() {
            true => Ok(table),
            false => table.picked(columns),
        }
    }
}
