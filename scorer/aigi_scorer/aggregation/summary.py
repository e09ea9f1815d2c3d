"""Results, for people."""

from collections.abc import Mapping, Sequence
from functools import partial

from aigi_scorer._printing import counted, printable, section
from aigi_scorer.aggregation.aggregate import AggregatedConfidence
from aigi_scorer.aggregation.progress import Progress
from aigi_scorer.aggregation.scores import ConfidenceScore
from aigi_scorer.aggregation.series import require_finite
from aigi_scorer.aggregation.statistics import ScoreStatistics, WeightedAggregation

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 60
# A run of many agents must not flood the screen.
short_section = partial(section, most=20)


def sparkline(values: Sequence[float], *, span: float = 0.0) -> str:
    """One bar for each value, from the lowest to the highest.

    The bars cover a range of at least `span`, so that a tiny wobble does not look like a cliff.
    """
    require_finite(values)
    if not values:
        return ""
    middle = (min(values) + max(values)) / 2
    height = max(max(values) - min(values), span) or 1.0
    levels = (int((0.5 + (value - middle) / height) * len(_BARS)) for value in values)
    return "".join(_BARS[min(max(level, 0), len(_BARS) - 1)] for level in levels)


def generate_summary(result: AggregatedConfidence) -> str:
    """The figures, the outliers and the faults, as lines of plain text."""
    if stats := result.statistics:
        lines = [
            f"Aggregate score {stats.average:.3f} from {counted(stats.count, 'agent')}"
            f" (confidence {result.confidence:.3f})",
            f"  min {stats.min:.3f}  median {stats.median:.3f}  max {stats.max:.3f}"
            f"  range {stats.range:.3f}  stddev {stats.stddev:.3f}",
        ]
    else:
        lines = ["No aggregate score: there is no valid score"]
    for name, value in result.custom_statistics.items():
        shown = f"not measured ({result.unmeasured[name]})" if value is None else f"{value:.3f}"
        lines.append(f"  {name} {shown}")
    lines += short_section("Outliers", agent_lines(result.outliers))
    lines += short_section("Invalid input", result.validation_errors)
    return "\n".join(map(printable, lines))


def type_lines(by_type: Mapping[str, ScoreStatistics]) -> list[str]:
    width = max(map(len, by_type), default=0)
    rows = [
        f"{name:{width}}  mean {s.average:.3f}  stddev {s.stddev:.3f}  {counted(s.count, 'agent')}"
        for name, s in sorted(by_type.items(), key=lambda item: item[1].average)
    ]
    return short_section("By type", rows) if len(rows) > 1 else []


def weighted_lines(weighted: WeightedAggregation) -> list[str]:
    rows = [
        f"{agent} adds {part:.3f} at {weighted.normalized_weights[agent]:.1%} of the weight"
        for agent, part in sorted(weighted.contributions.items(), key=lambda item: -item[1])
    ]
    return short_section(f"Weighted score {weighted.weighted_score:.3f}", rows)


def progress_lines(task: str, progress: Progress) -> list[str]:
    means = list(progress.means.values())
    bars = sparkline(means[-_MOST_BARS:], span=0.1)
    rows = [f"{bars}  {means[-1]:.3f} at iteration {max(progress.means)}"]
    if slope := progress.trend:
        proven = slope.significant or slope.direction == "flat"
        caveat = "" if proven else ", which could be chance"
        rows.append(f"{slope.direction}, {slope.slope:+.3f} an iteration{caveat}")
    if ahead := progress.forecast:
        interval = f"{ahead.level:.0%} interval {ahead.low:.3f} to {ahead.high:.3f}"
        rows.append(f"forecast {ahead.value:.3f} ({interval})")
    else:
        rows.append("no forecast before 3 iterations")
    rows += [
        f"regression: {setback.agent_type or 'the aggregate'} is down {setback.size:.3f}"
        f" since iteration {setback.since_iteration}"
        for setback in progress.regressions
    ]
    return short_section(f"History of task {task}, {counted(len(means), 'iteration')}", rows)


def agent_lines(scores: Sequence[ConfidenceScore]) -> list[str]:
    return [f"{entry.agent_id} ({entry.agent_type}) {entry.score:.3f}" for entry in scores]
