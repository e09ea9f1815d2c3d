"""What each remark of TypeScript's compiler is worth.

A type error is charged. It blocks only if the line would fail when it runs, since most tools strip
types unread. Without the project's settings and packages, only remarks about its own types count.
"""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from msgspec import Struct

from aigi_analyzers.engines.typescript import CheckedFile, Program, Remark
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.javascript.ambient import AMBIENT_NAMES, AUTO_IMPORTERS, RUNNER_NAMES
from aigi_analyzers.linking import Acceptance
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.unverified_syntax import UNVERIFIED_SYNTAX
from aigi_analyzers.scales import TYPESCRIPT, Confidence, Severity


class _Verdict(Struct, frozen=True):
    rule: str
    severity: Severity
    confidence: Confidence = "high"
    needs_no_types: bool = False
    fails: bool = False


# A mismatch costs what the `any` that would hide it costs.
_MISMATCH = _Verdict("type-error", "low")
_SILENCED = _Verdict("unchecked-type", "low", "medium")
_UNAWAITED = _Verdict("missing-await", "medium")
_UNDEFINED = _Verdict("undefined-name", "medium")
_OF_SETTINGS = _Verdict("type-error", "low", "low")
_CODES = {
    _UNDEFINED: "1361 1362 2304 2552 2662 2663 2693 18004",
    _Verdict("unknown-attribute", "medium"): "2339 2551 2576",
    _Verdict("missing-export", "medium"): "2305 2614 2724",
    _Verdict("wrong-arguments", "medium"): "2554 2555 2575",
    _Verdict("type-error", "medium"): "2348 2349 2351 2488",
    _Verdict("broken-override", "low"): "2416 2420 2515 2654",
    _Verdict("null-dereference", "low"): "2531 2532 2533 2721 2722 2723 18047 18048 18049",
    _Verdict("missing-return", "low"): "2355 2366 7030",
    _Verdict("constant-condition", "medium"): "2367 2774 2839 2845 2872 2873",
    _Verdict("unbound-name", "low"): "2454",
    _Verdict("unbound-name", "medium", needs_no_types=True): "2448 2449 2450",
    _Verdict("duplicate-key", "medium", needs_no_types=True): "1117",
    _Verdict("assignment-to-constant", "high", needs_no_types=True, fails=True): "2588",
    # `await` outside an async function; `this` before `super()`, or no `super()` at all.
    _Verdict("will-not-compile", "high", needs_no_types=True, fails=True): "1103 1308 2377 17009",
    _UNAWAITED: "2801",
    # These enforce a project's taste, and our own rules charge what matters of them.
    _Verdict("unused-value", "low", "low"): "6133 6138 6192 6196 6198 6199 6205",
    _Verdict("unreachable-code", "low", "low"): "7027",
    _Verdict("unchecked-type", "low", "low"): """2683 7005 7006 7008 7009 7010 7011 7015 7016 7017
        7018 7019 7022 7023 7024 7026 7031 7034 7051 7052 7053""",
    # The code may well run: its settings lack a library, some types or a flag.
    _OF_SETTINGS: """1205 1259 1294 1323 1343 1378 1484 1501 2503 2550 2580 2581 2582 2583 2584
        2585 2591 2592 2593 2686 2737 2802 2867 2868 2874 2875 4111 4114 5097 7029 17004""",
}
_VERDICTS = {int(code): verdict for verdict, codes in _CODES.items() for code in codes.split()}
# Whether an import leads anywhere is for the linker to say, with or without this compiler.
_OF_IMPORTS = frozenset({1192, 2306, 2307, 2459, 2460, 2613, 2732, 2792, 2834, 2835, 2882, 6142})
_UNRESOLVED = frozenset({2307, 2792, 2834, 2835, 2882, 6142})
# How the compiler would put each fault that the linker finds too.
_OBJECTIONS = {
    "wrong-arguments": (2554, 2555, 2575, 2769),
    "missing-export": (2305, 2339, 2551, 2614, 2724),
    "unknown-attribute": (2339, 2550, 2551, 2576, 2349, 6234),
}
# Typed arrays became generic in 5.7 and strict in 5.9, which older declarations do not expect.
_OF_NEWER_LIBRARY = re.compile(r"ArrayBufferLike|SharedArrayBuffer|'Buffer'")
_LIBRARY_CHANGED = 5.9


