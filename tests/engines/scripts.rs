//! Random scripts on every storage, against the model.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fastrand::Rng;
use noughts::{Count, Error, Interpreter, Movement, Settings, StorageKind};

use crate::model::{Command, Script};

const STORAGES: [StorageKind; 4] = [
    StorageKind::VecList,
    StorageKind::Tree,
    StorageKind::Hash,
    StorageKind::Compact,
];

/// The model and an interpreter for each storage, kept in step.
struct Rivals {
    model: Script,
    interpreters: Vec<(StorageKind, Interpreter)>,
    history: String,
}

impl Rivals {
    fn new(storages: &[StorageKind], count: Count, movement: Movement) -> Self {
        let mut model = Script::default();
        model.count_paths = count == Count::Paths;
        model.game.adjacent = movement == Movement::Adjacent;
        let interpreter = |&storage| {
            let mut settings = Settings::default();
            (settings.storage, settings.count, settings.movement) = (storage, count, movement);
            (storage, Interpreter::new(settings))
        };
        Self {
            model,
            interpreters: storages.iter().map(interpreter).collect(),
            history: format!("# {count:?}, {movement:?}\n"),
        }
    }

    /// Runs a command everywhere, then compares the whole graphs. Says whether it was accepted.
    fn run(&mut self, command: Command) -> bool {
        self.history += &format!("{command}\n");
        let accepted = self.agree_on(command).is_some();
        if let Some(graph) = self.agree_on(Command::PrintGraph) {
            assert_sound(&graph, &self.history);
        }
        accepted
    }

    fn agree_on(&mut self, command: Command) -> Option<String> {
        let expected = self.model.run(command);
        for (storage, interpreter) in &mut self.interpreters {
            let mut out = Vec::new();
            let printed = match interpreter.run(&command.to_string(), &mut out) {
                Ok(()) => Some(String::from_utf8(out).unwrap()),
                Err(Error::Command { .. }) if out.is_empty() => None,
                Err(error) => panic!("{storage}: {error}"),
            };
            assert!(
                printed == expected,
                "{storage} differs on {command} after\n{}",
                self.history
            );
        }
        expected
    }

    fn is_over(&self) -> bool {
        (self.model.position.iter()).any(|position| self.model.game.result(position).is_some())
    }

    fn legal_move(&self, random: &mut Rng) -> Option<Command> {
        let position = self.model.position.as_ref()?;
        let played = random.choice(self.model.game.moves(position))?;
        let signed = |(i, j): (usize, usize)| (i as i64, j as i64);
        Some(Command::Play(
            position.turn,
            played.from.map(signed),
            signed(played.to),
        ))
    }
}

/// Checks in the printed graph that links are mutual and that every node can be reached.
fn assert_sound(graph: &str, history: &str) {
    let numbers = |text: &str| -> Vec<u64> {
        text.split([' ', ','])
            .filter_map(|word| word.parse().ok())
            .collect()
    };
    let (mut to, mut from) = (BTreeMap::new(), BTreeSet::new());
    let mut id = 0;
    for line in graph.lines() {
        if let Some(rest) = line.strip_prefix("node ") {
            id = rest.parse().unwrap();
        } else if let Some(rest) = line.strip_prefix("has links from:") {
            from.extend(numbers(rest).into_iter().map(|source| (source, id)));
        } else if let Some(rest) = line.strip_prefix("has links to:") {
            to.insert(id, numbers(rest));
        }
    }
    let forward = to
        .iter()
        .flat_map(|(&id, targets)| targets.iter().map(move |&target| (id, target)));
    assert!(forward.eq(from), "links are not mutual after\n{history}");

    let current = numbers(graph.lines().next().unwrap())[2];
    let mut waiting = vec![current];
    while let Some(id) = waiting.pop() {
        waiting.extend(to.remove(&id).unwrap_or_default());
    }
    assert!(
        to.is_empty(),
        "some nodes cannot be reached after\n{history}"
    );
}

