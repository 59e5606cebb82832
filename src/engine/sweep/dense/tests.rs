//! Compares every path that this processor can run, and many splits, with the layered engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::*;
use crate::engine::sweep::layered;
use crate::game::{Board, GridGame};

fn variant(board: &str, merged: bool) -> Variant {
    Variant {
        merged,
        ..Variant::new(board.parse().unwrap())
    }
}

fn rows<T>(run: impl FnOnce(&mut dyn FnMut(T) -> io::Result<()>) -> Result<(), Stopped>) -> Vec<T> {
    let mut rows = Vec::new();
    let mut keep = |row| {
        rows.push(row);
        Ok(())
    };
    run(&mut keep).unwrap();
    assert!(!rows.is_empty());
    rows
}

fn best_split(game: &Subgame) -> Vec<Split> {
    vec![Split::best(game).unwrap()]
}

/// Small boards do best without a key, so only other splits reach the code that uses symmetry.
/// Large keys make many tiny tiles, which take long.
fn many_splits(game: &Subgame) -> Vec<Split> {
    let quick = |split: &Split| {
        let even = split.rows.len().abs_diff(split.columns.len()) <= 4;
        game.cells() <= 9 || (even && matches!(split.key.len(), 0 | 2 | 4))
    };
    let splits: Vec<_> = Split::all(game).filter(quick).collect();
    assert!(splits.iter().any(|split| !split.key.is_empty()));
    splits
}

type Splits = fn(&Subgame) -> Vec<Split>;

fn on_every_path(variant: &Variant, goal: Goal, splits: Splits, check: impl Fn(&Dense, &str)) {
    let budget = Budget::new(u64::MAX);
    for split in splits(&Subgame::of(variant, goal).unwrap()) {
        for path in Path::available() {
            let choose_split = &|_: &Subgame| Some(split.clone());
            let engine = Dense {
                variant,
                budget: &budget,
                path,
                choose_split,
            };
            check(&engine, &format!("{variant:?} {goal:?} {path:?} {split:?}"));
        }
    }
}

fn check_sweep(variant: &Variant, depth: Option<usize>, splits: Splits) {
    let wanted = rows(|keep| layered::sweep(variant, depth, &Budget::default(), keep));
    on_every_path(variant, Goal::Sweep { depth }, splits, |engine, case| {
        assert_eq!(rows(|keep| engine.sweep(depth, keep)), wanted, "{case}");
    });
}

fn check_sweep_and_solve(variant: &Variant, splits: Splits) {
    check_sweep(variant, None, splits);
    let wanted = rows(|keep| layered::solve(variant, &Budget::default(), keep));
    on_every_path(variant, Goal::Solve, splits, |engine, case| {
        assert_eq!(rows(|keep| engine.solve(keep)), wanted, "{case}");
    });
}

fn check_moves(variant: &Variant, position: &str, splits: Splits) {
    let setup = Setup::parse(position, variant, None).unwrap();
    let mut wanted = layered::solve_from(variant, &setup, &Budget::default()).unwrap();
    wanted.iter_mut().for_each(|found| found.plies = None);
    on_every_path(variant, Goal::SolveFrom(&setup), splits, |engine, case| {
        assert_eq!(engine.solve_from(&setup).unwrap(), wanted, "{case}");
    });
}

#[test]
fn many_splits_of_small_boards_agrees() {
    let boards = [
        "1", "1x2:2", "2", "2:1", "7x1:3", "1x8:2", "2x4:3", "3", "3:2", "3x4", "4x3:4",
    ];
    for board in boards {
        for merged in [false, true] {
            check_sweep_and_solve(&variant(board, merged), many_splits);
        }
    }
}

#[test]
fn merged_counts_and_values_agree_on_3x5() {
    check_sweep_and_solve(&variant("3x5", true), best_split);
}

#[test]
fn merged_counts_and_values_agree_on_many_splits_of_4x4() {
    check_sweep_and_solve(&variant("4", true), many_splits);
}

