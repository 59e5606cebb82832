//! Somebody else's program, and timing a plan on it.
//!
//! A program that reads a command only after it has run the one before gets its input in parts, and
//! so each command has a time of its own. For any other, that time is the difference of two runs.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::plan::Plan;
use super::record::{Profile, Scope, Unit};
use super::stop::{Cause, Stop};
use super::timing::Timing;
use crate::script::hw8::Command;
use crate::system::build::{self, Project, Recipe};
use crate::system::counting::CountingBuild;
use crate::system::files::{Checksum, is_hidden};
use crate::system::process::{self, Ending, Finished, Limits, Program, Stdin};

/// The time for one case when none is given, since another program may never end.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Prints over three hundred nodes, which is more than a program's output buffer holds.
const PRINTING: &str = "new_board 3 create_graph 4 print_graph\n";
const LEAST_PRINTED_BYTES: usize = 16 << 10;

pub struct UserProgram {
    pub program: Program,
    /// The user's files that it is made of: its source, or its executable and each argument that is
    /// a file.
    pub files: Vec<PathBuf>,
    /// Of those files, and of the text of its other arguments.
    pub hash: Checksum,
    /// A program that has one is always counted, since that needs no other tool.
    pub counting: Option<CountingBuild>,
    /// It holds the executable, if that was built here.
    _project: Option<Project>,
    /// Found out when it is first needed.
    reads_line_by_line: OnceLock<bool>,
}

/// What a program's counted run shows.
pub struct Counted {
    pub unit: Unit,
    /// Whether a single command could only be counted as the difference of two runs.
    pub is_difference: bool,
    pub whole: Profile,
    /// Empty unless they were counted apart.
    pub commands: Vec<Profile>,
    pub peak_heap_bytes: Option<u64>,
    pub leaked_bytes: Option<u64>,
}

impl UserProgram {
    pub fn new(program: Program, counting: Option<CountingBuild>) -> UserProgram {
        let files = program.files();
        let arguments = program.words().skip(1);
        let others = arguments.filter(|word| !Path::new(word).is_file());
        let contents = files.iter().filter_map(|file| hash_text(file));
        UserProgram {
            hash: Checksum::of(contents.chain(others.map(|word| format!("{word:?}")))),
            program,
            files,
            counting,
            _project: None,
            reads_line_by_line: OnceLock::new(),
        }
    }

    /// Builds the folder or the C++ file at `path` twice, both times with optimisation: to be timed,
    /// and to be counted, unless it is in neither C++ nor C.
    pub fn build(label: &str, path: &Path, recipe: &Recipe) -> Result<UserProgram, build::Error> {
        let project = Project::copy_of(path)?;
        let has_cpp = project.files().iter().any(|file| build::is_source(file));
        let mut optimised = recipe.clone();
        optimised.compiler_flags.push("-O2".into());
        // Threads of our own, since these two only wait for the compiler.
        let (built, counting) = std::thread::scope(|scope| {
            let counting = has_cpp.then(|| scope.spawn(|| CountingBuild::new(path, recipe)));
            let built = project.build(&optimised);
            (built, counting.and_then(|thread| thread.join().ok()))
        });
        let mut program = built?.program;
        program.label = label.to_owned();
        let counting = match counting.transpose() {
            Err(build::Error::NoSource(_) | build::Error::Failed(_)) => None,
            result => result?,
        };
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
        let mut names = project.files().to_vec();
        names.retain(|name| is_part_of_program(name));
        names.sort();
        let hash_of_copy = |name| hash_text(&project.folder().join(name));
        Ok(UserProgram {
            program,
            files: names.iter().map(|name| folder.join(name)).collect(),
            hash: Checksum::of(names.iter().filter_map(hash_of_copy)),
            counting,
            _project: Some(project),
            reads_line_by_line: OnceLock::new(),
        })
    }

    /// A program is told its threads in the variables that rayon and OpenMP read.
    pub fn on_threads(&self, threads: Option<u64>) -> Program {
        let program = self.program.clone();
        match threads {
            Some(threads) => program
                .env("RAYON_NUM_THREADS", threads.to_string())
                .env("OMP_NUM_THREADS", threads.to_string()),
            None => program,
        }
    }

    /// What its figures for the plan will cover, if it can have any.
    pub fn scope(&self, plan: &Plan, limits: Limits) -> Result<Scope, Stop> {
        if plan.is_one_piece() || self.reads_line_by_line(limits) {
            return Ok(Scope::Command);
        }
        // Both runs would free the graph when they end, which is all that `new_board` does.
        let only_frees = matches!(plan.measured(), [Command::NewBoard(_)]);
        if plan.is_trial() && (self.counting.is_some() || !only_frees) {
            return Ok(Scope::Difference);
        }
        Err(Stop::skipped(
            "this needs a program that runs each command before it reads the next",
        ))
    }

