//! `bench --instrument`, on a C++ program.
#![cfg(unix)]

use crate::common::{data, noughts, ran};
use crate::{Csv, Scratch};

#[test]
fn without_valgrind_it_says_how_to_get_it() {
    let refused = ran(noughts()
        .env("PATH", "/nowhere")
        .args(["bench", "--instrument"]));
    assert!(
        refused.code == Some(2) && refused.stderr.contains("install"),
        "{refused:?}"
    );
}

#[test]
#[ignore = "needs Valgrind and a C++ compiler"]
fn a_program_gets_an_exact_gate_and_verdicts_on_work_and_memory() {
    let scratch = Scratch::new();
    for (name, flag) in [
        ("map", "-DWASTE=0"),
        ("wasteful", "-DWASTE=1"),
        ("linear", "-DLINEAR"),
    ] {
        let mut compiler = assert_cmd::Command::new("c++");
        compiler
            .args(["-std=c++20", "-O1", flag, "-o"])
            .arg(scratch.path(name))
            .arg(data("programs/hw8.cpp"));
        compiler.assert().success();
    }
    let bench = "bench --instrument --commands create_graph --samples 1 --sizes 3";
    scratch.expect(
        &format!(
            "{bench} --depths 3..6 --program map=./map --program linear=./linear --out r/a.csv"
        ),
        0,
    );
    let rows = Csv::parse(&scratch.read("r/a.csv"));
    assert_eq!(rows.column("checked"), ["pass"; 8]);
    let verdicts = Csv::parse(
        &scratch
            .expect("report r --claim create_graph=E --claim memory=1", 1)
            .stdout,
    );
    assert_eq!(
        verdicts.only("quantity=memory").column("verdict"),
        ["refuted"; 2]
    );
    assert_eq!(
        verdicts
            .only("quantity=instructions verdict=refuted")
            .column("storage"),
        ["linear"]
    );

    scratch.write("old.csv", rows.only("storage=map d=4").text());
    for (program, code) in [("map", 0), ("wasteful", 3)] {
        scratch.expect(
            &format!("{bench} --depths 4 --program map=./{program} --out new.csv"),
            0,
        );
        scratch.expect("compare old.csv new.csv --strict --tolerance 0", code);
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn an_engines_instructions_are_not_lost_in_its_set_up() {
    let rows = Scratch::new()
        .csv("bench --instrument --samples 1 --commands sweep --boards 3,3x4 --engine dense");
    let [small, large] =
        ["nodes=5478", "nodes=111973"].map(|game| rows.only(game).sum("instructions"));
    assert!(0.0 < small && small < large, "{small} and {large}");
}
