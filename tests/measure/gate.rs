//! `noughts gate`, on small repositories.

use std::fs;

use crate::common::data;
use crate::{Csv, Scratch};

const SHEET10: &str = include_str!("../student/sheet10.cpp");

fn hw8() -> String {
    fs::read_to_string(data("programs/hw8.cpp")).unwrap()
}

#[track_caller]
fn changed(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old}");
    source.replace(old, new)
}

fn repository() -> Scratch {
    let scratch = Scratch::new();
    scratch.git("init -b main");
    scratch
}

fn commit(scratch: &Scratch, subject: &str, source: &str) {
    scratch.write("main.cpp", source);
    scratch.git("add --all");
    scratch.git(&format!("commit --allow-empty -m {subject}"));
}

/// The summary of a gate from one source to another.
#[track_caller]
fn gate(old: &str, new: &str, code: i32) -> String {
    let scratch = repository();
    commit(&scratch, "before", old);
    commit(&scratch, "after", new);
    let ran = scratch.run("gate");
    assert_eq!(ran.code, Some(code), "{ran:?}");
    ran.stdout
}

/// The base that is taken. The build fails, so nothing else is done.
#[track_caller]
fn base(scratch: &Scratch, options: &str) -> String {
    let summary = scratch
        .expect(&format!("gate --build false {options}"), 1)
        .stdout;
    let (_, base) = summary
        .lines()
        .next()
        .unwrap()
        .split_once("against ")
        .unwrap();
    let (role, commit) = base.trim_end_matches(')').split_once(" (").unwrap();
    format!("{role}: {}", commit.split_once(' ').unwrap().1)
}

#[test]
#[ignore = "needs git"]
fn the_base_is_the_fork_point_or_else_the_commit_before() {
    let scratch = repository();
    commit(&scratch, "one", "1");
    assert!(scratch.expect("gate", 2).stderr.contains("first commit"));
    commit(&scratch, "two", "2");
    scratch.write("untracked.txt", "");
    assert_eq!(base(&scratch, ""), "the commit before: one");
    scratch.write("main.cpp", "3");
    assert_eq!(base(&scratch, ""), "the last commit: two");

    scratch.git("checkout -b idea");
    commit(&scratch, "three", "3");
    commit(&scratch, "four", "4");
    scratch.git("checkout main");
    commit(&scratch, "five", "5");
    scratch.git("checkout idea");
    assert_eq!(base(&scratch, ""), "the fork point from main: two");
    assert_eq!(base(&scratch, "--base main"), "the base: five");
    let said = scratch.expect("gate --base=--all", 2).stderr;
    assert!(said.contains("no commit `--all`"), "{said}");

    let address = format!("file://{}", scratch.path("").display());
    scratch.git(&format!("clone --depth 1 {address} shallow"));
    let said = scratch.expect("gate shallow", 2).stderr;
    assert!(said.contains("git fetch --unshallow"), "{said}");
}

