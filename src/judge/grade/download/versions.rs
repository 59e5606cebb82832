//! The names that sites and browsers give to a second upload of one file, such as `game-1.h`.

use std::fs;
use std::path::{Path, PathBuf};

use super::kinds::is_document;
use super::sites::{Upload, is_number, text_of};

const CODE: [&str; 12] = [
    "", "cpp", "cc", "cxx", "c", "h", "hpp", "hh", "hxx", "py", "rs", "java",
];
/// With the hyphen before it.
const UUID_LENGTH: usize = 37;

/// The name without `-1` or ` (1)`, or the UUID that Canvas adds from the eighth upload on.
fn original(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let without_uuid = || {
        let (start, end) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
        (end.starts_with('-') && end.matches('-').count() == 5).then_some(start)
    };
    let without_number = || {
        let (start, number) = match stem.strip_suffix(')') {
            Some(open) => open.rsplit_once('(')?,
            None => stem.rsplit_once('-')?,
        };
        (number.len() == 1 && is_number(number)).then(|| start.trim_end())
    };
    let start = without_uuid().or_else(without_number)?;
    (!start.is_empty()).then(|| file.with_file_name(format!("{start}{extension}")))
}

/// Whether a Makefile or an `#include` needs `name` as it is. make may name `hw-8.cpp` by `hw-8.o`.
fn is_needed(name: &Path, files: &[Upload]) -> bool {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let mut others = files
        .iter()
        .filter(|file| file.name != name && !is_document(&file.name));
    others.any(|file| text_of(&file.source).contains(&*stem))
}

/// Canvas renames a file that was also in an earlier attempt, which breaks `#include` and make.
pub fn undo_renaming(uploads: &mut [Upload]) {
    let wanted = |upload: &Upload| original(&upload.name).unwrap_or(upload.name.clone());
    let wanted = Vec::from_iter(uploads.iter().map(wanted));
    for (at, name) in wanted.iter().enumerate() {
        let is_free = wanted.iter().filter(|other| *other == name).count() == 1;
        if *name != uploads[at].name && is_free && !is_needed(&uploads[at].name, uploads) {
            uploads[at].name = name.clone();
        }
    }
}

/// Two versions of one file of code among `files`, which are relative to `root`.
pub fn two_versions(root: &Path, files: &[PathBuf]) -> Option<[PathBuf; 2]> {
    let is_code = |file: &&PathBuf| {
        let extension = file.extension().unwrap_or_default();
        CODE.iter().any(|known| extension == *known) && !is_document(file)
    };
    let all = Vec::from_iter(files.iter().map(|name| Upload::below(root, name)));
    let contents = |file: &Path| fs::read(root.join(file)).ok();
    files.iter().filter(is_code).find_map(|copy| {
        let first = original(copy).filter(|first| files.contains(first))?;
        (contents(&first) != contents(copy) && !is_needed(copy, &all))
            .then(|| [first, copy.clone()])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_has_a_number_or_a_uuid() {
        for (name, expected) in [
            ("a/game-1.h", Some("a/game.h")),
            ("main (2).cpp", Some("main.cpp")),
            ("hw-3.tar.gz", Some("hw.tar.gz")),
            ("a-12345678-1234-1234-1234-123456789abc.c", Some("a.c")),
            ("hw-10.cpp", None),
            ("-1.cpp", None),
        ] {
            assert_eq!(original(Path::new(name)), expected.map(PathBuf::from));
        }
    }
}
