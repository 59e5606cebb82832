//! How much memory this process can have.

use std::sync::LazyLock;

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

#[cfg(target_os = "linux")]
fn physical_memory() -> u64 {
    let read = |path: &std::path::Path| std::fs::read_to_string(path).ok();
    linux::memory(&read).unwrap_or(UNKNOWN_MEMORY)
}

/// Linux says it in three small files, and so is spared the time that `sysinfo` takes to compile.
#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

    pub fn memory(read: Read) -> Option<u64> {
        let installed = read(Path::new("/proc/meminfo")).and_then(|sizes| {
            let size = sizes
                .lines()
                .find_map(|line| line.strip_prefix("MemTotal:"))?;
            Some(size.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
        });
        let groups = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
        let limits = groups.lines().filter_map(|line| group_limit(line, read));
        limits.chain(installed).min()
    }

    /// The least limit on a control group and on those above it. A container may see its own group
    /// as the root. A group without a limit says `max`, or in version 1 a huge number.
    fn group_limit(line: &str, read: Read) -> Option<u64> {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let limit = |group| {
            read(&Path::new(root).join(group).join(file))?
                .trim()
                .parse()
                .ok()
        };
        let limits = Path::new(group).ancestors().filter_map(limit);
        limits
            .filter(|&bytes: &u64| (1..1 << 60).contains(&bytes))
            .min()
    }

    #[test]
    fn the_least_of_the_machine_and_its_control_groups_counts() {
        let with = |groups: &str, files: &[(&str, &str)]| {
            let fixed = [
                ("/proc/meminfo", "MemTotal:   1000 kB\n"),
                ("/proc/self/cgroup", groups),
            ];
            memory(&|path| {
                let file = files
                    .iter()
                    .chain(&fixed)
                    .find(|file| Path::new(file.0) == path);
                file.map(|file| file.1.to_owned())
            })
        };
        let nested = [
            ("/sys/fs/cgroup/a/b/memory.max", "max\n"),
            ("/sys/fs/cgroup/a/memory.max", "5000\n"),
        ];
        assert_eq!(with("0::/a/b\n", &nested), Some(5000));
        assert_eq!(with("0::/c\n", &nested), Some(1_024_000));
        let container = [("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n")];
        assert_eq!(
            with("5:cpu:/x\n4:memory:/docker/1\n", &container),
            Some(7000)
        );
    }
}

#[cfg(not(target_os = "linux"))]
fn physical_memory() -> u64 {
    let installed = sysinfo::System::new().ok().map(|mut system| {
        system.refresh_memory();
        system.total_memory()
    });
    installed
        .filter(|&bytes| bytes > 0)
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
