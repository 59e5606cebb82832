//! What the sections of a report's page say. The times are made up.

use crate::common::data;
use crate::tables::scratch_with;
use crate::{Csv, Scratch};

/// The sections of the page of the folder `r`.
fn sections(scratch: &Scratch) -> Vec<String> {
    scratch.run("report r");
    let page = scratch.read("r/report.html");
    page.split("<section><h2>")
        .skip(1)
        .map(String::from)
        .collect()
}

#[track_caller]
fn assert_says(section: &str, heading: &str, facts: &[&str]) {
    assert_eq!(section.split_once("</h2>").unwrap().0, heading);
    for fact in facts {
        assert!(section.contains(fact), "{fact}: {section}");
    }
}

#[test]
fn the_page_opens_with_who_wins_by_how_much_and_from_what_size() {
    let page = sections(&scratch_with(&[
        ("list", 1, 100),
        ("map", 1, 200),
        ("list", 2, 900),
        ("map", 2, 450),
        ("list", 3, 9000),
        ("map", 3, 900),
    ]));
    let facts = [
        "at 300 nodes, map is 10.0× as fast as list.",
        "<svg",
        "<table",
    ];
    assert_says(&page[0], "map is the fastest from 200 nodes up", &facts);
    let memory = "map needs the least memory: 30.0 bytes for each node";
    assert_says(&page[1], memory, &["list needs 40.0"]);
}

#[test]
fn a_lead_within_the_noise_names_no_winner() {
    let page = sections(&scratch_with(&[("a", 3, 1000), ("b", 3, 1010)]));
    assert_says(
        &page[0],
        "The times do not show whether a or b is faster",
        &[],
    );
}

#[test]
fn a_plot_has_every_board_and_says_what_it_leaves_out() {
    let scratch = Scratch::new();
    let grid = "bench --commands create_graph --sizes 3,6 --depths 1,2 --storage hash --samples 1";
    scratch.expect(&format!("{grid} --out r/a.csv"), 0);
    scratch.expect(&format!("{grid} --merge --out r/b.csv"), 0);
    assert!(sections(&scratch)[0].contains("Not drawn: 4 cases of other commands or settings."));
    assert_eq!(
        scratch.read("r/plots/time.svg").matches("<polygon").count(),
        4
    );
}

#[test]
fn claims_are_told_only_if_the_user_made_some() {
    let scratch = Scratch::new();
    let grid = "--commands create_graph --sizes 3,4 --depths 1..4 --storage vec-list";
    scratch.expect(&format!("bench {grid} --samples 1 --out r/a.csv"), 0);
    let page = sections(&scratch).concat();
    let (open, folded) = page.split_once("<details").unwrap();
    assert!(!open.contains("claim") && folded.contains("<summary>claims"));
    scratch.expect("report r --claim create_graph=E", 1);
    let page = scratch.read("r/report.html");
    assert!(page.contains("</h1>\n<section><h2>Refuted: 1 of 1 claim</h2>"));
}

#[test]
fn a_page_about_a_program_opens_with_its_bounds_and_the_plot_of_its_costliest_command() {
    let scratch = Scratch::new();
    let old = std::fs::read(data("release-3/analyzed/bench.csv")).unwrap();
    let page = sections(scratch.write("r/a.csv", old));
    let (heading, rest) = page[0].split_once("</h2>").unwrap();
    assert!(heading.contains(" costs the most: O("), "{heading}");
    let (table, plot) = rest.split_once("<svg").unwrap();
    assert!(table.contains(">evaluate<") && plot.contains("the fitted bound"));
}

#[test]
fn a_game_of_sheet_10_has_rows_and_no_speed_up() {
    let scratch = Scratch::new();
    scratch.write("far/away/in/game.in", "3 3 3\n0 0\n1 1\n");
    scratch.write("far/away/in/graph.txt", "new_board 3 create_graph 2");
    scratch.expect("bench far/away/in --samples 1 --out r/a.csv", 0);
    let rows = scratch.csv("report r --table summary");
    let speed_ups =
        |name: &str| -> Csv { rows.only(&format!("input=far/away/in/{name} speedup=")) };
    assert_eq!(speed_ups("game.in").rows.len(), 4);
    assert_eq!(speed_ups("graph.txt").rows.len(), 0);
}

