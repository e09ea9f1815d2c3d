"""What kind of value an expression has, or None where that is not known."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Container
from aigi_analyzers.knowledge.tables.values import ValueKind
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.examples import examples_in
from aigi_analyzers.semantic.guards import measured

_Kind = TypeVar("_Kind")
NUMBERS: tuple[ValueKind, ...] = ("number", "fraction")
_OF_TYPE: dict[type, ValueKind] = {
    type(None): "nothing", bool: "truth", int: "number", float: "number", str: "text",
    list: "list", tuple: "tuple", set: "set", dict: "record",
}  # fmt: skip
_OF_LITERAL: dict[str, ValueKind] = {
    "list": "list",
    "tuple": "tuple",
    "set": "set",
    "map": "record",
}
_CONTAINERS: dict[ValueKind, Container] = {
    "list": "list", "set": "set", "record": "map", "map": "map", "text": "text",
}  # fmt: skip
_MOST_STEPS = 40
_MOST_BINDINGS = 12


def kind_of(node: m.Node, code: Code) -> ValueKind | None:
    """Annotations play no part, so erasing one hides no fault."""
    return code.fact(_KindInference).of(node)


def container_of(node: m.Node, code: Code) -> Container | None:
    """For costs and hints: where the kind is unknown, an annotation or a method's name will do."""
    costs, names = code.knowledge.costs, code.names
    is_typed = code.knowledge.naming.types_are_declared
    if is_typed and (declared := costs.container_types.get(names.type_of(node) or "")):
        return declared
    value = names.value(node)
    if type(value) is m.Member:
        return None
    if kind := kind_of(value, code):
        return _CONTAINERS.get(kind)
    if bindings := names.bindings(value):
        return costs.container_types.get(getattr(bindings[0].parent, "annotation", None) or "")
    if type(value) is m.Call:
        return _first_to_match(code.called(value), costs.containers)
    # Bytes cost what text does.
    is_string = type(value) is m.Literal and isinstance(value.value, str)
    return "text" if is_string or type(value) is m.Template else None


def _first_to_match(name: str, table: Mapping[_Kind, Patterns]) -> _Kind | None:
    for kind, patterns in table.items():
        if name in patterns:
            return kind
    return None


def kind_of_value(value: object) -> ValueKind | None:
    return _OF_TYPE.get(type(value))


def example_values(parameter: m.Parameter, code: Code) -> list[object]:
    """What the documentation's examples give for a parameter."""
    examples = code.fact(examples_in).get(parameter.unit, [])
    index = (
        parameter.unit.parameters.index(parameter)
        if examples and parameter.parent is parameter.unit
        else -1
    )
    if index < 0 or parameter.passing not in ("position", "either"):
        return []
    return [each.arguments[index] for each in examples if index < len(each.arguments)]


