//! Our files in a folder that has no list of them, as releases 0.1 to 0.3 left it.
//!
//! A file is taken for ours by what it holds, or because another file of ours names it and is not
//! older. All others stay the user's.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::list::{Contents, Entry, FileList, Writer};

/// How far apart the times of files may be that were written, or copied, together.
const SAME_MOMENT: Duration = Duration::from_secs(2);

const SUMMARY_HEADER: &str = "input,dialect,status,commands,errors,result,";
const PLOT_STYLE: &str = r##"svg [fill="#FFFFFF"] { fill: #0D1117 }"##;

pub(super) fn recognise(folder: &Path) -> FileList {
    let old = OldFolder(folder);
    let pages = |name: &str| Vec::from_iter(old.file_with(name, "<title>noughts "));
    let found = [
        (Writer::Run, old.outputs(Path::new(""))),
        (Writer::Analyze, old.analysis()),
        (Writer::Report, pages("report.html")),
        (Writer::Report, old.plots("plots")),
        (Writer::Update, old.plots("figures")),
        (Writer::Trend, pages("trend.html")),
        (Writer::Check, old.feedback()),
        (Writer::Grade, old.grades()),
    ];
    let mut list = FileList::default();
    for (writer, names) in found {
        for name in names {
            if let Ok(contents) = Contents::of_file(&folder.join(&name)) {
                let entry = Entry {
                    writer,
                    contents,
                    origin: None,
                };
                list.0.insert(name.into(), vec![entry]);
            }
        }
    }
    list
}

/// Its methods take and give names relative to the folder.
struct OldFolder<'a>(&'a Path);

impl OldFolder<'_> {
    /// The first lines of a file, or nothing.
    fn start(&self, name: impl AsRef<Path>) -> String {
        let path = self.0.join(name);
        let mut start = Vec::new();
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(1000).read_to_end(&mut start));
        }
        String::from_utf8_lossy(&start).into_owned()
    }

    fn file_with(&self, name: impl AsRef<Path>, mark: &str) -> Option<PathBuf> {
        let name = name.as_ref();
        self.start(name).contains(mark).then(|| name.to_owned())
    }

    fn files_in(&self, below: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.0.join(below)).into_iter().flatten();
        (entries.flatten())
            .map(move |entry| Path::new(below).join(entry.file_name()))
            .filter(move |name| name.extension().is_some_and(|own| own == extension))
    }

    fn modified(&self, name: &Path) -> Option<SystemTime> {
        self.0.join(name).metadata().ok()?.modified().ok()
    }

    /// Whether `name` exists, and was not changed after `last` was written.
    fn is_not_newer(&self, name: &Path, last: &Path) -> bool {
        let times = self.modified(name).zip(self.modified(last));
        times.is_some_and(|(own, last)| own <= last + SAME_MOMENT)
    }

    fn is_written_with(&self, name: &Path, other: &Path) -> bool {
        self.is_not_newer(name, other) && self.is_not_newer(other, name)
    }

    /// The summary.csv of `run`, and the files of the inputs that it lists.
    fn outputs(&self, below: &Path) -> Vec<PathBuf> {
        let Some(summary) = self.file_with(below.join("summary.csv"), SUMMARY_HEADER) else {
            return Vec::new();
        };
        let names = input_names(&self.0.join(&summary));
        let root = self.0.join(below);
        let is_output = |file: &Path| match file.extension().and_then(|end| end.to_str()) {
            Some("out" | "err") => names.contains(&file.with_extension("")),
            Some("svg" | "dot") => {
                let numbered = file.with_extension("");
                let number = numbered.extension().and_then(|number| number.to_str());
                number.is_some_and(|number| number.parse::<u64>().is_ok())
                    && names.contains(&numbered.with_extension(""))
            }
            _ => false,
        };
        let files = WalkDir::new(&root).into_iter().flatten();
        let mut outputs: Vec<PathBuf> = files
            .filter_map(|file| Some(file.path().strip_prefix(&root).ok()?.to_owned()))
            .filter(|file| is_output(file))
            .map(|file| below.join(file))
            .filter(|name| self.is_not_newer(name, &summary))
            .collect();
        outputs.push(summary);
        outputs
    }

    fn analysis(&self) -> Vec<PathBuf> {
        let mut names = Vec::new();
        for table in ["bench.csv", "inputs.csv", "commands.csv"].map(PathBuf::from) {
            let meta = self.file_with(table.with_extension("csv.meta.json"), "\"analyze\"");
            if let Some(meta) = meta.filter(|meta| self.is_not_newer(&table, meta)) {
                names.extend([table, meta]);
            }
        }
        if !names.is_empty() {
            names.extend(self.outputs(Path::new("outputs")));
            names.extend(self.file_with("sweep.csv", "rows,cols,line,merged,"));
            let text = self.file_with("performance.md", "## Performance\n");
            names.extend(text.filter(|text| self.is_written_with(text, "report.html".as_ref())));
        }
        names
    }

    fn plots(&self, below: &str) -> Vec<PathBuf> {
        let pictures = self.files_in(below, "svg");
        Vec::from_iter(pictures.filter_map(|name| self.file_with(name, PLOT_STYLE)))
    }

    /// The pages of `check`, whose third line is like `97 of 100 passed`.
    fn feedback(&self) -> Vec<PathBuf> {
        let is_tally = |line: &str| {
            let words = Vec::from_iter(line.split(' '));
            matches!(words[..], [count, "of", _, "passed", ..] if count.parse::<u64>().is_ok())
        };
        let is_feedback = |name: &PathBuf| self.start(name).lines().nth(2).is_some_and(is_tally);
        self.files_in("", "md").filter(is_feedback).collect()
    }

    /// `grade` writes its files at once, and has a stored result for each submission.
    fn grades(&self) -> Vec<PathBuf> {
        let stored = self.files_in(".store", "grade");
        let stored = stored.filter_map(|name| name.file_name().map(PathBuf::from));
        let mut names: Vec<PathBuf> = stored
            .flat_map(|name| ["md", "json"].map(|end| name.with_extension(end)))
            .collect();
        if names.is_empty() {
            return names;
        }
        let index = self.file_with("index.html", "<title>Grades</title>");
        let last = index.unwrap_or("grades.partial.csv".into());
        let tables = ["grades.csv", "grades.partial.csv", "upload.csv"];
        names.extend(tables.map(PathBuf::from));
        names.retain(|name| self.is_written_with(name, &last));
        names.push(last);
        names
    }
}

/// What the NAME of each input that ran may have been: any end of its path, less the extension.
fn input_names(summary: &Path) -> HashSet<PathBuf> {
    let reader = csv::Reader::from_path(summary).into_iter();
    let rows = reader.flat_map(|reader| reader.into_records().flatten());
    let mut names = HashSet::new();
    for row in rows.filter(|row| matches!(row.get(2), Some("ok" | "errors"))) {
        let path = Path::new(&row[0]).with_extension("");
        let parts = Vec::from_iter(path.iter());
        names.extend((0..parts.len()).map(|first| PathBuf::from_iter(&parts[first..])));
    }
    names
}
