"""The midpoint of a range, in all the ways that it is written."""

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.ir import model as m


def is_middle(node: m.Node, known: Inference, hops: int = 2) -> bool:
    """Whether a number lies a fixed share of the way between two others, give or take one."""
    match plain(node, known):
        case m.Operator() as calculation:
            return _by_operators(calculation, known, hops)
        case m.Call(m.Member(whole)) as call if operator := operator_of(call, known):
            if operator in ("/", ">>"):
                return operator_of(whole, known) in ("+", "-")
            return any(is_middle(each, known, hops) for each in (whole, call.arguments[0]))
        case m.Name() as name if hops:
            settings = known.variables.settings(known.variables.of(name), name.unit)
            return any(
                each.value and is_middle(each.value, known, hops - 1) for each in settings[:4]
            )
    return False


def _by_operators(calculation: m.Operator, known: Inference, hops: int) -> bool:
    match calculation:
        case m.Operator("/" | "//" | ">>" | ">>>", [m.Operator("+" | "-") as whole, share]):
            return bool(literal(share, known)) and len(known.variables.read_in(whole)) > 1
        case m.Operator("*", [m.Operator("+", _), m.Literal(0.5)]):
            return True
        case m.Operator("+" | "-", [left, right]):
            return is_middle(right, known, hops) or (
                literal(right, known) is not None and is_middle(left, known, hops)
            )
    return False


def operator_of(node: m.Node, known: Inference) -> str | None:
    """`a.divide(b)` is `a / b`."""
    if not (isinstance(node, m.Call) and isinstance(node.callee, m.Member) and node.arguments):
        return None
    return known.library.operators.get(node.callee.name)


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
