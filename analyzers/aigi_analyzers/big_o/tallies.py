"""Values that a loop builds up from their own last value, and so sizes by its rounds."""

from itertools import pairwise

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import SMALL, Inference, Value, product
from aigi_analyzers.big_o.spans import nearest_loop, span_of
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, Growth
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m


def built_up(binding: m.Node, assign: m.Assign, known: Inference) -> Value | None:
    """None where the rounds say no more than the assignment does."""
    loop = nearest_loop(assign) if assign.targets[0] is binding else None
    variable = known.variables.of(binding)
    if not (loop and isinstance(variable, m.Name) and variable.unit is assign.unit):
        return None
    if _fans_out(assign, variable, loop, known):
        return Value("list", EXPONENTIAL) if _rounds(assign, known) >= LINEAR else None
    return _by_fixed_steps(assign, variable, known)


def _by_fixed_steps(assign: m.Assign, variable: Variable, known: Inference) -> Value | None:
    operator, step = _step(assign, variable, known)
    if step is None or known.value(step).size != CONSTANT:
        return None
    if operator == "-" and _stops_at_a_floor(assign.parent, variable, known):
        return SMALL  # It is never larger than it was before the loop.
    return _after_rounds(assign, operator, step, known)


def _after_rounds(assign: m.Assign, operator: str, step: m.Node, known: Inference) -> Value | None:
    kind, rounds = known.value(step).kind, _rounds(assign, known)
    if operator == "+" and CONSTANT < rounds < LINEAR and kind in ("number", "text"):
        return Value(kind, rounds)
    loop = assign.parent
    is_counted = getattr(loop, "iterable", None) or span_of(loop, known)
    if operator == "*" and is_counted and rounds == LINEAR and (literal(step, known) or 0) >= 2:
        return Value("number", EXPONENTIAL)
    return None


def _rounds(assign: m.Assign, known: Inference) -> Growth:
    return product(known.repeats(assign)).growth


def _step(assign: m.Assign, variable: Variable, known: Inference) -> tuple[str, m.Node | None]:
    """The operator and the other operand of `a += b`, `a = a + b` or `a = b + a`."""
    if assign.operator != "=":
        return assign.operator, assign.value
    match assign.value:
        case m.Operator(_, [_, _] as parts) | m.Template([_, _] as parts):
            others = [each for each in parts if known.variables.of(each) != variable]
            if len(others) == 1:
                return getattr(assign.value, "operator", "+"), others[0]
    return "", None


def _fans_out(assign: m.Assign, variable: Variable, loop: m.Loop, known: Inference) -> bool:
    """A list is replaced by one with two items for each of its own, in a counted loop."""
    if not (loop.iterable or span_of(loop, known)) or assign.operator != "=":
        return False
    match assign.value:
        case m.Operator("+", [m.Collection(_, [first]), m.Collection(_, [second])]):
            return all(_covers(each, variable, known) for each in (first, second))
        case m.Name() as following:
            return _gains_two_each(following, variable, loop, known)
    return False


def _gains_two_each(following: m.Name, level: Variable, loop: m.Loop, known: Inference) -> bool:
    changes = known.variables.changes(known.variables.of(following), loop)
    adds = [each.node for each in changes if each.how == "add" and not each.keys]
    return known.value(following).kind == "list" and any(
        first.parent is second.parent and _covers(nearest_loop(first), level, known)
        for first, second in pairwise(adds)
    )


def _covers(loop: m.Node | None, variable: Variable, known: Inference) -> bool:
    if not isinstance(loop, m.Loop) or loop.filters:
        return False
    if span := span_of(loop, known):
        return variable in known.variables.read_in(loop.iterable or span.stop)
    return known.variables.of(loop.iterable) == variable


def _stops_at_a_floor(loop: m.Node | None, variable: Variable, known: Inference) -> bool:
    match loop.test if isinstance(loop, m.Loop) else None:
        case m.Compare((">" | ">=",), [counter, m.Literal()]) | m.Logical(
            "and", [m.Compare((">" | ">=",), [counter, m.Literal()]), *_]
        ):
            return known.variables.of(counter) == variable
    return False
