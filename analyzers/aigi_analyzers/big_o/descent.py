"""How the problem that a recursive call is given differs from the caller's own."""

from typing import Literal

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.children import fetches_child, is_item, is_over_children
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import host_of
from aigi_analyzers.big_o.middles import is_middle, plain
from aigi_analyzers.big_o.pivots import cuts_at_pivot, is_pivot
from aigi_analyzers.big_o.progress import move_to
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.big_o.variables import Change, Variable, parameter_of
from aigi_analyzers.ir import model as m

Descent = Literal["half", "child", "share", "rest", "step", "none"]
"""A `share` is one side of a partition. The `rest` is all but one item."""
_STRONGEST_FIRST: tuple[Descent, ...] = ("child", "half", "share", "rest", "step")


def descent_of(call: m.Call, known: Inference) -> Descent:
    unit, given = host_of(call), _given_by(call, known)
    found = {_of_argument(each, unit, known) for each in given}
    has_middle = any(is_middle(each, known) for each in given)
    if not has_middle and _steps_toward_an_end(call, unit, known):
        found -= {"half", "child"}
    if found <= {"none"} and _uses_something_up(unit, known):
        return "step"
    return next((each for each in _STRONGEST_FIRST if each in found), "none")


def _given_by(call: m.Call, known: Inference) -> list[m.Node]:
    given = [*call.arguments, *(each.value for each in call.keywords)][:10]
    if isinstance(call.callee, m.Member) and not known.code.names.is_receiver(call.callee.owner):
        given.append(call.callee.owner)
    return given


def _steps_toward_an_end(call: m.Call, unit: m.Function, known: Inference) -> bool:
    """Whether a counter indexes the input, so that other arguments only carry results along."""
    if m.Member in map(type, call.arguments):
        return False
    of, nodes = known.variables.of, known.code.module.own(unit)
    keys = {of(each.key) for each in nodes if type(each) is m.Index} - {None}
    counters = (of(each.children[0]) for each in call.arguments if _is_by_one(each, known))
    return not keys.isdisjoint(counters) and not any(is_item(e, known) for e in call.arguments)


def _is_by_one(node: m.Node, known: Inference) -> bool:
    is_sum = isinstance(node, m.Operator) and node.operator in ("+", "-")
    return is_sum and literal(node.children[-1], known) == 1


def _uses_something_up(unit: m.Function, known: Inference) -> bool:
    """Whether the function itself takes from a collection or moves a counter."""
    return any(
        change.node.unit is unit and (change.how == "take" or change.operator in ("+", "-"))
        for _, change in known.variables.all_within(unit)
    )


def _of_argument(node: m.Node, unit: m.Function, known: Inference, hops: int = 2) -> Descent:
    node = plain(node, known)
    if is_middle(node, known):
        return "half"
    if is_item(node, known):
        return "child"
    match node:
        case (m.Name() as at) | m.Index(m.Name() as at) if is_over_children(at, unit, known):
            return "child"
        case m.Name():
            return _of_variable(node, unit, known, hops) if hops else "none"
        case m.Conditional(_, then, _) | m.Logical(_, [*_, then]):
            return _of_argument(then, unit, known, hops)
    return _of_expression(node, unit, known)


def _of_expression(node: m.Node, unit: m.Function, known: Inference) -> Descent:
    match node:
        case m.Member() | m.Index():
            return _of_part(node, unit, known)
        case m.Call():
            return "child" if fetches_child(node, unit, known) else _of_call(node, known)
        case m.Collection(_, [m.Loop(filters=[test])]):
            return "rest" if getattr(test, "operators", ()) == ("!=",) else "share"
        case m.Operator(_, [_, _]):
            return _of_arithmetic(node, unit, known)
        case m.Literal() | m.Function() | m.Lambda():
            return "none"
    return "step"


def _of_part(node: m.Member | m.Index, unit: m.Function, known: Inference) -> Descent:
    match node:
        case m.Member(owner, name) if not known.code.names.is_receiver(owner):
            return "none" if name in known.library.lengths else "child"
        case m.Member() if isinstance(node.parent, m.Member):
            return "child"
        case m.Index(_, m.Slice(bounds=ends)):
            return _of_cut(node, ends, known)
        case m.Index(owner, key):
            is_link = isinstance(key, m.Name) and known.value(key).one_of is unit
            return "child" if known.value(owner).one_of is unit and not is_link else "step"
    return "step"


def _of_call(call: m.Call, known: Inference) -> Descent:
    use = known.callees.uses.get(call)
    match use:
        case Use("slice" | "window", _, _, ends):
            return _of_slice(ends, known)
        case Use("copy", _, m.Index(_, m.Slice(bounds=ends)), []):
            return _of_slice(ends, known)
        case Use("copy", _, m.Index(), []):
            return "step"
    if isinstance(call.callee, m.Member) and call.callee.name == "filter":
        return "share"
    return "step" if use or call in known.callees.targets else "none"


def _of_arithmetic(node: m.Operator, unit: m.Function, known: Inference) -> Descent:
    match node:
        case m.Operator("+", [m.Index(_, m.Slice()), m.Index(_, m.Slice())]):
            return "rest"
    left, right = node.operands
    moves = {move_to(node, known.variables.of(p.target), known) for p in unit.parameters}
    # `a % b` shrinks in Euclid's algorithm, where `b` is a parameter too.
    if "shrink" in moves or ("wrap" in moves and known.value(right).one_of is unit):
        return "half"
    return "share" if is_pivot(left, known) else "step"


def _of_variable(name: m.Name, unit: m.Function, known: Inference, hops: int) -> Descent:
    settings = _settings_of(name, unit, known)
    if any(each.operator in ("//", "/", ">>") for each in settings):
        return "half"
    if is_pivot(name, known):
        return "share"
    if settings and settings[-1].operator == "=" and settings[-1].value:
        return _of_argument(settings[-1].value, unit, known, hops - 1)
    return "step" if settings or _is_local(known.variables.of(name), unit) else "none"


def _settings_of(name: m.Name, unit: m.Function, known: Inference) -> list[Change]:
    """In `left = sort(left)`, the argument is what the variable held before."""
    every = known.variables.settings(known.variables.of(name), unit)
    return [each for each in every if not each.node.contains(name)]


def _is_local(variable: Variable | None, unit: m.Function) -> bool:
    return isinstance(variable, m.Name) and unit.contains(variable) and not parameter_of(variable)


def _of_cut(part: m.Index, ends: list[m.Node], known: Inference) -> Descent:
    found = _of_slice(ends, known)
    return "share" if found == "step" and cuts_at_pivot(part, known) else found


def _of_slice(ends: list[m.Node], known: Inference) -> Descent:
    for end in ends:
        for part in known.code.module.subtree(end)[:10]:
            match plain(known.code.names.value(part), known):
                case m.Operator("/" | "//" | ">>"):
                    return "half"
                case m.Call() as call if known.callees.action(call) == "search":
                    return "share"
    return "step"
