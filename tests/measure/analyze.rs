use crate::{Csv, Scratch};

#[test]
fn the_main_job_runs_in_an_empty_folder() {
    let scratch = Scratch::new();
    let stdout = scratch.expect("analyze", 0).stdout;
    assert!(stdout.ends_with("analysis/report.html\n"), "{stdout}");
    assert!(
        stdout.contains("hash vs vec-list") && stdout.contains("12,857"),
        "{stdout}"
    );
    assert!(
        scratch
            .read("analysis/outputs/hw8/handout.out")
            .contains("has links to: ")
    );
    assert!(scratch.read("analysis/report.html").contains("9,722,011"));

    let verdicts = scratch.csv("report analysis");
    assert_eq!(verdicts.rows, verdicts.only("command=create_graph").rows);
    assert_eq!(verdicts.only("verdict=inconclusive").rows, []);
    assert_eq!(
        verdicts
            .only("storage=vec-list grid=deep claim=E*V")
            .column("verdict"),
        ["tight"]
    );
    let outcomes = Csv::parse(&scratch.read("analysis/outputs/summary.csv"));
    assert_eq!(outcomes.rows, outcomes.only("status=ok").rows);
}

#[test]
fn refusals_in_a_users_inputs_are_reported_and_do_not_fail_it() {
    let scratch = Scratch::new();
    scratch.write("mine/a.txt", "new_board 3\nplace o 0 0\n");
    // The small budget skips most of the work.
    let stderr = scratch
        .expect("analyze mine --out results --max-memory 200kB", 0)
        .stderr;
    assert!(stderr.contains("1 with errors"), "{stderr}");
    assert!(scratch.read("results/outputs/a.err").contains("x's turn"));
}

#[test]
fn a_folder_without_inputs_is_nothing_to_do() {
    let scratch = Scratch::new();
    scratch.write("mine/notes.md", "");
    scratch.expect("analyze mine", 4);
    assert!(!scratch.path("analysis/bench.csv").exists());
}

#[test]
fn a_mistyped_path_ends_with_its_error() {
    let ran = Scratch::new().expect("analyze inptus", 2);
    assert!(ran.stderr.starts_with("inptus: error: "), "{ran:?}");
    assert_eq!((ran.stdout.as_str(), ran.stderr.lines().count()), ("", 1));
}

#[cfg(target_os = "linux")]
#[test]
fn the_main_job_keeps_within_a_tight_limit_on_addresses() {
    let scratch = Scratch::new();
    let limited = "ulimit -v 100000 && exec \"$0\" analyze -j 4";
    let ran = crate::common::ran(
        assert_cmd::Command::new("sh")
            .current_dir(scratch.path(""))
            .args(["-c", limited, env!("CARGO_BIN_EXE_noughts")]),
    );
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert!(ran.stdout.ends_with("analysis/report.html\n"), "{ran:?}");
}