class _KindInference:
    def __init__(self, code: Code) -> None:
        self._code, self._values = code, code.knowledge.behaviour.values
        self._known: dict[m.Node, ValueKind | None] = {}
        self._given: dict[m.Parameter, ValueKind | None] = {}
        self._looped = code.nodes_within(code.module.every(m.Loop))
        self._steps = 0
        self._character: ValueKind | None = None if self._values.characters_are_numbers else "text"

    def of(self, node: m.Node) -> ValueKind | None:
        work_out = _WAYS.get(type(node))
        if work_out and node not in self._known and self._steps < _MOST_STEPS:
            self._known[node] = None
            self._steps += 1
            self._known[node] = work_out(self, node)
            self._steps -= 1
        return self._known.get(node)

    def _of_member(self, member: m.Member) -> ValueKind | None:
        items = measured(member, self._code)
        return "number" if items and self.of(items) in ("list", "text") else None

    def _of_comparison(self, comparison: m.Compare) -> ValueKind | None:
        """An array library compares item by item."""
        return "truth" if all(map(self.of, comparison.operands)) else None

    def _of_choice(self, choice: m.Conditional) -> ValueKind | None:
        return _common([self.of(choice.then), self.of(choice.otherwise)])

    def _of_item(self, item: m.Index) -> ValueKind | None:
        whole = self.of(item.owner)
        if isinstance(item.key, m.Slice):
            return whole if whole in ("text", "list", "tuple") else None
        return self._character if whole == "text" and self.of(item.key) != "text" else None

    def _of_operation(self, operation: m.Operator) -> ValueKind | None:
        if (operator := operation.operator) == "not":
            return "truth"
        found = set(map(self.of, operation.operands))
        if operator == "/":
            return None if found.isdisjoint(NUMBERS) else "fraction"
        if found.issubset(NUMBERS) and operator in ("+", "-", "*", "//", "%"):
            return "fraction" if "fraction" in found else "number"
        if operator != "+":
            return None
        if found == {"text"} and len(operation.operands) > 1:
            return "text"
        return "list" if self._values.is_strict and found == {"list"} else None

    def _of_call(self, call: m.Call) -> ValueKind | None:
        if type(method := call.callee) is m.Member and (owner := self.of(method.owner)):
            return self._values.methods.get(plain(owner), {}).get(method.name)
        return _first_to_match(self._code.called(call), self._values.made_by)

    def _of_variable(self, name: m.Name) -> ValueKind | None:
        names = self._code.names
        if not 0 < len(names.bindings(name)) <= _MOST_BINDINGS:
            return None
        # In a loop a later assignment comes round again.
        bindings = names.bindings(name) if name in self._looped else [*names.reaching(name)]
        if self._values.characters_are_numbers and any(map(_is_step, bindings)):
            # What is stepped by a number may be a pointer.
            bindings = [each for each in names.bindings(name) if not _is_step(each)]
        return _common([self._of_binding(each) for each in bindings])

    def _of_binding(self, binding: m.Node) -> ValueKind | None:
        holder = binding.parent
        if type(holder) is m.Assign and holder.value and holder.operator in ("=", "+", "-"):
            return self.of(holder.value)
        if type(holder) is m.Loop and holder.iterable:
            return self._character if self.of(holder.iterable) == "text" else None
        if type(holder) is not m.Parameter or type(binding) is not m.Name:
            return None
        if holder not in self._given:
            self._given[holder] = self._of_parameter(holder, binding)
        return self._given[holder]

    def _of_parameter(self, parameter: m.Parameter, name: m.Name) -> ValueKind | None:
        if shown := example_values(parameter, self._code):
            return _common([kind_of_value(each) for each in shown])
        return "text" if self._is_used_as_text(name) else None

    def _is_used_as_text(self, parameter: m.Name) -> bool:
        code = self._code
        return len(code.names.bindings(parameter)) == 1 and any(
            type(use.parent) is m.Member
            and self._is_text_method(use.parent)
            and next(code.flow.conditions(use), None) is None
            for use in code.uses(parameter)[:_MOST_STEPS]
        )

    def _is_text_method(self, method: m.Member) -> bool:
        given = method.parent.arguments if type(method.parent) is m.Call else []
        is_shared = method.name in self._values.text_or_bytes
        return method.name in self._values.text_only or (
            is_shared and any(self.of(each) == "text" for each in given)
        )


_WAYS: dict[type[m.Node], Callable[[_KindInference, Any], ValueKind | None]] = {
    m.Name: _KindInference._of_variable,
    m.Call: _KindInference._of_call,
    m.Member: _KindInference._of_member,
    m.Index: _KindInference._of_item,
    m.Operator: _KindInference._of_operation,
    m.Compare: _KindInference._of_comparison,
    m.Conditional: _KindInference._of_choice,
    m.Literal: lambda _, node: None if _is_bytes(node) else kind_of_value(node.value),
    m.Template: lambda _, node: None if any(map(_is_bytes, node.parts)) else "text",
    m.Collection: lambda _, node: _OF_LITERAL.get(node.kind),
}


def _is_bytes(node: m.Node) -> bool:
    return type(node) is m.Literal and node.variant == "bytes"


def plain(kind: ValueKind) -> ValueKind:
    """The built-in type that a kind belongs to."""
    return "number" if kind in NUMBERS else kind


def _is_step(binding: m.Node) -> bool:
    return isinstance(binding.parent, m.Assign) and binding.parent.operator in ("+", "-")


def _common(kinds: list[ValueKind | None]) -> ValueKind | None:
    found = set(kinds)
    return found.pop() if len(found) == 1 else None
