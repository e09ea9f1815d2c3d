"""Functions that are only the next part of their one caller."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code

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
    variables = {
        node.name
        for node in code.module.own(caller)
        if isinstance(node, m.Name) and node.use == "declare" and not code.names.is_receiver(node)
    }
    given = [*call.arguments, *(entry.value for entry in call.keywords)]
    shared = {node.name for node in given if isinstance(node, m.Name)} & variables
    hands_over = len(shared) >= min(_LEAST_SHARED, len(variables)) and 2 * len(shared) > len(
        variables
    )
    return caller if hands_over else None
