"""Follow a strand through calls, variables and callers to where its value comes from."""

import re
from collections.abc import Callable, Sequence

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables.security import Inputs
from aigi_analyzers.linking import Member, Place
from aigi_analyzers.linking.callers import Callers
from aigi_analyzers.linking.definitions import Definitions
from aigi_analyzers.regexes import regex
from aigi_analyzers.taint.labels import (
    ATTACKS,
    CALLERS,
    NEED_OBJECTS,
    UNKNOWN,
    marked,
    obscured,
    stored,
    substituted,
    united,
)
from aigi_analyzers.taint.summary import Invocation, Strand, Strands, Vouch

_DEEPEST = 400
_VARIABLE = regex("\0([^\0\1]+)\1")


class Tracer:
    """Every answer is kept, so the work is linear in the program. A cycle adds nothing new."""

    def __init__(self, members: Sequence[Member], definitions: Definitions) -> None:
        self._members, self._definitions = members, definitions
        self._known: dict[object, Strands] = {}
        self._depth = 0
        self._sources: dict[int, int] = {}
        self._callers = Callers(members, definitions)
        for index, member in enumerate(members):
            for unit in member.facts.units:
                self._sources.setdefault(unit.flow.key, index)

    def source_of(self, key: int, near: int) -> int:
        """Two sources with one text have the same keys."""
        return near if self._definitions.by_key(near, key) else self._sources.get(key, near)

    def origins(self, source: int, strands: Strands) -> Strands:
        """In terms of inputs alone, through every call that the program makes."""
        groups: list[Strands] = []
        for strand in self._expanded(source, strands):
            if strand.root != "parameter":
                groups.append((strand,))
                continue
            home = self.source_of(strand.unit, source)
            passed = self._once(
                ("in", home, strand.unit, strand.number), self._passed, home, strand
            )
            if not strand.is_spliced and not strand.secret:
                # Constants that are passed on whole are no more than a constant command.
                passed = tuple(each for each in passed if each.root != "demonstration")
            groups.append(substituted(strand, passed, self._inputs(source)))
        return tuple(self._by_schema(source, each) for each in united(groups))

    def filled(self, source: int, text: str) -> str:
        """With the text of top-level constants in place of their names."""

        def constant(found: re.Match[str]) -> str:
            stores = self._definitions.stores(source, found[1], is_field=False)
            return stores[0][1].text if stores else found[0]

        return _VARIABLE.sub(constant, text)

    def _once(self, key: object, work: Callable[..., Strands], *given: object) -> Strands:
        if key not in self._known:
            if self._depth >= _DEEPEST:
                return UNKNOWN.strands
            self._known[key] = ()
            self._depth += 1
            self._known[key] = work(*given)
            self._depth -= 1
        return self._known[key]

    def _inputs(self, source: int) -> Inputs:
        return knowledge_of(self._members[source].source.language).security.inputs

    def _expanded(self, source: int, strands: Strands) -> Strands:
        """In terms of inputs and parameters alone."""
        return united(self._expand(source, each) for each in strands)

    def _expand(self, source: int, strand: Strand) -> Strands:
        source = self.source_of(strand.unit, source)
        if strand.vouches:
            proved = (self._vouched(source, each) for each in strand.vouches)
            strand = strand._replace(cleared=strand.cleared.union(*proved), vouches=())
        if strand.root == "result":
            key = ("result", source, strand.unit, strand.number)
            given = self._once(key, self._result, source, strand)
        elif strand.root in ("variable", "field"):
            name = strand.name
            if strand.path and not self._definitions.stores(source, name, strand.root == "field"):
                # A module that is imported whole, and one of its variables.
                name, strand = f"{name}.{strand.path[0]}", strand._replace(path=strand.path[1:])
            is_field = strand.root == "field"
            given = self._once((is_field, source, name), self._stored, source, name, is_field)
        else:
            return (strand,)
        return substituted(strand, given, self._inputs(source))

    def _stored(self, source: int, name: str, is_field: bool) -> Strands:
        stores = self._definitions.stores(source, name, is_field)
        if not stores:
            shown = name.rpartition(".")[2]
            # By convention a name in capitals is a constant, wherever it is set.
            return () if shown.isupper() else (Strand("unknown", shown),)
        return united(self.origins(home, value.strands) for home, value in stores)

    def _call(self, source: int, key: int, number: int) -> Invocation | None:
        place = self._definitions.by_key(source, key)
        calls = self._definitions.unit(place).flow.calls if place else ()
        return calls[number] if number < len(calls) else None

    def _result(self, source: int, strand: Strand) -> Strands:
        call = self._call(source, strand.unit, strand.number)
        if call is None:
            return UNKNOWN.strands
        targets = self._definitions.targets(source, call.callee)
        if not targets:
            given = united([call.receiver, *call.arguments])
            named = united(stored(value, key) for key, value in call.keywords)
            return obscured(self._expanded(source, united([given, named])))
        groups = []
        for place in targets:
            flow = self._definitions.unit(place).flow
            for each in self._once(("out", place), self._returned, place):
                if each.root == "parameter" and each.unit == flow.key:
                    argument = self._argument(place, each.number, call)
                    passed = marked(self._expanded(source, argument), _passing(strand.unit, call))
                    groups.append(substituted(each, passed, self._inputs(source)))
                else:
                    groups.append((each,))
        return united(groups)

    def _returned(self, place: Place) -> Strands:
        flow = self._definitions.unit(place).flow
        strands = flow.returns
        if self._definitions.is_constructor(place):
            fields = (stored(value.strands, name.partition(".")[2]) for name, value in flow.stores)
            strands = united(fields)
        return self._expanded(place[0], strands)

    def _argument(self, place: Place, number: int, call: Invocation) -> Strands:
        formal = self._definitions.unit(place).flow.parameters[number]
        if formal.is_rest:
            return united([*call.arguments[number:], *(stored(v, k) for k, v in call.keywords)])
        named = [value for key, value in call.keywords if key == formal.name]
        return named[0] if named else united(call.arguments[number : number + 1])

    def _passed(self, source: int, strand: Strand) -> Strands:
        place = self._definitions.by_key(source, strand.unit)
        if place is None:
            return UNKNOWN.strands
        formal = self._definitions.unit(place).flow.parameters[strand.number]
        groups, is_used, is_shown = [], False, False
        for caller, call in self._callers.of(place):
            is_demonstration = call.is_literal and caller[1] == 0
            is_used, is_shown = is_used or not is_demonstration, is_shown or is_demonstration
            passed = self.origins(caller[0], self._argument(place, strand.number, call))
            groups.append(marked(passed, _passing(self._definitions.unit(caller).flow.key, call)))
        if not is_used:
            # A demonstration with fixed values says nothing of what real callers will pass.
            groups.append((Strand("demonstration" if is_shown else "caller", formal.name),))
        strands = united(groups)
        if formal.is_harmless:
            return tuple(each for each in strands if each.root not in (*CALLERS, "unknown"))
        return strands

    def _vouched(self, source: int, vouch: Vouch) -> frozenset[str]:
        proof = self._once((source, vouch), self._proof, source, vouch)
        return frozenset.intersection(*(each.cleared for each in proof)) if proof else frozenset()

    def _proof(self, source: int, vouch: Vouch) -> Strands:
        key, number, position, is_true = vouch
        source = self.source_of(key, source)
        call = self._call(source, key, number)
        groups = []
        for place in self._definitions.targets(source, call.callee) if call else ():
            flow = self._definitions.unit(place).flow
            checked = flow.when_true if is_true else flow.when_done
            strands = tuple(each for number, each in checked if number == position)
            groups.append(self._expanded(place[0], strands) or UNKNOWN.strands)
        return united(groups)

    def _by_schema(self, source: int, strand: Strand) -> Strand:
        fields = self._definitions.harmless_fields(source, strand.schema) if strand.schema else None
        if fields is None:
            return strand
        if "*" in fields or not fields.isdisjoint(strand.path):
            return strand._replace(cleared=strand.cleared | ATTACKS)
        return strand._replace(cleared=strand.cleared | NEED_OBJECTS)


def _passing(key: int, call: Invocation) -> tuple[int, int, str]:
    return key, call.line, f"is passed to `{call.callee.name}`"
