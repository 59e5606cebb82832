//! Copies a submission into a scratch folder, without build products and editors' backups.
//!
//! Links are never copied or followed, so nothing outside the submission is read or written.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Submission;
use super::archive::{self, is_archive};
use super::kinds::{is_document, is_ignored};
use super::sites::{Upload, text_of};
use super::versions::two_versions;
use crate::budget::Bytes;
use crate::judge::check::excerpt;
use crate::judge::grade::Halt;
use crate::system::build::{
    Project, Sources, is_binary, is_makefile, is_source, is_spare, write_source,
};
use crate::system::files::{Checksum, ScratchFolder, read_within};

const MOST_BYTES: u64 = 64_000_000;
const MOST_ENTRIES: usize = 10_000;
/// This includes what is left out, such as a .git folder.
const MOST_ARCHIVE_BYTES: u64 = 4 * MOST_BYTES;
/// How deeply archives may lie inside archives.
const MOST_LEVELS: usize = 3;

fn refused(reason: impl std::fmt::Display) -> Halt {
    Halt::for_review(format!("The submission was refused: {reason}."))
}

fn unreadable(name: &Path, cause: impl std::fmt::Display) -> Halt {
    let cause = excerpt(&cause.to_string(), 200);
    let name = excerpt(&name.to_string_lossy(), 200);
    Halt::for_review(format!("{name} cannot be read: {cause}."))
}

/// As much of a submission as could be unpacked.
pub struct Unpacked {
    pub project: Project,
    /// What lay beside the archive that held the project.
    pub documents: Vec<PathBuf>,
    /// Of the names and contents of all the files. Marks are stored with it, so it must stay the same
    /// from one release to the next.
    pub checksum: Checksum,
    /// Why it cannot be built.
    pub(in crate::judge::grade) obstacle: Option<Halt>,
}

impl Unpacked {
    pub fn new(submission: &Submission) -> io::Result<Self> {
        let folder = ScratchFolder::new()?;
        let mut unpacker = Unpacker {
            target: folder.path(),
            bytes: 0,
            entries: 0,
            files: Vec::new(),
            documents: Vec::new(),
            checksum: Checksum::default(),
        };
        let obstacle =
            (submission.obstacle.clone()).or_else(|| unpacker.unpack(&submission.uploads).err());
        let Unpacker {
            files,
            documents,
            checksum,
            ..
        } = unpacker;
        Ok(Self {
            project: Project::new(folder, files),
            documents,
            checksum,
            obstacle,
        })
    }
}

struct Unpacker<'a> {
    target: &'a Path,
    bytes: u64,
    entries: usize,
    /// Relative to the target.
    files: Vec<PathBuf>,
    documents: Vec<PathBuf>,
    checksum: Checksum,
}

