//! What `sweep`, `solve` and `count` share: their options, the refusal of a board, and progress.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use anyhow::anyhow;
use indicatif::ProgressBar;

use super::{Context, Exit, terminal};
use crate::budget::{Budget, Progress};
use crate::engine::sweep::{Engine, Goal, Refusal, Stopped, SweepPlan};
use crate::game::{Board, BoardError, Movement, Setup, Side, Variant, range_ends};
use crate::output::table::{Format, Table, TableWriter, Value, grouped, rounded, row};
use crate::system::files::{AtomicFile, is_dash};

/// What the program holds before any job starts.
const PROGRAM_BYTES: u64 = 10_000_000;

/// More than this is a mistyped range: nobody reads such a table.
const MOST_GAMES: usize = 10_000;

const VARIANT_COLUMNS: [&str; 6] = ["rows", "cols", "line", "merged", "tokens", "movement"];

/// One argument: a board, or a range of them.
#[derive(Clone)]
pub struct Boards(pub Vec<Board>);

impl FromStr for Boards {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let boards = Board::parse_range(text)?;
        ensure_few(boards.len())?;
        Ok(Self(boards))
    }
}

fn ensure_few(games: usize) -> io::Result<()> {
    if games <= MOST_GAMES {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "that is {} games, and one run takes at most {}; give narrower ranges",
        grouped(games as u64),
        grouped(MOST_GAMES as u64)
    )))
}

fn parse_tokens(text: &str) -> Result<RangeInclusive<usize>, String> {
    const MOST: usize = Board::MAX_SIDE * Board::MAX_SIDE;
    let (first, last) = range_ends(text);
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(0), _) => Err("each side needs at least one token".into()),
        (Ok(first), Ok(last)) if first > last => Err(BoardError::Range(first, last).to_string()),
        (Ok(first), Ok(last)) if first < last && last > MOST => {
            Err(format!("no board has room for more than {MOST} tokens"))
        }
        (Ok(first), Ok(last)) => Ok(first..=last),
        _ => Err("write a number, or a range such as 2..4".into()),
    }
}

#[derive(clap::Args)]
pub struct BoardList {
    /// 4 is 4x4 with four in a row; 3x4 needs three; 5x5:4 and 5:4 need four; any number may be a
    /// range, as in 3..5 or 3..4x3..6:3..4
    #[arg(required = true, value_name = "BOARD")]
    boards: Vec<Boards>,
    /// Write the table to this file instead of printing it; as CSV, unless --format is given
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    out: Option<PathBuf>,
}

