"""Functions that are only the next part of their one caller."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code

_LEAST_SHARED = 3


def continued_from(unit: m.Function, code: Code) -> m.Function | None:
    """The caller that ends by handing most of its variables to `unit`, and is its only caller."""
    calls = code.callers.get(unit, [])
    if len(calls) != 1 or unit in code.recursive:
        return None
    call, caller = calls[0], calls[0].unit
    holder = call.parent if isinstance(call.parent, m.Await) else call
    tail = holder.parent if isinstance(holder.parent, m.Return) else holder
    if caller.parent is None or caller.body[-1:] != [tail]:
        return None
    return caller if _hands_over(call, code) else None


def _hands_over(call: m.Call, code: Code) -> bool:
    variables = {
        node.name
        for node in code.module.own(call.unit)
        if isinstance(node, m.Name) and node.use == "declare" and not code.names.is_receiver(node)
    }
    given = [*call.arguments, *(entry.value for entry in call.keywords)]
    shared = len({node.name for node in given if isinstance(node, m.Name)} & variables)
    return shared >= min(_LEAST_SHARED, len(variables)) and 2 * shared > len(variables)
