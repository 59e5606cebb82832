//! A folder in which we choose the files' names, and so may replace and delete only our own.
//!
//! A file is ours while it is in the folder's [list] with the contents that it has now.
//! A verb opens the folder, claims its names before it starts to work, writes, and finishes.

mod file;
mod list;
#[cfg(test)]
mod tests;
mod unlisted;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::atomic::{cannot_write, try_output_folder};
use super::lock::lock_folder;
use super::protected::ProtectedInputs;
pub use file::OutputFile;
use list::{Contents, Entry, ListFile};
pub use list::{FileList, Origin, Writer};

/// Names are relative to the folder, and may lead into subfolders. Threads may share it.
pub struct OutputFolder {
    path: PathBuf,
    writer: Writer,
    is_whole_job: bool,
    /// Whether this run made the folder, so that nothing can be in its way.
    is_new: bool,
    /// As the run found it.
    list: FileList,
    list_file: ListFile,
    inputs: ProtectedInputs,
    states: Mutex<HashMap<OsString, State>>,
    _lock: Option<File>,
}

/// What this run knows of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    /// A pipe or a device, which is written directly.
    Stream,
    /// An earlier run wrote it.
    Earlier(Contents),
    /// This run wrote it.
    Current(Entry),
}

impl OutputFolder {
    /// Opens `path` for the whole of `writer`'s job, and keeps other runs out. `inputs` are the files
    /// that the job reads, which stay even if they are ours.
    pub fn open(
        path: &Path,
        writer: Writer,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        Self::open_for(true, path, writer, inputs)
    }

    /// Opens `path` for a part of the job, such as a shard. Other parts may run at the same time, and
    /// their files do not become stale.
    pub fn open_part(
        path: &Path,
        writer: Writer,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        Self::open_for(false, path, writer, inputs)
    }