impl Unpacker<'_> {
    fn unpack(&mut self, uploads: &[Upload]) -> Result<(), Halt> {
        let mut archives = Vec::new();
        for upload in uploads {
            self.copy(upload, &mut archives)?;
        }
        // Beside source files, an archive holds tests or another version.
        for _ in 0..MOST_LEVELS {
            if archives.is_empty() || Sources::among(self.target, &self.files).is_some() {
                break;
            }
            archives.retain(|archive| !self.is_named_by_makefile(&archive.name));
            self.files
                .retain(|file| archives.iter().all(|archive| archive.name != *file));
            // The project's folder is then the one inside the archive.
            if self.files.iter().all(|file| is_document(file)) {
                self.documents.append(&mut self.files);
            }
            for archive in archives {
                self.extract(&archive)?;
            }
            let inner = self.files.iter().filter(|file| is_archive(file));
            archives = Vec::from_iter(inner.map(|name| Upload::below(self.target, name)));
        }
        let packed = || {
            archives
                .iter()
                .find_map(|archive| self.other_version_in(archive))
        };
        match two_versions(self.target, &self.files).or_else(packed) {
            Some(files) => {
                let [one, other] = files.map(|file| excerpt(&file.to_string_lossy(), 100));
                Err(Halt::for_review(format!(
                    "{one} and {other} are two versions of one file."
                )))
            }
            None => Ok(()),
        }
    }

    /// Such an archive is left to make.
    fn is_named_by_makefile(&self, archive: &Path) -> bool {
        let name = archive.file_name().unwrap_or_default().to_string_lossy();
        let mut makefiles = self.files.iter().filter(|file| is_makefile(file));
        makefiles.any(|file| text_of(&self.target.join(file)).contains(&*name))
    }

    /// A source file, and one of its name in `archive` that differs from it.
    fn other_version_in(&self, archive: &Upload) -> Option<[PathBuf; 2]> {
        let mut found = None;
        let file = File::open(&archive.source).ok()?;
        let _ = archive::read(file, MOST_ARCHIVE_BYTES, &mut |path, contents| {
            let packed = archive.name.join(path);
            let loose = self
                .files
                .iter()
                .find(|file| file.file_name() == path.file_name());
            if let Some(loose) = loose.filter(|_| is_source(path) && !is_spare(&packed)) {
                let own = fs::read(self.target.join(loose)).ok();
                if read_within(contents, MOST_BYTES).ok().flatten() != own {
                    found = Some([loose.clone(), packed]);
                }
            }
            found.is_none()
        });
        found
    }

    /// Copies a file or a folder, and lists the archives in it.
    fn copy(&mut self, upload: &Upload, archives: &mut Vec<Upload>) -> Result<(), Halt> {
        let trouble = |error: &dyn std::fmt::Display| {
            Halt::Trouble(format!("cannot read {}: {error}", upload.source.display()))
        };
        let walk = WalkDir::new(&upload.source).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name()))
        {
            let entry = entry.map_err(|error| trouble(&error))?;
            let name = match entry.path().strip_prefix(&upload.source) {
                Ok(below) if entry.depth() > 0 && entry.file_type().is_file() => below,
                _ if entry.depth() == 0 && upload.source.is_file() => &upload.name,
                _ => continue,
            };
            let mut file = File::open(entry.path()).map_err(|error| trouble(&error))?;
            if is_archive(name) {
                archives.push(Upload {
                    source: entry.path().to_owned(),
                    name: name.to_owned(),
                });
                // It may be large only because of files that will be left out.
                if file
                    .metadata()
                    .is_ok_and(|about| about.len() > MOST_BYTES / 4)
                {
                    continue;
                }
            }
            self.add(name, &mut file)?;
        }
        Ok(())
    }

    /// The folder takes the place of the archive's copy, so that messages have paths such as `hw8.zip/main.cpp`.
    fn extract(&mut self, Upload { source, name }: &Upload) -> Result<(), Halt> {
        let file = File::open(source).map_err(|error| unreadable(name, error))?;
        // A large archive was not copied.
        let _ = fs::remove_file(self.target.join(name));
        let mut added = Ok(());
        let read = archive::read(file, MOST_ARCHIVE_BYTES, &mut |path, contents| {
            if !path.iter().any(is_ignored) {
                added = self.add(&name.join(path), contents);
            }
            added.is_ok()
        });
        added?;
        read.map_err(|error| match error {
            archive::Error::Escapes(_) => refused(excerpt(&error.to_string(), 200)),
            _ => unreadable(name, error),
        })
    }

    fn add(&mut self, name: &Path, source: &mut dyn Read) -> Result<(), Halt> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(refused(format_args!(
                "it has more than {MOST_ENTRIES} files"
            )));
        }
        let read = read_within(source, MOST_BYTES - self.bytes)
            .map_err(|error| unreadable(name, error))?;
        let bytes = read.ok_or_else(|| {
            refused(format_args!(
                "it unpacks to more than {}",
                Bytes(MOST_BYTES)
            ))
        })?;
        self.bytes += bytes.len() as u64;
        if is_binary(&bytes) {
            return Ok(());
        }
        self.checksum.add(name.as_os_str().as_encoded_bytes());
        self.checksum.add(&bytes);
        write_source(&self.target.join(name), &bytes).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                Halt::Trouble(format!("cannot unpack {}: {error}", name.display()))
            }
            _ => refused(format_args!(
                "{} cannot be unpacked ({error})",
                name.display()
            )),
        })?;
        if !self.files.iter().any(|known| known == name) {
            self.files.push(name.to_owned());
        }
        Ok(())
    }
}
