use std::collections::BTreeSet;

use crate::{Csv, Scratch};

#[test]
fn every_command_is_measured_on_every_storage() {
    let rows = Scratch::new().csv("bench --sizes 3 --depths 3 --samples 2");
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
fn a_file_has_the_columns_that_apply_to_its_rows_and_no_others() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "new_board 3 create_graph 2");
    for (options, empty) in [
        ("--sizes 3 --depths 2 --commands place --tokens 3", "reason"),
        ("--sizes 3 --depths 2 --commands place", "tokens reason"),
        ("a.txt --storage hash", "reason"),
        ("--commands sweep --boards 3 --threads 1", "tokens reason"),
    ] {
        let rows = scratch.csv(&format!("bench {options} --samples 1"));
        let is_empty = |name: &&String| rows.column(name).iter().all(|cell| cell.is_empty());
        let unfilled: Vec<String> = rows.columns.iter().filter(is_empty).cloned().collect();
        assert_eq!(unfilled.join(" "), empty, "{options}");
    }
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
            .without_times()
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
    assert!(rows.rows[0]["reason"].starts_with("its linear search would be too slow"));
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
    let rows = |name: &str| Csv::parse(&scratch.read(name)).without_times().rows;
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
    let summary = |folder| scratch.csv(&format!("report {folder} --table summary"));
    assert_eq!(
        summary("shards").column("nodes"),
        summary("whole").column("nodes")
    );

    scratch.expect("compare shards/2.csv shards/2.csv", 0);
    std::fs::remove_file(scratch.path("shards/2.csv")).unwrap();
    for line in ["compare shards shards", "report shards"] {
        let stderr = scratch.expect(line, 2).stderr;
        assert!(stderr.contains("shard 2/3"), "{stderr}");
    }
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
            .contains("is an input")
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
fn a_table_for_people_has_only_the_main_columns() {
    let line = "bench --commands place --sizes 3 --depths 1 --samples 1 --format table";
    let stdout = Scratch::new().expect(line, 0).stdout;
    let header: Vec<&str> = stdout.lines().next().unwrap().split_whitespace().collect();
    assert!(
        header.ends_with(&["peak_heap_bytes", "time_ns"]),
        "{stdout}"
    );
    let widths: BTreeSet<usize> = stdout.lines().map(str::len).collect();
    assert_eq!(widths.len(), 1, "{stdout}");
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
        ("--program a=true --program a=false", "twice"),
        ("x.txt --sizes 3", "--sizes"),
        ("--engine dense", "sweep or solve"),
        ("--commands sweep --storage hash", "--boards and --engine"),
        ("--board", "--board"),
        ("--out a.csv --format json", "always writes CSV"),
    ] {
        let stderr = Scratch::new().expect(&format!("bench {options}"), 2).stderr;
        assert!(stderr.contains(named), "{options}: {stderr}");
    }
}

#[cfg(unix)]
#[test]
fn finished_rows_survive_an_interruption() {
    let scratch = Scratch::new();
    // Interrupts its parent on the second case, and then waits to be ended with it. The first is
    // slow enough to be a group by itself.
    scratch.write(
        "stop.sh",
        "case $(xargs) in *'graph 1') sleep 0.1;; *'graph 2') kill -INT $PPID; sleep 30;; esac\n",
    );
    let cases = "--commands create_graph --sizes 3 --depths 1..3 --samples 2";
    scratch.expect(
        &format!("bench --program 'p=sh stop.sh' {cases} --out a.csv"),
        130,
    );
    assert_eq!(Csv::parse(&scratch.read("a.csv")).column("d"), ["1", "1"]);
}

