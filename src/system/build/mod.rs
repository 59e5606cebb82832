//! Builds a program from its source files, in a scratch folder.
//!
//! It is built by the [`Recipe`]'s command, by its Makefile or Cargo.toml, or else by the C++ compiler.

mod compiler;
mod copy;
mod failure;
mod product;
mod sources;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::ScratchFolder;
use super::process::{self, Ending, Isolation, Limits, Program, Tool};
pub use copy::{is_binary, is_build_product, starts_as_binary, write_source};
pub use failure::Error;
use sources::unlikeliness;
pub use sources::{Sources, common_folder, is_makefile, is_source, is_spare};

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

/// How to build. The default lets the files decide.
#[derive(Clone)]
pub struct Recipe {
    /// A shell command that builds the program.
    pub command: Option<String>,
    /// The command that runs it. Without one, it is the executable that the build makes.
    pub run: Option<String>,
    /// Takes the place of `CXX`, and of the compiler that a Makefile or `command` names.
    pub compiler: Option<Program>,
    /// For every call of the compiler, also by a Makefile or `command`. They come last, so they win.
    pub compiler_flags: Vec<OsString>,
    /// For the calls that link. A path among them must be absolute.
    pub linker_flags: Vec<OsString>,
    pub time: Duration,
    pub memory_bytes: u64,
    /// For the build, and for the program that it makes.
    pub isolation: Isolation,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            command: None,
            run: None,
            compiler: None,
            compiler_flags: Vec::new(),
            linker_flags: Vec::new(),
            time: Duration::from_secs(600),
            memory_bytes: u64::MAX,
            isolation: Isolation::None,
        }
    }
}

/// A program that was built. It can be run for as long as its [`Project`] lives.
pub struct Built {
    /// Its paths are absolute, and it has no label.
    pub program: Program,
    /// Its file, unless it is a script.
    pub binary: Option<PathBuf>,
    /// The commands that build and run it, for its author.
    pub build_line: Option<String>,
    pub run_line: String,
}

/// The source files of one program, in a scratch folder that is deleted with it.
///
/// Build each copy once, since make would use the objects of an earlier build again.
pub struct Project {
    folder: ScratchFolder,
    /// Relative to the folder.
    files: Vec<PathBuf>,
}

/// What builds a project.
enum Builder<'a> {
    Shell(&'a str),
    Make,
    Cargo,
    Compiler(Sources),
    /// The program is a script.
    Nothing,
}

impl Project {
    /// `files` are in `folder` already.
    pub fn new(folder: ScratchFolder, files: Vec<PathBuf>) -> Self {
        Self { folder, files }
    }

    /// Copies a folder without what earlier builds left in it, or one C++ file with the files that it includes.
    pub fn copy_of(source: &Path) -> Result<Self, Error> {
        let cannot_copy =
            |error| Error::Trouble(format!("cannot copy {}: {error}", source.display()));
        let folder = ScratchFolder::new().map_err(cannot_copy)?;
        let files = copy::sources(source, folder.path()).map_err(cannot_copy)?;
        Ok(Self { folder, files })
    }

    /// A copy for another build. A link that the last build left is not followed, since it could lead to
    /// files that the build itself may not read.
    pub fn fresh_copy(&self) -> Result<Self, Error> {
        let copy = || {
            let folder = ScratchFolder::new()?;
            let top = self.folder().canonicalize()?;
            let is_plain = |file: &PathBuf| {
                file.is_file() && file.canonicalize().is_ok_and(|real| real == *file)
            };
            let files = self
                .files
                .iter()
                .map(|name| top.join(name))
                .filter(is_plain);
            let files = copy::files(&top, &Vec::from_iter(files), folder.path())?;
            Ok(Self { folder, files })
        };
        copy()
            .map_err(|error: io::Error| Error::Trouble(format!("cannot copy the sources: {error}")))
    }

