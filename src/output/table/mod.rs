//! Rows in and out: CSV, JSON, Markdown, LaTeX, and aligned text.
//!
//! A table is built once, for two kinds of reader. Programs get plain numbers, with the unit in the
//! column's name. People get units, no empty columns, and notes for what has no room in the table.

mod aligned;
mod builder;
mod column;
mod format;
pub(super) mod latex;
mod people;
pub mod read;
mod value;
mod write;

use anyhow::{Result, ensure};

pub use crate::error::text::{grouped, printable, rounded};
pub use builder::Builder;
pub use column::{Column, Shown, Unit};
pub use format::{Format, markdown_safe};
use read::column_name;
pub(crate) use value::row;
pub use value::{Link, Value};
pub use write::TableWriter;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Value>>,
    /// Sentences that people get below the table.
    pub notes: Vec<String>,
}

impl Table {
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Table {
        let columns = names.into_iter().map(|name| Column::from(name.into()));
        Table {
            columns: columns.collect(),
            ..Table::default()
        }
    }

    pub fn push(&mut self, row: Vec<Value>) {
        self.rows.push(row);
    }

    /// Those of the column at this place.
    fn cells(&self, at: usize) -> impl Iterator<Item = &Value> + Clone {
        self.rows.iter().map(move |row| cell_at(row, at))
    }

    /// Whether the column at this place is aligned to the right.
    pub fn holds_numbers(&self, at: usize) -> bool {
        self.cells(at).any(Value::is_number)
    }

    /// Without the columns that no row fills. A table with no rows keeps its heading.
    pub fn without_empty_columns(&self) -> Table {
        let is_filled = |at| self.cells(at).any(|cell| *cell != Value::Empty);
        self.only(&self.places(|at, _| self.rows.is_empty() || is_filled(at)))
    }

    /// With the columns that `words` name, in that order: each is a name, a heading or a group.
    /// People also keep the remarks of the rows in which one of those lacks a figure.
    pub fn picked(mut self, words: &[String]) -> Result<Table> {
        let mut places = Vec::new();
        for word in words {
            let found = self.named(word);
            ensure!(
                !found.is_empty(),
                "there is no column {word:?}; the columns are {}",
                self.names()
            );
            // Of a group that people see a part of, they get no more than that.
            if (found.iter()).all(|&at| self.columns[at].shown != Shown::Always) {
                for &at in &found {
                    self.columns[at].shown = Shown::Always;
                }
            }
            places.extend(found);
        }
        for at in self.places(|at, own| own.unit == Unit::Remark && !places.contains(&at)) {
            for row in &mut self.rows {
                if !places.iter().any(|&at| matches!(row[at], Value::Absent(_))) {
                    row[at] = Value::Empty;
                }
            }
            self.columns[at].shown = Shown::ToPeople;
            places.push(at);
        }
        Ok(self.only(&places))
    }

    /// With only those of its usual columns that are keys, or that `words` name.
    pub fn narrowed(&self, words: &[&str]) -> Table {
        let named = Vec::from_iter(words.iter().flat_map(|word| self.named(word)));
        self.only(&self.places(|at, column| column.is_key || named.contains(&at)))
    }

    fn named(&self, word: &str) -> Vec<usize> {
        let is_word = |text: &String| column_name(text) == column_name(word);
        match self.columns.iter().position(|own| is_word(&own.name)) {
            Some(at) => vec![at],
            None => self.places(|_, own| is_word(&own.heading) || own.group.iter().any(is_word)),
        }
    }

    fn names(&self) -> String {
        let names = Vec::from_iter(self.columns.iter().map(|own| &*own.name)).join(", ");
        let mut groups = Vec::from_iter(self.columns.iter().filter_map(|own| own.group.as_deref()));
        groups.dedup();
        match groups.is_empty() {
            true => names,
            false => format!("{names}; or several at once: {}", groups.join(", ")),
        }
    }

    fn places(&self, is_wanted: impl Fn(usize, &Column) -> bool) -> Vec<usize> {
        let all = 0..self.columns.len();
        all.filter(|&at| is_wanted(at, &self.columns[at])).collect()
    }

    /// With the columns at these places.
    fn only(&self, places: &[usize]) -> Table {
        let kept = |row: &Vec<Value>| places.iter().map(|&at| cell_at(row, at).clone()).collect();
        Table {
            columns: places.iter().map(|&at| self.columns[at].clone()).collect(),
            rows: self.rows.iter().map(kept).collect(),
            notes: self.notes.clone(),
        }
    }
}

/// A row may end early.
fn cell_at(row: &[Value], at: usize) -> &Value {
    row.get(at).unwrap_or(&Value::Empty)
}
