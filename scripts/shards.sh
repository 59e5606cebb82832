#!/usr/bin/env bash
# Runs one noughts command as N shards with GNU parallel, and joins their tables.
#
# usage: scripts/shards.sh N DIR run|check|bench ARGUMENTS...
#
# Shard K writes below DIR/K, and the joined CSV goes to stdout. The exit code is the gravest of the
# shards'. NOUGHTS names the binary (default: noughts). Options for GNU parallel, such as
# --sshlogin, go in its own variable PARALLEL; all machines must then see the same files.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(run|check|bench)$ ]]; then
  echo "usage: $0 N DIR run|check|bench ARGUMENTS..." >&2
  exit 2
fi
count=$1 folder=$2 verb=$3
shift 3
if ! command -v parallel >/dev/null; then
  echo "error: GNU parallel is not installed" >&2
  exit 2
fi

table() {
  case $verb in
    run) echo "$folder/$1/summary.csv" ;;
    *) echo "$folder/$1/$verb.csv" ;;
  esac
}

# One shell command for each shard.
commands() {
  for ((shard = 1; shard <= count; shard++)); do
    mkdir -p "$folder/$shard"
    rm -f "$(table "$shard")"
    printf '%q ' "${NOUGHTS:-noughts}" "$verb" --shard "$shard/$count" --format csv "$@"
    case $verb in
      run) printf -- '--out %q >/dev/null\n' "$folder/$shard" ;;
      check) printf '>%q\n' "$(table "$shard")" ;;
      bench) printf -- '--out %q >/dev/null\n' "$(table "$shard")" ;;
    esac
  done
}

# Benchmarks that share a machine would disturb each other's times.
slots=()
[[ $verb == bench ]] && slots=(--jobs 1)
mkdir -p "$folder"
rm -f "$folder/jobs.tsv"
commands "$@" | PARALLEL_SHELL=bash parallel "${slots[@]}" --workdir . --joblog "$folder/jobs.tsv" || true

header=1
for ((shard = 1; shard <= count; shard++)); do
  if [[ -s $(table "$shard") ]]; then
    tail -n "+$header" "$(table "$shard")"
    header=2
  fi
done

# An empty shard (4) matters only if all are empty. One that was killed or never ran is trouble (2).
awk -F '\t' -v count="$count" '
  NR > 1 { seen[$8 != 0 || $7 !~ /^[0134]$/ ? 2 : $7]++ }
  END { exit NR != count + 1 || seen[2] ? 2 : seen[3] ? 3 : seen[1] ? 1 : seen[0] ? 0 : 4 }
' "$folder/jobs.tsv"
