//! Where rows go as soon as they are measured, so that an interruption loses none of them.

use std::io::{self, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Job;
use crate::cli::{Context, terminal};
use crate::files::{AtomicFile, write_atomically};
use crate::measure::record::{self, COLUMNS};
use crate::measure::{Contender, Counter, Extent, Machine, Measurement, Sample, Status};
use crate::table::{Format, Table, TableWriter, Value};

pub enum Sink {
    /// On Ctrl-C the file takes its target's place, if it has rows.
    File {
        file: AtomicFile,
        path: PathBuf,
        has_rows: bool,
    },
    /// `shown` are the places in [`COLUMNS`] that are printed.
    Stream {
        writer: TableWriter<Stdout>,
        shown: Vec<usize>,
    },
}

impl Sink {
    pub fn new(out: Option<&Path>, jobs: &[Job], context: &Context) -> io::Result<Sink> {
        if let Some(path) = out {
            let file = AtomicFile::create_kept(path)?;
            return Ok(Sink::File {
                file,
                path: path.into(),
                has_rows: false,
            });
        }
        let format = context.format();
        let for_people = matches!(format, Format::Table | Format::Markdown);
        let widest = widest_row(jobs);
        let shown: Vec<usize> = (0..COLUMNS.len())
            .filter(|&at| !for_people || widest[at] != Value::Empty)
            .collect();
        let writer = TableWriter::new(io::stdout(), format, &pick(&COLUMNS, &shown));
        Ok(Sink::Stream {
            writer: writer.sized_for(&pick(&widest, &shown)),
            shown,
        })
    }

    pub fn push(&mut self, rows: Vec<Vec<Value>>, context: &Context) -> Result<()> {
        match self {
            Sink::Stream { writer, shown } => terminal::above_bars(|| {
                rows.iter()
                    .try_for_each(|row| writer.push(pick(row, shown)))?;
                writer.flush()
            })?,
            Sink::File {
                file,
                path,
                has_rows,
            } => {
                let mut table = Table::new(COLUMNS);
                table.rows = rows;
                let text = table.render(Format::Csv);
                let (_, body) = text.split_once('\n').unwrap_or_default();
                if !*has_rows && has_room_beside(path) {
                    let machine = serde_json::to_string_pretty(&Machine::current(context.jobs))?;
                    write_atomically(&Machine::path_beside(path), machine + "\n")?;
                }
                // In one write, so that an interruption finds only whole cases.
                file.write_all(if *has_rows { body } else { &text }.as_bytes())?;
                file.flush()?;
                *has_rows = true;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Sink::File { file, .. } => file.commit(),
            Sink::Stream { writer, .. } => writer.finish().map(drop),
        }
    }
}

fn pick<T: Clone>(row: &[T], shown: &[usize]) -> Vec<T> {
    shown.iter().map(|&at| row[at].clone()).collect()
}

/// The widest value to expect in each column. It is empty where no job fills the column, and for
/// the lesser counters, which would not fit on a screen.
fn widest_row(jobs: &[Job]) -> Vec<Value> {
    const LARGE: u64 = 9_999_999;
    let mut widest = vec![Value::Empty; COLUMNS.len()];
    for job in jobs {
        for contender in &job.contenders {
            let mut case = Measurement {
                after: Some(Extent {
                    nodes: LARGE,
                    links: LARGE,
                }),
                branching: Some(999.0),
                samples: vec![Sample {
                    time_ns: 1000 * LARGE,
                    ..Sample::default()
                }],
                ..Measurement::ended(Status::Skipped)
            };
            if let Contender::Program(_) = contender {
                case.samples[0].cpu_ns = Some(1000 * LARGE);
                case.samples[0].peak_rss_bytes = Some(LARGE);
            } else {
                use Counter::*;
                for counter in [Comparisons, LinkVisits, HeapBytes, PeakHeapBytes] {
                    case.counts[counter] = Some(100 * LARGE);
                }
            }
            let row = record::rows(&job.workload(), &contender.label(), &case).concat();
            for (widest, value) in widest.iter_mut().zip(row) {
                if value.readable().len() > widest.readable().len() {
                    *widest = value;
                }
            }
        }
    }
    widest
}

/// A pipe or a device has none, even if it stands for a file, as /dev/stdout may.
fn has_room_beside(path: &Path) -> bool {
    let streams = ["/dev", "/dev/fd", "/proc/self/fd"].map(Path::new);
    let is_stream = path
        .parent()
        .is_some_and(|folder| streams.contains(&folder));
    !is_stream && (path.is_file() || !path.exists())
}
