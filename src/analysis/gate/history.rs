//! The runs of a history that lead up to the newest one, in order.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::analysis::measure::record::{Meta, Reader, Run, csv_files, holds_measurements};
use crate::system::files::natural_key;
use crate::system::git::{Commits, Repository};

/// One run of a history.
pub struct Entry {
    /// Its label, or else the stem of its file.
    pub name: String,
    stem: String,
    pub commit: Option<String>,
    /// The short hash and the subject of the commit, if git knows it.
    pub commit_summary: Option<String>,
    /// Whether it was measured with changes that were not committed.
    is_dirty: bool,
    /// In milliseconds since 1970.
    date: i64,
    pub run: Run,
}

pub struct History {
    /// The oldest comes first. The last is the one that is judged.
    pub entries: Vec<Entry>,
    /// How many runs are not of its ancestors.
    pub others: usize,
}

impl History {
    /// Git is asked in the current folder, or else in the one that holds the first of the `paths`.
    pub fn read(paths: &[PathBuf], reader: &mut Reader) -> Result<History> {
        let entries = by_date(paths, reader)?;
        let hashes = || entries.iter().filter_map(|entry| entry.commit.as_deref());
        let beside = (paths.first()).and_then(|path| path.ancestors().find(|path| path.is_dir()));
        let folders = [Path::new(".")].into_iter().chain(beside);
        let known = folders.filter_map(|folder| Repository::around(folder).ok());
        let found = known
            .map(|repository| (repository.commits(hashes()), repository))
            .find(|(commits, _)| hashes().any(|hash| commits.place(hash).is_some()));
        let Some((commits, repository)) = found else {
            return Ok(History::of_ancestors(entries, &Commits::default()));
        };
        ensure!(
            !repository.is_shallow() || hashes().all(|hash| commits.place(hash).is_some()),
            "this clone is shallow, and lacks commits of the history; run `git fetch --unshallow`"
        );
        Ok(History::of_ancestors(entries, &commits))
    }

    /// `entries` are in order of date. The newest is judged, unless an earlier run was of a later
    /// commit on its line. Where git does not know the newest's commit, the dates alone decide.
    fn of_ancestors(mut entries: Vec<Entry>, commits: &Commits) -> History {
        let place_of = |entry: &Entry| commits.place(entry.commit.as_deref()?);
        let mut newest = entries.len().saturating_sub(1);
        for at in (0..newest).rev() {
            if let Some(own) = place_of(&entries[at])
                && let Some(known) = place_of(&entries[newest])
                && own < known
                && commits.reached_from(own)[known]
            {
                newest = at;
            }
        }
        let Some(mut newest) = (!entries.is_empty()).then(|| entries.remove(newest)) else {
            return History { entries, others: 0 };
        };
        let is_reached = place_of(&newest).map(|place| commits.reached_from(place));
        let is_ancestor = |entry: &Entry| {
            let is_on_line = match (&is_reached, &entry.commit) {
                (Some(is_reached), Some(_)) => place_of(entry).is_some_and(|at| is_reached[at]),
                _ => true,
            };
            // An experiment that was never committed is like a branch that was never merged.
            is_on_line && (newest.is_dirty || !entry.is_dirty)
        };
        let (mut entries, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_ancestor);
        if entries.iter().all(|entry| place_of(entry).is_some()) {
            entries.sort_by_key(|entry| Reverse(place_of(entry)));
        }
        for entry in entries.iter_mut().chain([&mut newest]) {
            entry.commit_summary = place_of(entry).map(|place| commits.summary(place).into());
        }
        entries.push(newest);
        History {
            entries,
            others: others.len(),
        }
    }

    /// The place of the run with this label, file stem or commit.
    pub fn find(&self, name: &str) -> Result<usize> {
        let has_name = |entry: &Entry| entry.name == name || entry.stem == name;
        let has_commit = |entry: &Entry| {
            name.len() >= 4 && (entry.commit.as_ref()).is_some_and(|hash| hash.starts_with(name))
        };
        let found = self.entries.iter().position(has_name);
        let found = found.or_else(|| self.entries.iter().position(has_commit));
        found.with_context(|| {
            let first = &self.entries[0].name;
            let last = &self.entries[self.entries.len() - 1].name;
            format!(
                "no run has the label, file stem or commit `{name}`; they go from {first} to {last}"
            )
        })
    }
}

