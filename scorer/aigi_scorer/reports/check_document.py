"""The report of `check`: the common one, with the gate's verdict."""

from aigi_scorer._printing import counted, some_of
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.ignores import Ignore
from aigi_scorer.gating.sorting import Gated
from aigi_scorer.reports.document import Document, in_order, redacted, report_of
from aigi_scorer.scoring.causes import by_cause
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.listing import listed


def check_document(
    result: Gated, settings_changed: bool = False, *, in_detail: bool = True
) -> Document:
    card, gate = result.card, result.gate
    rows = in_order(listed(result.listed), card)
    for finding, places in rows:
        if earlier := result.earlier.get(places[0]):
            finding["message"] += f", and {earlier}"
    report = report_of(card, [finding for finding, _ in rows], in_detail=in_detail)
    failures = _failures(result, report)
    ignores = result.ignored.charges
    ignored = [
        finding | {"marker": ignores[charge].marker, "reason": ignores[charge].reason}
        for finding, (charge,) in in_order(([each] for each in ignores), card)
    ]
    verdict = {
        "passed": not failures and not is_incomplete(report),
        "failures": failures,
        "failing": [
            number
            for number, (_, places) in enumerate(rows)
            if not result.failing.isdisjoint(places)
        ],
        "since": gate.pasts[0].commit if gate.pasts else None,
        "settings_changed": settings_changed,
        "known": result.known,
        "skipped": [
            {"path": entry.snippet.path, "reason": entry.skipped}
            for entry in card.entries
            if _is_passed_over(entry) and gate.is_touched(card.from_root(entry.snippet.path))
        ],
        "ignored": [each for each in ignored if _is_judged(each, result)],
        "stale_ignores": [
            row for each in result.ignored.stale if _is_judged(row := _stale(each, result), result)
        ],
    }
    return report | {"gate": redacted(verdict, card)}


def is_incomplete(report: Document) -> bool:
    return bool(unanalysed(report))


def unanalysed(report: Document) -> list[Document]:
    return [each for each in report["findings"] if each["rule"] == "not-analysed"]


def failing(report: Document) -> list[Document]:
    return [report["findings"][number] for number in report["gate"]["failing"]]


def exit_code(report: Document) -> int:
    return 2 if is_incomplete(report) else int(not report["gate"]["passed"])


def _failures(result: Gated, report: Document) -> list[str]:
    gate, failures = result.gate, []
    new = "new " * _spares_old_code(gate)
    over = sum(
        bool(result.fingerprints[each].cyclomatic) and gate.limits_complexity
        for each in result.failing
    )
    if severe := len(by_cause(result.failing)) - over:
        kind = {"high": "blocking ", "critical": "critical "}.get(gate.fail_on, "")
        least = "" if kind else f" of {gate.fail_on} severity or above"
        failures.append(counted(severe, f"{new}{kind}finding") + least)
    if over:
        failures.append(f"{counted(over, 'function')} over complexity_max")
    return failures + _under_the_mark(report, gate)


def _under_the_mark(report: Document, gate: Gate) -> list[str]:
    overall, least = report["aggregate_scores"]["overall"], gate.fail_under
    if least is None or overall is None:
        return [] if least is None else [f"nothing was scored, so nothing reaches {least:g}"]
    if _is_under_as_a_whole(report, gate):
        return [f"overall {overall} is under {least:g}"]
    weak = [file["path"] for file in weak_files(report, gate)]
    return [f"{counted(len(weak), 'file')} under {least:g} ({some_of(weak)})"] if weak else []


def weak_files(report: Document, gate: Gate) -> list[Document]:
    """Those that fail where the total does not, which would let good files carry a bad one."""
    if _is_under_as_a_whole(report, gate):
        return []
    weak = [file for file in report["files"] if file["scores"]["overall"] < (gate.fail_under or 0)]
    touched = {place["path"] for finding in report["findings"] for place in finding["places"]}
    return [file for file in weak if file["path"] in touched or not _spares_old_code(gate)]


def _is_under_as_a_whole(report: Document, gate: Gate) -> bool:
    overall: float = report["aggregate_scores"]["overall"] or 0
    return overall < (gate.fail_under or 0) and not _spares_old_code(gate)


def _spares_old_code(gate: Gate) -> bool:
    return bool((gate.pasts and not gate.in_full) or gate.baseline)


def _is_passed_over(entry: Entry) -> bool:
    is_program = entry.is_unsupported and entry.is_program and not entry.snippet.is_block
    return entry.snippet.is_left_out or is_program


def _is_judged(row: Document, result: Gated) -> bool:
    return result.gate.named is None or result.card.from_root(row["path"]) in result.gate.named


def _stale(ignore: Ignore, result: Gated) -> Document:
    path, line = result.card.program.entries[ignore.source].place(ignore.line)
    return {"path": path, "line": line, "message": ignore.fault or "this ignore excuses no finding"}
