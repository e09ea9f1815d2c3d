"""Which function a call runs, where types are declared and names may be overloaded."""

from collections import defaultdict
from collections.abc import Iterator

from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, takes

_MOST_RELATIVES = 20


class Owners:
    def __init__(self, code: Code) -> None:
        self._code, self._names = code, code.names
        self._classes = {each.name: each for each in code.module.every(m.Class) if each.name}
        self._methods = grouped(
            ((unit.parent, unit.name), unit) for unit in code.module.units if unit.kind == "method"
        )
        self._fitting: dict[tuple[m.Function, int], list[m.Function]] = {}
        self._heirs: dict[str, list[m.Class]] = defaultdict(list)
        self._fields: dict[str, dict[m.Node | None, str | None]] = defaultdict(dict)
        for each in code.module.every(m.Class):
            for base in each.bases:
                self._heirs[last_name(base)].append(each)
            for name, kind in _fields_of(each):
                self._fields[name][each] = kind

    def target(self, call: m.Call) -> m.Function | None:
        found = self._taking(len(call.passed), self._candidates(call.callee))
        if len(found) < 2:
            return found[0] if found else None
        return max(found, key=lambda each: self._fit(each, call))

    def type_of(self, node: m.Node) -> str | None:
        """The class that a value is made from, or else the type that it is declared with."""
        value = self._names.value(node)
        if isinstance(value, m.Call) and value.constructs:
            return last_name(value.callee)
        if isinstance(node, m.Member):
            kinds = self._fields.get(node.name, {})
            if (home := self.declarer(node)) in kinds:
                return kinds[home]
            every = set(kinds.values()) if len(kinds) <= _MOST_RELATIVES else set()
            return every.pop() if len(every) == 1 else None
        return self._names.type_of(node)

    def declarer(self, field: m.Member) -> m.Class | None:
        """The class, perhaps an outer one, whose field `this.name` or `Type.name` means."""
        declarers = self._fields.get(field.name)
        if not declarers or not isinstance(field.owner, m.Name):
            return None
        return next((each for each in self._homes(field.owner) if each in declarers), None)

    def _taking(self, count: int, overloads: list[m.Function]) -> list[m.Function]:
        """Remembered, or many calls of a name with many overloads would take quadratic time."""
        if overloads and (overloads[0], count) not in self._fitting:
            fitting = [each for each in overloads if takes(each, count)]
            self._fitting[overloads[0], count] = fitting[:_MOST_RELATIVES]
        return self._fitting[overloads[0], count] if overloads else []

    def _candidates(self, callee: m.Node) -> list[m.Function]:
        if isinstance(callee, m.Name):
            made = self._classes.get(callee.name)
            # A variable may have the name of a method, and does not hide it.
            every = (self._methods.get((e, callee.name)) for e in (made, *callee.ancestors()))
            return self._names.overloads(callee) or next(filter(None, every), [])
        if not isinstance(callee, m.Member):
            return []
        homes = [*self._homes(callee.owner)] if isinstance(callee.owner, m.Name) else []
        if not homes and (kind := self.type_of(callee.owner)):
            homes = [*self._with_bases(self._classes.get(kind)), *self._heirs.get(kind, ())[:1]]
        return next(filter(None, (self._methods.get((each, callee.name)) for each in homes)), [])

    def _homes(self, owner: m.Name) -> Iterator[m.Class]:
        """Where the members of the receiver or of a named class are looked for, in order."""
        if self._names.is_receiver(owner):
            for each in owner.ancestors():
                if isinstance(each, m.Class):
                    yield from self._with_bases(each)
        elif owner.name in self._classes and not self._names.type_of(owner):
            yield from self._with_bases(self._classes[owner.name])

    def _with_bases(self, first: m.Class | None) -> list[m.Class]:
        found = [first] if first else []
        for each in found:
            bases = (self._classes.get(last_name(base)) for base in each.bases)
            if len(found) < _MOST_RELATIVES:
                found += [base for base in bases if base and base not in found]
        return found

    def _fit(self, function: m.Function, call: m.Call) -> tuple[bool, int]:
        """An overload that calls its own name on other types hands on to a sibling."""
        pairs = zip(function.parameters, call.arguments, strict=False)
        alike = sum(each.annotation == self.type_of(given) for each, given in pairs)
        is_sole = function.body in ([call], [call.parent]) and not isinstance(call.parent, m.If)
        return not is_sole, alike


def _fields_of(owner: m.Class) -> Iterator[tuple[str, str | None]]:
    for each in owner.body:
        is_initialiser = isinstance(each, m.Function) and each.kind == "initialiser"
        for assign in each.children[:1] if is_initialiser else [each]:
            is_declared = isinstance(assign, m.Assign) and (assign.annotation or not is_initialiser)
            if is_declared and isinstance(field := assign.children[0], m.Member):
                yield field.name, getattr(assign, "annotation", None)
