//! `fit`, on laws that are known.

use crate::{Csv, Scratch};

/// Five samples at each x and y, each off by up to `noise`.
fn samples(law: fn(f64, f64) -> f64, xs: &[u32], ys: &[u32], noise: f64, seed: u64) -> Scratch {
    let (mut text, mut random) = ("x,y,cost\n".to_owned(), fastrand::Rng::with_seed(seed));
    for (x, y) in xs
        .iter()
        .flat_map(|x| ys.iter().flat_map(move |y| [(x, y); 5]))
    {
        let cost = law((*x).into(), (*y).into()) * (1.0 + noise * (2.0 * random.f64() - 1.0));
        text += &format!("{x},{y},{cost}\n");
    }
    let scratch = Scratch::new();
    scratch.write("a.csv", text);
    scratch
}

const WIDE: [u32; 6] = [4, 12, 36, 108, 324, 972];

#[test]
fn exact_laws_are_found_with_their_constants() {
    type Law = fn(f64, f64) -> f64;
    let laws: [(Law, &str, &str, &str); 6] = [
        (
            |x, _| 3.0 * x * x.log2() + 50.0,
            "x",
            "3*x*log(x) + 50",
            "x*log(x)",
        ),
        (|x, _| x * (x - 1.0) / 2.0, "x", "0.5*x^2 - 0.5*x", "x^2"),
        (|_, _| 42.0, "x", "42", "1"),
        (
            |x, y| 0.5 * x * y + 12.0 * y,
            "x,y",
            "0.5*x*y + 12*y",
            "x*y",
        ),
        (
            |x, y| 20.0 * x.sqrt() + 4.0 * y.powi(3),
            "x,y",
            "20*sqrt(x) + 4*y^3",
            "sqrt(x) + y^3",
        ),
        (
            |x, y| 2.0 * x * y + 7.0 * x * x + 90.0 * y + 5.0,
            "x,y",
            "7*x^2 + 2*x*y + 90*y + 5",
            "x^2 + x*y",
        ),
    ];
    for (law, names, formula, growth) in laws {
        let fit =
            samples(law, &WIDE, &WIDE, 0.0, 0).csv(&format!("fit a.csv --y cost --x {names}"));
        assert_eq!(
            ["formula", "growth", "rivals"].map(|name| fit.rows[0][name].as_str()),
            [formula, growth, ""]
        );
        assert_eq!(fit.number("held_out_error"), 0.0);
    }
    let doubling = samples(
        |x, _| 3.0 * x.exp2() + 50.0,
        &[0, 2, 4, 6, 8, 10, 12, 14],
        &[1],
        0.0,
        0,
    );
    assert_eq!(
        doubling.csv("fit a.csv --y cost --x x").column("formula"),
        ["3*2^x + 50"]
    );
}

#[test]
fn under_noise_the_truth_is_the_answer_or_a_rival_and_within_the_prediction() {
    let law = |x: f64, _| x * x.log2() + 30.0;
    let (mut named, mut within) = (0, 0);
    for seed in 0..40 {
        let fit = samples(law, &[8, 16, 32, 64, 128, 256], &[1], 0.2, seed)
            .csv("fit a.csv --y cost --x x --at x=4096");
        let row = &fit.rows[0];
        named += usize::from(
            row["rivals"]
                .split(';')
                .chain([row["growth"].as_str()])
                .any(|growth| growth == "x*log(x)"),
        );
        within += usize::from(
            (fit.number("predicted_low")..=fit.number("predicted_high"))
                .contains(&law(4096.0, 1.0)),
        );
    }
    assert!(named >= 38 && within >= 38, "{named} {within}");
}

#[test]
fn a_narrow_range_leaves_rivals_and_a_falling_cost_a_warning() {
    let narrow =
        samples(|x, _| x * x, &[100, 110, 120, 130], &[1], 0.1, 1).csv("fit a.csv --y cost --x x");
    assert!(
        narrow.rows[0]["rivals"].split(';').count() >= 3,
        "{narrow:?}"
    );
    let falling = samples(|x, _| 100.0 / x, &[1, 2, 4, 8, 16], &[1], 0.0, 1)
        .expect("fit a.csv --y cost --x x", 0);
    assert!(falling.stderr.contains("means little"), "{falling:?}");
}

#[test]
fn our_own_files_are_fitted_by_storage() {
    let scratch = Scratch::new();
    scratch.expect("bench --commands create_graph --sizes 3 --depths 1..8 --samples 2 --storage vec-list,hash --out a.csv", 0);
    let fits = scratch.csv("fit a.csv --y link_visits --x links --by storage --at links=1e6");
    assert_eq!(
        fits.columns.join(","),
        "storage,formula,growth,points,worst_error,held_out_error,rivals,predicted,predicted_low,predicted_high"
    );
    assert_eq!(fits.column("formula"), ["2*links"; 2]);
    assert_eq!(fits.number("predicted"), 2e6);
}

#[test]
fn columns_that_cannot_serve_are_named() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "command,mean,Parameter n,same,blank\nrun 1,0.125,1,7,\nrun 2,0.25,2,7,\nrun 4,0.5,4,7,\nrun 8,1,8,7,\n");
    assert_eq!(
        Csv::parse(
            &scratch
                .expect("fit a.csv --y mean --x 'Parameter n'", 0)
                .stdout
        )
        .column("formula"),
        ["0.125*Parameter_n"]
    );
    for (options, named) in [
        (
            "--y median --x parameter_n",
            "`median` is missing; the file has command, mean",
        ),
        ("--y cost --x size", "the file has command"),
        ("--y mean --x same", "`same` is constant"),
        ("--y mean --x command", "a.csv:2: `command` is \"run 1\""),
        ("--y blank --x parameter_n", "`blank` is empty"),
        ("--y mean --x mean", "twice"),
        ("--y mean --x parameter_n --by command", "command=run 1"),
        ("--y mean --x parameter_n --at n=3", "`n`"),
        ("--y mean --x a,b,c,d", "at most 3"),
    ] {
        let stderr = scratch.expect(&format!("fit a.csv {options}"), 2).stderr;
        assert!(stderr.contains(named), "{options}: {stderr}");
    }
}
