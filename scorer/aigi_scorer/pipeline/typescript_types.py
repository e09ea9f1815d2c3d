"""The check of a project's TypeScript by the language's own compiler."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout, Evidence
from aigi_analyzers.engines import EngineError
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.unverified_syntax import UNVERIFIED_SYNTAX
from aigi_scorer._printing import counted
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.project_facts import ProjectFacts

if TYPE_CHECKING:
    from aigi_analyzers.engines.typescript import Report

_NAME = "TypeScript types"
_SUFFIXES = (".ts", ".tsx", ".mts", ".cts")


def typescript_types(
    facts: ProjectFacts, entries: Sequence[Entry], analyser: Analyser
) -> ProjectFacts:
    if facts.checkout is None or not any(_whole_files(entries, facts, facts.checkout)):
        return facts
    from aigi_analyzers.engines.typescript import find_deno
    from aigi_analyzers.engines.typescript.files import Files
    from aigi_analyzers.typescript_findings import acceptance_of, with_remarks
    from aigi_scorer.cache.typescript import report_on

    files = Files(facts.checkout)
    try:
        if (deno := find_deno()) is None:
            raise EngineError("install the typescript extra")
        named = _whole_files(entries, facts, facts.checkout)
        by_path = {files.path_of(name): entry for name, entry in named}
        texts = {path: entry.snippet.text for path, entry in by_path.items()}
        report = report_on(texts, deno, files, analyser.cache)
    except EngineError as error:
        return replace(facts, evidence=(*facts.evidence, Evidence(_NAME, False, str(error))))
    findings, syntax = dict(facts.findings), dict(facts.syntax)
    accepted = {}
    for program in report.programs:
        for path, checked in program.files.items():
            entry = by_path[path]
            own = facts.findings_of(entry)
            found = with_remarks(own, checked, program, entry.snippet.text, entry.units)
            findings[entry] = tuple(
                e for e in found if e in own or not _is_outdated(e, entry, facts)
            )
            # The compiler has not seen what an answer's partial blocks change.
            if not facts.revised:
                accepted[entry] = acceptance_of(checked)
            if _syntax_rules(findings[entry]) != _syntax_rules(own):
                syntax[entry] = checked.syntax_error is None
    evidence = (*facts.evidence, *_evidence(report, files.path_of("")))
    return replace(facts, findings=findings, syntax=syntax, accepted=accepted, evidence=evidence)


def _is_outdated(finding: Finding, entry: Entry, facts: ProjectFacts) -> bool:
    """The line uses something that a block changes, and the compiler saw it unchanged."""
    if not facts.revised or finding.rule == SYNTAX_ERROR.name:
        return False
    line = "".join(entry.snippet.text.split("\n")[finding.line - 1 : finding.line])
    return not facts.revised.isdisjoint(re.findall(r"[\w$]+", f"{line} {finding.message}"))


def _syntax_rules(findings: Sequence[Finding]) -> set[str]:
    return {each.rule for each in findings} & {SYNTAX_ERROR.name, UNVERIFIED_SYNTAX.name}


def _whole_files(
    entries: Sequence[Entry], facts: ProjectFacts, checkout: Checkout
) -> Iterator[tuple[str, Entry]]:
    """Those that the checkout holds just as they were scored, so that their lines agree."""
    named = {
        facts.laid_at(entry) or checkout.name_of(entry.name): entry
        for entry in entries
        if entry.name and entry.name.endswith(_SUFFIXES) and entry.is_analysed
    }
    return (
        (name, entry)
        for name, entry in named.items()
        if name in checkout.names
        and (checkout.text(name) or "").rstrip() == entry.snippet.text.rstrip()
    )


def _evidence(report: "Report", root: str) -> Iterator[Evidence]:
    total = sum(len(each.files) for each in report.programs)
    yield Evidence(_NAME, True, f"TypeScript {report.release}")
    reasons: dict[str, int] = {}
    for program in report.programs:
        if (program.is_complete and not program.lacks_generated) or not program.files:
            continue
        if program.is_broken:
            reason = f"{str(program.config).removeprefix(root)} or what it extends cannot be read"
        elif not program.has_packages:
            reason = "the packages are not installed"
        elif not program.is_included:
            reason = "outside any tsconfig"
        else:
            reason = "generated code is missing"
        reasons[reason] = reasons.get(reason, 0) + len(program.files)
    if reasons:
        parts = (f"{why} ({n} of {counted(total, 'file')})" for why, n in sorted(reasons.items()))
        yield Evidence("TypeScript packages' types", False, "; ".join(parts))
