"""Where the text that is copied comes from, and whether its length was looked at."""

from collections import defaultdict

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.examples import constant_of
from aigi_analyzers.semantic.shapes import same_code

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
        is_idle = code.flow.is_statement(node) or code.is_log(node.parent or node)
        if not is_idle and not _is_count(node, code):
            found.setdefault(node.unit, []).extend(code.module.subtree(node)[1:_MOST_PARTS])
    return found


def _is_count(length: m.Node, code: Code) -> bool:
    """A length that only says how much to write bounds nothing."""
    holder = length.parent.parent if isinstance(length.parent, m.Operator) else length.parent
    counted = code.knowledge.memory.lengths.values()
    return isinstance(holder, m.Call) and any(code.called(holder) in each for each in counted)


def is_compared(value: m.Node, code: Code) -> bool:
    """Whether the function sets a variable in `value` against anything but 0 or -1."""
    return not _variables_in(value, code).isdisjoint(code.fact(_compared).get(value.unit, ()))


def _compared(code: Code) -> dict[m.Function, set[str]]:
    found: dict[m.Function, set[str]] = defaultdict(set)
    for test in code.module.every(m.Compare):
        if not any(constant_of(each) in (0, -1) for each in test.operands):
            found[test.unit].update(*(_variables_in(each, code) for each in test.operands))
    return found


def _variables_in(side: m.Node, code: Code) -> set[str]:
    parts = code.module.subtree(side.targets[0] if isinstance(side, m.Assign) else side)
    return {e.name for e in parts[:_MOST_PARTS] if isinstance(e, m.Name) and code.names.bindings(e)}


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
