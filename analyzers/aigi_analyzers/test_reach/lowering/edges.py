"""Which decisions are about edge cases."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code

ORDERINGS = frozenset({"<", "<=", ">", ">="})
_EQUALITIES = frozenset({"==", "is"})


def rejects(body: list[m.Node] | None, code: Code) -> bool:
    """It ends by raising an error, or by returning one."""
    last, semantics = body[-1] if body else None, code.knowledge.testing.semantics
    if not isinstance(last, m.Return):
        return throws(body)
    given = last.value.items[-1:] if isinstance(last.value, m.Collection) else [last.value]
    return any(
        (isinstance(each, m.Call) and code.called(each) in semantics.error_makers)
        or (isinstance(each, m.Name) and each.name in semantics.error_names)
        for each in given
    )


def throws(body: list[m.Node] | None) -> bool:
    return bool(body and isinstance(body[-1], m.Throw))


def is_boundary(comparison: m.Compare) -> bool:
    """An ordering that decides a branch. A loop's own test meets its limit on every run."""
    if ORDERINGS.isdisjoint(comparison.operators):
        return False
    node: m.Node = comparison
    while isinstance(node.parent, (m.Logical, m.Operator)):
        node = node.parent
    if isinstance(node.parent, (m.Branch, m.Conditional)):
        return node.parent.test is node
    return isinstance(node.parent, m.Return)


def is_guard(test: m.Node) -> bool:
    """It picks out a value that is missing, empty or zero."""
    match test:
        case m.Logical(_, operands):
            return any(is_guard(each) for each in operands)
        case m.Operator("not", [m.Name() | m.Member() | m.Index()]):
            return True
        case m.Compare((operator,), [left, right]) if operator in _EQUALITIES:
            return _is_nothing(left) or _is_nothing(right)
        case m.Compare(("<" | "<=",), [_, m.Literal(0 | 1 | 2)]):
            return True
    return False


def _is_nothing(node: m.Node) -> bool:
    match node:
        case m.Literal(value):
            return not value and value is not False
        case m.Collection(_, items):
            return not items
    return False
