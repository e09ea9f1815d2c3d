"""What a task's history shows: its trend, its next value, and what has got worse."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from aigi_scorer.aggregation.scores import ConfidenceScore, screen
from aigi_scorer.aggregation.series import Forecast, Trend, detect_regression, forecast, trend
from aigi_scorer.aggregation.statistics import analyze_by_agent_type, describe


@dataclass(frozen=True)
class Setback:
    """A regression of one agent type, or of the whole aggregate where `agent_type` is None."""

    agent_type: str | None
    kind: str
    since_iteration: int
    size: float


@dataclass(frozen=True)
class Progress:
    """`means` holds the aggregate score of each iteration, oldest first."""

    means: Mapping[int, float]
    trend: Trend | None
    forecast: Forecast | None
    regressions: tuple[Setback, ...]

    def to_dict(self) -> dict[str, Any]:
        unmeasured = {} if self.forecast else {"forecast": "fewer than 3 iterations"}
        if not self.trend:
            unmeasured["trend"] = "fewer than 2 iterations"
        return {
            "iterations": [{"iteration": n, "aggregateScore": m} for n, m in self.means.items()],
            "trend": self.trend and asdict(self.trend),
            "forecast": self.forecast and asdict(self.forecast),
            "regressions": [
                {
                    "agentType": setback.agent_type,
                    "kind": setback.kind,
                    "sinceIteration": setback.since_iteration,
                    "size": setback.size,
                }
                for setback in self.regressions
            ],
            "unmeasured": unmeasured,
        }


def analyze_history(
    history: Mapping[int, Sequence[ConfidenceScore]], *, tolerance: float = 0.05
) -> Progress:
    """Follow the aggregate and each agent type. A fall of more than `tolerance` is a regression."""
    means: dict[int, float] = {}
    by_type: dict[str, dict[int, float]] = {}
    for iteration in sorted(history):
        usable, values, _ = screen(history[iteration])
        if values:
            means[iteration] = describe(values).average
        for agent_type, statistics in analyze_by_agent_type(usable).items():
            by_type.setdefault(agent_type, {})[iteration] = statistics.average
    steps, values = list(means), list(means.values())
    watched: dict[str | None, dict[int, float]] = {None: means}
    # A steady mean can hide one type falling while another rises. A lone type is the mean itself.
    if len(by_type) > 1:
        watched.update((name, series) for name, series in by_type.items() if steps[-1] in series)
    setbacks = [
        Setback(agent_type, found.kind, list(series)[found.since], found.size)
        for agent_type, series in watched.items()
        if (found := detect_regression(list(series.values()), tolerance=tolerance))
    ]
    return Progress(
        means, trend(values, steps=steps), forecast(values, steps=steps), tuple(setbacks)
    )
