"""Follow the tests of a whole program."""

from msgspec import Struct

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.languages.parsed import within_stack
from aigi_analyzers.linking import Place
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.linking.symbol_table import SymbolTable
from aigi_analyzers.source import Limits
from aigi_analyzers.test_reach.summary import UnitReach


class Reach(Struct, frozen=True):
    units: dict[Place, UnitReach]
    failures: dict[int, str]
    """For a source whose tests could not all be followed, the reason."""


def reach_of(symbols: SymbolTable, files: list[list[int]], roles: Roles) -> Reach:
    """`files` groups the members that are blocks of one file."""
    families: dict[str, list[list[int]]] = {}
    for group in files:
        language = symbols.members[group[0]].source.language
        families.setdefault(FAMILIES[language], []).append(group)
    reach = Reach({}, {})
    for groups in families.values():
        if any(each in roles.testers for group in groups for each in group):
            # Most runs have no tests, and need not load any of this.
            from aigi_analyzers.test_reach.interpreter.files import Files
            from aigi_analyzers.test_reach.interpreter.tally import tallied

            family = Files(symbols, groups, roles)
            with within_stack(Limits()):
                reach.units.update(tallied(family))
            reach.failures.update(
                dict.fromkeys(family.of if family.failure else (), family.failure)
            )
    return reach
