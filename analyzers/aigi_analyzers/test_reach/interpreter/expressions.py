"""Literals, operators, comparisons and assignments, and objects that no plain call makes."""

from collections.abc import Sequence
from functools import partial

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import (
    contains,
    fill,
    items_of,
    merge,
    new_set,
    refill,
)
from aigi_analyzers.test_reach.interpreter.functions import construct, overloads_of
from aigi_analyzers.test_reach.interpreter.members import special
from aigi_analyzers.test_reach.interpreter.operators import (
    ORDERS,
    binary,
    equal,
    identical,
    ordered,
    text_of,
    truth,
    unary,
)
from aigi_analyzers.test_reach.interpreter.reflection import is_of_type
from aigi_analyzers.test_reach.interpreter.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    CONSTANTS,
    EVEN,
    TEXT,
    UNKNOWN,
    Cells,
    Class,
    Foreign,
    Frame,
    Instance,
    Key,
    ListValue,
    MapValue,
    Mock,
    Unknown,
    Value,
    constant,
    is_unknown,
    likely,
    new_list,
)
from aigi_analyzers.test_reach.interpreter.variables import assign, read


def _collection(run: Run, step: ir.Collection, frame: Frame) -> Value:
    if step.kind == "map":
        return _map(run, step.items, frame)
    items, is_open = list[Value](), False
    for part in step.items:
        if type(part) is ir.Spread:
            more = items_of(run, run.value(part.value, frame))
            items, is_open = [*items, *more.items], is_open or more.is_open
        else:
            items.append(run.value(part, frame))
    return new_set(items, is_open) if step.kind == "set" else new_list(items, step.kind, is_open)


def _map(run: Run, parts: Sequence[ir.Instruction], frame: Frame) -> Value:
    made = MapValue(is_object=run.semantics.maps_are_objects)
    for part in parts:
        if isinstance(part, ir.Entry):
            fill(made, run.value(part.key, frame), run.value(part.value, frame))
        else:
            merge(run, made, run.value(part.value, frame) if type(part) is ir.Spread else UNKNOWN)
    return made


def _record(run: Run, step: ir.Record, frame: Frame) -> Value:
    kind = read(run, step.type_name, frame) if step.type_name else None
    made = Instance(kind if isinstance(kind, Class) else Class(step.type_name))
    if run.semantics.zeros:
        made.cells.update(dict.fromkeys(made.of.fields, 0))
    given: Cells = {}
    for part in step.items:
        if isinstance(part, ir.Entry):
            key = run.value(part.key, frame)
            given[key] = run.value(part.value, frame)
        elif isinstance(part, ir.Spread) and isinstance(
            rest := run.value(part.value, frame), Instance
        ):
            made.cells.update(rest.cells)
    made.cells.update(given)
    return made


def _new(run: Run, step: ir.New, frame: Frame) -> Value:
    match step.value:
        case ir.Call(_, [*arguments, ir.Class() as unnamed]):
            # A class with no name, written where its one object is made.
            kind, given = run.value(unnamed, frame), run.values(arguments, frame)
            return construct(run, kind, given, {}) if isinstance(kind, Class) else UNKNOWN
    made = run.value(step.value, frame)
    if isinstance(made, Foreign):
        made.is_plain = False
    elif isinstance(made, Instance) and isinstance(frame.receiver, Instance):
        made.cells.setdefault(Key.OUTER, frame.receiver)
    return made


def _implicit(run: Run, step: ir.Implicit, frame: Frame) -> Value:
    if step.how == "mock":
        return Mock(cells={Key.SPEC: step.type_name})
    kind, test = read(run, step.type_name, frame), frame.receiver
    if step.how == "injected":
        return _injected(run, kind, test)
    if not isinstance(kind, Class):
        return Instance(Class(step.type_name))
    is_nested = any(each.owner is kind for each in run.stack[-8:])
    return UNKNOWN if is_nested else construct(run, kind, (), {})


def _injected(run: Run, kind: Value, test: Value) -> Value:
    """The longest constructor gets the test's mocks by type, and the other fields by name."""
    # For an interface, the framework supplies a class that cannot be seen.
    if not (isinstance(kind, Class) and kind.cells and isinstance(test, Instance)):
        return UNKNOWN
    mocks = {name: value for name, value in test.cells.items() if isinstance(value, Mock)}
    by_type = {each.cells.get(Key.SPEC): each for each in mocks.values()}
    forms = [each.ir.parameters for each in overloads_of(kind.cells.get(kind.name))]
    given = [by_type.get(each.type_name) or Mock() for each in max(forms, key=len, default=())]
    if isinstance(made := construct(run, kind, given, {}), Instance):
        for name in [each for each in kind.fields if made.cells.get(each) is None]:
            run.put(made.cells, name, mocks.get(name) or Mock())
    return made


def _template(run: Run, step: ir.Template, frame: Frame) -> Value:
    parts = [text_of(run, run.value(each, frame)) for each in step.parts]
    pattern = constant("".join(each if isinstance(each, str) else "?" for each in parts))
    if step.is_format or not isinstance(pattern, str):
        return TEXT
    return pattern if all(isinstance(e, str) for e in parts) else Unknown("str", 0.95, pattern)


def _operator(run: Run, step: ir.Operator, frame: Frame) -> Value:
    match step.symbol, run.values(step.operands, frame):
        case symbol, [value]:
            return unary(run, symbol, value)
        case "instanceof", [value, kind]:
            return likely(is_of_type(run, value, kind))
        case "in", [key, owner]:
            return likely(contains(run, owner, key))
        case symbol, [left, right]:
            return binary(run, symbol, left, right)
    return UNKNOWN


