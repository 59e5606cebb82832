#!/usr/bin/env bash
# Runs every sample under Valgrind on every storage, and fails if memory is lost or misused.
#
# usage: scripts/check-leaks.sh [NOUGHTS]    (default: builds and uses target/release/noughts)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
command -v valgrind >/dev/null || { echo "error: valgrind is not installed" >&2; exit 2; }
if (($# == 0)); then
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
fi
noughts=${1:-${CARGO_TARGET_DIR:-$root/target}/release/noughts}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly FOUND=99
# A graph that is never freed but still reachable is not "lost", so what is left at exit is bounded
# too. The threads and the standard streams account for under half of this.
readonly MOST_BYTES_AT_EXIT=65536
runs=0
failures=0
for storage in vec-list tree hash compact; do
    for folder in "$root"/data/samples/*/; do
        case $(basename "$folder") in
            count-paths) options=(--count paths) ;;
            movement-adjacent) options=(--movement adjacent) ;;
            *) options=() ;;
        esac
        code=0
        valgrind --leak-check=full --errors-for-leak-kinds=definite,indirect,possible \
            --suppressions="$root/scripts/valgrind.supp" --error-exitcode=$FOUND --log-file="$scratch/log" \
            "$noughts" run "$folder" --jobs 2 --storage "$storage" "${options[@]}" --out "$scratch/out" \
            2>"$scratch/stderr" || code=$?
        runs=$((runs + 1))
        left=$(sed -n 's/.*in use at exit: \([0-9,]*\) bytes.*/\1/p' "$scratch/log" | tr -d ,)
        # Some samples hold commands that must be refused, which gives 1.
        if ((code <= 1 && ${left:-0} <= MOST_BYTES_AT_EXIT)) && grep -q 'ERROR SUMMARY: 0 errors' "$scratch/log"; then
            echo "ok      $storage $(basename "$folder"): nothing lost, $left bytes in use at exit"
        else
            echo "FAILED  $storage $(basename "$folder"): exit code $code"
            cat "$scratch/stderr" "$scratch/log"
            failures=$((failures + 1))
        fi
    done
done
echo "$failures of $runs runs failed"
((failures == 0))
