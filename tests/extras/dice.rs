//! `noughts dice`, against known answers and a payoff table written out from the handout's rules.

use crate::common::{noughts, ran};

/// What the row's number wins from the column's.
const PAYOFF: [[i64; 6]; 6] = [
    [0, 2, -1, -1, -1, -1],
    [-2, 0, 2, -1, -1, -1],
    [1, -2, 0, 2, -1, -1],
    [1, 1, -2, 0, 2, -1],
    [1, 1, 1, -2, 0, 2],
    [1, 1, 1, 1, -2, 0],
];

fn dice(arguments: &[&str]) -> String {
    let ran = ran(noughts().arg("dice").args(arguments));
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (Some(0), ""),
        "{arguments:?}"
    );
    ran.stdout
}

/// The fraction that follows `label: ` in an answer.
fn fraction(answer: &str, label: &str) -> (i64, i64) {
    let line = answer
        .lines()
        .find_map(|line| line.strip_prefix(label))
        .unwrap();
    let exact = line.split(' ').nth(1).unwrap();
    let (above, below) = exact.split_once('/').unwrap_or((exact, "1"));
    (above.parse().unwrap(), below.parse().unwrap())
}

fn written(weights: [i64; 6]) -> String {
    weights.map(|weight| weight.to_string()).join(",")
}

#[test]
fn versus_gives_the_known_gains() {
    assert_eq!(
        dice(&["versus", "0,0,0,0,1,0", "fair"]),
        "gain per round: 1/2 (0.500000)\n"
    );
    assert_eq!(
        dice(&["versus", "1,2,3,4,5,6", "1,2,3,3,2,1"]),
        "gain per round: 31/252 (0.123016)\n"
    );
    assert_eq!(dice(&["versus", "fair", "FAIR"]), "gain per round: 0\n");
}

#[test]
fn versus_and_best_agree_with_the_payoff_table() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20 {
        let [a, b] = [(); 2].map(|()| [(); 6].map(|()| random.i64(1..20)));
        let [total_a, total_b] = [a, b].map(|die| die.iter().sum::<i64>());
        let against_b = PAYOFF.map(|row| (0..6).map(|face| row[face] * b[face]).sum::<i64>());

        let (above, below) = fraction(
            &dice(&["versus", &written(a), &written(b)]),
            "gain per round",
        );
        let expected: i64 = (0..6).map(|face| a[face] * against_b[face]).sum();
        assert_eq!(above * total_a * total_b, expected * below);

        let (above, below) = fraction(&dice(&["best", &written(b)]), "gain per round");
        assert_eq!(above * total_b, against_b.iter().max().unwrap() * below);
    }
}

#[test]
fn best_names_every_face_that_ties() {
    assert!(dice(&["best", "fair"]).starts_with("best reply: always 5\n"));
    assert_eq!(
        dice(&["best", "0,1,5,4,5,1"]),
        "best reply: any mix of 2, 3, 4, 5, 6\ngain per round: 0\n"
    );
}

#[test]
fn the_unbeatable_die_loses_to_no_face() {
    let answer = dice(&["unbeatable"]);
    assert!(answer.starts_with("unbeatable die: (0, 1, 5, 4, 5, 1)/16\n"));
    assert_eq!(fraction(&answer, "gain against fair"), (13, 96));
    let gains: Vec<_> = (1..=6)
        .map(|face| fraction(&answer, &format!("gain against {face}")))
        .collect();
    assert_eq!(gains, [(13, 16), (0, 1), (0, 1), (0, 1), (0, 1), (0, 1)]);
}

#[test]
fn one_die_can_be_written_in_many_ways() {
    let huge = [0, 1, 5, 4, 5, 1]
        .map(|weight| format!("{weight}{}", "0".repeat(60)))
        .join(",");
    for die in [
        "(0, 1, 5, 4, 5, 1)/16",
        "0,.1,0.5,0.40,0.5,0.1",
        "0,1/16,5/16,1/4,5/16,1/16",
        &huge,
    ] {
        assert_eq!(
            fraction(&dice(&["versus", die, "fair"]), "gain per round"),
            (13, 96),
            "{die}"
        );
    }
}

#[test]
fn random_prints_the_states_after_the_seed() {
    assert_eq!(
        dice(&["random", "--seed", "1", "--count", "3"]),
        "1103527590\n377401575\n662824084\n"
    );
    assert_eq!(
        dice(&["random"]),
        dice(&["random", "--seed", "12345", "--count", "10"])
    );
}

#[test]
fn a_simulation_throws_the_states_that_random_prints() {
    let states = dice(&["random", "--seed", "9", "--count", "2000"]);
    let faces: Vec<usize> = states
        .lines()
        .map(|state| (state.parse::<usize>().unwrap() * 6) >> 31)
        .collect();
    let total: i64 = faces
        .chunks(2)
        .map(|round| PAYOFF[round[0]][round[1]])
        .sum();
    let answer = dice(&[
        "simulate", "fair", "fair", "--rounds", "1000", "--seed", "9",
    ]);
    assert_eq!(fraction(&answer, "total gain"), (total, 1));
}

#[test]
fn most_intervals_hold_the_exact_gain_and_some_do_not() {
    let holds = |seed: &u32| {
        let answer = dice(&[
            "simulate",
            "0,0,0,0,1,0",
            "fair",
            "--rounds",
            "5000",
            "--seed",
            &seed.to_string(),
        ]);
        let interval = answer
            .split("interval ")
            .nth(1)
            .unwrap()
            .split(')')
            .next()
            .unwrap();
        let (low, high) = interval.split_once(" to ").unwrap();
        (low.parse().unwrap()..=high.parse().unwrap()).contains(&0.5)
    };
    let held = (0..100).filter(holds).count();
    assert!((88..100).contains(&held), "{held} of 100");
}

#[test]
fn bad_arguments_get_an_error_that_names_the_cause() {
    let long = format!("{},1,1,1,1,1", "9".repeat(201));
    for (arguments, cause) in [
        (&["best", "-1,1,1,1,1,1"][..], "face 1 is negative"),
        (&["versus", "fair", "1,1,-0.5,1,1,1"], "face 3 is negative"),
        (&["best", "0,0,0,0,0,0"], "all six weights are zero"),
        (&["best", "1,2,3"], "found 3"),
        (&["best", "1,2,3,4,5,6,7"], "found 7"),
        (&["best", ""], "found 0"),
        (&["best", "1,2,three,4,5,6"], "face 3 is \"three\""),
        (&["best", "1,2,3,4/0,5,6"], "face 4 is \"4/0\""),
        (&["best", "1,,3,4,5,6"], "face 2 is \"\""),
        (&["best", &long], "longer than 200"),
        (
            &["simulate", "fair", "fair", "--rounds", "0"],
            "1..=1073741824",
        ),
        (&["random", "--seed", "2147483648"], "0..2147483648"),
    ] {
        let ran = ran(noughts().arg("dice").args(arguments));
        assert_eq!(
            (ran.code, ran.stdout.as_str()),
            (Some(2), ""),
            "{arguments:?}"
        );
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
