//! Each HW8 command on each storage, with throughput in nodes of the graph.
//!
//! `cargo bench --bench graph -- create_graph` runs one command's group.

use std::io;

use criterion::{BatchSize, Criterion, Throughput};
use noughts::{Interpreter, Settings, StorageKind};

const STORAGES: [StorageKind; 4] = [
    StorageKind::VecList,
    StorageKind::Tree,
    StorageKind::Hash,
    StorageKind::Compact,
];

/// The whole of 3×3, which `vec-list` can still build many times over.
const WHOLE_GAME: &str = "new_board 3 create_graph 9";
const TOKENS_PLACED: &str = "new_board 3 maximum_tokens 3
    place x 0 0 place o 0 1 place x 0 2 place o 1 0 place x 1 1 place o 1 2 create_graph 4";

/// The set-up, which is not timed, and the command.
const CASES: [(&str, &str); 8] = [
    (WHOLE_GAME, "new_board 3"),
    ("new_board 3", "create_graph 9"),
    ("new_board 4 create_graph 4", "place x 0 0"),
    (WHOLE_GAME, "print_graph"),
    (WHOLE_GAME, "evaluate"),
    (WHOLE_GAME, "merge_rotations_and_flips"),
    (WHOLE_GAME, "maximum_tokens 3"),
    (TOKENS_PLACED, "move x 0 0 2 1"),
];

fn after(mut interpreter: Interpreter, script: &str) -> Interpreter {
    interpreter
        .run(script, io::sink())
        .expect("the script is legal");
    interpreter
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (setup, command) in CASES {
        let mut group = criterion.benchmark_group(command.split(' ').next().unwrap_or(command));
        for storage in STORAGES {
            let mut settings = Settings::default();
            settings.storage = storage;
            let ready = after(Interpreter::new(settings), setup);
            // The larger of the graph that the command finds and the one that it leaves.
            let nodes = ready.nodes().max(after(ready.clone(), command).nodes());
            group.throughput(Throughput::Elements(nodes));
            group.bench_function(storage.to_string(), |bencher| {
                let run = |interpreter| after(interpreter, command);
                bencher.iter_batched(|| ready.clone(), run, BatchSize::PerIteration);
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
