"""From what ty says of a text, with and without its annotations, to findings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from aigi_analyzers.engines import Remark
from aigi_analyzers.findings import placed
from aigi_analyzers.ir import model as m
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.rule import Fault
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.source import Source
from aigi_analyzers.typecheck.documents import Document
from aigi_analyzers.typecheck.evidence import fault_of
from aigi_analyzers.typecheck.verdicts import (
    ANNOTATION,
    UNBOUND,
    Verdict,
    is_about_built_ins,
    is_plain_misuse,
)

# Bounds on the work for one source, and for one line of it.
_MOST_REMARKS = _MOST_NODES = 200
Judged = dict[Remark, Verdict]
_Reading = Literal["written", "erased", "both"]


class _Note(NamedTuple):
    remark: Remark
    verdict: Verdict
    found_in: _Reading


def may_be_charged(document: Document, written: Judged) -> bool:
    """A bad argument for a declared type may be a fault of the body once the type is gone."""
    witnessed = {name for name, _ in document.witnessed}
    return any(
        _callee(remark) in witnessed or (verdict is not ANNOTATION and verdict is not UNBOUND)
        for remark, verdict in written.items()
    )


def key_of(remark: Remark) -> tuple[int, str]:
    return remark.line, remark.code


def findings_of(
    document: Document, written: Judged, erased: Judged, codes: Mapping[Source, Code]
) -> Iterator[tuple[Source, list[Finding]]]:
    twins = {key_of(remark): remark for remark in written}
    by_source: dict[Source, list[_Note]] = defaultdict(list)

    def note(remark: Remark, verdict: Verdict, found_in: _Reading) -> None:
        if place := document.place(remark.line):
            by_source[place[0]].append(_Note(replace(remark, line=place[1]), verdict, found_in))

    confirmed = set()
    for remark, verdict in erased.items():
        if verdict is not ANNOTATION and key_of(remark) in twins:
            confirmed.add(key_of(remark))
            note(remark, verdict, "both")
        elif verdict.errors and document.witnessed and is_about_built_ins(remark):
            note(remark, verdict, "erased")
    if document.as_written != document.without_annotations:
        for remark in (each for each in written if key_of(each) not in confirmed):
            note(remark, written[remark], "written")
    witnessed = {name for name, _ in document.witnessed}
    for source, notes in by_source.items():
        yield source, list(_in_source(notes, witnessed, codes[source]))


def _in_source(notes: list[_Note], witnessed: set[str], code: Code) -> Iterator[Finding]:
    on_line: dict[int, list[m.Node]] = defaultdict(list)
    for node in code.module.nodes[1:]:
        on_line[node.line].append(node)
    notes = _distinct([each for each in notes if each.remark.line in on_line])
    # After a variable is given another type than it declares, ty goes on with the declared one.
    misled = {
        on_line[remark.line][0].unit
        for remark, verdict, _ in notes
        if remark.code == "invalid-assignment" and verdict is ANNOTATION
    }
    notes.sort(key=lambda note: (note.found_in == "written", not note.verdict.errors))
    for note in notes[:_MOST_REMARKS]:
        # The type that a parameter was seen to take is no promise to the function's other callers.
        if note.found_in != "written" and _callee(note.remark) in witnessed:
            continue
        fault = fault_of(note.remark, note.verdict, on_line[note.remark.line][:_MOST_NODES], code)
        if fault and (note.found_in != "erased" or fault.node.unit.name in witnessed):
            yield _finding(note, fault, code, is_misled=fault.node.unit in misled)


def _distinct(notes: list[_Note]) -> list[_Note]:
    """The first of each kind on a line, in the place of the last."""
    kinds = {(key_of(n.remark), bool(n.verdict.errors), n.found_in): n for n in reversed(notes)}
    return list(reversed(kinds.values()))


def _finding(note: _Note, fault: Fault, code: Code, *, is_misled: bool) -> Finding:
    if note.found_in != "written":
        return placed(note.verdict.rule, fault, "ty", code)
    if is_misled or not (fault.will_fail and is_plain_misuse(note.remark)):
        fault = replace(fault, severity="low", confidence="low", will_fail=False)
    return placed(ANNOTATION.rule, fault, "ty", code)


def _callee(remark: Remark) -> str:
    return remark.message.removeprefix("Argument to function `").partition("`")[0]
