#!/usr/bin/env bash
# Gates this project on the counters in data/baseline/bench.csv, and exits 3 on a regression.
# With --bless it records the present counters as the baseline instead.
#
# usage: scripts/gate.sh [--bless] [NOUGHTS]     (default: target/debug/noughts)
set -euo pipefail

bless=false
if [[ ${1:-} == --bless ]]; then
    bless=true
    shift
fi
root=$(cd "$(dirname "$0")/.." && pwd)
noughts=${1:-$root/target/debug/noughts}
baseline=$root/data/baseline/bench.csv

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bench() {
    "$noughts" bench --samples 1 --format csv "$@" 2>>"$scratch/log" || {
        cat "$scratch/log" >&2
        return 1
    }
}

{
    bench --sizes 3 --depths 5
    bench --commands create_graph,place --sizes 4 --depths 4 --merge | tail -n +2
    bench --commands create_graph,print_graph,evaluate --sizes 17 --depths 1 | tail -n +2
    # Large enough for compact to split a layer into partitions.
    bench --commands create_graph,place --sizes 4 --depths 5 --storage hash,compact | tail -n +2
} >"$scratch/bench.csv"

if $bless; then
    install -D -m 644 "$scratch/bench.csv" "$baseline"
else
    "$noughts" compare "$baseline" "$scratch/bench.csv" --format table
fi
