//! Finds the submissions in a folder or an archive.

mod archive;
mod kinds;
mod sites;
mod unpack;
mod versions;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use strum::VariantArray;

use super::{Halt, Status};
use crate::budget::Bytes;
use crate::judge::check::publish::FileNames;
use crate::output::table::printable;
use crate::system::files::{ScratchFolder, natural_key};
pub use archive::is_archive;
use kinds::is_clutter;
pub use kinds::{is_document, is_readme};
pub use sites::DownloadLayout;
use sites::{Entry, GRADESCOPE_METADATA, Student, Upload};
pub use unpack::Unpacked;

/// The limits for a class in one archive. A larger one can be unpacked first.
const MOST_BYTES: u64 = 4_000_000_000;
const MOST_FILES: usize = 1_000_000;

pub struct Submission {
    /// No two are equal.
    pub name: String,
    /// The name of its feedback files, without the extension.
    pub file_stem: String,
    pub(super) student: Student,
    uploads: Vec<Upload>,
    /// Why there is nothing to unpack.
    obstacle: Option<Halt>,
}

impl Submission {
    /// What stays the same from one download to the next: the site's id, where there is one.
    pub(super) fn identity(&self) -> String {
        let Student { ids, emails, .. } = &self.student;
        match [ids, emails].into_iter().find(|known| !known.is_empty()) {
            Some(known) => comparable(&known.join(" ")),
            None => self.name.clone(),
        }
    }
}

/// An id in the form in which it is compared. A spreadsheet drops the zeros at the start of a number.
pub fn comparable(id: &str) -> String {
    let id = id.trim();
    (id.parse::<u128>()).map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}

pub struct Class {
    pub layout: DownloadLayout,
    /// In natural order, followed by the students who are only in the roster.
    pub submissions: Vec<Submission>,
    /// The entries that do not fit the layout.
    pub left_out: Vec<String>,
    file_names: FileNames,
    _unpacked: Option<ScratchFolder>,
}

impl Class {
    /// The folder `out` is not a submission. Without a `layout`, the names of the entries decide.
    pub fn read(download: &Path, layout: Option<DownloadLayout>, out: &Path) -> Result<Self> {
        let unpacked = download.is_file().then(|| extract(download)).transpose()?;
        let top = unpacked.as_ref().map_or(download, ScratchFolder::path);
        let folders = nested_folders(top, out)?;
        // People zip the folder that holds the class.
        let plain = &folders[usize::from(unpacked.is_some() && folders.len() > 1)];
        let (layout, (folder, paths)) =
            recognise(&folders, layout)?.unwrap_or((DownloadLayout::Plain, plain));
        let entries = layout.read(folder, paths)?;
        let left_out = paths
            .iter()
            .zip(&entries)
            .filter(|(_, entry)| entry.is_none());
        let mut class = Self {
            layout,
            submissions: Vec::new(),
            left_out: left_out.map(|(path, _)| file_name(path)).collect(),
            file_names: FileNames::default(),
            _unpacked: unpacked,
        };
        let entries = by_student(entries.into_iter().flatten(), layout);
        let mut seen = HashSet::new();
        let names = entries.iter().map(|entry| entry.student.name.clone());
        let shared: HashSet<String> = names.filter(|name| !seen.insert(name.clone())).collect();
        for mut entry in entries {
            let Student { name, ids, .. } = &entry.student;
            let name = match (&ids[..], &entry.uploads[..]) {
                _ if !shared.contains(name) && name != "anon" => name.clone(),
                ([id, ..], _) => format!("{name} ({id})"),
                (_, [upload]) if layout == DownloadLayout::Plain => file_name(&upload.source),
                _ => name.clone(),
            };
            if layout == DownloadLayout::Canvas {
                versions::undo_renaming(&mut entry.uploads);
            }
            class.add(&name, entry);
        }
        Ok(class)
    }

    /// Adds a student who is only in the roster.
    pub(super) fn add_absent(&mut self, name: &str) {
        let reason = "No submission in the download belongs to this row of the roster.";
        let entry = Entry {
            obstacle: Some(Halt::Failed(Status::NoSubmission, reason.into())),
            ..Entry::default()
        };
        self.add(name, entry);
    }

    fn add(&mut self, wanted: &str, entry: Entry) {
        let wanted = printable(wanted);
        let mut name = wanted.to_string();
        let mut copies = 1;
        while self.submissions.iter().any(|other| other.name == name) {
            copies += 1;
            name = format!("{wanted} ({copies})");
        }
        let stem = name.replace(['\\', '/'], "_");
        self.submissions.push(Submission {
            file_stem: self.file_names.unique(stem.trim_start_matches('.')),
            name,
            student: entry.student,
            obstacle: entry.obstacle.or_else(|| lack_in(&entry.uploads)),
            uploads: entry.uploads,
        });
    }
}

