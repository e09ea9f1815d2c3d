"""Values of the wrong type, and ways of not being checked."""

from collections import defaultdict
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.guards import measured, provision_for
from aigi_analyzers.facts.kinds import example_values, kind_of, plain
from aigi_analyzers.module import TypeEscape
from aigi_analyzers.rules.returns import never_answers
from aigi_analyzers.rules.rule import Fault, rule

_TYPES = "type_safety"
_ESCAPES = {
    "any": "`any` turns checking off",
    "untyped": "`{}` has no type",
    "cast": "{} is not checked",
}


@rule(
    "correctness", _TYPES, "high", fix="Convert the value, or use an operation that its type has."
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
    if isinstance(key, m.Operator) and key.operator == "slice":
        positions, is_sequence = key.operands, kind is not None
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


@rule("correctness", _TYPES, "high", fix="Correct the code or the annotation, whichever is wrong.")
def contradicted_annotation(code: Code) -> Iterator[Fault]:
    """The code disagrees with a type annotation, and only the annotation shows it.

    It costs no points, or deleting the annotation would raise the score. Where the line is sure to
    fail on a value of the declared type, it still blocks.

    Bad (a.py):
        def add(names: list[str], name: str) -> None:
            names.push(name)
    Good (a.py):
        def add(names: list[str], name: str) -> None:
            names.append(name)
    Bad (a.ts):
        export function total(prices: number[]): number {
          prices.forEach((price) => console.log(price));
        }
    Good (a.ts):
        export function total(prices: number[]): number {
          return prices.reduce((sum, price) => sum + price, 0);
        }
    """
    for unit in (
        code.module.units if code.source.form == "whole" and not code.source.elisions else ()
    ):
        # A last call may be one that always raises.
        if unit.promises_result and never_answers(unit, code) and not _ends_in_own_call(unit, code):
            yield Fault(unit, f"`{unit.name}` declares a result, and returns none", will_fail=True)


def _ends_in_own_call(unit: m.Function, code: Code) -> bool:
    last = unit.body[-1].value if isinstance(unit.body[-1], m.Await) else unit.body[-1]
    if not isinstance(last, m.Call) or code.is_log(last):
        return False
    return not isinstance(last.callee, m.Member) or code.names.is_receiver(last.callee.owner)


@rule("correctness", _TYPES, "low", fix="Give the real type, or use `unknown` and test the value.")
def unchecked_type(code: Code) -> Iterator[Fault]:
    """TypeScript is told not to check: `any`, a parameter with no type, or a blind cast.

    A wrong value then travels until it fails. A function is charged once, whichever ways it uses,
    so trading one for another gains nothing.

    Bad (a.ts):
        export const nameOf = (user: any) => user.name;
    Good (a.ts):
        export const nameOf = (user: { name: string }) => user.name;
    """
    by_function: dict[int, list[TypeEscape]] = defaultdict(list)
    for escape in code.module.escapes:
        by_function[escape.function].append(escape)
    units = {unit.offset: unit for unit in reversed(code.module.units)}
    for offset, (first, *others) in by_function.items():
        more = f", and {len(others)} more like it" if others else ""
        unit = units.get(offset, code.module.root)
        yield Fault(
            unit, _ESCAPES[first.kind].format(first.text) + more, line=first.line, subject=unit.name
        )


@rule("correctness", _TYPES, "low", fix="Use `===` or `!==`.")
def loose_equality(code: Code) -> Iterator[Fault]:
    """`==` converts its operands before it compares them.

    So `"" == 0` and `"1" == true`. A test for `null`, and operands that are known to be of one
    type, are left alone. A function is charged once.

    Bad (a.js):
        export const isFree = (price) => price == 0;
    Good (a.js):
        export const isFree = (price) => price === 0;
    """
    charged = set()
    for test in code.module.every(m.Compare):
        if test.coerces and test.unit not in charged and _may_convert(test, code):
            charged.add(test.unit)
            yield Fault(test, f"`{written(test.operands[0])}` is compared loosely")


def _may_convert(test: m.Compare, code: Code) -> bool:
    kinds = [
        "text" if getattr(each, "operator", "") == "typeof" else kind_of(each, code)
        for each in test.operands
    ]
    left, right = (each and plain(each) for each in kinds)
    return "nothing" not in kinds and not (left and left == right)
