"""How a variable moves toward the end of a loop or a recursion."""

from typing import Literal

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.arithmetic import literal
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.facts.cost.variables import Change, Variable

Move = Literal["up", "down", "shrink", "wrap", "grow", "bisect", "follow", "take", "other"]
_SHRINKING = ("/", "//", ">>", ">>>", "%")
_GROWING = ("*", "<<", "**")
_BY_SUBJECT: dict[str, Move] = {"slice": "down", "copy": "down", "divide": "shrink"}


def move_of(change: Change, variable: Variable, known: Inference) -> Move | None:
    """None for a change that leaves the variable, and the length of what it holds, as they are."""
    if change.how == "store":
        # Counting an entry down, or marking it, uses the table up.
        is_mark = change.operator == "=" and isinstance(change.value, m.Literal)
        return (
            "take"
            if is_mark or change.operator == "-"
            else "up"
            if change.operator == "+"
            else None
        )
    if change.how != "set":
        return "take" if change.how == "take" else "up" if change.how == "add" else None
    if change.value is None:
        return None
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
        case m.Index(owner, m.Operator("slice")) if known.variables.of(owner) == variable:
            return "down"
        case m.Call():
            return _by_call(value, variable, known)
        case m.Member() | m.Index():
            return "follow"
        case m.Conditional(_, then, otherwise):
            moves = {move_to(each, variable, known, hops) for each in (then, otherwise)}
            return moves.pop() if len(moves) == 1 else "follow" if "follow" in moves else "other"
        case m.Name() if hops:
            return _by_name(value, variable, known, hops)
    return "other"


def _by_arithmetic(value: m.Operator, variable: Variable, known: Inference, hops: int) -> Move:
    operator, (left, right) = value.operator, value.operands
    if known.variables.of(plain(left, known)) == variable:
        return _by_operator(operator, right, variable, known)
    if known.variables.of(right) == variable and operator in ("+", "*", "%"):
        return _by_operator(operator, left, variable, known)
    inner = move_to(left, variable, known, hops)
    if operator == "%" and inner == "up" and known.callees.action(left) == "most":
        return "wrap"
    if operator in _SHRINKING and variable in known.variables.read_in(left):
        return inner if operator == "%" else "shrink"
    return inner if inner in ("up", "down", "shrink", "grow") else "other"


def _by_call(call: m.Call, variable: Variable, known: Inference) -> Move:
    if (operator := _operator_of(call, known)) and variable in known.variables.read_in(call.callee):
        return _by_operator(operator, call.arguments[0], variable, known)
    use, is_read = known.callees.uses.get(call), variable in known.variables.read_in(call)
    if use is None:
        is_link = is_read and isinstance(call.callee, m.Member) and not call.arguments
        return "follow" if is_link else "other"
    if use.subject is None:
        return "other"
    if use.action in ("take", "pull", "shift", "lookup", "read"):
        return "follow"
    if use.action in _BY_SUBJECT and known.variables.of(use.subject) == variable:
        return _BY_SUBJECT[use.action]
    if use.action in ("least", "most") and variable in map(known.variables.of, call.arguments):
        return "up" if use.action == "most" else "down"
    return "up" if use.action == "search" and is_read else "other"


def _operator_of(node: m.Node, known: Inference) -> str | None:
    """`a.divide(b)` is `a / b`."""
    if not (isinstance(node, m.Call) and isinstance(node.callee, m.Member) and node.arguments):
        return None
    return known.code.knowledge.costs.operations.operators.get(node.callee.name)


def _by_name(name: m.Name, variable: Variable, known: Inference, hops: int) -> Move:
    for earlier in known.variables.settings(known.variables.of(name), name.unit)[-2:]:
        if earlier.value and earlier.operator == "=":
            move = move_to(earlier.value, variable, known, hops - 1)
            if move != "other":
                return move
    return "other"


def plain(node: m.Node, known: Inference) -> m.Node:
    """A number without the rounding around it."""
    while True:
        use = known.callees.uses.get(node)
        match node:
            case m.Call() if use and use.action == "number" and use.subject:
                node = use.subject
            case m.Operator("|", [inner, m.Literal(0)]) | m.Operator(
                "~", [m.Operator("~", [inner])]
            ):
                node = inner
            case m.Await(inner):
                node = inner
            case _:
                return node


def is_middle(node: m.Node, known: Inference, hops: int = 2) -> bool:
    """Whether a number lies a fixed share of the way between two others, give or take one."""
    match plain(node, known):
        case m.Operator("/" | "//" | ">>" | ">>>", [whole, share]) if literal(share, known):
            is_sum = isinstance(whole, m.Operator) and whole.operator in ("+", "-")
            return is_sum and len(known.variables.read_in(whole)) > 1
        case m.Operator("*", [m.Operator("+", _), m.Literal(0.5)]):
            return True
        case m.Operator("+" | "-", [left, right]):
            return is_middle(right, known, hops) or (
                literal(right, known) is not None and is_middle(left, known, hops)
            )
        case m.Call(m.Member(whole)) as call if operator := _operator_of(call, known):
            if operator in ("/", ">>"):
                return _operator_of(whole, known) in ("+", "-")
            return any(is_middle(each, known, hops) for each in (whole, call.arguments[0]))
        case m.Name() as name if hops:
            settings = known.variables.settings(known.variables.of(name), name.unit)
            return any(
                each.value and is_middle(each.value, known, hops - 1) for each in settings[:4]
            )
    return False


def _by_operator(operator: str, operand: m.Node, variable: Variable, known: Inference) -> Move:
    if operator in _SHRINKING:
        return "wrap" if operator == "%" else "shrink"
    if operator in _GROWING:
        return "grow"
    uses_itself = variable in known.variables.read_in(operand)
    if operator == "&" or (operator == "|" and uses_itself):
        return "shrink" if operator == "&" else "grow"
    if operator not in ("+", "-", "^"):
        return "other"
    # Adding a number to itself doubles it; adding or taking its lowest bit moves that bit up.
    bits = any(
        getattr(n, "operator", "") in ("&", "//") for n in known.code.module.subtree(operand)
    )
    if uses_itself and (bits or known.variables.of(operand) == variable):
        return "grow" if operator == "+" else "shrink"
    if operator == "^":
        return "other"
    return "up" if (operator == "+") == ((literal(operand, known) or 1) > 0) else "down"
