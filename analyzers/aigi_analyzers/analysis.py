"""The ways in: `analyse` turns sources into facts, and `link` makes a program of those.

`structures` is for ranking alone, so that no other command pays for it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from aigi_analyzers.big_o import effect_linking
from aigi_analyzers.big_o.linking import Totals
from aigi_analyzers.checkout import Evidence
from aigi_analyzers.contracts import linking as contracts
from aigi_analyzers.contracts.imports import ImportChecks
from aigi_analyzers.contracts.load_order import broken_cycles
from aigi_analyzers.damage import undamaged
from aigi_analyzers.dormancy import unless_dormant
from aigi_analyzers.knowledge.layouts import FileRole
from aigi_analyzers.linking import Findings, Member, Surroundings
from aigi_analyzers.linking.call_graph import CallGraph
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.linking.roles import file_roles, roles_of
from aigi_analyzers.linking.symbol_table import SymbolTable
from aigi_analyzers.metrics.copies import Copy, copies_in
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.rules.correctness.missing_export import MISSING_EXPORT
from aigi_analyzers.source import Limits, Source
from aigi_analyzers.taint import linking as taint
from aigi_analyzers.test_reach.linking import Reach, reach_of
from aigi_analyzers.test_reach.possible import PossibleReach

__all__ = ["Linked", "Reach", "analyse", "link", "structures"]


def analyse(sources: Sequence[Source], limits: Limits) -> list[FileFacts]:
    """Nothing here raises on bad code: a failure is a result."""
    # A run that finds all its facts in the cache loads no parser and no engine.
    from aigi_analyzers.per_source import facts_of

    return facts_of(sources, limits)


def structures(
    sources: Sequence[Source], limits: Limits
) -> list[dict[tuple[str, int], frozenset[int]]]:
    """For each source of one answer, the fingerprints of its units, by their names and lines."""
    from aigi_analyzers.per_source import structures_in

    return structures_in(sources, limits)


def link(members: Sequence[Member], surroundings: Surroundings) -> "Linked":
    return Linked(_graph_of(members, surroundings), surroundings)


def _graph_of(members: Sequence[Member], surroundings: Surroundings) -> CallGraph:
    return CallGraph(SymbolTable(members, Imports(members, surroundings)))


class Linked:
    """What several sources show together. Each analysis runs when asked, on the one call graph."""

    def __init__(self, graph: CallGraph, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self.graph, self.members = graph, graph.members
        self.edges = graph.symbols.imports.edges
        self.roles = roles_of(self.members, self.edges)

    @cached_property
    def findings(self) -> Findings:
        """Those of each source's own that still stand, and those that take several to show."""
        findings = [member.facts.findings for member in self.members]
        findings = taint.linked(findings, self.graph, self._surroundings.sanitisers)
        findings = contracts.linked(findings, self._in_context, self._surroundings.revised)
        findings = effect_linking.linked(findings, self.graph)
        for index, gone in self._imports.dangling:
            # To its package, a deleted module is a name that is missing.
            same = (MISSING_EXPORT.name, gone.line)
            findings[index] = tuple(e for e in findings[index] if (e.rule, e.line) != same)
        for index, finding in (*self._imports.findings, *broken_cycles(self._in_context.symbols)):
            if index < len(findings):
                findings[index] += (finding,)
        pairs = zip(findings, self.members, strict=True)
        return [
            tuple(unless_dormant(each, member) for each in undamaged(found, member.facts))
            for found, member in pairs
        ]

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self._imports.evidence

    @cached_property
    def _imports(self) -> ImportChecks:
        graph = self._in_context
        return ImportChecks(graph.members, graph.symbols.imports, len(self.members))

    @cached_property
    def _in_context(self) -> CallGraph:
        """For whether the code fits what it uses. Data, costs and tests stay within the scored."""
        context = self._surroundings.context
        return _graph_of([*self.members, *context], self._surroundings) if context else self.graph

    @cached_property
    def costs(self) -> Totals:
        return Totals(self.graph)

    def dangling_imports(self) -> list[tuple[int, Finding]]:
        return self._imports.dangling

    def copies(self) -> Iterator[Copy]:
        yield from copies_in(self.members, self.roles)

    def reach(self, files: list[list[int]]) -> Reach:
        """`files` groups the members that are blocks of one file."""
        return reach_of(self.graph.symbols, files, self.roles)

    @cached_property
    def possible_reach(self) -> PossibleReach:
        return PossibleReach(self.members, self.graph.symbols.imports, self.roles)

    def file_roles(self, paths: Sequence[str]) -> list[FileRole]:
        return file_roles(self.members, self.edges, paths)
