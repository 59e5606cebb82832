//! Keeps each submission's grade between runs.
//!
//! Each has its own file, written as soon as it is judged, so a killed run loses little and shards can
//! share the folder. The first line of a file is a checksum, and the rest is JSON.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use super::{Grade, Submission};
use crate::system::files::{Checksum, write_atomically};

pub struct Store {
    folder: PathBuf,
    /// The first failure to write. It costs only time in the next run.
    pub error: OnceLock<io::Error>,
}

impl Store {
    pub fn within(out: &Path) -> Self {
        Self {
            folder: out.join(".store"),
            error: OnceLock::new(),
        }
    }

    fn file(&self, submission: &Submission) -> PathBuf {
        self.folder.join(format!("{}.grade", submission.file_stem))
    }

    /// The grade that was saved with this key. A damaged file is the same as none.
    pub(super) fn load(&self, submission: &Submission, key: u64) -> Option<Grade> {
        let text = fs::read_to_string(self.file(submission)).ok()?;
        let (sum, json) = text.split_once('\n')?;
        let grade = (sum == checksum(key, json)).then(|| serde_json::from_str(json).ok())?;
        grade.map(|grade| Grade {
            is_stored: true,
            ..grade
        })
    }

    /// A grade that the machine has decided is not kept, and takes the old one with it.
    pub(super) fn save(&self, submission: &Submission, key: u64, grade: &Grade) {
        let file = self.file(submission);
        if grade.depends_on_machine {
            let _ = fs::remove_file(file);
            return;
        }
        let json = serde_json::to_string(grade).map_err(io::Error::from);
        let write =
            |json: String| write_atomically(&file, format!("{}\n{json}", checksum(key, &json)));
        if let Err(error) = json.and_then(write) {
            self.error.get_or_init(|| error);
        }
    }
}

fn checksum(key: u64, json: &str) -> String {
    Checksum::of([&key.to_le_bytes(), json.as_bytes()]).to_string()
}
