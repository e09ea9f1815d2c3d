"""Parse each source, run the engines and rules on it, and sum it up."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from msgspec.structs import replace

from aigi_analyzers.dormancy import dormant_lines
from aigi_analyzers.engines import Diagnostic, EngineError, bandit, ruff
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
from aigi_analyzers.summary import summarise
from aigi_analyzers.typecheck.alone import type_check
from aigi_analyzers.typecheck.documents import Document, Outline, documents_of, outline_of
from aigi_analyzers.verdict import failure, syntax_fault, with_verdict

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
        self._trees: dict[Source, Parsed] = {}
        self._codes: dict[Source, Code] = {}
        self._outlines: dict[Source, Outline] = {}
        self._diagnostics: dict[Source, list[Diagnostic]] = defaultdict(list)

    def run(self, groups: list[Group]) -> dict[Source, FileFacts]:
        asked = [s for group in groups for s in group if "ruff" in knowledge_of(s.language).engines]
        with ruff.engine(codes_of("ruff")).started(asked) as outcomes:
            imports = list(map(self._read, groups))
            for source, outcome in zip(asked, outcomes(), strict=True):
                if isinstance(outcome, EngineError):
                    self._failed.setdefault(source, failure(str(outcome)))
                else:
                    self._diagnostics[source][:0] = outcome
        documents = list(chain.from_iterable(map(self._documents, groups, imports)))
        with type_check(documents, self._codes) as type_findings:
            known: dict[Source, FileFacts] = {}
            sound = [[each] for each in self._trees if each not in self._failed]
            for together in _portions(sound, _LOCKSTEP_CHARACTERS):
                in_lockstep(self._sum_up(source, known) for [source] in together)
            for source, found in type_findings():
                if isinstance(found, EngineError):
                    self._failed.setdefault(source, failure(str(found)))
                else:
                    facts = known[source]
                    known[source] = replace(facts, findings=(*facts.findings, *found))
        for code in self._codes.values():
            code.release()
        return known | self._failed

    def _read(self, group: Group) -> dict[str, str]:
        """Parse a group and resolve its names. Gives those that its sources import."""
        trees = {}
        for source in group:
            with self._noting_failure(source, "the parser"):
                trees[source] = parse(source, self._limits)
        imported = _imports_of(trees) if len(group) > 1 else {}
        for source, tree in trees.items():
            with self._noting_failure(source, "the analysis"):
                self._resolve(source, tree, imported)
                # Python's own tree is larger than ours, and the next parse can use its memory.
                self._trees[source] = replace(tree, native=None)
        return imported

    def _resolve(self, source: Source, tree: Parsed, imported: Mapping[str, str]) -> None:
        if tree.module is None:
            return
        code = Code(source, tree.module, knowledge_of(source.language), imported)
        self._codes[source] = code
        if isinstance(tree.native, ast.Module):
            self._outlines[source] = outline_of(tree.native, code)
            self._diagnostics[source] += bandit.check(tree.native, code, codes_of("bandit"))

    def _documents(self, group: Group, imported: Mapping[str, str]) -> Iterator[Document]:
        """The texts that ty is to check."""
        outlined = (each for each in group if each in self._outlines and each not in self._failed)
        valid = (s for s in outlined if not syntax_fault(s, self._trees[s], self._diagnostics[s]))
        return documents_of({each: self._outlines[each] for each in valid}, imported)

    def _sum_up(self, source: Source, known: dict[Source, FileFacts]) -> Steps[None]:
        tree, facts = self._trees.pop(source), FileFacts()
        diagnostics = self._diagnostics[source]
        if code := self._codes.get(source):
            with self._noting_failure(source, "the analysis"):
                facts = yield from _facts_of(code, diagnostics)
        known[source] = with_verdict(facts, source, syntax_fault(source, tree, diagnostics))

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


def _facts_of(code: Code, diagnostics: list[Diagnostic]) -> Steps[FileFacts]:
    others = [each for each in diagnostics if rule_for(each.code) is not SYNTAX_ERROR]
    facts = yield from summarise(code)
    findings = yield from findings_in(code, others)
    return replace(
        facts,
        findings=findings,
        dormant=dormant_lines(code),
        if_es_module=if_es_module(code),
        delegations=delegations_in(code),
        parameter_reads=parameter_reads(code),
    )
