//! `noughts run`: the order of outputs, the files of `--out`, and selecting inputs.

use crate::scratch::{O_WINS, Scratch, lines_with, piped};

const WON: &str = "The winner is O.\n";

#[test]
fn outputs_come_in_natural_order_under_headers() {
    let scratch = Scratch::new();
    let names = ["a.HW8", "B.in", "t2.txt", "t2/z.in", "t10.txt"];
    for name in names {
        scratch.write(format!("in/{name}"), O_WINS);
    }
    let ran = scratch.run("run in");
    assert_eq!(
        ran.stdout,
        names
            .map(|name| format!("==> in/{name} <==\n{WON}"))
            .concat()
    );
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    assert_eq!(scratch.run("run in/t2").stdout, WON);
}

/// The first input is slow, so the others finish first, with more output than may wait in memory.
#[test]
fn outputs_that_wait_for_their_turn_are_whole_and_in_order() {
    let scratch = Scratch::new();
    let slow = format!("new_board 3\n{}", "create_graph 9\n".repeat(100));
    let scripts = [9, 1, 4]
        .map(|depth| format!("new_board 3\nplace o 0 0\ncreate_graph {depth}\nprint_graph\n"));
    let outputs = scripts.clone().map(|script| piped("", script).stdout);
    scratch.write("in/0.txt", slow);
    let mut expected = "==> in/0.txt <==\n".to_owned();
    for number in 1..=18 {
        scratch.write(format!("in/{number}.txt"), &scripts[number % 3]);
        expected += &format!("==> in/{number}.txt <==\n{}", outputs[number % 3]);
    }
    assert!(expected.len() > 2 << 20);
    let serial = scratch.run("run in -j 1");
    assert!(serial.stdout == expected);
    assert_eq!(lines_with("error", &serial.stderr), [2; 18]);
    for temporary in [std::env::temp_dir(), scratch.path("absent")] {
        let mut command = crate::common::noughts();
        command
            .current_dir(scratch.path(""))
            .env("TMPDIR", temporary)
            .args(["run", "in", "-j", "4"]);
        let parallel = crate::common::ran(&mut command);
        assert!(parallel.stdout == expected);
        assert_eq!(parallel.stderr, serial.stderr);
    }
}

#[test]
fn the_summary_has_a_row_for_each_input_and_a_bad_one_stops_no_other() {
    let scratch = Scratch::new();
    scratch
        .write("in/README.txt", "These are\nmy tests,\nall of\nthem.\n")
        .write("empty.txt", "");
    scratch.write("in/game.in", O_WINS);
    scratch.write(
        "in/sub/v1.2.txt",
        "new_board 3\ncreate_graph 2\nplace x 0 0\nplace x 1 1\ncreate_graph 1\n",
    );
    let ran = scratch.run("run missing.txt in empty.txt --out out");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
    assert!(
        ran.stderr
            .starts_with("missing.txt: error: cannot read it: "),
        "{}",
        ran.stderr
    );
    assert!(
        ran.stderr
            .contains("\nin/sub/v1.2.txt:4: error: it is o's turn"),
        "{}",
        ran.stderr
    );
    let summary = scratch.read("out/summary.csv");
    let untimed: Vec<_> = summary
        .lines()
        .map(|row| row.rsplit_once(',').unwrap().0)
        .collect();
    let expected = [
        "input,dialect,status,commands,errors,result,peak_nodes,peak_links",
        "missing.txt,,failed,,,,,",
        "in/game.in,sheet10,ok,5,0,o wins,,",
        "in/README.txt,,skipped,,,,,",
        "in/sub/v1.2.txt,hw8,errors,5,1,not over,82,81",
        "empty.txt,,errors,0,1,,,",
    ];
    assert_eq!(untimed, expected);
    let files = [
        "empty.err",
        "empty.out",
        "game.out",
        "sub/v1.2.err",
        "sub/v1.2.out",
        "summary.csv",
    ];
    assert_eq!(scratch.files("out"), files);
    assert!(
        scratch
            .read("out/sub/v1.2.err")
            .starts_with("v1.2.txt:4: error: ")
    );
}

#[test]
fn exit_codes() {
    let scratch = Scratch::new();
    scratch
        .write("good/a.in", O_WINS)
        .write("bad/a.txt", "evaluate\n");
    scratch
        .write("prose/README.txt", "Hello\n")
        .write("none/notes.md", O_WINS);
    for (arguments, code) in [
        ("good prose", 0),
        ("good bad", 1),
        ("prose/README.txt", 1),
        ("bad missing", 2),
        ("missing --list", 2),
        ("good missing --filter a", 2),
        ("good --diagrams svg", 2),
        ("good --shard 0/2", 2),
        ("prose", 4),
        ("none", 4),
        ("good --filter b", 4),
        ("none/notes.md", 0),
    ] {
        assert_eq!(
            scratch.run(&format!("run {arguments}")).code,
            Some(code),
            "{arguments}"
        );
    }
}

