//! Every input under data/samples gives its `.out` and its `.err`, byte for byte.

use std::fs;
use std::path::PathBuf;

use crate::common::data;
use crate::scratch::{Scratch, piped};

/// Each folder, with the options that it is run with.
pub const FOLDERS: [(&str, &str); 4] = [
    ("hw8", ""),
    ("sheet10", ""),
    ("count-paths", "--count paths"),
    ("movement-adjacent", "--movement adjacent"),
];

pub struct Sample {
    pub file_name: String,
    pub name: String,
    pub input: String,
    pub out: String,
    pub err: String,
}

pub fn samples(folder: &str) -> Vec<Sample> {
    let entries = fs::read_dir(data("samples").join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|own| own == "txt" || own == "in")
    });
    paths.sort();
    assert!(!paths.is_empty(), "no samples in {folder}");
    let sample = |path: &PathBuf| Sample {
        file_name: path.file_name().unwrap().to_str().unwrap().to_owned(),
        name: path.file_stem().unwrap().to_str().unwrap().to_owned(),
        input: fs::read_to_string(path).unwrap(),
        out: fs::read_to_string(path.with_extension("out")).unwrap(),
        err: fs::read_to_string(path.with_extension("err")).unwrap_or_default(),
    };
    paths.iter().map(sample).collect()
}

fn assert_storage_gives_the_samples(storage: &str) {
    for (folder, options) in FOLDERS {
        let (scratch, samples) = (Scratch::new(), samples(folder));
        for sample in &samples {
            scratch.write(format!("in/{}", sample.file_name), &sample.input);
        }
        scratch.run(&format!("run in --out out --storage {storage} {options}"));
        for Sample { name, out, err, .. } in &samples {
            assert_eq!(&scratch.read(format!("out/{name}.out")), out, "{name}");
            let written = fs::read_to_string(scratch.path(format!("out/{name}.err"))).ok();
            assert_eq!(
                written.as_ref(),
                Some(err).filter(|err| !err.is_empty()),
                "{name}"
            );
        }
    }
}

#[test]
fn on_compact() {
    assert_storage_gives_the_samples("compact");
}

#[test]
fn on_hash() {
    assert_storage_gives_the_samples("hash");
}

#[test]
fn on_tree() {
    assert_storage_gives_the_samples("tree");
}

#[test]
fn on_vec_list() {
    assert_storage_gives_the_samples("vec-list");
}

#[test]
fn from_stdin() {
    for (folder, options) in FOLDERS {
        for sample in samples(folder) {
            let ran = piped(options, sample.input);
            assert_eq!(ran.stdout, sample.out, "{}", sample.name);
            assert_eq!(ran.stderr, sample.err.replace(&sample.file_name, "<stdin>"));
            assert_eq!(
                ran.code,
                Some(i32::from(!sample.err.is_empty())),
                "{}",
                sample.name
            );
        }
    }
}
