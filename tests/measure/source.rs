//! Programs that are given as source code, and counted by line.
#![cfg(unix)]

use std::fs;

use crate::common::data;
use crate::{Csv, Scratch};

/// It reads all its input first. `create_graph d` stores 100·d numbers, and `evaluate` leaks.
const READS_ALL_FIRST: &str = r#"#include <iostream>
#include <map>
#include <string>
#include <vector>
std::map<int, int> table;
int* volatile lost;
void create(int depth) {
  for (int key = 0; key < 100 * depth; key++)
    table[key] = key;
}
int main() {
  std::ios::sync_with_stdio(false);
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);
  for (const std::string& line : lines) {
    if (line[0] == 'n') table.clear();
    if (line[0] == 'c') create(line.back() - '0');
    if (line[0] == 'e') lost = new int[25];
    if (line[0] == 'p')
      for (auto& entry : table) std::cout << entry.first << '\n';
  }
}
"#;

fn counts_each_command_by_line(compiler: &str) {
    let scratch = Scratch::new();
    let makefile = format!("a.out:\n\t{compiler} -std=c++17 main.cpp\n");
    scratch
        .write("p/main.cpp", READS_ALL_FIRST)
        .write("p/Makefile", makefile);
    let bench =
        "bench --program p --commands create_graph,evaluate --sizes 3 --depths 8 --samples 1";
    let rows = scratch.csv(bench);
    assert_eq!(rows.column("blocks"), scratch.csv(bench).column("blocks"));
    assert_eq!(rows.column("leaked_bytes"), ["0", "100"]);
    assert_eq!(rows.column("peak_heap_bytes"), ["32000", "32100"]);
    // The table is built before `evaluate` and freed after it, and neither is charged to it.
    assert!(
        rows.only("command=evaluate").number("blocks") < 50.0,
        "{rows:?}"
    );
    scratch.write("runs/a.csv", rows.text());
    let profile = scratch
        .csv("report runs --table profile")
        .only("command=create_graph");
    assert_eq!(profile.column("line")[0], "main.cpp:9");
    assert_eq!(profile.column("function")[0], "create");
    assert!(profile.sum("blocks") > 0.0 && !profile.columns.contains(&"instructions".into()));
    assert!(rows.rows[0]["profile"].contains("std::map::operator[]"));
}

#[test]
#[ignore = "needs g++ and make"]
fn gcc_counts_each_command_by_line() {
    counts_each_command_by_line("g++");
}

#[test]
#[ignore = "needs clang++, libc++ and make"]
fn clang_counts_each_command_by_line() {
    counts_each_command_by_line("clang++ -stdlib=libc++");
}

fn with_two_programs() -> Scratch {
    let source = fs::read_to_string(data("programs/hw8.cpp")).unwrap();
    let scratch = Scratch::new();
    scratch
        .write("list/hw8.cpp", format!("#define LINEAR\n{source}"))
        .write("map/hw8.cpp", source)
        .write("map/README.txt", "Homework 8\n");
    scratch
}

#[test]
#[ignore = "needs a C++ compiler"]
fn two_folders_get_their_bounds_and_the_lines_that_cause_them() {
    let scratch = with_two_programs();
    scratch.expect("analyze list map", 0);
    let costs = scratch.csv("report analysis --table costs");
    for (row, bound) in [
        ("command=create_graph storage=list", "E*V*n^2"),
        ("command=create_graph storage=map", "E*log(V)*n^2"),
        ("command=print_graph storage=map", "V*n^2 + E"),
        ("command=memory storage=map", "V*n^2 + E"),
    ] {
        assert_eq!(costs.only(row).column("bound"), [bound], "{row}");
    }
    assert!(costs.only("command=move").rows.is_empty());
    for file in ["analysis/performance.md", "analysis/performance.txt"] {
        let text = scratch.read(file).replace('`', "");
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        for words in [
            "hw8.cpp:51 in find searches a std::map",
            "create_graph improves from O(E*V*n^2) to O(E*log(V)*n^2)",
        ] {
            assert!(text.contains(words), "{text}");
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn rough_counts_add_no_factor_and_shared_code_has_one_bound() {
    let expanding = "create_graph place merge_rotations_and_flips";
    let with_tokens = &format!("{expanding} move maximum_tokens");
    for (program, commands, bound) in [
        ("sorted", expanding, "V^2 + E*log(V)*n^2"),
        ("hashed", with_tokens, "E*n^2"),
        ("reads-all", "evaluate", "E*d"),
    ] {
        let scratch = Scratch::new();
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/student");
        scratch.expect(&format!("analyze '{folder}/{program}'"), 0);
        let costs = scratch.csv("report analysis --table costs");
        for command in commands.split(' ') {
            let row = costs.only(&format!("command={command}"));
            assert_eq!(row.column("bound"), [bound], "{program} {command}");
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn source_is_checked_and_too_few_cases_are_no_success() {
    let scratch = with_two_programs();
    scratch
        .write("a.txt", "new_board 3 create_graph 2 print_graph")
        .write("bad/a.cpp", "int main( {");
    scratch.expect("check a.txt --program map/hw8.cpp", 0);
    let ran = scratch.expect("analyze bad", 2);
    assert!(
        ran.stderr.contains("cannot build bad") && ran.stderr.contains("a.cpp:1"),
        "{ran:?}"
    );
    let ran = scratch.expect("analyze map --sizes 3 --depths 2,3", 4);
    assert!(ran.stderr.contains("no bound for create_graph"), "{ran:?}");
    assert!(
        Csv::parse(&scratch.read("analysis/bench.csv"))
            .columns
            .contains(&"blocks".into())
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_only_command_of_an_input_has_its_work() {
    let scratch = Scratch::new();
    scratch
        .write("p/main.cpp", READS_ALL_FIRST)
        .write("a.txt", "create_graph 2\n");
    let rows = scratch.csv("bench a.txt --per-command --program p --samples 1");
    assert_eq!(rows.column("command"), ["create_graph"]);
    assert!(rows.number("blocks") > 200.0);
}
