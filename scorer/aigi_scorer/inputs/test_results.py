"""JUnit XML, in which nearly every test runner can write its results."""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_EXPECTED = "expected JUnit XML, such as `pytest --junitxml=FILE` writes"
_COLOUR = regex(r"(?:\x1b|#x1B|&#27;|&#x1[bB];|\ufffd)\[[\d;]*m")
# XML forbids these, and runners copy them from a test's output all the same.
_CONTROL = regex(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_SAYS_NOTHING = ("", "failed", "collection failure", "test failed")
_RAISED = regex(r"^E +(\w[\w.]*(?:Error|Exception)\b.*)", re.MULTILINE)
_PROGRESS = ("=== ", "--- ")


class Result(Struct, frozen=True):
    name: str
    group: str
    """Its class, module or file, as the runner has it."""
    suite: str
    file: str
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""
    """The first line of what the runner says of a failure."""
    trace: str = ""


class Results(Struct, frozen=True):
    files: tuple[str, ...]
    cases: tuple[Result, ...]
    digest: str
    """Runners write their timings, so no two runs have the same."""


def read_results(paths: Iterable[Path]) -> Results | None:
    """None if there are no paths."""
    texts = {path.as_posix(): read_text(path) for path in paths}
    cases = (case for name, text in texts.items() for case in _cases(_root(text, name)))
    digest = sha256(ascii(sorted(texts.values())).encode()).hexdigest()[:12]
    return Results(tuple(texts), tuple(cases), digest) if texts else None


def _root(text: str, name: str) -> Element:
    from pyexpat import ErrorString, ExpatError, ParserCreate
    from xml.etree.ElementTree import TreeBuilder

    def refuse_entity(*_: object) -> None:
        raise ScorerError(f"{name}: it declares an entity, which no test runner does")

    if not (start := _CONTROL.sub("", _COLOUR.sub("", text)).lstrip()).startswith("<"):
        raise ScorerError(f"{name}: {'not XML' if start else 'empty'}; {_EXPECTED}")
    tree, parser = TreeBuilder(), ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = lambda tag, given: tree.start(tag.rpartition(" ")[2], given)
    parser.EndElementHandler = lambda tag: tree.end(tag.rpartition(" ")[2])
    parser.CharacterDataHandler = tree.data
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(start, True)
    except ExpatError as error:
        cause = ErrorString(error.code)
        raise ScorerError(f"{name}: not valid XML at line {error.lineno}: {cause}") from None
    if (root := tree.close()).tag not in ("testsuites", "testsuite"):
        raise ScorerError(f"{name}: its root is <{root.tag}>; {_EXPECTED}")
    return root


def _cases(root: Element) -> list[Result]:
    cases = []
    for suite in (each for each in root.iter() if each.tag in ("testsuites", "testsuite")):
        cases += [_result(case, suite) for case in suite.findall("testcase")]
        if _fault_in(suite) is not None:
            cases.append(_result(suite, suite))
    return cases


def _fault_in(case: Element) -> Element | None:
    """`flakyFailure` and `rerunFailure` are earlier tries, and decide nothing."""
    return next((each for each in case if each.tag in ("failure", "error")), None)


def _result(case: Element, suite: Element) -> Result:
    names = (
        case.get("name", "").strip(),
        case.get("classname", "").strip(),
        suite.get("name", ""),
        case.get("file") or suite.get("file") or suite.get("filepath") or "",
    )
    skip = case.find("skipped")
    # node:test lists the failure of a test that is marked as still to do.
    if (fault := _fault_in(case)) is None or (skip is not None and skip.get("type") == "todo"):
        return Result(*names, "passed" if skip is None else "skipped")
    trace = "".join(fault.itertext())
    return Result(*names, "failed", _first_line(fault.get("message", ""), trace), trace)


def _first_line(message: str, trace: str) -> str:
    if message.strip().lower() in _SAYS_NOTHING and trace.strip():
        message = raised[-1] if (raised := _RAISED.findall(trace)) else trace
    lines = (line.strip() for line in message.splitlines())
    return next((line for line in lines if line and not line.startswith(_PROGRESS)), "")
