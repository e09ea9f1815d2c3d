"""Time `aggregate_scores` beside the standard library, and check the forecast's interval.

uv run python benchmarks/aggregation_speed.py
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from aigi_scorer.aggregation import ConfidenceScore, aggregate_scores, forecast

TARGETS_MS = {1_000: 1, 10_000: 5, 100_000: 50}
TARGET_RATIO = 5
RUNS = 15
SERIES = 2_000


def same_job(scores: list[ConfidenceScore]) -> object:
    """The same checks, figures and outliers, with the `statistics` function for each figure."""
    valid = {
        entry.agent_id: entry
        for entry in scores
        if isinstance(entry.score, float) and 0 <= entry.score <= 1
    }
    values = [entry.score for entry in valid.values()]
    figures = (statistics.mean, statistics.median, statistics.pstdev, statistics.pvariance)
    return [figure(values) for figure in (min, max, *figures)], outliers(scores, values)


def lean(scores: list[ConfidenceScore]) -> object:
    """The least that `statistics` can do: no checks, the float mean, and no variance."""
    values = [entry.score for entry in scores]
    figures = (statistics.fmean, statistics.median, statistics.pstdev)
    return [figure(values) for figure in (min, max, *figures)], outliers(scores, values)


def outliers(scores: list[ConfidenceScore], values: list[float]) -> list[ConfidenceScore]:
    first, _, third = statistics.quantiles(values)
    low, high = first - 1.5 * (third - first), third + 1.5 * (third - first)
    return [entry for entry in scores if not low <= entry.score <= high]


def median_times(jobs: list[Callable[[], object]]) -> list[float]:
    """Milliseconds of CPU. The jobs take turns, so that a busy spell slows them all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(RUNS):
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(1000 * (time.process_time() - start))
    return [statistics.median(taken) for taken in times]


def speed() -> bool:
    print("| Scores | Target | Valid | One invalid | Same job | Ratio | Lean | Ratio |")
    print("|---|---|---|---|---|---|---|---|")
    met = True
    for count, target in TARGETS_MS.items():
        chance = random.Random(count)
        scores = [
            ConfidenceScore(f"agent-{n}", f"type-{n % 8}", chance.betavariate(8, 2))
            for n in range(count)
        ]
        jobs = [partial(job, scores) for job in (aggregate_scores, same_job, lean)]
        jobs.append(partial(aggregate_scores, [*scores[1:], ConfidenceScore("odd", "type-0", 85)]))
        ours, exact, fast, by_row = median_times(jobs)
        print(
            f"| {count:,} | {target} ms | {ours:.2f} ms | {by_row:.2f} ms | {exact:.2f} ms"
            f" | {exact / ours:.1f} | {fast:.2f} ms | {fast / ours:.1f} |"
        )
        met = met and ours < target and exact / ours >= TARGET_RATIO
    return met


def simulated(shape: str, length: int, chance: random.Random) -> list[float]:
    noise = [chance.gauss(0, 0.03) for _ in range(length)]
    if shape == "line":
        values = [0.4 + 0.02 * step + noise[step] for step in range(length)]
    elif shape == "random walk":
        values = [0.6 + sum(noise[: step + 1]) for step in range(length)]
    else:
        values = [0.9 - 0.5 * 0.6**step + noise[step] for step in range(length)]
    return [min(max(value, 0.0), 1.0) for value in values]


def coverage() -> None:
    print("\n| Series | Iterations | Next value inside the 90% interval | Median width |")
    print("|---|---|---|---|")
    chance = random.Random(0)
    for shape in ("line", "random walk", "levelling off"):
        for known in (3, 5, 10):
            hits, widths = 0, []
            for _ in range(SERIES):
                *past, actual = simulated(shape, known + 1, chance)
                ahead = forecast(past)
                assert ahead is not None
                hits += ahead.low <= actual <= ahead.high
                widths.append(ahead.high - ahead.low)
            print(f"| {shape} | {known} | {hits / SERIES:.0%} | {statistics.median(widths):.2f} |")


if __name__ == "__main__":
    targets_met = speed()
    coverage()
    sys.exit(0 if targets_met else 1)
