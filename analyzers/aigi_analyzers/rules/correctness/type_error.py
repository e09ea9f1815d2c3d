"""A value is used in a way that its type does not allow."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.guards import measured, provision_for
from aigi_analyzers.semantic.types import example_values, kind_of


@rule(
    "correctness",
    "type_safety",
    "high",
    fix="Convert the value, or use an operation that its type has.",
)
def type_error(code: Code) -> Iterator[Fault]:
    """A value is used in a way that its type does not allow.

    The types come from literals, the standard library, and the arguments that calls and examples
    give. For Python most of these are ty's findings.

    Bad (a.py):
        def report(rows):
            return "rows: " + len(rows)
    Good (a.py):
        def report(rows):
            return f"rows: {len(rows)}"
    Bad (a.js):
        export const lowest = () => [10, 9, 100].sort()[0];
    Good (a.js):
        export const lowest = () => [10, 9, 100].sort((a, b) => a - b)[0];
    """
    behaviour = code.knowledge.behaviour
    for node in _whole_numbers_needed(code):
        is_fraction = kind_of(node, code) == "fraction"
        if is_fraction and not provision_for(node, behaviour.raised.bad_type, code):
            yield Fault(node, "a fraction stands where a whole number is needed", will_fail=True)
    for call, method in code.method_calls(behaviour.values.sorts_as_text):
        if not call.arguments and _holds_numbers(method.owner, code):
            yield Fault(call, "numbers are sorted as text, so 10 comes before 9", "medium")


def _whole_numbers_needed(code: Code) -> Iterator[m.Node]:
    values = code.knowledge.behaviour.values
    for call in code.calls_to(values.needs_whole_numbers):
        yield from call.arguments
    for index in code.module.every(m.Index) if values.is_strict else ():
        if type(index.key) is not m.Literal:
            yield from _positions_in(index, code)


def _positions_in(index: m.Index, code: Code) -> list[m.Node]:
    """None where the key may be a map's."""
    key, kind = index.key, kind_of(index.owner, code)
    if isinstance(key, m.Slice):
        positions, is_sequence = key.bounds, kind is not None
    else:
        positions, is_sequence = [key], kind in ("list", "text", "tuple")
    return positions if is_sequence or any(_is_halved(each, code) for each in positions) else []


def _is_halved(key: m.Node, code: Code) -> bool:
    """`len(rows) / 2` is a position, whatever it indexes."""
    match code.names.value(key):
        case m.Operator("/", [whole, m.Literal()]):
            return any(measured(code.names.value(n), code) for n in code.module.subtree(whole))
    return False


def _holds_numbers(items: m.Node, code: Code, steps: int = 6) -> bool:
    match value := code.names.value(items):
        case (
            m.Collection("list", [m.Operator("spread", [inner])])
            | m.Call(m.Name("Set") | m.Member(m.Name("Array"), "from"), [inner])
            | m.Call(m.Member(inner, "slice" | "filter"))
        ):
            return steps > 0 and _holds_numbers(inner, code, steps - 1)
        case m.Collection("list", [_, _, *_] as listed):
            return all(kind_of(each, code) == "number" for each in listed)
        case m.Call(m.Member(_, "map"), [m.Name("Number")]):
            return True
        case m.Name():
            return _is_shown_with_numbers(value, code)
    return False


def _is_shown_with_numbers(name: m.Name, code: Code) -> bool:
    given = (b.parent for b in code.names.bindings(name) if isinstance(b.parent, m.Parameter))
    lists = (each for holder in given for each in example_values(holder, code))
    shown = [item for each in lists if isinstance(each, list) for item in each]
    return bool(shown) and all(isinstance(item, (int, float)) for item in shown)
