use crate::{Csv, Scratch};

#[test]
fn the_main_job_runs_in_an_empty_folder_within_a_tight_limit_on_addresses() {
    let scratch = Scratch::new();
    let limited = "ulimit -v 100000 && exec \"$0\" analyze -j 4";
    let ran = if cfg!(target_os = "linux") {
        crate::common::ran(
            assert_cmd::Command::new("sh")
                .current_dir(scratch.path(""))
                .args(["-c", limited, env!("CARGO_BIN_EXE_noughts")]),
        )
    } else {
        scratch.run("analyze")
    };
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let stdout = ran.stdout;
    assert!(
        ran.stderr.ends_with("analysis/report.html\n"),
        "{}",
        ran.stderr
    );
    assert!(
        stdout.contains("as fast as vec-list") && stdout.contains("12,857"),
        "{stdout}"
    );
    assert!(
        scratch
            .read("analysis/outputs/hw8/handout.out")
            .contains("has links to: ")
    );
    assert!(scratch.read("analysis/report.html").contains("9,722,011"));

    let verdicts = scratch.csv("report analysis --table claims");
    assert_eq!(verdicts.rows, verdicts.only("command=create_graph").rows);
    assert_eq!(verdicts.only("verdict=inconclusive").rows, []);
    assert_eq!(
        verdicts
            .only("storage=vec-list grid=deep of=work")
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

/// The small budget skips most of the fixed grid.
const QUICKLY: &str = "--out results --max-memory 3MB";

#[test]
fn the_slow_input_and_its_line_lead_the_terminal_and_the_page() {
    let scratch = Scratch::new();
    for number in 0..50 {
        scratch.write(
            format!("mine/t{number}.txt"),
            "new_board 3\ncreate_graph 1\n",
        );
    }
    scratch.write("mine/t7.txt", "new_board 3\nplace o 0 0\n");
    scratch.write(
        "mine/t23.txt",
        "new_board 3\n\ncreate_graph 9\nnew_board 2\n",
    );
    let stdout = scratch.expect(&format!("analyze mine {QUICKLY}"), 0).stdout;
    let page = scratch.read("results/report.html");
    let first_screen = stdout.lines().take(24).collect::<String>();
    for top in [&first_screen, page.split_once("<details").unwrap().0] {
        for fact in [
            "create_graph at mine/t23.txt:3",
            "refused in 1 input, such as mine/t7.txt",
        ] {
            assert!(top.contains(fact), "{fact}: {top}");
        }
    }
    assert_eq!(
        scratch.csv("report results --table totals").column("cases"),
        ["50"; 4]
    );
}

#[test]
fn of_many_inputs_the_slowest_and_a_sample_are_timed() {
    let scratch = Scratch::new();
    for number in 0..400 {
        let depth = if number == 321 { 6 } else { 0 };
        scratch.write(
            format!("mine/t{number}.txt"),
            format!("new_board 3 create_graph {depth}"),
        );
    }
    let stdout = scratch.expect(&format!("analyze mine {QUICKLY}"), 0).stdout;
    assert!(
        stdout.contains("120 sampled inputs are weighted to stand for 360")
            && stdout.contains("slowest command is create_graph at mine/t321.txt:1"),
        "{stdout}"
    );
    assert!(scratch.csv("report results --table inputs").rows.len() <= 200);
}

#[test]
fn a_skipped_search_names_the_limit_that_measures_it() {
    let scratch = Scratch::new();
    let row = |limit: &str| {
        let grid = "--sizes 3 --depths 2 --storage vec-list";
        let table = scratch.csv(&format!(
            "analyze {grid} --format csv --search-limit {limit}"
        ));
        table.rows[0].clone()
    };
    let skipped = row("1000");
    let advice = "to measure it anyway, give --search-limit ";
    let measured = row(skipped["why"].split_once(advice).unwrap().1);
    assert_eq!((&*measured["why"], &*measured["nodes"]), ("", "82"));
}
