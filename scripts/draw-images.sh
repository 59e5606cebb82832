#!/usr/bin/env bash
# Draws the manual's diagrams in docs/images again, each from the sample of the same name.
#
# usage: scripts/draw-images.sh
set -euo pipefail

cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in handout tokens-cycle; do
    cargo run --quiet -- run "data/samples/hw8/$name.txt" --out "$scratch" --diagrams svg
    cp "$scratch/$name.1.svg" "docs/images/$name.svg"
done
