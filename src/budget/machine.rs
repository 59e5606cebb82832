//! How much memory this process can have.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Assumed where the system does not say.
const UNKNOWN_MEMORY: u64 = 4 << 30;
/// The addresses that the code, the libraries and the main thread take.
const PROGRAM_BYTES: u64 = 24 << 20;
/// The standard library's stack for a new thread.
const STACK_BYTES: u64 = 2 << 20;

/// Half of what the machine, the process's control group and `ulimit -v` allow.
pub fn default_memory() -> u64 {
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| physical_memory().min(address_space()) / 2);
    *DEFAULT
}

/// `wanted`, or less if `ulimit -v` would end the process before it got there.
pub fn usable_memory(wanted: u64) -> u64 {
    wanted.min(address_space() / 4 * 3)
}

fn physical_memory() -> u64 {
    let Ok(mut system) = System::new() else {
        return UNKNOWN_MEMORY;
    };
    system.refresh_memory();
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let group = group.or_else(|| system.cgroup_limits());
    [
        Some(system.total_memory()),
        group.map(|limits| limits.total_memory),
    ]
    .into_iter()
    .flatten()
    .filter(|&bytes| bytes > 0)
    .min()
    .unwrap_or(UNKNOWN_MEMORY)
}

/// What `ulimit -v` leaves beside the program's code and its threads' stacks.
fn address_space() -> u64 {
    address_limit().map_or(u64::MAX, |limit| {
        // Asking for the threads starts rayon's global pool.
        limit.saturating_sub(PROGRAM_BYTES + STACK_BYTES * rayon::current_num_threads() as u64)
    })
}

/// The bytes that `ulimit -v` allows, if it is set.
#[cfg(unix)]
pub fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    getrlimit(Resource::As).current
}

#[cfg(not(unix))]
pub fn address_limit() -> Option<u64> {
    None
}
