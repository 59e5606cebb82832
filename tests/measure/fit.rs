//! `fit`, on laws that are known.

use crate::common::Ran;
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
fn a_narrow_range_leaves_rivals_and_a_falling_cost_has_no_growth() {
    let narrow =
        samples(|x, _| x * x, &[100, 110, 120, 130], &[1], 0.1, 1).csv("fit a.csv --y cost --x x");
    assert!(
        narrow.rows[0]["rivals"].split(';').count() >= 3,
        "{narrow:?}"
    );
    let rates = samples(|x, _| 100.0 / x, &[1, 2, 4, 8, 16], &[1], 0.0, 1);
    let falling = rates.expect("fit a.csv --y cost --x x", 4);
    assert!(falling.stderr.contains("the cost falls"), "{falling:?}");
    assert_eq!(Csv::parse(&falling.stdout).column("growth"), [""]);
    assert_eq!(
        rates.csv("fit a.csv --y 1/Cost --x x").column("formula"),
        ["0.01*x"]
    );
    let wild = samples(
        |x, y| if (x + y) % 5.0 < 2.0 { 1.0 } else { 1e3 },
        &WIDE,
        &WIDE,
        0.0,
        1,
    );
    let ran = wild.expect("fit a.csv --y cost --x x,y", 4);
    assert!(ran.stderr.contains("no formula fits"), "{ran:?}");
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
        (
            "--y command --x parameter_n",
            "a.csv:2: `command` is \"run 1\"",
        ),
        ("--y blank --x parameter_n", "`blank` is empty"),
        ("--y mean --x mean", "twice"),
        ("--y mean --x parameter_n --by mean", "twice"),
        ("--y mean --x parameter_n --by same,same", "twice"),
        ("--y parameter_n --x same --by command", "command=run 1"),
        ("--y mean --x parameter_n --at n=3", "`n`"),
        ("--y mean --x a,b,c,d", "at most 3"),
    ] {
        let stderr = scratch.expect(&format!("fit a.csv {options}"), 2).stderr;
        assert!(stderr.contains(named), "{options}: {stderr}");
    }
}

/// Fits a file with this header and a row for each of the sizes.
#[track_caller]
fn fit_rows(
    header: &str,
    sizes: impl IntoIterator<Item = u32>,
    row: impl Fn(f64) -> String,
    options: &str,
    code: i32,
) -> Ran {
    let rows: String = sizes.into_iter().map(|n| row(n.into()) + "\n").collect();
    let scratch = Scratch::new();
    scratch.write("a.csv", format!("{header}\n{rows}"));
    scratch.expect(&format!("fit a.csv {options}"), code)
}

#[test]
fn the_bends_of_real_times_are_no_terms() {
    type Step = fn(f64) -> f64;
    let steps: [Step; 4] = [
        |n| if n > 2e4 { 2.5 } else { 1.0 },
        |n| if n == 16.0 || n == 4096.0 { 6.0 } else { 1.0 },
        |n| if n > 1e6 { 4.0 } else { 1.0 },
        |n| 1.0 + 0.15 * (n.ln() / 2.0).sin(),
    ];
    let laws: [(&str, Step); 3] = [
        ("n", |n| n),
        ("n*log(n)", |n| n * n.log2()),
        ("n^2", |n| n * n),
    ];
    for (growth, law) in laws {
        for (number, step) in steps.iter().enumerate() {
            let row = |n| format!("{n},{}", (law(n) + 100.0) * step(n));
            let sizes = (4..=20).map(|power| 1 << power);
            let fit = fit_rows("n,time", sizes, row, "--y time --x n", 0);
            assert_eq!(
                Csv::parse(&fit.stdout).column("growth"),
                [growth],
                "{number}"
            );
        }
    }
}

#[test]
fn a_large_fixed_cost_is_no_logarithm() {
    let row = |n: f64| format!("{n},{}", 0.35 * n + if n < 100.0 { 1000.0 } else { 1100.0 });
    let sizes = [40, 50, 100, 150, 500, 800, 1000, 1250, 1500, 2000];
    let fit = fit_rows("n,time", sizes, row, "--y time --x n", 0);
    assert_eq!(Csv::parse(&fit.stdout).column("growth"), ["n"]);
}

#[test]
fn a_prediction_goes_on_from_the_largest_sizes() {
    let row = |n| format!("{n},{}", n * if n > 2e4 { 3.0 } else { 1.0 });
    let fit = fit_rows(
        "n,time",
        (4..=20).map(|power| 1 << power),
        row,
        "--y time --x n --at n=1e7",
        0,
    );
    assert!(
        (Csv::parse(&fit.stdout).number("predicted") / 3e7 - 1.0).abs() < 0.05,
        "{fit:?}"
    );
}

#[test]
fn a_small_term_names_the_growth_only_of_exact_counts() {
    for (noise, growth) in [(0.003, "n"), (0.0, "n^3")] {
        let row = |n: f64| {
            format!(
                "{n},{}",
                (700.0 * n + 0.08 * n.powi(3)) * (1.0 + noise * (n * 2.0).sin())
            )
        };
        let fit = fit_rows("n,ns", (1..20).step_by(2), row, "--y ns --x n", 0);
        assert_eq!(Csv::parse(&fit.stdout).column("growth"), [growth]);
    }
}

