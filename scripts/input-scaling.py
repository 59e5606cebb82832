#!/usr/bin/env python3
"""Measures how `noughts run` scales with threads, inputs, output, commands and moves.

usage: scripts/input-scaling.py PATH_TO_NOUGHTS [ROUNDS [JOB...]]

JOB is inputs, output, game or tokens (default: all). Each line compares two commands that take
turns, by the median of ROUNDS (default 5) runs each. Needs GNU time, since a child of this process
would start with this process's peak memory.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Bench:
    noughts: Path
    folder: Path
    rounds: int

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    def measure(self, command: str) -> tuple[float, float]:
        """Seconds and peak resident megabytes of a command that must succeed."""
        words = [str(self.noughts) if w == "noughts" else w for w in command.split()]
        timed = ["time", "--format=%M", "--output=peak", *words]
        start = time.perf_counter()
        subprocess.run(timed, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - start
        return seconds, int((self.folder / "peak").read_text()) * 1024 / 1e6

    def compare(self, first: str, second: str) -> None:
        pairs = [
            (self.measure(first), self.measure(second)) for _ in range(self.rounds)
        ]
        sides = [[pair[side] for pair in pairs] for side in (0, 1)]
        a, b = (statistics.median(seconds for seconds, _ in side) for side in sides)
        peaks = ", ".join(f"{max(peak for _, peak in side):.0f} MB" for side in sides)
        print(
            f"{first} : {second} = {a / b:.2f} ({a:.3f} s, {b:.3f} s; {peaks})",
            flush=True,
        )


def inputs(bench: Bench) -> None:
    """Scripts of four moves on 3x3, with a graph three deep from the second move on."""
    rng = random.Random(1)
    for number in range(10_000):
        cells = rng.sample(range(9), 4)
        a, b, c, d = (
            f"place {'xo'[i % 2]} {cells[i] // 3} {cells[i] % 3}\n" for i in range(4)
        )
        script = f"new_board 3\n{a}{b}create_graph 3\nevaluate\n{c}{d}print_graph\nevaluate\n"
        bench.write(f"10000-inputs/{number}.txt", script)
        if number < 1000:
            bench.write(f"1000-inputs/{number}.txt", script)
    many = "noughts run 10000-inputs"
    bench.compare(f"{many} -j 1", f"{many} -j 2")
    bench.compare(f"{many} -j 1 --out out", f"{many} -j 2 --out out")
    bench.compare(many, "noughts run 1000-inputs")


def output(bench: Bench) -> None:
    """A slow first input, behind which the others' output has to wait."""
    for prints in (100, 1000):
        bench.write(
            f"{prints}-prints/0.txt", "new_board 3\n" + "create_graph 9\n" * 1000
        )
        for number in range(1, 101):
            script = "new_board 3\ncreate_graph 9\n" + "print_graph\n" * (prints // 100)
            bench.write(f"{prints}-prints/{number}.txt", script)
    bench.compare("noughts run 1000-prints", "noughts run 100-prints")


def game(bench: Bench) -> None:
    """Scattered Sheet 10 moves on 4096x4096, after which O makes five along the top row."""
    for moves in (100_000, 1_000_000):
        lines = ["4096 4096 5"]
        for cell in random.Random(1).sample(range(4094 * 2048), moves):
            row, half = divmod(cell, 2048)
            # Pairs of rows use even and odd columns in turn, so no run is longer than two.
            lines.append(f"{row + 2} {2 * half + row // 2 % 2}")
        lines += [f"0 {column}" for column in (0, 10, 1, 12, 2, 14, 3, 16, 4)]
        bench.write(f"{moves}-moves.in", "\n".join(lines))
    bench.compare("noughts run 1000000-moves.in", "noughts run 100000-moves.in")
    bench.compare("noughts run 1000000-moves.in", "wc -w 1000000-moves.in")


def tokens(bench: Bench) -> None:
    """A 3x3 game of three tokens each that goes round in circles, with a graph two deep."""
    placed = ("x 0 0", "o 0 1", "x 1 2", "o 1 0", "x 2 1", "o 2 2")
    start = "new_board 3\nmaximum_tokens 3\ncreate_graph 2\n"
    start += "".join(f"place {move}\n" for move in placed)
    circle = "move x 0 0 0 2\nmove o 2 2 2 0\nmove x 0 2 0 0\nmove o 2 0 2 2\n"
    for commands in (100_000, 1_000_000):
        bench.write(f"{commands}-commands.txt", start + circle * (commands // 4))
    bench.compare("noughts run 1000000-commands.txt", "noughts run 100000-commands.txt")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    jobs = {job.__name__: job for job in (inputs, output, game, tokens)}
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder), rounds)
        for name in sys.argv[3:] or jobs:
            jobs[name](bench)


if __name__ == "__main__":
    main()
