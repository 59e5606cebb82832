#!/usr/bin/env bash
# Regenerates data/results: every position of 5x5 with 3, 4 and 5 in a row, swept and solved,
# with and without merging; and the totals of every HW8 board, counted.
#
# usage: scripts/solve-5x5.sh [NOUGHTS]     (default: target/release/noughts)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
noughts=${1:-$root/target/release/noughts}
mkdir -p "$root/data/results"
partial=$(mktemp "$root/data/results/.partial.XXXXXX")
trap 'rm -f "$partial"' EXIT

table() {
    local name=$1
    shift
    "$noughts" "$@" --format csv >"$partial"
    chmod 644 "$partial"
    mv "$partial" "$root/data/results/$name.csv"
}

for verb in sweep solve; do
    table "$verb-5x5" "$verb" 5:3..5
    table "$verb-5x5-merged" "$verb" 5:3..5 --merge
done
table count count 2..32 --totals
