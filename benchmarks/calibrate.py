"""Derive the scoring constants, then show how scores spread on code that played no part in that.

uv run python benchmarks/calibrate.py --answers responses.jsonl.gz --applications FOLDER [--write]

FOLDER holds a clone of each of APPLICATIONS, named OWNER+NAME, at its commit in applications.py.
Without --write it exits 1 if the package's calibration.json is not what it derives.
"""

import argparse
import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from aigi_scorer.pipeline.checking import check_paths, check_texts
from aigi_scorer.scoring import calibration
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.scoring.structure_debts import fan_outs, figures_of, wholes_in
from aigi_scorer.settings import Settings
from corpora import answers, library

TUNING = ("requests", "flask", "click", "rich", "rxjs", "immer", "@tanstack/query-core")
HELD_OUT = (
    *("httpx", "attrs", "jinja2", "werkzeug", "urllib3", "starlette", "packaging"),
    *("mobx", "@reduxjs/toolkit", "@trpc/server", "redux", "zod"),
)
APPLICATIONS = (
    *("dbcli/pgcli", "miniflux/v2", "sissbruecker/linkding"),
    *("thedevs-network/kutt", "spliit-app/spliit"),
)
# Policy, not measurement: docs/scoring.md gives the reasons.
CHOSEN = {
    "half_debt": 20,
    "substance_unit": 100,
    "application_substance": 300,
    "severity_debts": {"low": 1, "medium": 3, "high": 10, "critical": 30},
    "untested_debt": 2,
}
SCALED = ("cognitive", "nesting", "statements")
WINDOW = 10


def sized_figures(card: Scorecard) -> Iterator[tuple[str, int, int]]:
    for parts in wholes_in(card.program):
        figures = figures_of([unit for _, unit in parts])
        yield from ((name, figures[name], figures["statements"]) for name in SCALED)
    for index, count in fan_outs(card.program):
        yield "fan_out", count, card.program.substance([index])


def percentile(weighted: list[tuple[int, float]], share: float) -> int:
    wanted, passed = share * sum(weight for _, weight in weighted), 0.0
    return next(
        value for value, weight in sorted(weighted) if (passed := passed + weight) >= wanted
    )


def pool(folders: list[Path]) -> dict[str, list[tuple[int, float]]]:
    """Within a project code counts by its size, and each project counts the same."""
    pooled: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for folder in folders:
        rows = list(sized_figures(check_paths([folder], {})))
        for metric in dict.fromkeys(row[0] for row in rows):
            total = sum(size for each, _, size in rows if each == metric)
            pooled[metric] += [
                (value, size / total) for each, value, size in rows if each == metric
            ]
    return pooled


def derive(clones: Path) -> dict[str, object]:
    applications = pool([(clones / name.replace("/", "+")).resolve() for name in APPLICATIONS])
    scales = {}
    for metric, weighted in pool([library(name) for name in TUNING]).items():
        free, high = percentile(weighted, 0.7), percentile(weighted, 0.9)
        # Code at the 90th percentile owes as much as one medium finding.
        scales[metric] = {"free": free, "step": round(max(1, (high - free) / 3), 2)}
        if metric in ("cognitive", "fan_out"):
            scales[metric]["usual"] = percentile(weighted + applications[metric], 0.9)
    return {"chosen": CHOSEN, "scales": scales, "measured_on": TUNING}


def scored(texts: list[str]) -> list[Scorecard]:
    cards = check_texts([{"answer.md": text} for text in texts], Settings())
    return [card for card in cards if card.has_overall]


def show_libraries() -> None:
    print(f"{'library':22} overall  lowest dimension  ten files: lowest, median")
    for name in (*TUNING, *HELD_OUT):
        card = check_paths([library(name)], {})
        entries = [e for n, e in enumerate(card.program.entries) if card.program.substance([n])]
        starts = range(max(1, len(entries) - WINDOW + 1))
        windows = [
            Scorecard(entries[n : n + WINDOW], card.settings).account.scores() for n in starts
        ]
        totals, scores = [each["overall"] for each in windows], card.account.scores()
        print(
            f"{name:22} {scores['overall']:7} {min(scores.values()):17}"
            f" {min(totals):18} {statistics.median(totals):7.1f}",
            "held out" * (name in HELD_OUT),
        )


def show_answers(answers_file: Path) -> None:
    scores = [card.scores for card in scored(answers(answers_file, held_out=True))]
    totals = [each["overall"] for each in scores if None not in each.values()]
    partial = [each["overall"] for each in scores if None in each.values()]
    print(f"\n{len(partial)} answers lack a dimension; {partial.count(100)} of those get 100")
    cuts = statistics.quantiles(totals, n=20)
    print(f"{len(totals)} held-out answers have all five; lowest {min(totals)}")
    print("percentiles 5, 25, 50, 75, 95:", *(f"{cuts[n]:.1f}" for n in (0, 4, 9, 14, 18)))
    for least in (100, 99, 90):
        print(f"{least} or more: {sum(total >= least for total in totals) / len(totals):.0%}")
    for count in (1, 3):
        stubs = "".join(f"def step_{number}(order):\n    pass\n" for number in range(count))
        print(f"{count} stubs:", check_texts([{"a.py": stubs}], Settings())[0].scores["overall"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, required=True)
    parser.add_argument("--applications", type=Path, required=True)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    text = json.dumps(derive(arguments.applications), indent=2) + "\n"
    if arguments.write:
        calibration.FILE.write_text(text, encoding="utf-8")
        calibration.calibration.cache_clear()
    is_same = calibration.FILE.read_text(encoding="utf-8") == text
    print("calibration.json", "is reproduced\n" if is_same else f"differs; derived:\n{text}")
    show_libraries()
    show_answers(arguments.answers)
    return 0 if is_same else 1


if __name__ == "__main__":
    sys.exit(main())
