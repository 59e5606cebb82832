//! From the paths that a user gave to a list of inputs, in a fixed order and each with its NAME.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::output::table::printable;
use crate::script::{self, Content};
use crate::system::files::{self, FileList, Origin, Pattern, is_dash, is_hidden, natural_key};

/// What makes a file in a directory an input.
const EXTENSIONS: [&str; 3] = ["txt", "in", "hw8"];

/// In bytes: enough of a file to tell whether it is a script or a game.
const OPENING: u64 = 4096;

const STDIN_LABEL: &str = "<stdin>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub path: PathBuf,
    /// The path below the argument that found it, without the extension. It never leads upwards.
    pub name: PathBuf,
    /// Whether the user named it. One that was only found is skipped if it has nothing to run.
    pub named: bool,
    /// Whether it is a plain file, as opposed to a link, a pipe or something unreadable.
    pub(super) is_plain: bool,
    /// The folder whose search finds it under this NAME, if there is one.
    pub(super) origin: Option<Origin>,
}

impl Input {
    /// Opening is what tells whether an input is unreadable, and why.
    pub fn open(&self) -> io::Result<File> {
        files::open(&self.path)
    }

    /// Fails if there is nothing at the path.
    pub fn ensure_exists(&self) -> io::Result<()> {
        if is_dash(&self.path) {
            return Ok(());
        }
        self.path.metadata().map(drop)
    }

    /// Whether reading it a second time gives the same bytes, which a pipe does not.
    pub fn can_be_reread(&self) -> bool {
        self.is_plain || (!is_dash(&self.path) && self.path.is_file())
    }

    /// Whether it begins as a script or a game does. A shell script or a README only quotes one.
    pub fn looks_runnable(&self) -> bool {
        let mut start = Vec::new();
        let read = (self.open()).and_then(|file| file.take(OPENING).read_to_end(&mut start));
        let found = read.and_then(|_| script::parse(&mut &start[..], None));
        found.is_ok_and(|found| found != Content::Nothing)
            && !start.starts_with(b"#!")
            && !self.file_name().eq_ignore_ascii_case("README")
    }

    /// The path as messages and tables show it.
    pub fn label(&self) -> String {
        if is_dash(&self.path) {
            return STDIN_LABEL.to_owned();
        }
        printable(&self.path.to_string_lossy()).into_owned()
    }

