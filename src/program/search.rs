//! Finding programs: one by its name, or many by a pattern.

use std::env;
use std::io;
use std::path::{Path, PathBuf};

use super::{Error, Program};

impl Program {
    /// Catches a mistyped command before it fails on every input.
    pub fn ensure_found(&self) -> Result<(), Error> {
        let path = Path::new(&self.executable);
        let is_bare = path.components().count() == 1;
        let on_path = || {
            env::var_os("PATH").is_none_or(|folders| {
                env::split_paths(&folders).any(|folder| folder.join(path).is_file())
            })
        };
        let cause = match (is_bare, path.is_file()) {
            (false, true) => return Ok(()),
            (true, _) if on_path() => return Ok(()),
            (true, true) => format!(
                "it is not in PATH; write ./{} for the file in this folder",
                path.display()
            ),
            _ => "there is no such program".to_owned(),
        };
        Err(Error::Start {
            executable: path.display().to_string(),
            cause: io::Error::other(cause),
        })
    }
}

/// The files that match `pattern`, in natural order, each labelled by the part of its path that varies.
pub fn matching(pattern: &str) -> Result<Vec<Program>, glob::PatternError> {
    let options = glob::MatchOptions {
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let paths = glob::glob_with(pattern, options)?
        .flatten()
        .filter(|path| !path.is_dir());
    // The pattern's first and last parts without a wildcard are the same in every path.
    let is_fixed = |part: &&str| !part.contains(['*', '?', '[']);
    let parts = named_parts(Path::new(pattern));
    let leading = parts
        .iter()
        .map(String::as_str)
        .take_while(is_fixed)
        .count();
    let trailing = parts
        .iter()
        .rev()
        .map(String::as_str)
        .take_while(is_fixed)
        .count();
    let program = |path: PathBuf| {
        let parts = named_parts(&path);
        let varying = parts
            .get(leading..parts.len().saturating_sub(trailing))
            .filter(|parts| !parts.is_empty());
        Program {
            label: varying.map_or_else(|| path.display().to_string(), |parts| parts.join("/")),
            executable: Path::new(".").join(path).into_os_string(),
            arguments: Vec::new(),
        }
    };
    let mut programs: Vec<Program> = paths.map(program).collect();
    programs.sort_by(|a, b| natord::compare(&a.label, &b.label));
    Ok(programs)
}

fn named_parts(path: &Path) -> Vec<String> {
    path.iter()
        .filter(|part| *part != ".")
        .map(|part| part.to_string_lossy().into_owned())
        .collect()
}
