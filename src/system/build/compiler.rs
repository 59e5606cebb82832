//! Calls the C++ compiler with a recipe's flags, directly or from a Makefile.

use std::ffi::OsString;
use std::path::Path;
use std::{env, iter};

use super::{Error, Recipe, Sources, write_source};
use crate::system::process::{Program, Tool};

/// The names under which a Makefile calls a compiler.
const CPP_COMPILERS: [&str; 3] = ["g++", "c++", "clang++"];
const C_COMPILERS: [&str; 3] = ["gcc", "cc", "clang"];

/// Without optimisation, which could remove the very leak or stray read that is looked for. Valgrind
/// before 3.20 cannot read the DWARF 5 that Clang writes by default.
pub fn command(sources: &Sources, recipe: &Recipe) -> Result<Program, Error> {
    let has_subfolders = (sources.files.iter()).any(|file| file.components().count() > 2);
    let includes = (sources.include_folders.iter())
        .filter(|folder| has_subfolders || *folder != Path::new("."))
        .flat_map(|folder| [Path::new("-I"), folder]);
    let mut command = chosen(recipe)?
        .args(["-gdwarf-4", "-o", "a.out"])
        .args(includes);
    command = match sources.is_c {
        true => (command.args(["-x", "c"]).args(&sources.files)).args(["-x", "none"]),
        false => command.args(&sources.files),
    };
    Ok(command
        .args(&recipe.compiler_flags)
        .args(&recipe.linker_flags))
}

fn chosen(recipe: &Recipe) -> Result<Program, Error> {
    match &recipe.compiler {
        Some(compiler) => Ok(compiler.clone()),
        None => Ok(Tool::CXX.find()?),
    }
}

/// Puts scripts with the names of the compilers first in the PATH of `command`. They add the recipe's
/// flags, since many Makefiles name their compiler and ignore `CXX` and `CXXFLAGS`.
pub fn with_stand_ins(command: Program, recipe: &Recipe, root: &Path) -> Result<Program, Error> {
    let has_flags = !recipe.compiler_flags.is_empty() || !recipe.linker_flags.is_empty();
    if recipe.compiler.is_none() && !has_flags {
        return Ok(command);
    }
    let folder = root.join(".compilers");
    let cpp = chosen(recipe)?;
    for name in CPP_COMPILERS.into_iter().chain(C_COMPILERS) {
        let named = Program::new("", name);
        let compiler = match named.locate() {
            Some(_) if recipe.compiler.is_none() || C_COMPILERS.contains(&name) => &named,
            None if C_COMPILERS.contains(&name) => continue,
            _ => &cpp,
        };
        write_source(&folder.join(name), script(compiler, recipe).as_bytes()).map_err(|error| {
            Error::Trouble(format!("cannot write in {}: {error}", root.display()))
        })?;
    }
    let usual = usual_path();
    let folders = iter::once(folder).chain(env::split_paths(&usual));
    let path = env::join_paths(folders).unwrap_or_else(|_| usual.clone());
    Ok(command.env("PATH", path).env("CXX", "c++").env("CC", "cc"))
}

fn usual_path() -> OsString {
    env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into())
}

/// It restores PATH, so that it does not find itself.
fn script(compiler: &Program, recipe: &Recipe) -> String {
    let quoted = |words: &[OsString]| shell_words::join(words.iter().map(|w| w.to_string_lossy()));
    let path = quoted(&[usual_path()]);
    let compile = format!(
        "exec {} \"$@\" {}",
        compiler.command_line(),
        quoted(&recipe.compiler_flags)
    );
    let link = quoted(&recipe.linker_flags);
    format!(
        "#!/bin/sh\nexport PATH={path}\nfor word; do\n  case $word in -c|-E|-S|-M|-MM) {compile};; esac\ndone\n{compile} {link}\n"
    )
}
