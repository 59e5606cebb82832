#!/usr/bin/env python3
"""Joins what the shards of scripts/shards.sh wrote into what one run would have written."""

from __future__ import annotations

import argparse
import csv
import io
import json
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

TROUBLE, NOTHING_TO_DO = 2, 4
# From the mildest. An empty shard matters only if all are empty.
EXIT_CODES = [NOTHING_TO_DO, 0, 1, 3, TROUBLE]
# As noughts lists them in a tally.
VERDICTS = [
    "differs",
    "unreadable",
    "no expected output",
    "crashed",
    "timed out",
    "too much output",
    "no program",
    "interrupted",
]
TALLY = re.compile(r"^(\d+) of (\d+) passed(?: \((.*)\))?$", re.MULTILINE)


class Shards:
    """The folder of a sharded run, and the order of its inputs."""

    def __init__(self, verb: str, count: int, folder: Path, has_out: bool) -> None:
        self.verb = verb
        self.log = folder / "jobs.tsv"
        self.folders = [folder / str(number) for number in range(1, count + 1)]
        self.table = f"{verb}.csv"
        if verb == "run":
            self.table = "outputs/summary.csv" if has_out else "summary.csv"
        listed = b"" if verb == "bench" else (folder / "inputs.list").read_bytes()
        paths = listed.splitlines()
        self.inputs = {os.path.realpath(os.fsdecode(path)) for path in paths}
        self.places = {
            path.decode(errors="replace"): at for at, path in enumerate(paths)
        }

    def place(self, label: str) -> int:
        """Where an input comes in one run. A table puts ' before what looks like a formula."""
        return self.places.get(label, self.places.get(label[1:], len(self.places)))

    def texts(self, name: str | Path) -> list[str]:
        files = [folder / name for folder in self.folders]
        return [file.read_bytes().decode() for file in files if file.is_file()]

    def files_below(self, name: str) -> list[Path]:
        return sorted(
            {
                file.relative_to(folder / name)
                for folder in self.folders
                for file in (folder / name).rglob("*")
                if file.is_file()
            }
        )

    def exit_codes(self) -> list[int | None]:
        """None for a shard that was stopped, or that failed before it had a table."""
        codes: list[int | None] = [None] * len(self.folders)
        lines = self.log.read_bytes().splitlines()[1:] if self.log.exists() else []
        for fields in (line.split(b"\t") for line in lines):
            at, code, signal = int(fields[0]) - 1, int(fields[6]), int(fields[7])
            table = self.folders[at] / self.table
            has_table = table.is_file() and table.stat().st_size > 0
            if (
                signal == 0
                and code in EXIT_CODES
                and (has_table or code == NOTHING_TO_DO)
            ):
                codes[at] = code
        return codes

    def ensure_writable(self, target: Path) -> None:
        real = Path(os.path.realpath(target))
        if str(real) in self.inputs:
            raise OSError(f"{target} is an input and is not overwritten")
        folder = next(folder for folder in real.parents if folder.exists())
        if real.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OSError(f"cannot write {target}")

    def write(self, target: Path, contents: bytes) -> None:
        """Beside the target and then renamed, as noughts does."""
        self.ensure_writable(target)
        real = Path(os.path.realpath(target))
        real.parent.mkdir(parents=True, exist_ok=True)
        if real.exists() and not real.is_file():
            real.write_bytes(contents)
            return
        with tempfile.TemporaryDirectory(
            prefix=".noughts-", dir=real.parent
        ) as scratch:
            draft = Path(scratch, "draft")
            draft.write_bytes(contents)
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)


def prepare(shards: Shards, args: argparse.Namespace) -> None:
    """Tries the outputs, and removes what an earlier run left that could pass for this one's."""
    for target in (args.junit, args.gradescope):
        if target:
            shards.ensure_writable(target)
    if args.out:
        shards.ensure_writable(
            args.out if shards.verb == "bench" else args.out / ".noughts"
        )
    shards.log.unlink(missing_ok=True)
    for folder in args.folder.iterdir():
        if not folder.name.isdecimal() or (args.resume and folder in shards.folders):
            continue
        results = [file.name for file in folder.glob("gradescope*.json")]
        for name in (shards.table, "bench.csv.meta.json", "junit.xml", *results):
            (folder / name).unlink(missing_ok=True)
        if args.out and shards.verb != "bench":
            own = "outputs" if shards.verb == "run" else "feedback"
            shutil.rmtree(folder / own, ignore_errors=True)
    for folder in shards.folders:
        folder.mkdir(exist_ok=True)


def ranks(names: Iterable[str]) -> dict[str, int]:
    """Each name's place by its first appearance."""
    return {name: at for at, name in enumerate(dict.fromkeys(names))}


def natural(name: str) -> list[tuple[str, int]]:
    runs = re.findall(r"([^0-9]*)([0-9]*)", name.lower())
    return [(text, int(digits or -1)) for text, digits in runs]


