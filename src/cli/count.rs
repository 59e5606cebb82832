//! `noughts count`: the table of `sweep`, worked out without visiting the positions.

use anyhow::{bail, ensure};

use super::boards::{self, BoardList, Forecasts, with_variant};
use super::sweep::COLUMNS;
use super::{Context, Exit, terminal};
use crate::engine::count::{self, CountPlan, PlyCount};
use crate::game::{Grid, Variant};
use crate::output::table::{Value, row};

const EXAMPLES: &str = "\
Examples:
  noughts count 6                     the 2.4e16 positions of 6x6, by ply
  noughts count 2..32 --totals        every board that HW8 allows
  noughts count 3..6x3..6:3..4        a grid of Sheet 10 games
  noughts count 15:5 --depth 10       the first plies of gomoku
  noughts count 4 --from 'x.../.o../..../....'
                                      what can follow a position
  noughts count 7:5 --dry-run         what it would take";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    boards: BoardList,
    /// Start here, on an NxN board with N in a row: rows of x, o and . with / between them; x moves
    /// first
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,
    /// Stop after D more moves
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// One row for each board instead of each ply
    #[arg(long)]
    totals: bool,
    /// Print the method and upper bounds on positions and memory, and count nothing
    #[arg(long)]
    dry_run: bool,
    // These two are accepted only to say which verb has them.
    #[arg(long, hide = true)]
    merge: bool,
    #[arg(long, hide = true)]
    tokens: Option<String>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    ensure!(
        !args.merge && args.tokens.is_none(),
        "count takes only unmerged games without tokens; `noughts sweep` has --merge and --tokens"
    );
    let start = (args.from.as_deref())
        .map(|position| read_position(position, &args.boards))
        .transpose()?;
    let placed = start.as_ref().map_or(0, Grid::placed);
    let mut forecasts = Forecasts::default();
    let mut columns = boards::columns(&COLUMNS);
    // Without this column, the table could be taken for that of the whole game.
    columns.extend(start.as_ref().map(|_| "from"));
    let mut table = args.boards.table(&columns, context)?;
    let mut exit = Exit::Success;
    for board in args.boards.iter() {
        let (variant, method) = (Variant::new(board), count::method(board));
        let bar = terminal::progress_bar(1, "plans").with_message(format!("planning {board}"));
        let plan = match &start {
            Some(start) => CountPlan::from_position(start, args.depth, &context.budget),
            None => CountPlan::new(board, args.depth, &context.budget),
        };
        bar.finish_and_clear();
        let bytes = match &plan {
            Ok(plan) => Some(plan.bytes()),
            Err(refusal) => refusal.needed(),
        };
        let layouts = count::layouts(board.cells() - placed, args.depth)
            .nodes
            .into();
        forecasts.push(&variant, method, layouts, bytes, plan.is_ok());
        match plan {
            Err(refusal) => {
                terminal::error(format_args!("{board}: {refusal}"));
                exit = Exit::Trouble;
            }
            Ok(_) if args.dry_run => {}
            Ok(plan) => {
                let counted = boards::try_job(&variant, "sums", context, |budget| {
                    let mut plies = plan.count(budget)?;
                    if args.totals {
                        plies = vec![plies.iter().fold(PlyCount::default(), PlyCount::plus)];
                    }
                    Ok((plies.into_iter()).try_for_each(|ply| {
                        table.push(with_variant(&variant, cells(ply, args.from.as_deref())))
                    })?)
                })?;
                match counted {
                    Some(((), seconds)) => terminal::note(format_args!(
                        "{board}: counted in {seconds:.3} s by the {method} method"
                    )),
                    None => exit = Exit::Trouble,
                }
            }
        }
    }
    if args.dry_run {
        return Ok(forecasts.print(context)?);
    }
    Ok(table.finish(exit)?)
}

fn read_position(position: &str, boards: &BoardList) -> anyhow::Result<Grid> {
    let [board] = boards.iter().take(2).collect::<Vec<_>>()[..] else {
        bail!("--from describes one position, so give one board");
    };
    ensure!(
        count::has_whole_lines(board),
        "{board} can be counted only from the empty board; --from needs an NxN board with N in a row"
    );
    let setup = boards::read_setup(position, &Variant::new(board), None)?;
    Ok(setup.grid().clone())
}

fn cells(ply: PlyCount, from: Option<&str>) -> Vec<Value> {
    let mut cells = row![
        ply.ply,
        ply.nodes,
        ply.links,
        ply.first_wins,
        ply.second_wins,
        ply.draws
    ];
    cells.extend(from.map(Value::from));
    cells
}
