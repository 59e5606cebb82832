//! Writing rows in each format.

use std::io::{self, Write};

use super::{Column, Format, Shown, Table, Value, aligned};

impl Table {
    pub fn write(&self, mut out: impl Write, format: Format) -> io::Result<()> {
        out.write_all(self.render(format).as_bytes())?;
        out.flush()
    }

    pub fn render(&self, format: Format) -> String {
        if format.is_for_people() {
            return self.text_for_people(format);
        }
        let table = self.only(&self.places(|_, own| own.shown != Shown::ToPeople));
        let rows = table.rows.iter().enumerate();
        let lines = rows.map(|(at, row)| table.line(row, format, at == 0));
        table.start(format) + &String::from_iter(lines) + end(format)
    }

    /// What stands before the first row.
    fn start(&self, format: Format) -> String {
        match format {
            Format::Json => "[".into(),
            Format::Csv => csv_line(self.columns.iter().map(|own| Value::from(&*own.name))),
            _ => (aligned::lines(self, format).into_iter().take(2))
                .map(|line| line + "\n")
                .collect(),
        }
    }

    /// One more row. In plain text it lines up with those of the table.
    fn line(&self, row: &[Value], format: Format, is_first: bool) -> String {
        let cells = self.columns.iter().zip(row);
        let cells = cells.map(|(column, cell)| (column, column.unit.plain(cell)));
        match format {
            Format::Csv => csv_line(cells.map(|(_, cell)| cell)),
            Format::Json => {
                let name = |column: &Column| Value::from(&*column.name).json();
                let fields = cells.map(|(own, cell)| format!("{}: {}", name(own), cell.json()));
                let comma = if is_first { "" } else { "," };
                format!("{comma}\n  {{{}}}", Vec::from_iter(fields).join(", "))
            }
            _ => {
                let mut table = self.clone();
                table.push(row.to_vec());
                aligned::lines(&table, format).pop().unwrap_or_default() + "\n"
            }
        }
    }
}

fn end(format: Format) -> &'static str {
    if format == Format::Json { "\n]\n" } else { "" }
}

fn csv_line(cells: impl Iterator<Item = Value>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    // Writing to a vector cannot fail.
    let _ = writer.write_record(cells.map(|cell| cell.csv()));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Writes rows as they come. The formats for people wait for the last row, to learn their widths.
pub struct TableWriter<W> {
    out: W,
    format: Format,
    /// The columns, with the rows that wait or else with the widest that are expected.
    table: Table,
    waits: bool,
    started: bool,
}

impl<W: Write> TableWriter<W> {
    pub fn new(out: W, format: Format, columns: &[impl AsRef<str>]) -> Self {
        Self {
            out,
            format,
            table: Table::new(columns.iter().map(AsRef::as_ref)),
            waits: format.is_for_people(),
            started: false,
        }
    }

    /// Takes the widths of plain text from a row of the widest values expected, so that no row has
    /// to wait. Markdown and LaTeX are pasted whole, and still wait.
    pub fn sized_for(mut self, widest: &[Value]) -> Self {
        if self.format != Format::Table {
            return self;
        }
        self.waits = false;
        let Some(known) = self.table.rows.first_mut() else {
            self.table.push(widest.to_vec());
            return self;
        };
        for (known, value) in known.iter_mut().zip(widest) {
            if value.readable().len() > known.readable().len() {
                *known = value.clone();
            }
        }
        self
    }

    /// For rows of CSV that go below others.
    pub fn without_header(mut self) -> Self {
        self.started = true;
        self
    }

    pub fn push(&mut self, row: Vec<Value>) -> io::Result<()> {
        if self.waits {
            self.table.push(row);
            return Ok(());
        }
        let is_first = !self.started;
        self.start()?;
        let line = self.table.line(&row, self.format, is_first);
        self.out.write_all(line.as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the table, flushes it and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.waits {
            self.table.write(&mut self.out, self.format)?;
        } else {
            self.start()?;
        }
        self.out.write_all(end(self.format).as_bytes())?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn start(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.started, true) {
            true => Ok(()),
            false => self.out.write_all(self.table.start(self.format).as_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::table::row;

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
    fn latex_is_one_tabular() {
        let latex = sample().render(Format::Latex);
        let lines: Vec<&str> = latex.lines().collect();
        assert_eq!(lines[..2], [r"\begin{tabular}{lrl}", r"\toprule"]);
        assert!(lines[2].contains(r"& peak\_nodes &") && lines[2].ends_with(r"\\"));
        assert_eq!(lines[6..], [r"\bottomrule", r"\end{tabular}"]);
    }

    #[test]
    fn people_get_no_empty_column() {
        let mut table = Table::new(["a", "b"]);
        table.push(row![None::<u64>, 1]);
        assert_eq!(table.render(Format::Table), "b\n-\n1\n");
    }

    #[test]
    fn rows_that_do_not_wait_line_up_with_the_widest() {
        let writer = TableWriter::new(Vec::new(), Format::Table, &["n", "name"]);
        let mut writer = writer.sized_for(&[1000.into(), "x".into()]);
        writer.push(row![7, "中"]).unwrap();
        let printed = String::from_utf8_lossy(&writer.out);
        assert_eq!(printed, "    n  name\n-----  ----\n    7  中\n");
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