#[test]
fn the_first_plies_of_large_boards_agree() {
    check_sweep(&variant("4x5:3", false), Some(6), best_split);
    check_sweep(&variant("5:3", true), Some(6), best_split);
    for board in ["1x26:2", "2x13", "4x7:2"] {
        check_sweep(&variant(board, false), Some(4), best_split);
    }
    check_sweep(&variant("3", false), Some(0), best_split);
    check_sweep(&variant("3", false), Some(99), best_split);
}

#[test]
fn moves_from_symmetric_positions_agree() {
    for position in [
        ".../.../...",
        ".../.x./...",
        "x../.../...",
        "x../.o./..x",
        "xox/xoo/ox.",
    ] {
        check_moves(&variant("3", false), position, many_splits);
    }
    check_moves(&variant("4:3", true), "x..o/..../..../o..x", many_splits);
    check_moves(
        &variant("5:4", false),
        "x.o.x/.o.o./o.x.o/.x.x./..x..",
        many_splits,
    );
}

/// A position that random play reaches with `empty` squares left, unless the game ends first.
fn random_position(board: Board, empty: usize, random: &mut fastrand::Rng) -> Option<String> {
    let mut squares: Vec<_> = board.squares().collect();
    random.shuffle(&mut squares);
    let mut game = GridGame::new(board.rows(), board.cols(), board.line());
    for square in &squares[empty..] {
        game.play(square.row as i64, square.col as i64).ok()?;
    }
    let text = game.grid().to_string();
    game.outcome().is_none().then_some(text)
}

#[test]
fn moves_from_random_positions_agree() {
    let mut random = fastrand::Rng::with_seed(5);
    for board in ["3x4", "4", "5:4", "6:4", "9:6"] {
        let variant = variant(board, false);
        for empty in 1..=11 {
            let mut tries =
                std::iter::repeat_with(|| random_position(variant.board, empty, &mut random));
            check_moves(
                &variant,
                &tries.find_map(|found| found).unwrap(),
                best_split,
            );
        }
    }
}

#[test]
fn every_board_of_up_to_28_cells_is_supported() {
    for (rows, cols) in (1..=32).flat_map(|rows| (1..=32).map(move |cols| (rows, cols))) {
        let variant = Variant::new(Board::new(rows, cols, 1).unwrap());
        assert_eq!(
            supports(&variant, Goal::Solve),
            rows * cols <= 28,
            "{rows}x{cols}"
        );
    }
    let with_tokens = |tokens| Variant {
        tokens: Some(tokens),
        ..variant("3", false)
    };
    assert!(!supports(&with_tokens(4), Goal::Solve));
    assert!(supports(&with_tokens(5), Goal::Solve));
}

#[test]
fn a_job_stops_at_its_memory_and_its_deadline() {
    let variant = variant("3x4", false);
    let needed = memory(&variant, Goal::Solve);
    let run = |budget| Dense::new(&variant, &budget).solve(&mut |_| Ok(()));
    assert!(run(Budget::new(needed)).is_ok());
    let short = run(Budget::new(needed - 1));
    assert!(matches!(
        short,
        Err(Stopped::Exceeded(Exceeded::Memory { .. }))
    ));
    let late = run(Budget::new(needed).with_deadline(Some(Instant::now())));
    assert!(matches!(late, Err(Stopped::Exceeded(Exceeded::Time))));
}

#[test]
fn progress_adds_up_to_its_total() {
    let left = Arc::new(AtomicU64::new(u64::MAX));
    let seen = Arc::clone(&left);
    let budget = Budget::default().with_progress(move |progress| match progress {
        Progress::Total(total) => seen.store(total, Relaxed),
        Progress::Advanced(more) => assert!(seen.fetch_sub(more, Relaxed) >= more),
    });
    Dense::new(&variant("3x6:6", false), &budget)
        .sweep(None, &mut |_| Ok(()))
        .unwrap();
    assert_eq!(left.load(Relaxed), 0);
}
