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

use common::scratch::Scratch;
use csv_text::Csv;

impl Scratch {
    /// The CSV that a successful command prints.
    #[track_caller]
    fn csv(&self, line: &str) -> Csv {
        Csv::parse(&self.expect(line, 0).stdout)
    }
}
