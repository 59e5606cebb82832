//! Ways to give the program an input, and to read what it left behind.

use std::collections::BTreeMap;

pub use crate::common::scratch::Scratch;
use crate::common::{Ran, noughts, ran};

/// A Sheet 10 game that O wins.
pub const O_WINS: &str = "3 3 3\n0 0\n1 0\n0 1\n1 1\n0 2\n";

impl Scratch {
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
