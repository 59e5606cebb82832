//! Compares the search with the dense engine on random positions, with each rule on and off.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::engine::sweep::{Engine, Goal, MoveValue, SweepPlan, Value};
use crate::game::Side;

const RULES: u32 = 12;
const MEMORY: u64 = 1 << 26;

/// A position, with the dense engine's value of each move.
struct Case {
    board: Board,
    text: String,
    setup: Setup,
    moves: Vec<MoveValue>,
}

impl Case {
    fn new(board: Board, text: String) -> Self {
        let variant = Variant::new(board);
        let setup = Setup::parse(&text, &variant, None).unwrap();
        let plan = SweepPlan::new(&variant, Goal::SolveFrom(&setup), Engine::Dense, u64::MAX);
        let moves = plan.unwrap().solve_from(&setup, &Budget::new(u64::MAX));
        Self {
            board,
            text,
            setup,
            moves: moves.unwrap(),
        }
    }

    /// Most random positions are won at once, so moves that leave a line one short are rare here.
    /// Some positions are made symmetric.
    fn random(board: Board, empty: usize, random: &mut Rng) -> Option<Self> {
        let lines = board.lines();
        let symmetries = board.symmetries();
        let mirror = &symmetries[random
            .usize(..3 * symmetries.len())
            .saturating_sub(2 * symmetries.len())];
        let mut marks = vec!['.'; board.cells()];
        let mut played: Vec<usize> = Vec::new();
        for ply in 0..board.cells().saturating_sub(empty) {
            let mark = Side::at_ply(ply).mark();
            let fewest_missing = |cell: usize| {
                let through = lines.iter().filter(|line| line.contains(&cell));
                let live =
                    through.filter(|line| line.iter().all(|&at| [mark, '.'].contains(&marks[at])));
                live.map(|line| line.iter().filter(|&&at| marks[at] == '.').count() - 1)
                    .min()
            };
            let mut cells: Vec<usize> = (0..marks.len()).filter(|&at| marks[at] == '.').collect();
            random.shuffle(&mut cells);
            if let Some(&image) = ply.checked_sub(2).map(|own| &mirror[played[own]])
                && marks[image] == '.'
            {
                cells.insert(0, image);
            }
            let least = if random.u8(..12) == 0 { 1 } else { 2 };
            let with = |least| {
                cells
                    .iter()
                    .find(|&&cell| fewest_missing(cell).is_none_or(|missing| missing >= least))
            };
            let cell = *with(least).or_else(|| with(1))?;
            marks[cell] = mark;
            played.push(cell);
        }
        let rows: Vec<String> = marks.chunks(board.cols()).map(String::from_iter).collect();
        Some(Self::new(board, rows.join("/")))
    }

    fn value(&self) -> Value {
        self.moves
            .iter()
            .filter_map(|found| found.value)
            .max()
            .unwrap()
    }

    fn check(&self, pruning: Pruning, memory: u64) {
        let budget = Budget::new(memory);
        let answer = with_bits!(self.board.cells(), B => {
            Search::<B>::new(self.board, pruning, &budget).answers(&[self.setup.position()])[0]
        });
        let case = format!("{} {} {pruning:?} in {memory} bytes", self.board, self.text);
        let outcome = self.value().outcome(self.setup.turn());
        assert_eq!(answer.outcome, Some(outcome), "{case}");
        let chosen = (self.moves.iter()).find(|found| Some(found.played) == answer.best);
        assert_eq!(
            chosen.and_then(|found| found.value),
            Some(self.value()),
            "{case}"
        );
    }
}

/// Runs `check` on `count` positions with a number of empty squares in `empty`.
fn for_random_cases(
    seed: u64,
    count: u64,
    empty: std::ops::RangeInclusive<usize>,
    check: impl Fn(&Case, &mut Rng) + Sync,
) {
    let boards = [
        "3", "3x4", "4:3", "4", "2x7:3", "1x14:3", "3x6:4", "4x5", "5x4", "4x6", "4x7", "5:4", "5",
        "5x6:4", "6:4", "6:5", "3x9:4", "7:5", "8:5", "9:5", "2x11:9",
    ];
    let mut outcomes = BTreeSet::new();
    let mut checked = 0;
    let mut random = Rng::with_seed(seed);
    while checked < count {
        let board = random.choice(boards).unwrap().parse().unwrap();
        if let Some(case) = Case::random(board, random.usize(empty.clone()), &mut random) {
            check(&case, &mut random);
            outcomes.insert((case.value(), case.setup.turn()));
            checked += 1;
        }
    }
    assert_eq!(outcomes.len(), 6, "each side should win, draw and lose");
}

