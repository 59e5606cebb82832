//! Reads a git repository through the `git` program. Nothing here writes to the repository.

mod base;
mod commits;
mod export;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};

pub use base::Base;
pub use commits::Commits;

/// A working tree, by its top folder.
pub struct Repository {
    top: PathBuf,
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn around(folder: &Path) -> Result<Repository> {
        let top = text(git_in(folder).args(["rev-parse", "--show-toplevel"]))?;
        Ok(Repository {
            top: Path::new(&top).canonicalize()?,
        })
    }

    /// `path` as seen from the top folder.
    pub fn relative(&self, path: &Path) -> Result<PathBuf> {
        Ok(path.canonicalize()?.strip_prefix(&self.top)?.to_owned())
    }

    /// Whether the clone lacks older commits.
    pub fn is_shallow(&self) -> bool {
        let answer = self.ask(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer == "true")
    }

    /// The commit that is checked out, and whether a tracked file differs from it.
    pub fn head(&self) -> Result<(String, bool)> {
        let commit = self.ask(&["rev-parse", "--verify", "HEAD"])?;
        let changes = self.ask(&["status", "--porcelain", "--untracked-files=no"])?;
        Ok((commit, !changes.is_empty()))
    }

    fn git(&self) -> Command {
        git_in(&self.top)
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        text(self.git().args(arguments))
    }
}

fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // Without the first option, even `git status` writes the index.
    git.args(["--no-optional-locks", "--literal-pathspecs", "-C"])
        .arg(folder)
        .stdin(Stdio::null());
    git
}

/// What `git` prints. Its complaint is the error.
fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot start git")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git says: {}", complaint.trim());
    Ok(output.stdout)
}

fn text(git: &mut Command) -> Result<String> {
    let printed = output(git)?;
    let printed = String::from_utf8_lossy(&printed);
    Ok(printed.trim_end_matches('\n').to_owned())
}
