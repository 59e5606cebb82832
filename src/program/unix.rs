//! Starting, watching and ending a process group.

use std::collections::BTreeSet;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self as os, Pid, WaitId, WaitIdOptions};
use wait4::Wait4;

use super::{Ending, Error, Limits, Program, Run, Signal};
use crate::budget::interrupt;

/// How often the clock and the program's memory are looked at.
const TICK: Duration = Duration::from_millis(50);

/// The leaders of the running groups, or `None` after Ctrl-C, when nothing more may start.
/// A leader is reaped only after it has left the set, so its id cannot belong to a stranger.
static LEADERS: Mutex<Option<BTreeSet<i32>>> = Mutex::new(Some(BTreeSet::new()));

fn leaders() -> MutexGuard<'static, Option<BTreeSet<i32>>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(program: &Program, input: &[u8], limits: Limits) -> Result<Run, Error> {
    // A file, unlike a pipe, cannot block us when the program never reads.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let (exited, exit_notice) = io::pipe()?;
    let mut command = Command::new(&program.executable);
    command.args(&program.arguments).process_group(0);
    command
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());

    let _on_interrupt = interrupt::guard(end_every_group);
    let (mut child, started) = start(&mut command)?;
    let leader = Pid::from_child(&child);
    limit_cpu(leader, limits.time);
    let mut watch = Watch {
        leader,
        limits,
        started,
        pipe: child.stdout.take(),
        stdout: Vec::new(),
    };
    let watched = thread::scope(|scope| {
        let waiter = thread::Builder::new()
            .stack_size(64 << 10)
            .spawn_scoped(scope, move || {
                await_exit(leader);
                drop(exit_notice);
            });
        let cut = waiter.and_then(|_| watch.until(&exited));
        let wall = started.elapsed();
        end_group(leader);
        cut.map(|cut| (cut, wall))
    });
    match leaders().as_mut() {
        Some(leaders) => leaders.remove(&leader.as_raw_pid()),
        None => return Err(io::Error::from(io::ErrorKind::Interrupted).into()),
    };
    let usage = child.wait4()?;
    let (cut, wall) = watched?;
    let cut = match cut {
        None => watch.drain()?,
        cut => cut,
    };
    let ending = cut.unwrap_or(match usage.status.signal() {
        Some(signal) => Ending::Killed(Signal(signal)),
        None => Ending::Exited(usage.status.code().unwrap_or_default()),
    });
    Ok(Run {
        ending,
        stdout: watch.stdout,
        wall,
        cpu: usage.rusage.utime + usage.rusage.stime,
        peak_rss_bytes: usage.rusage.maxrss,
    })
}

/// Holds the lock while starting, so that Ctrl-C cannot miss a program that is just being born.
fn start(command: &mut Command) -> Result<(Child, Instant), Error> {
    let mut leaders = leaders();
    let leaders = leaders
        .as_mut()
        .ok_or(io::Error::from(io::ErrorKind::Interrupted))?;
    let started = Instant::now();
    let child = command
        .spawn()
        .map_err(|cause| match Errno::from_io_error(&cause) {
            Some(Errno::AGAIN | Errno::NOMEM | Errno::MFILE | Errno::NFILE) => Error::System(cause),
            _ => Error::Start {
                executable: command.get_program().to_string_lossy().into_owned(),
                cause,
            },
        })?;
    leaders.insert(Pid::from_child(&child).as_raw_pid());
    Ok((child, started))
}

/// Waits without reaping.
fn await_exit(leader: Pid) {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    while matches!(os::waitid(WaitId::Pid(leader), options), Err(Errno::INTR)) {}
}

/// Failures mean that the processes are gone already. The leader may have left its group.
fn end_group(leader: Pid) {
    let _ = os::kill_process_group(leader, os::Signal::KILL);
    let _ = os::kill_process(leader, os::Signal::KILL);
}

fn end_every_group() {
    let mut leaders = leaders();
    leaders
        .take()
        .into_iter()
        .flatten()
        .filter_map(Pid::from_raw)
        .for_each(end_group);
}

/// Collects a running program's output and holds it to its limits.
struct Watch {
    leader: Pid,
    limits: Limits,
    started: Instant,
    pipe: Option<ChildStdout>,
    stdout: Vec<u8>,
}

