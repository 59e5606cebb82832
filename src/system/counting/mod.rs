//! Counts what a C++ program does, line by line, with nothing but its compiler.
//!
//! The program is built with a call at the start of every basic block, and linked with runtime.cpp.
//! That counts the blocks, the bytes that `memcmp`, `memcpy` and the like touch, and the allocations.
//! Neither the processor nor its load changes these counts.

mod boundaries;
mod code_map;
mod counts;
pub mod function_name;
mod trace;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{fmt, fs, io};

use super::build::{self, Project, Recipe, is_makefile};
use super::files::ScratchFolder;
use super::process::{self, Ending, Finished, Limits, Program, Tool};
use boundaries::Boundaries;
use code_map::CodeMap;
pub use code_map::Line;
pub use counts::{Counts, LineCounts};
use trace::Trace;

const RUNTIME: &str = include_str!("runtime.cpp");

/// Each frame must be on the stack for library code to be traced to the line that called it. The
/// checked variants of `memcpy` and `printf`, which some systems use by default, are not counted.
const FLAGS: [&str; 7] = [
    "-O2",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-fno-lto",
    "-fno-sanitize=all",
    "-U_FORTIFY_SOURCE",
    "-w",
];
/// GCC would inline a recursive function into itself, which spreads its count over many blocks.
const GCC_FLAGS: [&str; 4] = [
    "-g",
    "-fsanitize-coverage=trace-pc",
    "--param=max-inline-recursive-depth=0",
    "--param=max-inline-recursive-depth-auto=0",
];
/// Clang would leave out the blocks whose count follows from others, and link a runtime of its own.
const CLANG_FLAGS: [&str; 3] = [
    "-g",
    "-fsanitize-coverage=bb,no-prune,trace-pc",
    "-fno-sanitize-link-runtime",
];

/// A program that counts its own work.
pub struct CountingBuild {
    program: Program,
    code: CodeMap,
    /// Found when commands are first counted.
    boundaries: OnceLock<Option<Boundaries>>,
    /// It holds the files that it needs.
    _project: Project,
}

impl fmt::Debug for CountingBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program.fmt(f)
    }
}

/// What one run did.
pub struct Counted {
    /// From its start to its exit.
    pub whole: Counts,
    /// Empty unless they were [asked for](CountingBuild::count_commands).
    pub commands: Vec<Counts>,
    /// The bytes that each line allocated, and that were never freed.
    pub leaks: Vec<(Line, u64)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] process::Error),
    /// It crashed, passed one of its [`Limits`], or exited with another code than 0.
    #[error("it did not end well")]
    Ended(Box<Finished>),
    #[error("it left no counts, as when it ends with `_exit`")]
    NoCounts,
    #[error("its counts do not show where each command starts")]
    NoBoundaries,
}

impl CountingBuild {
    /// Builds the folder or the C++ file `source` with optimisation, in a scratch folder.
    pub fn new(source: &Path, recipe: &Recipe) -> Result<CountingBuild, build::Error> {
        let trouble = |error: io::Error| build::Error::Trouble(error.to_string());
        // A confined compiler and program can read only the project's folder.
        let project = Project::copy_of(source)?;
        let compiler = compiler_for(&project, recipe)?;
        let runtime = project.folder().join(".counting");
        fs::create_dir_all(&runtime).map_err(trouble)?;
        let object = compile_runtime(&compiler, &runtime)?;
        let own_flags = match is_clang(&compiler)? {
            true => &CLANG_FLAGS[..],
            false => &GCC_FLAGS[..],
        };
        let mut recipe = recipe.clone();
        recipe.compiler = Some(compiler);
        (recipe.compiler_flags).extend(FLAGS.iter().chain(own_flags).map(OsString::from));
        (recipe.linker_flags).extend([object.into(), "-ldl".into(), "-pthread".into()]);
        let built = project.build(&recipe)?;
        let code = (built.binary.as_deref())
            .and_then(|binary| CodeMap::read(binary, project.folder()))
            .ok_or_else(|| {
                build::Error::NoSource(
                    "The build made no C or C++ executable with line numbers.".into(),
                )
            })?;
        let users_code = runtime.join("users-code");
        fs::write(&users_code, code.users_bytes()).map_err(trouble)?;
        let program = (built.program)
            .env("NOUGHTS_USERS_CODE", users_code)
            .env("NOUGHTS_CODE_START", code.start().to_string())
            .env("NOUGHTS_CODE_SIZE", code.size().to_string());
        Ok(CountingBuild {
            program,
            code,
            boundaries: OnceLock::new(),
            _project: project,
        })
    }

