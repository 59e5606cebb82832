//! A hash of everything that a grade depends on: the files, the cases, the tools and this program.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use super::Grading;
use crate::system::build::is_makefile;
use crate::system::files::Checksum;
use crate::system::process::{self, BUILD_VARIABLES, Isolation, Program, Tool};

/// The programs that a build may use without naming them.
const USUAL_TOOLS: &str = "cc c++ gcc g++ as ld make valgrind";

impl Grading<'_> {
    pub(super) fn key(&self, checksum: Checksum) -> u64 {
        let mut hash = DefaultHasher::new();
        checksum.hash(&mut hash);
        self.grader
            .shared_key
            .get_or_init(|| self.shared_key())
            .hash(&mut hash);
        for file in self.project.files() {
            if file.ends_with("Cargo.toml") {
                self.hash_tool(Tool::CARGO, &mut hash);
            } else if is_makefile(file) {
                let text = fs::read(self.project.folder().join(file)).unwrap_or_default();
                hash_programs_in(&String::from_utf8_lossy(&text), &mut hash);
            }
        }
        hash.finish()
    }

    fn shared_key(&self) -> u64 {
        let grader = self.grader;
        let mut hash = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), Checksum::of_this_program()).hash(&mut hash);
        serde_json::to_string(grader.rubric).ok().hash(&mut hash);
        format!("{:?}", grader.judge.words).hash(&mut hash);
        for (item, cases) in grader.cases.by_item.iter().enumerate() {
            for case in cases {
                (item, &case.question.stdin, case.is_hidden).hash(&mut hash);
            }
        }
        let wrapper = match &grader.isolation {
            Isolation::Wrapped(wrapper) => Some(wrapper.command_line()),
            _ => None,
        };
        // A confined program can read only the tools in PATH.
        (grader.isolation == Isolation::Confined)
            .then(|| env::var_os("PATH"))
            .hash(&mut hash);
        let commands = [&grader.rubric.build, &grader.rubric.run, &wrapper];
        for text in commands
            .into_iter()
            .chain(&BUILD_VARIABLES.map(|name| env::var(name).ok()))
        {
            text.hash(&mut hash);
            hash_programs_in(text.as_deref().unwrap_or_default(), &mut hash);
        }
        hash_programs_in(USUAL_TOOLS, &mut hash);
        self.hash_tool(Tool::CXX, &mut hash);
        self.hash_tool(Tool::VALGRIND, &mut hash);
        hash.finish()
    }

    /// The file on PATH may only start the real tool, as ccache and rustup do, so the tool is asked too.
    fn hash_tool(&self, tool: Tool, hash: &mut DefaultHasher) {
        let version = tool.find().ok().and_then(|program| {
            let asked = program
                .arg("--version")
                .env("LC_ALL", "C")
                .isolated(&self.grader.isolation, self.project.folder())
                .in_folder(self.project.folder());
            let limits = self.limits(self.grader.rubric.build_timeout);
            process::run(&asked, &[], limits).ok()
        });
        version.map(|finished| finished.stdout).hash(hash);
    }
}

/// Adds the size and the date of each program or file that a word of `text` names, on PATH or by a full path.
fn hash_programs_in(text: &str, hash: &mut DefaultHasher) {
    let words = text.split(|c: char| c.is_whitespace() || "=;&|@()'\"`".contains(c));
    let is_outside = |word: &&str| !word.contains('/') || Path::new(word).is_absolute();
    for word in BTreeSet::from_iter(words.filter(is_outside)) {
        let about = Program::new("", word)
            .locate()
            .and_then(|file| file.metadata().ok());
        if let Some(about) = about.filter(fs::Metadata::is_file) {
            (word, about.len(), about.modified().ok()).hash(hash);
        }
    }
}
