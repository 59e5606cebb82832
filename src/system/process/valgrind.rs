//! Running a program under one of Valgrind's tools, and the peak of its heap from Massif.
//!
//! Valgrind follows every process of a program, and each writes its own file. What a process did
//! before an `exec` is not seen, which leaves out little but a wrapper's own work.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Ending, Error, Finished, Limits, MissingTool, Program, Stdin, Tool, run_with};
use crate::system::files::ScratchFolder;

/// Options from `.valgrindrc` or `VALGRIND_OPTS` could change a count. Threads take turns in a fixed
/// order, and the debugger's pipes and the table of inlined calls only take time.
const COMMON: [&str; 4] = [
    "--command-line-only=yes",
    "--fair-sched=try",
    "--vgdb=no",
    "--read-inline-info=no",
];

pub struct Valgrind {
    program: Program,
    /// Whether each run has the folder of Valgrind's files as its working folder.
    is_isolated: bool,
}

/// Why Valgrind cannot do its work, which is no fault of the program's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "Valgrind does not know one of the program's instructions; build it without -march=native"
    )]
    UnknownInstruction,
    #[error("this Valgrind cannot read the program's debug information; build it with -gdwarf-4")]
    DebugInformation,
    #[error("Valgrind cannot start on this machine; run `valgrind true` to see why")]
    CannotStart,
    #[error("Valgrind cannot see the heap of a static executable; build it without -static")]
    StaticExecutable,
    #[error("Valgrind did not run to its end")]
    Unfinished,
}

/// What Valgrind's log says when it meets an obstacle. "Unrecognised instruction" would not do, since it
/// says that of a deliberate trap too.
const OBSTACLES: [(&str, Obstacle); 3] = [
    ("unhandled instruction", Obstacle::UnknownInstruction),
    (
        "Possibly corrupted debuginfo file",
        Obstacle::DebugInformation,
    ),
    ("Fatal error at startup", Obstacle::CannotStart),
];

#[derive(Debug)]
pub struct Heap {
    /// Its times and its resident memory are Valgrind's.
    pub finished: Finished,
    /// Absent if the run was cut short, or if Valgrind could not see the heap.
    pub peak_bytes: Option<u64>,
    pub obstacle: Option<Obstacle>,
}

/// What the processes of one run wrote.
pub(super) struct Profiles {
    pub finished: Finished,
    folder: ScratchFolder,
}

impl Valgrind {
    pub fn find() -> Result<Self, MissingTool> {
        Ok(Self {
            program: Tool::VALGRIND.find()?,
            is_isolated: false,
        })
    }

    /// For a stranger's program, whose paths must be absolute. It runs in an empty folder, the only one
    /// in which a wrapper must let Valgrind write. What it starts, as by `system("clear")`, is not followed.
    pub fn isolated(self) -> Self {
        Self {
            is_isolated: true,
            ..self
        }
    }

    /// The most bytes that one of the program's processes had from `malloc` and `new` at one time.
    pub fn massif(&self, program: &Program, input: &[u8], limits: Limits) -> Result<Heap, Error> {
        // Massif looks for a peak only when a block is freed; the tree at exit has the one that is
        // never followed by a free. Time in bytes spares it the counting of instructions. Valgrind 3.27
        // takes no fewer than two callers.
        let options = [
            "--tool=massif",
            "--peak-inaccuracy=0",
            "--heap-admin=0",
            "--time-unit=B",
            "--depth=1",
            "--num-callers=2",
            "--xtree-memory=allocs",
            "--verbose",
        ];
        // Python would otherwise keep its objects in mapped memory of its own.
        let program = program.clone().env("PYTHONMALLOC", "malloc");
        let files = ["massif-out", "xtree-memory"];
        let profiles = self.profile(&program, Stdin::File(input), limits, &options, &files)?;
        let mut peaks = Vec::new();
        for process in profiles.processes("massif-out")? {
            let [snapshots, at_exit] = files.map(|kind| profiles.text(kind, &process));
            let peak =
                (numbers(&snapshots, "mem_heap_B=").chain(numbers(&at_exit, "totals:"))).max();
            // A static executable does not load Massif's `malloc`, and so seems to have no heap.
            let is_seen = || profiles.text("log", &process).contains("vgpreload_massif");
            peaks.push(peak.filter(|&peak| peak > 0 || is_seen()));
        }
        let peaks: Option<Vec<u64>> = peaks.into_iter().collect();
        let peak = peaks.and_then(|peaks| peaks.into_iter().max());
        Ok(Heap {
            peak_bytes: peak.filter(|_| matches!(profiles.finished.ending, Ending::Exited(_))),
            obstacle: profiles.obstacle()?,
            finished: profiles.finished,
        })
    }