#[test]
fn a_second_run_leaves_no_stale_errors_or_diagrams() {
    let scratch = Scratch::new();
    scratch.write("game.in", O_WINS);
    scratch.write(
        "a.txt",
        "new_board 2\nprint_graph\ncreate_graph 1\nprint_graph\nplace x 0 0\nprint_graph\n",
    );
    scratch.run("run a.txt game.in --out out --diagrams svg");
    let files = [
        "a.1.svg",
        "a.2.svg",
        "a.err",
        "a.out",
        "game.1.svg",
        "game.out",
        "summary.csv",
    ];
    assert_eq!(scratch.files("out"), files);
    assert_ne!(scratch.read("out/a.1.svg"), scratch.read("out/a.2.svg"));

    scratch.write("a.txt", "new_board 2\ncreate_graph 1\nprint_graph\n");
    scratch.run("run a.txt --out out --diagrams svg");
    assert_eq!(
        scratch.files("out"),
        ["a.1.svg", "a.out", "game.1.svg", "game.out", "summary.csv"]
    );
}

#[test]
fn an_old_output_is_replaced_whatever_its_size() {
    let scratch = Scratch::new();
    let large = "new_board 3\ncreate_graph 9\nprint_graph\n";
    let x_wins = "3 3 3\n2 2\n0 0\n1 0\n0 1\n2 1\n0 2\n";
    for input in [O_WINS, O_WINS, x_wins, large, "new_board 3"] {
        assert_eq!(
            scratch
                .write("a.txt", input)
                .run("run a.txt --out out")
                .code,
            Some(0)
        );
        assert!(
            scratch.read("out/a.out") == piped("", input).stdout,
            "{input}"
        );
        assert_eq!(scratch.files("out"), ["a.out", "summary.csv"]);
    }
}

#[test]
fn a_diagram_that_is_cut_is_a_warning_on_its_line() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "new_board 3\ncreate_graph 9\nprint_graph\n");
    assert_eq!(
        scratch.run("run a.txt --out out --diagrams dot").code,
        Some(0)
    );
    assert_eq!(lines_with("warning", &scratch.read("out/a.err")), [3]);
    assert!(scratch.read("out/a.1.dot").contains("digraph"));
}

#[test]
fn two_inputs_of_one_name_are_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", O_WINS).write("in/a.in", O_WINS);
    let ran = scratch.run("run in --out out");
    assert_eq!(ran.code, Some(2));
    assert!(
        ran.stderr.contains("in/a.in and in/a.txt"),
        "{}",
        ran.stderr
    );
    assert!(!scratch.path("out").exists());
    assert_eq!(scratch.run("run in").code, Some(0));
}

#[test]
fn filters_match_names_and_paths() {
    let scratch = Scratch::new();
    scratch
        .write("in/t1.txt", "")
        .write("in/u.in", "")
        .write("in/sub/t2.txt", "");
    for (filter, listed) in [
        ("t*", "in/sub/t2.txt\nin/t1.txt\n"),
        ("*.in", "in/u.in\n"),
        ("sub/*", "in/sub/t2.txt\n"),
        ("u --filter in/t1.txt", "in/t1.txt\nin/u.in\n"),
    ] {
        assert_eq!(
            scratch
                .run(&format!("run in --list --filter {filter}"))
                .stdout,
            listed
        );
    }
}

#[test]
fn shards_together_give_the_rows_of_one_run() {
    let scratch = Scratch::new();
    for number in 0..7 {
        scratch.write(format!("in/{number}.txt"), format!("new_board {number}\n"));
    }
    scratch.run("run in --out whole");
    let shards = [1, 2, 3].map(|k| {
        scratch.run(&format!("run in --shard {k}/3 --out {k}"));
        scratch.statuses(&k.to_string())
    });
    assert_eq!(shards.each_ref().map(Vec::len), [3, 2, 2]);
    let mut together = shards.concat();
    together.sort();
    assert_eq!(together, scratch.statuses("whole"));
}

#[test]
fn a_file_in_place_of_a_verb_gets_a_tip() {
    let scratch = Scratch::new();
    scratch.write("game.in", O_WINS);
    let tip = "tip: to run it, write 'noughts run game.in'";
    assert!(scratch.expect("game.in", 2).stderr.contains(tip));
    assert!(!scratch.expect("absent.in", 2).stderr.contains("tip"));
}
