//! Runs somebody else's program on one input, within limits, and leaves no process behind.

mod search;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::str::FromStr;
use std::time::Duration;

pub use search::matching;

/// A command line and the label that stands for it in tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub label: String,
    executable: OsString,
    arguments: Vec<String>,
}

/// Parses `[LABEL=]CMD`. Without a label, the command is its own.
impl FromStr for Program {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_label =
            |label: &str| !label.is_empty() && !label.contains([' ', '\t', '\'', '"', '/', '\\']);
        let (label, command) = match text.split_once('=') {
            Some((label, command)) if is_label(label) => (label, command),
            _ => (text.trim(), text),
        };
        let mut words = shell_words::split(command)
            .map_err(|error| format!("cannot split the command into words: {error}"))?
            .into_iter();
        let executable = words
            .next()
            .ok_or("the command is empty; write [LABEL=]CMD, such as mine=./hw8")?;
        Ok(Self {
            label: label.to_owned(),
            executable: executable.into(),
            arguments: words.collect(),
        })
    }
}

/// What one run may use before it is ended.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub output_bytes: u64,
    /// Resident memory of the program's own process, sampled on Linux only.
    pub memory_bytes: u64,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Killed(Signal),
    TimedOut,
    TooMuchOutput,
    TooMuchMemory,
}

/// A signal's number, displayed with its name and its usual cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub i32);

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "signal {}", self.0)?;
        #[cfg(unix)]
        if let Some(name) = unix::signal_name(self.0) {
            write!(f, ", {name}")?;
        }
        Ok(())
    }
}

/// One finished run.
#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    /// Never longer than [`Limits::output_bytes`]. The program's stderr is discarded.
    pub stdout: Vec<u8>,
    pub wall: Duration,
    /// User and system time, with that of the children the program waited for.
    pub cpu: Duration,
    /// Linux carries this mark across `exec`, so it is never below what the caller held.
    pub peak_rss_bytes: u64,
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

/// Runs `program` with `input` on its stdin. However it ends, its whole process group ends too.
#[cfg(unix)]
pub fn run(program: &Program, input: &[u8], limits: Limits) -> Result<Run, Error> {
    unix::run(program, input, limits)
}

/// Without process groups a runaway program could not be ended, so none is started.
#[cfg(not(unix))]
pub fn run(_: &Program, _: &[u8], _: Limits) -> Result<Run, Error> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "this needs Linux, macOS or WSL").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_one_word_before_the_first_equals_sign() {
        let labelled: Program = "old=./hw8 'a b' --x=1".parse().unwrap();
        assert_eq!(labelled.label, "old");
        assert_eq!(labelled.arguments, ["a b", "--x=1"]);
        let plain: Program = "./hw8 --x=1".parse().unwrap();
        assert_eq!(plain.label, "./hw8 --x=1");
        assert_eq!(plain.executable, "./hw8");
    }

    #[test]
    fn an_empty_or_unbalanced_command_is_refused() {
        assert!("mine=".parse::<Program>().unwrap_err().contains("empty"));
        assert!("./hw8 'a".parse::<Program>().unwrap_err().contains("quote"));
    }
}
