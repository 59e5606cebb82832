//! Copies a user's source files, without what earlier builds left among them.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::sources::{code_in, common_folder, includes};
use crate::budget::Bytes;
use crate::system::files::is_hidden;

/// A folder with more than this was named by mistake.
const MOST_FILES: usize = 100_000;
const MOST_BYTES: u64 = 2_000_000_000;

const PRODUCT_ENDINGS: [&str; 10] = [
    "o", "obj", "d", "gch", "pch", "exe", "dSYM", "class", "pyc", "pdb",
];
const PRODUCT_NAMES: [&str; 4] = ["a.out", "target", "CMakeFiles", "CMakeCache.txt"];
/// How an executable starts on Linux and on macOS.
const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Whether a build makes files or folders of this name.
pub fn is_build_product(name: &OsStr) -> bool {
    let ending = Path::new(name).extension().unwrap_or_default();
    PRODUCT_ENDINGS.iter().any(|known| ending == *known)
        || PRODUCT_NAMES.iter().any(|known| name == *known)
}

/// Whether a file that starts so is compiled code.
pub fn is_binary(start: &[u8]) -> bool {
    MAGIC.iter().any(|magic| start.starts_with(magic))
}

pub fn starts_as_binary(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && is_binary(&start)
}

/// Writes a file and its folder. A script can then be run.
pub fn write_source(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    if bytes.starts_with(b"#!") {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}

/// Copies the folder or the file `source` into `target`, and gives the names that the files have there.
pub fn sources(source: &Path, target: &Path) -> io::Result<Vec<PathBuf>> {
    let source = source.canonicalize()?;
    let (top, files) = if source.is_dir() {
        let files = files_in(&source, target)?;
        (source, files)
    } else {
        let files = with_included(source);
        (common_folder(&files), files)
    };
    self::files(&top, &files, target)
}

/// Copies `files`, which are below `top`, and gives their names in `target`.
pub fn files(top: &Path, files: &[PathBuf], target: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for file in files {
        let name = file.strip_prefix(top).map_err(io::Error::other)?;
        let copy = target.join(name);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(file, copy)?;
        names.push(name.to_owned());
    }
    Ok(names)
}

/// Hidden folders, such as .git, are left out, and so are links that lead nowhere or in a circle.
fn files_in(folder: &Path, target: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden_folder = entry.file_type().is_dir() && is_hidden(entry.path());
        entry.depth() == 0
            || !(is_hidden_folder || is_build_product(entry.file_name()) || entry.path() == target)
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    let mut bytes = 0;
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry?,
        };
        if entry.file_type().is_file() && !starts_as_binary(entry.path()) {
            bytes += entry.metadata()?.len();
            files.push(entry.into_path());
        }
        if files.len() > MOST_FILES || bytes > MOST_BYTES {
            return Err(io::Error::other(format!(
                "it has more than {MOST_FILES} files or {}; name the folder of the program alone",
                Bytes(MOST_BYTES)
            )));
        }
    }
    Ok(files)
}

/// `file`, the files that it includes by a relative name, those that they include, and so on.
fn with_included(file: PathBuf) -> Vec<PathBuf> {
    let mut files = vec![file];
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        let code = code_in(&file);
        for name in includes(&code).filter(|name| Path::new(name).is_relative()) {
            let found = file.with_file_name(name).canonicalize().ok();
            files.extend(found.filter(|found| found.is_file() && !files.contains(found)));
        }
        next += 1;
    }
    files
}