#[cfg(unix)]
#[test]
fn a_run_that_was_killed_or_interrupted_goes_on_where_it_stopped() {
    for signal in ["KILL", "INT"] {
        let scratch = Scratch::new();
        // It stops the run once, at the third workload, and notes each one that it is timed on.
        scratch.write(
            "p.sh",
            format!(
                "case $(xargs) in *'7 create_graph 2') if [ ! -e stopped ]; then touch stopped; \
                 kill -{signal} $(cat pid); sleep 30; fi;; *'7 create_graph'*) echo >> timed; sleep 0.1;; esac\n"
            ),
        );
        let bench = |options: &str| {
            let line = "echo $$ > pid; exec \"$0\" bench --storage compact --program 'p=sh p.sh' \
                --commands create_graph --sizes 7 --samples 1";
            let mut shell = assert_cmd::Command::new("sh");
            crate::common::ran(shell.current_dir(scratch.path("")).args([
                "-c",
                &format!("{line} {options}"),
                env!("CARGO_BIN_EXE_noughts"),
            ]))
        };
        assert_ne!(bench("--depths 0..3 --out a.csv").code, Some(0));
        assert_eq!(scratch.path("a.csv").exists(), signal == "INT");
        let refused = bench("--depths 0..4 --out a.csv --resume");
        assert!(
            refused.code == Some(2) && refused.stderr.contains("other options"),
            "{refused:?}"
        );
        assert_eq!(bench("--depths 0..3 --out a.csv --resume").code, Some(0));
        // Depths 0, 1 and 3, each warmed up and sampled once.
        assert_eq!(scratch.read("timed").len(), 6);
        assert!(
            !scratch.path("a.csv.journal").exists()
                && !scratch.read("a.csv.meta.json").contains("partial")
        );

        bench("--depths 0..3 --out b.csv");
        let steady = |file| Csv::parse(&scratch.read(file)).without_times();
        assert_eq!(steady("a.csv"), steady("b.csv"));
    }
}

#[test]
fn every_sample_has_its_processor_time() {
    let rows = Scratch::new()
        .csv("bench --sizes 3 --depths 2 --commands place,sweep --boards 3 --samples 2");
    assert!(
        cfg!(not(unix))
            || rows
                .column("cpu_ns")
                .iter()
                .all(|cell| cell.parse::<u64>().unwrap() > 0)
    );
}

#[test]
fn precision_takes_more_samples_and_keeps_them_when_the_time_is_spent() {
    let scratch = Scratch::new();
    let bench = "bench --sizes 3 --depths 2 --commands place --storage hash --samples 1";
    // Five samples are the fewest that can be quoted.
    assert_eq!(
        scratch
            .csv(&format!("{bench} --precision 1e9 --budget 1h"))
            .column("status"),
        ["ok"; 5]
    );
    let ran = scratch.expect(&format!("{bench} --precision 0 --budget 1s"), 0);
    let rows = Csv::parse(&ran.stdout);
    assert_eq!(rows.only("status=ok").rows, rows.rows);
}

#[test]
fn whole_games_are_cases_on_each_number_of_threads() {
    let scratch = Scratch::new();
    scratch.expect("bench --commands sweep,solve --boards 3,3x4 --engine layered,dense --threads 1,2 --samples 2 --out r/a.csv", 0);
    let rows = Csv::parse(&scratch.read("r/a.csv"));
    assert_eq!(rows.only("status=ok").rows.len(), 2 * 2 * 2 * 2 * 2);
    let small = rows.only("board=3x3");
    assert_eq!(
        (small.number("nodes"), small.number("links")),
        (5478.0, 16167.0)
    );

    let timed =
        rows.with("threads=1", "time_ns", |_| "900".into())
            .with("threads=2", "time_ns", |_| "600".into());
    scratch.write("r/a.csv", timed.text());
    let two = scratch.csv("report r --table threads").only("threads=2");
    assert_eq!(
        (
            two.rows.len(),
            two.number("speedup"),
            two.number("efficiency")
        ),
        (8, 1.5, 0.75)
    );
    scratch.write(
        "slow.csv",
        timed.scaled("threads=2 board=3x4", "time_ns", 1.5).text(),
    );
    let changes = Csv::parse(&scratch.expect("compare r slow.csv --gate time", 3).stdout);
    assert_eq!(
        changes.only("verdict=regressed").rows,
        changes.only("threads=2 board=3x4").rows
    );
}

#[test]
fn a_graph_follows_long_play() {
    let rows = Scratch::new().csv(
        "bench --commands move --sizes 3 --depths 3 --played 0,100 --storage compact --samples 1",
    );
    // b is 9, so no graph that was built afresh has over 1 + 9 + 81 + 729 nodes.
    assert!(rows.only("played=0").number("nodes") <= 820.0);
    assert_eq!(rows.only("played=100").number("nodes"), 3032.0);
}
