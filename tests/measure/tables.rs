//! `report --table`. The times are made up.

use std::process::Command;

use crate::common::data;
use crate::{Csv, Scratch};

/// A folder `r` with a case for each label and depth: d00 nodes, d000 bytes for each letter of the
/// label, and five samples of this time. A case with the time 0 was skipped.
pub fn scratch_with(cases: &[(&str, u32, u64)]) -> Scratch {
    let mut text = String::from(
        "command,storage,kind,n,d,merged,sample,status,reason,nodes,links,peak_heap_bytes,time_ns\n",
    );
    for &(label, d, time) in cases {
        let start = format!("create_graph,{label},storage,4,{d},false,1");
        let bytes = 1000 * d as usize * label.len();
        text += &match time {
            0 => format!("{start},skipped,too many links,,,,\n"),
            _ => format!("{start},ok,,{d}00,{d}50,{bytes},{time}\n").repeat(5),
        };
    }
    let scratch = Scratch::new();
    scratch.write("r/a.csv", text);
    scratch
}

fn two_storages() -> Scratch {
    scratch_with(&[
        ("list", 1, 800),
        ("hashed", 1, 400),
        ("list", 2, 8000),
        ("hashed", 2, 1000),
        ("list", 3, 0),
        ("hashed", 3, 99_000),
    ])
}

#[test]
fn the_comparison_has_times_memory_ratios_and_why_a_case_was_skipped() {
    let scratch = two_storages();
    let table = scratch.csv("report r --table comparison");
    assert_eq!(table.column("nodes"), ["100", "200", "300"]);
    assert_eq!(table.column("list_ns"), ["800", "8000", ""]);
    assert_eq!(table.column("hashed_vs_list"), ["2.00000", "8.00000", ""]);
    assert_eq!(table.column("hashed_bytes"), ["6000", "12000", "18000"]);
    assert_eq!(
        table.column("hashed_memory_ratio"),
        ["1.50000", "1.50000", ""]
    );
    assert_eq!(table.column("why"), ["", "", "list: too many links"]);
    assert_eq!(scratch.files("r"), ["a.csv"]);
    scratch.expect("report r", 0);
    assert_eq!(Csv::parse(&scratch.read("r/comparison.csv")), table);
    for file in ["r/comparison.md", "r/comparison.tex"] {
        let text = scratch.read(file);
        assert!(
            text.contains("skipped") && text.contains("list: too many links"),
            "{text}"
        );
    }
}

