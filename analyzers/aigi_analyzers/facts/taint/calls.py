"""The value of a call: by the tables where they know it, or left for the linker."""

import re

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name
from aigi_analyzers.facts.taint.buffers import fill
from aigi_analyzers.facts.taint.callees import callee_of
from aigi_analyzers.facts.taint.commands import note_added_words
from aigi_analyzers.facts.taint.library import by_tables, entering
from aigi_analyzers.facts.taint.roles import keyboard, role_of
from aigi_analyzers.facts.taint.sinks import note_sinks
from aigi_analyzers.facts.taint.walk import Walk
from aigi_analyzers.summaries.flow import Callee, Invocation, Strand, Value
from aigi_analyzers.summaries.strands import (
    ANY_KEY,
    FIXED,
    UNKNOWN,
    cleared,
    obscured,
    united,
)

_FIRST_NAME = re.compile(r"<?(\w+)>?")


def result_of(walk: Walk, call: m.Call) -> Value:
    callee, called = call.callee, walk.code.called(call)
    if walk.responses and (first := _FIRST_NAME.match(called)) and first[1] in walk.responses:
        called = f"<res>{called[first.end() :]}"
    made = walk.code.names.value(callee) if called.endswith("()") else None
    if isinstance(made, m.Call) and len(made.arguments) == 1:
        is_wrapper = walk.code.called(made) in walk.security.wrappers
        called = walk.code.names.qualified(made.arguments[0]) if is_wrapper else called
    role = role_of(called, walk.code.source.language)
    owner = FIXED
    if isinstance(callee, m.Member):
        owner = walk.value(callee.owner)
    elif not isinstance(callee, m.Name | m.Function):
        walk.value(callee)
    given = [FIXED if type(each) is m.Function else walk.value(each) for each in call.arguments]
    named = [walk.value(each) for each in call.keywords]
    returned = _run_callbacks(walk, call, called, owner, given)
    target = callee_of(call, walk)
    is_own = target is not None and walk.code.target(call) is not None
    if role.sinks and not is_own:
        note_sinks(walk, call, role.sinks, owner, given, named)
    if isinstance(callee, m.Member) and callee.name in walk.security.word_adders:
        note_added_words(walk, call)
    known = None if is_own else by_tables(walk, call, role, owner, [*given, *named], returned)
    if known is None and call.constructs and named and not given:
        # A struct keeps each value under the name of its field.
        known = Value(united(each.strands for each in named))
    if role.filler and not is_own:
        # A library's name reads as a variable, and is no data.
        is_object = called.startswith("<") or "(" in called
        taken = known if known and role.source else owner if is_object else FIXED
        fill(walk, call, role.filler, given, taken)
    if known is not None and role.clears:
        known = Value(cleared(known.strands, role.clears), known.text)
    # What the tables know only by a method's name may still be the program's own method.
    is_open = known is None or (role.effect == "looks up" and not role.clears)
    if target and (
        is_open or target.via == "receiver" or (target.via == "object" and target.owner)
    ):
        linked = _left_for_linker(
            walk, call, target, owner if known is None else FIXED, given, named
        )
        return linked if known is None or target.via == "receiver" else known
    return known or Value(obscured(united(each.strands for each in (owner, *given, *named))))


def _run_callbacks(
    walk: Walk, call: m.Call, called: str, owner: Value, given: list[Value]
) -> list[Value]:
    """A callback is walked where it stands, and is given the items of the call's object."""
    if isinstance(call.callee, m.Function):
        return [walk.run_unit(walk, call.callee, given)]
    callbacks = [each for each in call.arguments if isinstance(each, m.Function)]
    if not callbacks:
        return []
    method, items = last_name(call.callee), UNKNOWN
    if called in walk.security.inputs.keyboard_callbacks:
        items = entering(walk, call, keyboard())
    elif method == "on" and any(each.root == "request" for each in owner.strands):
        items = walk.select(owner, "body")
    elif method == "then":
        items = owner
    elif method in walk.methods or method == "on":
        items = walk.select(owner, ANY_KEY)
    handed = [FIXED, items] if method == "reduce" else [items]
    rest = [FIXED] if method in walk.methods else []
    return [walk.run_unit(walk, each, handed + rest) for each in callbacks]


def _left_for_linker(
    walk: Walk, call: m.Call, target: Callee, owner: Value, given: list[Value], named: list[Value]
) -> Value:
    frame = walk.frame
    number = frame.numbers.setdefault(call, len(frame.numbers))
    keys = [last_name(each.key) for each in call.keywords]
    frame.calls[number] = Invocation(
        target,
        call.line,
        tuple(each.strands for each in given),
        tuple(
            (key, walk.select(value, key).strands) for key, value in zip(keys, named, strict=True)
        ),
        owner.strands,
        not any(each.strands for each in (*given, *named))
        and not any(isinstance(each, m.Call) for each in call.arguments),
    )
    return Value((Strand("result", target.name, frame.key, number),))