    /// Whether it prints a graph before it reads on.
    fn reads_line_by_line(&self, limits: Limits) -> bool {
        *self.reads_line_by_line.get_or_init(|| {
            let parts = with_gaps("", &[PRINTING.into()]);
            let run = process::run_with(&self.program, Stdin::Parts(&parts), limits);
            run.is_ok_and(|finished| {
                let printed = finished.stdout.len();
                let last_read = finished.marks.get(parts.len());
                printed >= LEAST_PRINTED_BYTES
                    && last_read.is_some_and(|mark| mark.stdout_bytes > printed / 2)
            })
        })
    }
}

fn hash_text(file: &Path) -> Option<String> {
    Some(Checksum::of_file(file).ok()?.to_string())
}

/// Inputs and results often lie beside the source, and change while the program does not.
fn is_part_of_program(file: &Path) -> bool {
    const OTHERS: [&str; 10] = [
        "csv", "json", "html", "svg", "tex", "md", "txt", "in", "out", "xml",
    ];
    let ending = file.extension().unwrap_or_default();
    !is_hidden(file) && !OTHERS.iter().any(|other| ending == *other)
}

/// A timing for each stretch of the plan.
pub fn time(
    program: &Program,
    plan: &Plan,
    scope: Scope,
    limits: Limits,
) -> Result<Vec<Timing>, Stop> {
    let run_whole = |input: String| run(program, Stdin::File(input.as_bytes()), limits);
    if scope == Scope::Difference {
        let setup = run_whole(plan.setup_text())?;
        return Ok(vec![Timing {
            setup_ns: setup.wall.as_nanos() as u64,
            ..of_process(&run_whole(plan.text())?)
        }]);
    }
    if plan.is_one_piece() {
        return Ok(vec![of_process(&run_whole(plan.text())?)]);
    }
    let commands = plan.measured_lines();
    let parts = with_gaps(&plan.setup_text(), &commands);
    let finished = run(program, Stdin::Parts(&parts), limits)?;
    // A program may exit before it has read all its input.
    let time_at = |part: usize| (finished.marks.get(part)).map_or(finished.wall, |mark| mark.time);
    let rest = match commands.len() {
        1 => of_process(&finished),
        _ => Timing::default(),
    };
    let timing = |part: usize| Timing {
        time_ns: time_at(part + 2).saturating_sub(time_at(part)).as_nanos() as u64,
        ..rest
    };
    let first = parts.len() - 2 * commands.len();
    Ok((first..parts.len()).step_by(2).map(timing).collect())
}

/// The set-up and each command, with a space after each. A program that takes a space has finished
/// what came before it, and then waits, so the next command cannot start before its time is noted.
fn with_gaps(setup: &str, commands: &[String]) -> Vec<String> {
    let parts = std::iter::once(setup).chain(commands.iter().map(String::as_str));
    let parts = parts.flat_map(|part| [part.to_owned(), " ".to_owned()]);
    parts.filter(|part| !part.is_empty()).collect()
}

fn run(program: &Program, input: Stdin, limits: Limits) -> Result<Finished, Stop> {
    let finished = process::run_with(program, input, limits).map_err(cannot_run)?;
    ended_well(&finished).map(|()| finished)
}

fn of_process(finished: &Finished) -> Timing {
    Timing {
        time_ns: finished.wall.as_nanos() as u64,
        setup_ns: 0,
        cpu_ns: Some(finished.cpu.as_nanos() as u64),
        peak_rss_bytes: Some(finished.peak_rss_bytes),
    }
}

pub fn limits(time: Duration, memory: u64) -> Limits {
    Limits {
        time,
        output_bytes: memory / 4,
        memory_bytes: memory / 2,
    }
}

pub fn cannot_run(error: process::Error) -> Stop {
    Stop::caused_by(Cause::Machine, error)
}

pub fn ended_well(finished: &Finished) -> Result<(), Stop> {
    let why = match (finished.crash(), finished.ending) {
        (Some(crash), _) => format!("it crashed: {crash}"),
        (_, Ending::Exited(0)) => return Ok(()),
        (_, Ending::TimedOut) => return Err(Stop::out_of_time()),
        (_, Ending::Exited(code)) => format!("it exited with code {code}"),
        (_, Ending::Killed(signal)) => format!("it crashed: {signal}"),
        (_, Ending::TooMuchOutput) => "it printed over a quarter of --max-memory".into(),
        (_, Ending::TooMuchMemory) => "it held over half of --max-memory".into(),
    };
    Err(Stop::failed(why))
}
