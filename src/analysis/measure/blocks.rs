//! Counting a program that was built from its source: its basic blocks by line, its heap and its leaks.

use std::time::Duration;

use super::plan::Plan;
use super::program::{self, Counted, cannot_run, ended_well};
use super::record::{Profile, Unit};
use super::stop::{Cause, Stop};
use crate::system::counting::{self, CountingBuild, Counts};
use crate::system::process::Limits;

/// A counted run may take this long, and so many times as long as it does uncounted.
const PATIENCE: Duration = Duration::from_secs(60);
const SLOWER: u32 = 200;

/// For counting a plan that runs in `time` uncounted.
pub fn limits(time: Duration, memory: u64) -> Limits {
    program::limits(PATIENCE + time * SLOWER, memory)
}

/// `None` if the program works but cannot be counted, so that the case keeps its times.
pub fn count(build: &CountingBuild, plan: &Plan, limits: Limits) -> Result<Option<Counted>, Stop> {
    let run = if plan.is_one_piece() {
        build.count(&plan.text(), limits)
    } else {
        let commands = plan.setup().iter().chain(plan.measured());
        let lines = Vec::from_iter(commands.map(|command| format!("{command}\n")));
        build.count_commands(&lines, limits)
    };
    let mut run = match run {
        Ok(run) => run,
        Err(counting::Error::NoBoundaries | counting::Error::NoCounts) => return Ok(None),
        Err(counting::Error::Process(error)) => return Err(cannot_run(error)),
        Err(counting::Error::Ended(finished)) => {
            let stop = ended_well(&finished).err();
            let stop = stop.unwrap_or_else(|| Stop::caused_by(Cause::Tool, "it stopped"));
            return Err(stop.during("while it was counted"));
        }
    };
    let board_bytes = (run.commands.first()).map_or(0, |board| board.peak_heap_bytes);
    let peak_heap_bytes = run.whole.peak_heap_bytes.saturating_sub(board_bytes);
    let mut whole = profile(run.whole);
    if plan.is_trial() {
        whole = run.commands.drain(..).next_back().map_or(whole, profile);
    }
    for (line, bytes) in &run.leaks {
        whole.lines.entry(line.clone()).or_default().leaked_bytes = *bytes;
    }
    Ok(Some(Counted {
        unit: Unit::Blocks,
        is_difference: false,
        whole,
        commands: run.commands.into_iter().map(profile).collect(),
        peak_heap_bytes: Some(peak_heap_bytes),
        leaked_bytes: Some(run.leaks.iter().map(|(_, bytes)| bytes).sum()),
    }))
}

fn profile(counts: Counts) -> Profile {
    Profile {
        work: counts.work,
        lines: counts.lines,
        ..Profile::default()
    }
}