    /// Leaves the build to the compiler alone.
    pub fn without_makefile(mut self) -> Self {
        self.files.retain(|file| !is_makefile(file));
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The files that it had before it was built, relative to its folder.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// `text` without the scratch folder's name, which differs from run to run.
    pub fn relative(&self, text: &str) -> String {
        text.replace(&*self.folder().to_string_lossy(), ".")
    }

    pub fn build(&self, recipe: &Recipe) -> Result<Built, Error> {
        let (folder, builder) = self.builder(recipe)?;
        let folder = self.folder().join(folder);
        let by_tool = |command: Program, line: String| {
            let command = compiler::with_stand_ins(command, recipe, self.folder())?;
            self.run_build(command, line, &folder, recipe)
        };
        let build_line = match builder {
            Builder::Shell(line) => {
                let shell = Program::new("", "sh").args(["-c", line]);
                Some(by_tool(shell, line.to_owned())?)
            }
            Builder::Make => {
                let make = Tool::MAKE.find()?;
                Some(by_tool(make.clone(), make.command_line())?)
            }
            Builder::Cargo => {
                let options = ["build", "--quiet", "--target-dir", "target"];
                let cargo = Tool::CARGO.find()?.args(options);
                Some(self.run_build(cargo.clone(), cargo.command_line(), &folder, recipe)?)
            }
            Builder::Compiler(sources) => Some(self.compile(&sources, &folder, recipe)?),
            Builder::Nothing => None,
        };
        let built = match &recipe.run {
            Some(line) => product::named(line, &folder)?,
            None => product::made(self, &folder)?,
        };
        Ok(Built {
            program: self.isolated(built.program, recipe),
            build_line,
            ..built
        })
    }

    /// What the recipe names is the user's own choice, so a confined program may read it.
    fn isolated(&self, program: Program, recipe: &Recipe) -> Program {
        let flags = recipe.compiler_flags.iter().chain(&recipe.linker_flags);
        let compiler = recipe.compiler.clone().unwrap_or(Program::new("", "c++"));
        let compile = compiler.args(flags).command_line();
        let commands = recipe.command.iter().chain(&recipe.run).chain([&compile]);
        commands.fold(
            program.isolated(&recipe.isolation, self.folder()),
            |program, command| program.reading_what_is_named_in(command),
        )
    }

    /// What builds it, and in which of its folders.
    fn builder<'a>(&self, recipe: &'a Recipe) -> Result<(PathBuf, Builder<'a>), Error> {
        let top = common_folder(&self.files);
        if self.files.is_empty() {
            return Err(Error::NoSource("There is no source file.".into()));
        }
        if let Some(command) = &recipe.command {
            return Ok((top, Builder::Shell(command)));
        }
        let sources = Sources::among(self.folder(), &self.files);
        // A Makefile may be for the tests alone, or for a report.
        let is_above_sources = |folder: &PathBuf| {
            sources
                .as_ref()
                .is_none_or(|sources| sources.has_file_below(folder))
        };
        if let Some(folder) = self.folder_with(is_makefile).filter(is_above_sources) {
            if let Some(sources) = &sources {
                sources.ensure_one_main(Some(&folder))?;
            }
            Ok((folder, Builder::Make))
        } else if let Some(folder) = self
            .folder_with(|file| file.ends_with("Cargo.toml"))
            .filter(is_above_sources)
        {
            Ok((folder, Builder::Cargo))
        } else if let Some(sources) = sources {
            sources.ensure_one_main(None)?;
            Ok((sources.folder.clone(), Builder::Compiler(sources)))
        } else if recipe.run.is_some() {
            Ok((top, Builder::Nothing))
        } else {
            Err(Error::no_source_among(&self.files))
        }
    }

    /// The likeliest folder with such a file.
    fn folder_with(&self, is_wanted: fn(&Path) -> bool) -> Option<PathBuf> {
        let found = self.files.iter().filter(|file| is_wanted(file));
        let likeliest = found.min_by_key(|file| unlikeliness(file))?;
        likeliest.parent().map(Path::to_owned)
    }

    fn compile(&self, sources: &Sources, folder: &Path, recipe: &Recipe) -> Result<String, Error> {
        let command = compiler::command(sources, recipe)?;
        let attempt = |command: Program| {
            let line = command.command_line();
            self.run_build(command, line, folder, recipe)
        };
        match attempt(command.clone()) {
            // A compiler's default can be older than what a student writes.
            Err(failure @ Error::Failed(_)) if !sources.is_c => {
                attempt(command.arg("-std=gnu++20")).map_err(|_| failure)
            }
            built => built,
        }
    }

    /// Gives `line`, which stands for the command in messages, if it succeeds.
    fn run_build(
        &self,
        command: Program,
        line: String,
        folder: &Path,
        recipe: &Recipe,
    ) -> Result<String, Error> {
        // Messages in ASCII, and temporary files that go with the folder.
        let command = command
            .env("LC_ALL", "C")
            .env("TMPDIR", ".")
            .in_folder(folder);
        let command = self.isolated(command, recipe);
        let limits = Limits {
            time: recipe.time,
            output_bytes: 16_000_000,
            memory_bytes: recipe.memory_bytes,
        };
        let finished = process::run(&command, &[], limits)?;
        match finished.ending {
            Ending::Exited(0) => Ok(line),
            _ => Err(Error::of_run(self, &line, &finished, limits)),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_fresh_copy_has_nothing_that_a_link_leads_to() {
        let [own, other] = [(); 2].map(|()| ScratchFolder::new().unwrap());
        std::fs::write(own.path().join("main.cpp"), "").unwrap();
        std::fs::write(other.path().join("game.h"), "").unwrap();
        std::os::unix::fs::symlink(other.path(), own.path().join("include")).unwrap();
        let project = Project::new(
            own,
            ["main.cpp", "include/game.h"].map(PathBuf::from).into(),
        );
        assert_eq!(
            project.fresh_copy().unwrap().files(),
            [Path::new("main.cpp")]
        );
    }
}
