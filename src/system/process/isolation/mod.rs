//! Keeps other people's programs from the rest of the machine.
//!
//! A confined program reads the [`toolchain`] and what its [`Program`] allows, writes only in its own
//! folders, and gets few of our environment variables. The kernel enforces that: see [`linux`].

#[cfg(target_os = "linux")]
pub(super) mod linux;
mod toolchain;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::{Error, Finished, Isolation, Limits, Program, Stdin, supervised};
use crate::system::files::ScratchFolder;
pub use toolchain::BUILD_VARIABLES;

/// The most processes that a confined program may have at one time.
pub const MOST_PROCESSES: usize = 256;
/// What we add to the stderr of a program that we end for that.
pub const TOO_MANY_PROCESSES: &str = "noughts: ended for starting too many processes";

/// The line on stderr which shows that a wrapper did start its command.
const STARTED: &str = "noughts: the command starts\n";

impl Isolation {
    /// Confines, unless the user has chosen otherwise. It fails if that would fail every program.
    pub fn chosen(is_unconfined: bool, wrapper: Option<Program>) -> anyhow::Result<Self> {
        let (isolation, failure) = match wrapper {
            Some(mut wrapper) => {
                // Its arguments, such as `.`, are for the folder of each run.
                if !wrapper.is_on_path() {
                    wrapper.executable = std::path::absolute(&wrapper.executable)?.into();
                }
                let failure = format!("--wrap '{}' cannot be used", wrapper.label);
                (Self::Wrapped(Box::new(wrapper)), failure)
            }
            None if is_unconfined => return Ok(Self::None),
            None => {
                let failure = "other people's programs cannot be confined here, so none was run; \
                               --unconfined runs them with all your rights";
                (Self::Confined, failure.to_owned())
            }
        };
        isolation.try_out().context(failure)?;
        Ok(isolation)
    }

    fn try_out(&self) -> anyhow::Result<()> {
        let folder = ScratchFolder::new()?;
        let echo = Program::new("", "/bin/sh").args(["-c", "read word; echo $word"]);
        let echo = echo.isolated(self, folder.path()).in_folder(folder.path());
        let limits = Limits {
            time: Duration::from_secs(120),
            output_bytes: 1 << 20,
            memory_bytes: u64::MAX,
        };
        let finished = super::run(&echo, b"ready\n", limits)?;
        ensure!(
            finished.stdout == b"ready\n",
            "it does not run `sh` with its stdin and stdout\n{}",
            finished.stderr_excerpt(10)
        );
        Ok(())
    }
}

impl Program {
    /// Its paths must be absolute. `own_folder` is a scratch folder, in which it may read and write.
    pub fn isolated(mut self, isolation: &Isolation, own_folder: &Path) -> Self {
        self.isolation = isolation.clone();
        if let Isolation::Wrapped(_) = isolation {
            // So that a sandbox can hide all the other folders.
            self = self.env("NOUGHTS_SUBMISSION", own_folder);
        }
        self.writing_in(own_folder)
    }

    /// For a program among the user's files. It may read itself and `own_files`, and change neither.
    pub(super) fn confined(mut self, own_files: &Path) -> Self {
        self.isolation = Isolation::Confined;
        let readable = self.files().into_iter().chain([own_files.to_owned()]);
        let readable = readable.filter_map(|path| path.canonicalize().ok());
        self.readable.extend(readable.map(PathBuf::into_os_string));
        self.anchored()
    }

    /// If it is confined, it may also write in `folder`.
    pub fn writing_in(mut self, folder: &Path) -> Self {
        self.writable.push(folder.into());
        self
    }

    /// If it is confined, it may also read the files and tools that a command of the user's names.
    pub fn reading_what_is_named_in(mut self, command: &str) -> Self {
        let named = toolchain::named_in(command).into_iter();
        self.readable.extend(named.map(PathBuf::into_os_string));
        self
    }
}

impl Finished {
    /// The sign, if there is one, that the program was refused something because it is confined.
    pub fn sign_of_confinement(&self) -> Option<String> {
        const REFUSALS: [&str; 8] = [
            TOO_MANY_PROCESSES,
            "Read-only file system",
            "Permission denied",
            "Operation not permitted",
            "Invalid cross-device link",
            "File too large",
            "File size limit exceeded",
            "Resource temporarily unavailable",
        ];
        let is_refusal = |line: &&str| REFUSALS.iter().any(|words| line.contains(words));
        match self.ending {
            // For a file that is too large, and for a system call of another processor's.
            #[cfg(unix)]
            super::Ending::Killed(signal @ super::Signal(libc::SIGXFSZ | libc::SIGSYS)) => {
                Some(signal.to_string())
            }
            _ => self.stderr.lines().find(is_refusal).map(super::shortened),
        }
    }
}

/// Runs `program` with `input` on its stdin. However it ends, all that it started ends too.
pub fn run_with(program: &Program, input: Stdin, limits: Limits) -> Result<Finished, Error> {
    match &program.isolation {
        Isolation::None => supervised(program, input, limits),
        Isolation::Confined => {
            let home = ScratchFolder::new()?;
            supervised(&at_home(program.clone(), home.path()), input, limits)
        }
        Isolation::Wrapped(wrapper) => run_wrapped(program, wrapper, input, limits),
    }
}

/// The supervisor gives a confined program no variables but its own.
fn at_home(mut program: Program, home: &Path) -> Program {
    let mut variables = toolchain::variables();
    variables.extend(["HOME", "TMPDIR"].map(|name| (name.into(), home.into())));
    program.variables.splice(..0, variables);
    let folder = (program.folder.get_or_insert_with(|| home.into())).clone();
    program.writing_in(home).writing_in(folder.as_ref())
}

/// A wrapper that fails must not look like a program that fails.
fn run_wrapped(
    program: &Program,
    wrapper: &Program,
    input: Stdin,
    limits: Limits,
) -> Result<Finished, Error> {
    let script = format!("echo '{}' >&2; exec \"$@\"", STARTED.trim_end());
    let shell = Program::new("", "/bin/sh").args(["-c", &script, "sh"]);
    let wrapped = program.clone().wrapped_in(&shell).wrapped_in(wrapper);
    let mut finished = supervised(&wrapped, input, limits).map_err(io::Error::other)?;
    match finished.stderr.split_once(STARTED) {
        Some((_, own)) => finished.stderr = own.to_owned(),
        None => {
            let words = finished.stderr_excerpt(3);
            let cause = format!("`{}` did not start its command. {words}", wrapper.label);
            return Err(io::Error::other(cause.trim_end()).into());
        }
    }
    Ok(finished)
}
