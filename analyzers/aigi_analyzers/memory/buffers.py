"""How much a buffer holds, how much is written to it, and where that comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from math import inf
from operator import add, mul, sub

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.examples import constant_of
from aigi_analyzers.semantic.shapes import same_code

POINTERS = ("array", "chars")
"""The annotations of pointers to numbers and to text."""
_WIDTH = regex(r"%[-+# 0']*+(\d{0,9})(?:\.(\d{1,9}))?")
_OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul}
_MOST_TERMS = 16
_DEEPEST = 3
_MOST_SOURCES = 8
_MOST_PARTS = 40


class Length(Struct, frozen=True):
    least: float
    most: float
    """A converted number counts as its least: its range is seldom that of its type."""


def made_by(call: m.Call, code: Code) -> str:
    how = (last_name(each.value) for each in call.keywords if last_name(each.key) == "by")
    return next(how, None) or code.called(call)


def fills_of(call: m.Call) -> list[m.Assign]:
    return [each.value for each in call.keywords if isinstance(each.value, m.Assign)]


def counts_of(call: m.Call, code: Code) -> list[m.Node]:
    """The argument that says how many bytes a call may write, if it has one."""
    places = (at for at, each in code.knowledge.memory.lengths.items() if code.called(call) in each)
    return [call.arguments[at] for at in places if at < len(call.arguments)]


def is_fill(node: m.Node | None) -> bool:
    return node is not None and isinstance(node.parent, m.Entry)


def making_of(buffer: m.Node, code: Code) -> m.Call | None:
    """The one call that gives a variable or a field its memory."""
    if isinstance(buffer, m.Member):
        made = code.fact(_array_fields).get(buffer.name, [])
    elif isinstance(buffer, m.Name):
        made = [each.value for each in _settings(buffer, code)]
    else:
        return None
    return made[0] if len(made) == 1 and isinstance(made[0], m.Call) else None


def size_of(buffer: m.Node, code: Code) -> m.Node | None:
    """The expression that says how many items a buffer has, or bytes if it was asked for those."""
    if isinstance(buffer, m.Index):
        rows = size_of(buffer.owner, code)
        return rows.items[-1] if isinstance(rows, m.Collection) and len(rows.items) == 2 else None
    making = making_of(buffer, code)
    if making is None or len(making.arguments) != 1:
        return None
    is_array = making.constructs and last_name(making.callee) == "array"
    is_sized = is_array or code.called(making) in code.knowledge.memory.byte_allocators
    return making.arguments[0] if is_sized else None


def capacity_of(buffer: m.Node, code: Code) -> int | None:
    size = size_of(buffer, code)
    return number_in(size, code) if size else None


def number_in(node: m.Node, code: Code) -> int | None:
    """A constant, or a sum or product of a few."""
    return _number(node, code, iter(range(_MOST_TERMS)))


def _number(node: m.Node, code: Code, steps: Iterator[int]) -> int | None:
    match code.names.value(node):
        case m.Literal(int(number)):
            return number
        case m.Operator(sign, [left, right]) if (
            sign in _OPERATIONS and next(steps, None) is not None
        ):
            one, other = _number(left, code, steps), _number(right, code, steps)
            return None if one is None or other is None else _OPERATIONS[sign](one, other)
    return None


def length_of(text: m.Node, code: Code, depth: int = 0) -> Length:
    match text:
        case m.Literal(str(written)):
            count = (
                len(written.encode("utf-8", "replace")) if written.isprintable() else len(written)
            )
            return Length(count, count)
        case m.Template(parts):
            every = [length_of(each, code, depth) for each in parts]
            return Length(sum(each.least for each in every), sum(each.most for each in every))
        case m.Call(m.Name(slot), given) if slot.startswith("%"):
            return _converted(slot, given[-1], code, depth)
    return _as_held(text, code, depth)


def _as_held(text: m.Node, code: Code, depth: int) -> Length:
    room = (capacity_of(text, code) or inf) - 1
    sources = list(islice(_sources(text, code), _MOST_SOURCES + 1)) if depth < _DEEPEST else []
    if not 0 < len(sources) <= _MOST_SOURCES:
        return Length(0, room)
    return Length(0, min(room, max(length_of(each, code, depth + 1).most for each in sources)))


def _converted(slot: str, value: m.Node, code: Code, depth: int) -> Length:
    width, precision = _WIDTH.findall(slot)[0]
    least = int(width or 0)
    if not slot.endswith("s"):
        return Length(max(least, 1), max(least, 1))
    # A precision that is passed as an argument is the author's own bound.
    limit = 0 if ".*" in slot else int(precision) if precision else inf
    return Length(least, max(least, min(limit, length_of(value, code, depth).most)))


def _sources(text: m.Node, code: Code) -> Iterator[m.Node]:
    """All that an expression may be. Nothing, unless every one is in sight."""
    match text:
        case m.Conditional(_, then, otherwise):
            yield from (then, otherwise)
        case m.Index(owner) if isinstance(items := code.names.value(owner), m.Collection):
            yield from _longest(items.items)
        case m.Call(_, [whole, *_]) if code.called(text) in code.knowledge.memory.finders:
            yield whole
        case m.Call() if target := code.target(text):
            returns = (each for each in code.module.own(target) if isinstance(each, m.Return))
            yield from (each.value for each in returns if each.value)
        case m.Name():
            yield from _held(text, code)


def _longest(items: list[m.Node]) -> list[m.Node]:
    unknown = [each for each in items if not isinstance(each, m.Literal)]
    return unknown or sorted(items, key=lambda each: len(last_name(each)))[-1:]


def _held(name: m.Name, code: Code) -> list[m.Node]:
    holders = [each.parent for each in code.names.bindings(name)[: 2 * _MOST_SOURCES]]
    match holders:
        case [m.Parameter(unit=unit) as parameter]:
            return _given_for(unit.parameters.index(parameter), unit, code)
    assigns = [each for each in holders if isinstance(each, m.Assign) and each.operator == "="]
    if len(assigns) < len(holders):
        return []
    values = [each.value for each in assigns if each.value]
    match values:
        case [m.Call(constructs=True), _, *_]:
            return values[1:]
    return values


def _given_for(position: int, unit: m.Function, code: Code) -> list[m.Node]:
    calls = code.callers.get(unit, [])[: 2 * _MOST_SOURCES]
    return [given for call in calls for given in call.arguments[position : position + 1]]


def _settings(name: m.Name, code: Code) -> list[m.Assign]:
    """What points a variable somewhere. Text that an array starts with, or is given, does not."""
    found = []
    for binding in code.names.bindings(name)[: 5 * _MOST_SOURCES]:
        holder = binding.parent
        if not isinstance(holder, m.Assign):
            return []
        if holder.value and not is_fill(holder) and not isinstance(holder.value, m.Literal):
            is_read = (
                isinstance(holder.value, m.Call) and last_name(holder.value.callee) == "extract"
            )
            found += [] if is_read else [holder]
    return found


def _array_fields(code: Code) -> dict[str, list[m.Node | None]]:
    found: dict[str, list[m.Node | None]] = {}
    for owner in code.module.every(m.Class):
        for each in owner.body:
            if isinstance(each, m.Assign):
                found.setdefault(last_name(each.targets[0]), []).append(each.value)
    return found


def is_measured(call: m.Call, loose: list[m.Node], code: Code) -> bool:
    """Each text's length is taken beforehand, and is not merely printed."""
    taken = [
        each for each in code.fact(_measurements).get(call.unit, []) if each.order < call.order
    ]
    texts = map(_behind_view, loose)
    return all(any(same_code(text, each) for each in taken[-_MOST_PARTS:]) for text in texts)


