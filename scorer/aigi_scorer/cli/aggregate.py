"""Combine agents' confidence scores: statistics, outliers, weak agent types and a gate.

FILE is a JSON array, JSON Lines or CSV of agentId, agentType and score (0 to 1):

  [{"agentId": "a1", "agentType": "backend", "score": 0.92}]

Invalid rows are named and left out, and they fail the gate.

  aigi-scorer aggregate scores.json --gate 0.85
  aigi-scorer aggregate scores.csv --history runs.db --task login --chart login.svg
"""

import argparse
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from aigi_scorer import aggregation
from aigi_scorer._decoding import argument_name, read_argument
from aigi_scorer._printing import printable, to_json
from aigi_scorer._storage import write_atomically
from aigi_scorer.aggregation import AggregatedConfidence, summary
from aigi_scorer.aggregation.custom import BUILT_IN, find_statistic
from aigi_scorer.errors import ScorerError

_DEFAULT_TASK = "default"


@dataclass
class _Report:
    """The same result, as JSON and as text."""

    document: dict[str, Any]
    lines: list[str] = field(default_factory=list)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="- is stdin; leave out to read --history only")
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add("--gate", type=float, metavar="N", help="exit 1 on a mean under N, or an invalid row")
    add("--multiplier", type=float, default=1.5, metavar="N", help="outlier fence in IQRs (1.5)")
    add("--low", type=float, default=0.75, metavar="N", help="a type's mean is low under N (0.75)")
    add("--weight", action="append", default=[], metavar="AGENT=N", help="weigh it; repeatable")
    choices = f"add {', '.join(BUILT_IN)} or MODULE:FUNCTION; repeatable"
    add("--statistic", action="append", default=[], metavar="NAME", help=choices)
    add = parser.add_argument_group("history").add_argument
    add("--history", type=Path, metavar="DB", help="record in this SQLite file, and show the trend")
    add("--task", metavar="NAME", help=f"the series to use ({_DEFAULT_TASK})")
    add("--iteration", type=int, metavar="N", help="the iteration to add to or show")
    add("--tolerance", type=float, default=0.05, metavar="N", help="a larger fall regresses (0.05)")
    add("--chart", type=Path, metavar="SVG", help="draw the history to this file")


def run(arguments: argparse.Namespace) -> int:
    _check_history_options(arguments)
    task = arguments.task or _DEFAULT_TASK
    result = _aggregate(arguments, task)
    # Everything that can be refused comes before anything is recorded.
    passed = arguments.gate is None or result.passes(arguments.gate)
    report = _report(result, arguments)
    if arguments.history and result.scores:
        _add_history(report, result, arguments, task)
    if arguments.gate is not None:
        report.document["gate"] = {"threshold": arguments.gate, "passed": passed}
        cause = "" if result.is_valid else ", because some input is invalid"
        report.lines.append(f"Gate {arguments.gate:g}: {'passed' if passed else 'failed'}{cause}")
    if arguments.format == "json":
        print(to_json(report.document), end="")
    else:
        print(aggregation.generate_summary(result), *map(printable, report.lines), sep="\n")
    if not passed:
        return 1
    if not result.scores:
        raise ScorerError(f"no valid score: {result.validation_errors[0]}")
    return 0


def _check_history_options(arguments: argparse.Namespace) -> None:
    for option in ("task", "iteration", "chart"):
        if getattr(arguments, option) is not None and not arguments.history:
            raise ScorerError(f"--{option} needs --history")
    if not 0 <= arguments.tolerance <= 1:
        raise ScorerError(f"--tolerance must be from 0 to 1, not {arguments.tolerance}")
    if chart := arguments.chart:
        if chart.suffix.lower() != ".svg":
            raise ScorerError(f"--chart writes SVG, so its name must end in .svg: {chart}")
        if not chart.parent.is_dir():
            raise ScorerError(f"cannot write {chart}: there is no folder {chart.parent}")


def _aggregate(arguments: argparse.Namespace, task: str) -> AggregatedConfidence:
    errors: list[str] = []
    if arguments.file:
        name = argument_name(arguments.file)
        scores, errors = aggregation.parse_scores(read_argument(arguments.file), name)
    elif arguments.history:
        history = aggregation.read_history(arguments.history, task)
        wanted = max(history, default=0) if arguments.iteration is None else arguments.iteration
        if wanted not in history:
            which = f"iteration {wanted} of " if history else ""
            raise ScorerError(f"{arguments.history}: nothing is recorded for {which}task {task}")
        scores = history[wanted]
    else:
        raise ScorerError("give a FILE of scores, or --history to show recorded ones")
    statistics = {name: find_statistic(name) for name in arguments.statistic}
    return aggregation.aggregate_scores(
        scores, multiplier=arguments.multiplier, statistics=statistics, errors=errors
    )


def _report(result: AggregatedConfidence, arguments: argparse.Namespace) -> _Report:
    by_type = aggregation.analyze_by_agent_type(result.scores)
    low = aggregation.identify_low_performers(result.scores, arguments.low)
    report = _Report(result.to_dict(), summary.type_lines(by_type))
    report.document["byAgentType"] = {name: asdict(stats) for name, stats in by_type.items()}
    report.document["lowPerformers"] = [score.to_dict() for score in low]
    title = f"Low performers (their type's mean is under {arguments.low:g})"
    report.lines += summary.short_section(title, summary.agent_lines(low))
    if arguments.weight and result.scores:
        weights = dict(map(_weight, arguments.weight))
        weighted = aggregation.calculate_weighted_average(result.scores, weights)
        report.document["weighted"] = weighted.to_dict()
        report.lines += summary.weighted_lines(weighted)
    return report


def _weight(word: str) -> tuple[str, float]:
    agent, _, number = word.rpartition("=")
    try:
        if agent:
            return agent, float(number)
    except ValueError:
        pass
    raise ScorerError(f"--weight takes AGENT=NUMBER, not {word}")


def _add_history(
    report: _Report, result: AggregatedConfidence, arguments: argparse.Namespace, task: str
) -> None:
    recorded = None
    if arguments.file:
        recorded = aggregation.record_scores(
            arguments.history, task, result.scores, arguments.iteration
        )
    history = aggregation.read_history(arguments.history, task)
    progress = aggregation.analyze_history(history, tolerance=arguments.tolerance)
    report.document["history"] = {"task": task, "recordedAs": recorded, **progress.to_dict()}
    report.lines += summary.progress_lines(task, progress)
    if arguments.chart:
        title = f"Aggregate score: {task}"
        chart = aggregation.svg_chart(progress, title=title, gate=arguments.gate)
        write_atomically(arguments.chart, chart)
