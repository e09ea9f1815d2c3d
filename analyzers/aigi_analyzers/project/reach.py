"""How much of each function the supplied tests check, judged by names."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.project import Member, Place
from aigi_analyzers.project.roles import Roles

# A case says less about each function that lies further below the one that it calls.
_FADE = 0.5
_DEEPEST = 4


def reach_of(members: Sequence[Member], roles: Roles) -> dict[Place, float]:
    """For each unit that a test reaches, the share of it that is taken as checked."""
    named = _units_by_name(members)
    cases = {
        (frozenset(name for name in check.subjects if name in named), check.inputs)
        for member in members
        for check in member.facts.checks
    }
    weights: dict[Place, float] = defaultdict(float)
    for subjects, count in Counter(subjects for subjects, _ in cases).items():
        for place, depth in _below(subjects, named, members).items():
            weights[place] += count * _FADE**depth
    return {
        (index, number): min(1.0, weight / _cases_needed(members[index], number))
        for (index, number), weight in weights.items()
        if (index, number) not in roles.test_units
    }


def _cases_needed(member: Member, number: int) -> float:
    """One for straight code, two for a single choice, then one for every two paths."""
    return 1 + member.facts.units[number].cyclomatic // 2


def _units_by_name(members: Sequence[Member]) -> dict[str, list[Place]]:
    """A class's name leads to its constructor, and a function's to the callbacks in it."""
    named: dict[str, list[Place]] = {}
    for index, member in enumerate(members):
        constructors = knowledge_of(member.source.language).naming.constructors
        names: list[str] = []
        for number, unit in enumerate(member.facts.units):
            name = unit.owner if unit.name in constructors else unit.name
            names.append(names[unit.parent] if number and name.startswith("<") else name)
            if number and not unit.is_test:
                named.setdefault(names[-1], []).append((index, number))
    return named


def _below(
    subjects: frozenset[str], named: dict[str, list[Place]], members: Sequence[Member]
) -> dict[Place, int]:
    depths: dict[Place, int] = {}
    level, seen = subjects, set(subjects)
    for depth in range(_DEEPEST + 1):
        places = [place for name in level for place in named.get(name, ())]
        depths.update(dict.fromkeys(places, depth))
        mentions = (members[index].facts.units[number].mentions for index, number in places)
        level = frozenset().union(*mentions) - seen
        seen |= level
    return depths
