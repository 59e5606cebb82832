//! Gradebooks, feedback, JUnit, Gradescope and shards.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::{Row, Scratch};

const O_WINS: &str = "3 3 3 0 0 1 0 0 1 1 1 0 2";
const X_WINS: &str = "3 3 3 2 2 0 0 1 0 0 1 1 1 0 2";

fn class() -> Scratch {
    let scratch = Scratch::new();
    for (name, game) in [
        ("in/easy/1.in", O_WINS),
        ("in/easy/2.in", O_WINS),
        ("in/hard/<b>|&.in", X_WINS),
    ] {
        scratch.write(name, game);
    }
    for (name, commands) in [
        ("s2", "echo O wins"),
        ("s10", "echo X wins"),
        ("=1+1", r"printf ']]></a>\001\357\277\277\377'"),
    ] {
        let path = format!("class/{name}/hw8");
        scratch.write(&path, format!("#!/bin/sh\n{commands}\n"));
        fs::set_permissions(scratch.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    scratch
}

#[test]
fn totals_are_a_gradebook_and_each_program_gets_its_feedback() {
    let scratch = class();
    let ran = scratch.run("check in --programs './class/s*/hw8' --totals --out feedback");
    assert_eq!(
        ran.stdout,
        "program,folder,passed,cases\ns2,in/easy,2,2\ns2,in/hard,0,1\ns10,in/easy,0,2\ns10,in/hard,1,1\n"
    );
    let page = scratch.read("feedback/s2.md");
    assert!(
        page.contains("2 of 3 passed") && page.contains("says that O wins, but X wins"),
        "{page}"
    );
    assert!(page.contains(r"\<b\>\|\&.in"), "{page}");
    assert!(scratch.read("feedback/s10.md").contains("1 of 3 passed"));
}

#[test]
fn only_the_same_search_removes_the_page_of_a_student_who_is_gone() {
    let scratch = class();
    let pages = |pattern: &str| {
        scratch.run(&format!("check in --programs '{pattern}' --out feedback"));
        scratch.files("feedback")
    };
    assert_eq!(pages("class/s*/hw8"), ["s10.md", "s2.md"]);
    assert_eq!(pages("class/=*/hw8"), ["1_1.md", "s10.md", "s2.md"]);
    fs::remove_dir_all(scratch.path("class/s2")).unwrap();
    assert_eq!(pages("./class/s*/hw8"), ["1_1.md", "s10.md"]);
}

#[test]
fn a_label_cannot_lead_out_of_the_feedback_folder_or_onto_another() {
    let scratch = class();
    scratch.run("check in --out feedback --program 'echo ../../a' --program 'echo ..:..:A'");
    let names = scratch.files("feedback");
    assert_eq!(names, ["echo_.._.._A-2.md", "echo_.._.._a.md"]);
}

#[test]
fn names_and_output_stay_text_in_every_format() {
    let scratch = class();
    let check = |options: &str| {
        scratch
            .run(&format!("check in --programs 'class/*/hw8' {options}"))
            .stdout
    };
    assert!(check("--junit junit.xml --gradescope results.json").contains("\n'=1+1,"));

    let xml = scratch.read("junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| {
        xml.descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    };
    assert_eq!(
        (count("testsuite"), count("testcase"), count("failure")),
        (3, 9, 6)
    );
    assert!(
        xml.descendants()
            .any(|node| node.attribute("name") == Some("in/hard/<b>|&.in"))
    );

    for (file, score) in [
        ("results-s2.json", 2),
        ("results-s10.json", 1),
        ("results-1_1.json", 0),
    ] {
        let results: serde_json::Value = serde_json::from_str(&scratch.read(file)).unwrap();
        assert_eq!(
            (
                &results["score"],
                results["tests"].as_array().unwrap().len()
            ),
            (&score.into(), 3)
        );
    }
    let rows: Vec<Row> = serde_json::from_str(&check("--format json")).unwrap();
    assert_eq!(rows[0].program, "=1+1");
    assert!(!check("--format markdown").contains("<b>"));
}

/// Jenkins' junit-10.xsd allows each element only these attributes.
#[test]
fn junit_has_only_what_the_schema_allows_and_can_go_to_stdout() {
    let xml = class()
        .expect("check in --programs 'class/*/hw8' --junit -", 1)
        .stdout;
    for node in roxmltree::Document::parse(&xml)
        .unwrap()
        .descendants()
        .filter(|node| node.is_element())
    {
        let allowed: &[&str] = match node.tag_name().name() {
            "testsuites" => &["name", "time", "tests", "failures", "errors"],
            "testsuite" => &["name", "time", "tests", "failures", "errors", "skipped"],
            "testcase" => &["name", "time", "classname"],
            "failure" | "error" => &["type", "message"],
            other => panic!("<{other}>"),
        };
        assert!(
            node.attributes()
                .all(|attribute| allowed.contains(&attribute.name())),
            "{node:?}"
        );
    }
}

#[test]
fn a_student_without_a_program_has_a_row_and_feedback_has_the_input() {
    let scratch = class();
    scratch
        .write("class/s3/deep/hw8", "")
        .write("class/s4/notes", "");
    let rows = scratch.rows("check in/hard --programs 'class/s*/hw8' --out feedback");
    let rows: Vec<_> = rows
        .iter()
        .map(|row| (&*row.program, &*row.verdict))
        .collect();
    assert_eq!(
        rows,
        [
            ("s2", "differs"),
            ("s3", "no program"),
            ("s4", "no program"),
            ("s10", "pass")
        ]
    );
    assert!(scratch.read("feedback/s2.md").contains(X_WINS));
}

#[test]
fn outputs_are_tried_first_and_written_even_without_a_program() {
    let scratch = class();
    for option in ["--junit", "--gradescope", "--out"] {
        scratch.expect(
            &format!("check in --program 'touch ran' {option} in/easy/1.in/file"),
            2,
        );
        assert!(!scratch.path("ran").exists());
    }
    scratch.expect("check in --program ./nothing --gradescope results.json", 2);
    assert!(
        scratch
            .read("results.json")
            .contains("0 of 3 passed (no program: 3)")
    );
}
