"""A correlation, for people."""

from aigi_scorer._printing import printable
from aigi_scorer.correlation.report import CorrelatedTechnology, Correlation


def summarise(result: Correlation) -> str:
    """Each group's technologies, best supported first, then what needs a look."""
    sections: dict[str, list[str]] = {group: [] for group in result.groups}
    for item in sorted(result.technologies, key=lambda item: -item.score):
        for group in item.groups:
            sections.setdefault(group, []).extend(_entry(item))
    lines = [f"Technologies of {result.company}"] if result.company else []
    if not result.technologies:
        lines.append("No technologies were given")
    findings = {
        "Conflicts": [
            f"{'resolved' if case.resolved else 'REVIEW'}: {case.subject}: {case.context}"
            for case in result.conflicts
        ],
        "Low confidence": [
            f"{item.name}: {item.doubt}. {item.recommendation}." for item in result.low_confidence
        ],
        "Problems in the input": list(result.problems),
    }
    for title, items in (*sections.items(), *findings.items()):
        if items:
            lines += [f"{title}:", *(f"  {item}" for item in items)]
    return "".join(printable(line) + "\n" for line in lines)


def _entry(item: CorrelatedTechnology) -> list[str]:
    name = " ".join(filter(None, (item.name, item.technology.version)))
    return [f"{name}: {item.level}, {round(item.score, 2):g}", f"  {item.reasoning}"]