#[test]
fn columns_and_storages_stand_in_the_order_that_is_asked_for() {
    let scratch = two_storages();
    let table = scratch
        .csv("report r --table 'comparison storage=hashed,list' --columns memory,d,list_vs_hashed");
    assert_eq!(
        table.columns,
        ["hashed_bytes", "list_bytes", "d", "list_vs_hashed"]
    );
    assert_eq!(table.only("d=2").number("list_vs_hashed"), 0.125);
    for (line, cause) in [
        ("comparison --columns d,speed", "hashed_vs_list"),
        ("'comparison storage=hush'", "list, hashed"),
        ("'sweeps n=3'", "does not apply"),
        ("totals --baseline fast", "list, hashed"),
        ("total", "totals"),
    ] {
        let stderr = scratch
            .expect(&format!("report r --table {line}"), 2)
            .stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
    scratch.expect("report r --table threads", 4);
}

#[test]
fn chosen_columns_keep_the_reason_of_a_skipped_cell_for_people() {
    let scratch = two_storages();
    let table = |columns: &str, format: &str| {
        let line = format!("report r --table comparison --columns {columns} --format {format}");
        scratch.expect(&line, 0).stdout
    };
    for format in ["table", "markdown", "latex"] {
        let text = table("d,time,speedup", format);
        assert!(text.contains("list: too many links"), "{text}");
        assert!(text.contains("means twice as fast as list."), "{text}");
    }
    assert!(!table("d,hashed_ns", "markdown").contains("note"));
    assert_eq!(table("d,list_ns", "csv"), "d,list_ns\n1,800\n2,8000\n3,\n");
    assert!(!table("d,list_ns", "json").contains("why"));
}

#[test]
fn totals_are_over_what_all_finished() {
    let scratch = two_storages();
    let totals = scratch.csv("report r --table totals");
    assert_eq!(totals.number("cases"), 2.0);
    assert_eq!(totals.number("left_out"), 1.0);
    assert_eq!(totals.column("total_ns"), ["8800", "1400"]);
    assert_eq!(totals.column("peak_heap_bytes"), ["8000", "12000"]);
    assert_eq!(totals.column("geomean_speedup"), ["1.00000", "4.00000"]);
    let reversed = scratch.csv("report r --table totals --baseline hashed");
    assert_eq!(
        reversed.only("storage=list").number("geomean_speedup"),
        0.25
    );
}

#[test]
fn a_sampled_input_counts_for_all_that_it_stands_for() {
    let scratch = Scratch::new();
    let rows = "input,a,storage,big,1,ok,1,9000\ninput,b,storage,big,1,ok,1,100\n\
        input,a,storage,small,1,ok,99,10\ninput,b,storage,small,1,ok,99,10\n";
    let header = "command,storage,kind,input,sample,status,weight,time_ns\n";
    scratch.write("r/a.csv", header.to_owned() + &rows.repeat(5));
    let totals = scratch.csv("report r --table totals");
    assert_eq!(totals.column("total_ns"), ["9990", "1090"]);
    let own = totals.only("storage=b");
    assert!((own.number("total_speedup") - 9990.0 / 1090.0).abs() < 1e-4);
    assert!((own.number("geomean_speedup") - 90f64.powf(0.01)).abs() < 1e-4);
    scratch.expect("report r", 0);
    let page = scratch.read("r/report.html");
    assert!(page.contains("your 100 inputs") && page.contains("weighted to stand for 99"));
}

#[test]
fn a_noisy_time_is_marked_in_every_format() {
    let scratch = two_storages();
    let wild = scratch.read("r/a.csv").replacen(",8000\n", ",2000\n", 1);
    scratch.write("r/a.csv", wild);
    let summary = scratch.csv("report r --table 'summary d=1,2'");
    assert_eq!(summary.column("noisy"), ["false", "false", "true", "true"]);
    for table in ["summary", "totals", "comparison"] {
        for format in ["table", "markdown", "latex"] {
            let printed = scratch.expect(&format!("report r --table {table} --format {format}"), 0);
            assert!(printed.stdout.contains("noisy"), "{printed:?}");
        }
    }
}

/// A folder `r` that gives every table, and their names.
fn everything() -> (Scratch, Vec<String>) {
    let scratch = Scratch::new();
    let long = "WM".repeat(40);
    scratch.write(
        "in/=a_b%c&d#<i>.txt",
        "new_board 3 create_graph 2 place o 0 0",
    );
    scratch.write(format!("in/{long}.txt"), "new_board 3 create_graph 1");
    for (file, options) in [
        ("inputs", "in"),
        ("commands", "in --per-command"),
        (
            "plain",
            "--commands create_graph --sizes 3,4 --depths 1..7 --max-memory 2MB",
        ),
        (
            "merged",
            "--commands create_graph --sizes 3 --depths 2 --merge",
        ),
        ("games", "--boards 3 --threads 1,2"),
    ] {
        scratch.expect(
            &format!("bench {options} --samples 1 --out r/{file}.csv"),
            0,
        );
    }
    for file in [
        "results/solve-5x5.csv",
        "results/count.csv",
        "release-3/program/counted.csv",
    ] {
        scratch.write(format!("r/{file}"), std::fs::read(data(file)).unwrap());
    }
    let stderr = scratch.run("report r").stderr;
    let (_, names) = stderr.trim_end().split_once("one of: ").expect(&stderr);
    let names = Vec::from_iter(names.split(", ").map(String::from));
    assert_eq!(names.len(), 13, "{names:?}");
    (scratch, names)
}

#[test]
fn every_table_comes_in_every_format_with_numbers_as_numbers_and_names_as_text() {
    let (scratch, names) = everything();
    for table in names {
        let print = |format: &str| {
            scratch
                .run(&format!("report r --table {table} --format {format}"))
                .stdout
        };
        let csv = Csv::parse(&print("csv"));
        let json: Vec<serde_json::Map<_, _>> = serde_json::from_str(&print("json")).unwrap();
        assert_eq!(json.len(), csv.rows.len());
        for (column, cell) in csv.rows.iter().flatten() {
            let is_figure = column.ends_with("_ns") || column.ends_with("_bytes");
            assert!(
                !is_figure || cell.is_empty() || cell.parse::<u64>().is_ok(),
                "{table}: {column} is {cell}"
            );
        }
        let markdown = print("markdown");
        let lines = markdown.lines().filter(|line| line.starts_with('|'));
        assert_eq!(lines.count(), csv.rows.len() + 2);
        let latex = print("latex");
        assert!(latex.is_ascii() && !latex.contains("d#"), "{latex}");
    }
    assert!(!scratch.read("r/report.html").contains("<i>"));
}

#[test]
#[ignore = "needs pdflatex with booktabs and tikz"]
fn pdflatex_sets_every_table_and_plot_with_no_overfull_box() {
    let (scratch, names) = everything();
    let table = |name| {
        scratch
            .run(&format!("report r --table {name} --format latex"))
            .stdout
    };
    let mut parts = Vec::from_iter(names.iter().map(table));
    for plot in scratch
        .files("r/plots")
        .iter()
        .filter(|name| name.ends_with(".tex"))
    {
        parts.push(scratch.read(format!("r/plots/{plot}")));
    }
    let preamble = r"\documentclass{article}\usepackage{booktabs,tikz}";
    let body = parts.join("\n\n");
    scratch.write(
        "all.tex",
        format!("{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"),
    );
    let mut pdflatex = Command::new("pdflatex");
    pdflatex
        .args(["-interaction=nonstopmode", "all.tex"])
        .current_dir(scratch.path("."));
    let output = pdflatex.output().expect("pdflatex");
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && !log.contains("Overfull"),
        "{log}"
    );
}

#[test]
fn one_game_in_two_files_is_counted_once_and_totals_say_who_wins() {
    let scratch = Scratch::new();
    for (file, line) in [
        ("a", "sweep 3"),
        ("b", "count 3 --totals"),
        ("c", "solve 3 3x4 --totals"),
    ] {
        scratch.write(format!("r/{file}.csv"), scratch.expect(line, 0).stdout);
    }
    assert_eq!(
        scratch.csv("report r --table sweeps").column("positions"),
        ["5478"]
    );
    assert_eq!(
        scratch
            .csv("report r --table solutions")
            .column("perfect_play"),
        ["draw", "x wins"]
    );
}