impl BoardList {
    /// Opens the output, so that a file that cannot be written is found before the work.
    pub fn table(&self, columns: &[&str], context: &Context) -> io::Result<LiveTable> {
        let path = self.out.as_deref().unwrap_or(Path::new("-"));
        let format = if is_dash(path) {
            context.format()
        } else {
            context.asked_format.unwrap_or(Format::Csv)
        };
        Ok(LiveTable {
            writer: TableWriter::new(AtomicFile::create(path)?, format, columns),
            has_rows: false,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Board> {
        self.boards.iter().flat_map(|boards| &boards.0).copied()
    }
}

#[derive(clap::Args)]
pub struct BoardArgs {
    #[command(flatten)]
    pub list: BoardList,
    /// Count positions that are equal under a rotation or flip as one
    #[arg(long)]
    merge: bool,
    /// Give each side M tokens, which move once all are placed; 2..4 tries each
    #[arg(long, value_name = "M", value_parser = parse_tokens)]
    tokens: Option<RangeInclusive<usize>>,
    /// Where a token may move
    #[arg(long, value_enum, default_value_t, requires = "tokens")]
    movement: Movement,
    /// How positions are held
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
    /// One row for each board instead of each ply
    #[arg(long)]
    pub totals: bool,
    /// Print the engine and upper bounds on positions and memory, and do nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl BoardArgs {
    pub fn variants(&self) -> io::Result<Vec<Variant>> {
        let limits = match self.tokens.clone() {
            Some(range) => range.map(Some).collect(),
            None => vec![None],
        };
        ensure_few(self.list.iter().count() * limits.len())?;
        let with_each_limit = |board| {
            limits.iter().map(move |&tokens| Variant {
                board,
                merged: self.merge,
                tokens,
                movement: self.movement,
            })
        };
        Ok(self.list.iter().flat_map(with_each_limit).collect())
    }

    /// Plans the job on one board. A refusal has been reported.
    pub fn plan(&self, variant: &Variant, goal: Goal, context: &Context) -> Planned {
        let planned = SweepPlan::new(variant, goal, self.engine, context.budget.memory());
        planned.inspect_err(|refusal| {
            let can_search = matches!((refusal, goal), (Refusal::TooLarge { .. }, Goal::Solve))
                && variant.binding_tokens().is_none();
            let advice = if can_search {
                "; --value searches for who wins without visiting them all"
            } else {
                ""
            };
            terminal::error(format_args!("{}: {refusal}{advice}", label(variant)));
        })
    }

    /// Prints the rows of each board that is not refused, or with `--dry-run` the plans.
    ///
    /// `widest` is the widest row for so many positions. `job` finds a board's rows, and says how many
    /// positions it met.
    pub fn print_plies(
        &self,
        goal: Goal,
        own_columns: &[&'static str],
        context: &Context,
        widest: impl Fn(u64) -> Vec<Value>,
        job: impl Fn(&SweepPlan, &Budget, RowPrinter) -> Result<u64, Stopped>,
    ) -> io::Result<Exit> {
        let variants = self.variants()?;
        let planned = (variants.iter()).map(|variant| self.plan(variant, goal, context));
        if self.dry_run {
            let mut forecasts = Forecasts::default();
            planned.for_each(|plan| forecasts.push_sweep(&plan, goal));
            return forecasts.print(context);
        }
        let plans: Vec<SweepPlan> = planned.flatten().collect();
        let widest = |plan: &SweepPlan| with_variant(&plan.variant, widest(plan.nodes as u64));
        let table = self.list.table(&columns(own_columns), context)?;
        let mut table = table.sized_for(plans.iter().map(widest));
        let mut exit = trouble_if(plans.len() < variants.len());
        for plan in &plans {
            let mut print = |row| table.push(with_variant(&plan.variant, row));
            let job = |budget: &Budget| job(plan, budget, &mut print);
            match try_job(&plan.variant, "positions", context, job)? {
                Some((nodes, seconds)) => terminal::note(format_args!(
                    "{}: {} positions in {seconds:.3} s on the {} engine, {} a second",
                    label(&plan.variant),
                    grouped(nodes),
                    plan.engine,
                    rounded(nodes as f64 / seconds.max(1e-9))
                )),
                None => exit = Exit::Trouble,
            }
        }
        table.finish(exit)
    }
}

type Planned = Result<SweepPlan, Refusal>;

/// Takes the cells that follow those of the variant.
pub type RowPrinter<'a> = &'a mut dyn FnMut(Vec<Value>) -> io::Result<()>;

fn trouble_if(is_refused: bool) -> Exit {
    if is_refused {
        Exit::Trouble
    } else {
        Exit::Success
    }
}

/// Reads the argument of `--from`.
pub fn read_setup(text: &str, variant: &Variant, to_move: Option<Side>) -> anyhow::Result<Setup> {
    Setup::parse(text, variant, to_move)
        .map_err(|reason| anyhow!("{text:?} is not a position of {}: {reason}", variant.board))
}

/// A game as a message names it.
pub fn label(variant: &Variant) -> String {
    match variant.tokens {
        Some(1) => format!("{} with 1 token", variant.board),
        Some(tokens) => format!("{} with {tokens} tokens", variant.board),
        None => variant.board.to_string(),
    }
}

/// The rows of `--dry-run`.
#[derive(Default)]
pub struct Forecasts {
    rows: Vec<Vec<Value>>,
    has_refusal: bool,
}

impl Forecasts {
    /// Memory that is unknown, or does not fit in 64 bits, is left empty.
    pub fn push(
        &mut self,
        variant: &Variant,
        engine: &str,
        nodes: Value,
        bytes: Option<u64>,
        fits: bool,
    ) {
        let bytes = bytes.and_then(|bytes| bytes.checked_add(PROGRAM_BYTES));
        self.rows
            .push(with_variant(variant, row![engine, nodes, bytes, fits]));
        self.has_refusal |= !fits;
    }

    /// A game that the chosen engine cannot play has no row.
    pub fn push_sweep(&mut self, planned: &Planned, goal: Goal) {
        let (plan, fits) = match *planned {
            Ok(plan) => (plan.counted(goal), true),
            Err(Refusal::TooLarge { plan, .. }) => (plan, false),
            Err(Refusal::NotForDense) => {
                self.has_refusal = true;
                return;
            }
        };
        let nodes = Some(plan.nodes.round() as u64).filter(|&nodes| nodes < u64::MAX);
        let engine = plan.engine.name();
        self.push(&plan.variant, engine, nodes.into(), Some(plan.bytes), fits);
    }

    pub fn print(self, context: &Context) -> io::Result<Exit> {
        let mut table = Table::new(columns(&["engine", "nodes", "memory_bytes", "fits"]));
        table.rows = self.rows;
        table.write(io::stdout(), context.format())?;
        Ok(trouble_if(self.has_refusal))
    }
}

/// The columns that describe a variant, then `own`.
pub fn columns(own: &[&'static str]) -> Vec<&'static str> {
    [&VARIANT_COLUMNS, own].concat()
}

pub fn with_variant(variant: &Variant, own: Vec<Value>) -> Vec<Value> {
    let Variant {
        board,
        merged,
        tokens,
        movement,
    } = *variant;
    let movement = tokens.map(|_| movement.to_string());
    [
        row![
            board.rows(),
            board.cols(),
            board.line(),
            merged,
            tokens,
            movement
        ],
        own,
    ]
    .concat()
}

/// A table whose rows are printed as soon as they are final. A file appears only at the end.
pub struct LiveTable {
    writer: TableWriter<AtomicFile>,
    has_rows: bool,
}

impl LiveTable {
    /// Sets the columns' widths from the widest rows expected. Without this, the aligned formats
    /// wait for the last row.
    pub fn sized_for(mut self, widest: impl IntoIterator<Item = Vec<Value>>) -> Self {
        for row in widest {
            self.writer = self.writer.sized_for(&row);
        }
        self
    }

    pub fn push(&mut self, row: Vec<Value>) -> io::Result<()> {
        self.has_rows = true;
        terminal::above_bars(|| {
            self.writer.push(row)?;
            self.writer.flush()
        })
    }

    /// If every board failed, no header is printed and an old file is kept.
    pub fn finish(self, exit: Exit) -> io::Result<Exit> {
        if self.has_rows || exit == Exit::Success {
            self.writer.finish()?.commit()?;
        }
        Ok(exit)
    }
}

/// Runs one game's job while `bar` shows its progress, and gives its result and its seconds.
pub fn watch<T>(
    variant: &Variant,
    bar: &ProgressBar,
    budget: &Budget,
    job: impl FnOnce(&Budget) -> T,
) -> (T, f64) {
    let shown = bar.clone().with_message(label(variant));
    let budget = (budget.clone()).with_progress(move |progress| match progress {
        Progress::Total(total) => shown.set_length(total),
        Progress::Advanced(count) => shown.inc(count),
    });
    let started = Instant::now();
    let result = job(&budget);
    let seconds = started.elapsed().as_secs_f64();
    // Finishing a bar would move it to its end, and the caller may want its count.
    bar.set_length(bar.position());
    bar.finish_and_clear();
    (result, seconds)
}

/// The same for a job that prints rows, under a bar that counts `unit`. If it outgrows the budget,
/// that is reported and there is no result.
pub fn try_job<T>(
    variant: &Variant,
    unit: &'static str,
    context: &Context,
    job: impl FnOnce(&Budget) -> Result<T, Stopped>,
) -> io::Result<Option<(T, f64)>> {
    let bar = terminal::progress_bar(1, unit);
    match watch(variant, &bar, &context.budget, job) {
        (Ok(result), seconds) => Ok(Some((result, seconds))),
        (Err(Stopped::Output(error)), _) => Err(error),
        (Err(Stopped::Exceeded(exceeded)), _) => {
            terminal::error(format_args!("{}: {exceeded}", label(variant)));
            Ok(None)
        }
    }
}
