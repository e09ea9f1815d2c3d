"""The value of a call: by the tables where they know it, or left for the linker."""

from collections.abc import Iterator
from operator import attrgetter

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.symbols import CALLED, DECLARED, Callee
from aigi_analyzers.taint.assignments import fill
from aigi_analyzers.taint.labels import ANY_KEY, FIXED, UNKNOWN, cleared, obscured, united
from aigi_analyzers.taint.library import by_tables, entering, with_escaped_fields
from aigi_analyzers.taint.roles import Role, keyboard, role_of
from aigi_analyzers.taint.scrutiny import note_refusal
from aigi_analyzers.taint.sinks import note_added_words, note_sinks
from aigi_analyzers.taint.summary import Invocation, Labels, TaintLabel, Value
from aigi_analyzers.taint.walk import Operands, Walk

_LABELS = attrgetter("labels")
_FIRST_NAME = regex(r"<?(\w+)>?")


def result_of(walk: Walk, call: m.Call) -> Value:
    called = _name_of(walk, call)
    role, operands = role_of(called, walk.language), _operands_of(walk, call, called)
    callee = _callee_of(walk, call)
    known = None if callee and callee.local else _from_library(walk, call, role, operands)
    if known is None:
        return (
            _left_for_linker(walk, call, callee, operands, operands.owner)
            if callee
            else _unknown(operands)
        )
    if callee and _may_be_own(walk, call, callee, role, operands):
        linked = _left_for_linker(walk, call, callee, operands, FIXED)
        return linked if _is_on_receiver(walk, call) else known
    return known


def _unknown(operands: Operands) -> Value:
    data = united(map(_LABELS, operands.given + operands.named))
    return Value(obscured(united([operands.owner.labels, data]), is_given_data=bool(data)))


def _callee_of(walk: Walk, call: m.Call) -> Callee | None:
    """None where no name could lead to a function."""
    if type(call.callee) is m.Function:
        return None
    callee = walk.references.callee(call)
    return callee if type(call.callee) is m.Member or callee.target.is_named else None


def _operands_of(walk: Walk, call: m.Call, called: str) -> Operands:
    callee, owner, given = call.callee, FIXED, []
    has_callbacks = type(callee) is m.Function
    if type(callee) is m.Member:
        owner = walk.value(callee.owner)
    elif type(callee) is not m.Name and not has_callbacks:
        walk.value(callee)
    for argument in call.arguments:
        is_callback = type(argument) is m.Function
        given.append(FIXED if is_callback else walk.value(argument))
        has_callbacks |= is_callback
    named = [walk.value(each) for each in call.keywords] if call.keywords else []
    returned = _run_callbacks(walk, call, called, owner, given) if has_callbacks else []
    return Operands(owner, given, named, returned)


def _name_of(walk: Walk, call: m.Call) -> str:
    """As the tables know it: a handler's response by one name, and past any wrapper."""
    code, called = walk.code, walk.code.names.qualified(call.callee)
    if walk.responses and (first := _FIRST_NAME.match(called)) and first[1] in walk.responses:
        called = f"<res>{called[first.end() :]}"
    made = code.names.value(call.callee) if called.endswith("()") else None
    if type(made) is m.Call and len(made.arguments) == 1:
        is_wrapper = code.called(made) in walk.security.wrappers
        return code.names.qualified(made.arguments[0]) if is_wrapper else called
    return called


def _from_library(walk: Walk, call: m.Call, role: Role, operands: Operands) -> Value | None:
    if role.sinks:
        note_sinks(walk, call, role.sinks, operands)
    if type(call.callee) is m.Member and call.callee.name in walk.security.word_adders:
        note_added_words(walk, call)
    known = by_tables(walk, call, role, operands)
    if role.filler:
        fill(walk, call, role.filler, operands, known if role.source else None)
    if known is not None and role.clears and walk.code.called(call) in walk.security.formatters:
        return with_escaped_fields(walk, call, role.clears, operands)
    if known is not None and role.clears:
        return Value(cleared(known.labels, _cleared_by(walk, call, role)), known.text)
    return known


def _cleared_by(walk: Walk, call: m.Call, role: Role) -> frozenset[str]:
    is_plain = len(call.passed) == 1
    keeps_slashes = is_plain and walk.code.called(call) in walk.security.slash_keepers
    return role.clears - {"redirect"} if keeps_slashes else role.clears


def _may_be_own(walk: Walk, call: m.Call, callee: Callee, role: Role, operands: Operands) -> bool:
    """What the tables know only by a method's name may still be the program's own method."""
    if (role.effect == "looks up" and not role.clears) or _is_on_receiver(walk, call):
        return True
    if not (type(call.callee) is m.Member and any(map(_LABELS, operands.given + operands.named))):
        return False
    target = callee.target
    if target.is_named:
        is_of_a_class = target.path[-2:-1] in ((CALLED,), (DECLARED,))
        return is_of_a_class or call.callee.name in walk.methods
    # A `find` that is given data may be a repository's, where nothing shows its object's type.
    is_plain = walk.methods.get(call.callee.name) == "keeps"
    return is_plain and walk.code.knowledge.naming.types_are_declared


def _is_on_receiver(walk: Walk, call: m.Call) -> bool:
    return type(call.callee) is m.Member and walk.code.names.is_receiver(call.callee.owner)


def _run_callbacks(
    walk: Walk, call: m.Call, called: str, owner: Value, given: list[Value]
) -> list[Value]:
    """A callback is walked where it stands, and is given the items of the call's object."""
    if isinstance(call.callee, m.Function):
        return [walk.run_unit(call.callee, given)]
    callbacks = [each for each in call.arguments if isinstance(each, m.Function)]
    method, items = last_name(call.callee), UNKNOWN
    if called in walk.security.inputs.keyboard_callbacks:
        items = entering(walk, call, keyboard())
    elif method == "on" and any(each.root == "request" for each in owner.labels):
        items = walk.select(owner, "body")
    elif method == "then":
        items = owner
    elif method in walk.methods or method == "on":
        items = walk.select(owner, ANY_KEY)
    handed = [FIXED, items] if method == "reduce" else [items]
    rest = [FIXED] if method in walk.methods else []
    return [walk.run_unit(each, handed + rest) for each in callbacks]


def _left_for_linker(
    walk: Walk, call: m.Call, callee: Callee, operands: Operands, owner: Value
) -> Value:
    current, given, named = walk.current, operands.given, operands.named
    number = current.numbers.setdefault(call, len(current.numbers))
    arguments = tuple(map(walk.leaving, map(_LABELS, given)))
    keywords = tuple(_keywords(walk, call, named)) if named else ()
    kinds = list(map(type, call.arguments))
    is_literal = not (any(arguments) or m.Call in kinds or any(map(_LABELS, named)))
    name = last_name(call.callee)
    spread = _first_spread(call) if m.Operator in kinds else None
    current.calls[number] = Invocation(
        callee, name, call.line, arguments, keywords, owner.labels, is_literal, spread
    )
    note_refusal(walk, call, name)
    return Value((TaintLabel("result", name, current.key, number),))


def _first_spread(call: m.Call) -> int | None:
    operators = [getattr(each, "operator", "") for each in call.arguments]
    return operators.index("spread") if "spread" in operators else None


def _keywords(walk: Walk, call: m.Call, named: list[Value]) -> Iterator[tuple[str, Labels]]:
    for entry, value in zip(call.keywords, named, strict=True):
        yield (key := last_name(entry.key)), walk.leaving(walk.select(value, key).labels)
