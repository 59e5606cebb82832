//! Measurements as CSV: one row for each sample.

use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::measurement::{Counter, Extent, Measurement, Run, Sample, Status};
use super::workload::{Flags, Label, Operation, Trial, Workload};
use crate::table::read::{Row, Sheet};
use crate::table::{Value, row};

/// The columns, in order. New ones are only ever appended.
pub const COLUMNS: [&str; 26] = [
    "command",
    "storage",
    "n",
    "d",
    "merged",
    "tokens",
    "sample",
    "status",
    "nodes",
    "links",
    "branching",
    "comparisons",
    "link_visits",
    "heap_bytes",
    "peak_heap_bytes",
    "time_ns",
    "input",
    "cpu_ns",
    "peak_rss_bytes",
    "node_visits",
    "cell_visits",
    "lines_tested",
    "heap_calls",
    "nodes_before",
    "links_before",
    "startup_cpu_ns",
];
/// A file may lack the columns after these.
const REQUIRED: &[&str] = COLUMNS.split_at(16).0;
/// The `command` of a whole input.
const WHOLE_INPUT: &str = "input";
/// The memory for each byte of a file, while it is decoded and once its rows are held.
const MEMORY_PER_BYTE: u64 = 16;
/// The memory for each case besides, with its rows in the tables of a report.
const MEMORY_PER_CASE: u64 = 5000;

/// The rows of one case. A case without samples has one row, for its status.
pub fn rows(workload: &Workload, label: &Label, case: &Measurement) -> Vec<Vec<Value>> {
    let trial = workload.trial();
    let input = match workload {
        Workload::Input(name) => Some(name.as_str()),
        Workload::Trial(_) => None,
    };
    let row = |number: Option<usize>, sample: Option<&Sample>| {
        row![
            trial.map_or(WHOLE_INPUT, |trial| trial.operation.name()),
            label.0.as_str(),
            trial.map(|trial| trial.n),
            trial.map(|trial| trial.d),
            trial.map(|trial| trial.flags.merged),
            trial.and_then(|trial| trial.flags.tokens),
            number,
            case.status.name(),
            case.after.map(|size| size.nodes),
            case.after.map(|size| size.links),
            case.branching.map(|b| Value::Decimal(b, 4)),
            case.counts[Counter::Comparisons],
            case.counts[Counter::LinkVisits],
            case.counts[Counter::HeapBytes],
            case.counts[Counter::PeakHeapBytes],
            sample.map(|sample| sample.time_ns),
            input,
            sample.and_then(|sample| sample.cpu_ns),
            sample.and_then(|sample| sample.peak_rss_bytes),
            case.counts[Counter::NodeVisits],
            case.counts[Counter::CellVisits],
            case.counts[Counter::LinesTested],
            case.counts[Counter::HeapCalls],
            case.before.map(|size| size.nodes),
            case.before.map(|size| size.links),
            sample.and_then(|sample| sample.startup_cpu_ns),
        ]
    };
    match case.samples.as_slice() {
        [] => vec![row(None, None)],
        samples => (1..)
            .zip(samples)
            .map(|(number, s)| row(Some(number), Some(s)))
            .collect(),
    }
}

/// Reads CSV files within a memory budget.
pub struct Reader {
    /// What is left of the budget, as bytes of CSV.
    allowance: u64,
    /// What a user should know about the files, though they could be read.
    pub warnings: Vec<String>,
}

impl Reader {
    /// A reader whose files, once understood, fit in `memory` bytes together.
    pub fn new(memory: u64) -> Reader {
        // A few megabytes are always at hand, whatever the budget.
        Reader {
            allowance: memory.max(10 << 20) / MEMORY_PER_BYTE,
            warnings: Vec::new(),
        }
    }

    /// Opens a file that may hold measurements, or the `other` columns.
    pub fn open(&mut self, path: &Path, other: &[&str]) -> Result<Sheet> {
        Sheet::open(path, &[REQUIRED, other].concat(), &mut self.allowance)
    }

