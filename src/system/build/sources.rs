//! Chooses the C++ files of a project that has no Makefile.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Error, MAKEFILES};
use crate::error::text::printable;

const CPP: [&str; 5] = ["cpp", "cc", "cxx", "c++", "CPP"];
const HEADERS: [&str; 4] = ["h", "hpp", "hh", "hxx"];
/// A file or a program with a word in its path that starts with one of these is the last choice.
const SPARE: [&str; 7] = [
    "test", "old", "copy", "backup", "skeleton", "provided", "bench",
];

pub struct Sources {
    /// What holds them all. The other paths are relative to it.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    pub is_c: bool,
    /// The file whose `main` was taken, and others that may as well be the program. These paths are
    /// relative to the project.
    mains: Vec<PathBuf>,
}

struct SourceFile<'a> {
    path: &'a Path,
    code: String,
}

impl SourceFile<'_> {
    /// Whether this may as well be the program as the `chosen` file. Both have a `main`.
    fn rivals(&self, chosen: &Self) -> bool {
        self.code != chosen.code
            && is_spare(self.path) == is_spare(chosen.path)
            && reads_input(&self.code) >= reads_input(&chosen.code)
    }

    /// Whether `path` is a part of this program, and not of the `chosen` one.
    fn takes_from(&self, chosen: &Self, path: &Path) -> bool {
        let folder = self.path.parent().unwrap_or(self.path);
        path == self.path || path.starts_with(folder) && !chosen.path.starts_with(folder)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}

/// Whether the name is that of a C or C++ file which is no header.
pub fn is_source(path: &Path) -> bool {
    has_extension(path, &CPP) || has_extension(path, &["c"])
}

pub fn is_makefile(path: &Path) -> bool {
    MAKEFILES.iter().any(|name| path.ends_with(name))
}

/// `main_old.cpp` and `mainOld.cpp` are spare, and `bold.cpp` and `latest.cpp` are not.
pub fn is_spare(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let mut previous = ' ';
    name.char_indices().any(|(at, letter)| {
        let starts_word =
            !previous.is_alphabetic() || previous.is_lowercase() && letter.is_uppercase();
        previous = letter;
        let rest = name[at..].to_lowercase();
        starts_word && SPARE.iter().any(|word| rest.starts_with(word))
    })
}

/// The least is the likeliest to be the program that was meant.
pub fn unlikeliness(path: &Path) -> impl Ord + use<> {
    unlikeliness_of_source(path, "")
}

fn unlikeliness_of_source(path: &Path, code: &str) -> impl Ord + use<> {
    let name = path.to_string_lossy().to_lowercase();
    let stem = path.file_stem().unwrap_or_default().to_ascii_lowercase();
    let is_usual = ["main", "hw8", "tictactoe"]
        .iter()
        .any(|usual| stem == *usual);
    (
        is_spare(path),
        path.components().count(),
        !is_usual,
        !reads_input(code),
        name.len(),
        name,
    )
}

fn reads_input(code: &str) -> bool {
    ["cin", "scanf", "stdin"]
        .iter()
        .any(|word| code.contains(word))
}

/// `text` without its comments, what `#if 0` leaves out, and its strings but for the names of included files.
fn code(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(letter) = text.chars().next() {
        let through = |ends: &[&str]| {
            let found = ends
                .iter()
                .filter_map(|end| Some(text[2..].find(end)? + 2 + end.len()));
            found.min().unwrap_or(text.len())
        };
        let (length, is_code) = match letter {
            '/' if text.starts_with("//") => (text.find('\n').unwrap_or(text.len()), false),
            '/' if text.starts_with("/*") => (through(&["*/"]), false),
            '#' if text.starts_with("#if 0") => (through(&["#else", "#endif"]), false),
            '"' | '\'' => (
                literal_length(text, letter),
                code.trim_end().ends_with("include"),
            ),
            _ => (letter.len_utf8(), true),
        };
        code += if is_code { &text[..length] } else { " " };
        text = &text[length..];
    }
    code
}

/// The code of a file. One that cannot be read has none.
pub fn code_in(file: &Path) -> String {
    code(&String::from_utf8_lossy(
        &fs::read(file).unwrap_or_default(),
    ))
}

/// The names in the lines `#include "NAME"`.
pub fn includes(code: &str) -> impl Iterator<Item = &str> {
    code.lines()
        .filter(|line| line.trim_start().starts_with("#include"))
        .filter_map(|line| line.split('"').nth(1))
}

/// Of the string or the character that starts `text`. It ends with its line at the latest.
fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = true;
    let ends = |letter| {
        let ends = !is_escaped && (letter == quote || letter == '\n');
        is_escaped = !is_escaped && letter == '\\';
        ends
    };
    text.find(ends).map_or(text.len(), |at| at + 1)
}

