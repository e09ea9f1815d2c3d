"""Measure time and space classes against labelled programs, beside counting loop depth.

uv run python benchmarks/performance.py time_codecomplex.jsonl.gz time_neetcode.jsonl [--tuning]

Problems are split in two by name. The half that the rules were not tuned on is measured, unless
--tuning is given. It exits 1 if a target is missed.
"""

import argparse
import gzip
import json
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from aigi_analyzers import model
from aigi_analyzers.languages import parse
from aigi_analyzers.source import Limits, Source
from aigi_scorer.scoring.checking import check_texts
from aigi_scorer.settings import Settings

SUFFIXES = {"python": "py", "javascript": "js"}
LABELS = {
    "O(1)": "1", "O(log n)": "logn", "O(n)": "n", "O(n log n)": "nlogn", "O(n^2)": "n2",
    "O(n^3)": "n3", "O(2^n)": "exp", "O(n!)": "exp",
}  # fmt: skip
LABEL_ORDER = list(dict.fromkeys(LABELS.values()))
CLASS_ORDER = [
    *("O(1)", "O(log n)", "O(sqrt n)", "O(n)", "O(n log n)", "O(n^2)", "O(n^2 log n)"),
    *(f"O(n^{power})" for power in range(3, 100)),
    *("O(2^n)", "O(n!)"),
]
CONTEST_TIME, TIME, FASTER, SPACE, LANGUAGE_GAP = 0.65, 0.82, 0.82, 0.72, 0.05


def rows_of(path: Path, *, tuning: bool) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["language"] in SUFFIXES]
    rows = [row for row in rows if (zlib.crc32(row["group"].encode()) % 2 == 0) == tuning]
    jobs = [{f"a.{SUFFIXES[row['language']]}": row["code"]} for row in rows]
    for row, card in zip(rows, check_texts(jobs, Settings()), strict=True):
        classes = card.classes.of_sources(range(len(card.program.members)))
        row["time_found"] = classes["time_complexity"]
        row["space_found"] = classes["space_complexity"]
        row["by_depth"] = class_by_depth(row)
        row["score"] = card.account_of(range(len(card.program.members))).scores()["performance"]
    return rows


def class_by_depth(row: dict) -> str | None:
    module = parse(Source(row["code"], row["language"]), Limits()).module
    if module is None:
        return None
    loops = module.every(model.Loop)
    depths = (1 + sum(isinstance(up, model.Loop) for up in each.ancestors()) for each in loops)
    return ("O(1)", "O(n)", "O(n^2)", "O(n^3)")[min(3, max(depths, default=0))]


def accuracy(rows: list[dict], found: str, label: str) -> float:
    labelled = [row for row in rows if row.get(label)]
    return sum(LABELS.get(row[found]) == row[label] for row in labelled) / len(labelled)


def pairs_of(rows: list[dict]) -> Iterator[list[dict]]:
    """Two answers to one problem in one language, the one labelled faster first."""
    groups = defaultdict(list)
    for row in rows:
        groups[row["group"], row["language"]].append(row)
    for group in groups.values():
        for pair in combinations(group, 2):
            if pair[0]["label"] != pair[1]["label"]:
                yield sorted(pair, key=lambda row: LABEL_ORDER.index(row["label"]))


def is_lower(first: str | None, second: str | None) -> bool:
    return bool(first and second) and CLASS_ORDER.index(first) < CLASS_ORDER.index(second)


def faster_of_two(rows: list[dict], found: str) -> float:
    verdicts = [is_lower(fast[found], slow[found]) for fast, slow in pairs_of(rows)]
    return sum(verdicts) / len(verdicts)


def figures(
    contest: list[dict], practice: list[dict]
) -> Iterator[tuple[str, float, float | None, float]]:
    """Each figure's name, value, baseline and target."""
    python, scripts = ([r for r in practice if r["language"] == each] for each in SUFFIXES)
    for name, rows, target in (
        ("CodeComplex Python", contest, CONTEST_TIME),
        ("LeetCode-style Python", python, TIME),
        (
            "LeetCode-style JavaScript",
            scripts,
            accuracy(python, "time_found", "label") - LANGUAGE_GAP,
        ),
    ):
        found, baseline = (accuracy(rows, each, "label") for each in ("time_found", "by_depth"))
        yield f"time, {name} ({len(rows)})", found, baseline, target
    found, baseline = (faster_of_two(practice, each) for each in ("time_found", "by_depth"))
    yield f"faster of two ({len(list(pairs_of(practice)))})", found, baseline, FASTER
    spaces = Counter(row["space"] for row in practice if row["space"])
    commonest = max(spaces.values()) / spaces.total()
    yield f"space ({spaces.total()})", accuracy(practice, "space_found", "space"), commonest, SPACE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codecomplex", type=Path)
    parser.add_argument("neetcode", type=Path)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    contest = rows_of(options.codecomplex, tuning=options.tuning)
    practice = rows_of(options.neetcode, tuning=options.tuning)
    is_missed = False
    for name, value, baseline, target in figures(contest, practice):
        is_missed |= value < target
        print(f"{name:42} {value:.3f}  baseline {baseline:.3f}  target {target:.2f}")
    for name, rows in (("CodeComplex", contest), ("LeetCode-style", practice)):
        ordered = [(a, b) for a, b in pairs_of(rows) if is_lower(a["time_found"], b["time_found"])]
        worse = sum(fast["score"] < slow["score"] for fast, slow in ordered)
        wrong = (row for row in rows if LABELS.get(row["time_found"]) != row["label"])
        misses = Counter(f"{row['label']} as {row['time_found']}" for row in wrong)
        print(f"\n{name}: faster of two {faster_of_two(rows, 'time_found'):.3f}")
        print(f"  the lower class scores worse in {worse} of {len(ordered)} pairs")
        print("  misses:", ", ".join(f"{what} {n}" for what, n in misses.most_common(8)))
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
