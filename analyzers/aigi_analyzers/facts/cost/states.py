"""How many different cases a recursion that keeps its results can meet."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.inference import Inference
from aigi_analyzers.summaries.cost import CONSTANT, EXPONENTIAL, LINEAR, Growth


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
        if read and isinstance(key, (m.Name, m.Conditional, m.Operator, m.Call)):
            count = count.times(max(_range_of(each, calls, known) for each in read))
        elif known.value(key).size != CONSTANT:
            count = count.times(LINEAR)
    return count


def _range_of(parameter: m.Parameter, calls: list[m.Call], known: Inference) -> Growth:
    """A flag has two values, a number as many as the input is long, and a set of bits 2^n."""
    own, size = known.variables.of(parameter.target), CONSTANT
    for call in calls:
        given = known.callees.argument(call, parameter)
        if given is None or known.variables.of(given) == own:
            if any(each.operator in ("|", "^") for each in known.variables.settings(own)):
                return EXPONENTIAL
            size = max(size, LINEAR if known.variables.settings(own) else CONSTANT)
            continue
        match known.code.names.value(given):
            case m.Operator("-", [m.Literal(), _]) | m.Operator("^", [_, m.Literal()]):
                continue
            case m.Operator("|" | "^" | "&" | "+" | "-", [_, bit]) if known.value(bit).size.tier:
                return EXPONENTIAL
            case m.Operator("|" | "^", [_, bits]):
                if known.value(bits).size != CONSTANT:
                    return EXPONENTIAL
                continue
            case m.Logical(_, [first, second]) if known.variables.of(first) == own:
                given = second
        size = max(size, LINEAR if known.value(given).size != CONSTANT else CONSTANT)
    return size