#[test]
fn each_rule_alone_and_any_mix_of_rules_agrees_with_the_dense_engine() {
    for_random_cases(1, 1500, 1..=9, |case, random| {
        case.check(Pruning::from_bits(0), MEMORY);
        for rule in 0..RULES {
            case.check(Pruning::from_bits(1 << rule), MEMORY);
        }
        case.check(Pruning::from_bits(random.u32(..)), MEMORY);
    });
}

#[test]
fn all_rules_and_all_but_one_agree_with_the_dense_engine() {
    for_random_cases(2, 1500, 9..=15, |case, _| {
        case.check(Pruning::ALL, MEMORY);
        for rule in 0..RULES {
            case.check(Pruning::from_bits(!(1 << rule)), MEMORY);
        }
    });
}

/// A wrong zone changes a value only now and then, so this tries zones directly: the loser gets
/// as many extra marks as the zone allows, and a search without zones must find the same winner.
#[test]
fn a_proof_bears_the_extra_marks_that_its_zone_allows() {
    let plain = Pruning {
        zones: false,
        threat_sequences: false,
        pairing: false,
        ..Pruning::ALL
    };
    let budget = Budget::new(MEMORY);
    for_random_cases(6, 600, 8..=18, |case, random| {
        with_bits!(case.board.cells(), B => {
            let search = Search::<B>::new(case.board, Pruning::ALL, &budget);
            let judge = Search::<B>::new(case.board, plain, &budget);
            for mover in [Role::Attacker, Role::Defender] {
                check_zone(case, mover, &search, &judge, random);
            }
        });
    });
}

fn check_zone<B: Bits>(
    case: &Case,
    mover: Role,
    search: &Search<B>,
    judge: &Search<B>,
    random: &mut Rng,
) {
    let prove =
        |search: &Search<B>, marks| search.prove(marks, mover, PARALLEL_FROM << 10).unwrap();
    let start = case.setup.position().marks;
    let proof = prove(search, start);
    let mut empty: Vec<usize> = (0..case.board.cells())
        .filter(|&cell| !start.occupied().has(cell))
        .collect();
    for _ in 0..4 {
        random.shuffle(&mut empty);
        let extra = empty.iter().fold(B::NONE, |extra, &cell| {
            let more = extra | B::only(cell);
            if proof.zone.allows(more) { more } else { extra }
        });
        let mut marks = start;
        let loser = if proof.winner == mover {
            &mut marks.waiting
        } else {
            &mut marks.mover
        };
        *loser = *loser | extra;
        let name = format!("{} {} {mover:?} {extra:?}", case.board, case.text);
        assert!(
            !search.lines.iter().any(|&line| loser.contains(line)),
            "{name}"
        );
        assert_eq!(prove(judge, marks).winner, proof.winner, "{name}");
    }
}

#[test]
fn a_table_far_too_small_changes_no_value() {
    for_random_cases(3, 300, 10..=16, |case, _| {
        case.check(Pruning::ALL, 0);
        case.check(Pruning::ALL, 4000);
    });
}

#[test]
fn every_move_has_the_value_that_the_dense_engine_gives() {
    for_random_cases(4, 300, 1..=18, |case, _| {
        let outcome = |found: &MoveValue| Some(found.value.unwrap().outcome(case.setup.turn()));
        let wanted: Vec<_> = (case.moves.iter())
            .map(|found| (found.played, outcome(found)))
            .collect();
        let found = outcomes_of_moves(case.board, &case.setup, &Budget::new(MEMORY));
        assert_eq!(found, wanted, "{} {}", case.board, case.text);
    });
}

#[test]
fn empty_boards_agree_with_and_without_strategy_stealing() {
    for board in Board::parse_range("1..4x1..4:1..4").unwrap() {
        let text = vec![".".repeat(board.cols()); board.rows()].join("/");
        let case = Case::new(board, text);
        case.check(Pruning::ALL, MEMORY);
        let pruning = Pruning {
            strategy_stealing: false,
            ..Pruning::ALL
        };
        case.check(pruning, MEMORY);
    }
}

/// Without its strongest rules the search is long enough for the threads to meet.
#[test]
fn threads_change_no_value() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(5)
        .build()
        .unwrap();
    let pruning = Pruning {
        forced_blocks: false,
        threat_sequences: false,
        pairing: false,
        paired_lines: false,
        ..Pruning::ALL
    };
    for_random_cases(5, 100, 17..=20, |case, _| {
        pool.install(|| case.check(pruning, MEMORY));
    });
}
