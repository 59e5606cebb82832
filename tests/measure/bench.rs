use std::collections::BTreeSet;

use crate::{Csv, Scratch};

const PROMISED: &str = "command,storage,n,d,merged,tokens,sample,status,nodes,links,branching,\
    comparisons,link_visits,heap_bytes,peak_heap_bytes,time_ns,input,cpu_ns,peak_rss_bytes";

#[test]
fn every_command_is_measured_on_every_storage() {
    let rows = Scratch::new().csv("bench --sizes 3 --depths 3 --samples 2");
    assert!(rows.columns.join(",").starts_with(PROMISED));
    assert_eq!(rows.only("status=ok").rows.len(), 8 * 4 * 2);
    // 1 + 9 + 72 + 252 positions; after a move 1 + 8 + 56 + 168; merged 1 + 3 + 12 + 38.
    for (command, nodes) in [
        ("create_graph", 334.0),
        ("print_graph", 334.0),
        ("evaluate", 334.0),
        ("maximum_tokens", 334.0),
        ("place", 233.0),
        ("merge_rotations_and_flips", 54.0),
        ("new_board", 0.0),
    ] {
        assert_eq!(
            rows.only(&format!("command={command}")).number("nodes"),
            nodes,
            "{command}"
        );
    }
    assert_eq!(rows.only("command=move").number("tokens"), 3.0);
    assert_eq!(rows.only("command=new_board").number("nodes_before"), 334.0);
}

#[test]
fn counters_are_those_of_the_command_alone() {
    let rows = Scratch::new().csv("bench --sizes 3 --depths 1 --samples 1 --storage vec-list");
    let created = rows.only("command=create_graph");
    // Each of nine children is sought among all the nodes before it, and linked at both ends.
    assert_eq!(
        created.number("comparisons"),
        f64::from((1..=9).sum::<u32>())
    );
    assert_eq!(created.number("link_visits"), 18.0);
    assert_eq!(created.number("branching"), 9.0);
    let printed = rows.only("command=print_graph");
    assert_eq!(printed.number("comparisons"), 0.0);
    assert_eq!(printed.number("cell_visits"), 90.0);
    assert_eq!(printed.number("heap_bytes"), created.number("heap_bytes"));
    let dropped = rows.only("command=new_board");
    assert_eq!(dropped.number("heap_bytes"), 0.0);
    assert!(dropped.number("peak_heap_bytes") >= created.number("heap_bytes"));
}

#[test]
fn counts_do_not_depend_on_the_threads() {
    // Large enough for compact to expand its last layer in parallel.
    let bench = |jobs| {
        let cases = "--sizes 4 --depths 5 --storage hash,compact --commands create_graph,place";
        Scratch::new()
            .csv(&format!("bench {cases} --samples 1 -j {jobs}"))
            .without("time_ns")
    };
    assert_eq!(bench(1), bench(4));
}

#[test]
fn a_case_that_is_too_large_or_too_slow_does_not_stop_the_run() {
    let scratch = Scratch::new();
    let bench = "bench --commands create_graph --samples 1";
    let rows = scratch.csv(&format!(
        "{bench} --sizes 5,6 --depths 1,25 --max-memory 50MB"
    ));
    assert_eq!(rows.only("d=25").column("status"), ["skipped"; 8]);
    assert_eq!(rows.only("d=1").column("status"), ["ok"; 8]);
    let rows = scratch.csv(&format!("{bench} --sizes 3 --depths 4 --search-limit 1000"));
    assert_eq!(rows.column("status"), ["skipped", "ok", "ok", "ok"]);
    let rows = scratch.csv(&format!("{bench} --sizes 3 --depths 8,9 --budget 1ns"));
    assert_eq!(rows.column("status"), ["timeout"; 8]);
    assert_eq!(rows.column("time_ns"), [""; 8]);
    let rows = scratch.csv("bench --commands move --sizes 2 --depths 1 --storage hash");
    assert_eq!(rows.column("status"), ["skipped"]);
}

