//! One file of an output folder, written whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::list::{Contents, Entry, Origin};
use super::{OutputFolder, State};
use crate::system::files::atomic::{AtomicFile, write_atomically, write_new};

/// The most that is held in memory.
const SMALL_BYTES: usize = 64 << 10;

/// A file of an [`OutputFolder`]. It appears on [`commit`](Self::commit), and not otherwise.
///
/// Most are small and stay in memory until then, so that one which has not changed is left alone.
pub struct OutputFile<'a> {
    folder: &'a OutputFolder,
    name: PathBuf,
    entry: Entry,
    held: Vec<u8>,
    /// Takes over from `held` once the file is not small.
    draft: Option<AtomicFile>,
}

impl<'a> OutputFile<'a> {
    pub(super) fn new(folder: &'a OutputFolder, name: &Path) -> Self {
        Self {
            folder,
            name: name.to_owned(),
            entry: Entry {
                writer: folder.writer,
                contents: Contents::default(),
                origin: None,
            },
            held: Vec::new(),
            draft: None,
        }
    }

    pub fn made_from(mut self, origin: Option<Origin>) -> Self {
        self.entry.origin = origin;
        self
    }

    pub fn commit(self) -> io::Result<()> {
        let folder = self.folder;
        let path = folder.path.join(&self.name);
        let state = folder.state(&self.name)?;
        if !folder.list.entries(&self.name).contains(&self.entry) {
            folder.list_file.append(&self.name, self.entry)?;
        }
        match self.draft {
            Some(draft) => draft.commit()?,
            None if state == State::Absent => write_new(&path, &self.held)?,
            // Renaming over a file makes ext4 wait for the disk.
            None if state == State::Earlier(self.entry.contents) && touch(&path).is_ok() => {}
            None => write_atomically(&path, &self.held)?,
        }
        if state != State::Stream {
            folder.set_state(&self.name, State::Current(self.entry));
        }
        Ok(())
    }
}

/// So that `make` sees the file as made.
fn touch(path: &Path) -> io::Result<()> {
    let file = File::options().append(true).open(path)?;
    file.set_modified(SystemTime::now())
}

impl Write for OutputFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.draft.is_none() && self.held.len() + bytes.len() > SMALL_BYTES {
            let draft = AtomicFile::create(&self.folder.path.join(&self.name))?;
            let held = std::mem::take(&mut self.held);
            self.draft.insert(draft).write_all(&held)?;
        }
        match &mut self.draft {
            Some(draft) => draft.write_all(bytes)?,
            None => self.held.extend(bytes),
        }
        self.entry.contents.add(bytes);
        Ok(bytes.len())
    }

    /// Nobody can read the file before it is committed.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
