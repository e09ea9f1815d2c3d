"""What a test's outcome proves of the values in it. A guard clears only what it really checks."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import PathWord
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.taint.clearing import (
    HOST_PARTS,
    PATH,
    clear,
    equal,
    inside_folder,
    leave_to_linker,
    listed,
)
from aigi_analyzers.taint.labels import ATTACKS, NEED_OBJECTS
from aigi_analyzers.taint.questions import assume_answer, contains
from aigi_analyzers.taint.walk import Walk, path_of

_TELLING = frozenset({"==", "!=", "is", "is not", "in", "not in"})
_MOST_HOPS = 3


def assume(walk: Walk, test: m.Node, outcome: bool, hops: int = 0) -> None:
    if type(test) is m.Compare:
        if len(test.operators) == 1 and test.operators[0] in _TELLING:
            _compared(walk, test.operators[0], test.operands[0], test.operands[1], outcome, hops)
    elif type(test) is m.Call:
        if last_name(test.callee) == "bool" and len(test.arguments) == 1:
            assume(walk, test.arguments[0], outcome, hops)
        else:
            assume_answer(walk, test, outcome)
    elif type(test) is m.Name:
        _assume_held(walk, test, outcome, hops)
    elif type(test) is m.Logical:
        _assume_joined(walk, test, outcome, hops)
    else:
        _assume_other(walk, test, outcome, hops)


def _assume_other(walk: Walk, test: m.Node, outcome: bool, hops: int) -> None:
    match test:
        case m.Member():
            if not outcome and test.name in HOST_PARTS:
                clear(walk, test, ATTACKS)
        case m.Operator("not", [inner]):
            assume(walk, inner, not outcome, hops)
        case m.Await(inner) | m.Assign(_, m.Node() as inner):
            assume(walk, inner, outcome, hops)
        case m.Operator("in", [left, right]):
            _compared(walk, "in", left, right, outcome, hops)
        case m.Index(table, key) if outcome and not isinstance(key, m.Literal):
            listed(walk, key, table)


def _assume_held(walk: Walk, flag: m.Name, outcome: bool, hops: int) -> None:
    held = walk.code.names.value(flag) if hops < _MOST_HOPS else flag
    if held is not flag and held.unit is flag.unit and _is_still_true(walk, held, flag):
        assume(walk, held, outcome, hops + 1)


def assume_done(walk: Walk, call: m.Call) -> None:
    """A call that stands alone may be there to throw."""
    if call.arguments and walk.code.called(call) in walk.security.checks.asserters:
        clear(walk, call.arguments[0], ATTACKS)
    elif isinstance(call.callee, m.Member) and _path_word(walk, call.callee) == "must be inside":
        inside_folder(walk, call.callee.owner)
    else:
        leave_to_linker(walk, call, is_true=False)


def _assume_joined(walk: Walk, test: m.Logical, outcome: bool, hops: int) -> None:
    operands = test.operands if test.operator != "??" else []
    if test.operator == ("and" if outcome else "or"):
        for operand in operands:
            assume(walk, operand, outcome, hops)
        return
    outcomes = []
    for operand in operands:
        walk.scopes.open()
        assume(walk, operand, outcome, hops)
        outcomes.append(walk.scopes.close())
    walk.scopes.join(outcomes)


def _is_still_true(walk: Walk, test: m.Node, use: m.Name) -> bool:
    """Whether nothing that a stored test looked at has been set since."""
    return test.size < 60 and not any(
        test.order < binding.order < use.order
        for name in walk.code.module.subtree(test)
        if isinstance(name, m.Name)
        for binding in walk.code.names.bindings(name)[-20:]
    )


def _compared(
    walk: Walk, operator: str, left: m.Node, right: m.Node, outcome: bool, hops: int
) -> None:
    holds = outcome != (operator in ("!=", "not in", "is not"))
    if operator in ("in", "not in"):
        if isinstance(left, m.Literal):
            contains(walk, right, left, holds)
        elif holds and isinstance(right, m.Member) and _path_word(walk, right) == "folders above":
            inside_folder(walk, right.owner)
        elif holds:
            listed(walk, left, right)
    else:
        for subject, other in ((left, right), (right, left)):
            if not isinstance(subject, m.Literal):
                _equal(walk, subject, other, holds, hops)


def _equal(walk: Walk, subject: m.Node, other: m.Node, holds: bool, hops: int) -> None:
    if type(subject) is m.Call and _settles(walk, subject, other, holds):
        return
    if type(subject) is m.Operator and subject.operator == "typeof" and type(other) is m.Literal:
        if holds and other.value != "object":
            clear(walk, subject.operands[0], NEED_OBJECTS if other.value == "string" else ATTACKS)
    elif holds:
        equal(walk, subject, other)
        if type(other) is m.Literal and other.value is None:
            _is_nothing(walk, subject)
    elif type(other) is m.Literal and other.value is None:
        _is_something(walk, subject, hops)
    elif type(other) is m.Literal and other.value is False:
        assume(walk, subject, True, hops)


def _is_nothing(walk: Walk, subject: m.Node) -> None:
    """A search that found nothing, or a check that gave no error."""
    code = walk.code
    if type(subject) is m.Call and code.called(subject) in walk.security.checks.part_finders:
        assume_answer(walk, subject, False)
    elif type(subject) is m.Name and subject.name in code.knowledge.errors.names:
        call = _giver_of_error(walk, subject)
        if call and call.unit is subject.unit and _is_still_true(walk, call, subject):
            leave_to_linker(walk, call, is_true=True)


def _is_something(walk: Walk, subject: m.Node, hops: int) -> None:
    if _giver_of_error(walk, subject) is None:
        assume(walk, subject, True, hops)


def _giver_of_error(walk: Walk, held: m.Node) -> m.Call | None:
    """The call whose result this is, if that may be an error."""
    call = walk.code.names.value(held) if walk.code.knowledge.errors.none_is_success else None
    return call if type(call) is m.Call else None


def _settles(walk: Walk, call: m.Call, other: m.Node, holds: bool) -> bool:
    """Whether the call is one whose result is compared to learn of its argument."""
    if not isinstance(method := call.callee, m.Member):
        return False
    match _path_word(walk, method), call.arguments, other:
        case _, [item], m.Operator("-") if method.name in walk.security.checks.finders:
            if not holds:
                listed(walk, item, method.owner)
        case "common start", [m.Collection(_, paths)], _:
            for path in paths if holds else ():
                inside_folder(walk, path)
        case "last part", [whole], _:
            if holds and path_of(whole) == path_of(other):
                clear(walk, whole, PATH)
        case _:
            return False
    return True


def _path_word(walk: Walk, member: m.Member) -> PathWord | None:
    return walk.security.checks.path_words.get(member.name)
