//! Timing a plan on somebody else's program, as a whole process.

use std::time::{Duration, Instant};

use super::measurement::{Sample, Status, Stop};
use super::plan::Plan;
use crate::program::{self, Ending, Limits, Program};

/// One run of the whole plan, and for a trial one of its set-up alone, both within `time`.
pub fn sample(program: &Program, plan: &Plan, time: Duration, memory: u64) -> Result<Sample, Stop> {
    let start = Instant::now();
    let run = |input: String| {
        let time = time.saturating_sub(start.elapsed());
        run(
            program,
            &input,
            Limits {
                time,
                output_bytes: memory / 4,
                memory_bytes: memory / 2,
            },
        )
    };
    let startup = matches!(plan, Plan::Trial { .. })
        .then(|| run(plan.setup_text()))
        .transpose()?;
    Ok(Sample {
        startup_cpu_ns: startup.and_then(|startup| startup.cpu_ns),
        ..run(plan.text())?
    })
}

fn run(program: &Program, input: &str, limits: Limits) -> Result<Sample, Stop> {
    // On Linux a child inherits our peak resident size as its own; this lowers ours to the present.
    #[cfg(target_os = "linux")]
    let _ = std::fs::write("/proc/self/clear_refs", "5");

    let failed = |why: String| Err(Stop::new(Status::Failed, why));
    let run = match program::run(program, input.as_bytes(), limits) {
        Ok(run) => run,
        Err(error) => {
            return Err(Stop {
                fatal: true,
                ..Stop::new(Status::Failed, error)
            });
        }
    };
    match run.ending {
        Ending::Exited(0) => Ok(Sample {
            time_ns: run.wall.as_nanos() as u64,
            cpu_ns: Some(run.cpu.as_nanos() as u64),
            startup_cpu_ns: None,
            peak_rss_bytes: Some(run.peak_rss_bytes),
        }),
        Ending::TimedOut => Err(Stop::out_of_time()),
        Ending::Exited(code) => failed(format!("it exited with code {code}")),
        Ending::Killed(signal) => failed(format!("it crashed ({signal})")),
        Ending::TooMuchOutput => failed("it printed over a quarter of --max-memory".into()),
        Ending::TooMuchMemory => failed("it held over half of --max-memory".into()),
    }
}
