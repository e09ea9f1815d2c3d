"""The report of `check` as a page."""

from collections.abc import Iterator

from aigi_scorer._printing import counted, some_of
from aigi_scorer.gating.sorting import Gated
from aigi_scorer.reports.accepting import way_out
from aigi_scorer.reports.check_document import unanalysed, weak_files
from aigi_scorer.reports.document import Document, findings_of, redacted
from aigi_scorer.reports.formats import View
from aigi_scorer.reports.html import page
from aigi_scorer.reports.html.listings import Listings
from aigi_scorer.reports.html.subject import subject_of, verdict
from aigi_scorer.reports.lines import results_lines
from aigi_scorer.reports.summary import is_of_a_change, notes, stopping_findings


def render(view: View) -> str:
    report, gated, listings = view.report, view.gated, Listings()
    findings = list(_findings(view))
    # The page has the evidence in a table.
    told = (*results_lines(report), *(f"{each['name']} not checked" for each in report["evidence"]))
    subject = subject_of(gated.card, report, findings, listings) | {
        "name": view.title,
        "verdict": _verdict(report, gated, sum(e.get("group") == "old" for e in findings)),
        "notes": [note for note in notes(report) if not note.startswith(told)],
        "of_a_change": is_of_a_change(report),
    }
    return page("check", view.title, [subject], listings)


def _findings(view: View) -> Iterator[Document]:
    """The old and the ignored ones too, since they still cost points."""
    report, gated = view.report, view.gated
    stopping = set(map(id, stopping_findings(report)))
    for each in report["findings"]:
        stops = id(each) in stopping
        yield each | {"stops": stops, "way_out": stops and way_out(each, view.excerpts)}
    listed = set(gated.listed)
    old = findings_of(gated.card, (each for each in gated.fingerprints if each not in listed))
    for each in redacted({"findings": old}, gated.card)["findings"]:
        yield each | {"group": "old" if each["charged"] else "uncharged", "is_old": True}
    for each in report["gate"]["ignored"]:
        yield each | {"group": "ignored", "excuse": each["reason"] or each["marker"]}


def _verdict(report: Document, gated: Gated, old: int) -> Document:
    gate = report["gate"]
    details = [f"{failure[0].upper()}{failure[1:]}." for failure in gate["failures"]]
    if unread := [each["path"] for each in unanalysed(report)]:
        details.append(f"{some_of(unread)} could not be analysed.")
    if is_of_a_change(report):
        new = counted(sum(each["charged"] for each in report["findings"]), "new finding")
        since = f" since {gate['since'][:10]}" if gate["since"] else ""
        details.append(f"{new}{since}, and {old} from before.")
    if gate["failures"]:
        return verdict("poor", "Gate failed", details, _weak(report, gated))
    if unread:
        return verdict("poor", "Incomplete", details)
    if report["status"] == "nothing_to_score":
        return verdict("none", "Nothing was analysed", details)
    return verdict("good", "Gate passed", details)


def _weak(report: Document, gated: Gated) -> Iterator[Document]:
    for file in weak_files(report, gated.gate):
        message = f"This file scores {file['scores']['overall']}, under {gated.gate.fail_under:g}"
        name = file["name"] or file["path"]
        yield {"kind": "fail-under", "message": message, "place": {"file": name}}