def with_remarks(
    own: Sequence[Finding],
    checked: CheckedFile,
    program: Program,
    text: str,
    units: Sequence[UnitFacts],
) -> tuple[Finding, ...]:
    """A file's findings, less those that the compiler disproves, and with those that it makes."""
    verified = [each for each in own if each.rule != UNVERIFIED_SYNTAX.name]
    if error := checked.syntax_error:
        # What a project leaves out of its build may be a template, or broken for a test.
        is_left_out = program.config is not None and not program.is_included
        if is_left_out or any(each.rule == SYNTAX_ERROR.name for each in own):
            return tuple(own)
        rule, severity = SYNTAX_ERROR.name, SYNTAX_ERROR.severity
        found = Finding(rule, error.line, error.message, severity, "high", True, engine=TYPESCRIPT)
        return found, *verified
    if not units:
        # Sound as its syntax is, no rule has seen the code.
        return tuple(_unverified(e) if e.rule == SYNTAX_ERROR.name else e for e in own)
    unknown = {each.name for each in checked.remarks}
    standing = (e for e in verified if e.rule != _UNDEFINED.rule or e.subject in unknown)
    return *standing, *_findings(checked, program, text.split("\n"), units)


def acceptance_of(checked: CheckedFile) -> Acceptance:
    """Those of the linker's claims that the compiler would have made too, were they true."""
    codes = {each.code for each in checked.remarks}
    is_judged = not checked.syntax_error and codes.isdisjoint(_OF_IMPORTS - _UNRESOLVED)
    rules = (rule for rule, own in _OBJECTIONS.items() if is_judged and codes.isdisjoint(own))
    unresolved = (each.name for each in checked.remarks if each.code in _UNRESOLVED)
    return Acceptance(frozenset(rules), frozenset(unresolved))


def _unverified(refusal: Finding) -> Finding:
    message = f"valid, and could not be parsed from here: {refusal.message}"
    return Finding(UNVERIFIED_SYNTAX.name, refusal.line, message, UNVERIFIED_SYNTAX.severity)


def _findings(
    checked: CheckedFile, program: Program, lines: Sequence[str], units: Sequence[UnitFacts]
) -> Iterator[Finding]:
    innermost = {
        line: number
        for number, unit in enumerate(units if checked.remarks else ())
        for line in range(unit.line, unit.end_line + 1)
    }
    for remark in checked.remarks:
        if (verdict := _verdict_on(remark, checked, program)) is None:
            continue
        code = "".join("".join(lines[remark.line - 1 : remark.line]).split())
        number = f" (TS{remark.code})" if remark.code else ""
        yield Finding(
            verdict.rule,
            remark.line,
            ("silenced: " if remark.is_silenced else "") + remark.message + number,
            verdict.severity,
            verdict.confidence,
            verdict.fails,
            unit=innermost.get(remark.line, 0),
            # The tree is gone by now, so a line stands in for its statement.
            site=-remark.line,
            shape=crc32(code.encode("utf-8", "replace")),
            subject=remark.name if verdict.rule == _UNDEFINED.rule else "",
            engine=TYPESCRIPT,
            # It fails the project's own build.
            is_evident=program.is_complete and not remark.is_silenced,
        )


def _verdict_on(remark: Remark, checked: CheckedFile, program: Program) -> _Verdict | None:
    verdict = _UNAWAITED if remark.is_unawaited else _VERDICTS.get(remark.code, _MISMATCH)
    is_founded = program.is_complete or remark.is_own or verdict.needs_no_types
    if not is_founded or _is_beside_the_point(remark, program):
        return None
    is_supplied = verdict is _UNDEFINED and _may_be_supplied(remark.name, checked, program)
    if is_supplied or _may_follow_from_a_gap(remark, verdict, program):
        return _OF_SETTINGS if program.is_complete else None
    # No comment can silence a promise that the compiler does not object to.
    if remark.is_silenced and remark.code:
        return _SILENCED if program.is_complete and verdict.confidence != "low" else None
    return _Verdict(verdict.rule, "high", fails=True) if remark.fails else verdict


def _is_beside_the_point(remark: Remark, program: Program) -> bool:
    if remark.is_import or remark.code in _OF_IMPORTS:
        return True
    return program.release < _LIBRARY_CHANGED and bool(_OF_NEWER_LIBRARY.search(remark.message))


def _may_follow_from_a_gap(remark: Remark, verdict: _Verdict, program: Program) -> bool:
    stands_alone = remark.is_own or verdict.needs_no_types or verdict in (_UNDEFINED, _UNAWAITED)
    is_charged = verdict.confidence != "low"
    return remark.is_doubtful or (program.lacks_generated and is_charged and not stands_alone)


def _may_be_supplied(name: str, checked: CheckedFile, program: Program) -> bool:
    known = knowledge_of("typescript").naming.builtins or frozenset()
    imports_for_it = program.is_broken or not AUTO_IMPORTERS.isdisjoint(checked.dependencies)
    is_of_runner = name in RUNNER_NAMES and not program.is_complete
    return imports_for_it or is_of_runner or name in known or name in AMBIENT_NAMES
