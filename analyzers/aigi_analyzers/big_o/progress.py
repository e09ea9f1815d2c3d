"""How a variable moves toward the end of a loop or a recursion."""

from typing import Literal

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.middles import is_middle, operator_of, plain
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m

Move = Literal["up", "down", "shrink", "wrap", "grow", "bisect", "follow", "take", "other"]
_SHRINKING = ("/", "//", ">>", ">>>", "%")
_BY_OPERATOR: dict[str, Move] = {
    **dict.fromkeys(("/", "//", ">>", ">>>", "&"), "shrink"),
    **dict.fromkeys(("*", "<<", "**"), "grow"),
    "%": "wrap",
}
_BY_OWN_BITS: dict[str, Move] = {"+": "grow", "-": "shrink", "^": "shrink"}
_BY_STORE: dict[str, Move] = {"-": "take", "+": "up"}
_BY_CHANGE: dict[str, Move] = {"take": "take", "add": "up"}
_BY_SUBJECT: dict[str, Move] = {"slice": "down", "copy": "down", "divide": "shrink"}


def move_of(change: Change, variable: Variable, known: Inference) -> Move | None:
    """None for a change that leaves the variable, and the length of what it holds, as they are."""
    if change.how == "store":
        # Counting an entry down, or marking it, uses the table up.
        is_mark = change.operator == "=" and isinstance(change.value, m.Literal)
        return "take" if is_mark else _BY_STORE.get(change.operator)
    if change.how != "set" or change.value is None:
        return _BY_CHANGE.get(change.how)
    if change.operator != "=":
        return _by_operator(change.operator, change.value, variable, known)
    return move_to(change.value, variable, known)


def move_to(value: m.Node, variable: Variable, known: Inference, hops: int = 3) -> Move:
    """How a variable moves when it is given a new value."""
    value = plain(value, known)
    if is_middle(value, known):
        return "bisect"
    match value:
        case m.Operator(_, [_, _]):
            return _by_arithmetic(value, variable, known, hops)
        case m.Template(parts) if variable in map(known.variables.of, parts):
            return "up"
        case m.Index(owner, m.Slice()) if known.variables.of(owner) == variable:
            return "down"
        case m.Call():
            return _by_call(value, variable, known)
        case m.Member() | m.Index():
            return "follow"
        case m.Conditional(_, then, otherwise):
            return _either(*(move_to(each, variable, known, hops) for each in (then, otherwise)))
        case m.Name() if hops:
            return _by_name(value, variable, known, hops)
    return "other"


def _either(one: Move, other: Move) -> Move:
    return one if one == other else "follow" if "follow" in (one, other) else "other"


def _by_arithmetic(value: m.Operator, variable: Variable, known: Inference, hops: int) -> Move:
    operator, (left, right) = value.operator, value.operands
    if known.variables.of(plain(left, known)) == variable:
        return _by_operator(operator, right, variable, known)
    if known.variables.of(right) == variable and operator in ("+", "*", "%"):
        return _by_operator(operator, left, variable, known)
    inner = move_to(left, variable, known, hops)
    if (operator, inner, known.callees.action(left)) == ("%", "up", "most"):
        return "wrap"
    if operator in _SHRINKING and variable in known.variables.read_in(left):
        return inner if operator == "%" else "shrink"
    return inner if inner in ("up", "down", "shrink", "grow") else "other"


def _by_call(call: m.Call, variable: Variable, known: Inference) -> Move:
    if (operator := operator_of(call, known)) and variable in known.variables.read_in(call.callee):
        return _by_operator(operator, call.arguments[0], variable, known)
    if use := known.callees.uses.get(call):
        return _by_library(call, use, variable, known) if use.subject else "other"
    is_getter = isinstance(call.callee, m.Member) and not call.arguments
    return "follow" if is_getter and variable in known.variables.read_in(call) else "other"


def _by_library(call: m.Call, use: Use, variable: Variable, known: Inference) -> Move:
    if use.action in ("take", "pull", "shift", "lookup", "read"):
        return "follow"
    if use.action in _BY_SUBJECT and known.variables.of(use.subject) == variable:
        return _BY_SUBJECT[use.action]
    if use.action in ("least", "most") and variable in map(known.variables.of, call.arguments):
        return "up" if use.action == "most" else "down"
    return "up" if use.action == "search" and variable in known.variables.read_in(call) else "other"


def _by_name(name: m.Name, variable: Variable, known: Inference, hops: int) -> Move:
    for earlier in known.variables.settings(known.variables.of(name), name.unit)[-2:]:
        if earlier.value and earlier.operator == "=":
            move = move_to(earlier.value, variable, known, hops - 1)
            if move != "other":
                return move
    return "other"


def _by_operator(operator: str, operand: m.Node, variable: Variable, known: Inference) -> Move:
    if operator in _BY_OPERATOR:
        return _BY_OPERATOR[operator]
    if variable in known.variables.read_in(operand):
        if operator == "|":
            return "grow"
        if operator in _BY_OWN_BITS and _is_own_share(operand, variable, known):
            return _BY_OWN_BITS[operator]
    if operator not in ("+", "-"):
        return "other"
    return "up" if (operator == "+") == ((literal(operand, known) or 1) > 0) else "down"


def _is_own_share(operand: m.Node, variable: Variable, known: Inference) -> bool:
    """Adding a number to itself doubles it; adding or taking its lowest bit moves that bit up."""
    operators = {getattr(each, "operator", "") for each in known.code.module.subtree(operand)}
    return bool(operators & {"&", "//"}) or known.variables.of(operand) == variable
