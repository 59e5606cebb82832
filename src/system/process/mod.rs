//! Runs somebody else's program on one input, within limits, and leaves no process behind.
// Windows runs no programs, so much of this has no use there.
#![cfg_attr(not(unix), allow(dead_code))]

pub mod callgrind;
mod command;
mod crash;
mod isolation;
pub mod memcheck;
mod search;
mod signal;
mod tool;
#[cfg(unix)]
mod unix;
pub mod valgrind;

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::text::printable;
pub use command::{Isolation, Program};
pub use crash::CrashKind;
pub use isolation::{BUILD_VARIABLES, run_with};
pub use search::search;
pub use signal::Signal;
pub use tool::{MissingTool, Tool};
#[cfg(unix)]
use unix::supervised;
#[cfg(unix)]
pub use unix::{dismiss_supervisors, supervise_if_asked};
#[cfg(not(unix))]
use unsupported::supervised;
#[cfg(not(unix))]
pub use unsupported::{dismiss_supervisors, supervise_if_asked};

/// Runs `program` with a file of these bytes as its stdin.
pub fn run(program: &Program, input: &[u8], limits: Limits) -> Result<Finished, Error> {
    run_with(program, Stdin::File(input), limits)
}

/// What a program reads.
#[derive(Clone, Copy, Debug)]
pub enum Stdin<'a> {
    File(&'a [u8]),
    /// A pipe that gets each part only when the one before it has been read. It needs Linux.
    Parts(&'a [String]),
}

impl<'a> Stdin<'a> {
    fn bytes(self) -> Cow<'a, [u8]> {
        match self {
            Stdin::File(bytes) => bytes.into(),
            Stdin::Parts(parts) => parts.concat().into_bytes().into(),
        }
    }

    fn lengths(self) -> Option<Vec<u64>> {
        match self {
            Stdin::File(_) => None,
            Stdin::Parts(parts) => Some(parts.iter().map(|part| part.len() as u64).collect()),
        }
    }
}

/// The moment at which a program was seen to have read all the parts that it was sent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub time: Duration,
    /// What it had printed by then.
    pub stdout_bytes: usize,
}

/// What one run may use before it is ended, with all the processes that it starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Of the program's own: the time that it computes or sleeps. On Linux, the time that it waits for
    /// a processor does not count.
    pub time: Duration,
    /// Of stdout.
    pub output_bytes: u64,
    /// Resident memory. Linux has the sum over the processes sampled; everywhere, the peak of the
    /// largest is compared with the limit at the end.
    pub memory_bytes: u64,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Killed(Signal),
    TimedOut,
    TooMuchOutput,
    TooMuchMemory,
}

/// One finished run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub ending: Ending,
    /// Never longer than [`Limits::output_bytes`].
    #[serde(skip)]
    pub stdout: Vec<u8>,
    /// Its start and its end, if it is long. Control characters are as the program wrote them.
    pub stderr: String,
    /// From just before `exec` until the first process has ended.
    pub wall: Duration,
    /// User and system time of all the processes.
    pub cpu: Duration,
    /// Of the largest process.
    pub peak_rss_bytes: u64,
    /// With [`Stdin::Parts`]: one just before each part was sent, and one after the last was read.
    pub marks: Vec<Mark>,
}

impl Finished {
    /// At most `most` lines of stderr, from its start and its end, and safe for a terminal.
    pub fn stderr_excerpt(&self, most: usize) -> String {
        let lines = self.stderr.lines().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<String> = lines.map(shortened).collect();
        if lines.len() > most.max(1) {
            let (first, last) = (most / 2, most.saturating_sub(1) / 2);
            let gap = format!("[{} more lines]", lines.len() - first - last);
            lines.splice(first..lines.len() - last, [gap]);
        }
        lines.join("\n")
    }
}

/// One line of a program's, fit to be quoted.
pub(super) fn shortened(line: &str) -> String {
    const WIDTH: usize = 200;
    let line = line.trim_end().replace('\t', "    ");
    match line.char_indices().nth(WIDTH) {
        Some((cut, _)) => format!("{}…", printable(&line[..cut])),
        None => printable(&line).into_owned(),
    }
}

/// Why there was no run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program's fault: it is missing, or is not executable.
    #[error("cannot start `{executable}`: {cause}")]
    Start {
        executable: String,
        cause: io::Error,
    },
    /// Our fault, or the machine's.
    #[error("cannot run another program: {0}")]
    System(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

/// Without process groups a runaway program could not be ended, so none is started.
#[cfg(not(unix))]
mod unsupported {
    use super::{Error, Finished, Limits, Program, Stdin, io};

    pub fn supervised(_: &Program, _: Stdin, _: Limits) -> Result<Finished, Error> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this needs Linux, macOS or WSL").into())
    }

    pub fn supervise_if_asked() -> Option<std::process::ExitCode> {
        None
    }

    pub fn dismiss_supervisors() {}
}

#[cfg(fuzzing)]
impl Finished {
    /// A run that printed this, and took no time or memory.
    pub fn exited(code: i32, stdout: &[u8], stderr: &[u8]) -> Self {
        Self {
            ending: Ending::Exited(code),
            stdout: stdout.to_vec(),
            stderr: String::from_utf8_lossy(stderr).into_owned(),
            wall: Duration::ZERO,
            cpu: Duration::ZERO,
            peak_rss_bytes: 0,
            marks: Vec::new(),
        }
    }
}
