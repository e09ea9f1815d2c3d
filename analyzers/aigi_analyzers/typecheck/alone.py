"""Type checking for the sources of a batch.

ty reads each program as written. Where an objection may stand, it reads the program again without
annotations, and only what it finds there too is charged. So erasing a type can never raise a score.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from aigi_analyzers.engines import EngineError, ty
from aigi_analyzers.engines.process import Outcome
from aigi_analyzers.results import Finding
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.source import Source
from aigi_analyzers.typecheck.charging import (
    Judged,
    findings_of,
    key_of,
    may_be_charged,
    may_be_dated,
)
from aigi_analyzers.typecheck.documents import Document
from aigi_analyzers.typecheck.verdicts import BY_VERSION, CODES, verdict_on

_T = TypeVar("_T")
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
    runs = _Runs()
    as_written = runs.judge({each: each.as_written for each in documents}, first)
    written = {document: judged for document, judged in as_written.items() if judged}
    dated = [d for d in written if runs.attempt(may_be_dated, d, written[d], codes)]
    for document, older in runs.run({d: d.as_written for d in dated}, ty.OLDEST).items():
        written[document] = _on_every_version(written[document], older)
    doubted = (d for d in written if runs.attempt(may_be_charged, d, written[d], codes))
    typed = {d: d.without_annotations for d in doubted if d.without_annotations != d.as_written}
    erased = runs.run(typed, ty.NEWEST)
    for d, judged in written.items():
        yield from runs.attempt(findings_of, d, judged, erased.get(d, judged), codes) or ()
    yield from ((source, error) for each, error in runs.failures.items() for source in each.parts)


class _Runs:
    """A document that fails in one step is left out of the later ones, and noted."""

    def __init__(self) -> None:
        self.failures: dict[Document, EngineError] = {}

    def attempt(self, step: Callable[..., _T], document: Document, *given: object) -> _T | None:
        try:
            return None if document in self.failures else step(document, *given)
        except Exception as error:
            self.failures[document] = EngineError(f"the type check failed ({type(error).__name__})")
            return None

    def run(self, texts: Mapping[Document, str], version: str) -> dict[Document, Judged]:
        distinct = list(dict.fromkeys(texts.values()))
        outcomes = ty.engine(CODES, version).check(distinct)
        return self.judge(texts, dict(zip(distinct, outcomes, strict=True)))

    def judge(
        self, texts: Mapping[Document, str], by_text: Mapping[str, Outcome]
    ) -> dict[Document, Judged]:
        judged = {}
        for document, text in texts.items():
            if isinstance(outcome := by_text[text], EngineError):
                self.failures[document] = outcome
            else:
                judged[document] = {r: verdict for r in outcome if (verdict := verdict_on(r))}
        return judged


def _on_every_version(newest: Judged, oldest: Judged) -> Judged:
    """What only the newest Python lacks is no fault."""
    also = set(map(key_of, oldest))
    return {r: v for r, v in newest.items() if v.rule not in BY_VERSION or key_of(r) in also}
