//! The columns of a file of measurements, and which of them a file has.

use std::io::{self, Write};

use super::measurement::{Extent, Kind, KindName, Measurement, Sample};
use super::run::Entry;
use super::work::{Counter, Unit};
use super::workload::{Label, Subject, Workload};
use crate::output::table::{TableWriter, Value};
use crate::system::files::Checksum;

/// What the rows of a file may hold, which decides its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Single commands on a grid of boards and depths.
    Grid,
    Inputs,
    /// The commands of inputs.
    Steps,
    Games,
    Storages,
    Programs,
    /// The work and the heap of programs.
    ProgramCounts,
    Instructions,
    Blocks,
    /// A sample of the inputs.
    Weights,
    Played,
    Threads,
    Movement,
    Count,
}

/// One sample of a case, or the only row of a case that has none.
#[derive(Clone, Copy)]
struct Row<'a> {
    workload: &'a Workload,
    label: &'a Label,
    case: &'a Measurement,
    /// From 0.
    place: usize,
}

struct Column {
    name: &'static str,
    /// It applies to a file with any of these, or if there are none, to every file.
    applies_to: &'static [Contents],
    value: Cell,
}

enum Cell {
    Text(fn(Row) -> Value),
    Whole(fn(Row) -> Option<u64>),
    Decimal(fn(Row) -> Option<f64>),
    Counter(Counter),
}

/// The places that a fraction is written with. Three could be mistaken for a group of digits.
const DECIMALS: usize = 4;

#[rustfmt::skip]
const COLUMNS: &[Column] = {
    use Cell::{Decimal, Text, Whole};
    use Contents::*;
    const ALL: &[Contents] = &[];
    const GRAPHS: &[Contents] = &[Grid, Inputs];
    const fn column(name: &'static str, applies_to: &'static [Contents], value: Cell) -> Column {
        Column { name, applies_to, value }
    }
    &[
        column("command", ALL, Text(|row| row.subject().command().into())),
        column("storage", ALL, Text(|row| row.label.to_string().into())),
        column("n", &[Grid], Whole(|row| Some(row.subject().trial()?.n))),
        column("d", &[Grid], Whole(|row| Some(row.subject().trial()?.d))),
        column("merged", &[Grid, Games], Text(|row| row.subject().flags().map(|flags| flags.merged).into())),
        column("tokens", &[Grid, Games], Whole(|row| row.subject().flags()?.tokens)),
        column("sample", ALL, Whole(|row| row.sample().map(|_| row.place as u64 + 1))),
        column("status", ALL, Text(|row| row.case.status.name().into())),
        column("nodes", ALL, Whole(|row| nodes(row.case.after))),
        column("links", ALL, Whole(|row| links(row.case.after))),
        column("branching", GRAPHS, Decimal(|row| row.case.branching)),
        column("comparisons", &[Storages], Cell::Counter(Counter::Comparisons)),
        column("link_visits", &[Storages], Cell::Counter(Counter::LinkVisits)),
        column("heap_bytes", &[Storages], Cell::Counter(Counter::HeapBytes)),
        column("peak_heap_bytes", &[Storages, ProgramCounts], Whole(|row| row.case.memory())),
        column("time_ns", ALL, Whole(|row| Some(row.sample()?.time_ns))),
        column("input", &[Inputs], Text(|row| row.subject().input().map(|input| &*input.path).into())),
        column("cpu_ns", ALL, Whole(|row| row.sample()?.cpu_ns)),
        column("peak_rss_bytes", &[Programs], Whole(|row| row.sample()?.peak_rss_bytes)),
        column("node_visits", &[Storages], Cell::Counter(Counter::NodeVisits)),
        column("cell_visits", &[Storages], Cell::Counter(Counter::CellVisits)),
        column("lines_tested", &[Storages], Cell::Counter(Counter::LinesTested)),
        column("heap_calls", &[Storages], Cell::Counter(Counter::HeapCalls)),
        column("nodes_before", &[Grid, Steps], Whole(|row| nodes(row.case.before))),
        column("links_before", &[Grid, Steps], Whole(|row| links(row.case.before))),
        column("line", &[Steps], Whole(|row| Some(row.subject().step()?.line))),
        column("step", &[Steps], Whole(|row| Some(row.subject().step()?.number))),
        column("board", &[Games], Text(|row| row.subject().game().map(|game| &*game.board).into())),
        column("threads", &[Threads], Whole(|row| row.workload.threads)),
        column("played", &[Played], Whole(|row| Some(row.subject().trial()?.played))),
        column("movement", &[Movement], Text(|row| row.workload.choices.movement().into())),
        column("count", &[Count], Text(|row| row.workload.choices.count().into())),
        column("instructions", &[Instructions], Whole(|row| row.work_in(Unit::Instructions))),
        column("blocks", &[Blocks], Whole(|row| row.work_in(Unit::Blocks))),
        column("leaked_bytes", &[ProgramCounts], Whole(|row| row.case.program()?.leaked_bytes)),
        column("refused", &[Inputs], Whole(|row| row.case.refused)),
        column("peak_nodes", &[Inputs], Whole(|row| nodes(row.case.peak))),
        column("peak_links", &[Inputs], Whole(|row| links(row.case.peak))),
        column("weight", &[Weights], Decimal(|row| Some(row.case.weight))),
        column("checked", &[Programs], Text(|row| word(row.case.program().and_then(|own| own.checked)))),
        column("checked_on", &[Programs], Text(|row| word(row.case.program().and_then(|own| own.checked_on)))),
        column("scope", &[Programs], Text(|row| word(row.case.program().map(|own| own.scope)))),
        column("name", &[Inputs], Text(|row| row.subject().input().map(|input| input.name()).into())),
        column("kind", ALL, Text(|row| word(Some(KindName::from(&row.case.kind))))),
        column("input_hash", &[Inputs], Text(|row| hash(row.case.input_hash))),
        column("program_hash", ALL, Text(|row| hash(row.case.program_hash))),
        column("reason", ALL, Text(|row| row.case.reason.as_deref().into())),
        column("profile", &[ProgramCounts], Text(|row| row.profile().into())),
    ]
};

