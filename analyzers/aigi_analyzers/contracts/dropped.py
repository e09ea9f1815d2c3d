"""Errors that a function of one file returns, and a caller in another drops."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.contracts.summary import Site
from aigi_analyzers.linking import Edges, Member
from aigi_analyzers.linking.symbols import Symbols
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.ignored_error import ignored_error


def dropped_errors(members: Sequence[Member], edges: Edges) -> Iterator[tuple[int, Finding]]:
    symbols = Symbols(members, edges)
    for index, member in enumerate(members):
        for number, unit in enumerate(member.facts.units):
            for called, site in unit.contract.dropped:
                found = [
                    members[i].facts.units[n] for i, n in symbols.of(index, called) if i != index
                ]
                if found and all(each.contract.can_fail for each in found):
                    yield index, _finding(found[0].name, number, site)


def _finding(name: str, unit: int, site: Site) -> Finding:
    message = f"the error from `{name}()` is dropped"
    rule = ignored_error
    return Finding(
        rule.name, site.line, message, rule.severity, unit=unit, site=site.order, shape=site.shape
    )
