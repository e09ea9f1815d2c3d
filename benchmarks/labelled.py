"""Rows of labelled programs: which half, which languages and how many."""

import argparse
import gzip
import json
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

from aigi_analyzers.languages import FAMILIES
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.settings import Settings

FILE_NAMES = {
    "python": "solution.py", "javascript": "solution.js", "java": "Solution.java",
    "go": "solution.go", "rust": "solution.rs", "cpp": "solution.cpp",
}  # fmt: skip


def add_options(parser: argparse.ArgumentParser, misses: Sequence[str]) -> None:
    parser.add_argument("--language", action="append", choices=FILE_NAMES, help="may be repeated")
    parser.add_argument("--sample", type=int, help="about this many rows of each set and language")
    parser.add_argument("--tuning", action="store_true", help="the half that rules are tuned on")
    parser.add_argument("--misses", choices=misses, help="list these; implies --tuning")
    parser.add_argument("--code", action="store_true", help="show the code of each miss")


def languages_of(options: argparse.Namespace) -> Collection[str]:
    return options.language or [each for each in FILE_NAMES if each in FAMILIES]


def rows_of(path: Path, language: str, options: argparse.Namespace) -> list[dict]:
    """Misses come from the tuning half alone, so that nobody reads a held-out row."""
    half = 0 if options.tuning or options.misses else 1
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["language"] == language]
    rows = [row for row in rows if _hash_of(row) % 2 == half]
    if not options.sample or options.sample >= len(rows):
        return rows
    # Whole problems, so that pairs stay together and each language gets the same ones.
    last = sorted(map(_hash_of, rows))[options.sample - 1]
    return [row for row in rows if _hash_of(row) <= last]


def cards_of(rows: Sequence[dict]) -> list[Scorecard]:
    return check_texts([{FILE_NAMES[row["language"]]: row["code"]} for row in rows], Settings())


def show_miss(row: dict, what: str, options: argparse.Namespace) -> None:
    print(f"{row['id']}: {what}")
    if options.code:
        print(row["code"].strip("\n"), end="\n\n")


def _hash_of(row: dict) -> int:
    return zlib.crc32(row["group"].encode())