fn by_date(paths: &[PathBuf], reader: &mut Reader) -> Result<Vec<Entry>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(csv_files(path)?);
    }
    files.sort_by_cached_key(|file| natural_key(file));
    files.dedup();
    let mut parts = Vec::new();
    for file in files {
        let sheet = reader.open(&file, &[])?;
        if paths.contains(&file) || holds_measurements(&sheet) {
            let mut run = Run::default();
            reader.add(&sheet, &mut run)?;
            parts.push(Entry::new(&file, run)?);
        }
    }
    parts.sort_by_key(|part| part.date);
    let mut entries: Vec<Entry> = Vec::new();
    for part in parts {
        match entries.iter_mut().rfind(|entry| entry.goes_with(&part)) {
            Some(entry) if entry.lacks_all_cases_of(&part) => entry.take(part)?,
            _ => entries.push(part),
        }
    }
    for entry in &entries {
        (entry.run.ensure_all_shards()).with_context(|| format!("the run {}", entry.name))?;
    }
    Ok(entries)
}

impl Entry {
    fn new(file: &Path, run: Run) -> Result<Entry> {
        let meta = run.metas.first().cloned().unwrap_or_default();
        let date = chrono::DateTime::parse_from_rfc3339(meta.date.as_deref().unwrap_or_default());
        let date = date.map_err(|_| {
            anyhow!(
                "{} has no date, so its place in the history is not known; put its meta file beside \
                 it, or write {{\"date\": \"2026-01-31T12:00:00Z\"}} with its date to {}",
                file.display(),
                Meta::path_beside(file).display()
            )
        })?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Entry {
            name: meta.label.unwrap_or_else(|| stem.to_string()),
            stem: stem.into(),
            commit: meta.commit,
            commit_summary: None,
            is_dirty: meta.dirty == Some(true),
            date: date.timestamp_millis(),
            run,
        })
    }

    /// Whether the two may be parts of one run: files of one commit, or shards.
    fn goes_with(&self, other: &Entry) -> bool {
        let is_shard = |entry: &Entry| entry.run.metas.iter().any(|meta| meta.shard.is_some());
        (&self.commit, self.is_dirty) == (&other.commit, other.is_dirty)
            && (self.commit.is_some() || (is_shard(self) && is_shard(other)))
    }

    fn lacks_all_cases_of(&self, other: &Entry) -> bool {
        let mut cases = other.run.cases();
        cases.all(|(workload, label, _)| self.run.get(workload, label).is_none())
    }

    fn take(&mut self, mut part: Entry) -> Result<()> {
        self.run.metas.append(&mut part.run.metas);
        let added = self.run.extend(part.run.into_entries());
        added.with_context(|| format!("{} and {} are not one run", self.stem, part.stem))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for each run, in order of date. A capital is a run with uncommitted changes, and `-`
    /// one outside a repository.
    fn line(runs: &str) -> String {
        // a ← b ← c, and a side branch a ← d. Git does not know f.
        let commits = Commits::parse("cccc bbbb\tc\nbbbb aaaa\tb\ndddd aaaa\td\naaaa \ta\n");
        let entry = |letter: char| Entry {
            name: letter.into(),
            stem: String::new(),
            commit: (letter != '-').then(|| letter.to_lowercase().to_string().repeat(4)),
            commit_summary: None,
            is_dirty: letter.is_uppercase(),
            date: 0,
            run: Run::default(),
        };
        let history = History::of_ancestors(runs.chars().map(entry).collect(), &commits);
        history.entries.iter().map(|entry| &*entry.name).collect()
    }

    #[test]
    fn only_the_ancestors_of_the_newest_run_are_kept() {
        for (by_date, kept) in [
            ("cab", "abc"),
            ("cba", "abc"),
            ("acd", "ad"),
            ("adb", "ab"),
            ("dca", "ac"),
            ("bdb", "bb"),
            ("afc", "ac"),
            ("acf", "acf"),
            ("-a-c", "-a-c"),
            ("aAb", "ab"),
            ("aAA", "aAA"),
            ("", ""),
        ] {
            assert_eq!(line(by_date), kept, "{by_date}");
        }
    }
}