/// Why there is nothing to unpack, if that is so.
fn lack_in(uploads: &[Upload]) -> Option<Halt> {
    if uploads.is_empty() {
        let reason =
            "There is no file. The work may be text or a link that was typed into the site.";
        return Some(Halt::for_review(reason));
    }
    let is_empty =
        |upload: &Upload| fs::read_dir(&upload.source).is_ok_and(|mut all| all.next().is_none());
    uploads.iter().all(is_empty).then(nothing_handed_in)
}

fn nothing_handed_in() -> Halt {
    let reason = "The submission is empty, or was withdrawn.";
    Halt::Failed(Status::NoSource, reason.into())
}

/// A folder and its entries.
type Listing = (PathBuf, Vec<PathBuf>);

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `top`, and the folders below it that may hold the class: an only entry, or Submitty's `submissions`.
fn nested_folders(top: &Path, out: &Path) -> io::Result<Vec<Listing>> {
    let out = out.canonicalize().ok();
    let mut folders = Vec::new();
    let mut next = Some(top.to_owned());
    while let Some(folder) =
        next.filter(|folder| folders.is_empty() || folder.is_dir() && !folder.is_symlink())
    {
        let entries = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| {
            !path.file_name().is_some_and(is_clutter)
                && !path.ends_with(GRADESCOPE_METADATA)
                && (out.is_none() || path.canonicalize().ok() != out)
        });
        paths.sort_by_cached_key(|path| natural_key(path));
        next = match &paths[..] {
            [only] => Some(only.clone()),
            _ => Some(folder.join("submissions")),
        };
        folders.push((folder, paths));
    }
    Ok(folders)
}

/// The first site whose rule fits most entries of one of `folders`, or the one that was asked for.
fn recognise(
    folders: &[Listing],
    asked: Option<DownloadLayout>,
) -> Result<Option<(DownloadLayout, &Listing)>> {
    let mut sites = DownloadLayout::VARIANTS.to_vec();
    sites.retain(|&site| site != DownloadLayout::Plain && asked.is_none_or(|asked| asked == site));
    for listing @ (folder, paths) in folders {
        for &site in &sites {
            let fitting = site.read(folder, paths)?.iter().flatten().count();
            if fitting > if asked.is_some() { 0 } else { paths.len() / 2 } {
                return Ok(Some((site, listing)));
            }
        }
    }
    ensure!(
        asked.is_none_or(|asked| asked == DownloadLayout::Plain),
        "no name in it fits --layout"
    );
    Ok(None)
}

/// Puts together the entries of each student's latest attempt.
fn by_student(entries: impl Iterator<Item = Entry>, layout: DownloadLayout) -> Vec<Entry> {
    let has_many_entries = matches!(
        layout,
        DownloadLayout::Moodle | DownloadLayout::Blackboard | DownloadLayout::Canvas
    );
    let mut students: Vec<Entry> = Vec::new();
    for entry in entries {
        match students.iter_mut().find(|known| {
            has_many_entries
                && (&known.student.name, &known.student.ids)
                    == (&entry.student.name, &entry.student.ids)
        }) {
            None => students.push(entry),
            Some(known) if entry.attempt > known.attempt => *known = entry,
            Some(known) if entry.attempt == known.attempt => known.uploads.extend(entry.uploads),
            Some(_) => {}
        }
    }
    students
}

fn extract(download: &Path) -> Result<ScratchFolder> {
    let folder = ScratchFolder::new()?;
    let mut room = MOST_BYTES;
    let mut files = 0;
    let mut write = |name: &Path, contents: &mut dyn Read| -> Result<()> {
        let target = folder.path().join(name);
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        room -= io::copy(&mut contents.take(room), &mut File::create(target)?)?;
        files += 1;
        ensure!(
            room > 0 && files <= MOST_FILES,
            "the archive holds more than {} or {MOST_FILES} files; unpack it, and give the folder",
            Bytes(MOST_BYTES)
        );
        Ok(())
    };
    let mut written = Ok(());
    archive::read(File::open(download)?, MOST_BYTES, &mut |name, contents| {
        if !name.iter().any(|part| part == ".git") {
            written =
                write(name, contents).with_context(|| format!("cannot unpack {}", name.display()));
        }
        written.is_ok()
    })?;
    written.map(|()| folder)
}
