#!/usr/bin/env bash
# Holds the heap bytes that `noughts bench` counts against Valgrind's massif, on each storage, and
# exits 1 if they are more than 10% apart.
#
# usage: scripts/check-heap.sh [NOUGHTS]     (default: target/release/noughts)
set -euo pipefail

noughts=${1:-$(dirname "$0")/../target/release/noughts}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The most bytes that the program had asked for at one time while it answered a script.
massif_peak() {
    valgrind --quiet --tool=massif --peak-inaccuracy=0.1 --depth=1 --massif-out-file="$scratch/massif" \
        "$noughts" --jobs 1 --storage "$1" <<<"$2"
    sed -n 's/^mem_heap_B=//p' "$scratch/massif" | sort -n | tail -n 1
}

status=0
for case in "vec-list 4 4" "tree 4 6" "hash 4 6" "compact 4 7"; do
    read -r storage n d <<<"$case"
    counted=$("$noughts" bench --commands create_graph --storage "$storage" --sizes "$n" --depths "$d" \
        --samples 1 --format csv 2>/dev/null | tail -n 1 | cut -d, -f15)
    with_graph=$(massif_peak "$storage" "new_board $n create_graph $d")
    without=$(massif_peak "$storage" "new_board $n")
    awk -v name="$storage n=$n d=$d" -v counted="$counted" -v seen=$((with_graph - without)) 'BEGIN {
        apart = 100 * (counted - seen) / seen
        printf "%s: counted %d, massif %d, %+.2f%%\n", name, counted, seen, apart
        exit (apart > 10 || apart < -10)
    }' || status=1
done
exit $status
