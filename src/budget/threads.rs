//! Sharing tasks among the threads of the current rayon pool.
//!
//! Rayon's own iterators are compiled anew for every closure, and the engines' closures exist once
//! for each width of bit set. Here only a queue is.

use std::sync::{Mutex, PoisonError};

use super::Exceeded;

/// What one thread does with its share of the tasks. It can keep memory from one to the next.
type Worker<'a, T> = dyn Fn(&mut dyn Iterator<Item = T>) -> Result<(), Exceeded> + Sync + 'a;

/// Runs `worker` on every thread that is free, until the tasks are done or one has failed.
/// A single task is done on the calling thread.
pub fn share<T: Send>(
    tasks: &mut (dyn Iterator<Item = T> + Send),
    worker: &Worker<T>,
) -> Result<(), Exceeded> {
    let most = tasks.size_hint().1.unwrap_or(usize::MAX);
    if most <= 1 {
        return worker(tasks);
    }
    let queue = Mutex::new(Some(tasks));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    on_threads(rayon::current_num_threads().min(most), &|| {
        worker(&mut std::iter::from_fn(|| lock().as_mut()?.next())).inspect_err(|_| *lock() = None)
    })
}

/// Runs two jobs side by side, if a thread is free.
pub fn both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    rayon::join(first, second);
}

fn on_threads(
    threads: usize,
    work: &(dyn Fn() -> Result<(), Exceeded> + Sync),
) -> Result<(), Exceeded> {
    if threads <= 1 {
        return work();
    }
    let (first, second) = rayon::join(
        || on_threads(threads / 2, work),
        || on_threads(threads.div_ceil(2), work),
    );
    first.and(second)
}