#[test]
#[ignore = "needs git, make and a C++ compiler"]
fn an_uncommitted_slowdown_is_found_and_the_repository_is_left_as_it_was() {
    let scratch = repository();
    scratch.write("Makefile", "game: main.o\n\t$(CXX) -o game main.o\n");
    scratch.write(".gitattributes", "main.cpp export-ignore\n");
    commit(&scratch, "before", SHEET10);
    let scan = "bool has_won(int row, int col) {\n  \
        for (auto &line : grid) for (volatile char cell : line) if (cell == '?') return true;";
    let slow = changed(SHEET10, "bool has_won(int row, int col) {", scan);
    scratch.write("main.cpp", slow).write("main.o", "stale");
    let contents = || {
        let files = scratch.files("").into_iter();
        Vec::from_iter(files.map(|file| (fs::read(scratch.path(&file)).unwrap(), file)))
    };
    let before = contents();
    let results = Scratch::new();
    let out = results.path("").display().to_string();
    let options = format!("--format markdown --junit {out}/junit.xml --out {out}/out");
    let summary = scratch.expect(&format!("gate {options}"), 3).stdout;
    assert!(contents() == before);
    assert!(summary.starts_with("### Failed: performance regression, against the last commit"));
    let place = summary
        .lines()
        .find(|line| line.contains("has_won, main.cpp:24"));
    assert!(place.unwrap().starts_with("    In "), "{summary}");
    assert!(place.unwrap().contains("auto &line"), "{summary}");
    assert_eq!(results.read("out/summary.md"), summary);
    let answer = results.expect("run out/input-1.txt", 0).stdout;
    assert!(answer.starts_with("The "), "{answer}");
    let junit = results.read("junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert!(junit.descendants().any(|node| node.has_tag_name("failure")));
    scratch.expect("gate --junit main.cpp", 2);
}

#[test]
#[ignore = "needs git and a C++ compiler"]
fn a_worse_bound_is_named_with_its_line_and_an_input() {
    let summary = gate(&hw8(), &format!("#define LINEAR\n{}", hw8()), 3);
    for part in [
        "In find, main.cpp:4",
        "log(V)",
        "E*V",
        "Input:\n    new_board",
    ] {
        assert!(summary.contains(part), "{part}: {summary}");
    }
    assert!(!summary.contains(": time "), "{summary}");
    assert_eq!(summary.matches("Work in blocks counts").count(), 1);
}

#[test]
#[ignore = "needs git and a C++ compiler"]
fn a_feature_that_both_builds_lack_is_mentioned_and_passes() {
    let strict = "if (word == \"maximum_tokens\") return 1;\n    char mark;";
    let summary = gate(&hw8(), &changed(&hw8(), "char mark;", strict), 0);
    assert!(summary.starts_with("Passed: no regression"), "{summary}");
    let tokens = "Neither build has the extra credit with maximum_tokens and move";
    assert!(summary.contains(tokens), "{summary}");
    // Some inputs of the topic `evaluate` are merged.
    assert!(summary.contains("Neither build has merge_"), "{summary}");
    assert!(!summary.contains("Both builds fail"), "{summary}");
}

#[test]
#[ignore = "needs git and a C++ compiler"]
fn a_wrong_answer_fails_and_its_repair_passes() {
    let wrong = changed(SHEET10, "int right = -1", "int right = 0");
    let summary = gate(SHEET10, &wrong, 1);
    assert!(summary.contains("Input:\n"), "{summary}");
    let title = summary.lines().nth(2).unwrap();
    let (_, fault) = title.split_once(": ").unwrap();
    assert!(!summary.contains(&format!("{fault}: ")), "{summary}");
    let summary = gate(&wrong, SHEET10, 0);
    assert!(summary.contains("are right now"), "{summary}");
}

#[test]
#[ignore = "needs git and a C++ compiler"]
fn a_leak_fails() {
    let leak = "played++; static int *volatile lost; lost = new int(played);";
    let summary = gate(SHEET10, &changed(SHEET10, "played++;", leak), 3);
    assert!(summary.contains("leak 0 B →"), "{summary}");
}

#[test]
#[ignore = "needs git and a C++ compiler"]
fn a_base_that_does_not_compile_gives_way_to_its_parent() {
    let scratch = repository();
    commit(&scratch, "good", SHEET10);
    commit(&scratch, "broken", "int main() { return }");
    let summary = scratch.expect("gate", 1).stdout;
    assert!(summary.contains("main.cpp:1"), "{summary}");
    commit(&scratch, "mended", SHEET10);
    scratch.write("mine/a.in", "3 3 3\n0 0\n1 0\n0 1\n1 1\n0 2\n");
    let ran = scratch.expect("gate --inputs mine --format csv", 0);
    assert!(ran.stderr.contains(" good)"), "{ran:?}");
    let own = Csv::parse(&ran.stdout).only("case=mine/a.in");
    assert_eq!(own.column("result"), ["passed"; 2]);
}

#[test]
#[ignore = "needs git"]
fn a_program_of_neither_course_is_not_judged() {
    let scratch = repository();
    scratch.write("hello.sh", "echo hello");
    scratch.git("add hello.sh");
    scratch.git("commit -m one");
    scratch.expect("gate --base HEAD --program 'sh hello.sh'", 4);
    let said = scratch.expect("gate --base HEAD", 2).stderr;
    assert!(said.contains("--program"), "{said}");
}
