//! What signals do to a job: the clean-ups that run before it ends, and the time it spends stopped.
//!
//! The thread that hears of the signal runs the clean-ups and exits, so no job has to poll for it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

/// How long finished work may take to be saved while stdout or stderr takes no more, and otherwise.
const KEEPING_WHILE_BLOCKED: Duration = Duration::from_millis(500);
const KEEPING: Duration = Duration::from_secs(10);

/// Later stages run first: programs end before their results are kept, and a scratch folder goes
/// only when no verdict can come of its loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Files,
    Keeping,
    #[cfg(unix)]
    Programs,
}

type CleanUps = BTreeMap<(Stage, u64), Box<dyn FnOnce() + Send>>;

static PENDING: Mutex<CleanUps> = Mutex::new(BTreeMap::new());

/// Shared by the steps that a signal waits for, and then held by the clean-up until the end.
static TURN: RwLock<()> = RwLock::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

fn pending() -> MutexGuard<'static, CleanUps> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `step` whole before the clean-ups, or not at all. It must be short, and must not print.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let turn = (!HAS_TURN.replace(true)).then(|| TURN.read());
    let result = step();
    HAS_TURN.set(turn.is_none());
    result
}

/// Withdraws its clean-up when dropped.
#[must_use]
#[derive(Debug)]
pub struct Guard((Stage, u64));

impl Guard {
    fn new(stage: Stage, clean_up: Box<dyn FnOnce() + Send>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let key = (stage, NEXT.fetch_add(1, Ordering::Relaxed));
        uninterrupted(|| pending().insert(key, clean_up));
        Self(key)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Dropped outside the lock, since a clean-up may own other guards.
        uninterrupted(|| {
            let clean_up = pending().remove(&self.0);
            drop(clean_up);
        });
    }
}

/// Has `clean_up` run on an interruption for as long as the guard lives.
pub fn guard(clean_up: impl FnOnce() + Send + 'static) -> Guard {
    Guard::new(Stage::Files, Box::new(clean_up))
}

/// As [`guard`], ahead of all else.
#[cfg(unix)]
pub fn guard_programs(end: fn()) -> Guard {
    Guard::new(Stage::Programs, Box::new(end))
}

/// Runs `work`. If that is interrupted, `keep` runs on another thread to save what is finished.
///
/// `keep` should write its files before it prints, since it is abandoned if a full pipe holds it up.
pub fn keeping<T>(keep: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
    let (ask, asked) = mpsc::channel();
    let (keeper_alive, keeper) = mpsc::channel::<()>();
    thread::scope(|scope| {
        // Without a thread, an interruption keeps nothing.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            if asked.recv().is_ok() {
                HAS_TURN.set(true);
                keep();
            }
            drop(keeper_alive);
        });
        let ask_and_wait = move || {
            let _ = ask.send(());
            await_keeper(&keeper);
        };
        let _guard = Guard::new(Stage::Keeping, Box::new(ask_and_wait));
        work()
    })
}

fn await_keeper(keeper: &mpsc::Receiver<()>) {
    let start = Instant::now();
    while keeper.recv_timeout(KEEPING_WHILE_BLOCKED) == Err(RecvTimeoutError::Timeout)
        && !is_output_blocked()
        && start.elapsed() < KEEPING
    {}
}

/// Whether a write to stdout or stderr would have to wait.
#[cfg(unix)]
fn is_output_blocked() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let (stdout, stderr) = (std::io::stdout(), std::io::stderr());
    let mut streams = [
        PollFd::new(&stdout, PollFlags::OUT),
        PollFd::new(&stderr, PollFlags::OUT),
    ];
    poll(&mut streams, Some(&Timespec::default())).is_ok_and(|ready| ready < 2)
}

#[cfg(not(unix))]
fn is_output_blocked() -> bool {
    false
}

/// The signals that interrupt a job. SIGHUP and SIGQUIT stay ignored if they are, as under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn heeded_signals() -> Vec<i32> {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let is_ignored = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    };
    let mut signals = vec![libc::SIGHUP, libc::SIGQUIT];
    signals.retain(|&signal| !is_ignored(signal));
    signals.extend([libc::SIGINT, libc::SIGTERM]);
    signals
}

/// Runs every clean-up, then `exit`. Any other thread that makes or drops a guard waits from here
/// on, so nothing new is started.
pub fn clean_up_then(exit: impl FnOnce()) {
    let _turn = TURN.write();
    HAS_TURN.set(true);
    let next = || pending().pop_last();
    while let Some((_, clean_up)) = next() {
        clean_up();
    }
    exit();
}

/// A clock that leaves out the time for which the process was stopped, by Ctrl-Z, SIGSTOP or a
/// paused container. Only the first can be caught, so a stop is told by a gap between two readings.
pub struct RunningClock {
    read_at: Instant,
    stopped: Duration,
}

impl RunningClock {
    /// The clock must be read this often.
    pub const TICK: Duration = Duration::from_millis(50);
    const LONGEST_GAP: Duration = Duration::from_millis(300);

    pub fn start() -> Self {
        Self {
            read_at: Instant::now(),
            stopped: Duration::ZERO,
        }
    }

    /// The time left out so far.
    pub fn stopped(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.read_at, now);
        if gap > Self::LONGEST_GAP {
            self.stopped += gap - Self::TICK;
        }
        self.stopped
    }
}

/// For how long this process has been stopped since the first call. A deadline moves by as much as
/// this grows.
pub fn time_stopped() -> Duration {
    static CLOCK: std::sync::LazyLock<Option<Mutex<RunningClock>>> =
        std::sync::LazyLock::new(|| {
            let ticker = thread::Builder::new().stack_size(64 << 10).spawn(|| {
                loop {
                    thread::sleep(RunningClock::TICK);
                    time_stopped();
                }
            });
            ticker.ok().map(|_| Mutex::new(RunningClock::start()))
        });
    CLOCK.as_ref().map_or(Duration::ZERO, |clock| {
        (clock.lock().unwrap_or_else(PoisonError::into_inner)).stopped()
    })
}
