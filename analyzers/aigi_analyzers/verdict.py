"""Whether a source's syntax is valid, broken or unverified, or it could not be analysed."""

from msgspec.structs import replace

from aigi_analyzers.damage import undamaged
from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages.parsed import Parsed, ParseFault
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.rules import rule_for
from aigi_analyzers.rules.correctness.not_analysed import NOT_ANALYSED
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.unverified_syntax import UNVERIFIED_SYNTAX
from aigi_analyzers.scales import Confidence
from aigi_analyzers.source import Source

# Faults of position, which only show that an excerpt was cut from something larger.
_OUT_OF_PLACE = regex(r"outside|not properly in|module level|binding|beginning of the file")
_SLIGHT_SHARE = 0.1


def failure(reason: str) -> FileFacts:
    finding = Finding(NOT_ANALYSED.name, 1, reason, NOT_ANALYSED.severity)
    return FileFacts(failure=reason, findings=(finding,))


def syntax_fault(source: Source, tree: Parsed, diagnostics: list[Diagnostic]) -> ParseFault | None:
    """Where ruff runs it has the last word, since it is the same on every interpreter."""
    if source.truncated:
        return ParseFault(source.text.rstrip().count("\n") + 1, "the code is cut off", certain=True)
    if "ruff" not in knowledge_of(source.language).engines:
        return tree.fault
    is_excerpt = source.context is not None or source.form != "whole"
    for diagnostic in diagnostics:
        if rule_for(diagnostic.code) is SYNTAX_ERROR and not (
            is_excerpt and _OUT_OF_PLACE.search(diagnostic.message)
        ):
            return ParseFault(diagnostic.line, diagnostic.message, certain=True)
    return tree.fault and replace(tree.fault, certain=False)


def with_verdict(facts: FileFacts, source: Source, fault: ParseFault | None) -> FileFacts:
    facts = replace(facts, is_empty=facts.is_empty and not fault)
    if fault is None:
        return replace(facts, syntax_valid=True)
    is_certain = fault.certain and source.form != "edit" and not source.may_be_rewritten
    if source.truncated or is_certain:
        is_whole = source.form == "whole" or source.truncated
        severity = SYNTAX_ERROR.severity if is_whole else "high"
        finding = Finding(
            SYNTAX_ERROR.name, fault.line, fault.message, severity, will_fail=is_whole
        )
        return replace(facts, syntax_valid=False, findings=(finding, *facts.findings))
    return _unverified(facts, source, fault)


def _unverified(facts: FileFacts, source: Source, fault: ParseFault) -> FileFacts:
    damage = fault.damage
    facts = replace(facts, misread=damage.lines)
    # A name that stands on a misread line may have been defined there.
    kept = [
        each
        for each in undamaged(facts.findings, facts)
        if not (each.rule == "undefined-name" and each.subject in damage.words)
    ]
    # A saved file has mostly met its compiler, so a stumble that can hide little is ours.
    is_slight = source.context is None and 0 < damage.share <= _SLIGHT_SHARE
    doubt: Confidence = "medium" if source.may_be_rewritten else "high"
    finding = Finding(
        UNVERIFIED_SYNTAX.name,
        fault.line,
        f"could not be parsed from here: {fault.message}",
        UNVERIFIED_SYNTAX.severity,
        "low" if is_slight and len(kept) == len(facts.findings) else doubt,
    )
    return replace(facts, findings=(finding, *kept))
