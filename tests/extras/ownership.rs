//! No verb replaces or deletes a file that is not its own, or leaves one of its own that is stale.

use std::fs;

use crate::common::data;
use crate::common::scratch::Scratch;
use crate::launch::GAME;

const MINE: &str = "the user's own\n";

/// A short job of each verb, and a file whose name it chooses.
#[rustfmt::skip]
const CHOSEN_NAMES: &[(&str, &str)] = &[
    ("run in --out in", "in/game.out"),
    ("run in --out in", "in/game.err"),
    ("run in --out out", "out/summary.csv"),
    ("run in --out out --diagrams svg", "out/game.1.svg"),
    ("run in --out out --shard 1/1", "out/shard.json"),
    ("check in --program 'o=echo O wins' --out out", "out/o.md"),
    ("grade in --out out", "out/grades.csv"),
    ("grade in --out out", "out/index.html"),
    ("report runs", "runs/report.html"),
    ("trend runs --out out", "out/trend.html"),
    ("analyze in --out .", "report.html"),
    ("analyze in --out out", "out/bench.csv"),
    ("analyze in --out out", "out/outputs/game.out"),
];

fn folder_with_inputs() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in/game.in", GAME);
    for name in ["v1.csv", "v1.csv.meta.json", "v2.csv", "v2.csv.meta.json"] {
        let stored = fs::read(data("release-2/history").join(name)).unwrap();
        scratch.write(format!("runs/{name}"), stored);
    }
    scratch
}

#[test]
fn a_run_that_would_replace_the_users_file_is_refused_before_it_writes_any() {
    for (job, name) in CHOSEN_NAMES {
        let scratch = folder_with_inputs();
        scratch.write(name, MINE);
        let before = scratch.files("");
        let ran = scratch.expect(job, 2);
        assert!(ran.stderr.contains("is not listed"), "{job}: {ran:?}");
        assert_eq!(scratch.read(name), MINE, "{job}");
        assert_eq!(scratch.files(""), before, "{job}");
    }
}

#[test]
fn a_rerun_of_a_folder_removes_the_outputs_of_an_input_that_is_gone() {
    let scratch = folder_with_inputs();
    scratch.write("in/sub/gone.txt", "evaluate");
    scratch.write("out/notes.out", MINE);
    scratch.expect("run in --out out --diagrams svg", 1);
    fs::remove_dir_all(scratch.path("in/sub")).unwrap();

    scratch.expect("run in/game.in --out out", 0);
    assert!(scratch.path("out/sub/gone.err").exists());
    scratch.expect("run in --out out", 0);
    assert_eq!(
        scratch.files("out"),
        ["game.out", "notes.out", "summary.csv"]
    );
}

#[test]
fn a_run_keeps_the_outputs_of_other_folders_and_of_what_no_search_finds() {
    let scratch = folder_with_inputs();
    scratch.write("other/b.in", GAME).write("in/gone.in", GAME);
    scratch.write("in/notes.dat", GAME);
    scratch.expect("run in/gone.in in/notes.dat --out out", 0);
    scratch.expect("run in --out out", 0);
    scratch.expect("run other --out out", 0);
    let all = ["b.out", "game.out", "gone.out", "notes.out", "summary.csv"];
    assert_eq!(scratch.files("out"), all);

    fs::remove_file(scratch.path("in/gone.in")).unwrap();
    scratch.expect("run ./other/../in/ --out out", 0);
    let left = ["b.out", "game.out", "notes.out", "summary.csv"];
    assert_eq!(scratch.files("out"), left);
}

#[test]
fn an_output_that_was_edited_is_the_users() {
    let scratch = folder_with_inputs();
    scratch.expect("run in --out in", 0);
    scratch.write("in/game.out", MINE);
    let ran = scratch.expect("run in --out in", 2);
    assert!(ran.stderr.contains("in/game.out was changed"), "{ran:?}");
    assert_eq!(scratch.read("in/game.out"), MINE);
}

#[test]
fn a_program_that_is_judged_and_an_expected_output_are_inputs() {
    const PROGRAM: &str = "echo O wins\n";
    for job in [
        "check in --program 'sh in/game.out' --bless",
        "check in --program 'sh in/game.out' --junit in/game.out",
        "check in --gradescope in/game.out",
        "bench in --program 'sh in/game.out' --samples 1 --out in/game.out",
    ] {
        let scratch = folder_with_inputs();
        scratch.write("in/game.out", PROGRAM);
        let ran = scratch.expect(job, 2);
        assert!(ran.stderr.contains("is an input"), "{job}: {ran:?}");
        assert_eq!(scratch.read("in/game.out"), PROGRAM, "{job}");
    }
    let scratch = Scratch::new();
    scratch.write("a.in", GAME).write("a.out", "\x7fELF");
    scratch.expect("check . --bless", 2);
    assert_eq!(scratch.read("a.out"), "\x7fELF");
}

#[test]
fn our_results_are_no_inputs_and_what_generate_writes_is() {
    let scratch = Scratch::new();
    scratch.expect("generate --out made --cases 1 --topics sheet10", 0);
    scratch.write_old("analysis/samples/a.in", GAME);
    let found = scratch.expect("run . --list", 0).stdout;
    assert!(found.starts_with("./made/") && found.lines().count() == 1);
    scratch.expect("run analysis/samples", 0);
}