fn random_scripts(seeds: RangeInclusive<u64>, sizes: &[i64], deepest: i64, length: usize) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let count = [Count::States, Count::Paths][random.usize(..2)];
        let movement = [Movement::Anywhere, Movement::Adjacent][random.usize(..2)];
        let mut rivals = Rivals::new(&STORAGES, count, movement);
        let n = sizes[random.usize(..sizes.len())];
        let square = |random: &mut Rng| (random.i64(-1..=n), random.i64(-1..=n));
        for step in 0..length {
            let mark = ['x', 'o'][random.usize(..2)];
            let command = match (step, random.u8(..100)) {
                (1, _) | (_, 0..2) => Command::NewBoard(n),
                (2, 50..) | (_, 2..8) => Command::Tokens(random.i64(0..=n.min(3) + 1)),
                (3, 70..) | (_, 8..10) => Command::Merge,
                (4, 30..) | (_, 10..18) => Command::CreateGraph(random.i64(-1..=deepest)),
                (_, 18..30) => Command::Evaluate,
                (_, 30..36) => Command::Play(mark, None, square(random)),
                (_, 36..42) => Command::Play(mark, Some(square(random)), square(random)),
                (_, 42) => Command::NewBoard([0, 33][random.usize(..2)]),
                (_, 70..) if rivals.is_over() => Command::NewBoard(n),
                _ => rivals.legal_move(random).unwrap_or(Command::NewBoard(n)),
            };
            *if rivals.run(command) {
                &mut accepted
            } else {
                &mut refused
            } += 1;
        }
    }
    assert!(
        accepted > refused && refused > 0,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn tiny_boards_agree_with_the_model() {
    random_scripts(1..=200, &[1, 2, 2, 2], 40, 30);
}

#[test]
fn three_by_three_agrees_with_the_model() {
    random_scripts(1001..=1120, &[3], 4, 30);
}

#[test]
fn larger_boards_agree_with_the_model() {
    random_scripts(2001..=2020, &[4, 5], 2, 30);
}

#[test]
fn every_width_of_bit_set_agrees_with_the_model() {
    for (seed, n) in (3001..).step_by(3).zip([6, 8, 9, 17]) {
        random_scripts(seed..=seed + 2, &[n], 1, 20);
    }
}

#[test]
fn a_wide_board_is_won_on_its_last_diagonal() {
    let mut rivals = Rivals::new(&STORAGES, Count::States, Movement::Anywhere);
    assert!(rivals.run(Command::NewBoard(32)) && rivals.run(Command::CreateGraph(0)));
    for at in 0..32 {
        assert!(rivals.run(Command::Play('x', None, (at, 31 - at))));
        assert_eq!(rivals.run(Command::Play('o', None, (at, at))), at < 31);
    }
}

/// Layers this large are split into partitions and expanded on several threads.
#[test]
fn parallel_layers_keep_the_serial_ids() {
    let scripts = [
        "new_board 7 create_graph 3 print_graph place x 3 3",
        // The last layer has two blocks of parents, with finished games between them.
        "new_board 4 place x 0 0 place o 1 0 place x 0 1 create_graph 8",
        "new_board 5 merge_rotations_and_flips place x 0 1 create_graph 4 print_graph place o 3 3",
        "new_board 4 maximum_tokens 2 place x 0 1 create_graph 5 print_graph place o 3 3",
    ];
    let output = |script: &str, storage, threads| {
        let mut settings = Settings::default();
        settings.storage = storage;
        let mut out = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let script = format!("{script} print_graph evaluate");
        pool.install(|| Interpreter::new(settings).run(&script, &mut out))
            .unwrap();
        out
    };
    for script in scripts {
        let serial = output(script, StorageKind::Hash, 1);
        for threads in [1, 3] {
            assert!(
                output(script, StorageKind::Compact, threads) == serial,
                "{script} on {threads}"
            );
        }
    }
}
