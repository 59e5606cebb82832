//! `noughts solve`: who wins a game, each move of a position, or every position.

mod position;

use std::io;
use std::time::Duration;

use anyhow::bail;

use super::boards::{self, BoardArgs, RowPrinter};
use super::{Context, Exit};
use crate::budget::Budget;
use crate::engine::sweep::{Goal, PlyValues, SweepPlan};
use crate::game::{Setup, Side};
use crate::output::table::{Value, row};
use position::Solver;

const COLUMNS: [&str; 5] = [
    "ply",
    "nodes",
    "first_forces_win",
    "second_forces_win",
    "drawn",
];

const EXAMPLES: &str = "\
Examples:
  noughts solve 7:5 --value                who wins 7x7 with five in a row
  noughts solve 3..9:4..5 --value --budget 10s
  noughts solve 4 --merge                  who can force a win, by ply
  noughts solve 3 --from 'xox/.o./o.x'     what each move is worth
  noughts solve 3 --tokens 3 --movement adjacent --from '.../.../...'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("one_position").multiple(true))]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Only say who wins, and with which move; this reaches far larger boards
    #[arg(long, group = "one_position", conflicts_with = "totals")]
    value: bool,
    /// Value each legal move from here: rows of x, o and . with / between them; x moves first
    #[arg(
        long,
        value_name = "POSITION",
        allow_hyphen_values = true,
        group = "one_position",
        conflicts_with = "totals"
    )]
    from: Option<String>,
    /// Whose turn it is, once all tokens are on the board
    #[arg(long, value_name = "x|o", requires = "from", value_parser = parse_side)]
    to_move: Option<Side>,
    /// Time for each board, such as 30s; what is not proved by then is `unknown`, with exit code 4 [default: no limit]
    #[arg(long, value_name = "DURATION", requires = "one_position", value_parser = humantime::parse_duration)]
    budget: Option<Duration>,
}

fn parse_side(text: &str) -> Result<Side, &'static str> {
    match text {
        "x" | "X" => Ok(Side::First),
        "o" | "O" => Ok(Side::Second),
        _ => Err("write x or o"),
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let boards = &args.boards;
    let games = match (&args.from, &boards.variants()?[..]) {
        (None, _) if !args.value => return Ok(value_plies(boards, context)?),
        (None, all) => Vec::from_iter(all.iter().map(|&game| (game, Setup::start(game.board)))),
        (Some(text), &[game]) => vec![(game, boards::read_setup(text, &game, args.to_move)?)],
        (Some(_), _) => {
            bail!("--from describes one position, so give one board and at most one token limit")
        }
    };
    let solver = Solver {
        boards,
        is_one_move_enough: args.value,
        time: args.budget,
        context,
    };
    Ok(match &games[..] {
        _ if boards.dry_run => solver.print_forecasts(&games),
        [(variant, setup)] if !args.value => solver.print_moves(variant, setup),
        _ => solver.print_values(&games),
    }?)
}

fn value_plies(boards: &BoardArgs, context: &Context) -> io::Result<Exit> {
    let mut columns = COLUMNS.to_vec();
    columns.extend(boards.totals.then_some("value"));
    let widest =
        |nodes: u64| row![99, nodes, nodes, nodes, nodes, "second"][..columns.len()].to_vec();
    let job = |plan: &SweepPlan, budget: &Budget, print: RowPrinter| {
        let mut total = PlyValues::default();
        let mut start = None;
        plan.solve(budget, &mut |values| {
            total = total.plus(values);
            start.get_or_insert(values);
            if boards.totals {
                Ok(())
            } else {
                print(cells(&values))
            }
        })?;
        if boards.totals {
            let value = start.map(|start| ["first", "second", "draw"][start.outcome().index()]);
            print([cells(&total), row![value]].concat())?;
        }
        Ok(total.nodes())
    };
    boards.print_plies(Goal::Solve, &columns, context, widest, job)
}

fn cells(values: &PlyValues) -> Vec<Value> {
    row![
        values.ply,
        values.nodes(),
        values.first_forces_win,
        values.second_forces_win,
        values.drawn
    ]
}
