"""Which statements do something, and which of those carry logic."""

from itertools import pairwise

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, once_per_node
from aigi_analyzers.semantic.shapes import combined, same_code
from aigi_analyzers.semantic.types import container_of

# Without a decision, it takes this many calls for a function to be more than a one-liner.
_LEAST_CALLS = 3
_LOGIC = frozenset({m.Call, m.If, m.Conditional, m.Loop, m.Switch})
_COMPOUND = frozenset({m.If, m.Switch, m.Scoped, m.Loop, m.Try, m.Function, m.Class})
_ATOMS = frozenset({m.Name, m.Literal})
_PROTECTIONS = frozenset({m.Try, m.Throw, m.Jump, m.Assert})
_DECLARATIONS = frozenset({m.Function, m.Class, m.Import, m.Placeholder})


@once_per_node
def running_statements(unit: m.Function, code: Code) -> list[m.Node]:
    """A unit's statements, less those that only declare."""
    return [each for each in code.flow.statements(unit) if not _only_declares(each)]


def work_of(unit: m.Function, code: Code) -> tuple[int, ...]:
    statements = _working(unit, code)
    if unit.parent and all(_only_packs(each, code) for each in statements):
        return ()
    return tuple([statement_shape(each, code) for each in statements])


def substance_of(unit: m.Function, code: Code) -> frozenset[int]:
    """Guards and `try` are left out, so that wrapping code in them dilutes nothing."""
    if unit.parent and not has_logic(unit, code):
        return frozenset()
    statements = [each for each in _working(unit, code) if not _only_protects(each)]
    if unit.parent is None:
        # Blocks may be cut and joined anywhere, so here a statement stands by itself.
        inside = (each for each in statements if _decides(each) or each.parent is not unit)
        return frozenset(statement_shape(each, code) for each in inside)
    # `x = f(y)` is everywhere. With the statement before it, it is the same only in a copy.
    shapes = [0, *(statement_shape(each, code) for each in statements)]
    return frozenset(combined(*pair) for pair in pairwise(shapes))


def has_logic(unit: m.Function, code: Code) -> bool:
    calls = 0
    for node in code.module.own(unit):
        if type(node) in _LOGIC and node not in code.flow.dead:
            calls += type(node) is m.Call and not code.is_log(node)
            if calls >= _LEAST_CALLS or _decides(node):
                return True
    return False


def only_logs(statement: m.Node, code: Code) -> bool:
    """`print(total(rows))` does more: it calls something."""
    return code.is_log(statement) and m.Call not in map(type, code.module.subtree(statement)[1:])


def statement_shape(statement: m.Node, code: Code) -> int:
    """A compound statement is known by its head, so that a change inside it counts once."""
    if type(statement) not in _COMPOUND:
        return code.shapes[statement.order]
    if type(statement) is m.If and statement.branches:
        return code.shapes[statement.branches[0].test.order] ^ 1
    match statement:
        case m.Switch(head) | m.Scoped([head, *_]):
            return code.shapes[head.order] ^ 1
        case m.Loop(iterable=m.Node() as head) | m.Loop(test=m.Node() as head):
            return code.shapes[head.order] ^ 2
        case m.Try() | m.Function() | m.Class():
            return 3
    return code.shapes[statement.order]


@once_per_node
def _working(unit: m.Function, code: Code) -> list[m.Node]:
    return [
        each
        for each in running_statements(unit, code)
        if each not in code.flow.dead and not only_logs(each, code) and not _is_idle(each)
    ]


def _only_declares(statement: m.Node) -> bool:
    if type(statement) in _DECLARATIONS or type(statement.parent) is m.Class:
        return True
    if type(statement) is m.Assign:
        return statement.value is None or type(statement.value) in (m.Function, m.Import)
    return type(statement) is m.Opaque and statement.kind in (
        "export",
        "default export",
        "declaration",
    )


def _is_idle(statement: m.Node) -> bool:
    if type(statement) is m.Return or (type(statement) is m.Assign and _sets_a_name(statement)):
        return statement.value is None or _is_constant(statement.value)
    if type(statement) is m.If:
        return len(statement.branches) == 1 and is_foregone(statement.branches[0].test)
    return type(statement) in _ATOMS


def _sets_a_name(assign: m.Assign) -> bool:
    return assign.operator == "=" and len(assign.targets) == 1 and type(assign.targets[0]) is m.Name


def _only_packs(node: m.Node, code: Code) -> bool:
    """It puts names and constants into a record, and works nothing out: as a mock does."""
    if type(node) is m.Call:
        is_plain = not node.arguments and all(_only_packs(each, code) for each in node.keywords)
        return is_plain and container_of(node, code) == "map"
    match node:
        case m.Assign([m.Name(use="declare")], value, "=") | m.Return(value):
            return value is not None and _only_packs(value, code)
        case m.Collection() | m.Entry() | m.Template():
            return all(_only_packs(each, code) for each in node.children)
    return type(node) in _ATOMS


def _is_constant(value: m.Node) -> bool:
    if type(value) is m.Collection or type(value) is m.Entry:
        return all(map(_is_constant, value.children))
    return type(value) is m.Literal


def is_foregone(test: m.Node) -> bool:
    if type(test) is m.Compare and len(test.operands) == 2:
        left, right = test.operands
        return same_code(left, right) or (_is_constant(left) and _is_constant(right))
    return type(test) is m.Literal


def _only_protects(statement: m.Node) -> bool:
    if type(statement) is m.If and statement.otherwise is None and len(statement.branches) == 1:
        body = statement.branches[0].body
        return len(body) == 1 and (_only_protects(body[0]) or _is_idle(body[0]))
    return type(statement) in _PROTECTIONS


def _decides(node: m.Node) -> bool:
    if type(node) is m.If:
        return not all(is_foregone(branch.test) for branch in node.branches)
    if type(node) is m.Conditional:
        return not is_foregone(node.test)
    return type(node) is m.Loop or type(node) is m.Switch
