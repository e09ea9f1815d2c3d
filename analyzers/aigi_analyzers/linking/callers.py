"""The calls that reach a unit, from anywhere in the program but its tests."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.definitions import Definitions, is_live
from aigi_analyzers.taint.summary import Callee, Invocation

_MOST_CALLERS = 200


class Callers:
    def __init__(self, members: Sequence[Member], definitions: Definitions) -> None:
        self._definitions = definitions
        self._by_name: dict[str, list[tuple[Place, Invocation]]] = {}
        for place, call in _calls_in(members):
            for name in _names_for(call.callee):
                self._by_name.setdefault(name, []).append((place, call))

    def of(self, place: Place) -> list[tuple[Place, Invocation]]:
        unit = self._definitions.unit(place)
        name = unit.owner if self._definitions.is_constructor(place) else unit.name
        found = [
            (caller, call)
            for caller, call in self._by_name.get("default" if name == "exports" else name, ())
            if caller != place and place in self._definitions.targets(caller[0], call.callee)
        ]
        # Past the limit, only those that plainly bring something in.
        return found[:_MOST_CALLERS] + [e for e in found[_MOST_CALLERS:] if _is_remote(e[1])]


def _calls_in(members: Sequence[Member]) -> Iterator[tuple[Place, Invocation]]:
    for index, member in enumerate(members):
        for number, unit in enumerate(member.facts.units):
            if is_live(unit) and not unit.is_test:
                yield from (((index, number), call) for call in unit.flow.calls)


def _names_for(callee: Callee) -> set[str]:
    """What the function may be called where it is defined."""
    names = {callee.name, callee.owner.rpartition(".")[2]}
    is_own_module = callee.via == "import" and callee.owner[:1] in ".@~"
    return names | {"default"} if is_own_module else names


def _is_remote(call: Invocation) -> bool:
    return any(each.root == "remote" for argument in call.arguments for each in argument)