def joined_table(shards: Shards) -> str:
    csv.field_size_limit(2**31 - 1)
    tables = [
        list(csv.reader(io.StringIO(text)))
        for text in shards.texts(shards.table)
        if text
    ]
    if not tables:
        return ""
    header, rows = tables[0][0], [row for table in tables for row in table[1:]]
    programs = ranks(row[0] for row in rows)
    if header[:4] == ["program", "folder", "passed", "cases"]:
        sums: dict[tuple[str, str], list[int]] = {}
        for program, folder, *counts in rows:
            before = sums.get((program, folder), [0] * len(counts))
            sums[program, folder] = [a + int(b) for a, b in zip(before, counts)]
        rows = [[*key, *map(str, counts)] for key, counts in sums.items()]
        rows.sort(key=lambda row: (programs[row[0]], natural(row[1])))
    elif shards.verb == "check":
        rows.sort(key=lambda row: (programs[row[0]], shards.place(row[1])))
    elif shards.verb == "run":
        rows.sort(key=lambda row: shards.place(row[0]))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def with_joined_tally(texts: list[str]) -> str:
    """The first text, with a tally such as `9 of 10 passed (differs: 1)` that counts them all."""
    passed, cases, others = 0, 0, Counter[str]()
    for tally in filter(None, map(TALLY.search, texts)):
        passed, cases = passed + int(tally[1]), cases + int(tally[2])
        for verdict, count in re.findall(r"(\w[\w ]*): (\d+)", tally[3] or ""):
            others[verdict] += int(count)
    verdicts = [verdict for verdict in ranks([*VERDICTS, *others]) if verdict in others]
    listed = ", ".join(f"{verdict}: {others[verdict]}" for verdict in verdicts)
    joined = f"{passed} of {cases} passed" + (f" ({listed})" if listed else "")
    return TALLY.sub(joined, texts[0], count=1)


def add_counts(total: ElementTree.Element, part: ElementTree.Element) -> None:
    for name, count in part.items():
        if name == "time":
            total.set(name, f"{float(total.get(name, 0)) + float(count):.3f}")
        elif name in ("tests", "failures", "errors", "skipped", "disabled"):
            total.set(name, str(int(total.get(name, 0)) + int(count)))


def joined_junit(shards: Shards, texts: list[str]) -> bytes:
    report, *others = map(ElementTree.fromstring, texts)
    for other in others:
        add_counts(report, other)
        for at, part in enumerate(other):
            # Every shard judges every program, in the same order.
            add_counts(report[at], part)
            report[at].extend(part.findall("testcase"))
    for suite in report:
        suite[:] = sorted(suite, key=lambda case: shards.place(case.get("name", "")))
    text = ElementTree.tostring(report, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def joined_gradescope(shards: Shards, texts: list[str]) -> bytes:
    parts: list[dict[str, Any]] = [json.loads(text) for text in texts]
    tests = [test for part in parts for test in part["tests"]]
    results = {
        **parts[0],
        "score": sum(part["score"] for part in parts),
        "output": with_joined_tally([part["output"] for part in parts]),
        "tests": sorted(tests, key=lambda test: shards.place(test["name"])),
    }
    return (json.dumps(results, indent=2, ensure_ascii=False) + "\n").encode()


def joined_feedback(shards: Shards, pages: list[str]) -> bytes:
    """A page is a head with a tally, and a section `## INPUT: VERDICT` for each failure."""
    parts = [re.split(r"(?=\n## )", page) for page in pages]

    def place(section: str) -> int:
        label = section.split("\n")[1][3:].rpartition(": ")[0]
        return shards.place(re.sub(r"\\(.)", r"\1", label))

    sections = sorted((section for part in parts for section in part[1:]), key=place)
    return "".join([with_joined_tally([part[0] for part in parts]), *sections]).encode()


def write_out(shards: Shards, out: Path, table: str) -> None:
    if shards.verb == "bench":
        shards.write(out, table.encode())
        for meta in shards.texts("bench.csv.meta.json")[:1]:
            shards.write(Path(f"{out}.meta.json"), meta.encode())
    elif shards.verb == "check":
        for name in shards.files_below("feedback"):
            shards.write(
                out / name, joined_feedback(shards, shards.texts("feedback" / name))
            )
    else:
        names = set(shards.files_below("outputs")) - {Path("summary.csv")}
        for name in names:
            shards.write(out / name, shards.texts("outputs" / name)[0].encode())
            errors = name.with_suffix(".err")
            if (
                name.suffix == ".out"
                and errors not in names
                and (out / errors).exists()
            ):
                shards.ensure_writable(out / errors)
                (out / errors).unlink()
        shards.write(out / "summary.csv", table.encode())


def join(shards: Shards, args: argparse.Namespace) -> int:
    codes, table = shards.exit_codes(), joined_table(shards)
    lost = [str(at + 1) for at, code in enumerate(codes) if code is None]
    if lost:
        print(
            f"error: no result from shard {', '.join(lost)}, so only the others' rows are "
            "printed, and no file is written",
            file=sys.stderr,
        )
    elif table:
        for target, name, joined in (
            (args.junit, "junit.xml", joined_junit),
            (args.gradescope, "gradescope.json", joined_gradescope),
        ):
            if target and shards.texts(name):
                shards.write(target, joined(shards, shards.texts(name)))
        # Each of several programs has its own file, named for its label.
        own = {
            file.name
            for folder in shards.folders
            for file in folder.glob("gradescope-*.json")
        }
        for name in sorted(own) if args.gradescope else []:
            target = args.gradescope.with_name(
                args.gradescope.stem + name[len("gradescope") :]
            )
            shards.write(target, joined_gradescope(shards, shards.texts(name)))
        if args.out:
            write_out(shards, args.out, table)
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            stdout.write(table.encode())
    except BrokenPipeError:
        pass
    return max(
        (TROUBLE if code is None else code for code in codes), key=EXIT_CODES.index
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=["run", "check", "bench"])
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--prepare", action="store_true", help="what comes before the shards run"
    )
    parser.add_argument(
        "--resume", action="store_true", help="keep the shards' earlier files"
    )
    for option in ("--out", "--junit", "--gradescope"):
        parser.add_argument(option, type=Path)
    args = parser.parse_args()
    try:
        shards = Shards(args.verb, args.count, args.folder, args.out is not None)
        if not args.prepare:
            return join(shards, args)
        prepare(shards, args)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return TROUBLE
    return 0


if __name__ == "__main__":
    sys.exit(main())
