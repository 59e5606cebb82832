//! Making a table column by column, each a function of a row.

use super::{Column, Shown, Table, Unit, Value};

pub struct Builder<T> {
    items: Vec<T>,
    table: Table,
}

impl<T: Copy> Builder<T> {
    pub fn new(items: impl IntoIterator<Item = T>) -> Builder<T> {
        let items = Vec::from_iter(items);
        let table = Table {
            rows: vec![Vec::new(); items.len()],
            ..Table::default()
        };
        Builder { items, table }
    }

    /// A name that ends with `_ns` or `_bytes` gives the unit.
    pub fn add<V: Into<Value>>(&mut self, name: &str, cell: impl Fn(T) -> V) -> &mut Column {
        for (row, item) in self.table.rows.iter_mut().zip(&self.items) {
            row.push(cell(*item).into());
        }
        let unit = match name.rsplit('_').next() {
            Some("ns") => Unit::Time,
            Some("bytes") => Unit::Bytes,
            _ => Unit::Plain,
        };
        let column = self.table.columns.push_mut(name.to_owned().into());
        column.titled(&name.replace('_', " ")).unit(unit)
    }

    /// Adds a column that helps to tell the rows apart. Those are the group `case`.
    pub fn key<V: Into<Value>>(&mut self, name: &str, cell: impl Fn(T) -> V) -> &mut Column {
        let column = self.add(name, cell);
        column.is_key = true;
        column.group("case")
    }

    /// Gives programs the intervals of the last column. After `start`, their names are `ends`: that
    /// of the low end, of the high end, and if there is a third, of whether the figure is noisy.
    pub fn add_interval(&mut self, start: &str, ends: &[&str]) {
        let last = self.table.columns.len() - 1;
        for (part, end) in ends.iter().enumerate() {
            for row in &mut self.table.rows {
                row.push(match row[last] {
                    Value::Estimate {
                        low, high, noisy, ..
                    } => [low.into(), high.into(), Value::from(noisy)][part].clone(),
                    _ => Value::Empty,
                });
            }
            self.table.columns.push(Column {
                unit: self.table.columns[last].unit,
                group: self.table.columns[last].group.clone(),
                shown: Shown::ToPrograms,
                ..format!("{start}{end}").into()
            });
        }
    }

    /// Programs do not get the empty ones among the columns so far either.
    pub fn drop_empty_columns(&mut self) {
        self.table = self.table.without_empty_columns();
    }

    pub fn finish(self) -> Table {
        self.table
    }
}
