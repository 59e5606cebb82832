//! What `sweep` and `solve` share: their options, the refusal of a board, and progress.

use std::io::{self, Stdout};
use std::time::Instant;

use super::{Context, Exit, terminal};
use crate::budget::{Budget, Progress};
use crate::game::{Board, BoardError, Movement, Variant};
use crate::sweep::{Engine, Job, Plan, Refusal, Stopped};
use crate::table::{Table, TableWriter, Value, grouped, rounded, row};

/// What the program holds before any job starts.
const PROGRAM_BYTES: u64 = 10_000_000;

const VARIANT_COLUMNS: [&str; 6] = ["rows", "cols", "line", "merged", "tokens", "movement"];

/// One argument: a board, or a range of them.
#[derive(Clone)]
struct Boards(Vec<Board>);

fn parse_boards(text: &str) -> Result<Boards, BoardError> {
    Board::parse_range(text).map(Boards)
}

#[derive(clap::Args)]
pub struct BoardArgs {
    /// 4 is 4x4 with four in a row; 3x4 needs three; 5x5:4 and 5:4 need four; 3..5 is a range
    #[arg(required = true, value_name = "BOARD", value_parser = parse_boards)]
    boards: Vec<Boards>,
    /// Count positions that are equal under a rotation or flip as one
    #[arg(long)]
    merge: bool,
    /// Give each side M tokens, which move once all are placed
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u32).range(1..))]
    tokens: Option<u32>,
    /// Where a token may move
    #[arg(long, value_enum, default_value_t)]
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
    pub fn variants(&self) -> Vec<Variant> {
        let variant = |&board| Variant {
            board,
            merged: self.merge,
            tokens: self.tokens.map(|tokens| tokens as usize),
            movement: self.movement,
        };
        self.boards
            .iter()
            .flat_map(|boards| &boards.0)
            .map(variant)
            .collect()
    }

    /// Plans the job on each board. Those that are refused are reported and left out.
    /// With `--dry-run` the plans are printed, and none is returned.
    pub fn plans(&self, job: Job, context: &Context) -> io::Result<(Vec<Plan>, Exit)> {
        let (mut plans, mut exit) = (Vec::new(), Exit::Success);
        let mut forecasts = Table::new(columns(&["engine", "nodes", "memory_bytes", "fits"]));
        for variant in self.variants() {
            match Plan::new(&variant, job, self.engine, context.budget.memory()) {
                Ok(plan) => {
                    forecasts.push(forecast(&plan, true));
                    plans.push(plan);
                }
                Err(refusal) => {
                    if let Refusal::TooLarge { plan, .. } = &refusal {
                        forecasts.push(forecast(plan, false));
                    }
                    terminal::error(format_args!("{}: {refusal}", variant.board));
                    exit = Exit::Trouble;
                }
            }
        }
        if self.dry_run {
            forecasts.write(io::stdout(), context.format())?;
            plans.clear();
        }
        Ok((plans, exit))
    }
}

/// A bound that does not fit in 64 bits is left empty.
fn forecast(plan: &Plan, fits: bool) -> Vec<Value> {
    let nodes = Some(plan.nodes.round() as u64).filter(|&nodes| nodes < u64::MAX);
    let bytes = plan.bytes.checked_add(PROGRAM_BYTES);
    with_variant(
        &plan.variant,
        row![plan.engine.to_string(), nodes, bytes, fits],
    )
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

/// A table on stdout whose rows appear as soon as they are final.
pub struct LiveTable(TableWriter<Stdout>);

impl LiveTable {
    /// `widest` gives a plan's row with the largest numbers it can have.
    pub fn new(
        own: &[&'static str],
        plans: &[Plan],
        widest: impl Fn(&Plan) -> Vec<Value>,
        context: &Context,
    ) -> Self {
        let writer = TableWriter::new(io::stdout(), context.format(), &columns(own));
        Self((plans.iter()).fold(writer, |writer, plan| {
            writer.sized_for(&with_variant(&plan.variant, widest(plan)))
        }))
    }

    pub fn push(&mut self, plan: &Plan, own: Vec<Value>) -> io::Result<()> {
        terminal::above_bars(|| {
            self.0.push(with_variant(&plan.variant, own))?;
            self.0.flush()
        })
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish().map(drop)
    }
}

/// Runs one board's job under a progress bar. `job` says how many positions it met, if it knows.
pub fn watched(
    plan: &Plan,
    context: &Context,
    job: impl FnOnce(&Budget) -> Result<Option<u64>, Stopped>,
) -> io::Result<Exit> {
    let board = plan.variant.board;
    let bar =
        terminal::progress_bar(plan.nodes as u64, "positions").with_message(board.to_string());
    let shown = bar.clone();
    let budget = context
        .budget
        .clone()
        .with_progress(move |progress| match progress {
            Progress::Total(total) => shown.set_length(total),
            Progress::Advanced(count) => shown.inc(count),
        });
    let started = Instant::now();
    let result = job(&budget);
    let seconds = started.elapsed().as_secs_f64();
    bar.finish_and_clear();
    let time = format!("{seconds:.3} s on the {} engine", plan.engine);
    match result {
        Ok(Some(nodes)) => {
            let rate = rounded(nodes as f64 / seconds.max(1e-9));
            terminal::note(format_args!(
                "{board}: {} positions in {time}, {rate} a second",
                grouped(nodes)
            ));
        }
        Ok(None) => terminal::note(format_args!("{board}: solved in {time}")),
        Err(Stopped::Output(error)) => return Err(error),
        Err(Stopped::Exceeded(exceeded)) => {
            terminal::error(format_args!("{board}: {exceeded}"));
            return Ok(Exit::Trouble);
        }
    }
    Ok(Exit::Success)
}
