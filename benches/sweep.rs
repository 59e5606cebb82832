//! Both sweep engines on whole games, with throughput in nodes.
//!
//! `cargo bench --bench sweep -- dense` runs one engine's group.

use criterion::{Criterion, Throughput};
use noughts::{Engine, Variant};

/// The engine, the board, whether to merge, and the token limit.
const CASES: [(Engine, &str, bool, Option<usize>); 8] = [
    (Engine::Layered, "3x4", false, None),
    (Engine::Layered, "4x4", false, None),
    (Engine::Layered, "4x4", true, None),
    (Engine::Layered, "4x4", false, Some(3)),
    (Engine::Dense, "3x4", false, None),
    (Engine::Dense, "4x4", false, None),
    (Engine::Dense, "4x4", true, None),
    (Engine::Dense, "4x5", false, None),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (engine, board, merged, tokens) in CASES {
        let mut variant = Variant::new(board.parse().expect("the board is well formed"));
        (variant.merged, variant.tokens) = (merged, tokens);
        let sweep = || noughts::sweep(&variant, engine, None).expect("the game fits");
        let merged = if merged { " merged" } else { "" };
        let tokens = tokens.map_or(String::new(), |tokens| format!(" {tokens} tokens"));

        let mut group = criterion.benchmark_group(engine.to_string());
        group.throughput(Throughput::Elements(
            sweep().iter().map(|ply| ply.nodes).sum(),
        ));
        group.bench_function(format!("{board}{merged}{tokens}"), |bencher| {
            bencher.iter(sweep)
        });
        group.finish();
    }
    criterion.final_summary();
}
