//! One of a batch's many files, written whole or not at all.
//!
//! Most are small, and for those the folder is the bottleneck: making a draft and renaming it locks the
//! folder twice, and renaming over an old file makes ext4 wait for the disk. So a small file is held in
//! memory, and then left alone if it has not changed, or made in one step if it is new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files::{AtomicFile, write_atomically};

/// The most that is held in memory.
const SMALL_BYTES: usize = 64 << 10;

pub(super) struct OutputFile {
    target: PathBuf,
    held: Vec<u8>,
    /// Takes over from `held` once the file is not small.
    draft: Option<AtomicFile>,
}

impl OutputFile {
    /// Nothing happens on disk before the file grows large or is committed.
    pub fn new(target: PathBuf) -> Self {
        Self {
            target,
            held: Vec::new(),
            draft: None,
        }
    }

    pub fn commit(self) -> io::Result<()> {
        if let Some(draft) = self.draft {
            return draft.commit();
        }
        let (target, contents) = (&self.target, &self.held);
        let is_done = match target.symlink_metadata() {
            Ok(old) if old.is_file() && old.len() == contents.len() as u64 => {
                fs::read(target).is_ok_and(|old| old == *contents) && touch(target).is_ok()
            }
            Ok(_) => false,
            Err(error) => error.kind() == ErrorKind::NotFound && link_new(target, contents).is_ok(),
        };
        // A shortcut that fails has changed nothing, and the usual way explains what is wrong.
        if is_done {
            Ok(())
        } else {
            write_atomically(target, contents)
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.draft.is_none() && self.held.len() + bytes.len() > SMALL_BYTES {
            let draft = self.draft.insert(AtomicFile::create(&self.target)?);
            draft.write_all(&std::mem::take(&mut self.held))?;
        }
        match &mut self.draft {
            Some(draft) => draft.write(bytes),
            None => self.held.write(bytes),
        }
    }

    /// Nobody can read the file before it is committed.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// So that `make` sees the file as made.
fn touch(path: &Path) -> io::Result<()> {
    File::options()
        .append(true)
        .open(path)?
        .set_modified(SystemTime::now())
}

/// Writes a file that has no name, then gives it one.
#[cfg(target_os = "linux")]
fn link_new(target: &Path, contents: &[u8]) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;

    let folder = target.parent().ok_or(ErrorKind::NotFound)?;
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
    file.write_all(contents)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(rustix::fs::linkat(
        CWD,
        unnamed,
        CWD,
        target,
        AtFlags::SYMLINK_FOLLOW,
    )?)
}

#[cfg(not(target_os = "linux"))]
fn link_new(_target: &Path, _contents: &[u8]) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
