#!/usr/bin/env bash
# Runs one noughts command as N shards with GNU parallel, and joins their results.
#
# usage: scripts/shards.sh N DIR run|check|bench ARGUMENTS...
#
# Shard K writes below DIR/K. The joined CSV goes to stdout, and --out, --junit and --gradescope get
# what one run would write. The exit code is the gravest of the shards'. NOUGHTS names the binary
# (default: noughts). Options for GNU parallel, such as --sshlogin, go in its own variable PARALLEL;
# all machines must then see the same files.
#
# For bash 3.2, which under `set -u` refuses an empty array, no array here is ever empty.
set -euo pipefail

fail() {
  echo "error: $*" >&2
  exit 2
}

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(run|check|bench)$ ]]; then
  echo "usage: $0 N DIR run|check|bench ARGUMENTS..." >&2
  exit 2
fi
count=$1 folder=$2 verb=$3
shift 3
command -v parallel >/dev/null || fail "GNU parallel is not installed"
command -v python3 >/dev/null || fail "Python 3 is not installed, and joins the shards"
[[ $folder != -* ]] || folder=./$folder

# The user's arguments, less the outputs, which each shard has of its own.
arguments=("${NOUGHTS:-noughts}" "$verb")
join=(python3 "$(dirname "$0")/join-shards.py" "$verb" "$count" "$folder")
given=" "
while [[ $# -gt 0 ]]; do
  option=${1%%=*}
  case $option in
    --out | --junit | --gradescope | --format)
      if [[ $1 == *=* ]]; then
        value=${1#*=}
      else
        [[ $# -gt 1 ]] || fail "$option needs a value"
        value=$2
        shift
      fi
      if [[ $option == --format ]]; then
        [[ $value == csv ]] || fail "shards are joined as CSV, so --format $value cannot be had"
      else
        [[ $value != - ]] || fail "stdout is for the joined table; give $option a path"
        join+=("$option=$value")
      fi
      ;;
    --shard | --list) fail "$option is for this script to give" ;;
    -j*) option=--jobs arguments+=("$1") ;;
    *) arguments+=("$1") ;;
  esac
  given+="$option "
  shift
done

[[ $verb == bench || ${#arguments[@]} -gt 2 ]] || fail "$verb needs a PATH"

has() {
  [[ $given == *" $1 "* ]]
}

# Half of what the machine or its control group allows, as noughts itself would take.
default_memory() {
  local bytes limit file
  bytes=$(sysctl -n hw.memsize 2>/dev/null) || bytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE)))
  for file in "/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup 2>/dev/null)/memory.max" \
    /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null) || continue
    if [[ $limit =~ ^[0-9]+$ && $limit -lt $bytes ]]; then
      bytes=$limit
    fi
  done
  echo $((bytes / 2))
}

# Benchmarks that share a machine would disturb each other's times, so they take turns with all of it.
slots=1
settings=(--format csv)
if [[ $verb != bench ]]; then
  cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  slots=$((count < cores ? count : cores))
  has --jobs || settings+=(--jobs $((cores / slots)))
  has --max-memory || settings+=(--max-memory $(($(default_memory) / slots)))
fi
# Which timeouts come in a row would depend on the number of shards.
if [[ $verb == check ]] && ! has --give-up-after; then
  settings+=(--give-up-after 0)
fi

# One shell command for each shard. Our options go first, since the user's may end with `--`.
commands() {
  local shard own options
  for ((shard = 1; shard <= count; shard++)); do
    own=$folder/$shard
    options=(--shard "$shard/$count" "${settings[@]}")
    ! has --junit || options+=(--junit "$own/junit.xml")
    ! has --gradescope || options+=(--gradescope "$own/gradescope.json")
    case $verb in
      run) if has --out; then options+=(--out "$own/outputs"); else options+=(--out "$own"); fi ;;
      check) ! has --out || options+=(--out "$own/feedback") ;;
      bench) options+=(--out "$own/bench.csv") ;;
    esac
    printf '%q ' "${arguments[@]:0:2}" "${options[@]}"
    [[ ${#arguments[@]} -eq 2 ]] || printf '%q ' "${arguments[@]:2}"
    if [[ $verb == check ]]; then printf '>%q\n' "$own/check.csv"; else echo '>/dev/null'; fi
  done
}

mkdir -p "$folder" || exit 2
if [[ $verb != bench ]]; then
  # The inputs in the order of one run. What is wrong with them, the shards will say.
  "${arguments[@]:0:2}" --list "${arguments[@]:2}" >"$folder/inputs.list" 2>/dev/null || true
fi
! has --resume || join+=(--resume)

"${join[@]}" --prepare
commands | PARALLEL_SHELL=bash parallel --jobs "$slots" --workdir . --joblog "$folder/jobs.tsv" || true
"${join[@]}"