def _logical(run: Run, step: ir.Logical, frame: Frame) -> Value:
    value = run.value(step.operands[0], frame)
    for operand in step.operands[1:]:
        value = _continued(run, step.symbol, value, operand, frame)
    return value


def _continued(run: Run, symbol: str, left: Value, right: ir.Instruction, frame: Frame) -> Value:
    missing = "" if run.semantics.runs_commands else None
    known = identical(left, missing) if symbol == "??" else truth(run, left)
    goes_on = 1 - known if symbol == "or" else known
    if goes_on in (0, 1):
        return run.value(right, frame) if goes_on else left
    outcomes: list[Value] = [UNKNOWN]
    run.either(goes_on, lambda: outcomes.append(run.value(right, frame)))
    other = outcomes[-1]
    if symbol != "and" and not is_unknown(other) and not isinstance(other, CONSTANTS):
        return other
    second = truth(run, other)
    chance = goes_on * second if symbol == "and" else 1 - goes_on * (1 - second)
    return Unknown(chance=chance) if chance else False


def _compare(run: Run, step: ir.Compare, frame: Frame) -> Value:
    left, chance = run.value(step.operands[0], frame), 1.0
    for symbol, operand in zip(step.symbols, step.operands[1:], strict=False):
        right = run.value(operand, frame)
        are_numbers = isinstance(left, (int, float)) and isinstance(right, (int, float))
        # Only equal operands tell `<` from `<=`.
        if step.boundary is not None and are_numbers and symbol in ORDERS and left == right:
            run.mark(~step.boundary, frame)
        converts = step.coerces and not are_numbers and type(left) is not type(right)
        chance *= (
            EVEN if converts and None not in (left, right) else _holds(run, symbol, left, right)
        )
        if not chance:
            break
        left = right
    return likely(chance)


def _holds(run: Run, symbol: str, left: Value, right: Value) -> float:
    if symbol in ORDERS:
        return ordered(run, symbol, left, right)
    if symbol == "!=" and (hook := special(run, left, symbol)):
        return truth(run, run.call(hook, right))
    if symbol in ("in", "not in"):
        chance = contains(run, right, left)
    else:
        chance = equal(run, left, right) if symbol in ("==", "!=") else identical(left, right)
    return chance if symbol in ("==", "is", "in") else 1 - chance


def _conditional(run: Run, step: ir.Conditional, frame: Frame) -> Value:
    chance = truth(run, run.value(step.test, frame))
    run.mark(~step.branch, frame, chance)
    run.mark(~(step.branch + 1), frame, 1 - chance)
    return run.either(chance, *(partial(run.value, e, frame) for e in (step.then, step.otherwise)))


def _assign(run: Run, step: ir.Assign, frame: Frame) -> Value:
    if step.operator == "=":
        value = run.value(step.value, frame)
    elif step.operator in ("and", "or", "??"):
        value = _continued(run, step.operator, run.value(step.targets[0], frame), step.value, frame)
    else:
        old = run.value(step.targets[0], frame)
        value = binary(run, step.operator, old, run.value(step.value, frame))
        if isinstance(old, ListValue) and isinstance(value, ListValue) and old.kind == "list":
            refill(run, old, *value.contents)
            value = old
    for target in step.targets if run.live else ():
        assign(run, target, value, frame)
    return value


def _delete(run: Run, step: ir.Delete, frame: Frame) -> None:
    for target in step.targets:
        if isinstance(target, (ir.Member, ir.Index)):
            assign(run, target, ABSENT, frame)


def _valued(run: Run, step: ir.Valued, frame: Frame) -> Value:
    run.put(frame.cells, Key.RESULT, UNKNOWN)
    run.value(step.value, frame)
    return frame.cells.get(Key.RESULT, UNKNOWN)


def _unknown_after(run: Run, frame: Frame, *parts: ir.Instruction) -> Value:
    run.values(parts, frame)
    return UNKNOWN


STEPS: Steps = {
    ir.Const: lambda _, step, __: step.value,
    ir.Name: lambda run, step, frame: read(run, step.name, frame),
    ir.Await: lambda run, step, frame: run.value(step.value, frame),
    ir.IsScript: lambda _, __, frame: (
        frame.is_script or bool(frame.function and not frame.place[1])
    ),
    ir.Collection: _collection,
    ir.Record: _record,
    ir.New: _new,
    ir.Implicit: _implicit,
    ir.Template: _template,
    ir.Operator: _operator,
    ir.Logical: _logical,
    ir.Compare: _compare,
    ir.Conditional: _conditional,
    ir.Assign: _assign,
    ir.Delete: _delete,
    ir.Valued: _valued,
    ir.Result: lambda run, e, frame: run.put(frame.cells, Key.RESULT, run.value(e.value, frame)),
    ir.Opaque: lambda run, step, frame: _unknown_after(run, frame, *step.parts),
    # Parts of a collection or a pattern that stand where none is expected, as in markup.
    ir.Entry: lambda run, step, frame: _unknown_after(run, frame, step.key, step.value),
    ir.Default: lambda run, step, frame: _unknown_after(run, frame, step.target, step.value),
    ir.Spread: lambda run, step, frame: _unknown_after(run, frame, step.value),
}
