"""Errors that a function of one file returns, and a caller in another drops."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.project import Edges, Member
from aigi_analyzers.project.symbols import Symbols
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.error_values import ignored_error


def dropped_errors(members: Sequence[Member], edges: Edges) -> Iterator[tuple[int, Finding]]:
    symbols = Symbols(members, edges)
    for index, member in enumerate(members):
        for number, unit in enumerate(member.facts.units):
            for called, site in unit.contract.dropped:
                found = [
                    members[i].facts.units[n] for i, n in symbols.of(index, called) if i != index
                ]
                if found and all(each.contract.can_fail for each in found):
                    message = f"the error from `{found[0].name}()` is dropped"
                    yield (
                        index,
                        Finding(
                            ignored_error.name,
                            site.line,
                            message,
                            ignored_error.severity,
                            unit=number,
                            site=site.order,
                            shape=site.shape,
                        ),
                    )
