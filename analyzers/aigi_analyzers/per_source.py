"""Parse each source, run the engines and rules on it, and sum it up."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import replace

from aigi_analyzers.engines import Diagnostic, EngineError, ruff
from aigi_analyzers.findings import findings_in, if_es_module
from aigi_analyzers.ir.model import Import
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import FAMILIES, parse
from aigi_analyzers.languages.parsed import Parsed, within_stack
from aigi_analyzers.lockstep import Steps, in_lockstep
from aigi_analyzers.metrics.structure import Structure, structures_of
from aigi_analyzers.results import FileFacts
from aigi_analyzers.revisions import with_payload
from aigi_analyzers.rules import codes_of, rule_for
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_analyzers.startup.controllers import delegations_in, parameter_reads
from aigi_analyzers.typecheck.alone import type_check
from aigi_analyzers.typecheck.documents import Document, Outline, documents_of, outline_of
from aigi_analyzers.verdict import failure, syntax_fault, with_verdict

_T = TypeVar("_T")
_PAYLOAD_DEPTH = 3
# The trees of this much text are held at once, and share one run of each engine.
_ROUND_CHARACTERS = 1_200_000
# The trees of this much text stay in the processor's caches from one step to the next.
_LOCKSTEP_CHARACTERS = 40_000
Group = list[Source]
"""Sources that see each other's imports."""


def facts_of(sources: Sequence[Source], limits: Limits) -> list[FileFacts]:
    return _analyse(sources, limits, _PAYLOAD_DEPTH)


def structures_in(
    sources: Sequence[Source], limits: Limits
) -> list[dict[tuple[str, int], Structure]]:
    """The sources have been analysed, so they are known to be within the limits."""
    blocks = {source: parse(source, limits) for source in sources if source.context}
    imported, found = _imports_of(blocks), {}
    for source in dict.fromkeys(sources):
        if module := (blocks.get(source) or parse(source, limits)).module:
            with within_stack(limits):
                knowledge = knowledge_of(source.language)
                code = Code(source, module, knowledge, imported if source.context else {})
                found[source] = structures_of(code)
            code.release()
    return [found.get(source, {}) for source in sources]


def _analyse(sources: Sequence[Source], limits: Limits, depth: int) -> list[FileFacts]:
    known: dict[Source, FileFacts] = {}
    for groups in _rounds(sources):
        known |= _Round(limits).run(groups)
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
    return Source(text, host.language, None, host.form, context=context, in_detail=host.in_detail)


def _rounds(sources: Sequence[Source]) -> Iterator[list[Group]]:
    groups: dict[object, Group] = {}
    for source in dict.fromkeys(sources):
        key = (source.context, FAMILIES[source.language]) if source.context else source
        groups.setdefault(key, []).append(source)
    return _portions(groups.values(), _ROUND_CHARACTERS)


def _portions(groups: Iterable[Group], characters: int) -> Iterator[list[Group]]:
    together: list[Group] = []
    size = 0
    for group in groups:
        together.append(group)
        size += sum(len(source.text) for source in group)
        if size >= characters:
            yield together
            together, size = [], 0
    if together:
        yield together


class _Round:
    """ruff runs while the sources are parsed, and ty while they are analysed."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._failed: dict[Source, FileFacts] = {}
        self._codes: dict[Source, Code] = {}
        self._diagnostics: dict[Source, list[Diagnostic]] = {}

    def run(self, groups: list[Group]) -> dict[Source, FileFacts]:
        trees = self._parsed([source for group in groups for source in group])
        documents = [each for group in groups for each in self._read(group, trees)]
        with type_check(documents, self._codes) as type_findings:
            known: dict[Source, FileFacts] = {}
            for alike in _portions([[each] for each in trees], _LOCKSTEP_CHARACTERS):
                in_lockstep(self._sum_up(source, trees.pop(source), known) for [source] in alike)
            for source, found in type_findings():
                if isinstance(found, EngineError):
                    self._failed.setdefault(source, failure(str(found)))
                else:
                    facts = known[source]
                    known[source] = replace(facts, findings=(*facts.findings, *found))
        for code in self._codes.values():
            code.release()
        return known | self._failed

    def _parsed(self, sources: list[Source]) -> dict[Source, Parsed]:
        asked = [each for each in sources if "ruff" in knowledge_of(each.language).engines]
        with ruff.engine(codes_of("ruff")).started(asked) as outcomes:
            trees = {s: self._attempt(s, "the parser", parse, s, self._limits) for s in sources}
            for source, outcome in zip(asked, outcomes(), strict=True):
                if isinstance(outcome, EngineError):
                    self._failed.setdefault(source, failure(str(outcome)))
                else:
                    self._diagnostics[source] = outcome
        return {s: tree for s, tree in trees.items() if tree and s not in self._failed}

    def _read(self, group: Group, trees: Mapping[Source, Parsed]) -> Iterator[Document]:
        """Resolve a group's names, and give the texts that ty is to check."""
        parsed = {source: trees[source] for source in group if source in trees}
        imported = _imports_of(parsed) if len(group) > 1 else {}
        outlines = {
            source: self._attempt(source, "the analysis", self._outline, source, tree, imported)
            for source, tree in parsed.items()
        }
        return documents_of({s: each for s, each in outlines.items() if each}, imported)

    def _outline(self, source: Source, tree: Parsed, imported: Mapping[str, str]) -> Outline | None:
        if tree.module is None:
            return None
        code = Code(source, tree.module, knowledge_of(source.language), imported)
        self._codes[source] = code
        if not isinstance(tree.native, ast.Module):
            return None
        is_valid = syntax_fault(source, tree, self._diagnostics[source]) is None
        return outline_of(tree.native, code) if is_valid else None

    def _sum_up(self, source: Source, tree: Parsed, known: dict[Source, FileFacts]) -> Steps[None]:
        diagnostics, facts = self._diagnostics.get(source, []), FileFacts()
        if code := self._codes.get(source):
            with self._noting_failure(source, "the analysis"):
                facts = yield from _facts_of(code, tree, diagnostics)
        known[source] = with_verdict(facts, source, syntax_fault(source, tree, diagnostics))

    def _attempt(
        self, source: Source, step: str, work: Callable[..., _T], *given: object
    ) -> _T | None:
        with self._noting_failure(source, step):
            return work(*given)

    @contextmanager
    def _noting_failure(self, source: Source, step: str) -> Iterator[None]:
        try:
            with within_stack(self._limits):
                yield
        except LimitError as error:
            self._failed.setdefault(source, failure(str(error)))
        except Exception as error:
            self._failed.setdefault(source, failure(f"{step} failed ({type(error).__name__})"))


def _imports_of(trees: Mapping[Source, Parsed]) -> dict[str, str]:
    modules = [tree.module for tree in trees.values() if tree.module]
    aliases = (statement.aliases for each in modules for statement in each.every(Import))
    return dict(sorted(pair for each in aliases for pair in each.items()))


def _facts_of(code: Code, tree: Parsed, diagnostics: list[Diagnostic]) -> Steps[FileFacts]:
    # These load while ty runs.
    from aigi_analyzers.engines import bandit
    from aigi_analyzers.summary import summarise

    others = [each for each in diagnostics if rule_for(each.code) is not SYNTAX_ERROR]
    if isinstance(tree.native, ast.Module):
        others += bandit.check(tree.native, code, codes_of("bandit"))
    facts = yield from summarise(code)
    findings = yield from findings_in(code, others)
    return replace(
        facts,
        findings=findings,
        if_es_module=if_es_module(code),
        delegations=delegations_in(code),
        parameter_reads=parameter_reads(code),
    )