#[test]
fn a_size_of_zero_hides_no_logarithm() {
    let row = |n: f64| format!("{n},{}", 3.0 * n * n.max(1.0).log2() + 5.0);
    let fit = fit_rows(
        "n,count",
        [0, 2, 4, 8, 16, 32, 64],
        row,
        "--y count --x n",
        0,
    );
    assert_eq!(
        Csv::parse(&fit.stdout).column("formula"),
        ["3*n*log(n) + 5"]
    );
}

#[test]
fn a_decimal_mark_comes_from_the_columns_in_use_or_from_the_user() {
    let options = "--y seconds --x n --at n=10";
    let row = |n| format!("{n},\"0,1\",{:.3}", n * 1.377);
    let fit = fit_rows("n,cores,seconds", 1..7, row, options, 0);
    assert_eq!(Csv::parse(&fit.stdout).number("predicted"), 13.77);
    for (delimiter, mark, name) in [
        (';', ",", "comma"),
        (';', ".", "point"),
        ('\t', ",", "comma"),
    ] {
        let header = format!("python{delimiter}n{delimiter}seconds");
        let row = |n| {
            format!("3.11{delimiter}{n}{delimiter}")
                + &format!("{:.3}", n * 1.377).replace('.', mark)
        };
        let said = fit_rows(&header, 1..7, row, options, 2).stderr;
        assert!(
            said.contains("a.csv:2: `seconds`") && said.contains("--decimal-mark"),
            "{said}"
        );
        let fit = fit_rows(
            &header,
            1..7,
            row,
            &format!("{options} --decimal-mark {name}"),
            0,
        );
        assert_eq!(Csv::parse(&fit.stdout).number("predicted"), 13.77);
    }
}

#[test]
fn a_missing_value_is_counted_and_a_mistake_is_named() {
    let with = |cell: &str, code| {
        let row = |n| {
            if n == 3.0 {
                format!("3,{cell}")
            } else {
                format!("{n},{}", n * n)
            }
        };
        fit_rows("n,cost", 1..8, row, "--y cost --x n", code)
    };
    for cell in ["", "NA", "#N/A", "#DIV/0!", "NaN", "null", "-"] {
        let fit = with(cell, 0);
        assert_eq!(Csv::parse(&fit.stdout).column("formula"), ["1*n^2"]);
        assert!(
            fit.stderr.contains("left out") && fit.stderr.ends_with(": 1\n"),
            "{fit:?}"
        );
    }
    for cell in ["\"9", "9 ms", "slow", "-9"] {
        assert!(with(cell, 2).stderr.contains("a.csv:4: "), "{cell}");
    }
}

#[test]
fn a_size_may_stand_inside_a_name() {
    let rows = |n| format!("crc32/{n},{n},{}\npairs/{n},{n},{}", 10.0 * n, n * n);
    for (options, x) in [
        ("--x name", "name"),
        ("--x name --by name", "name"),
        ("--x n --by name", "n"),
    ] {
        let fit = fit_rows(
            "name,n,time",
            [8, 16, 32, 64, 128],
            rows,
            &format!("--y time {options}"),
            0,
        );
        let fit = Csv::parse(&fit.stdout);
        assert_eq!(
            fit.column("name"),
            [format!("crc32/{{{x}}}"), format!("pairs/{{{x}}}")]
        );
        assert_eq!(
            fit.column("formula"),
            [format!("10*{x}"), format!("1*{x}^2")]
        );
    }
    let two = fit_rows(
        "name,time",
        1..6,
        |n| format!("a {n} {},1", 2.0 * n),
        "--y time --x name",
        2,
    );
    assert!(two.stderr.contains("more than one number"), "{two:?}");
    let units = fit_rows(
        "size,time",
        1..6,
        |n| format!("{n} KB,1"),
        "--y time --x size",
        2,
    );
    assert!(units.stderr.contains("a.csv:2: `size`"), "{units:?}");
}

#[test]
fn the_files_of_other_tools_are_read_as_they_mean_them() {
    let sizes = [16, 64, 256, 1024];
    let growths = |ran: Ran| Csv::parse(&ran.stdout).column("growth").join(" ");
    let batch = |n: f64| format!("{n},{},{}", 4096.0 * n, 4096.0 / n);
    assert_eq!(
        growths(fit_rows(
            "n,total,calls",
            sizes,
            batch,
            "--y total/calls --x n",
            0
        )),
        "n^2"
    );
    let google = |n| {
        let each = [
            "threads:1",
            "threads:2",
            "threads:2_mean",
            "threads:2_stddev",
        ];
        each.map(|end| format!("BM_scan/{n}/{end},{n}")).join("\n")
    };
    assert_eq!(
        growths(fit_rows("name,time", sizes, google, "--y time --x name", 0)),
        "name name"
    );
    let mixed = |n: f64| format!("{n},{},{}", n % 1000.0, if n < 1e3 { "us" } else { "ms" });
    let ran = fit_rows("n,time,time_unit", sizes, mixed, "--y time --x n", 2);
    assert!(ran.stderr.contains("`time_unit` has ms, us"), "{ran:?}");
    let ran = fit_rows("{", [1], |n| format!("\"n\": {n}}}"), "--y time --x n", 2);
    assert!(ran.stderr.contains("is JSON"), "{ran:?}");
}
