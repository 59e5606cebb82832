//! Printing rows as soon as they are measured.

use std::io::{self, Stdout};

use crate::analysis::measure::record::Columns;
use crate::analysis::measure::{Job, JobResult};
use crate::cli::terminal;
use crate::output::table::{Format, TableWriter, Value};

/// The columns that people get, since all would not fit on a screen.
const FOR_PEOPLE: &str = "command storage n d merged tokens played input line board threads sample \
    status nodes links comparisons link_visits peak_heap_bytes time_ns instructions blocks checked";

pub struct Stream {
    writer: TableWriter<Stdout>,
    columns: Columns,
}

impl Stream {
    pub fn new(format: Format, mut columns: Columns, jobs: &[Job]) -> Stream {
        if format.is_for_people() {
            columns = columns.among(&Vec::from_iter(FOR_PEOPLE.split(' ')));
        }
        let names = columns.names();
        let widest: Vec<Value> = names.iter().map(|name| widest(name, jobs)).collect();
        Stream {
            writer: TableWriter::new(io::stdout(), format, &names).sized_for(&widest),
            columns,
        }
    }

    pub fn push(&mut self, result: &JobResult) -> io::Result<()> {
        terminal::above_bars(|| {
            self.columns.write(result.entries(), &mut self.writer)?;
            self.writer.flush()
        })
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map(drop)
    }
}

/// The widest value to expect in a column.
fn widest(column: &str, jobs: &[Job]) -> Value {
    let longest = |texts: &mut dyn Iterator<Item = String>| texts.max_by_key(String::len).into();
    let subjects = jobs.iter().map(|job| job.task.subject());
    let implementations = jobs.iter().flat_map(|job| &job.implementations);
    match column {
        "command" => longest(&mut subjects.map(|subject| match subject.input() {
            Some(_) => "create_graph".into(),
            None => subject.command().into(),
        })),
        "input" => longest(&mut subjects.filter_map(|own| Some(own.input()?.path.to_string()))),
        "storage" => longest(&mut implementations.map(|own| own.label().to_string())),
        "merged" | "status" | "checked" | "board" => "skipped".into(),
        "n" | "d" | "tokens" | "played" | "line" | "threads" | "sample" => 99.into(),
        "nodes" | "links" => 9_999_999.into(),
        _ => 9_999_999_999u64.into(),
    }
}
