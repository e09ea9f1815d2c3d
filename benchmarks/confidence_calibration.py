"""Calibrate models' stated confidence, and measure what the prose factors add.

    uv run python benchmarks/confidence_calibration.py stated_confidence.jsonl.gz

Rows are `{task, group, model, text, stated, label}`, where `group` is the question. Every fit is
judged on held-out questions: a hash puts each in one of five folds, predicted from the other four.
"""

import argparse
import gzip
import json
import random
import sys
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import fmean, quantiles

from aigi_scorer.confidence import Outcome, fit_curve, rate
from aigi_scorer.confidence.calibration import calibration_error

TARGET = 0.05
FOLDS = 5
RESAMPLES = 1_000

Pairs = Sequence[tuple[float, bool]]


def load(path: Path) -> dict[str, list[Outcome]]:
    tasks: dict[str, list[Outcome]] = {}
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            raw = rate(row["text"]).raw if row["text"].strip() else None
            outcome = Outcome(
                bool(row["label"]), raw, row["stated"], row["group"], model=row["model"]
            )
            tasks.setdefault(row["task"], []).append(outcome)
    return tasks


def held_out(outcomes: Sequence[Outcome]) -> Pairs:
    placed = [(o, zlib.crc32(str(o.group).encode()) % FOLDS) for o in outcomes]
    curves = [fit_curve([o for o, fold in placed if fold != held]) for held in range(FOLDS)]
    return [(curves[fold].predict(o.raw, o.stated, o.model), o.correct) for o, fold in placed]


def brier(pairs: Pairs) -> float:
    return fmean((confidence - correct) ** 2 for confidence, correct in pairs)


def auc(pairs: Pairs) -> float:
    """The chance that a right answer has more confidence than a wrong one; ties count half."""
    wins, wrong_below = 0.0, 0
    for _, tied in groupby(sorted(pairs), key=lambda pair: pair[0]):
        labels = [correct for _, correct in tied]
        right, wrong = sum(labels), len(labels) - sum(labels)
        wins += right * (wrong_below + wrong / 2)
        wrong_below += wrong
    return wins / (wrong_below * (len(pairs) - wrong_below))


def brier_gain(outcomes: Sequence[Outcome], without: Pairs, with_prose: Pairs) -> str:
    """The fall in Brier score, with a 95% interval from resampling questions."""
    by_question: dict[str | None, list[float]] = {}
    for outcome, before, after in zip(outcomes, without, with_prose, strict=True):
        by_question.setdefault(outcome.group, []).append(brier([before]) - brier([after]))
    totals = [(sum(gains), len(gains)) for gains in by_question.values()]
    chance = random.Random(0)
    draws = (chance.choices(totals, k=len(totals)) for _ in range(RESAMPLES))
    cuts = quantiles((sum(g for g, _ in draw) / sum(n for _, n in draw) for draw in draws), n=40)
    return f"{brier(without) - brier(with_prose):+.4f} ({cuts[0]:+.4f} to {cuts[-1]:+.4f})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="JSON Lines, gzipped or not")
    print("| Task | Confidence | Calibration error | Brier | AUC |\n|---|---|---|---|---|")
    worst, gains = 0.0, []
    for task, outcomes in sorted(load(parser.parse_args().data).items()):
        nameless = [replace(outcome, model=None) for outcome in outcomes]
        stated, both = held_out([replace(o, raw=None) for o in nameless]), held_out(nameless)
        by_model, full = held_out([replace(o, raw=None) for o in outcomes]), held_out(outcomes)
        results = {
            "as stated": [(o.stated or 0.0, o.correct) for o in outcomes],
            "prose, not fitted": [(o.raw, o.correct) for o in outcomes if o.raw is not None],
            # One figure for every answer is well calibrated too, so a fit must beat its Brier.
            "base rate": held_out([replace(o, raw=None, stated=0.5) for o in nameless]),
            "fitted: stated": stated,
            "fitted: stated, prose": both,
            "fitted: stated, model": by_model,
            "fitted: stated, model, prose": full,
        }
        for name, pairs in results.items():
            figures = (calibration_error(pairs), brier(pairs), auc(pairs))
            print(f"| {task} | {name} |", *(f"{figure:.3f} |" for figure in figures))
        worst = max(worst, *map(calibration_error, (stated, both, by_model, full)))
        added = (brier_gain(outcomes, stated, both), brier_gain(outcomes, by_model, full))
        gains.append(f"| {task} | {len(outcomes):,} | {added[0]} | {added[1]} |")
    print("\n| Task | Answers | Prose added to stated | Prose added to stated, model |")
    print("|---|---|---|---|", *gains, sep="\n")
    print(f"\nWorst fitted calibration error: {worst:.3f} (target {TARGET})")
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
