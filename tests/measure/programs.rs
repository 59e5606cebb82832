//! `bench --program`.
#![cfg(unix)]

use crate::{Csv, Scratch};

#[test]
fn a_program_is_timed_with_the_sizes_of_the_built_in_graph() {
    let scratch = Scratch::new();
    scratch.write("log.sh", "cat >> inputs.log\n");
    let rows = scratch
        .csv("bench --program 'mine=sh log.sh' --commands place --sizes 3 --depths 2 --samples 2");
    assert_eq!(rows.column("storage"), ["mine"; 2]);
    assert_eq!(rows.number("nodes"), 65.0);
    assert_eq!(rows.column("kind"), ["program"; 2]);
    assert_eq!(rows.column("scope"), ["difference"; 2]);
    for column in ["time_ns", "cpu_ns", "peak_rss_bytes"] {
        assert!(
            rows.column(column)
                .iter()
                .all(|cell| cell.parse::<u64>().is_ok()),
            "{column}"
        );
    }
    // The warm-up and two samples, each as its set-up alone and then whole.
    let setup = "new_board 3\ncreate_graph 2\n";
    let timed = format!("{setup}{setup}place x 0 0\n").repeat(3);
    assert!(scratch.read("inputs.log").ends_with(&timed));
}

#[test]
fn programs_that_misbehave_get_their_status() {
    let scratch = Scratch::new();
    scratch.write("crash.sh", "kill -SEGV $$\n");
    let case = "--commands create_graph --sizes 3 --depths 1 --samples 1";
    let ran = scratch.expect(
        &format!("bench {case} --program 'a=sh crash.sh' --program b=false --program c=cat"),
        1,
    );
    assert_eq!(
        Csv::parse(&ran.stdout).column("status"),
        ["failed", "failed", "ok"]
    );
    let rows = scratch.csv(&format!("bench {case} --program 'sleep 60' --budget 100ms"));
    assert_eq!(rows.column("status"), ["timeout"]);
    assert!(
        scratch
            .expect(&format!("bench {case} --program ./absent"), 2)
            .stderr
            .contains("cannot start")
    );
}

#[test]
fn a_program_that_crashes_on_every_case_is_named_once() {
    let scratch = Scratch::new();
    scratch.write("crash.sh", "kill -SEGV $$\n");
    let cases = "--commands create_graph --sizes 3 --depths 1..4 --samples 1";
    let ran = scratch.expect(&format!("bench {cases} --program 'a=sh crash.sh'"), 1);
    assert_eq!(Csv::parse(&ran.stdout).column("status"), ["failed"; 4]);
    let errors = Vec::from_iter(ran.stderr.lines().filter(|line| line.contains("failed: ")));
    assert_eq!(errors.len(), 2, "{errors:?}");
    assert!(errors[0].contains("create_graph n=3 d=1 on a: it crashed"));
    assert!(errors[1].contains("3 more cases on a: it crashed"));
}

#[test]
fn a_program_that_reads_all_its_input_first_gets_no_time_for_new_board() {
    let line = "bench --program cat --commands new_board --sizes 3 --depths 2 --samples 1";
    let rows = Scratch::new().csv(line);
    assert_eq!(rows.column("status"), ["skipped"]);
    assert!(rows.rows[0]["reason"].contains("before it reads the next"));
}

#[test]
fn no_output_replaces_the_program() {
    let scratch = Scratch::new();
    scratch.write("p.sh", "cat");
    let line = "bench --program 'sh p.sh' --sizes 3 --depths 1 --samples 1 --out p.sh";
    assert!(scratch.expect(line, 2).stderr.contains("is an input"));
    assert_eq!(scratch.read("p.sh"), "cat");
}

#[test]
fn rows_of_two_builds_are_never_read_as_one_run() {
    let scratch = Scratch::new();
    let bench = |depth, file| {
        let case = format!("--commands create_graph --sizes 3 --depths {depth} --samples 1");
        scratch.expect(
            &format!("bench --program 'p=sh p.sh' {case} --out {file}"),
            0,
        );
    };
    scratch.write("p.sh", "cat");
    bench(1, "runs/a.csv");
    bench(1, "runs/b.csv");
    let pooled = scratch.csv("report runs --table summary");
    assert_eq!(pooled.column("samples"), ["2"]);

    scratch.write("p.sh", "cat; cat");
    for depth in [1, 2] {
        bench(depth, "runs/b.csv");
        let stderr = scratch.expect("report runs --table summary", 2).stderr;
        assert!(stderr.contains("another build of `p`"), "{stderr}");
    }
}

#[test]
fn a_program_with_wrong_answers_is_marked_everywhere_and_fails_the_gate() {
    let scratch = Scratch::new();
    let bench = |label: &str, command: &str, file: &str| {
        let program = shell_words::quote(&format!("{label}={command}")).into_owned();
        let case = "--commands create_graph --sizes 3 --depths 1..2 --samples 1";
        scratch
            .expect(&format!("bench {case} --program {program} --out {file}"), 0)
            .stderr
    };
    assert!(
        !bench(
            "p",
            &shell_words::quote(env!("CARGO_BIN_EXE_noughts")),
            "right/a.csv"
        )
        .contains("warning")
    );
    assert!(bench("p", "cat", "wrong/a.csv").contains("warning: p gives"));
    assert_eq!(
        Csv::parse(&scratch.read("right/a.csv")).column("checked"),
        ["pass"; 2]
    );
    let found = Csv::parse(&scratch.read("wrong/a.csv")).rows[0]["checked"].clone();
    assert!(["differs", "unreadable"].contains(&found.as_str()));
    for table in ["summary", "totals", "comparison"] {
        for format in ["csv", "latex"] {
            let printed = scratch.expect(
                &format!("report wrong --table {table} --format {format}"),
                0,
            );
            assert!(
                printed.stdout.contains(&found),
                "{table}: {}",
                printed.stdout
            );
        }
    }
    scratch.expect("compare right wrong", 3);
}

#[test]
fn resident_memory_is_the_programs_own() {
    // The built-in graph of this case takes far more than the limit below.
    let rows = Scratch::new()
        .csv("bench --program p=true --commands create_graph --sizes 4 --depths 8 --samples 1");
    assert!(rows.number("peak_rss_bytes") < 10e6, "{rows:?}");
}