/// The columns of one file, in their order.
#[derive(Clone)]
pub struct Columns(Vec<&'static Column>);

impl Columns {
    pub fn for_contents(contents: &[Contents]) -> Columns {
        let applies = |column: &&Column| {
            let wanted = column.applies_to;
            wanted.is_empty() || wanted.iter().any(|own| contents.contains(own))
        };
        Columns(COLUMNS.iter().filter(applies).collect())
    }

    /// Those of these that are among `names`.
    pub fn among(mut self, names: &[&str]) -> Columns {
        self.0.retain(|column| names.contains(&column.name));
        self
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|column| column.name).collect()
    }

    /// Writes a row for each sample of a case, or one for its status if it has none.
    pub fn write(
        &self,
        entries: impl Iterator<Item = Entry>,
        writer: &mut TableWriter<impl Write>,
    ) -> io::Result<()> {
        for (workload, label, case) in entries {
            for place in 0..case.samples.len().max(1) {
                writer.push(self.cells(Row {
                    workload: &workload,
                    label: &label,
                    case: &case,
                    place,
                }))?;
            }
        }
        Ok(())
    }

    fn cells(&self, row: Row) -> Vec<Value> {
        let cell = |column: &&Column| match column.value {
            Cell::Text(text) => text(row),
            Cell::Whole(number) => number(row).into(),
            Cell::Decimal(number) => number(row).map(|own| Value::Decimal(own, DECIMALS)).into(),
            Cell::Counter(counter) => row.case.counter(counter).into(),
        };
        self.0.iter().map(cell).collect()
    }
}

/// The columns that hold numbers, and so can show a file's decimal mark.
pub fn numeric() -> Vec<&'static str> {
    let is_numeric = |column: &&Column| !matches!(column.value, Cell::Text(_));
    let columns = COLUMNS.iter().filter(is_numeric);
    columns.map(|column| column.name).collect()
}

impl<'a> Row<'a> {
    fn subject(self) -> &'a Subject {
        &self.workload.subject
    }

    fn sample(self) -> Option<Sample> {
        self.case.samples.get(self.place).copied()
    }

    fn work_in(self, unit: Unit) -> Option<u64> {
        let work = self.case.work().filter(|work| work.unit == unit)?;
        Some(work.amount)
    }

    /// It is long, so only the first row of a case has it.
    fn profile(self) -> Option<String> {
        match &self.case.kind {
            Kind::Program(counts) if self.place == 0 => Some(counts.profile.as_ref()?.to_cell()),
            _ => None,
        }
    }
}

fn nodes(graph: Option<Extent>) -> Option<u64> {
    Some(graph?.nodes)
}

fn links(graph: Option<Extent>) -> Option<u64> {
    Some(graph?.links)
}

fn word(variant: Option<impl Into<&'static str>>) -> Value {
    variant.map(Into::<&str>::into).into()
}

fn hash(digest: Option<Checksum>) -> Value {
    digest.map(|digest| digest.to_string()).into()
}
