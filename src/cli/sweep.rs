//! `noughts sweep`: count every reachable position, ply by ply.

use super::boards::{self, BoardArgs, RowPrinter, with_variant};
use super::{Context, Exit, terminal};
use crate::budget::Budget;
use crate::engine::sweep::{Engine, Goal, Ply, SweepPlan};
use crate::game::Variant;
use crate::output::table::{Table, Value, row};

pub(super) const COLUMNS: [&str; 6] = [
    "ply",
    "nodes",
    "links",
    "first_wins",
    "second_wins",
    "draws",
];

const EXAMPLES: &str = "\
Examples:
  noughts sweep 3                     the 5,478 positions of tic-tac-toe, by ply
  noughts sweep 3..5 --totals         one row for each board
  noughts sweep 7:5 --depth 4 --merge the first plies of a large board
  noughts sweep 6 --dry-run           what it would take";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Stop after D moves
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
}

pub fn run(Args { boards, depth }: Args, context: &Context) -> anyhow::Result<Exit> {
    let widest = |nodes: u64| {
        row![
            99,
            nodes,
            nodes.saturating_mul(100),
            nodes,
            nodes,
            nodes / 1000
        ]
    };
    let job = |plan: &SweepPlan, budget: &Budget, print: RowPrinter| {
        let mut total = Ply {
            links: Some(0),
            ..Ply::default()
        };
        plan.sweep(depth, budget, &mut |ply| {
            total = total.plus(ply);
            if boards.totals {
                Ok(())
            } else {
                print(cells(&ply))
            }
        })?;
        if boards.totals {
            print(cells(&total))?;
        }
        Ok(total.nodes)
    };
    Ok(boards.print_plies(Goal::Sweep { depth }, &COLUMNS, context, widest, job)?)
}

/// Sweeps each variant to its depth. One that does not fit is left out, with a warning.
pub(super) fn table(
    sweeps: &[(Variant, Option<usize>)],
    context: &Context,
) -> anyhow::Result<Table> {
    let mut table = Table::new(boards::columns(&COLUMNS));
    for &(variant, depth) in sweeps {
        let goal = Goal::Sweep { depth };
        match SweepPlan::new(&variant, goal, Engine::Auto, context.budget.memory()) {
            Ok(plan) => plan.sweep(depth, &context.budget, &mut |ply| {
                table.push(with_variant(&variant, cells(&ply)));
                Ok(())
            })?,
            Err(refusal) => {
                terminal::warning(format_args!("{} is left out: {refusal}", variant.board))
            }
        }
    }
    Ok(table)
}

fn cells(ply: &Ply) -> Vec<Value> {
    row![
        ply.ply,
        ply.nodes,
        ply.links,
        ply.first_wins,
        ply.second_wins,
        ply.draws
    ]
}