    /// Counts a run on any input.
    pub fn count(&self, input: &str, limits: Limits) -> Result<Counted, Error> {
        let trace = run(&self.program, input, limits)?;
        Ok(self.counted(&trace, Vec::new()))
    }

    /// Counts a run on an HW8 script, and each of its `commands`, which are one line each.
    pub fn count_commands(&self, commands: &[String], limits: Limits) -> Result<Counted, Error> {
        let boundaries = match self.boundaries.get() {
            Some(known) => known,
            None => {
                let found = Boundaries::find(&self.program, limits)?;
                self.boundaries.get_or_init(|| found)
            }
        };
        let boundaries = boundaries.ok_or(Error::NoBoundaries)?;
        let program = boundaries.given_to(&self.program, commands.len());
        let trace = run(&program, &commands.concat(), limits)?;
        let stretches = (boundaries.commands(&trace, commands.len())).ok_or(Error::NoBoundaries)?;
        let each = stretches.iter().map(|own| Counts::of(own, &self.code));
        Ok(self.counted(&trace, each.collect()))
    }

    fn counted(&self, trace: &Trace, commands: Vec<Counts>) -> Counted {
        Counted {
            whole: Counts::of(&trace.whole(), &self.code),
            commands,
            leaks: counts::leaks(trace, &self.code),
        }
    }
}

fn run(program: &Program, input: &str, limits: Limits) -> Result<Trace, Error> {
    let folder = ScratchFolder::new().map_err(process::Error::from)?;
    let file = folder.path().join("trace");
    let program = program
        .clone()
        .env("NOUGHTS_TRACE", &file)
        .writing_in(folder.path());
    let finished = process::run(&program, input.as_bytes(), limits)?;
    if finished.ending != Ending::Exited(0) {
        return Err(Error::Ended(Box::new(finished)));
    }
    Trace::parse(&fs::read_to_string(file).unwrap_or_default())
}

/// The flags differ between compilers, so one is chosen for the whole build.
fn compiler_for(project: &Project, recipe: &Recipe) -> Result<Program, build::Error> {
    let makefiles = project.files().iter().filter(|file| is_makefile(file));
    let texts = makefiles.filter_map(|file| fs::read_to_string(project.folder().join(file)).ok());
    let names_clang = texts
        .chain(recipe.command.clone())
        .any(|text| text.contains("clang++"));
    let clang =
        Some(Program::new("", "clang++")).filter(|own| names_clang && own.locate().is_some());
    (recipe.compiler.clone().or(clang)).map_or_else(|| Ok(Tool::CXX.find()?), Ok)
}

/// Gives what the compiler printed.
fn call_compiler(command: &Program) -> Result<String, build::Error> {
    let limits = Limits {
        time: Duration::from_secs(600),
        output_bytes: 1 << 20,
        memory_bytes: u64::MAX,
    };
    let finished = process::run(command, &[], limits)?;
    if finished.ending != Ending::Exited(0) {
        return Err(build::Error::Trouble(format!(
            "`{}` failed:\n{}",
            command.command_line(),
            finished.stderr_excerpt(10)
        )));
    }
    Ok(String::from_utf8_lossy(&finished.stdout).into_owned())
}

/// On macOS, `g++` is Clang too.
fn is_clang(compiler: &Program) -> Result<bool, build::Error> {
    Ok(call_compiler(&compiler.clone().arg("--version"))?.contains("clang"))
}

/// Without built-in functions, since the compiler could turn a loop of `memcmp` into a call of itself.
fn compile_runtime(compiler: &Program, folder: &Path) -> Result<PathBuf, build::Error> {
    let source = folder.join("runtime.cpp");
    let object = folder.join("runtime.o");
    fs::write(&source, RUNTIME).map_err(|error| build::Error::Trouble(error.to_string()))?;
    let command = (compiler.clone().args(FLAGS))
        .args([
            "-std=gnu++14",
            "-fno-builtin",
            "-fno-exceptions",
            "-fPIE",
            "-c",
        ])
        .args([&source, Path::new("-o"), &object]);
    call_compiler(&command)?;
    Ok(object)
}
