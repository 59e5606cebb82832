//! Counting an executable under Valgrind: its instructions by function, its heap and its leaks.
//!
//! The program gets its input in parts, and Callgrind starts a new dump at each `read`. So one run
//! gives a dump for each command. Where that does not work, a command is the difference of two runs.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::engine::OnEngine;
use super::plan::Plan;
use super::program::{Counted, cannot_run, ended_well, limits};
use super::record::{Choices, Profile, Scope, Unit, Work};
use super::stop::{Cause, Stop};
use crate::script::hw8::Settings;
use crate::system::process::callgrind::Dump;
use crate::system::process::valgrind::{Obstacle, Valgrind};
use crate::system::process::{Ending, Finished, Limits, MissingTool, Program, Stdin};

/// A run under Valgrind may take this long, and so many times as long as it does alone.
const PATIENCE: Duration = Duration::from_secs(120);
const SLOWER: u32 = 500;
/// Each command of a script takes some kilobytes in Callgrind's file, so a longer one is counted whole.
const MOST_COUNTED_COMMANDS: usize = 1000;
/// The label of our own program.
const OURSELVES: &str = "noughts itself";

pub struct Counting {
    valgrind: Valgrind,
    /// For each run. Runs go side by side, since no load can change their counts.
    memory: u64,
    /// By command line. `None` if the dumps do not follow the parts.
    extra_dumps: Mutex<HashMap<String, Option<ExtraDumps>>>,
    /// The heap of a board without a graph, by command line and input.
    boards: Mutex<HashMap<(String, String), Option<u64>>>,
}

/// How many dumps a program has before those of its parts, and after them. It may read other files
/// when it starts, and read more than once at the end of its input.
#[derive(Clone, Copy)]
struct ExtraDumps {
    before: usize,
    after: usize,
}

impl Counting {
    pub fn new(memory: u64) -> Result<Counting, MissingTool> {
        Ok(Counting {
            valgrind: Valgrind::find()?,
            memory: memory / rayon::current_num_threads().min(4) as u64,
            extra_dumps: Mutex::default(),
            boards: Mutex::default(),
        })
    }

    /// The limits for a plan that runs in `time` without Valgrind.
    pub fn limits(&self, time: Duration) -> Limits {
        limits(PATIENCE + time * SLOWER, self.memory)
    }

    /// Counts another program's case, whose times have this `scope`.
    pub fn program(
        &self,
        program: &Program,
        plan: &Plan,
        scope: Scope,
        with_heap: bool,
        limits: Limits,
    ) -> Result<Counted, Stop> {
        let by_command = scope == Scope::Command
            && !plan.is_one_piece()
            && plan.measured().len() <= MOST_COUNTED_COMMANDS;
        let (commands, (peak, leaked)) = rayon::join(
            || match by_command {
                true => self.commands(program, plan, limits),
                false => Ok(None),
            },
            || match with_heap {
                true => rayon::join(
                    || self.peak_heap_bytes(program, plan, limits),
                    || self.leaked_bytes(program, plan, limits),
                ),
                false => (Ok(None), Ok(None)),
            },
        );
        let commands = commands?;
        let whole = match &commands {
            Some(commands) => commands.iter().fold(Profile::default(), Profile::plus),
            None => self.difference(program, plan, limits)?,
        };
        Ok(Counted {
            unit: Unit::Instructions,
            is_difference: plan.is_trial() && commands.is_none(),
            whole,
            commands: commands.unwrap_or_default(),
            peak_heap_bytes: peak?,
            leaked_bytes: leaked?,
        })
    }

    /// The instructions of a storage, from running our own program on one thread.
    pub fn storage(&self, settings: Settings, plan: &Plan, limits: Limits) -> Result<Work, Stop> {
        let choices = Choices::of(settings);
        let program = ourselves()?
            .arg(format!("--storage={}", settings.storage.name()))
            .args(choices.movement().map(|own| format!("--movement={own}")))
            .args(choices.count().map(|own| format!("--count={own}")));
        let profile = match plan {
            Plan::Trial { .. } => (self.commands(&program, plan, limits)?)
                .and_then(|mut commands| commands.pop())
                .ok_or_else(|| {
                    Stop::caused_by(Cause::Tool, "Valgrind cannot tell its commands apart")
                })?,
            _ => self.difference(&program, plan, limits)?,
        };
        Ok(Work::instructions(profile.work))
    }

    /// The same for an engine, whose start-up is the same verb on a board of one square.
    pub fn engine(&self, on: OnEngine, limits: Limits) -> Result<Work, Stop> {
        let variant = on.variant;
        let verb = ourselves()?
            .arg(if on.solve { "solve" } else { "sweep" })
            .arg(format!("--engine={}", on.engine()));
        let mut game = (verb.clone())
            .arg(variant.board.to_string())
            .args(variant.merged.then_some("--merge"));
        if let Some(tokens) = variant.tokens {
            game = game
                .arg(format!("--tokens={tokens}"))
                .arg(format!("--movement={}", variant.movement));
        }
        let whole = self.total(&game, "", limits)?.work;
        let start_up = self.total(&verb.arg("1"), "", limits)?.work;
        Ok(Work::instructions(whole.saturating_sub(start_up)))
    }

    /// The profile of each measured command. `None` if the program does not take each in one `read`.
    fn commands(
        &self,
        program: &Program,
        plan: &Plan,
        limits: Limits,
    ) -> Result<Option<Vec<Profile>>, Stop> {
        let Some(ExtraDumps { before, after }) = self.extra_dumps(program, limits)? else {
            return Ok(None);
        };
        let setup = Some(plan.setup_text()).filter(|text| !text.is_empty());
        let first = before + usize::from(setup.is_some());
        let parts: Vec<String> = setup.into_iter().chain(plan.measured_lines()).collect();
        let dumps = self.dumps(program, &parts, limits)?;
        let end = before + parts.len();
        let profiles = || dumps[first..end].iter().map(Profile::of).collect();
        Ok((dumps.len() == end + after).then(profiles))
    }

