"""From what ty says of a text, with and without its annotations, to findings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.findings import placed
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.rule import Fault
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.source import Source
from aigi_analyzers.typecheck.documents import Document
from aigi_analyzers.typecheck.evidence import fault_of, nodes_by_line
from aigi_analyzers.typecheck.verdicts import (
    ANNOTATION,
    BY_VERSION,
    UNBOUND,
    Verdict,
    is_about_built_ins,
    is_plain_misuse,
)

# A bound on the work for one source.
_MOST_DIAGNOSTICS = 200
_UNCHARGED = (ANNOTATION, UNBOUND)
Judged = dict[Diagnostic, Verdict]
_Reading = Literal["written", "erased", "both"]


class _Candidate(NamedTuple):
    diagnostic: Diagnostic
    verdict: Verdict
    found_in: _Reading


def may_be_dated(document: Document, written: Judged, codes: Mapping[Source, Code]) -> bool:
    return any(
        verdict.rule in BY_VERSION and _may_stand(document, diagnostic, verdict, codes)
        for diagnostic, verdict in written.items()
    )


def may_be_charged(document: Document, written: Judged, codes: Mapping[Source, Code]) -> bool:
    """A bad argument for a declared type may be a fault of the body once the type is gone."""
    witnessed = {name for name, _ in document.witnessed}
    return any(
        _callee(diagnostic) in witnessed
        or (verdict not in _UNCHARGED and _may_stand(document, diagnostic, verdict, codes))
        for diagnostic, verdict in written.items()
    )


def _may_stand(
    document: Document, diagnostic: Diagnostic, verdict: Verdict, codes: Mapping[Source, Code]
) -> bool:
    """What the tree excuses is not worth another run, unless that run has other types to try."""
    if document.witnessed or not (place := document.place(diagnostic.line)):
        return True
    code, line = codes[place[0]], place[1]
    on_line = code.fact(nodes_by_line).get(line)
    return bool(on_line and fault_of(replace(diagnostic, line=line), verdict, on_line, code))


def key_of(diagnostic: Diagnostic) -> tuple[int, str]:
    return diagnostic.line, diagnostic.code


def findings_of(
    document: Document, written: Judged, erased: Judged, codes: Mapping[Source, Code]
) -> list[tuple[Source, list[Finding]]]:
    twins = {key_of(diagnostic): diagnostic for diagnostic in written}
    by_source: dict[Source, list[_Candidate]] = defaultdict(list)

    def add(diagnostic: Diagnostic, verdict: Verdict, found_in: _Reading) -> None:
        if place := document.place(diagnostic.line):
            by_source[place[0]].append(
                _Candidate(replace(diagnostic, line=place[1]), verdict, found_in)
            )

    confirmed = set()
    for diagnostic, verdict in erased.items():
        if verdict is not ANNOTATION and key_of(diagnostic) in twins:
            confirmed.add(key_of(diagnostic))
            add(diagnostic, verdict, "both")
        elif verdict.errors and document.witnessed and is_about_built_ins(diagnostic):
            add(diagnostic, verdict, "erased")
    if document.as_written != document.without_annotations:
        for diagnostic in (each for each in written if key_of(each) not in confirmed):
            add(diagnostic, written[diagnostic], "written")
    witnessed = {name for name, _ in document.witnessed}
    return [(s, list(_in_source(each, witnessed, codes[s]))) for s, each in by_source.items()]


def _in_source(candidates: list[_Candidate], witnessed: set[str], code: Code) -> Iterator[Finding]:
    on_line = code.fact(nodes_by_line)
    candidates = _distinct([each for each in candidates if each.diagnostic.line in on_line])
    # After a variable is given another type than it declares, ty goes on with the declared one.
    misled = {
        on_line[diagnostic.line][0].unit
        for diagnostic, verdict, _ in candidates
        if diagnostic.code == "invalid-assignment" and verdict is ANNOTATION
    }
    candidates.sort(
        key=lambda candidate: (candidate.found_in == "written", not candidate.verdict.errors)
    )
    for candidate in candidates[:_MOST_DIAGNOSTICS]:
        # The type that a parameter was seen to take is no promise to the function's other callers.
        if candidate.found_in != "written" and _callee(candidate.diagnostic) in witnessed:
            continue
        diagnostic, verdict, _ = candidate
        fault = fault_of(diagnostic, verdict, on_line[diagnostic.line], code)
        if fault and (candidate.found_in != "erased" or fault.node.unit.name in witnessed):
            yield _finding(candidate, fault, code, is_misled=fault.node.unit in misled)


def _distinct(candidates: list[_Candidate]) -> list[_Candidate]:
    """The first of each kind on a line, in the place of the last."""
    kinds = {
        (key_of(n.diagnostic), bool(n.verdict.errors), n.found_in): n for n in reversed(candidates)
    }
    return list(reversed(kinds.values()))


def _finding(candidate: _Candidate, fault: Fault, code: Code, *, is_misled: bool) -> Finding:
    if candidate.found_in != "written":
        return placed(candidate.verdict.rule, fault, "ty", code)
    if is_misled or not (fault.will_fail and is_plain_misuse(candidate.diagnostic)):
        fault = replace(fault, severity="low", confidence="low", will_fail=False)
    return placed(ANNOTATION.rule, fault, "ty", code)


def _callee(diagnostic: Diagnostic) -> str:
    return diagnostic.message.removeprefix("Argument to function `").partition("`")[0]
