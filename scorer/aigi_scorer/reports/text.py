"""The report of `check`, for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence

from aigi_scorer._printing import counted
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.gate import is_gated
from aigi_scorer.reports.lines import as_text, finding_line, scores_line, some_of

_FINDINGS_SHOWN = 20
_FILES_SHOWN = 5


def text_report(report: Document, failures: Sequence[str], fail_on: str, *, in_full: bool) -> str:
    sections = (
        _findings(report["findings"], fail_on, in_full),
        _worst_files(report["files"]),
        _summary(report, failures),
    )
    return "\n".join(filter(None, map(as_text, sections)))


def _findings(findings: list[Document], fail_on: str, in_full: bool) -> Iterator[str]:
    costliest = [each for each in findings if each["charged"]][:_FINDINGS_SHOWN]
    shown = [each for each in findings if in_full or each in costliest or is_gated(each, fail_on)]
    for finding in shown:
        yield finding_line(finding)
        yield f"    Fix: {finding['fix']}"
    if len(shown) < len(findings):
        yield f"{counted(len(findings) - len(shown), 'lesser finding')} not shown: add --all."


def _worst_files(files: list[Document]) -> Iterator[str]:
    worst = [file for file in files[:_FILES_SHOWN] if file["scores"]["overall"] < 100]
    if len(files) > 1 and worst:
        yield "Worst files:"
        for file in worst:
            within = f"{file['name']} in " if file["name"] else ""
            yield f"  {file['scores']['overall']:5.1f}  {within}{file['path']}"


def _summary(report: Document, failures: Sequence[str]) -> Iterator[str]:
    sources, scores = report["sources"], report["aggregate_scores"]
    unread = [each for each in report["findings"] if each["rule"] == "not-analysed"]
    skipped = Counter(each["skipped"] for each in sources if each["skipped"])
    for reason, count in (skipped - Counter(each["message"] for each in unread)).most_common(5):
        yield f"Skipped {count}: {reason}"
    if scores["overall"] is None:
        yield f"Nothing to score: {report['unmeasured']['overall']}."
    else:
        found = report["technologies"]
        names = ", ".join(each["name"] for each in found["languages"] + found["frameworks"])
        yield f"Scored {counted(len(sources) - skipped.total(), 'source')} ({names})"
        yield scores_line(scores, {})
    if unread:
        yield f"Incomplete: {some_of([each['path'] for each in unread])} could not be analysed."
    if failures:
        yield f"Gate failed: {'; '.join(failures)}."
    elif report["status"] == "scored":
        yield "Gate passed."
