"""Where the text that is copied comes from, and whether its length was looked at."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.shapes import same_code

_MOST_PARTS = 40


def is_measured(call: m.Call, loose: list[m.Node], code: Code) -> bool:
    """Each text's length is taken beforehand, and is not merely printed."""
    taken = [
        each for each in code.fact(_measurements).get(call.unit, []) if each.order < call.order
    ]
    texts = map(_behind_view, loose)
    return all(any(same_code(text, each) for each in taken[-_MOST_PARTS:]) for text in texts)


def _behind_view(text: m.Node) -> m.Node:
    match text:
        case m.Call(m.Member(owner), []):
            return owner
    return text


def _measurements(code: Code) -> dict[m.Function, list[m.Node]]:
    found: dict[m.Function, list[m.Node]] = {}
    calls = code.calls_to(code.knowledge.memory.measures)
    lengths = code.knowledge.costs.operations.lengths
    members = [each for each in code.module.every(m.Member) if each.name in lengths]
    for node in (*calls, *members):
        if not code.flow.is_statement(node) and not code.is_log(node.parent or node):
            found.setdefault(node.unit, []).extend(code.module.subtree(node)[1:_MOST_PARTS])
    return found


def is_outside(text: m.Node, code: Code) -> bool:
    """The command line, the environment, or a buffer that input was read into."""
    value = code.names.value(text)
    if isinstance(value, m.Call):
        name, inputs = f"{code.called(value)}()", code.knowledge.security.inputs
        return any(name in each for each in (inputs.environment, inputs.keyboard, inputs.remote))
    if isinstance(value, m.Index) and isinstance(value.owner, m.Name):
        holders = [each.parent for each in code.names.bindings(value.owner)[:1]]
        is_given = any(isinstance(each, m.Parameter) for each in holders)
        return is_given and value.unit.name == code.knowledge.memory.entry
    return False
