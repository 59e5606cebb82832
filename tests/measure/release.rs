//! What users stored with the first release still opens.

use std::fs;

use crate::common::data;
use crate::{Csv, Scratch};

fn copy() -> Scratch {
    let (scratch, root) = (Scratch::new(), data("release-1"));
    for file in walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        scratch.write(
            file.path().strip_prefix(&root).unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    scratch
}

#[test]
fn its_expected_outputs_pass() {
    assert_eq!(copy().csv("check inputs").column("verdict"), ["pass"; 3]);
}

#[test]
fn its_measurements_and_claims_make_a_report() {
    let scratch = copy();
    let verdicts = scratch.csv("report . --claims claims.toml --update notes.md");
    assert_eq!(
        verdicts
            .only("storage=vec-list command=create_graph claim=E*V")
            .column("verdict"),
        ["tight"]
    );
    assert!(
        ["2,350", "111,973"]
            .iter()
            .all(|figure| scratch.read("notes.md").contains(figure))
    );
    scratch.expect("report . --claims claims.toml --check notes.md", 0);
}

#[test]
fn its_runs_have_every_case_and_column_in_common_with_new_ones() {
    for file in ["bench.csv", "inputs.csv"] {
        let scratch = copy();
        let old = scratch.read(file);
        let meta: serde_json::Value =
            serde_json::from_str(&scratch.read(format!("{file}.meta.json"))).unwrap();
        let arguments = meta["arguments"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap());
        scratch
            .write("old.csv", &old)
            .expect(&shell_words::join(arguments), 0);
        assert!(scratch.read(file).starts_with(old.lines().next().unwrap()));
        let changes = scratch.csv(&format!("compare old.csv {file}"));
        assert_eq!(
            changes.only("verdict=new").rows,
            changes.only("storage=tree").rows
        );
    }
}

#[test]
fn its_sweeps_and_solutions_are_printed_alike() {
    let scratch = copy();
    for verb in ["sweep", "solve"] {
        let (old, mut new) = (
            Csv::parse(&scratch.read(format!("{verb}.csv"))),
            scratch.csv(&format!("{verb} 3 3x4")),
        );
        for appended in new.columns.clone().split_off(old.columns.len()) {
            new = new.without(&appended);
        }
        assert_eq!(new, old);
    }
}
