//! Files in whole or not at all: read within a limit, and written beside their target, then renamed.
//!
//! A file that the user names is replaced unless it is one of the [`ProtectedInputs`]. A file whose
//! name we choose goes through an [`OutputFolder`], which replaces and deletes only our own.
//!
//! The path `-` is stdin where it is read, and stdout where it is written.

mod atomic;
mod checksum;
mod folder;
mod lock;
mod pattern;
mod protected;
mod scratch;
mod walk;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;

pub use atomic::{AtomicFile, try_output, write_atomically};
pub use checksum::Checksum;
pub use folder::{FileList, Origin, OutputFile, OutputFolder, Writer};
pub use lock::lock;
pub use pattern::Pattern;
pub use protected::ProtectedInputs;
pub use scratch::ScratchFolder;
pub use walk::{is_hidden, natural_key, visible};

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` is `-`, a pipe or a device. Such a path is written directly, and has no folder to
/// put other files in.
pub fn is_stream(path: &Path) -> bool {
    // /dev/stdout looks like a regular file when stdout is redirected to one.
    let names = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    is_dash(path)
        || names.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Opens a file, or stdin, for reading.
pub fn open(path: &Path) -> io::Result<File> {
    if !is_dash(path) {
        return File::open(path);
    }
    #[cfg(unix)]
    let stdin = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let stdin = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    stdin.map(File::from)
}

/// All that `source` holds, unless that is more than `most` bytes.
pub fn read_within(source: impl Read, most: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    source
        .take(most.saturating_add(1))
        .read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= most).then_some(bytes))
}

/// As [`read_within`], with errors that name the file.
pub fn read_file_within(path: &Path, most: u64) -> anyhow::Result<Option<Vec<u8>>> {
    open(path)
        .and_then(|file| read_within(file, most))
        .with_context(|| format!("cannot read {}", path.display()))
}
