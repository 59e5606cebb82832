//! The stand-alone HW8 program: right in each style, and wrong in each of its ways.

use crate::{HANDOUT, Scratch, rows, student, verdicts};

/// Each fault, and the words that must name it.
const FAULTS: [(&str, &str); 21] = [
    ("no-antidiagonal", "wrong result"),
    ("no-columns", "wrong result"),
    ("draw-before-win", "says `draw`, but x wins"),
    ("play-after-win", "play after the end"),
    ("no-transpositions", "duplicate node"),
    ("no-back-links", "link in one direction only"),
    ("stale-back-links", "dangling link"),
    ("no-prune", "was not pruned"),
    ("prune-shared-child", "must survive pruning"),
    ("no-expansion", "also after a move"),
    ("no-flips", "mirror images not merged"),
    ("always-merge", "mirror images merged"),
    ("repeated-links", "repeated link"),
    ("too-shallow", "one ply too few"),
    ("too-deep", "one ply too many"),
    ("skip-last-square", "missing node"),
    ("swapped-counts", "x and o swapped"),
    ("mirrored-moves", "mirrored moves"),
    ("swapped-winners", "wrong result"),
    ("swapped-links", "link lists swapped"),
    ("no-evaluate", "(evaluate): missing evaluation"),
];
const STYLES: [&str; 7] = [
    "plain", "boxed", "chatty", "terse", "table", "polish", "json",
];

#[test]
fn a_correct_program_passes_in_every_style_and_with_either_count() {
    let scratch = Scratch::new();
    scratch.run("generate --out in --seed 2 --cases 32 --topics basic,merge,tokens,refusals");
    for options in [
        "--style plain",
        "--style boxed --paths",
        "--style chatty",
        "--style terse --paths",
        "--style table",
        "--style polish --paths",
        "--style json",
    ] {
        let ran = scratch.run(&format!("check in {}", student(options)));
        assert_eq!(
            verdicts(&rows(&ran)),
            ["pass"; 32],
            "{options}: {}",
            ran.stderr
        );
        assert_eq!(ran.code, Some(0));
    }
}

#[test]
fn a_correct_program_fails_an_exact_comparison_in_every_style() {
    let scratch = Scratch::new();
    scratch.write("handout.txt", HANDOUT);
    scratch.run("check . --bless");
    for style in ["plain", "boxed", "chatty", "terse"] {
        let program = student(&format!("--style {style}"));
        assert_eq!(
            verdicts(&scratch.rows(&format!("check . --compare exact {program}"))),
            ["differs"]
        );
        assert_eq!(
            verdicts(&scratch.rows(&format!("check . --compare graph {program}"))),
            ["pass"]
        );
    }
}

#[test]
fn the_default_inputs_catch_and_name_every_fault_and_shrink_to_twelve_commands() {
    let scratch = Scratch::new();
    scratch.run("generate --out in --seed 1");
    for ((fault, name), style) in FAULTS.into_iter().zip(STYLES.into_iter().cycle()) {
        let program = student(&format!("--fault {fault} --style {style}"));
        // The first inputs of each topic reach every corner once.
        let named = |options: &str| {
            let rows = scratch.rows(&format!(
                "check in --filter '0[01][0-9]-*' --scratch {program} {options}"
            ));
            rows.into_iter()
                .find(|row| row.verdict == "differs" && row.message.contains(name))
        };
        let caught = named("--fail-fast").or_else(|| named(""));
        let caught = caught.unwrap_or_else(|| panic!("{fault} is not named in the style {style}"));

        let shrunk = scratch.run(&format!("shrink {} {program}", caught.input));
        assert_eq!(shrunk.code, Some(0), "{fault}: {shrunk:?}");
        assert!(
            shrunk.stdout.lines().count() <= 12,
            "{fault}: {}",
            shrunk.stdout
        );
        scratch.write("small.txt", &shrunk.stdout);
        let both = scratch.rows(&format!("check small.txt {program} {}", student("")));
        assert_eq!(
            verdicts(&both),
            ["differs", "pass"],
            "{fault}: {}",
            shrunk.stdout
        );
        assert_eq!(
            scratch.run("run small.txt").code,
            Some(0),
            "{fault}: {}",
            shrunk.stdout
        );
    }
}

