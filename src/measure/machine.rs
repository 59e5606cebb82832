//! `FILE.meta.json`: what a file of measurements was taken with, and on what.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

const LARGEST_FILE: u64 = 1 << 20;

/// The circumstances of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub version: String,
    pub compiler: String,
    /// `release` or `debug`; only the first gives times worth quoting.
    pub profile: String,
    pub cpu: String,
    pub system: String,
    /// The threads that `compact` could use. The other storages always run on one.
    pub threads: usize,
    pub arguments: Vec<String>,
}

impl Machine {
    /// This process, with a pool of `threads`.
    pub fn current(threads: usize) -> Machine {
        let cpu = System::new().ok().and_then(|mut system| {
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            system
                .cpus()
                .first()
                .map(|cpu| cpu.brand().trim().to_owned())
        });
        let arguments = std::env::args_os().skip(1);
        Machine {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("NOUGHTS_RUSTC").into(),
            profile: if cfg!(debug_assertions) {
                "debug"
            } else {
                "release"
            }
            .into(),
            cpu: cpu
                .filter(|brand| !brand.is_empty())
                .unwrap_or("an unknown CPU".into()),
            system: format!("{} {}", std::env::consts::ARCH, std::env::consts::OS),
            threads,
            arguments: arguments
                .map(|argument| argument.to_string_lossy().into_owned())
                .collect(),
        }
    }

    /// Where the record for the measurements in `file` is kept.
    pub fn path_beside(file: &Path) -> PathBuf {
        file.with_added_extension("meta.json")
    }

    /// The record beside `file`, if there is one that can be read.
    pub fn read_beside(file: &Path) -> Option<Machine> {
        let path = Some(Self::path_beside(file)).filter(|path| path.is_file())?;
        let record = std::fs::File::open(path).ok()?.take(LARGEST_FILE);
        serde_json::from_reader(std::io::BufReader::new(record)).ok()
    }

    /// Says whether `compact` had threads.
    pub fn threading(&self) -> String {
        match self.threads {
            1 => "Every storage ran on one thread.".into(),
            threads => format!(
                "vec-list and hash ran on one thread; compact had {threads} for its large layers."
            ),
        }
    }
}
