//! A folder to run the program in, and ways to read what it left there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::{Ran, noughts, ran};

/// A Sheet 10 game that O wins.
pub const O_WINS: &str = "3 3 3\n0 0\n1 0\n0 1\n1 1\n0 2\n";

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.path(name);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// The files below a folder, hidden ones included, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    /// Runs the program here, with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        ran(noughts()
            .current_dir(self.path(""))
            .args(arguments.split_whitespace()))
    }

    /// The rows of a summary.csv, by column name.
    pub fn summary(&self, folder: &str) -> Vec<BTreeMap<String, String>> {
        let mut table = csv::Reader::from_path(self.path(folder).join("summary.csv")).unwrap();
        table.deserialize().map(Result::unwrap).collect()
    }

    /// `INPUT STATUS` for each row of a summary.csv.
    pub fn statuses(&self, folder: &str) -> Vec<String> {
        self.summary(folder)
            .iter()
            .map(|row| format!("{} {}", row["input"], row["status"]))
            .collect()
    }
}

/// Pipes an input to the program.
pub fn piped(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    ran(noughts()
        .args(arguments.split_whitespace())
        .write_stdin(input))
}

/// The lines that have a diagnostic of this severity, in the order they were reported.
pub fn lines_with(severity: &str, diagnostics: &str) -> Vec<u64> {
    let marker = format!(": {severity}: ");
    let headlines = diagnostics.lines().filter(|line| !line.starts_with(' '));
    let places = headlines.filter_map(|line| Some(line.split_once(&marker)?.0));
    places
        .map(|place| place.rsplit(':').next().unwrap().parse().unwrap())
        .collect()
}
