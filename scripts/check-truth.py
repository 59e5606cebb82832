#!/usr/bin/env python3
"""Checks every row of data/truth against `noughts sweep`, `solve` and `count`.

usage: scripts/check-truth.py [NOUGHTS]     (default: target/release/noughts)

Each game runs on every engine that can hold it and on `count`, the slow ones included.
Exits 1 if a row differs.
"""

import argparse
import csv
import io
import itertools
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GAME_COLUMNS = ("rows", "cols", "line", "merged", "tokens", "movement")
# table: its verb, and whether each game in it stops at its last row
TABLES = {
    "sweep.csv": ("sweep", False),
    "sweep-depth-limited.csv": ("sweep", True),
    "solve.csv": ("solve", False),
    "count.csv": ("count", False),
}
MOST_CELLS_LAYERED = 16
MOST_CELLS_DENSE = 25

Row = dict[str, str]


def games(table: Path) -> Iterator[list[Row]]:
    with table.open(newline="") as file:
        rows = csv.DictReader(file)
        for _, game in itertools.groupby(rows, lambda r: [r[c] for c in GAME_COLUMNS]):
            yield list(game)


def options(last: Row, limited: bool) -> list[str]:
    words = [f"{last['rows']}x{last['cols']}:{last['line']}"]
    if last["merged"] == "true":
        words += ["--merge"]
    if last["tokens"]:
        words += ["--tokens", last["tokens"], "--movement", last["movement"]]
    if limited:
        words += ["--depth", last["ply"]]
    return words


def engines(last: Row, limited: bool) -> list[str]:
    cells = int(last["rows"]) * int(last["cols"])
    if last["tokens"] or cells > MOST_CELLS_DENSE:
        return ["layered"]
    return ["layered", "dense"] if limited or cells <= MOST_CELLS_LAYERED else ["dense"]


def commands(verb: str, last: Row, limited: bool) -> Iterator[list[str]]:
    game = options(last, limited)
    if verb != "count":
        for engine in engines(last, limited):
            yield [verb, *game, "--engine", engine]
    if verb != "solve" and last["merged"] == "false" and not last["tokens"]:
        yield ["count", *game]


def fault(command: list[str], wanted: list[Row]) -> str | None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return f"exit {done.returncode}: {done.stderr.strip()}"
    found = list(csv.DictReader(io.StringIO(done.stdout)))
    for ours, right in zip(found, wanted, strict=False):
        for column, value in right.items():
            # The table has no links for merged 5x5.
            if ours.get(column) != value and (value or column != "links"):
                return f"ply {right['ply']}: {column} is {ours.get(column)!r}, not {value!r}"
    if len(found) != len(wanted):
        return f"{len(found)} rows, not {len(wanted)}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "noughts", nargs="?", type=Path, default=ROOT / "target/release/noughts"
    )
    noughts: Path = parser.parse_args().noughts.resolve()
    if not noughts.is_file():
        parser.error(f"{noughts} does not exist; run `cargo build --release` first")
    rows = runs = failures = 0
    for table, (verb, limited) in TABLES.items():
        for game in games(ROOT / "data/truth" / table):
            rows += len(game)
            for words in commands(verb, game[-1], limited):
                start = time.perf_counter()
                problem = fault([str(noughts), *words, "--format", "csv"], game)
                seconds = time.perf_counter() - start
                print(
                    f"{seconds:6.2f} s  {' '.join(words)}: {problem or 'ok'}",
                    flush=True,
                )
                runs += 1
                failures += problem is not None
    print(f"{rows} rows checked in {runs} runs, of which {failures} failed")
    return int(failures > 0 or rows == 0)


if __name__ == "__main__":
    sys.exit(main())