#[test]
fn token_inputs_catch_pruning_before_expanding() {
    let scratch = Scratch::new();
    scratch.run("generate --out in --topics tokens --cases 50");
    let rows = scratch.rows(&format!(
        "check in --fail-fast {}",
        student("--fault prune-first")
    ));
    assert!(
        rows.last()
            .unwrap()
            .message
            .contains("once the graph has been expanded"),
        "{rows:?}"
    );
}

#[test]
fn a_fault_is_shown_with_its_input_line_and_its_board() {
    let scratch = Scratch::new();
    scratch.write("handout.txt", HANDOUT);
    let ran = scratch.run(&format!("check . {}", student("--fault no-transpositions")));
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.stderr.contains("line 9 (print_graph): duplicate node"),
        "{}",
        ran.stderr
    );
    assert!(
        ran.stderr.contains("x o x\n      x o o\n      o x x"),
        "{}",
        ran.stderr
    );
}

#[test]
fn there_is_nothing_to_shrink_when_the_program_passes() {
    let scratch = Scratch::new();
    scratch.write("handout.txt", HANDOUT);
    let ran = scratch.run(&format!("shrink handout.txt {}", student("")));
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(4), ""));
}

#[test]
fn a_sheet_10_game_shrinks_to_one_that_is_legal_and_ends() {
    let scratch = Scratch::new();
    scratch.write("game.in", "4 4 3\n0 0\n3 3\n2 3\n3 0\n0 1\n1 3\n0 2\n");
    let ran = scratch.run("shrink game.in --program 'echo X wins'");
    assert_eq!(ran.stdout.lines().count(), 3 + 5, "{ran:?}");
    scratch.write("small.in", ran.stdout);
    let ran = scratch.run("run small.in");
    assert_eq!(
        (ran.code, ran.stdout.as_str()),
        (Some(0), "The winner is O.\n")
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn source_code_is_built_before_an_input_is_shrunk() {
    let scratch = Scratch::new();
    scratch.write("game.in", "4 4 3\n0 0\n3 3\n2 3\n3 0\n0 1\n1 3\n0 2\n");
    let source = "#include <cstdio>\nint main() { std::puts(\"X wins\"); }\n";
    scratch.write("source/game.cpp", source);
    let ran = scratch.expect("shrink game.in --program source", 0);
    assert_eq!(ran.stdout, "4\n4\n3\n0 0\n3 3\n0 1\n1 3\n0 2\n");
}

#[test]
fn shrinking_makes_the_output_smaller_too() {
    let scratch = Scratch::new();
    scratch.write(
        "a.txt",
        "new_board 3\nplace x 0 0\nplace o 2 2\nplace x 1 2\ncreate_graph 6\nprint_graph\n",
    );
    let small = scratch.expect(
        &format!("shrink a.txt {}", student("--fault no-antidiagonal")),
        0,
    );
    let printed = scratch
        .write("small.txt", small.stdout)
        .expect("run small.txt", 0);
    assert!(printed.stdout.lines().count() < 100, "{}", small.stderr);
}

#[test]
fn a_swap_is_never_learned_as_a_layout_in_any_style() {
    let scratch = Scratch::new();
    scratch.write("handout.txt", HANDOUT);
    for (fault, name) in FAULTS
        .into_iter()
        .filter(|(fault, _)| fault.starts_with("swapped"))
    {
        for style in STYLES {
            let row = &scratch.rows(&format!(
                "check . {}",
                student(&format!("--fault {fault} --style {style}"))
            ))[0];
            // `with x ahead` has no word for winning that we know.
            match (fault, style) {
                ("swapped-counts", "table") => assert_eq!(row.verdict, "unreadable"),
                _ => assert!(
                    row.verdict == "differs" && row.message.contains(name),
                    "{row:?}"
                ),
            }
        }
    }
}
