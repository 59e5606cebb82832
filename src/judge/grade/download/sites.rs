//! How each course site names the files in its download. A site is a rule from an entry to a student.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use yaml_rust2::{Yaml, YamlLoader};

use super::archive::is_archive;
use super::{comparable, nothing_handed_in};
use crate::judge::grade::Halt;
use crate::script::decode_lines;
use crate::system::files::read_file_within;

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum DownloadLayout {
    Submitty,
    Gradescope,
    Moodle,
    Blackboard,
    Canvas,
    Plain,
}

#[derive(Default)]
pub struct Student {
    pub name: String,
    /// A group has several.
    pub ids: Vec<String>,
    /// Gradescope knows some students by these alone.
    pub emails: Vec<String>,
    /// Absent if the download does not say.
    pub is_late: Option<bool>,
}

impl Student {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// What the site's gradebook knows the student by. Without an id, the name is a user name.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let name = self.ids.is_empty().then_some(&self.name);
        let keys = self.ids.iter().chain(&self.emails).chain(name);
        keys.map(|key| comparable(key))
    }
}

/// A file or a folder that a student handed in.
pub struct Upload {
    pub source: PathBuf,
    /// The student's own name for a file.
    pub name: PathBuf,
}

impl Upload {
    pub fn of(source: &Path) -> Self {
        Self::named(source, source.file_name().unwrap_or_default())
    }

    /// The file `name` of a submission that was unpacked in `root`.
    pub fn below(root: &Path, name: &Path) -> Self {
        Self::named(&root.join(name), name.as_os_str())
    }

    fn named(source: &Path, name: &OsStr) -> Self {
        Self {
            source: source.to_owned(),
            name: name.into(),
        }
    }
}

/// What one entry of a download holds.
#[derive(Default)]
pub struct Entry {
    pub student: Student,
    /// Only the entries of a student's latest attempt are graded.
    pub attempt: String,
    pub uploads: Vec<Upload>,
    /// Why there is nothing to unpack, where only the site can tell.
    pub(in crate::judge::grade) obstacle: Option<Halt>,
}

impl Entry {
    /// An empty `file_name` is for a receipt, or for text that was typed into the site.
    fn of_file(student: Student, path: &Path, file_name: &str) -> Self {
        let upload = Path::new(file_name)
            .file_name()
            .map(|name| Upload::named(path, name));
        Self {
            student,
            uploads: Vec::from_iter(upload),
            ..Self::default()
        }
    }
}

impl DownloadLayout {
    pub fn description(self) -> String {
        match self {
            Self::Plain => "one folder or file for each student".to_owned(),
            site => format!("a download from {site:?}"),
        }
    }

