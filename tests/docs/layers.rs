//! The architecture page lists every module, and each uses only those listed below it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::page::{Page, root};

/// The crate's roots, and the fuzz targets, which stand above every layer.
const ROOTS: [&str; 3] = ["lib", "main", "fuzz"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => (entries.flat_map(|entry| sources(&entry.unwrap().path()))).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn imports_go_only_downward() {
    let row = Regex::new(r"^\| `(\w+)(/|\.rs)` \|").unwrap();
    let page = Page::read("docs/architecture.md");
    let layers: Vec<&str> = (page.prose())
        .filter_map(|line| Some(row.captures(line.text)?.get(1)?.as_str()))
        .collect();
    let height = |module: &str| layers.iter().rev().position(|layer| *layer == module);

    let import = Regex::new(r"crate::(\w+)").unwrap();
    let (src, mut modules) = (root().join("src"), BTreeSet::new());
    for file in sources(&src) {
        let top = file.strip_prefix(&src).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if ROOTS.contains(&module) {
            continue;
        }
        modules.insert(module.to_owned());
        let text = fs::read_to_string(&file).unwrap();
        let code = (text.lines()).filter(|line| !line.trim_start().starts_with("//"));
        for used in code.flat_map(|line| import.captures_iter(line)) {
            let used = &used[1];
            assert!(height(used) <= height(module), "{file:?} uses {used}");
        }
    }
    assert_eq!(modules, layers.into_iter().map(String::from).collect());
}