#[test]
fn shards_together_are_the_whole_run() {
    let scratch = Scratch::new();
    let bench = "bench --sizes 3 --depths 1..2 --samples 1";
    let rows = |name: &str| Csv::parse(&scratch.read(name)).without("time_ns").rows;
    scratch.expect(&format!("{bench} --out whole/all.csv"), 0);
    let mut together = Vec::new();
    for k in 1..=3 {
        scratch.expect(&format!("{bench} --shard {k}/3 --out shards/{k}.csv"), 0);
        together.extend(rows(&format!("shards/{k}.csv")));
    }
    let mut whole = rows("whole/all.csv");
    whole.sort();
    together.sort();
    assert_eq!(together, whole);

    scratch.expect("compare whole/all.csv shards", 0);
    scratch.expect("compare shards shards/1.csv shards/2.csv shards/3.csv", 0);
    scratch.expect("compare whole shards/1.csv shards/2.csv", 3);
    let verdicts = |folder| {
        scratch
            .csv(&format!("report {folder}"))
            .without("time_exponent")
    };
    assert_eq!(verdicts("shards"), verdicts("whole"));
}

#[test]
fn whole_inputs_are_cases() {
    let scratch = Scratch::new();
    scratch.write(
        "in/script.txt",
        "new_board 3\nplace o 0 0\ncreate_graph 2\nevaluate\n",
    );
    scratch.write("in/game.in", "3 3 3\n0 0\n1 1\n");
    scratch.write("in/README.txt", "");
    let rows = scratch.csv("bench in --samples 1");
    assert_eq!(rows.only("status=ok").rows.len(), 8);
    let names: BTreeSet<_> = rows.column("input").into_iter().collect();
    assert_eq!(names, BTreeSet::from(["in/game.in", "in/script.txt"]));
    assert_eq!(rows.only("input=in/script.txt").number("nodes"), 82.0);

    let ran = scratch.expect(
        "bench missing.txt in/script.txt --samples 1 --storage hash",
        2,
    );
    assert_eq!(Csv::parse(&ran.stdout).column("status"), ["failed", "ok"]);
    scratch.expect("bench in --filter README", 4);
    assert!(
        scratch
            .expect("bench in --out in/script.txt", 2)
            .stderr
            .contains("one of the inputs")
    );
}

#[test]
fn the_machine_is_recorded_beside_the_file() {
    let scratch = Scratch::new();
    let ran = scratch.expect("bench --sizes 3 --depths 1 --samples 1 -j 2 --out a.csv", 0);
    assert!(ran.stderr.contains("compact had 2"), "{}", ran.stderr);
    let meta: serde_json::Value = serde_json::from_str(&scratch.read("a.csv.meta.json")).unwrap();
    assert_eq!(meta["threads"], 2);
    assert_eq!(meta["arguments"][0], "bench");
    assert!(meta["compiler"].as_str().unwrap().starts_with("rustc "));
}

#[test]
fn a_table_for_people_has_only_the_columns_that_are_filled() {
    let line = "bench --commands place --sizes 3 --depths 1 --samples 1 --format table";
    let stdout = Scratch::new().expect(line, 0).stdout;
    let header: Vec<&str> = stdout.lines().next().unwrap().split_whitespace().collect();
    assert!(header.ends_with(&["peak_heap_bytes", "time_ns"]) && !header.contains(&"tokens"));
    assert!(
        stdout
            .lines()
            .all(|line| line.split_whitespace().count() == header.len())
    );
}

#[test]
fn bad_options_are_usage_errors() {
    for (options, named) in [
        ("--sizes 33", "1 to 32"),
        ("--depths 5..2", "2..5"),
        ("--depths 0..99999999999", "99999999999"),
        ("--commands create", "create_graph"),
        ("--samples 0", "--samples"),
        ("--budget soon", "--budget"),
        ("--sizes 1..32 --depths 1..64 --tokens 1..64", "cases"),
        ("--program a=x --program a=y", "twice"),
        ("x.txt --sizes 3", "--sizes"),
    ] {
        let stderr = Scratch::new().expect(&format!("bench {options}"), 2).stderr;
        assert!(stderr.contains(named), "{options}: {stderr}");
    }
}

#[cfg(unix)]
#[test]
fn finished_rows_survive_an_interruption() {
    let scratch = Scratch::new();
    // Interrupts its parent on the second case, and then waits to be ended with it.
    scratch.write(
        "stop.sh",
        "if grep -q 'create_graph 2'; then kill -INT $PPID; sleep 30; fi\n",
    );
    let cases = "--commands create_graph --sizes 3 --depths 1..3 --samples 2";
    scratch.expect(
        &format!("bench --program 'p=sh stop.sh' {cases} --out a.csv"),
        130,
    );
    assert_eq!(Csv::parse(&scratch.read("a.csv")).column("d"), ["1", "1"]);
}