    /// For each of `paths` in `folder`, what it holds, if it fits this layout.
    pub fn read(self, folder: &Path, paths: &[PathBuf]) -> anyhow::Result<Vec<Option<Entry>>> {
        let file = folder.join(GRADESCOPE_METADATA);
        let metadata = match self {
            Self::Gradescope if file.exists() => {
                YamlLoader::load_from_str(&decode_lines(&fs::read(&file)?))
                    .map_err(|error| anyhow::anyhow!("{GRADESCOPE_METADATA} is damaged: {error}"))?
            }
            _ => Vec::new(),
        };
        let entry = |path: &PathBuf| {
            let name = path.file_name()?.to_string_lossy();
            match self {
                Self::Submitty => submitty(path, &name),
                Self::Gradescope => gradescope(path, &name, &metadata),
                Self::Moodle => moodle(path, &name),
                Self::Blackboard => blackboard(path, &name),
                Self::Canvas => canvas(path, &name, paths).filter(|_| path.is_file()),
                Self::Plain => Some(plain(path, &name)),
            }
        };
        Ok(paths.iter().map(entry).collect())
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn text_of(file: &Path) -> String {
    let bytes = read_file_within(file, 1 << 20).ok().flatten();
    decode_lines(&bytes.unwrap_or_default())
}

fn plain(path: &Path, name: &str) -> Entry {
    // The dot in a folder's name, as in `j.doe`, does not start an extension.
    let stem = match name.rsplit_once('.') {
        Some((stem, _)) if is_archive(path) && !path.is_dir() => stem.trim_end_matches(".tar"),
        Some((stem, _)) if !path.is_dir() => stem,
        _ => name,
    };
    Entry {
        student: Student::named(stem),
        uploads: vec![Upload::of(path)],
        ..Entry::default()
    }
}

/// `USER/VERSION/`, with the active version in a settings file. A download of only the active versions
/// has the files directly in `USER/`. Files from a repository are in `../checkout/`.
fn submitty(path: &Path, user: &str) -> Option<Entry> {
    let settings = path.join("user_assignment_settings.json");
    let mut entry = Entry {
        student: Student::named(user),
        ..Entry::default()
    };
    let version = if settings.exists() {
        let settings = serde_json::from_str::<serde_json::Value>(&text_of(&settings));
        entry.student.ids = settings.as_ref().map_or(Vec::new(), team_members);
        // It is 0 for a cancelled submission, and absent for a team that has not submitted.
        let active = settings.map(|settings| settings["active_version"].to_string());
        active.map_or_else(|_| "?".to_owned(), |active| active.replace('"', ""))
    } else {
        path.join(".submit.timestamp").exists().then(String::new)?
    };
    if ["0", "null"].contains(&&*version) {
        entry.obstacle = Some(nothing_handed_in());
        return Some(entry);
    }
    if version.is_empty() || is_number(&version) {
        let checkout = path.parent()?.with_file_name("checkout").join(user);
        let folders = [path.join(&version), checkout.join(&version)];
        let folders = folders.iter().filter(|folder| folder.is_dir());
        entry
            .uploads
            .extend(folders.map(|folder| Upload::of(folder)));
    }
    if entry.uploads.is_empty() {
        let reason = "user_assignment_settings.json names no version that is in the download.";
        entry.obstacle = Some(Halt::for_review(reason));
    }
    Some(entry)
}

/// Those who are in a Submitty team at the end of its history.
fn team_members(settings: &serde_json::Value) -> Vec<String> {
    let mut members = Vec::new();
    for event in settings["team_history"].as_array().into_iter().flatten() {
        let (field, joins) = match event["action"].as_str() {
            Some("create" | "accept_invitation") => ("user", true),
            Some("admin_create") => ("first_user", true),
            Some("admin_add_user") => ("added_user", true),
            Some("leave") => ("user", false),
            Some("admin_remove_user") => ("removed_user", false),
            _ => continue,
        };
        let user = event[field].as_str();
        members.retain(|member: &String| Some(&**member) != user);
        members.extend(user.filter(|_| joins).map(str::to_owned));
    }
    members
}

/// `submission_ID/`, with its submitters in the metadata.
fn gradescope(path: &Path, name: &str, metadata: &[Yaml]) -> Option<Entry> {
    name.strip_prefix("submission_")
        .filter(|id| is_number(id))?;
    // A line `...` after a long output starts another document.
    metadata.first()?;
    let submitters = metadata
        .iter()
        .find_map(|part| part[name][":submitters"].as_vec());
    let all = |field: &str| -> Vec<String> {
        let values = submitters
            .into_iter()
            .flatten()
            .map(|submitter| match &submitter[field] {
                Yaml::Integer(number) => number.to_string(),
                other => other.as_str().unwrap_or_default().to_owned(),
            });
        values.filter(|value| !value.is_empty()).collect()
    };
    let names = all(":name");
    let student = Student {
        name: if names.is_empty() {
            name.to_owned()
        } else {
            names.join(" and ")
        },
        ids: all(":sid"),
        emails: all(":email"),
        is_late: None,
    };
    Some(Entry::of_file(student, path, name))
}

/// `NAME_ID_assignsubmission_KIND` is a folder, or is followed by `_FILE`. A group has its own name and id.
fn moodle(path: &Path, name: &str) -> Option<Entry> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let mut student = Student::named(who);
    if let Some((name, id)) = who.rsplit_once('_') {
        student.name = name.to_owned();
        student.ids.push(id.to_owned());
    }
    let file_name = match rest.strip_prefix("file") {
        Some(_) if path.is_dir() => name,
        Some(file_name) => file_name.strip_prefix('_')?,
        None => "",
    };
    Some(Entry::of_file(student, path, file_name))
}

/// `ASSIGNMENT_USER_attempt_YYYY-MM-DD-HH-MM-SS` is followed by `_FILE`, or by `.txt` for the receipt.
fn blackboard(path: &Path, name: &str) -> Option<Entry> {
    let (who, rest) = name.split_once("_attempt_")?;
    let (time, file_name) = rest.split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
    time.split('-').all(is_number).then_some(())?;
    // Both names may hold a `_`. The receipt starts with `Name: FULL NAME (USER)`.
    let receipt = text_of(&path.with_file_name(format!("{who}_attempt_{time}.txt")));
    let stated = receipt
        .lines()
        .next()
        .and_then(|line| line.trim().strip_suffix(')')?.rsplit_once('('));
    let user = match stated {
        Some((_, user)) if who.ends_with(&format!("_{user}")) => user,
        _ => who.rsplit_once('_')?.1,
    };
    let stored_name = file_name.strip_prefix('_').unwrap_or("");
    let own_name = original_name(&receipt, name).unwrap_or(stored_name);
    Some(Entry {
        attempt: time.to_owned(),
        ..Entry::of_file(Student::named(user), path, own_name)
    })
}

/// Blackboard changes some names. Its receipt has the lines `Original filename: OWN` and
/// `Filename: STORED` for each file, with those labels in the site's language.
fn original_name<'a>(receipt: &'a str, stored: &str) -> Option<&'a str> {
    let values = receipt
        .lines()
        .map(|line| Some(line.split_once(':')?.1.trim()));
    let mut pairs = values.clone().zip(values.skip(1));
    pairs.find(|&(_, next)| next == Some(stored))?.0
}

