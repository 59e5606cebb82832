//! Reads the files in a zip or a tar archive. Links are skipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use crate::budget::Bytes;

/// Some of these cannot be read. They are listed so that the message can say so.
const EXTENSIONS: [&str; 11] = [
    "zip", "tar", "gz", "tgz", "bz2", "tbz2", "xz", "txz", "zst", "7z", "rar",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the entry `{0}` leads out of its folder")]
    Escapes(String),
    #[error("it is larger than {}", Bytes(*.0))]
    TooLarge(u64),
    #[error("it is not a whole zip, tar, tar.gz or tar.bz2 file")]
    OtherFormat,
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Gets each file's relative path and its contents, and returns whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&Path, &mut dyn Read) -> bool;

pub fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    EXTENSIONS.iter().any(|known| extension == *known)
}

/// The first bytes decide the format, because people rename archives and browsers decompress them.
/// `most_bytes` limits the size of a zip, whose list of entries is kept in memory, and the size of a tar
/// after decompression.
pub fn read(file: File, most_bytes: u64, visit: Visit) -> Result<(), Error> {
    let mut file = BufReader::new(file);
    let size = file.get_ref().metadata()?.len();
    let start = file.fill_buf()?;
    let tar: Box<dyn Read> = match start {
        [b'P', b'K', ..] if size > most_bytes => return Err(Error::TooLarge(most_bytes)),
        [b'P', b'K', ..] => return read_zip(file, visit),
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        _ if start.get(257..262) == Some(b"ustar") => Box::new(file),
        _ => return Err(Error::OtherFormat),
    };
    let mut tar = tar.take(most_bytes);
    let result = read_tar(&mut tar, visit);
    if tar.limit() == 0 {
        return Err(Error::TooLarge(most_bytes));
    }
    result
}

fn read_zip(file: BufReader<File>, visit: Visit) -> Result<(), Error> {
    let mut zip = zip::ZipArchive::new(file)?;
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        // Some Windows tools write their own separator.
        let name = entry.name()?.replace('\\', "/");
        let is_file = !name.ends_with('/') && !entry.is_symlink();
        if is_file && !visit(&relative(Path::new(&name))?, &mut entry) {
            break;
        }
    }
    Ok(())
}

fn read_tar(source: &mut dyn Read, visit: Visit) -> Result<(), Error> {
    let mut tar = tar::Archive::new(source);
    for entry in tar.entries()? {
        let mut entry = entry?;
        let is_file = entry.header().entry_type().is_file();
        if is_file && !visit(&relative(&entry.path()?)?, &mut entry) {
            return Ok(());
        }
    }
    // The checksum of a compressed file is at its end.
    io::copy(&mut tar.into_inner(), &mut io::sink())?;
    Ok(())
}

fn relative(name: &Path) -> Result<PathBuf, Error> {
    let parts = name.components().filter(|part| *part != Component::CurDir);
    parts
        .map(|part| match part {
            Component::Normal(part) => Ok(part),
            _ => Err(Error::Escapes(name.display().to_string())),
        })
        .collect()
}