    /// What `NAME.err` calls the input.
    pub fn file_name(&self) -> String {
        if is_dash(&self.path) {
            return STDIN_LABEL.to_owned();
        }
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// `folder/NAME.extension`. Dots within NAME stay.
    pub fn file_in(&self, folder: &Path, extension: &str) -> PathBuf {
        let mut name = self.name.clone().into_os_string();
        name.push(".");
        name.push(extension);
        folder.join(name)
    }

    /// Whether a pattern matches the NAME, the file name, or the path in full or below its argument.
    pub fn matches(&self, patterns: &[Pattern]) -> bool {
        let file_name = Path::new(self.path.file_name().unwrap_or_default());
        let stem = Path::new(self.path.file_stem().unwrap_or_default());
        let below = self.name.parent().unwrap_or(Path::new("")).join(file_name);
        [&self.name, &below, &self.path, file_name, stem]
            .iter()
            .any(|path| Pattern::any_matches(patterns, path))
    }
}

/// The inputs, argument by argument. A path that cannot be read is listed too, so that it gets its
/// own error when it is opened and the others still run.
pub fn find(paths: &[PathBuf]) -> Vec<Input> {
    find_with_others(paths).0
}

/// The inputs, and the files in the folders that are none because they have no extension.
pub fn find_with_others(paths: &[PathBuf]) -> (Vec<Input>, Vec<Input>) {
    let mut inputs = Vec::new();
    for path in paths {
        if is_dash(path) {
            inputs.push(Input {
                name: "stdin".into(),
                is_plain: false,
                ..named(path)
            });
        } else if path.is_dir() {
            inputs.append(&mut search(path));
        } else {
            inputs.push(named(path));
        }
    }
    let is_other =
        |own: &mut Input| !own.named && own.path.extension().is_none() && own.path.is_file();
    let others = inputs.extract_if(.., is_other).collect();
    (inputs, others)
}

fn named(path: &Path) -> Input {
    let name = path.file_stem().unwrap_or(OsStr::new("input")).into();
    let is_plain = fs::symlink_metadata(path).is_ok_and(|about| about.is_file());
    let is_found = has_input_extension(path) && !is_hidden(path);
    Input {
        path: path.to_owned(),
        name,
        named: true,
        origin: Origin::of(&path.with_file_name(".")).filter(|_| is_found),
        is_plain,
    }
}

/// What we wrote ourselves, such as the samples of `analyze`, is left out.
fn search(root: &Path) -> Vec<Input> {
    let mut links = FolderLinks::new(root);
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let origin = Origin::of(root);
    let mut results = HashSet::new();
    let entries = walk.filter_entry(|entry| {
        if entry.file_name() == FileList::FILE_NAME {
            results.extend(FileList::results_in(entry.path().parent().unwrap_or(root)));
        }
        entry.depth() == 0 || (!is_hidden(entry.path()) && !links.repeats(entry))
    });
    let mut inputs: Vec<_> = entries
        .filter_map(|entry| input_at(root, origin, entry))
        .collect();
    inputs.retain(|input| !results.contains(&input.path));
    inputs.sort_by_cached_key(|input| (natural_key(&input.name), input.path.clone()));
    inputs
}

fn input_at(
    root: &Path,
    origin: Option<Origin>,
    entry: Result<DirEntry, walkdir::Error>,
) -> Option<Input> {
    let is_listed = |path: &Path| has_input_extension(path) || path.extension().is_none();
    let (path, is_plain) = match entry {
        // Not a pipe or a device, which could keep the whole run waiting.
        Ok(entry) if entry.file_type().is_file() && is_listed(entry.path()) => {
            let is_plain = !entry.path_is_symlink();
            (entry.into_path(), is_plain)
        }
        Err(error) if error.loop_ancestor().is_none() => {
            let path = error.path()?;
            if error.depth() == 0 {
                return Some(named(path));
            }
            // An unreadable folder may hold inputs; a broken link is one only by its name.
            let may_matter = has_input_extension(path) || !path.is_symlink();
            (may_matter && !is_hidden(path)).then(|| (path.to_owned(), false))?
        }
        _ => return None,
    };
    let below = path.strip_prefix(root).ok()?;
    let name = below.with_file_name(below.file_stem()?);
    Some(Input {
        path,
        name,
        named: false,
        origin,
        is_plain,
    })
}

fn has_input_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| {
        EXTENSIONS
            .iter()
            .any(|known| own.eq_ignore_ascii_case(known))
    })
}

/// Keeps a search from going through a link to a folder that it covers anyway, or to one above.
struct FolderLinks {
    root: PathBuf,
    followed: HashSet<PathBuf>,
}

impl FolderLinks {
    fn new(root: &Path) -> Self {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            root,
            followed: HashSet::new(),
        }
    }

    fn repeats(&mut self, entry: &DirEntry) -> bool {
        if !entry.path_is_symlink() || !entry.file_type().is_dir() {
            return false;
        }
        let Ok(target) = entry.path().canonicalize() else {
            return false;
        };
        let holder = entry
            .path()
            .parent()
            .and_then(|folder| folder.canonicalize().ok());
        let is_covered = target
            .strip_prefix(&self.root)
            .is_ok_and(|below| !below.ancestors().any(is_hidden));
        is_covered
            || self.root.starts_with(&target)
            || holder.is_some_and(|folder| folder.starts_with(&target))
            || !self.followed.insert(target)
    }
}

/// Checks that each input has output files of its own.
pub fn ensure_distinct_names(inputs: &[Input]) -> anyhow::Result<()> {
    let mut seen = HashMap::with_capacity(inputs.len());
    for input in inputs {
        if let Some(earlier) = seen.insert(input.name.as_os_str(), input) {
            anyhow::bail!(
                "{} and {} are both named `{}`, and would share one output file; \
                 rename one, or give a folder that holds both",
                earlier.label(),
                input.label(),
                input.name.display()
            );
        }
    }
    Ok(())
}