fn defines_main(code: &str) -> bool {
    code.match_indices("main").any(|(at, _)| {
        let before = code[..at].trim_end();
        let has_type = ["int", "void", "auto", "signed", "int32_t"]
            .iter()
            .any(|kind| before.ends_with(kind));
        has_type && code[at + 4..].trim_start().starts_with('(')
    })
}

/// The deepest folder that holds all of `files`.
pub fn common_folder(files: &[PathBuf]) -> PathBuf {
    let folders = files
        .first()
        .into_iter()
        .flat_map(|first| first.ancestors().skip(1));
    let mut folders = folders.filter(|folder| files.iter().all(|file| file.starts_with(folder)));
    folders.next().unwrap_or(Path::new("")).to_owned()
}

impl Sources {
    /// Fails if there are two versions of the program. A Makefile chooses among those below its folder.
    pub(super) fn ensure_one_main(&self, makefile: Option<&Path>) -> Result<(), Error> {
        let is_left_to_make =
            |folder: &Path| self.mains.iter().all(|main| main.starts_with(folder));
        match &self.mains[..] {
            [first, second, ..] if !makefile.is_some_and(is_left_to_make) => {
                let [first, second] = [first, second].map(|file| file.to_string_lossy());
                Err(Error::Unclear(format!(
                    "Both {} and {} have a `main`, and either may be the program.",
                    printable(&first),
                    printable(&second)
                )))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn has_file_below(&self, folder: &Path) -> bool {
        let mut files = self.files.iter();
        files.any(|file| self.folder.join(file).starts_with(folder))
    }

    /// `files` are relative to `root`. Of several with a `main`, one is taken, and folders with another are left out.
    pub fn among(root: &Path, files: &[PathBuf]) -> Option<Self> {
        let is_c = !files.iter().any(|file| has_extension(file, &CPP));
        let is_source = |file: &Path| has_extension(file, if is_c { &["c"] } else { &CPP });
        let read = files
            .iter()
            .filter(|file| is_source(file) || has_extension(file, &HEADERS))
            .map(|path| SourceFile {
                path,
                code: code_in(&root.join(path)),
            });
        let all = Vec::from_iter(read);
        let included = all.iter().flat_map(|file| includes(&file.code));
        let included = Vec::from_iter(included.map(|name| Path::new(name).file_name()));
        let has_main = |file: &&SourceFile| is_source(file.path) && defines_main(&file.code);
        let mut mains = Vec::from_iter(all.iter().filter(has_main));
        mains.sort_by_cached_key(|file| unlikeliness_of_source(file.path, &file.code));
        let mut own = Vec::from_iter(all.iter().map(|file| file.path.to_owned()));
        if let [chosen, ref others @ ..] = mains[..] {
            own.retain(|path| !others.iter().any(|other| other.takes_from(chosen, path)));
            mains.retain(|main| main.path == chosen.path || main.rivals(chosen));
        }
        let folder = common_folder(&own);
        // The `./` keeps a name from being taken for an option.
        let relative =
            |path: &Path| Path::new(".").join(path.strip_prefix(&folder).unwrap_or(path));
        let files: Vec<PathBuf> = own
            .iter()
            .filter(|file| is_source(file) && !included.contains(&file.file_name()))
            .map(|file| relative(file))
            .collect();
        let headers = own.iter().filter(|file| has_extension(file, &HEADERS));
        let mut include_folders: Vec<PathBuf> = headers
            .filter_map(|file| Some(relative(file).parent()?.to_owned()))
            .collect();
        include_folders.sort();
        include_folders.dedup();
        (!files.is_empty()).then_some(Self {
            folder,
            files,
            include_folders,
            is_c,
            mains: mains.iter().map(|main| main.path.to_owned()).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_that_is_compiled_counts() {
        for (text, has_main) in [
            ("/*\nint main() {}\n*/", false),
            ("#if 0\nint main() {}\n#endif", false),
            ("auto help = \"\\\" int main()\";", false),
            ("// /*\nint\nmain () {}", true),
            (
                "char a = '\"'; auto b = \"/*\"; int /* é */ main() {}",
                true,
            ),
            ("#if 0\nvoid f();\n#else\nsigned main() {}\n#endif", true),
        ] {
            assert_eq!(defines_main(&code(text)), has_main, "{text}");
        }
    }

    #[test]
    fn only_a_word_marks_a_file_as_spare() {
        for name in ["old/a.cpp", "mainOld.cpp", "unit_tests.cpp", "a - Copy.cpp"] {
            assert!(is_spare(Path::new(name)), "{name}");
        }
        for name in ["bold_game.cpp", "latest.cpp", "FOLDER/a.cpp"] {
            assert!(!is_spare(Path::new(name)), "{name}");
        }
    }
}
