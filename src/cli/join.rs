//! `--join`: puts together what the shards of `run`, `check` or `bench` wrote.
//!
//! A finished shard records which of how many it is, and of which job. `run` and `check` do so in the
//! shard.json of their folder, and `bench` in its meta file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context as _, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::batch::Shard;
use crate::system::files::{Checksum, OutputFolder};

const SHARD_FILE: &str = "shard.json";

pub const UNFINISHED: &str = "it holds no finished shard";
pub const OTHER_JOB: &str = "it was run on other inputs, or with other arguments";

/// A job that is split into shards.
pub struct SplitJob {
    cases: usize,
    /// Of what all the shards must agree on.
    pub checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct ShardFile<T> {
    shard: (usize, usize),
    job: u32,
    results: T,
}

impl SplitJob {
    /// `cases` are the names of those of all the shards.
    pub fn new(settings: String, cases: impl Iterator<Item = String>) -> Self {
        let cases = Vec::from_iter(cases);
        let text = [env!("CARGO_PKG_VERSION"), &settings, &cases.join("\n")].join("\n");
        Self {
            cases: cases.len(),
            checksum: Checksum::of([text]).0,
        }
    }

    /// What `read` finds at each of `outs`, from shard 1 on. `read` also gives the shard's K and N.
    /// Fails unless every shard that has a case is there once.
    pub fn gather<T>(
        &self,
        outs: &[PathBuf],
        mut read: impl FnMut(&Path) -> Result<((usize, usize), T)>,
    ) -> Result<Vec<T>> {
        let mut shards = BTreeMap::new();
        let mut unread = Vec::new();
        let mut first_count = None;
        for out in outs {
            let shown = out.display();
            match read(out) {
                Ok(((number, count), results)) => {
                    let expected = *first_count.get_or_insert(count);
                    ensure!(
                        count == expected,
                        "{shown} is one of {count} shards, and those before it are of {expected}"
                    );
                    let earlier = shards.insert(number, results);
                    ensure!(earlier.is_none(), "shard {number}/{count} is given twice");
                }
                Err(error) => unread.push(format!("\n  {shown}: {error:#}")),
            }
        }
        let count = first_count.unwrap_or(outs.len());
        let reasons = unread.concat();
        let mut needed = 1..=count.min(self.cases);
        if let Some(missing) = needed.find(|number| !shards.contains_key(number)) {
            bail!("shard {missing}/{count} is missing, so nothing is joined{reasons}");
        }
        // A shard with no case writes nothing.
        ensure!(
            unread.len() <= count.saturating_sub(self.cases),
            "not every --join is a shard of this job{reasons}"
        );
        Ok(shards.into_values().collect())
    }

    /// Marks a shard as finished, with whatever its other files do not tell.
    pub fn save(&self, shard: Shard, results: impl Serialize, out: &OutputFolder) -> Result<()> {
        let file = ShardFile {
            shard: shard.numbers(),
            job: self.checksum,
            results,
        };
        Ok(out.write(SHARD_FILE, serde_json::to_vec(&file)?)?)
    }

    /// The folder of each shard and what it saved, from shard 1 on.
    pub fn load<T: DeserializeOwned>(&self, folders: &[PathBuf]) -> Result<Vec<(PathBuf, T)>> {
        self.gather(folders, |folder| {
            let bytes = fs::read(folder.join(SHARD_FILE)).context(UNFINISHED)?;
            let file: ShardFile<T> = serde_json::from_slice(&bytes).context(OTHER_JOB)?;
            ensure!(file.job == self.checksum, OTHER_JOB);
            Ok((file.shard, (folder.to_owned(), file.results)))
        })
    }
}

/// For the start of a run, so that the shard that was there is not taken for its result.
pub fn forget_shard(out: &OutputFolder, next: Option<Shard>) -> io::Result<()> {
    out.claim(next.map(|_| SHARD_FILE))?;
    out.remove(SHARD_FILE).map(drop)
}
