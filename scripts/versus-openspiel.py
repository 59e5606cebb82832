#!/usr/bin/env python3
"""Expands the same boards with OpenSpiel and with `noughts sweep`, and compares counts and times.

usage: scripts/versus-openspiel.py [--noughts PATH] [ROWSxCOLS:LINE...]     (default: 3x3:3 3x4:3)

Needs `pip install open_spiel`. OpenSpiel keeps every state, at about a kilobyte each, so boards
above 15 cells take minutes and gigabytes. Its time is that of `get_all_states` alone; the time of
noughts is that of the whole process. Exits 1 if a count differs.
"""

import argparse
import csv
import importlib
import io
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = ("nodes", "links", "first_wins", "second_wins", "draws")
RESULT_BY_FIRST_RETURN = {1: "first_wins", -1: "second_wins", 0: "draws"}
# One run of noughts is too short to time by itself.
NOUGHTS_RUNS = 5

Counts = Counter[tuple[int, str]]


class Board(NamedTuple):
    rows: int
    cols: int
    line: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}:{self.line}"


def parse_board(text: str) -> Board:
    match = re.fullmatch(r"(\d+)x(\d+):(\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a board such as 3x4:3")
    return Board(*map(int, match.groups()))


def by_openspiel(board: Board) -> tuple[Counts, float]:
    try:
        pyspiel = importlib.import_module("pyspiel")
        search = importlib.import_module("open_spiel.python.algorithms.get_all_states")
    except ImportError as error:
        sys.exit(f"error: {error}; run `pip install open_spiel`")
    game = pyspiel.load_game("mnk", {"m": board.cols, "n": board.rows, "k": board.line})
    start = time.perf_counter()
    states = search.get_all_states(game, to_string=str)
    seconds = time.perf_counter() - start
    counts: Counts = Counter()
    for state in states.values():
        ply = state.move_number()
        counts[ply, "nodes"] += 1
        if state.is_terminal():
            counts[ply, RESULT_BY_FIRST_RETURN[int(state.returns()[0])]] += 1
        else:
            counts[ply, "links"] += len(state.legal_actions())
    return counts, seconds


def by_noughts(noughts: Path, board: Board) -> tuple[Counts, float]:
    command = [str(noughts), "sweep", str(board), "--format", "csv"]
    times = []
    for _ in range(NOUGHTS_RUNS):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        times.append(time.perf_counter() - start)
        if done.returncode != 0:
            sys.exit(done.stderr.strip())
    rows = csv.DictReader(io.StringIO(done.stdout))
    counts = Counter(
        {(int(row["ply"]), c): int(row[c]) for row in rows for c in COLUMNS}
    )
    return counts, statistics.median(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--noughts", type=Path, default=ROOT / "target/release/noughts")
    parser.add_argument(
        "boards", nargs="*", type=parse_board, default=[Board(3, 3, 3), Board(3, 4, 3)]
    )
    arguments = parser.parse_args()
    noughts: Path = arguments.noughts.resolve()
    if not noughts.is_file():
        parser.error(f"{noughts} does not exist; run `cargo build --release` first")
    differs = False
    print("board,nodes,same_counts,openspiel_s,noughts_s,ratio")
    for board in arguments.boards:
        ours, our_time = by_noughts(noughts, board)
        theirs, their_time = by_openspiel(board)
        wrong = sorted(key for key in ours | theirs if ours[key] != theirs[key])
        for key in wrong:
            found = f"OpenSpiel has {theirs[key]}, noughts {ours[key]}"
            print(f"{board}, ply {key[0]}, {key[1]}: {found}", file=sys.stderr)
        differs |= bool(wrong)
        nodes = sum(count for (_, column), count in theirs.items() if column == "nodes")
        times = f"{their_time:.3f},{our_time:.4f},{their_time / our_time:.0f}"
        print(f"{board},{nodes},{str(not wrong).lower()},{times}", flush=True)
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