/// `NAME[_LATE]_ID` is followed by `_NUMBER_FILE`, `_text.html` or `_link.html`. With anonymous grading
/// it is `[LATE_]anon_ID`.
fn canvas(path: &Path, name: &str, all: &[PathBuf]) -> Option<Entry> {
    let words = Vec::from_iter(name.split('_'));
    // Each file has its own number, unlike `hw_8_2011_doe.cpp` and `hw_8_2011_roe.cpp`.
    let is_own = |at: usize| {
        let start = words[..at + 2].join("_") + "_";
        let mut names = all.iter().filter_map(|other| other.file_name()?.to_str());
        !names.any(|other| other != name && other.starts_with(&start))
    };
    let file_number = |at: usize| match words[at + 1..] {
        ["text.html" | "link.html"] => Some(u64::MAX),
        [number, _, ..] if is_number(number) && is_own(at) => number.parse().ok(),
        _ => None,
    };
    let ids = (1..words.len()).filter(|&at| is_number(words[at]) || words[at - 1] == "anon");
    let readings = Vec::from_iter(ids.filter_map(|at| Some((file_number(at)?, at))));
    // `team_7_1001_5001_a.cpp` has two readings side by side. A site has more files than users or groups.
    let first = readings.first()?.1;
    let (_, id_at) = readings
        .into_iter()
        .filter(|&(_, at)| at <= first + 1)
        .max()?;
    let mut who = words[..id_at].to_vec();
    who.retain(|word| *word != "LATE");
    let student = Student {
        name: who.join("_"),
        ids: vec![words[id_at].to_owned()],
        emails: Vec::new(),
        is_late: Some(who.len() < id_at),
    };
    let file_at = (id_at + 2).min(words.len() - 1);
    Some(Entry::of_file(student, path, &words[file_at..].join("_")))
}
