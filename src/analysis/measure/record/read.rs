//! Reading files of measurements within a memory budget.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use strum::VariantArray;
use walkdir::WalkDir;

use super::columns;
use super::measurement::{Extent, Kind, KindName, Measurement, ProgramCounts, Sample, Status};
use super::meta::Meta;
use super::migrate::OldFile;
use super::profile::Profile;
use super::run::{Cases, Run};
use super::single_command::{Flags, Trial};
use super::work::{Counter, Counters, Unit, Work};
use super::workload::{Choices, InputName, Label, Step, Subject, WholeGame, Workload};
use crate::output::table::read::{Row, Sheet};
use crate::system::files::{Checksum, visible};

/// The columns of every file. The others are needed only by the rows that they apply to.
const REQUIRED: [&str; 5] = ["command", "storage", "sample", "status", "time_ns"];
/// A few megabytes are always at hand, whatever the budget.
const LEAST_MEMORY: u64 = 10 << 20;
/// What a case takes beside its samples: itself, its share of a map whose nodes are at least half
/// full, and its row in a table that is being printed.
const BYTES_PER_CASE: usize =
    size_of::<(Label, Measurement)>() + size_of::<(Workload, Cases)>() + 1000;
/// A vector has up to twice the room that it needs.
const BYTES_PER_SAMPLE: usize = size_of::<Sample>() * 3 / 2;

pub struct Reader {
    /// The bytes that are left.
    memory: u64,
    /// What a user should know about the files, though they could be read.
    pub warnings: Vec<String>,
}

impl Reader {
    /// A reader whose files, once understood, fit in `memory` bytes together.
    pub fn new(memory: u64) -> Reader {
        Reader {
            memory: memory.max(LEAST_MEMORY),
            warnings: Vec::new(),
        }
    }

    /// Opens a file that may hold measurements, or the `other` columns.
    pub fn open(&self, path: &Path, other: &[&str]) -> Result<Sheet> {
        Sheet::open(path, &[&REQUIRED, other].concat(), self.memory)
    }

    /// The run that is spread over `paths`: files of measurements, and folders that hold some.
    /// One shard can be read alone, by naming its file.
    pub fn run(&mut self, paths: &[PathBuf]) -> Result<Run> {
        let mut run = Run::default();
        for path in paths {
            for file in csv_files(path)? {
                let sheet = self.open(&file, &[])?;
                if file == *path || holds_measurements(&sheet) {
                    self.add(&sheet, &mut run)?;
                }
            }
        }
        if !matches!(paths, [only] if !only.is_dir()) {
            run.ensure_all_shards()?;
        }
        Ok(run)
    }

    /// Adds the rows of `sheet` to `run`, and the meta file that is beside it.
    pub fn add(&mut self, sheet: &Sheet, run: &mut Run) -> Result<()> {
        sheet.require(&REQUIRED)?;
        let meta = Meta::read_beside(sheet.path());
        let mark = sheet.decimal_mark(&columns::numeric());
        let rows = || sheet.rows(&REQUIRED, mark);
        let old = OldFile::of(sheet, rows().flatten(), meta.as_ref());
        for row in rows() {
            let row = row?;
            let mut workload = workload(&row)?;
            let kind = match &old {
                Some(old) => old.kind(&row, &workload),
                None => row.needed("kind", one_of)?,
            };
            let mut case = measurement(&row, kind)?;
            if let Some(old) = &old {
                old.migrate(&row, &mut workload, &mut case)?;
            }
            let label = Label::from(needed_text(&row, "storage")?);
            let is_new = run.get(&workload, &label).is_none();
            if let Err(why) = run.add(workload, &label, case) {
                let advice =
                    "two runs cannot be read as one, so keep each in its own file or folder";
                return Err(row.error(&format!("{why}; {advice}")));
            }
            let bytes = BYTES_PER_SAMPLE + usize::from(is_new) * BYTES_PER_CASE;
            self.memory = self.memory.saturating_sub(bytes as u64);
            if self.memory < sheet.bytes() {
                return Err(row.error("too many cases for the memory budget; raise --max-memory"));
            }
        }
        if let Some(progress) = meta.as_ref().and_then(|meta| meta.partial) {
            self.warnings.push(format!(
                "{} is from a run that was interrupted after {} of {} workloads; \
                 repeat its command, with --resume if that is bench",
                sheet.path().display(),
                progress.finished,
                progress.of
            ));
        }
        run.metas.extend(meta);
        Ok(())
    }
}

/// Whether `sheet` is meant to be a file of measurements, even if it lacks a column. The tables
/// that `report` and `compare` print name their cases alike, but have no samples.
pub fn holds_measurements(sheet: &Sheet) -> bool {
    sheet.count_of(&REQUIRED) + 1 >= REQUIRED.len()
}

