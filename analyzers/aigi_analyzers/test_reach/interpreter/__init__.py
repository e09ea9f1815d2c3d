"""What the supplied tests run, and how much of that they check.

Nothing is executed. Each test is followed through the sketches of the code, with constants folded
where they are known and a chance for each branch where they are not.

`tally` counts what `following` sees. Below those, each folder imports only the ones after it:
`steps`, `frameworks`, `library`, `operations`, `state`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.languages.parsed import within_stack
from aigi_analyzers.linking import Edges, Member, Place
from aigi_analyzers.linking.roles import Roles
from aigi_analyzers.source import Limits


class UnitReach(NamedTuple):
    lines: frozenset[int] = frozenset()
    ways: frozenset[int] = frozenset()
    """Indexes into the ways of the unit's outline."""
    credit: float = 0.0
    """The share of the unit that is taken as checked."""


def reach_of(
    members: Sequence[Member], files: list[list[int]], edges: Edges, roles: Roles
) -> dict[Place, UnitReach]:
    """`files` groups the members that are blocks of one file."""
    families: dict[str, list[list[int]]] = {}
    for group in files:
        families.setdefault(FAMILIES[members[group[0]].source.language], []).append(group)
    reach: dict[Place, UnitReach] = {}
    for groups in families.values():
        if any(each in roles.testers for group in groups for each in group):
            # Most runs have no tests, and need not load any of this.
            from aigi_analyzers.test_reach.interpreter.state.files import Files
            from aigi_analyzers.test_reach.interpreter.tally import tallied

            with within_stack(Limits()):
                found = tallied(Files(members, groups, edges, roles))
            reach |= {place: UnitReach(*each) for place, each in found.items()}
    return reach