    /// What a run of the whole plan does beyond a run of its set-up.
    fn difference(&self, program: &Program, plan: &Plan, limits: Limits) -> Result<Profile, Stop> {
        let setup = plan.setup_text();
        let before = match self.total(program, &setup, limits) {
            // A program need not accept an empty input.
            Err(stop) if setup.is_empty() && stop.cause == Cause::Case => Profile::default(),
            result => result?,
        };
        Ok(self.total(program, &plan.text(), limits)?.minus(&before))
    }

    fn total(&self, program: &Program, input: &str, limits: Limits) -> Result<Profile, Stop> {
        let processes = self.callgrind(program, Stdin::File(input.as_bytes()), limits)?;
        let profiles = processes.iter().flatten().map(Profile::of);
        Ok(profiles.fold(Profile::default(), |sum, next| sum.plus(&next)))
    }

    /// Runs two scripts that differ only in their middle part, and sees which dump that changes.
    fn extra_dumps(&self, program: &Program, limits: Limits) -> Result<Option<ExtraDumps>, Stop> {
        if let Some(extra) = locked(&self.extra_dumps).get(&program.command_line()) {
            return Ok(*extra);
        }
        let totals = |depth: u32| {
            let middle = format!("create_graph {depth} print_graph\n");
            let parts = ["new_board 3\n".into(), middle, "new_board 3\n".into()];
            let dumps = self.dumps(program, &parts, limits)?;
            let total = |dump: &Dump| dump.values().map(|own| own.instructions).sum::<u64>();
            Ok::<Vec<u64>, Stop>(dumps.iter().map(total).collect())
        };
        let small = totals(1)?;
        let large = totals(3)?;
        let middle = (0..large.len())
            .filter(|_| small.len() == large.len())
            .max_by_key(|&at| large[at].saturating_sub(small[at]));
        let extra = middle.and_then(|middle| {
            Some(ExtraDumps {
                before: middle.checked_sub(1)?,
                after: large.len().checked_sub(middle + 2)?,
            })
        });
        locked(&self.extra_dumps).insert(program.command_line(), extra);
        Ok(extra)
    }

    /// None if the program has several processes, since their dumps have no common order.
    fn dumps(
        &self,
        program: &Program,
        parts: &[String],
        limits: Limits,
    ) -> Result<Vec<Dump>, Stop> {
        let processes = self.callgrind(program, Stdin::Parts(parts), limits)?;
        Ok(<[Vec<Dump>; 1]>::try_from(processes).map_or(Vec::new(), |[only]| only))
    }

    fn callgrind(
        &self,
        program: &Program,
        input: Stdin,
        limits: Limits,
    ) -> Result<Vec<Vec<Dump>>, Stop> {
        let traced = self.valgrind.callgrind(program, input, limits);
        let traced = traced.map_err(cannot_run)?;
        // Our own program exits with 1 after a refused command, which is part of the work.
        if program.label != OURSELVES || traced.finished.ending != Ending::Exited(1) {
            ended_well_under_valgrind(&traced.finished, traced.obstacle)?;
        }
        Ok(traced.processes)
    }

    /// Beyond the heap of a board without a graph. `None` if Valgrind cannot see the heap.
    fn peak_heap_bytes(
        &self,
        program: &Program,
        plan: &Plan,
        limits: Limits,
    ) -> Result<Option<u64>, Stop> {
        let peak = |input: &str| {
            let heap = self.valgrind.massif(program, input.as_bytes(), limits);
            let heap = heap.map_err(cannot_run)?;
            // A program need not accept an empty input.
            if !input.is_empty() {
                ended_well_under_valgrind(&heap.finished, heap.obstacle)?;
            }
            Ok(heap.peak_bytes)
        };
        let key = (program.command_line(), plan.board_text());
        let known = locked(&self.boards).get(&key).copied();
        let board = known.map_or_else(|| peak(&key.1), Ok)?;
        locked(&self.boards).insert(key, board);
        let whole = peak(&plan.text())?;
        Ok(whole.map(|whole| whole.saturating_sub(board.unwrap_or(0))))
    }

    /// By the rule of `check --leaks`. `None` if Valgrind cannot see the heap.
    fn leaked_bytes(
        &self,
        program: &Program,
        plan: &Plan,
        limits: Limits,
    ) -> Result<Option<u64>, Stop> {
        let checked = (self.valgrind).memcheck(program, plan.text().as_bytes(), limits);
        let checked = checked.map_err(cannot_run)?;
        let must_delete_all = !matches!(plan, Plan::Sheet10(_));
        let is_seen = checked.obstacle.is_none();
        Ok(is_seen.then(|| checked.leaked_bytes(must_delete_all)))
    }
}

fn ended_well_under_valgrind(finished: &Finished, obstacle: Option<Obstacle>) -> Result<(), Stop> {
    if let Some(obstacle) = obstacle {
        return Err(Stop::caused_by(Cause::Tool, obstacle));
    }
    ended_well(finished).map_err(|stop| stop.during("under Valgrind"))
}

fn ourselves() -> Result<Program, Stop> {
    let path = std::env::current_exe().map_err(|error| cannot_run(error.into()))?;
    Ok(Program::new(OURSELVES, path).arg("--jobs=1"))
}

/// The maps stay whole even if a thread panics.
fn locked<T>(map: &Mutex<T>) -> MutexGuard<'_, T> {
    map.lock().unwrap_or_else(PoisonError::into_inner)
}
