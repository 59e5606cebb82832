//! What the integration tests share: the program, a folder to run it in, and the project's data.

// Each test binary uses its own part of this.
#![allow(dead_code)]

pub mod scratch;

use std::path::{Path, PathBuf};

use assert_cmd::Command;

/// The program under test.
pub fn noughts() -> Command {
    Command::new(env!("CARGO_BIN_EXE_noughts"))
}

/// A path below the project's data folder.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("data")
        .join(path)
}

/// How a run ended and what it printed.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().expect("the program starts");
    Ran {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