def _behind_view(text: m.Node) -> m.Node:
    match text:
        case m.Call(m.Member(owner), []):
            return owner
    return text


def _measurements(code: Code) -> dict[m.Function, list[m.Node]]:
    found: dict[m.Function, list[m.Node]] = {}
    calls = code.calls_to(code.knowledge.memory.measures)
    lengths = code.knowledge.costs.operations.lengths
    members = [each for each in code.module.every(m.Member) if each.name in lengths]
    for node in (*calls, *members):
        is_idle = code.flow.is_statement(node) or code.is_log(node.parent or node)
        if not is_idle and not _is_count(node, code):
            found.setdefault(node.unit, []).extend(code.module.subtree(node)[1:_MOST_PARTS])
    return found


def _is_count(length: m.Node, code: Code) -> bool:
    """A length that only says how much to write bounds nothing."""
    holder = length.parent.parent if isinstance(length.parent, m.Operator) else length.parent
    counted = code.knowledge.memory.lengths.values()
    return isinstance(holder, m.Call) and any(code.called(holder) in each for each in counted)


def is_compared(value: m.Node, code: Code) -> bool:
    """Whether the function sets a variable in `value` against anything but 0 or -1."""
    return not _variables_in(value, code).isdisjoint(code.fact(_compared).get(value.unit, ()))


