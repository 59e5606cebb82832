//! `.noughts-files`, the list of the files that we wrote in a folder.
//!
//! Each line is a JSON array of a file's name and the parts of its [`Entry`]. A line is appended before
//! its file is written, so the list holds even after `kill -9`. A name may then have several lines.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::system::files::Checksum;
use crate::system::files::atomic::{cannot_write, write_atomically};

/// The job that a file belongs to. Running that job again makes the file stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Writer {
    Analyze,
    Check,
    Gate,
    Generate,
    Grade,
    Report,
    Run,
    Trend,
    /// The plots of a document that `report --update` filled.
    Update,
}

impl Writer {
    /// Whether a new run makes the files of `earlier` stale. A report shows what `analyze` measured.
    pub(super) fn outdates(self, earlier: Self) -> bool {
        self == earlier || (self, earlier) == (Self::Analyze, Self::Report)
    }
}

/// The length and the checksum of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Contents(u64, Checksum);

impl Contents {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut checksum = Checksum::default();
        let length = io::copy(&mut File::open(path)?, &mut checksum)?;
        Ok(Self(length, checksum))
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
        self.1.add(bytes);
    }
}

/// The folder of inputs, or the search for programs, that a file was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin(Checksum);

impl Origin {
    /// The same under each name of the folder.
    pub fn of(folder: &Path) -> Option<Self> {
        let real = folder.canonicalize().ok()?.into_os_string();
        Some(Self(Checksum::of([real.as_encoded_bytes()])))
    }

    /// For what these patterns find.
    pub fn of_search(patterns: &[String]) -> Self {
        let whole = Vec::from_iter(patterns.iter().flat_map(std::path::absolute));
        Self(Checksum::of(
            whole.iter().map(|own| own.as_os_str().as_encoded_bytes()),
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub writer: Writer,
    pub contents: Contents,
    pub origin: Option<Origin>,
}

/// JSON strings cannot hold every file name.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Name {
    Text(String),
    Bytes(OsString),
}

#[derive(Serialize, Deserialize)]
struct Line(Name, Writer, Contents, #[serde(default)] Option<Origin>);

/// Names are relative to the folder.
#[derive(Debug, Default)]
pub struct FileList(pub(super) BTreeMap<OsString, Vec<Entry>>);

impl FileList {
    pub const FILE_NAME: &str = ".noughts-files";

    /// `None` if the folder has no list. A damaged line is passed over, so its file is not ours.
    pub(super) fn read(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(Self::FILE_NAME);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(cannot_write(&path))?,
        };
        let mut list = Self::default();
        for (name, entry) in bytes.split(|&byte| byte == b'\n').filter_map(parse) {
            list.0.entry(name).or_default().push(entry);
        }
        Ok(Some(list))
    }

    /// The files in `folder` that are results, and so are no inputs whatever they are called.
    pub fn results_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let list = Self::read(folder).ok().flatten().unwrap_or_default();
        let is_result = |entries: &[Entry]| entries.iter().all(|e| e.writer != Writer::Generate);
        (list.0.into_iter())
            .filter(move |(_, entries)| is_result(entries))
            .map(|(name, _)| folder.join(name))
    }

    pub(super) fn entries(&self, name: &Path) -> &[Entry] {
        self.0.get(name.as_os_str()).map_or(&[], Vec::as_slice)
    }

    /// Whether we wrote a file of this name with these contents.
    pub(super) fn holds(&self, name: &Path, found: Contents) -> bool {
        let mut entries = self.entries(name).iter();
        entries.any(|entry| entry.contents == found)
    }

    /// Replaces the folder's list.
    pub(super) fn save(&self, folder: &Path) -> io::Result<()> {
        let mut text = Vec::new();
        for (name, entries) in &self.0 {
            for &entry in entries {
                text.extend(line(name.as_ref(), entry)?);
            }
        }
        write_atomically(&folder.join(Self::FILE_NAME), text)
    }
}

/// A folder's list, which is opened for its first new line. Several threads or processes may add to
/// it at once.
pub(super) struct ListFile {
    path: PathBuf,
    file: OnceLock<File>,
}

impl ListFile {
    pub fn within(folder: &Path) -> Self {
        Self {
            path: folder.join(FileList::FILE_NAME),
            file: OnceLock::new(),
        }
    }

    pub fn append(&self, name: &Path, entry: Entry) -> io::Result<()> {
        let written = self
            .opened()
            .and_then(|mut file| file.write_all(&line(name, entry)?));
        written.map_err(cannot_write(&self.path))
    }

    fn opened(&self) -> io::Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let file = File::options().append(true).create(true).open(&self.path)?;
        Ok(self.file.get_or_init(|| file))
    }
}

fn line(name: &Path, entry: Entry) -> io::Result<Vec<u8>> {
    let name = match name.to_str() {
        Some(text) => Name::Text(text.to_owned()),
        None => Name::Bytes(name.into()),
    };
    let mut line = serde_json::to_vec(&Line(name, entry.writer, entry.contents, entry.origin))?;
    line.push(b'\n');
    Ok(line)
}

/// A name that leads out of the folder is not one of ours.
fn parse(line: &[u8]) -> Option<(OsString, Entry)> {
    let Line(name, writer, contents, origin) = serde_json::from_slice(line).ok()?;
    let name = match name {
        Name::Text(text) => text.into(),
        Name::Bytes(bytes) => bytes,
    };
    let mut parts = Path::new(&name).components();
    let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
    let entry = Entry {
        writer,
        contents,
        origin,
    };
    is_inside.then_some((name, entry))
}
