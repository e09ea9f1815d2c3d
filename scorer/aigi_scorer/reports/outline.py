"""What a report for people says, and in which order. The formats only lay it out."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from msgspec import Struct
from msgspec.structs import replace

from aigi_scorer._grouping import grouped
from aigi_scorer._printing import some_of
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.summary import is_of_a_change, stopping_findings
from aigi_scorer.scoring.listing import is_bug

Repeats = list[Document]
"""The findings of one rule, the most urgent first."""

_KINDS = _BUGS, _UPKEEP, _FREE = "Bugs", "Upkeep", "Not charged"
_RULES_NAMED = 2
# Less than this is rounding.
_LEAST_LOSS = 0.2


class Section(Struct, frozen=True):
    title: str
    rules: list[Repeats]


class Outline(Struct, frozen=True):
    stopping: Section
    bugs: Section
    upkeep: Section
    free: Section


class Loss(Struct, frozen=True):
    name: str
    score: float | None
    points: float
    cause: str


def outline_of(report: Document) -> Outline:
    stopping = stopping_findings(report)
    ids = set(map(id, stopping))
    kinds = grouped((each for each in report["findings"] if id(each) not in ids), _kind)
    new = " (new)" * is_of_a_change(report)
    return Outline(
        Section(f"Fix first{new}", by_rule(stopping)),
        *(Section(f"{kind}{new}", by_rule(kinds.get(kind, ()))) for kind in _KINDS),
    )


def _kind(finding: Document) -> str:
    if not finding["charged"]:
        return _FREE
    is_urgent = finding["blocking"] or is_bug(finding["dimension"], finding["severity"])
    return _BUGS if is_urgent else _UPKEEP


def by_rule(findings: Iterable[Document]) -> list[Repeats]:
    return list(grouped(findings, lambda finding: finding["rule"]).values())


def losses_title(report: Document) -> str:
    lost = 100 - report["aggregate_scores"]["overall"]
    return f"Where {lost:.1f} points went" + ", in old and new code" * is_of_a_change(report)


def losses(report: Document) -> list[Loss]:
    """The largest first. They add up to what `overall` lacks of 100, as no finding's points do."""
    scores, mean = report["aggregate_scores"], report["overall_mean"]
    if scores["overall"] in (None, 100):
        return []
    weights = {name: report["weights"][name] for name in report["overall_of"]}
    whole = sum(weights.values()) or 1
    rows = [
        Loss(name, score, weights.get(name, 0) / whole * (100 - score), _costliest(report, name))
        for name, score in scores.items()
        if name != "overall" and score is not None
    ]
    if (rest := 100 - mean - sum(row.points for row in rows)) > _LEAST_LOSS:
        rows.append(Loss("other files", None, rest, "they can lower the mean, and not lift it"))
    if mean > scores["overall"]:
        cause = f"what blocks scales the mean of {mean:.1f} down"
        rows.append(Loss("blocking", None, mean - scores["overall"], cause))
    rows.sort(key=lambda row: -row.points)
    # Running totals are rounded, so that the rows still add up.
    scale = (100 - scores["overall"]) / (sum(row.points for row in rows) or 1)
    totals = (round(total * scale, 1) for total in accumulate((r.points for r in rows), initial=0))
    steps = zip(rows, pairwise(totals), strict=True)
    return [replace(row, points=round(after - before, 1)) for row, (before, after) in steps]


def _costliest(report: Document, dimension: str) -> str:
    """Nothing, where some of what lowers the score is not listed."""
    if report["gate"]["known"] or any(
        each["dimension"] == dimension for each in report["gate"]["ignored"]
    ):
        return ""
    points: dict[str, float] = {}
    for each in report["findings"]:
        if each["charged"] and each["dimension"] == dimension:
            points[each["rule"]] = points.get(each["rule"], 0) + each["points"]
    return some_of(sorted(points, key=lambda rule: -points[rule]), _RULES_NAMED)


def worst_files(report: Document, most: int) -> list[tuple[str, float]]:
    files = report["files"]
    parts = Counter(file["path"] for file in files)

    def name(file: Document) -> str:
        if file["name"] not in (None, file["path"]):
            return f"{file['name']} in {file['path']}"
        within = f"the {file['language']} in " * (parts[file["path"]] > 1)
        return f"{within}{file['path']}"

    worst = (file for file in files[:most] if file["scores"]["overall"] < 100 and len(files) > 1)
    return [(name(file), file["scores"]["overall"]) for file in worst]