/// `path` itself, or if it is a folder, the visible `*.csv` files at any depth, in natural order.
pub fn csv_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in visible(WalkDir::new(path)) {
        let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        // A spreadsheet keeps a lock file that starts with `~` beside a file that it has open.
        if name.ends_with(".csv") && !name.starts_with('~') && entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn workload(row: &Row) -> Result<Workload> {
    Ok(Workload {
        subject: subject(row)?,
        choices: Choices {
            adjacent: row.text("movement").eq_ignore_ascii_case("adjacent"),
            paths: row.text("count").eq_ignore_ascii_case("paths"),
        },
        threads: row.whole("threads")?,
    })
}

fn subject(row: &Row) -> Result<Subject> {
    let command = row.text("command").to_lowercase();
    if command == "input" || !row.text("input").is_empty() {
        let input = InputName::new(needed_text(row, "input")?, text(row, "name"));
        let Some(line) = row.whole("line")? else {
            return Ok(Subject::Input(input));
        };
        let step = Step {
            line,
            number: row.whole("step")?.unwrap_or(0),
            command,
        };
        return Ok(Subject::Step(input, step));
    }
    let flags = Flags {
        merged: row.needed("merged", Row::flag)?,
        tokens: row.whole("tokens")?,
    };
    if command == "sweep" || command == "solve" {
        return Ok(Subject::Game(WholeGame {
            solve: command == "solve",
            board: needed_text(row, "board")?.into(),
            flags,
        }));
    }
    let operation = command.parse();
    Ok(Subject::Trial(Trial {
        operation: operation.map_err(|why| row.error(&format!("`command`: {why}")))?,
        flags,
        n: row.needed("n", Row::whole)?,
        d: row.needed("d", Row::whole)?,
        played: row.whole("played")?.unwrap_or(0),
    }))
}

fn measurement(row: &Row, kind: KindName) -> Result<Measurement> {
    let extent = |nodes, links| {
        let both = row.whole(nodes)?.zip(row.whole(links)?);
        anyhow::Ok(both.map(|(nodes, links)| Extent { nodes, links }))
    };
    let status = row.needed("status", one_of)?;
    let mut samples = Vec::new();
    if status == Status::Ok {
        samples.push(Sample {
            time_ns: row.needed("time_ns", Row::whole)?,
            cpu_ns: row.whole("cpu_ns")?,
            peak_rss_bytes: row.whole("peak_rss_bytes")?,
        });
    }
    let instructions = row.whole("instructions")?.map(Work::instructions);
    Ok(Measurement {
        kind: match kind {
            KindName::Storage => Kind::Storage {
                counters: counters(row)?,
                instructions,
            },
            KindName::Engine => Kind::Engine { instructions },
            KindName::Program => Kind::Program(program_counts(row, instructions)?),
        },
        status,
        reason: text(row, "reason").map(Into::into),
        input_hash: digest(row, "input_hash")?,
        program_hash: digest(row, "program_hash")?,
        before: extent("nodes_before", "links_before")?,
        after: extent("nodes", "links")?,
        peak: extent("peak_nodes", "peak_links")?,
        branching: row.decimal("branching")?,
        refused: row.whole("refused")?,
        weight: row.decimal("weight")?.unwrap_or(1.0),
        samples,
    })
}

fn counters(row: &Row) -> Result<Counters> {
    let mut counters = Counters::default();
    for &counter in Counter::VARIANTS {
        counters[counter] = row.whole(counter.name())?;
    }
    Ok(counters)
}

fn program_counts(row: &Row, instructions: Option<Work>) -> Result<ProgramCounts> {
    let blocks = row.whole("blocks")?.map(|amount| Work {
        amount,
        unit: Unit::Blocks,
    });
    let work = blocks.or(instructions);
    Ok(ProgramCounts {
        scope: one_of(row, "scope")?.unwrap_or_default(),
        checked: one_of(row, "checked")?,
        checked_on: one_of(row, "checked_on")?,
        work,
        profile: profile(row, work)?.map(Into::into),
        peak_heap_bytes: row.whole("peak_heap_bytes")?,
        leaked_bytes: row.whole("leaked_bytes")?,
    })
}

fn profile(row: &Row, work: Option<Work>) -> Result<Option<Profile>> {
    let Some(cell) = text(row, "profile") else {
        return Ok(None);
    };
    let total = row.whole("command_instructions")?;
    let total = total.or(work.map(|work| work.amount));
    match Profile::from_cell(total.unwrap_or(0), cell) {
        None => bail!(
            "{}; expected a list such as \"920 950 Graph::find; 50 1000 main\"",
            row.describe("profile")
        ),
        profile => Ok(profile),
    }
}

fn text<'a>(row: &'a Row, column: &str) -> Option<&'a str> {
    Some(row.text(column)).filter(|cell| !cell.is_empty())
}

fn needed_text<'a>(row: &'a Row, column: &str) -> Result<&'a str> {
    text(row, column).ok_or_else(|| row.error(&format!("`{column}` is empty")))
}

fn digest(row: &Row, column: &str) -> Result<Option<Checksum>> {
    match text(row, column).map(str::parse).transpose() {
        Ok(digest) => Ok(digest),
        Err(()) => bail!(
            "{}; expected a hash such as crc32:00c0ffee",
            row.describe(column)
        ),
    }
}

/// The variant that the cell names, in any letter case.
fn one_of<T>(row: &Row, column: &str) -> Result<Option<T>>
where
    T: VariantArray + Copy + Into<&'static str>,
{
    let Some(cell) = text(row, column) else {
        return Ok(None);
    };
    let names: Vec<&str> = T::VARIANTS.iter().map(|&one| one.into()).collect();
    match names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(cell))
    {
        Some(place) => Ok(Some(T::VARIANTS[place])),
        None => bail!(
            "{}; expected one of {}",
            row.describe(column),
            names.join(", ")
        ),
    }
}
