use crate::{Csv, Desk};

#[test]
fn the_main_job_runs_in_an_empty_folder() {
    let desk = Desk::new();
    let stdout = desk.run("analyze", 0).stdout;
    assert!(stdout.ends_with("analysis/report.html\n"), "{stdout}");
    assert!(
        stdout.contains("hash vs vec-list") && stdout.contains("12,857"),
        "{stdout}"
    );
    assert!(
        desk.read("analysis/outputs/hw8/handout.out")
            .contains("has links to: ")
    );
    assert!(desk.read("analysis/report.html").contains("9,722,011"));

    let verdicts = desk.csv("report analysis");
    assert_eq!(verdicts.rows, verdicts.only("command=create_graph").rows);
    assert_eq!(verdicts.only("verdict=inconclusive").rows, []);
    assert_eq!(
        verdicts
            .only("storage=vec-list grid=deep claim=E*V")
            .column("verdict"),
        ["tight"]
    );
    let outcomes = Csv::parse(&desk.read("analysis/outputs/summary.csv"));
    assert_eq!(outcomes.rows, outcomes.only("status=ok").rows);
}

#[test]
fn refusals_in_a_users_inputs_are_reported_and_do_not_fail_it() {
    let desk = Desk::new();
    desk.write("mine/a.txt", "new_board 3\nplace o 0 0\n");
    // The small budget skips most of the work.
    let stderr = desk
        .run("analyze mine --out results --max-memory 200kB", 0)
        .stderr;
    assert!(stderr.contains("1 with errors"), "{stderr}");
    assert!(desk.read("results/outputs/a.err").contains("x's turn"));
}

#[test]
fn a_folder_without_inputs_is_nothing_to_do() {
    let desk = Desk::new();
    desk.write("mine/notes.md", "");
    desk.run("analyze mine", 4);
    assert!(!desk.path("analysis/bench.csv").exists());
}
