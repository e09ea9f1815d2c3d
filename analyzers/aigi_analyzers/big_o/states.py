"""How many different cases a recursion that keeps its results can meet."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.marks import Marks, marks_in
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, Growth
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m


def marks_of_search(unit: m.Function, calls: list[m.Call], known: Inference) -> list[Marks]:
    """The tables that are keyed by the state of a recursion, and are not just its data."""
    given = [each for call in calls for each in call.arguments]
    state = set(known.variables.read_in_any([*given, *(each.target for each in unit.parameters)]))
    return [
        each
        for each in marks_in(unit, list(calls), known)
        if each.is_undone or _is_keyed_by(state, each, calls, known)
    ]


def _is_keyed_by(state: set[Variable], marks: Marks, calls: list[m.Call], known: Inference) -> bool:
    match marks.table.parent:
        case m.Index(_, m.Name() as at) if known.variables.of(at) not in state:
            # A table of choices, which is only gone through once they are all made.
            loop = known.value(at).one_of
            if isinstance(loop, m.Loop) and not any(map(loop.contains, calls)):
                return False
    keys = (each for key in marks.keys for each in (key, _renamed(key, known)))
    return not state.isdisjoint(known.variables.read_in_any(keys))


def _renamed(key: m.Node, known: Inference) -> m.Node:
    """The variable that a key is a copy of, as after a cast."""
    value = known.code.names.value(key)
    return value if isinstance(value, m.Name) else key


def states_of(
    keys: list[m.Node], unit: m.Function, calls: list[m.Call], known: Inference
) -> Growth:
    """How many different values a key can take in the course of one recursion."""
    parameters = {known.variables.of(each.target): each for each in known.callees.parameters(unit)}
    count = CONSTANT
    for key in keys:
        read = [parameters[each] for each in known.variables.read_in(key) if each in parameters]
        if known.code.names.is_receiver(key):
            continue
        if read and isinstance(key, (m.Name, m.Conditional, m.Operator, m.Slice, m.Call)):
            count = count.times(max(_range_of(each, calls, known) for each in read))
        elif known.value(key).size != CONSTANT:
            count = count.times(LINEAR)
    return count


def _range_of(parameter: m.Parameter, calls: list[m.Call], known: Inference) -> Growth:
    """A flag has two values, a number as many as the input is long, and a set of bits 2^n."""
    own = known.variables.of(parameter.target)
    given = (known.callees.argument(call, parameter) for call in calls)
    return max((_range_through(each, own, known) for each in given), default=CONSTANT)


def _range_through(given: m.Node | None, own: Variable | None, known: Inference) -> Growth:
    if given is None or known.variables.of(given) == own:
        operators = {each.operator for each in known.variables.settings(own)}
        return EXPONENTIAL if operators & {"|", "^"} else LINEAR if operators else CONSTANT
    return _range_by_value(given, own, known)


def _range_by_value(given: m.Node, own: Variable | None, known: Inference) -> Growth:
    match known.code.names.value(given):
        case m.Operator("-", [m.Literal(), _]) | m.Operator("^", [_, m.Literal()]):
            return CONSTANT
        case m.Operator("|" | "^" | "&" | "+" | "-", [_, bit]) if known.value(bit).size.tier:
            return EXPONENTIAL
        case m.Operator("|" | "^", [_, bits]):
            return CONSTANT if known.value(bits).size == CONSTANT else EXPONENTIAL
        case m.Logical(_, [first, second]) if known.variables.of(first) == own:
            given = second
    return CONSTANT if known.value(given).size == CONSTANT else LINEAR
