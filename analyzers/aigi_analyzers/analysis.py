"""Sources in, facts out. Nothing here raises on bad code: a failure is a result."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from aigi_analyzers.engines import EngineError, Remark, bandit, ruff
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.summary import summarise
from aigi_analyzers.findings import findings_in
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import FAMILIES, parse
from aigi_analyzers.languages.parsed import Parsed, ParseFault, within_stack
from aigi_analyzers.model import Import
from aigi_analyzers.module import Module
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.revisions import with_payload
from aigi_analyzers.rules import codes_of, rule_for
from aigi_analyzers.rules.syntax import NOT_ANALYSED, SYNTAX_ERROR, UNVERIFIED_SYNTAX
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_analyzers.typecheck import type_findings
from aigi_analyzers.typecheck.documents import Document, documents_of
from aigi_analyzers.typecheck.outline import Outline, outline_of

_PAYLOAD_DEPTH = 3
# Faults of position, which only show that an excerpt was cut from something larger.
_OUT_OF_PLACE = re.compile(r"outside|not properly in|module level|binding|beginning of the file")


def analyse(sources: Sequence[Source], limits: Limits) -> list[FileFacts]:
    return _analyse(sources, limits, _PAYLOAD_DEPTH)


def failure(reason: str) -> FileFacts:
    finding = Finding(NOT_ANALYSED.name, 1, reason, NOT_ANALYSED.severity)
    return FileFacts(failure=reason, findings=(finding,))


def _analyse(sources: Sequence[Source], limits: Limits, depth: int) -> list[FileFacts]:
    asked = [s for s in dict.fromkeys(sources) if "ruff" in knowledge_of(s.language).engines]
    remarks = dict(zip(asked, ruff.check(asked, codes_of("ruff")), strict=True))
    known: dict[Source, FileFacts] = {}
    documents: list[Document] = []
    for group in _documents(sources):
        trees = {source: _parsed(source, limits) for source in group}
        imported = _imports_of(trees)
        outlines: dict[Source, Outline] = {}
        for source, tree in trees.items():
            known[source], outline = _facts(source, tree, remarks.get(source, []), imported, limits)
            if outline and known[source].syntax_valid:
                outlines[source] = outline
        documents += documents_of(outlines, imported)
    known |= _type_checked(known, documents, limits)
    hosts = [(host, line, text) for host, f in known.items() for line, text in f.payloads]
    payloads = [_payload_of(host, text) for host, _, text in hosts]
    if depth:
        inner = _analyse(payloads, limits, depth - 1) if payloads else []
    else:
        inner = [failure(f"code within strings, more than {_PAYLOAD_DEPTH} deep")] * len(hosts)
    for (host, line, _), facts in zip(hosts, inner, strict=True):
        known[host] = with_payload(known[host], facts, line)
    return [known[source] for source in sources]


def _payload_of(host: Source, text: str) -> Source:
    """The strings that one answer runs see each other's imports, as its blocks do."""
    context = f"strings in {host.context}" if host.context else ""
    return Source(text, host.language, None, host.form, context=context)


def _documents(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """The sources that see each other's imports. Only one group's trees are held at a time."""
    groups: dict[object, list[Source]] = {}
    for source in dict.fromkeys(sources):
        key = (source.context, FAMILIES[source.language]) if source.context else source
        groups.setdefault(key, []).append(source)
    yield from groups.values()


def _parsed(source: Source, limits: Limits) -> Parsed | FileFacts:
    try:
        return parse(source, limits)
    except LimitError as error:
        return failure(str(error))
    except Exception as error:
        return failure(f"the parser failed ({type(error).__name__})")


def _imports_of(trees: Mapping[Source, Parsed | FileFacts]) -> dict[str, str]:
    modules = [tree.module for tree in trees.values() if isinstance(tree, Parsed) and tree.module]
    aliases = (statement.aliases for each in modules for statement in each.every(Import))
    pairs = sorted(pair for each in aliases for pair in each.items())
    return dict(pairs) if len(trees) > 1 else {}


def _facts(
    source: Source,
    tree: Parsed | FileFacts,
    remarks: list[Remark] | EngineError,
    imported: Mapping[str, str],
    limits: Limits,
) -> tuple[FileFacts, Outline | None]:
    if isinstance(tree, FileFacts):
        return tree, None
    if isinstance(remarks, EngineError):
        return failure(str(remarks)), None
    facts, outline = FileFacts(), None
    if tree.module:
        others = [each for each in remarks if rule_for(each.code) is not SYNTAX_ERROR]
        try:
            with within_stack(limits):
                code = Code(source, tree.module, knowledge_of(source.language), imported)
                if isinstance(tree.native, ast.Module):
                    others += bandit.check(
                        tree.native, tree.module, source.text, codes_of("bandit"), imported
                    )
                    outline = outline_of(tree.native, code)
                facts = replace(summarise(code), findings=findings_in(code, others))
        except LimitError as error:
            return failure(str(error)), None
        except Exception as error:
            return failure(f"the analysis failed ({type(error).__name__})"), None
    return _with_verdict(facts, source, _syntax_fault(source, tree, remarks)), outline


def _type_checked(
    known: Mapping[Source, FileFacts], documents: Sequence[Document], limits: Limits
) -> dict[Source, FileFacts]:
    def read(source: Source, imported: Mapping[str, str]) -> Code:
        module = cast(Module, parse(source, limits).module)
        return Code(source, module, knowledge_of(source.language), imported)

    return {
        source: failure(str(found))
        if isinstance(found, EngineError)
        else replace(known[source], findings=(*known[source].findings, *found))
        for source, found in type_findings(documents, read)
    }


def _syntax_fault(source: Source, tree: Parsed, remarks: list[Remark]) -> ParseFault | None:
    """Where ruff runs it has the last word, since it is the same on every interpreter."""
    if source.truncated:
        return ParseFault(source.text.rstrip().count("\n") + 1, "the code is cut off", certain=True)
    if "ruff" not in knowledge_of(source.language).engines:
        return tree.fault
    is_excerpt = source.context is not None or source.form != "whole"
    for remark in remarks:
        if rule_for(remark.code) is SYNTAX_ERROR and not (
            is_excerpt and _OUT_OF_PLACE.search(remark.message)
        ):
            return ParseFault(remark.line, remark.message, certain=True)
    return tree.fault and replace(tree.fault, certain=False)


def _with_verdict(facts: FileFacts, source: Source, fault: ParseFault | None) -> FileFacts:
    facts = replace(facts, is_empty=facts.is_empty and not fault)
    if fault is None:
        return replace(facts, syntax_valid=True)
    if source.truncated or (fault.certain and source.form != "edit"):
        is_whole = source.form == "whole" or source.truncated
        severity = SYNTAX_ERROR.severity if is_whole else "high"
        finding = Finding(
            SYNTAX_ERROR.name, fault.line, fault.message, severity, will_fail=is_whole
        )
        return replace(facts, syntax_valid=False, findings=(finding, *facts.findings))
    message = f"could not be parsed from here: {fault.message}"
    finding = Finding(UNVERIFIED_SYNTAX.name, fault.line, message, UNVERIFIED_SYNTAX.severity)
    return replace(facts, findings=(finding, *facts.findings))
