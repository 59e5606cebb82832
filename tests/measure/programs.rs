//! `bench --program`, and verdicts on CPU time. The times that are judged are made up.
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
    assert_eq!(rows.column("comparisons"), [""; 2]);
    for column in ["time_ns", "cpu_ns", "startup_cpu_ns", "peak_rss_bytes"] {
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

/// The verdict on `create_graph=E` for a program with 5 ms of start-up, and then `cost(V, E, sample)`.
fn verdict(cost: fn(f64, f64, f64) -> f64, code: i32) -> String {
    let scratch = Scratch::new();
    let mut run = scratch
        .csv("bench --program p=true --commands create_graph --sizes 4 --depths 1..5 --samples 3");
    for row in &mut run.rows {
        let [nodes, links, sample] =
            ["nodes", "links", "sample"].map(|name| row[name].parse().unwrap());
        row.insert("startup_cpu_ns".into(), "5000000".into());
        row.insert(
            "cpu_ns".into(),
            format!("{:.0}", 5e6 + cost(nodes, links, sample)),
        );
    }
    scratch.write("runs/a.csv", run.text());
    let verdicts = Csv::parse(
        &scratch
            .expect("report runs --claim create_graph=E", code)
            .stdout,
    );
    assert_eq!(verdicts.column("quantity"), ["CPU time"]);
    verdicts.rows[0]["verdict"].clone()
}

#[test]
fn claims_are_judged_on_cpu_time_less_start_up() {
    assert_eq!(verdict(|_, links, _| 1000.0 * links, 0), "tight");
    assert_eq!(
        verdict(|nodes, links, _| 30.0 * links * nodes, 1),
        "refuted"
    );
}

#[test]
fn times_lost_in_start_up_or_in_noise_prove_nothing() {
    assert_eq!(verdict(|_, links, _| links, 0), "inconclusive");
    assert_eq!(
        verdict(|nodes, links, sample| 30.0 * links * nodes * sample, 0),
        "inconclusive"
    );
}

#[test]
fn a_slow_program_refutes_a_constant_though_its_small_cases_are_lost_in_start_up() {
    let scratch = Scratch::new();
    let mut run = scratch
        .csv("bench --program p=true --commands create_graph --sizes 4 --depths 1..4 --samples 3");
    for row in &mut run.rows {
        let work = row["nodes"].parse::<f64>().unwrap() * row["links"].parse::<f64>().unwrap();
        row.insert("startup_cpu_ns".into(), "2000000".into());
        row.insert("cpu_ns".into(), format!("{:.0}", 2e6 + 1.8 * work));
    }
    scratch.write("runs/a.csv", run.text());
    scratch.expect("report runs --claim create_graph=1", 1);
    scratch.expect("report runs --claim create_graph.time=E*V", 0);
}

#[test]
fn growth_that_caches_could_cause_refutes_nothing() {
    assert_eq!(
        verdict(
            |nodes, links, _| 1000.0 * links * (nodes / 1937.0).powf(0.3),
            0
        ),
        "inconclusive"
    );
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
    for table in ["summary", "totals", "times", "memory", "claims", "verdicts"] {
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
    assert!(
        scratch
            .expect("compare right right", 0)
            .stderr
            .contains("Nothing could be judged")
    );
    scratch.expect("compare right right --strict", 4);
}

#[test]
fn resident_memory_is_the_programs_own() {
    // The built-in graph of this case takes far more than the limit below.
    let rows = Scratch::new()
        .csv("bench --program p=true --commands create_graph --sizes 4 --depths 8 --samples 1");
    assert!(rows.number("peak_rss_bytes") < 10e6, "{rows:?}");
}
