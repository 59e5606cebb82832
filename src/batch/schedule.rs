//! Runs numbered cases on all threads, within one memory budget.
//!
//! Each thread takes the next case and gives it an equal share of the budget. Once a case outgrows its
//! share, no further one is started; when the others have ended, it runs again alone, with the whole
//! budget and every thread. So each case is judged against all of the budget, and no task ever waits for
//! memory. The loops are broadcast rather than spawned: a thread that waits inside a parallel command
//! cannot steal one, and so never holds two cases at once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The least share of the budget. It covers the buffers of a running case many times over.
const MIN_SHARE_BYTES: u64 = 1 << 20;

/// A running case has up to three files open, and 1,024 is the usual limit for a process.
const MAX_WORKERS: usize = 256;

/// The memory for one attempt at a case.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub memory: u64,
    /// Whether it is the whole budget. Every earlier case is then done, and no other is running.
    pub is_whole: bool,
}

/// What is to follow an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Continue,
    /// No further case is started. Every earlier one is still finished.
    Stop,
    /// The case needs the whole budget. If it had that, this is the same as `Continue`.
    RetryAlone,
}

/// Has `run` attempt the cases from 0 on, in order of starting, on up to `jobs` of rayon's threads.
pub fn share_out(
    cases: usize,
    jobs: usize,
    memory: u64,
    run: &(dyn Fn(usize, Share) -> Next + Sync),
) {
    let most_shares = usize::try_from(memory / MIN_SHARE_BYTES).unwrap_or(usize::MAX);
    let most_workers = (jobs.min(rayon::current_num_threads())).min(most_shares.min(MAX_WORKERS));
    let whole = Share {
        memory,
        is_whole: true,
    };
    let next = AtomicUsize::new(0);
    while next.load(Relaxed) < cases {
        let workers = most_workers.min(cases - next.load(Relaxed));
        let unsettled = if workers > 1 {
            let share = Share {
                memory: memory / workers as u64,
                is_whole: false,
            };
            run_together(workers, &next, cases, &|case| run(case, share))
        } else {
            vec![(next.fetch_add(1, Relaxed), Next::RetryAlone)]
        };
        for (case, wanted) in unsettled {
            if wanted == Next::Stop || run(case, whole) == Next::Stop {
                return;
            }
        }
    }
}

/// Runs cases from `next` on, until there are no more or some do not continue. Returns those, in order.
fn run_together(
    workers: usize,
    next: &AtomicUsize,
    cases: usize,
    run: &(dyn Fn(usize) -> Next + Sync),
) -> Vec<(usize, Next)> {
    let is_halted = AtomicBool::new(false);
    let halts = rayon::broadcast(|thread| {
        while thread.index() < workers && !is_halted.load(Relaxed) {
            let case = Some(next.fetch_add(1, Relaxed)).filter(|&case| case < cases)?;
            let wanted = run(case);
            if wanted != Next::Continue {
                is_halted.store(true, Relaxed);
                return Some((case, wanted));
            }
        }
        None
    });
    let mut halts: Vec<_> = halts.into_iter().flatten().collect();
    halts.sort_unstable_by_key(|&(case, _)| case);
    halts
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn a_large_case_runs_alone_and_a_stop_spares_no_earlier_case() {
        let (running, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let run = |case: usize, share: Share| {
            let others = running.fetch_add(1, Relaxed);
            assert!(!share.is_whole || (others == 0 && share.memory == 1 << 30));
            let needs_more = case.is_multiple_of(7) && !share.is_whole;
            if !needs_more {
                done.lock().unwrap().push(case);
            }
            running.fetch_sub(1, Relaxed);
            match case {
                _ if needs_more => Next::RetryAlone,
                50 => Next::Stop,
                _ => Next::Continue,
            }
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        pool.unwrap().install(|| share_out(100, 4, 1 << 30, &run));
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        assert!(done.len() < 100 && done.starts_with(&Vec::from_iter(0..=50)));
    }
}
