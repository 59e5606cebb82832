//! Copies of a submission's files in the grading folder, for those who mark by hand.

use std::io;
use std::path::{Path, PathBuf};

use super::download::{Unpacked, is_archive, is_document, is_readme};
use crate::output::table::Link;
use crate::system::build::{common_folder, is_source};
use crate::system::files::OutputFolder;

/// More files than this are test data or a library.
const MOST_FILES: usize = 40;
/// A browser shows these, or hands them on. Any other gets the ending `.txt`, so that it is shown as
/// text, and no script in it runs.
const SHOWN: [&str; 8] = ["txt", "pdf", "doc", "docx", "odt", "rtf", "png", "jpg"];

#[derive(Default)]
pub struct Copies {
    pub readmes: Vec<Link>,
    pub others: Vec<Link>,
}

impl Copies {
    /// It must be called before the build, which could put links in place of the files.
    pub fn write(unpacked: &Unpacked, stem: &str, out: &OutputFolder) -> io::Result<Self> {
        let project = &unpacked.project;
        let top = common_folder(project.files());
        let files = project.files().iter().chain(&unpacked.documents);
        let mut files = Vec::from_iter(files.filter(|file| !is_archive(file)));
        files.sort_by_key(|file| (!is_readme(file), !is_source(file), is_document(file)));
        let mut copies = Self::default();
        for file in files.into_iter().take(MOST_FILES) {
            let name = name_of_copy(stem, file);
            out.write(&name, std::fs::read(project.folder().join(file))?)?;
            let file_name = Path::new(file.file_name().unwrap_or_default());
            let link = Link {
                text: file
                    .strip_prefix(&top)
                    .unwrap_or(file_name)
                    .display()
                    .to_string(),
                file: name.display().to_string(),
            };
            match is_readme(file) {
                true => copies.readmes.push(link),
                false => copies.others.push(link),
            }
        }
        Ok(copies)
    }
}

fn name_of_copy(stem: &str, file: &Path) -> PathBuf {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let ending = if SHOWN.iter().any(|known| extension == *known) {
        ""
    } else {
        ".txt"
    };
    format!("sources/{stem}/{}{ending}", file.to_string_lossy()).into()
}
