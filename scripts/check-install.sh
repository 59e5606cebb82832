#!/usr/bin/env bash
# Installs the last commit in the two ways a user can, from git and from the packaged crate, and
# runs `noughts analyze` in an empty folder with each. Nothing is installed outside a scratch folder.
#
# usage: scripts/check-install.sh
#
# The two builds share CARGO_TARGET_DIR (default: target/install), so dependencies compile once.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/install}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

analyze_with() {
    local name=$1 file
    mkdir "$scratch/empty-$name"
    (cd "$scratch/empty-$name" && "$scratch/from-$name/bin/noughts" analyze)
    for file in outputs/summary.csv sweep.csv bench.csv report.html; do
        if [[ ! -s $scratch/empty-$name/analysis/$file ]]; then
            echo "error: installed from $name, analyze wrote no $file" >&2
            exit 1
        fi
    done
    echo "ok: installed from $name"
}

# A clone has only what is committed, and can be removed before the programs run: neither may
# need its sources.
git clone --quiet "$root" "$scratch/clone"
cargo install --locked --git "file://$scratch/clone" --root "$scratch/from-git" noughts

cargo package --locked --no-verify --manifest-path "$scratch/clone/Cargo.toml" --target-dir "$scratch/packaged"
mkdir "$scratch/crate"
tar -xzf "$scratch"/packaged/package/noughts-*.crate -C "$scratch/crate" --strip-components 1
cargo install --locked --path "$scratch/crate" --root "$scratch/from-crate"
rm -rf "$scratch/clone" "$scratch/crate"

analyze_with git
analyze_with crate
