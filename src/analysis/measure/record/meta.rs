//! `FILE.meta.json`: what a file of measurements was taken with, on what, and when.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::engine::graph::StorageKind;
use crate::system::git::Repository;

const LARGEST_FILE: u64 = 1 << 20;

/// The circumstances of one run. A file may lack any of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Meta {
    pub version: String,
    pub compiler: String,
    /// `release` or `debug`; only the first gives times worth quoting.
    pub profile: String,
    pub cpu: String,
    pub system: String,
    /// The threads that a parallel storage or an engine could use, unless a case names its own.
    pub threads: usize,
    pub arguments: Vec<String>,
    /// In the form of RFC 3339.
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Of the git repository that the run was started in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Whether a tracked file differed from that commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dirty: Option<bool>,
    /// How far a run had come when it was interrupted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<Progress>,
    /// K and N of `--shard K/N`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<(usize, usize)>,
    /// The same for all the shards of one run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<u32>,
    /// Which of a user's inputs `analyze` timed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub survey: Option<Survey>,
}

/// How far a run has come. Its workloads are measured in a fixed order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub finished: usize,
    pub of: usize,
    /// How many of those had a case that failed.
    pub failed: usize,
    /// The same for two runs that measure the same things in the same way, and have finished the
    /// same inputs.
    pub fingerprint: u32,
}

/// What became of all the inputs, for the report to say how far its figures speak for them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Survey {
    /// Those that hold something to run.
    pub inputs: usize,
    /// Of more inputs than this, only some were timed. Files of version 0.2 lack it, and had the usual limit.
    pub most_timed: Option<usize>,
    /// How many had a command that was refused or malformed.
    pub with_errors: usize,
    /// The paths of those with the most, and how many each had.
    pub most_errors: Vec<(String, u64)>,
}

impl Survey {
    /// The usual limit on the inputs that are timed.
    pub const MOST_TIMED: usize = 200;

    /// How many inputs were chosen for being the slowest. The others stand for the rest.
    pub fn slowest(&self) -> usize {
        let most = self.most_timed.unwrap_or(Self::MOST_TIMED);
        if self.inputs > most { most / 10 * 2 } else { 0 }
    }
}

impl Meta {
    /// This process, now, with a pool of `threads`.
    pub fn current(threads: usize) -> Meta {
        let repository = Repository::around(Path::new("."));
        let (commit, dirty) = repository.and_then(|own| own.head()).ok().unzip();
        let arguments = std::env::args_os().skip(1);
        Meta {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("NOUGHTS_RUSTC").into(),
            profile: if cfg!(debug_assertions) {
                "debug"
            } else {
                "release"
            }
            .into(),
            cpu: (processor().filter(|brand| !brand.is_empty())).unwrap_or("an unknown CPU".into()),
            system: format!("{} {}", std::env::consts::ARCH, std::env::consts::OS),
            threads,
            arguments: (arguments.map(|argument| argument.to_string_lossy().into_owned()))
                .collect(),
            date: Some(humantime::format_rfc3339_millis(SystemTime::now()).to_string()),
            dirty,
            commit,
            ..Meta::default()
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Where the record for the measurements in `file` is kept.
    pub fn path_beside(file: &Path) -> PathBuf {
        file.with_added_extension("meta.json")
    }

    /// The record beside `file`, if there is one that can be read.
    pub fn read_beside(file: &Path) -> Option<Meta> {
        let path = Some(Self::path_beside(file)).filter(|path| path.is_file())?;
        let record = std::fs::File::open(path).ok()?.take(LARGEST_FILE);
        serde_json::from_reader(std::io::BufReader::new(record)).ok()
    }
}

/// Says which of `storages` had the use of `threads`, if any can use more than one.
pub fn threading(storages: &[StorageKind], threads: usize) -> Option<String> {
    let parallel = storages.iter().find(|storage| storage.is_parallel())?;
    Some(match threads {
        1 => "Every storage ran on one thread.".into(),
        _ => format!(
            "{parallel} had {threads} threads for its large layers; any other storage runs on one."
        ),
    })
}

#[cfg(target_os = "linux")]
fn processor() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

#[cfg(not(target_os = "linux"))]
fn processor() -> Option<String> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_survey_without_its_limit_had_the_usual_one() {
        let slowest = |json| serde_json::from_str::<Survey>(json).unwrap().slowest();
        assert_eq!(slowest(r#"{"inputs": 400, "other": 40}"#), 40);
        assert_eq!(slowest(r#"{"inputs": 200}"#), 0);
        assert_eq!(slowest(r#"{"inputs": 200, "most_timed": 20}"#), 4);
    }
}