#[test]
fn a_folder_of_sweeps_tells_the_largest_game_and_who_wins() {
    let scratch = Scratch::new();
    for (file, line) in [
        ("plain", "sweep 2 3 3x4"),
        ("merged", "sweep 3 --merge"),
        ("solved", "solve 2 3 3x4 --totals"),
    ] {
        scratch.write(format!("r/{file}.csv"), scratch.expect(line, 0).stdout);
    }
    scratch.write(
        "r/values.csv",
        "rows,cols,line,value,move\n6,6,3,x wins,2 2\n",
    );
    let page = sections(&scratch);
    let largest = "The largest game has 111,973 positions: 3×4, 3 in a row, to ply 12";
    assert_says(&page[0], largest, &["7.16× smaller", "<svg"]);
    assert_says(
        &page[1],
        "With perfect play: 3 games won by x and 1 game drawn",
        &[],
    );
    let merging = scratch.csv("report r --table merging");
    assert_eq!(
        [merging.number("nodes"), merging.number("merged")],
        [5478.0, 765.0]
    );
    let three = scratch.csv("report r --table 'sweeps board=3'");
    assert_eq!(three.column("positions"), ["5478", "765"]);
}

#[test]
fn games_that_each_engine_timed_alone_have_their_times_and_no_totals() {
    let scratch = Scratch::new();
    let header = "command,storage,kind,board,merged,sample,status,nodes,links,time_ns\n";
    let rows = "sweep,layered,engine,3x3,false,1,ok,5478,16167,2000\n\
        sweep,dense,engine,3x4,false,1,ok,111973,391062,7000\n";
    scratch.write("r/a.csv", header.to_owned() + &rows.repeat(5));
    let heading = "The slowest game is sweep 3x4: 7.00 µs on dense";
    assert_says(&sections(&scratch)[0], heading, &["2.00 µs", "no totals"]);
}

#[test]
fn times_and_bounds_are_of_the_same_cases() {
    let scratch = Scratch::new();
    let grid = "bench --commands create_graph --storage hash --samples 1";
    scratch.expect(&format!("{grid} --sizes 3 --depths 2 --out r/a.csv"), 0);
    let merged = "--sizes 3,4 --depths 2..5 --merge --out r/b.csv";
    scratch.expect(&format!("{grid} {merged}"), 0);
    let page = sections(&scratch);
    assert!(page[0].contains("Time of create_graph (merged)"));
    assert!(page[1].contains("Work of create_graph (merged)"));
}

#[test]
fn measured_commands_come_first_and_each_input_left_out_is_named() {
    let scratch = Scratch::new();
    scratch
        .write("mine/small.txt", "new_board 3 create_graph 2")
        .write("mine/large.txt", "new_board 4 create_graph 5")
        .write("mine/huge.txt", "new_board 5 create_graph 9");
    let bench = "bench mine --storage hash --samples 1 --max-memory 200kB";
    scratch.expect(&format!("{bench} --out r/a.csv"), 0);
    scratch.expect(&format!("{bench} --per-command --out r/b.csv"), 0);
    let ran = scratch.expect("report r --format table", 0);
    let (_, rest) = ran.stdout.split_once("leave out 2 inputs").unwrap();
    let (reasons, slowest) = rest.split_once("The slowest command").unwrap();
    for name in ["large.txt", "huge.txt"] {
        assert!(
            reasons.contains(&format!("{name} on hash: the graph")),
            "{reasons}"
        );
        assert!(!slowest.contains(name), "{slowest}");
    }
    let commands = scratch.csv("report r --table 'commands top=2'");
    assert_eq!(commands.column("input"), ["mine/small.txt"; 2]);
}
