//! The files that hold what is expected, `NAME.out` and `NAME.err`: finding, reading and blessing them.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::fault::FaultKind;
use super::verdict::{Finding, Verdict};
use crate::batch::Input;
use crate::script::{Diagnostic, decode_lines};
use crate::system::files::{AtomicFile, FileList, ProtectedInputs, read_within, visible};

/// Rewrites an expected file with what `write` writes, and says what it did.
pub fn bless(
    inputs: &ProtectedInputs,
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Finding>,
) -> Result<String, Finding> {
    if is_program(target) {
        let message = format_args!("{} is a program and is not overwritten", target.display());
        return Err(Finding::trouble(message));
    }
    let done = if target.exists() {
        "updated"
    } else {
        "created"
    };
    inputs.ensure_spared(target).map_err(Finding::trouble)?;
    let mut file = AtomicFile::create(target).map_err(Finding::trouble)?;
    write(&mut file)?;
    file.commit().map_err(Finding::trouble)?;
    Ok(format!("{done} {}", target.display()))
}

pub fn remove(inputs: &ProtectedInputs, target: &Path) -> Result<String, Finding> {
    inputs.ensure_spared(target).map_err(Finding::trouble)?;
    fs::remove_file(target).map_err(|error| {
        Finding::trouble(format_args!("cannot remove {}: {error}", target.display()))
    })?;
    Ok(format!("removed {}", target.display()))
}

pub fn missing(path: &Path) -> Finding {
    let message = format!("there is no {}; --bless records it", path.display());
    Finding::new(Verdict::NoExpectedOutput, message)
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Finding {
    move |error| Finding {
        needs_memory: error.kind() == io::ErrorKind::FileTooLarge,
        ..Finding::trouble(format_args!("cannot read {}: {error}", path.display()))
    }
}

/// Where the expected files are: in a folder, or else beside the inputs.
#[derive(Default)]
pub struct ExpectedFiles(pub Option<PathBuf>);

impl ExpectedFiles {
    pub fn path(&self, input: &Input, extension: &str) -> PathBuf {
        match &self.0 {
            Some(folder) => input.file_in(folder, extension),
            None => input.path.with_extension(extension),
        }
    }

    /// The expected outputs that belong to none of `inputs`, which are all that `arguments` lead to.
    /// The outputs of `run` and a compiler's `a.out` are none.
    pub fn orphans(&self, arguments: &[PathBuf], inputs: &[Input]) -> Vec<PathBuf> {
        let folders = match &self.0 {
            // With a named file, the other files in the folder are simply not asked about.
            Some(folder) if arguments.iter().all(|path| path.is_dir()) => vec![folder],
            Some(_) => Vec::new(),
            None => arguments.iter().filter(|path| path.is_dir()).collect(),
        };
        let mut known = HashSet::<_>::from_iter(inputs.iter().map(|input| self.path(input, "out")));
        let mut orphans = Vec::new();
        let entries = folders.into_iter().map(WalkDir::new).flat_map(visible);
        for entry in entries.flatten() {
            let path = entry.path();
            if entry.file_type().is_dir() {
                known.extend(FileList::results_in(path));
            } else if path.extension().is_some_and(|own| own == "out")
                && !known.contains(path)
                && !is_program(path)
            {
                orphans.push(entry.into_path());
            }
        }
        orphans
    }
}

/// Whether a file starts as a script or an executable of Linux, macOS or Windows does.
fn is_program(path: &Path) -> bool {
    const STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xCF\xFA\xED\xFE", b"MZ"];
    let mut start = [0; 4];
    let file = open(path).ok().flatten();
    file.is_some_and(|mut file| file.read_exact(&mut start).is_ok())
        && STARTS.iter().any(|own| start.starts_with(own))
}

/// All that `source` holds, or an error of the kind `FileTooLarge` if that is more than `most` bytes.
pub fn read_at_most(source: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let message = "it is too large for the memory budget (--max-memory)";
    read_within(source, most)?.ok_or_else(|| io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// An expected file, if there is one. Opening a pipe could wait for ever, so it must be a plain file.
pub fn open(path: &Path) -> Result<Option<File>, Finding> {
    let file = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(about) if !about.is_file() => Err(io::Error::other("it is not a file")),
        _ => File::open(path),
    };
    file.map(Some).map_err(cannot_read(path))
}

pub fn read(path: &Path, most: u64) -> Result<Option<Vec<u8>>, Finding> {
    let read = open(path)?.map(|file| read_at_most(file, most));
    read.transpose().map_err(cannot_read(path))
}

/// Compares the lines that were refused with the `error:` lines of a `NAME.err`.
pub fn compare_refusals(err: &[u8], diagnostics: &[Diagnostic]) -> Option<Finding> {
    let err = decode_lines(err).replace('\u{a0}', " ");
    let expected: BTreeMap<u64, &str> = err.lines().filter_map(refusal).collect();
    let errors = diagnostics.iter().filter(|own| own.is_error());
    let refused = BTreeMap::from_iter(errors.map(|error| (error.line, error.message.as_str())));
    let unexpected = refused.iter().find(|(at, _)| !expected.contains_key(at));
    let missing = expected.iter().find(|(at, _)| !refused.contains_key(at));
    let (line, fault, message) = match (unexpected, missing) {
        (Some((&line, &said)), _) => (line, FaultKind::UnexpectedRefusal, said.to_owned()),
        (_, Some((&line, said))) => (
            line,
            FaultKind::MissingRefusal,
            format!("expected `{said}`"),
        ),
        _ => return None,
    };
    let mut finding = Finding::differs(fault, message);
    if line > 0 {
        finding.message.insert_str(0, &format!("line {line}: "));
    }
    Some(finding)
}

/// The line and the message of `FILE:LINE: error: MESSAGE`. An error about the whole input has line 0.
fn refusal(text: &str) -> Option<(u64, &str)> {
    let (place, message) = text.split_once(": error:")?;
    let after_number = place.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let is_quotation = after_number.starts_with('|');
    let line = place.rsplit(':').next()?.trim().parse().unwrap_or(0);
    (!is_quotation && !place.contains(": warning:")).then_some((line, message.trim()))
}
