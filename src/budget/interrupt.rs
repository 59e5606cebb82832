//! What must be undone on Ctrl-C or SIGTERM: half-written files and running programs.
//!
//! The signal handler runs these clean-ups and exits, so no job has to poll for it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

type CleanUps = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

static PENDING: Mutex<CleanUps> = Mutex::new(BTreeMap::new());

fn pending() -> MutexGuard<'static, CleanUps> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Withdraws its clean-up when dropped.
#[must_use]
#[derive(Debug)]
pub struct Guard(u64);

/// Has `clean_up` run on Ctrl-C for as long as the guard lives. It must not make or drop a guard.
pub fn guard(clean_up: impl FnOnce() + Send + 'static) -> Guard {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let key = NEXT.fetch_add(1, Ordering::Relaxed);
    pending().insert(key, Box::new(clean_up));
    Guard(key)
}

impl Drop for Guard {
    fn drop(&mut self) {
        pending().remove(&self.0);
    }
}

/// Runs every clean-up, newest first, then `exit`. Until then, any other thread that makes or
/// drops a guard waits, so nothing new is started.
pub fn clean_up_then(exit: impl FnOnce()) {
    let mut pending = pending();
    while let Some((_, clean_up)) = pending.pop_last() {
        clean_up();
    }
    exit();
}