    /// Runs with `--KIND-file` set for the log and each of `files`.
    pub(super) fn profile(
        &self,
        program: &Program,
        input: Stdin,
        limits: Limits,
        options: &[&str],
        files: &[&str],
    ) -> Result<Profiles, Error> {
        program.ensure_found()?;
        let folder = ScratchFolder::new()?;
        // Through a variable, since a `%` in the path itself would be expanded.
        let place = if self.is_isolated {
            "."
        } else {
            "%q{NOUGHTS_PROFILES}"
        };
        let file_option = |kind: &&str| format!("--{kind}-file={place}/{kind}.%p");
        let files = files.iter().chain(&["log"]).map(file_option);
        let valgrind = (self.program.clone().args(options).args(COMMON).args(files))
            .args((!self.is_isolated).then_some("--trace-children=yes"))
            .env("NOUGHTS_PROFILES", folder.path())
            // Seeds that would otherwise be chosen again for each run.
            .env("PYTHONHASHSEED", "0")
            .env("PERL_HASH_SEED", "0")
            // Symbols are of no use here, and would be fetched over the network.
            .env("DEBUGINFOD_URLS", "");
        let mut program = (program.clone().wrapped_in(&valgrind)).writing_in(folder.path());
        if self.is_isolated {
            program = program.env("TMPDIR", ".").in_folder(folder.path());
        }
        let finished = run_with(&program, input, limits)?;
        ensure_room(folder.path()).map_err(|cause| {
            let place = std::env::temp_dir();
            io::Error::other(format!(
                "Valgrind cannot write in {}: {cause}",
                place.display()
            ))
        })?;
        Ok(Profiles { finished, folder })
    }
}

impl Profiles {
    /// What follows `KIND.` in the names of the files.
    fn processes(&self, kind: &str) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(self.folder.path())?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let process = |name: String| Some(name.strip_prefix(kind)?.strip_prefix('.')?.to_owned());
        Ok(names.filter_map(process).collect())
    }

    /// Empty if the process wrote no such file.
    fn text(&self, kind: &str, process: &str) -> String {
        let bytes = fs::read(self.folder.path().join(format!("{kind}.{process}")));
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    pub fn texts(&self, kind: &str) -> io::Result<Vec<String>> {
        let processes = self.processes(kind)?;
        Ok(processes
            .iter()
            .map(|process| self.text(kind, process))
            .collect())
    }

    /// A program may try an instruction, and do without it, so a run that ends well has none.
    pub fn obstacle(&self) -> io::Result<Option<Obstacle>> {
        let log = self.texts("log")?.concat();
        let met = OBSTACLES.iter().find(|(words, _)| log.contains(words));
        Ok(met
            .filter(|_| self.finished.ending != Ending::Exited(0))
            .map(|&(_, obstacle)| obstacle))
    }
}

/// Valgrind does not say when a full disk or a limit cut one of its files short. Such a file cannot
/// take another block of empty lines.
fn ensure_room(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file()
            && let Ok(mut file) = fs::File::options().append(true).open(entry.path())
        {
            file.write_all(&[b'\n'; 4096])?;
        }
    }
    Ok(())
}

/// The first number after `name`, in each line that starts with it.
fn numbers<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = u64> {
    let rests = text.lines().filter_map(move |line| line.strip_prefix(name));
    rests.filter_map(|rest| rest.split_whitespace().next()?.parse().ok())
}
