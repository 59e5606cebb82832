#!/usr/bin/env bash
# Fuzzes the parsers with cargo-fuzz (`cargo install cargo-fuzz`); stable Rust is enough.
#
# usage: scripts/fuzz.sh [SECONDS [TARGET...]]    (default: 600 seconds each, all targets, two at a time)
#
# Inputs that crash or hang are kept in fuzz/artifacts/TARGET/, beside the log, and fail the run
# until they are removed. `fuzz/target/*/debug/TARGET FILE` replays one.
set -euo pipefail

cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list)

# Writes a target's first inputs to a folder, and names the sources that hold the words it knows.
seed() {
    local corpus=$2 file
    case $1 in
        script)
            for file in data/samples/*/*.{txt,in}; do cp "$file" "$corpus/${file//\//-}"; done
            iconv -t UTF-16 data/samples/hw8/handout.txt >"$corpus/utf-16"
            echo src/script ;;
        output)
            for file in data/samples/*/*.out; do cp "$file" "$corpus/${file//\//-}"; done
            echo src/judge/reader ;;
        claims)
            cp data/claims.toml "$corpus"
            printf 'create_graph=(E + 2.5*V) * b^d / n' >"$corpus/option"
            printf '[grids]\ng = [{ sizes = "3..4", depths = 1 }]\n[[claims]]\ncommands = ["place"]\nwork = "E"\ngrids = ["g"]\n' >"$corpus/file"
            printf 'b^d log b^d + min(k, (n^2)!)' >"$corpus/expression"
            echo src/analysis/growth src/analysis/report/selection.rs ;;
        board)
            printf '3\nxox/.o./o.x' >"$corpus/position"
            printf '3x4..5x5:3' >"$corpus/range"
            printf '(0, 0.1, 1/2, 4, 5, 1)/16' >"$corpus/die"
            echo src/game ;;
        csv)
            find data -name '*.csv' | while read -r file; do head -n 16 "$file" >"$corpus/${file//\//-}"; done
            { head -n 9 data/release-1/inputs.csv; printf '\f'; cat data/measurements/bench.csv.meta.json; } >"$corpus/meta"
            head -n 40 data/release-1/bench.csv >"$corpus/series"
            echo src/output/table/read src/analysis/measure ;;
        fit)
            printf 'x,y,cost\n1,2,3\n2,2,9.5\n4,1,33\n8,3,130\n8,3,128\n16,9,515\n' >"$corpus/square"
            echo src/output/table/read ;;
        submission)
            cp data/grading/*.toml "$corpus"
            python3 -m zipfile -c "$corpus/zip" data/samples/hw8/handout.txt data/samples/count-paths
            echo src/judge/grade ;;
        *) echo "error: there is no target $1" >&2; return 2 ;;
    esac
}

fuzz() {
    local target=$1 corpus=fuzz/corpus/$1 artifacts=fuzz/artifacts/$1 sources
    mkdir -p "$corpus" "$artifacts"
    sources=$(seed "$target" "$corpus")
    # shellcheck disable=SC2086 # a list of paths without blanks
    grep -rohE '"[][a-zA-Z0-9_ :#(),./>=^*+-]{1,24}"' $sources | sort -u >"$artifacts/words"
    # In fork mode the search goes on after a finding.
    "fuzz/target/$(rustc --print host-tuple)/debug/$target" "$corpus" -dict="$artifacts/words" -artifact_prefix="$artifacts/" \
        -max_total_time="$seconds" -max_len=4096 -timeout=25 \
        -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 >"$artifacts/log" 2>&1 || true
    echo "$target: $(grep '^#[0-9]*:' "$artifacts/log" | tail -n 1)"
    grep -q '^#[0-9]*:' "$artifacts/log" || { echo "error: it did not run; see $artifacts/log" >&2; return 2; }
    ! find "$artifacts" -name 'crash-*' -o -name 'timeout-*' -o -name 'oom-*' | grep .
}

# Fuzz the versions of the dependencies that the program is built with.
[[ fuzz/Cargo.lock -nt Cargo.lock ]] || cp Cargo.lock fuzz/
cargo fuzz build --dev --sanitizer none
export -f seed fuzz
export seconds
# shellcheck disable=SC2016 # $1 is the inner shell's
printf '%s\n' "${targets[@]}" | xargs -P 2 -n 1 bash -euc 'fuzz "$1"' fuzz