def _compared(code: Code) -> dict[m.Function, set[str]]:
    found: dict[m.Function, set[str]] = defaultdict(set)
    for test in code.module.every(m.Compare):
        if not any(constant_of(each) in (0, -1) for each in test.operands):
            found[test.unit].update(*(_variables_in(each, code) for each in test.operands))
    return found


def _variables_in(side: m.Node, code: Code) -> set[str]:
    parts = code.module.subtree(side.targets[0] if isinstance(side, m.Assign) else side)
    return {e.name for e in parts[:_MOST_PARTS] if isinstance(e, m.Name) and code.names.bindings(e)}


def is_outside(text: m.Node, code: Code) -> bool:
    """The command line, the environment, or a buffer that input was read into."""
    value = code.names.value(text)
    if isinstance(value, m.Call):
        name, inputs = f"{code.called(value)}()", code.knowledge.security.inputs
        return any(name in each for each in (inputs.environment, inputs.keyboard, inputs.remote))
    if isinstance(value, m.Index) and isinstance(value.owner, m.Name):
        holders = [each.parent for each in code.names.bindings(value.owner)[:1]]
        is_given = any(isinstance(each, m.Parameter) for each in holders)
        return is_given and value.unit.name == code.knowledge.memory.entry
    return False


def is_at_size(read: m.Index, code: Code) -> bool:
    is_address = getattr(read.parent, "operator", "") == "address"
    if not isinstance(read.owner, m.Name) or isinstance(read.key, m.Opaque) or is_address:
        return False
    making, size = making_of(read.owner, code), size_of(read.owner, code)
    if not (making and making.constructs and size) or _may_grow(read.owner, code):
        return False
    size = size.items[0] if isinstance(size, m.Collection) else size
    return any(_reaches(top, size, code) for top in _highest(read, code))


def _may_grow(items: m.Name, code: Code) -> bool:
    uses = code.uses(items)
    is_fixed = code.names.type_of(items) in ("array", "chars")
    return not is_fixed and (
        len(uses) > _MOST_PARTS or any(isinstance(use.parent, (m.Member, m.Call)) for use in uses)
    )


def _highest(read: m.Index, code: Code) -> Iterator[m.Node]:
    """The index, and the last value that a read or a loop gives it with no test in between."""
    yield read.key
    yield from _most_read(read, code)
    for test in code.flow.tests_before(read):
        match test.parent:
            case m.Loop(
                test=m.Compare(("<=",), [counter, top]), step=m.Assign(_, m.Literal(1), "+")
            ):
                if same_code(counter, read.key):
                    yield top
                    return
            case _:
                return


def _most_read(read: m.Index, code: Code) -> Iterator[m.Node]:
    """`n = recv(fd, buffer, size, 0)` may fill the buffer, and leave no `buffer[n]`."""
    call = code.names.value(read.key)
    if not isinstance(call, m.Call) or call is read.key or is_compared(read.key, code):
        return
    if any(same_code(each.targets[0], read.owner) for each in fills_of(call)):
        for count in counts_of(call, code):
            match count:
                case m.Call(m.Name("sizeof"), [m.Opaque(_, [whole])]):
                    yield from filter(None, [size_of(whole, code)])
                case _:
                    yield count


def _reaches(index: m.Node, size: m.Node, code: Code) -> bool:
    one, other = number_in(index, code), number_in(size, code)
    if one is not None and other is not None:
        return one >= other > 1
    if not (isinstance(size, m.Name) and same_code(index, size)):
        return False
    bindings = code.names.bindings(size)[:_MOST_PARTS]
    return bool(bindings) and all(each.order < size.order for each in bindings)