    fn open_for(
        is_whole_job: bool,
        path: &Path,
        writer: Writer,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        let is_here = path.as_os_str().is_empty();
        let path = if is_here { Path::new(".") } else { path };
        try_output_folder(path)?;
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let lock = lock_folder(path, is_whole_job)?;
        let list_file = ListFile::within(path);
        let list = match FileList::read(path)? {
            Some(list) => list,
            None => {
                let list = unlisted::recognise(path);
                for (name, entries) in &list.0 {
                    list_file.append(name.as_ref(), entries[0])?;
                }
                list
            }
        };
        Ok(Self {
            path: path.to_owned(),
            writer,
            is_whole_job,
            is_new,
            list,
            list_file,
            inputs: ProtectedInputs::new(inputs.into_iter().filter(|_| !is_new)),
            states: Mutex::default(),
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if one of these names is taken by a file that is not ours. Every write makes the same
    /// check; claiming first lets a run be refused before it has done or changed anything.
    pub fn claim(&self, names: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
        (names.into_iter()).try_for_each(|name| self.state(name.as_ref()).map(drop))
    }

    /// Writes a file whole or not at all.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let mut file = self.create(name);
        file.write_all(contents.as_ref())?;
        file.commit()
    }

    /// As [`write`](Self::write), a piece at a time.
    pub fn create(&self, name: impl AsRef<Path>) -> OutputFile<'_> {
        OutputFile::new(self, name.as_ref())
    }

    /// Lets a file be replaced whoever wrote it: the user has asked for that, or it has been copied.
    pub fn take_over(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let path = self.path.join(&name);
        if path.is_file() {
            self.inputs.ensure_spared(&path)?;
            self.set_state(name.as_ref(), State::Earlier(Contents::of_file(&path)?));
        }
        Ok(())
    }

    /// Removes a file if it is ours, and says whether it did.
    pub fn remove(&self, name: impl AsRef<Path>) -> io::Result<bool> {
        let name = name.as_ref();
        let is_ours = matches!(self.state(name), Ok(State::Earlier(_) | State::Current(_)));
        let path = self.path.join(name);
        if !is_ours || !path.is_file() {
            return Ok(false);
        }
        fs::remove_file(&path).map_err(|error| {
            let message = format!("cannot remove {}: {error}", path.display());
            io::Error::new(error.kind(), message)
        })?;
        self.set_state(name, State::Absent);
        let above = name.ancestors().skip(1);
        for subfolder in above.filter(|above| *above != Path::new("")) {
            // Only an empty folder can be removed.
            let _ = fs::remove_dir(self.path.join(subfolder));
        }
        Ok(true)
    }

    /// Ends a whole job: removes the files of its earlier runs that this one has not written, and
    /// leaves one line in the list for each that it has. A run that fails does not call this, and so
    /// leaves the old results.
    pub fn finish(&self) -> io::Result<()> {
        self.finish_where(|_| true)
    }

    /// As [`finish`](Self::finish), for a job on these origins. What was made from any other is not stale.
    pub fn finish_for(&self, origins: impl IntoIterator<Item = Origin>) -> io::Result<()> {
        let origins = Vec::from_iter(origins);
        self.finish_where(|old| old.origin.is_some_and(|origin| origins.contains(&origin)))
    }

    fn finish_where(&self, is_of_job: impl Fn(&Entry) -> bool) -> io::Result<()> {
        if !self.is_whole_job || self.list.0.is_empty() {
            return Ok(());
        }
        let mut list = FileList::default();
        for (name, state) in self.states().iter() {
            if let State::Current(entry) = *state {
                list.0.insert(name.clone(), vec![entry]);
            }
        }
        for (name, entries) in &self.list.0 {
            if list.0.contains_key(name) {
                continue;
            }
            if entries
                .iter()
                .any(|old| self.writer.outdates(old.writer) && is_of_job(old))
            {
                self.remove(name)?;
            }
            if self.path.join(name).is_file() {
                list.0.insert(name.clone(), entries.clone());
            }
        }
        list.save(&self.path)
    }

    fn states(&self) -> MutexGuard<'_, HashMap<OsString, State>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_state(&self, name: &Path, state: State) {
        self.states().insert(name.into(), state);
    }

    /// Fails if the file is not ours to replace.
    fn state(&self, name: &Path) -> io::Result<State> {
        let known = self.states().get(name.as_os_str()).copied();
        if known.is_some() || self.is_new {
            return Ok(known.unwrap_or(State::Absent));
        }
        let state = self.examine(name)?;
        self.set_state(name, state);
        Ok(state)
    }

    fn examine(&self, name: &Path) -> io::Result<State> {
        let path = self.path.join(name);
        let about = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(State::Absent),
            about => about.map_err(cannot_write(&path))?,
        };
        if !about.is_file() && !about.is_dir() {
            return Ok(State::Stream);
        }
        self.inputs.ensure_spared_file(&path, &about)?;
        let found = Contents::of_file(&path).map_err(cannot_write(&path))?;
        // Another part of the job may have written it since this run began.
        let is_listed_now = || {
            let list = FileList::read(&self.path).ok().flatten();
            list.is_some_and(|list| list.holds(name, found))
        };
        if self.list.holds(name, found) || (!self.is_whole_job && is_listed_now()) {
            return Ok(State::Earlier(found));
        }
        let reason = match self.list.entries(name) {
            [] => "is not listed as a file that noughts wrote there",
            _ => "was changed after noughts wrote it",
        };
        Err(io::Error::new(
            ErrorKind::AlreadyExists,
            format!(
                "{} {reason}, so it is not replaced; move or delete it, or choose another folder",
                path.display()
            ),
        ))
    }
}

impl Drop for OutputFolder {
    /// Removes a folder that was made for nothing.
    fn drop(&mut self) {
        if self.is_new && self.states().is_empty() {
            let _ = fs::remove_dir(&self.path);
        }
    }
}
