//! Files in whole or not at all: read within a limit, and written beside their target, then renamed.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::TempPath;

use crate::budget::interrupt;

/// A file that replaces its target on [`commit`](Self::commit), and vanishes otherwise.
///
/// Its errors name the target.
pub struct AtomicFile {
    writer: BufWriter<File>,
    target: PathBuf,
    /// Absent when the target is a device or a pipe, which is written directly.
    draft: Option<(TempPath, interrupt::Guard)>,
}

impl AtomicFile {
    /// Also makes the target's folder, if there is none.
    pub fn create(target: &Path) -> io::Result<Self> {
        Self::on_interrupt(target, |draft, _| fs::remove_file(draft))
    }

    /// As [`create`](Self::create), but Ctrl-C commits what has been flushed. For a file that is
    /// whole after each flush, such as a table flushed row by row.
    pub fn create_kept(target: &Path) -> io::Result<Self> {
        Self::on_interrupt(target, |draft, target| match fs::metadata(&draft)?.len() {
            0 => fs::remove_file(draft),
            _ => fs::rename(draft, target),
        })
    }

    fn on_interrupt(
        target: &Path,
        settle: fn(PathBuf, PathBuf) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (file, draft) = open(target).map_err(|error| cannot_write(target, &error))?;
        let draft = draft.map(|draft| {
            let (path, target) = (draft.to_path_buf(), target.to_owned());
            (draft, interrupt::guard(move || drop(settle(path, target))))
        });
        Ok(Self {
            writer: BufWriter::new(file),
            target: target.to_owned(),
            draft,
        })
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        drop(self.writer);
        match self.draft {
            Some((draft, _guard)) => (draft.persist(&self.target))
                .map_err(|failure| cannot_write(&self.target, &failure.error)),
            None => Ok(()),
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.writer.write(bytes)).map_err(|error| cannot_write(&self.target, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        (self.writer.flush()).map_err(|error| cannot_write(&self.target, &error))
    }
}

pub fn write_atomically(target: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(target)?;
    file.write_all(contents.as_ref())?;
    file.commit()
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
    File::open(path)
        .and_then(|file| read_within(file, most))
        .with_context(|| format!("cannot read {}", path.display()))
}

fn open(target: &Path) -> io::Result<(File, Option<TempPath>)> {
    // /dev/stdout looks like a regular file when stdout is redirected to one.
    let stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|path| target.starts_with(path));
    if stream || fs::metadata(target).is_ok_and(|found| !found.is_file()) {
        return Ok((OpenOptions::new().append(true).open(target)?, None));
    }
    let folder = target.parent().unwrap_or(Path::new(""));
    let draft = || {
        // Hidden, so that a draft left by `kill -9` is never taken for an input or an output.
        (tempfile::Builder::new().prefix(".noughts-").suffix(".tmp"))
            .make_in(folder, |path| File::create_new(path))
    };
    let draft = match draft() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            draft()?
        }
        other => other?,
    };
    let (file, path) = draft.into_parts();
    Ok((file, Some(path)))
}

fn cannot_write(target: &Path, error: &io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot write {}: {error}", target.display()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_new_one_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("new/result.csv");
        write_atomically(&target, "old").unwrap();

        let mut abandoned = AtomicFile::create(&target).unwrap();
        abandoned.write_all(b"half").unwrap();
        abandoned.flush().unwrap();
        drop(abandoned);
        assert_eq!(fs::read_to_string(&target).unwrap(), "old");

        write_atomically(&target, "new").unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::read_dir(target.parent().unwrap()).unwrap().count(), 1);
    }
}
