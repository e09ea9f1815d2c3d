"""An aggregate, for people."""

from collections.abc import Sequence

from aigi_scorer._printing import counted, printable
from aigi_scorer.aggregation.aggregate import AggregatedConfidence
from aigi_scorer.aggregation.scores import ConfidenceScore

_MOST_LISTED = 20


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
    lines += section("Outliers", agent_lines(result.outliers))
    lines += section("Invalid input", result.validation_errors)
    return "\n".join(map(printable, lines))


def agent_lines(scores: Sequence[ConfidenceScore]) -> list[str]:
    return [f"{entry.agent_id} ({entry.agent_type}) {entry.score:.3f}" for entry in scores]


def section(title: str, items: Sequence[str]) -> list[str]:
    """A titled list, cut short where it would flood the screen. Nothing for no items."""
    if not items:
        return []
    rest = [f"  and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return [f"{title}:", *(f"  {item}" for item in items[:_MOST_LISTED]), *rest]
