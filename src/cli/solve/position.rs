//! Questions about one position: who wins it (`--value`), and what each move is worth (`--from`).

use std::cmp::Reverse;
use std::io;
use std::time::{Duration, Instant};

use crate::budget::{Budget, Exceeded};
use crate::cli::boards::{self, BoardArgs, Forecasts, label};
use crate::cli::{Context, Exit, terminal};
use crate::engine::search::{self, Answer};
use crate::engine::sweep::{Engine, Goal, MoveValue, Refusal, Stopped, SweepPlan, Value};
use crate::game::{Outcome, Setup, Side, Variant};
use crate::output::table::{grouped, row};

const UNKNOWN: &str = "unknown";

pub struct Solver<'a> {
    pub boards: &'a BoardArgs,
    /// Whether one best move is enough, as for `--value`.
    pub is_one_move_enough: bool,
    /// For each position.
    pub time: Option<Duration>,
    pub context: &'a Context,
}

impl Solver<'_> {
    /// Answers `--dry-run`.
    pub fn print_forecasts(&self, games: &[(Variant, Setup)]) -> io::Result<Exit> {
        let mut forecasts = Forecasts::default();
        for (variant, setup) in games {
            let goal = Goal::SolveFrom(setup);
            if self.searches(variant, setup) {
                let memory = Some(self.context.budget.memory());
                forecasts.push(variant, "search", None::<u64>.into(), memory, true);
            } else {
                forecasts.push_sweep(&self.boards.plan(variant, goal, self.context), goal);
            }
        }
        forecasts.print(self.context)
    }

    /// A row for each game, with its value and a move that achieves it.
    pub fn print_values(&self, games: &[(Variant, Setup)]) -> io::Result<Exit> {
        let has_tokens = games.iter().any(|(variant, _)| variant.tokens.is_some());
        let mut columns = vec!["rows", "cols", "line", "value", "move"];
        let mut widest_move = "(10,10)";
        if has_tokens {
            columns.extend(["tokens", "movement"]);
            widest_move = "(0,0)->(0,0)";
        }
        let cells = |variant: &Variant, value: &str, best: Option<String>| {
            let board = variant.board;
            let mut cells = row![board.rows(), board.cols(), board.line(), value, best];
            if has_tokens {
                cells.extend(row![variant.tokens, variant.movement.name()]);
            }
            cells
        };
        let widest = (games.iter()).map(|game| cells(&game.0, UNKNOWN, Some(widest_move.into())));
        let mut table = (self.boards.list.table(&columns, self.context)?).sized_for(widest);
        let mut exit = Exit::Success;
        for (variant, setup) in games {
            let Some(Answer { outcome, best }) = self.value(variant, setup) else {
                exit = Exit::Trouble;
                continue;
            };
            if outcome.is_none() {
                exit = exit.max(out_of_time(variant));
            }
            let value = outcome.map_or(UNKNOWN, Outcome::words);
            table.push(cells(variant, value, best.map(|best| best.to_string())))?;
        }
        table.finish(exit)
    }

    /// A row for each legal move.
    pub fn print_moves(&self, variant: &Variant, setup: &Setup) -> io::Result<Exit> {
        let mut table = (self.boards.list).table(&["move", "value", "plies"], self.context)?;
        let Some(moves) = self.moves(variant, setup) else {
            return Ok(Exit::Trouble);
        };
        let exit = if moves.iter().all(|found| found.value.is_some()) {
            Exit::Success
        } else {
            out_of_time(variant)
        };
        for found in moves {
            let value = found.value.map_or(UNKNOWN, Value::name);
            table.push(row![found.played.to_string(), value, found.plies])?;
        }
        table.finish(exit)
    }

    /// A search is best at finding one move. For all of them it is the last resort.
    fn searches(&self, variant: &Variant, setup: &Setup) -> bool {
        let is_too_large = || {
            let memory = self.context.budget.memory();
            let plan = SweepPlan::new(variant, Goal::SolveFrom(setup), Engine::Auto, memory);
            matches!(plan, Err(Refusal::TooLarge { .. }))
        };
        self.boards.engine == Engine::Auto
            && variant.binding_tokens().is_none()
            && (self.is_one_move_enough || is_too_large())
    }

    /// Nothing, if the game is refused.
    fn value(&self, variant: &Variant, setup: &Setup) -> Option<Answer> {
        if let outcome @ Some(_) = setup.outcome(variant) {
            return Some(Answer {
                outcome,
                best: None,
            });
        }
        if !self.searches(variant, setup) {
            return Some(best_of(&self.expand(variant, setup)?, setup.turn()));
        }
        Some(self.search(variant, |budget| {
            search::value(variant.board, setup, budget)
        }))
    }

    /// Nothing, if the game is refused.
    fn moves(&self, variant: &Variant, setup: &Setup) -> Option<Vec<MoveValue>> {
        if let Some(outcome) = setup.outcome(variant) {
            terminal::note(format_args!(
                "the game is over ({outcome}), so there is no move to make"
            ));
            return Some(Vec::new());
        }
        if !self.searches(variant, setup) {
            return self.expand(variant, setup);
        }
        if self.time.is_none() {
            terminal::note(
                "the position is too large to expand, so each move is searched; \
                 --budget limits the time, and --value finds only a best move",
            );
        }
        let job = |budget: &Budget| search::outcomes_of_moves(variant.board, setup, budget);
        let valued = |(played, outcome): (_, Option<Outcome>)| MoveValue {
            played,
            value: outcome.map(|outcome| Value::of(outcome, setup.turn())),
            plies: None,
        };
        Some(self.search(variant, job).into_iter().map(valued).collect())
    }

    /// The budget of a job that starts now.
    fn budget(&self) -> Budget {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        self.context.budget.clone().with_deadline(deadline)
    }

    /// Runs a search under a counter of positions, and tells its time.
    fn search<T>(&self, variant: &Variant, job: impl FnOnce(&Budget) -> T) -> T {
        let counter = terminal::counter("positions");
        let (result, seconds) = boards::watch(variant, &counter, &self.budget(), job);
        terminal::note(format_args!(
            "{}: searched {} positions in {seconds:.3} s",
            label(variant),
            grouped(counter.position())
        ));
        result
    }

    /// Values every move on a sweep engine, unless the game is refused.
    fn expand(&self, variant: &Variant, setup: &Setup) -> Option<Vec<MoveValue>> {
        let goal = Goal::SolveFrom(setup);
        let plan = self.boards.plan(variant, goal, self.context).ok()?;
        let bar = terminal::progress_bar(1, "positions");
        let job = |budget: &Budget| plan.solve_from(setup, budget);
        let name = label(variant);
        match boards::watch(variant, &bar, &self.budget(), job) {
            (Ok(moves), seconds) => {
                terminal::note(format_args!(
                    "{name}: solved in {seconds:.3} s on the {} engine",
                    plan.engine
                ));
                Some(moves)
            }
            (Err(Stopped::Exceeded(Exceeded::Time)), _) => {
                let moves = setup.moves(variant).into_iter();
                Some(moves.map(MoveValue::unknown).collect())
            }
            (Err(stopped), _) => {
                terminal::error(format_args!("{name}: {stopped}"));
                None
            }
        }
    }
}

/// The move of the best value: the quickest win, or the slowest loss. Either all values are known or
/// none is.
fn best_of(moves: &[MoveValue], turn: Side) -> Answer {
    let known = moves.iter().filter_map(|found| Some((found.value?, found)));
    let best = known.min_by_key(|&(value, found)| {
        let plies = found.plies.unwrap_or(0) as isize;
        let hurry = if value == Value::Win { 1 } else { -1 };
        (Reverse(value), hurry * plies)
    });
    Answer {
        outcome: best.map(|(value, _)| value.outcome(turn)),
        best: best.map(|(_, found)| found.played),
    }
}

fn out_of_time(variant: &Variant) -> Exit {
    terminal::warning(format_args!(
        "{}: the time ran out before a proof was found; a larger --budget may find one",
        label(variant)
    ));
    Exit::NothingToDo.remember();
    Exit::NothingToDo
}