impl Watch {
    /// Reads until `exited` closes (`None`) or a limit is passed. The end of the output is no
    /// sign of either: a program can close its stdout and go on, or leave it open in a child.
    fn until(&mut self, exited: &PipeReader) -> io::Result<Option<Ending>> {
        let mut sampled = self.started;
        loop {
            let left = self.limits.time.saturating_sub(self.started.elapsed());
            let mut sources = vec![PollFd::new(exited, PollFlags::IN)];
            sources.extend(
                self.pipe
                    .as_ref()
                    .map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            );
            wait_for(&mut sources, left.min(TICK))?;
            if is_ready(&sources[0]) {
                return Ok(None);
            }
            if sources.get(1).is_some_and(is_ready) && !self.read()? {
                return Ok(Some(Ending::TooMuchOutput));
            }
            if left.is_zero() {
                return Ok(Some(Ending::TimedOut));
            }
            if sampled.elapsed() >= TICK {
                sampled = Instant::now();
                if resident_bytes(self.leader).is_some_and(|bytes| bytes > self.limits.memory_bytes)
                {
                    return Ok(Some(Ending::TooMuchMemory));
                }
            }
        }
    }

    /// Takes what is left in the pipe, without waiting for a process that escaped the group.
    fn drain(&mut self) -> io::Result<Option<Ending>> {
        while let Some(pipe) = &self.pipe {
            let mut source = [PollFd::new(pipe, PollFlags::IN)];
            wait_for(&mut source, Duration::ZERO)?;
            if !is_ready(&source[0]) {
                break;
            }
            if !self.read()? {
                return Ok(Some(Ending::TooMuchOutput));
            }
        }
        Ok(None)
    }

    /// Reads once from a pipe that is ready. False when the output has outgrown its limit.
    fn read(&mut self) -> io::Result<bool> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(true);
        };
        let mut chunk = [0; 1 << 16];
        let length = match pipe.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            length => length?,
        };
        if length == 0 {
            self.pipe = None;
        }
        if (self.stdout.len() + length) as u64 > self.limits.output_bytes {
            return Ok(false);
        }
        self.stdout.try_reserve(length)?;
        self.stdout.extend_from_slice(&chunk[..length]);
        Ok(true)
    }
}

fn wait_for(sources: &mut [PollFd<'_>], time: Duration) -> io::Result<()> {
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(sources, Some(&time)))?;
    Ok(())
}

fn is_ready(source: &PollFd<'_>) -> bool {
    !source.revents().is_empty()
}

/// `None` where there is no `/proc`.
fn resident_bytes(process: Pid) -> Option<u64> {
    let sizes = std::fs::read_to_string(format!("/proc/{}/statm", process.as_raw_pid())).ok()?;
    let pages: u64 = sizes.split(' ').nth(1)?.parse().ok()?;
    Some(pages.saturating_mul(rustix::param::page_size() as u64))
}

/// Has the kernel end a spinning program even if we are killed first. The limit is more than all
/// cores can use within `time`, so it decides no verdict.
#[cfg(target_os = "linux")]
fn limit_cpu(process: Pid, time: Duration) {
    static CORES: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        thread::available_parallelism().map_or(1, |cores| cores.get() as u64)
    });
    let seconds = time.as_secs().saturating_add(2).saturating_mul(*CORES);
    let seconds = Some(seconds.min(u32::MAX.into()));
    let _ = os::prlimit(
        Some(process),
        os::Resource::Cpu,
        os::Rlimit {
            current: seconds,
            maximum: seconds,
        },
    );
}

#[cfg(not(target_os = "linux"))]
fn limit_cpu(_: Pid, _: Duration) {}

pub fn signal_name(number: i32) -> Option<&'static str> {
    Some(match os::Signal::from_named_raw(number)? {
        os::Signal::SEGV => "SIGSEGV (a bad pointer, or recursion without end)",
        os::Signal::ABORT => {
            "SIGABRT (a failed assertion, an uncaught exception or a damaged heap)"
        }
        os::Signal::FPE => "SIGFPE (a division by zero)",
        os::Signal::BUS => "SIGBUS (a bad pointer)",
        os::Signal::ILL => "SIGILL (often a function that ends without returning its value)",
        os::Signal::TRAP => "SIGTRAP",
        os::Signal::KILL => "SIGKILL (often the machine running out of memory)",
        os::Signal::TERM => "SIGTERM",
        os::Signal::INT => "SIGINT",
        os::Signal::PIPE => "SIGPIPE",
        os::Signal::XCPU => "SIGXCPU (a limit on processor time)",
        _ => return None,
    })
}
