//! `bench`, `compare`, `report` and `analyze`, run as a user runs them. Nothing here depends on how
//! long anything takes.

mod analyze;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod csv_text;
mod programs;
mod report;

use std::fs;
use std::path::PathBuf;

use common::{Ran, noughts, ran};
use csv_text::Csv;
use tempfile::TempDir;

/// A scratch folder in which commands run.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `noughts` with the shell words of `line`, and expects it to exit with `code`.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> Ran {
        let ran = ran(noughts()
            .current_dir(&self.0)
            .args(shell_words::split(line).unwrap()));
        assert_eq!(ran.code, Some(code), "noughts {line}\n{}", ran.stderr);
        ran
    }

    /// The CSV that a successful command prints.
    #[track_caller]
    fn csv(&self, line: &str) -> Csv {
        Csv::parse(&self.run(line, 0).stdout)
    }
}
