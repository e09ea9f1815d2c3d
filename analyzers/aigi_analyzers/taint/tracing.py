"""Follow a label through calls, variables and callers to where its value comes from."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Place, is_live
from aigi_analyzers.linking.call_graph import Callers, CallGraph, Edge
from aigi_analyzers.linking.class_hierarchy import Class
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.symbols import Reference
from aigi_analyzers.taint.labels import (
    ANY_KEY,
    ATTACKS,
    CALLERS,
    DECLARED,
    GUARDED,
    HANDED_OVER,
    HANDLED,
    KEPT,
    KEYS,
    NEED_OBJECTS,
    OUTSIDE,
    PARSED,
    QUESTIONED,
    RAW,
    RESERVED,
    SHARED,
    UNKNOWN,
    UNPROVEN_CHECK,
    UNREAD_CHECK,
    cleared,
    obscured,
    passed_on,
    selected,
    stored,
    substituted,
    united,
)
from aigi_analyzers.taint.sanitisers import Sanitisers
from aigi_analyzers.taint.summary import (
    EVERY_REQUEST,
    HANDLER,
    IS_CHECKED,
    VIEW,
    Invocation,
    Labels,
    TaintLabel,
    TaintSummary,
    ValidatorCall,
    Value,
    reached_as,
    textual,
    unread,
)

_DEEPEST = 400
_MOST_CALLERS = 200
_LINKED = ("result", "variable", "field")
_OPEN = (*OUTSIDE, *CALLERS)
# Any call whose answer is tested may be a check, but for those that only ask what a file is.
_QUESTIONS = regex(
    r"^(?!(?:path|file)?_?exists|is_?(?:regular)?_?(?:file|dir)|access|l?stat|can_?read)",
    re.IGNORECASE,
)
# A name proves nothing. It only tells a check that we did not understand from any other call.
_ANSWERS = regex(
    r"valid|check|verif|allow|safe|ensure|assert|saniti|permit|trust|has_?prop"
    r"|is_?(?:local|internal|private|public|known|supported|inside|within)",
    re.IGNORECASE,
)
_REFUSES = regex(r"^(?!_?(?:is|has)).*?(?:valid|check|verif|ensure|assert)", re.IGNORECASE)
_TELLS = regex(r"(?i)print|log|debug|info|warn|error|trace|append|push|add|flash|write|set|header")
_VARIABLE = regex("\0([^\0\1]+)\1")


class Tracer:
    """Every answer is kept, so the work is linear in the program. A cycle adds nothing new."""

    def __init__(self, graph: CallGraph, sanitisers: Sanitisers) -> None:
        self._sanitisers = sanitisers
        self._graph, self._members, self._symbols = graph, graph.members, graph.symbols
        self._known: dict[object, Labels] = {}
        self._depth = 0
        self._inputs = [knowledge_of(e.source.language).security.inputs for e in graph.members]
        self._places: dict[tuple[int, int], Place] = {}
        self._sources: dict[int, int] = {}
        self._stores: dict[tuple[int, str], list[Value]] = defaultdict(list)
        self._schemas: dict[str, dict[int, frozenset[str]]] = defaultdict(dict)
        self._judges: dict[tuple[str, str], list[Place]] = defaultdict(list)
        self._stores_of = Memoised(self._find_stores)
        self._harmless = Memoised(self._harmless_fields)
        for index, member in enumerate(graph.members):
            for number, unit in enumerate(member.facts.units):
                self._places[index, unit.taint.key] = index, number
                self._sources.setdefault(unit.taint.key, index)
                for name, value in unit.taint.stores if is_live(unit) else ():
                    self._stores[index, name].append(value)
                for judged in unit.taint.judges:
                    self._judges[judged].append((index, number))
                for name, fields in unit.taint.schemas:
                    self._schemas[name][index] = self._schemas[name].get(index, fields) & fields

    @property
    def strips_operators(self) -> bool:
        return EVERY_REQUEST in self._schemas

    def source_of(self, key: int, near: int) -> int:
        """Two sources with one text have the same keys."""
        return near if (near, key) in self._places else self._sources.get(key, near)

    def origins(self, source: int, labels: Labels) -> Labels:
        """In terms of inputs alone, through every call that the program makes."""
        groups: list[Labels] = []
        for label in self._expanded(source, labels):
            if label.root != "parameter":
                groups.append((label,))
                continue
            home = self.source_of(label.unit, source)
            passed = self._once(("in", home, label.unit, label.number), self._passed, home, label)
            if not label.is_spliced and not label.secret:
                # Constants that are passed on whole are no more than a constant command.
                passed = tuple(each for each in passed if each.root != "demonstration")
            groups.append(substituted(label, passed, self._inputs[source]))
        return tuple([self._by_schema(source, e) if e.schema else e for e in united(groups)])

    def filled(self, source: int, text: str) -> str:
        """With the text of top-level constants in place of their names."""

        def constant(found: re.Match[str]) -> str:
            stores = self._stores_of(source, found[1], False)
            return stores[0][1].text if stores else found[0]

        return _VARIABLE.sub(constant, text)

    def _once(self, key: object, work: Callable[..., Labels], *given: object) -> Labels:
        if key not in self._known:
            if self._depth >= _DEEPEST:
                return UNKNOWN.labels
            self._known[key] = ()
            self._depth += 1
            self._known[key] = work(*given)
            self._depth -= 1
        return self._known[key]

    def _summary(self, place: Place) -> TaintSummary:
        return self._symbols.unit(place).taint

    def _expanded(self, source: int, labels: Labels) -> Labels:
        """In terms of inputs and parameters alone."""
        if len(labels) == 1:
            return self._expand(source, labels[0])
        return united([self._expand(source, each) for each in labels]) if labels else ()

    def _expand(self, source: int, label: TaintLabel) -> Labels:
        if label.root not in _LINKED and not label.validators:
            return (label,)
        source = self.source_of(label.unit, source)
        if label.validators:
            proved = (self._validated(source, each) for each in label.validators)
            label = replace(label, cleared=label.cleared.union(*proved), validators=())
        if label.root == "result":
            key = ("result", source, label.unit, label.number)
            given = self._once(key, self._result, source, label)
        elif label.root in ("variable", "field"):
            name = label.name
            if label.path and not self._stores_of(source, name, label.root == "field"):
                # A module that is imported whole, and one of its variables.
                name, label = f"{name}.{label.path[0]}", replace(label, path=label.path[1:])
            is_field = label.root == "field"
            given = self._once((is_field, source, name), self._stored, source, name, is_field)
        else:
            return (label,)
        return substituted(label, given, self._inputs[source]) if given else ()

    def _stored(self, source: int, name: str, is_field: bool) -> Labels:
        stores = self._stores_of(source, name, is_field)
        if not stores:
            shown = name.rpartition(".")[2]
            # By convention a name in capitals is a constant, wherever it is set.
            return () if shown.isupper() else (TaintLabel("unknown", shown),)
        labels = united(self.origins(home, value.labels) for home, value in stores)
        if not is_field:
            return tuple(
                replace(e, cleared=e.cleared | {KEPT}) if e.root == "remote" else e for e in labels
            )
        return tuple(
            replace(e, cleared=e.cleared | {SHARED}) if self._is_from_afar(e, source) else e
            for e in labels
        )

    def _is_from_afar(self, label: TaintLabel, source: int) -> bool:
        return bool(label.trace) and self.source_of(label.trace[0][0], source) != source

    def _find_stores(self, source: int, name: str, is_field: bool) -> list[tuple[int, Value]]:
        """Each with the source that made it. A dotted name is a field, or else an import."""
        if is_field:
            owner, _, key = name.partition(".")
            parts = self._symbols.hierarchy.ancestry(Class(source, owner))
            homes = [(source, name), *((home, f"{each.name}.{key}") for home, each in parts)]
        else:
            found = self._symbols.definition(source, self._reference(source, name)).symbols
            homes = [(each.source, each.name) for each in found if each.kind == "variable"]
            homes = [(source, name)] if (source, name) in self._stores else homes
        stores = [(e[0], value) for e in dict.fromkeys(homes) for value in self._stores.get(e, ())]
        return [each for each in stores if each[0] == source] or stores

    def _reference(self, source: int, dotted: str) -> Reference:
        """A variable goes by its name as the tables of libraries would know it."""
        member = self._members[source]
        modules = (each.module for each in member.facts.dependencies)
        starts = [each for each in modules if dotted.startswith(each.rstrip(".") + ".")]
        if not starts or (member.is_packaged and member.naming.linking != "folders"):
            return Reference(None, tuple(dotted.split(".")))
        module = max(starts, key=len)
        return Reference(module, tuple(dotted.removeprefix(module).lstrip(".").split(".")))

    def _call(self, source: int, key: int, number: int) -> Invocation | None:
        place = self._places.get((source, key))
        calls = self._summary(place).calls if place else ()
        return calls[number] if number < len(calls) else None

    def _result(self, source: int, label: TaintLabel) -> Labels:
        call = self._call(source, label.unit, label.number)
        if call is None:
            return UNKNOWN.labels
        labels, kinds = (
            self._made_by(source, label, call),
            self._sanitisers.cleared_by(source, call),
        )
        return cleared(labels, kinds) if kinds else labels

    def _made_by(self, source: int, label: TaintLabel, call: Invocation) -> Labels:
        edges = self._graph.edges(source, call.callee)
        if not edges:
            data = united([*call.arguments, *(stored(value, key) for key, value in call.keywords)])
            every = self._expanded(source, united([call.receiver, data]))
            return obscured(every, is_given_data=bool(data))
        groups = []
        for edge in edges:
            for each in self._once(("out", edge.target), self._returned, edge.target):
                given: Labels = (each,)
                if each.root == "parameter" and each.unit == self._summary(edge.target).key:
                    argument = self._argument(edge, each.number, call)
                    passed = self._passing(self._expanded(source, argument), label.unit, call, edge)
                    given = substituted(each, passed, self._inputs[source])
                groups.append(_along(edge, given))
        return united(groups)

    def _passing(self, labels: Labels, key: int, call: Invocation, edge: Edge) -> Labels:
        step = key, call.line, f"is passed to `{call.name}`"
        return passed_on(labels, step, forks=self._symbols.unit(edge.target).cyclomatic > 1)

    def _returned(self, place: Place) -> Labels:
        unit, summary = self._symbols.unit(place), self._summary(place)
        labels = summary.returns
        if self._members[place[0]].naming.is_constructor(unit.name, unit.owner):
            fields = (
                stored(value.labels, name.partition(".")[2]) for name, value in summary.stores
            )
            labels = united(fields)
        return self._expanded(place[0], labels)

    def _argument(self, edge: Edge, number: int, call: Invocation) -> Labels:
        formal = self._summary(edge.target).parameters[number]
        given = call.arguments[edge.is_unbound :]
        spread = len(given) if call.spread is None else max(call.spread - edge.is_unbound, 0)
        if formal.is_rest:
            # Each keeps its place, so that `f(...args)` hands it to one parameter and not to all.
            placed = (stored(each, str(n)) for n, each in enumerate(given[number:spread]))
            return united([*placed, *given[spread:], *(stored(v, k) for k, v in call.keywords)])
        if named := [value for key, value in call.keywords if key == formal.name]:
            return named[0]
        if number < spread:
            return given[number]
        return selected(united(given[spread:]), str(number - spread), self._inputs[edge.target[0]])

    @cached_property
    def _callers(self) -> Callers[Invocation]:
        """From anywhere in the program but its tests."""
        units = ((place, self._symbols.unit(place)) for place in self._places.values())
        working = [
            (at, unit.taint.calls) for at, unit in units if is_live(unit) and not unit.is_test
        ]
        return Callers(self._graph, [(at, e.callee, e) for at, calls in working for e in calls])

    def _callers_of(self, place: Place) -> list[tuple[Place, Invocation, Edge]]:
        """Past the limit, only those that plainly bring something in."""
        found = [each for each in self._callers.of(place) if each[0] != place]
        return found[:_MOST_CALLERS] + [e for e in found[_MOST_CALLERS:] if _is_remote(e[1])]

    def _passed(self, source: int, label: TaintLabel) -> Labels:
        place = self._places.get((source, label.unit))
        if place is None:
            return UNKNOWN.labels
        formal = self._summary(place).parameters[label.number]
        groups, is_used, is_shown = [], False, False
        for caller, call, edge in self._callers_of(place):
            is_demonstration = call.is_literal and caller[1] == 0
            argument = self._argument(edge, label.number, call)
            passed = self.origins(caller[0], argument) if argument else ()
            # A caller that may bring harm must not make a function look safer than none does.
            is_doubtful = not edge.is_certain and any(each.root in _OPEN for each in passed)
            is_used |= not (is_demonstration or is_doubtful)
            is_shown |= is_demonstration
            groups.append(
                _along(edge, self._passing(passed, self._summary(caller).key, call, edge))
            )
        if not is_used:
            # A demonstration with fixed values says nothing of what real callers will pass.
            groups.append((TaintLabel("demonstration" if is_shown else "caller", formal.name),))
        labels = united(groups)
        if formal.is_harmless:
            return tuple(each for each in labels if each.root not in (*CALLERS, "unknown"))
        return labels

    def _validated(self, source: int, validator: ValidatorCall) -> frozenset[str]:
        proof = self._once((source, validator), self._proof, source, validator)
        kinds = frozenset.intersection(*(each.cleared for each in proof)) if proof else frozenset()
        source = self.source_of(validator[0], source)
        if (call := self._call(source, *validator[:2])) is None:
            return kinds
        is_named = (_ANSWERS if validator[3] else _REFUSES).search(call.name)
        edges = self._graph.edges(source, call.callee)
        if any(validator[2] in self._summary(each.target).tested for each in edges):
            kinds |= {HANDLED}
        if not (edges or validator[3] or _TELLS.search(call.name)):
            kinds |= {HANDED_OVER}
        is_asked = is_named or (validator[3] and _QUESTIONS.search(call.name))
        if is_asked and (not edges or any(self._summary(e.target).asks_others for e in edges)):
            check = UNPROVEN_CHECK if edges else UNREAD_CHECK
            kinds |= {check if is_named else QUESTIONED}
        return kinds | self._sanitisers.cleared_by(source, call)

    def _proof(self, source: int, validator: ValidatorCall) -> Labels:
        key, number, position, is_true = validator
        source = self.source_of(key, source)
        call = self._call(source, key, number)
        groups = []
        for edge in self._graph.edges(source, call.callee) if call else ():
            summary = self._summary(edge.target)
            checked = summary.when_true if is_true else summary.when_done
            labels = tuple(each for number, each in checked if number == position)
            groups.append(self._expanded(edge.target[0], labels) or UNKNOWN.labels)
        return united(groups)

    def _harmless_fields(self, source: int, schema: str) -> frozenset[str] | None:
        """None for a schema that is not there to read."""
        every = self._schemas.get(schema, {})
        near = (sources & every.keys() for sources in self._graph.in_view(source))
        homes = next(filter(None, near), every)
        return frozenset.intersection(*(every[each] for each in homes)) if homes else None

    def _is_called(self, source: int, label: TaintLabel) -> bool:
        key = label.trace[0][0]
        place = self._places.get((self.source_of(key, source), key))
        return place is not None and any(e.is_certain for *_, e in self._callers_of(place))

    def _by_schema(self, source: int, label: TaintLabel) -> TaintLabel:
        fields = self._harmless(source, label.schema)
        if fields is None and PARSED in label.cleared:
            fields = frozenset({unread("*")})
        if VIEW in label.schema:
            if fields is None and self._is_called(source, label):
                # No table of paths names it and the program calls it, so it only looks like a view.
                return TaintLabel("unknown", label.name)
            return replace(label, cleared=label.cleared | ({HANDLED} if fields is None else fields))
        if access := {each for each in (GUARDED, RESERVED) if reached_as(each) in (fields or ())}:
            label = replace(label, cleared=label.cleared | access)
        if fields is None or (label.schema.startswith(HANDLER) and IS_CHECKED not in fields):
            return label
        if "*" in fields or not fields.isdisjoint(label.path):
            return replace(label, cleared=label.cleared | ATTACKS)
        is_unread = not fields.isdisjoint(map(unread, ("*", *label.path)))
        if RAW in label.cleared and not is_unread and fields.isdisjoint(map(textual, label.path)):
            return label
        marks = NEED_OBJECTS | ({UNREAD_CHECK} if is_unread else set())
        if label.path[:1] in ((ANY_KEY,), (KEYS,)) and RAW not in label.cleared:
            marks |= {DECLARED}
        return replace(label, cleared=label.cleared | marks | self._judged(label))

    def _judged(self, label: TaintLabel) -> frozenset[str]:
        """What holds of all that a field's validators let through."""
        places = self._judges.get((label.schema, label.path[0]), ()) if label.path else ()
        given = [e for at in places for e in self._once(("out", at), self._returned, at)]
        marks = [each.cleared | {HANDLED} for each in given]
        return frozenset.intersection(*marks) if marks else frozenset()


def _along(edge: Edge, labels: Labels) -> Labels:
    return labels if edge.is_certain else tuple(replace(e, is_possible=True) for e in labels)


def _is_remote(call: Invocation) -> bool:
    return any(each.root == "remote" for argument in call.arguments for each in argument)
