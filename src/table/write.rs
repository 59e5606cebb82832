//! Writing rows in each format.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::text::formula_safe;
use super::{Value, markdown_safe};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned plain text
    Table,
    /// Comma-separated values with a header
    Csv,
    /// An array with an object for each row
    Json,
    /// A table for a README or a pull request
    Markdown,
}

/// A whole table in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    pub fn push(&mut self, row: Vec<Value>) {
        self.rows.push(row);
    }

    pub fn write(&self, out: impl Write, format: Format) -> io::Result<()> {
        let mut writer = TableWriter::new(out, format, &self.columns);
        for row in &self.rows {
            writer.push(row.clone())?;
        }
        writer.finish().map(drop)
    }

    pub fn render(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        // Writing to a vector cannot fail.
        let _ = self.write(&mut bytes, format);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Writes rows as they come. The aligned formats wait for the last row to learn their widths,
/// unless [`sized_for`](Self::sized_for) has told them.
pub struct TableWriter<W> {
    out: W,
    format: Format,
    columns: Vec<String>,
    /// Each column's width, and whether it holds numbers.
    layout: Vec<(usize, bool)>,
    waiting: Option<Vec<Vec<Value>>>,
    started: bool,
}

impl<W: Write> TableWriter<W> {
    pub fn new(out: W, format: Format, columns: &[impl AsRef<str>]) -> Self {
        let mut writer = Self {
            out,
            format,
            columns: columns
                .iter()
                .map(|name| name.as_ref().to_owned())
                .collect(),
            layout: vec![(if format == Format::Markdown { 3 } else { 0 }, false); columns.len()],
            waiting: matches!(format, Format::Table | Format::Markdown).then(Vec::new),
            started: false,
        };
        writer.widen(&writer.header());
        writer
    }

    /// Takes the widths from a row of the widest values expected, so that no row has to wait.
    pub fn sized_for(mut self, widest: &[Value]) -> Self {
        self.widen(widest);
        self.waiting = None;
        self
    }

    pub fn push(&mut self, row: Vec<Value>) -> io::Result<()> {
        match &mut self.waiting {
            Some(rows) => rows.push(row),
            None => self.write_row(&row)?,
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the table, flushes it and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        let rows = self.waiting.take().unwrap_or_default();
        rows.iter().for_each(|row| self.widen(row));
        rows.iter().try_for_each(|row| self.write_row(row))?;
        if !self.started {
            self.start()?;
        }
        if self.format == Format::Json {
            self.out.write_all(b"\n]\n")?;
        }
        self.out.flush()?;
        Ok(self.out)
    }

    fn header(&self) -> Vec<Value> {
        self.columns
            .iter()
            .map(|name| name.as_str().into())
            .collect()
    }

    fn shown(&self, value: &Value) -> String {
        match self.format {
            Format::Markdown => markdown_safe(&value.readable()),
            _ => value.readable(),
        }
    }

    fn widen(&mut self, row: &[Value]) {
        for (at, value) in row.iter().enumerate().take(self.layout.len()) {
            let width = self.shown(value).width();
            let (widest, numeric) = &mut self.layout[at];
            *widest = width.max(*widest);
            *numeric |= value.is_number();
        }
    }

    fn start(&mut self) -> io::Result<()> {
        self.started = true;
        match self.format {
            Format::Json => self.out.write_all(b"["),
            Format::Csv => self.write_csv(&self.header()),
            Format::Table | Format::Markdown => {
                self.write_aligned(&self.header())?;
                let rules = self.layout.iter().map(|&(width, numeric)| {
                    let end = if numeric && self.format == Format::Markdown {
                        ':'
                    } else {
                        '-'
                    };
                    format!("{end:->width$}")
                });
                self.write_line(&rules.collect::<Vec<_>>())
            }
        }
    }

    fn write_row(&mut self, row: &[Value]) -> io::Result<()> {
        let first = !self.started;
        if first {
            self.start()?;
        }
        match self.format {
            Format::Csv => self.write_csv(row),
            Format::Table | Format::Markdown => self.write_aligned(row),
            Format::Json => {
                let fields: Vec<String> = (self.header().iter().zip(row))
                    .map(|(name, value)| format!("{}: {}", name.json(), value.json()))
                    .collect();
                let comma = if first { "" } else { "," };
                write!(self.out, "{comma}\n  {{{}}}", fields.join(", "))
            }
        }
    }

    fn write_csv(&mut self, row: &[Value]) -> io::Result<()> {
        // One record at a time, so that a failure of `out` keeps its kind and message.
        let mut record = csv::WriterBuilder::new()
            .buffer_capacity(256)
            .from_writer(Vec::new());
        record.write_record(row.iter().map(|value| match value {
            Value::Text(_) | Value::Figure(_) => formula_safe(&value.plain()).into_owned(),
            _ => value.plain(),
        }))?;
        record.flush()?;
        self.out.write_all(record.get_ref())
    }

    fn write_aligned(&mut self, row: &[Value]) -> io::Result<()> {
        let cells = row
            .iter()
            .zip(&self.layout)
            .map(|(value, &(width, numeric))| {
                let text = self.shown(value);
                let padding = " ".repeat(width.saturating_sub(text.width()));
                if numeric {
                    padding + &text
                } else {
                    text + &padding
                }
            });
        self.write_line(&cells.collect::<Vec<_>>())
    }

    fn write_line(&mut self, cells: &[String]) -> io::Result<()> {
        match self.format {
            Format::Markdown => writeln!(self.out, "| {} |", cells.join(" | ")),
            _ => writeln!(self.out, "{}", cells.join("  ").trim_end()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::row;

    fn sample() -> Table {
        let mut table = Table::new(["input", "peak_nodes", "ok"]);
        table.push(row!["=1+1,|", 9_722_011, true]);
        table.push(row!["\u{1b}[m", None::<u64>, false]);
        table
    }

    #[test]
    fn csv_holds_no_formula_and_no_control_character() {
        let expected = "input,peak_nodes,ok\n\"'=1+1,|\",9722011,true\n\\u{1b}[m,,false\n";
        assert_eq!(sample().render(Format::Csv), expected);
    }

    #[test]
    fn json_keeps_types_and_text() {
        let parsed: serde_json::Value =
            serde_json::from_str(&sample().render(Format::Json)).unwrap();
        let expected = serde_json::json!([
            {"input": "=1+1,|", "peak_nodes": 9_722_011, "ok": true},
            {"input": "\u{1b}[m", "peak_nodes": null, "ok": false},
        ]);
        assert_eq!(parsed, expected);
        assert_eq!(Table::new(["a"]).render(Format::Json), "[\n]\n");
    }

    #[test]
    fn aligned_formats_put_numbers_on_the_right() {
        let plain = sample().render(Format::Table);
        assert_eq!(plain.lines().nth(2), Some("=1+1,|     9,722,011  true"));
        let markdown = sample().render(Format::Markdown);
        assert_eq!(
            markdown.lines().nth(1),
            Some("| ---------- | ---------: | ----- |")
        );
        assert_eq!(
            markdown.lines().nth(2),
            Some("| =1+1,\\|    |  9,722,011 | true  |")
        );
    }
}
