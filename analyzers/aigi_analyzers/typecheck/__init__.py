"""Type checking for the sources of a batch.

ty reads each program as written. Where it objects, it reads the program again without annotations,
and only what it finds there too is charged. So erasing a type can never raise a score.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from aigi_analyzers import model as m
from aigi_analyzers.engines import EngineError, Remark, ty
from aigi_analyzers.engines.process import Outcome
from aigi_analyzers.facts.code import Code
from aigi_analyzers.findings import placed
from aigi_analyzers.results import Finding
from aigi_analyzers.source import Source
from aigi_analyzers.typecheck.documents import Document
from aigi_analyzers.typecheck.evidence import fault_of
from aigi_analyzers.typecheck.verdicts import (
    ANNOTATION,
    BY_VERSION,
    CODES,
    UNBOUND,
    Verdict,
    is_about_built_ins,
    is_plain_misuse,
    verdict_on,
)

# Bounds on the work for one source, and for one line of it.
_MOST_REMARKS = _MOST_NODES = 200
Judged = dict[Remark, Verdict]
Checked = Iterator[tuple[Source, list[Finding] | EngineError]]


@contextmanager
def type_check(
    documents: Sequence[Document], codes: Mapping[Source, Code]
) -> Iterator[Callable[[], Checked]]:
    """Starts ty, and gives a function that waits for each source's findings."""
    texts = list(dict.fromkeys(each.as_written for each in documents))
    with ty.engine(CODES, ty.NEWEST).started(texts) as outcomes:
        yield lambda: _checked(documents, dict(zip(texts, outcomes(), strict=True)), codes)


def _checked(
    documents: Sequence[Document], first: Mapping[str, Outcome], codes: Mapping[Source, Code]
) -> Checked:
    failures: dict[Document, EngineError] = {}

    def judge(
        texts: Mapping[Document, str], by_text: Mapping[str, Outcome]
    ) -> dict[Document, Judged]:
        outcomes = {document: by_text[text] for document, text in texts.items()}
        failures.update((d, each) for d, each in outcomes.items() if isinstance(each, EngineError))
        return {d: _judged(each) for d, each in outcomes.items() if isinstance(each, list)}

    def run(texts: Mapping[Document, str], version: str) -> dict[Document, Judged]:
        distinct = list(dict.fromkeys(texts.values()))
        outcomes = ty.engine(CODES, version).check(distinct)
        return judge(texts, dict(zip(distinct, outcomes, strict=True)))

    as_written = judge({d: d.as_written for d in documents}, first)
    written = {d: each for d, each in as_written.items() if each}
    dated = (d for d, each in written.items() if any(v.rule in BY_VERSION for v in each.values()))
    for document, older in run({d: d.as_written for d in dated}, ty.OLDEST).items():
        also = {_key(each) for each in older}
        now = written[document].items()
        written[document] = {r: v for r, v in now if v.rule not in BY_VERSION or _key(r) in also}
    doubted = (d for d, each in written.items() if _may_be_charged(d, each))
    typed = {d: d.without_annotations for d in doubted if d.without_annotations != d.as_written}
    erased = run(typed, ty.NEWEST)
    for document, judged in written.items():
        try:
            if document not in failures:
                yield from _findings(document, judged, erased.get(document, judged), codes)
        except Exception as error:
            failures[document] = EngineError(f"the type check failed ({type(error).__name__})")
    yield from ((source, error) for each, error in failures.items() for source in each.parts)


def _judged(remarks: list[Remark]) -> Judged:
    return {each: verdict for each in remarks if (verdict := verdict_on(each))}


def _may_be_charged(document: Document, written: Judged) -> bool:
    """A bad argument for a declared type may be a fault of the body once the type is gone."""
    witnessed = {name for name, _ in document.witnessed}
    return any(
        _callee(remark) in witnessed or (verdict is not ANNOTATION and verdict is not UNBOUND)
        for remark, verdict in written.items()
    )


def _key(remark: Remark) -> tuple[int, str]:
    return remark.line, remark.code


def _findings(
    document: Document, written: Judged, erased: Judged, codes: Mapping[Source, Code]
) -> Iterator[tuple[Source, list[Finding]]]:
    twins = {_key(remark): remark for remark in written}
    by_source: dict[Source, list[tuple[Remark, Verdict, str]]] = defaultdict(list)

    def note(remark: Remark, verdict: Verdict, found_in: str) -> None:
        if place := document.place(remark.line):
            by_source[place[0]].append((replace(remark, line=place[1]), verdict, found_in))

    confirmed = set()
    for remark, verdict in erased.items():
        if verdict is not ANNOTATION and _key(remark) in twins:
            confirmed.add(_key(remark))
            note(remark, verdict, "both")
        elif verdict.errors and document.witnessed and is_about_built_ins(remark):
            note(remark, verdict, "erased")
    if document.as_written != document.without_annotations:
        for remark in (each for each in written if _key(each) not in confirmed):
            note(remark, written[remark], "written")
    witnessed = {name for name, _ in document.witnessed}
    for source, notes in by_source.items():
        yield source, list(_in_source(notes, witnessed, codes[source]))


def _in_source(
    notes: list[tuple[Remark, Verdict, str]], witnessed: set[str], code: Code
) -> Iterator[Finding]:
    on_line: dict[int, list[m.Node]] = defaultdict(list)
    for node in code.module.nodes[1:]:
        on_line[node.line].append(node)
    notes = [
        *{
            (_key(each[0]), bool(each[1].errors), each[2]): each
            for each in reversed(notes)
            if each[0].line in on_line
        }.values()
    ][::-1]
    # After a variable is given another type than it declares, ty goes on with the declared one.
    misled = {
        on_line[r.line][0].unit
        for r, v, _ in notes
        if r.code == "invalid-assignment" and v is ANNOTATION
    }
    gravest_first = sorted(notes, key=lambda note: (note[2] == "written", not note[1].errors))
    for remark, verdict, found_in in gravest_first[:_MOST_REMARKS]:
        # The type that a parameter was seen to take is no promise to the function's other callers.
        if found_in != "written" and _callee(remark) in witnessed:
            continue
        fault = fault_of(remark, verdict, on_line[remark.line][:_MOST_NODES], code)
        if fault is None or (found_in == "erased" and fault.node.unit.name not in witnessed):
            continue
        if found_in != "written":
            yield placed(verdict.rule, fault, "ty", code)
        elif fault.will_fail and is_plain_misuse(remark) and fault.node.unit not in misled:
            yield placed(ANNOTATION.rule, fault, "ty", code)
        else:
            doubt = replace(fault, severity="low", confidence="low", will_fail=False)
            yield placed(ANNOTATION.rule, doubt, "ty", code)


def _callee(remark: Remark) -> str:
    return remark.message.removeprefix("Argument to function `").partition("`")[0]
