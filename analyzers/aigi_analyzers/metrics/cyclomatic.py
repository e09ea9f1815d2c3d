"""McCabe's count of paths, as radon counts Python and ESLint counts JavaScript."""

from aigi_analyzers import model as m
from aigi_analyzers.module import Module

_LEAVES = frozenset({m.Name, m.Literal, m.Parameter})


def cyclomatic(unit: m.Function, module: Module) -> int:
    count, assertion = 1 + module.early_exits.get(unit, 0), None
    for node in module.own(unit):
        # An assertion is one decision, whatever it tests.
        if type(node) not in _LEAVES and not (assertion and assertion.contains(node)):
            count += decisions(node)
            assertion = node if isinstance(node, m.Assert) else None
    return count


def decisions(node: m.Node) -> int:
    match node:
        case m.Member() | m.Call() | m.Index():
            return node.optional
        case m.Assign():
            return node.operator in ("and", "or", "??")
        case m.Branch() | m.Conditional() | m.Handler() | m.Assert() | m.Default():
            return 1
        case m.Logical():
            return len(node.operands) - 1
        case m.Loop():
            return 1 + len(node.filters) + (node.otherwise is not None)
        case m.Case():
            return not node.is_default
        case m.Try():
            return node.otherwise is not None
    return 0
