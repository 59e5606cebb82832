//! The costs of another program's commands, the functions behind them, and gates that name a cause.
#![cfg(unix)]

use crate::common::data;
use crate::{Csv, Scratch};

fn compile(scratch: &Scratch, name: &str, flag: &str, source: &str) {
    scratch.write("source.cpp", source);
    assert_cmd::Command::new("c++")
        .current_dir(scratch.path(""))
        .args(["-std=c++20", "-O1", flag, "source.cpp", "-o", name])
        .assert()
        .success();
}

fn source_with(old: &str, new: &str) -> String {
    let source = source();
    assert!(source.contains(old), "{old}");
    source.replace(old, new)
}

fn source() -> String {
    std::fs::read_to_string(data("programs/hw8.cpp")).unwrap()
}

#[test]
fn the_storages_have_costs_too() {
    let folder = data("measurements");
    let costs = Scratch::new().csv(&format!("report '{}' --table costs", folder.display()));
    let bound = |row: &str| costs.only(row).column("in_n_d_b")[0].to_owned();
    assert!(bound("command=create_graph storage=vec-list").starts_with("b^(2*d)"));
    for row in [
        "command=create_graph storage=hash",
        "command=print_graph storage=vec-list",
        "command=memory storage=vec-list",
    ] {
        assert!(bound(row).starts_with("b^d"), "{row}: {}", bound(row));
    }
}

#[test]
#[ignore = "needs Valgrind and a C++ compiler"]
fn an_executable_is_counted_by_function() {
    let scratch = Scratch::new();
    compile(&scratch, "list", "-DLINEAR", &source());
    compile(&scratch, "map", "-DWASTE=0", &source());
    let ran = scratch.expect(
        "analyze --program list=./list --program map=./map --sizes 3,4 --depths 2..3",
        0,
    );
    assert!(ran.stderr.contains("performance.md"), "{ran:?}");
    assert!(scratch.read("analysis/performance.md").contains("b^(2"));

    let costs = scratch.csv("report analysis --table costs");
    let is_quadratic = |row: &str| costs.only(row).column("in_n_d_b")[0].contains("b^(2*d)");
    assert!(is_quadratic("command=create_graph storage=list"));
    for row in [
        "command=create_graph storage=map",
        "command=print_graph storage=list",
        "command=memory storage=list",
    ] {
        assert!(!is_quadratic(row), "{row}");
    }
    assert!(costs.only("command=move").rows.is_empty());

    let profile = scratch.csv("report analysis --table profile");
    let search = profile.only("command=create_graph storage=list function=find");
    assert!(search.sum("share") > 0.5 && search.sum("instructions") > 0.0);
}

#[test]
#[ignore = "needs Valgrind and a C++ compiler"]
fn the_gate_names_a_slower_function_and_a_leak() {
    let scratch = Scratch::new();
    let leaking = source_with("std::unique_ptr<Node>>", "Leaked>")
        .replace("std::make_unique<Node>(", "Leaked(new Node(")
        .replace("{}, {}}));", "{}, {}})));")
        .replace(
            "int side = 0",
            "struct Keep { void operator()(Node *) const {} };\n\
             using Leaked = std::unique_ptr<Node, Keep>;\nint side = 0",
        );
    compile(&scratch, "old", "-DWASTE=0", &source());
    compile(&scratch, "slow", "-DWASTE=2", &source());
    compile(&scratch, "leaking", "-DWASTE=0", &leaking);
    let bench = "bench --instrument --commands create_graph --samples 1 --sizes 3 --depths 3";
    for name in ["old", "slow", "leaking"] {
        scratch.expect(
            &format!("{bench} --program hw8=./{name} --out {name}.csv"),
            0,
        );
    }
    let slow = scratch.expect("compare old.csv slow.csv --format markdown", 3);
    assert!(slow.stdout.contains("find"), "{slow:?}");
    let leak = scratch.expect("compare old.csv leaking.csv", 3);
    assert!(leak.stdout.contains("regressed,leak "), "{leak:?}");

    scratch.write("in.txt", "new_board 3 create_graph 2 print_graph");
    scratch.expect("check in.txt --program ./old --leaks", 0);
    scratch.expect("check in.txt --program ./leaking", 0);
    let checked = scratch.expect("check in.txt --program ./leaking --leaks", 1);
    assert!(checked.stdout.contains("leak: "), "{checked:?}");
}

#[test]
#[ignore = "needs Valgrind and a C++ compiler"]
fn a_command_costs_about_the_same_whenever_the_program_reads_its_input() {
    let scratch = Scratch::new();
    let all_first = source_with(
        "int main() {",
        "#include <sstream>\nint main() {\n\
         static std::stringstream all; all << std::cin.rdbuf(); std::cin.rdbuf(all.rdbuf());",
    );
    compile(&scratch, "lines", "-DWASTE=0", &source());
    compile(&scratch, "all", "-DWASTE=0", &all_first);
    let ran = scratch.expect(
        "bench --instrument --commands print_graph --samples 1 --sizes 3 --depths 4 \
         --program lines=./lines --program all=./all",
        0,
    );
    let rows = Csv::parse(&ran.stdout);
    assert_eq!(rows.column("scope"), ["command", "difference"]);
    let [lines, all] =
        ["storage=lines", "storage=all"].map(|row| rows.only(row).sum("instructions"));
    assert!((0.9..1.1).contains(&(lines / all)), "{lines} and {all}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_measured_input_is_checked_and_the_other_course_is_left_out() {
    let scratch = Scratch::new();
    let wrong = source_with("same == side &&", "side < 4 && same == side &&");
    compile(&scratch, "hw8", "-DWASTE=0", &wrong);
    let row_of_three = "place x 0 0 place o 1 0 place x 0 1 place o 1 1 place x 0 2 place o 1 2";
    scratch
        .write("in/small.txt", "new_board 3 create_graph 2 print_graph")
        .write(
            "in/wide.txt",
            format!("new_board 4 {row_of_three} create_graph 1 print_graph"),
        )
        .write("in/game.in", "3 3 3\n0 0\n");
    let ran = scratch.expect("bench in --program ./hw8 --samples 1", 0);
    assert!(ran.stderr.contains("Sheet 10 games are left out"));
    let rows = Csv::parse(&ran.stdout).only("status=ok");
    assert_eq!(rows.column("name"), ["small", "wide"]);
    assert_eq!(rows.column("checked"), ["pass", "differs"]);
    assert_eq!(rows.column("checked_on"), ["case"; 2]);
}