    /// The run that is spread over `paths`: files of measurements, and folders that hold some.
    pub fn run(&mut self, paths: &[PathBuf]) -> Result<Run> {
        let mut run = Run::new();
        for path in paths {
            for file in csv_files(path)? {
                let sheet = self.open(&file, &[])?;
                if file == *path || holds_measurements(&sheet) {
                    self.add(&sheet, &mut run)?;
                }
            }
        }
        Ok(run)
    }

    /// Adds the rows of `sheet` to `run`, pooling the samples of a case that is already there.
    pub fn add(&mut self, sheet: &Sheet, run: &mut Run) -> Result<()> {
        sheet.require(REQUIRED)?;
        let mut first_conflict = None;
        for row in sheet.rows() {
            row.check_width(REQUIRED)?;
            let label = Label(row.needed("storage", Row::string)?);
            let case = measurement(&row)?;
            match run.entry(workload(&row)?).or_default().entry(label) {
                Entry::Vacant(entry) => {
                    let left = self
                        .allowance
                        .checked_sub(MEMORY_PER_CASE / MEMORY_PER_BYTE);
                    self.allowance = left.ok_or_else(|| {
                        row.error("too many cases for the memory budget; raise --max-memory")
                    })?;
                    entry.insert(case);
                }
                Entry::Occupied(mut entry) => {
                    if !entry.get_mut().absorb(case) && first_conflict.is_none() {
                        first_conflict = Some(row.error(
                            "the counts differ from an earlier row of this case; \
                             the larger counters are used",
                        ));
                    }
                }
            }
        }
        self.warnings
            .extend(first_conflict.map(|conflict| conflict.to_string()));
        Ok(())
    }
}

/// Whether `sheet` is meant to be a file of measurements, even if it lacks a few columns.
pub fn holds_measurements(sheet: &Sheet) -> bool {
    sheet.count_of(REQUIRED) >= REQUIRED.len() / 2
}

/// `path` itself, or the visible `*.csv` files directly in it if it is a folder.
pub fn csv_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files: Vec<PathBuf> = std::fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .with_context(|| format!("cannot read {}", path.display()))?;
    files.retain(|file| {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        name.ends_with(".csv") && !name.starts_with(['.', '~']) && file.is_file()
    });
    files.sort();
    Ok(files)
}

fn workload(row: &Row) -> Result<Workload> {
    if row.text("command") == WHOLE_INPUT || !row.text("input").is_empty() {
        return Ok(Workload::Input(row.needed("input", Row::string)?));
    }
    let operation = row.needed("command", |row, column| {
        row.parse(column, "an HW8 command", |cell| {
            cell.parse::<Operation>().ok()
        })
    })?;
    Ok(Workload::Trial(Trial {
        operation,
        flags: Flags {
            merged: row.needed("merged", Row::flag)?,
            tokens: row.whole("tokens")?,
        },
        n: row.needed("n", Row::whole)?,
        d: row.needed("d", Row::whole)?,
    }))
}

fn measurement(row: &Row) -> Result<Measurement> {
    let status = row.needed("status", |row, column| {
        row.parse(column, "ok, skipped, timeout or failed", |cell| {
            Status::ALL
                .into_iter()
                .find(|status| status.name().eq_ignore_ascii_case(cell))
        })
    })?;
    let extent = |nodes, links| -> Result<Option<Extent>> {
        Ok(row
            .whole(nodes)?
            .zip(row.whole(links)?)
            .map(|(nodes, links)| Extent { nodes, links }))
    };
    let mut case = Measurement {
        before: extent("nodes_before", "links_before")?,
        after: extent("nodes", "links")?,
        branching: row.decimal("branching")?,
        ..Measurement::ended(status)
    };
    for counter in Counter::ALL {
        case.counts[counter] = row.whole(counter.name())?;
    }
    if case.status == Status::Ok {
        case.samples = vec![Sample {
            time_ns: row.needed("time_ns", Row::whole)?,
            cpu_ns: row.whole("cpu_ns")?,
            startup_cpu_ns: row.whole("startup_cpu_ns")?,
            peak_rss_bytes: row.whole("peak_rss_bytes")?,
        }];
    }
    Ok(case)
}
