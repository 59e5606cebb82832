//! The dense engine through the command line, and the 5×5 tables that it produced.

#[path = "../common/mod.rs"]
mod common;

use std::fs;

use common::{data, noughts, ran};

fn lines(path: &str) -> Vec<String> {
    let text = fs::read_to_string(data(path)).unwrap();
    text.lines().map(str::to_owned).collect()
}

#[test]
fn the_committed_5x5_tables_hold_every_5x5_row_of_the_truth() {
    for verb in ["sweep", "solve"] {
        let mut results = lines(&format!("results/{verb}-5x5.csv"));
        results.extend(lines(&format!("results/{verb}-5x5-merged.csv")));
        let mut truth = lines(&format!("truth/{verb}.csv"));
        truth.retain(|row| row.starts_with("5,5,"));
        assert!(truth.len() >= 52);
        for row in truth {
            assert!(results.contains(&row), "{verb}: {row}");
        }
    }
}

#[test]
fn moves_are_valued_on_a_board_far_too_large_to_solve() {
    // x holds three of the top row, with the fourth square free; o threatens the bottom row.
    let position = "xxx.oo/ooxx../xxoo../ooxx../xxo.../.ooo.x";
    let args = ["solve", "6:4", "--engine", "dense", "--from", position];
    let solved = ran(noughts().args(args));
    assert_eq!(solved.code, Some(0), "{}", solved.stderr);
    assert!(
        solved.stdout.contains("\"(0,3)\",win,\n"),
        "{}",
        solved.stdout
    );
    assert!(
        solved.stdout.contains("\"(1,5)\",loss,\n"),
        "{}",
        solved.stdout
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_an_error() {
    let limited = "ulimit -d 1000000 && exec \"$0\" sweep 2x13 -j 1 --max-memory 100GB";
    let args = ["-c", limited, env!("CARGO_BIN_EXE_noughts")];
    let refused = ran(assert_cmd::Command::new("sh").args(args));
    assert_eq!(refused.code, Some(2), "{}", refused.stderr);
    assert!(
        refused.stderr.contains("the system would not give it"),
        "{}",
        refused.stderr
    );
}
