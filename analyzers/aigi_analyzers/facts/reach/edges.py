"""Which decisions are about edge cases."""

from aigi_analyzers import model as m

ORDERINGS = frozenset({"<", "<=", ">", ">="})
_EQUALITIES = frozenset({"==", "is"})


def is_guard(test: m.Node, body: list[m.Node]) -> bool:
    """It rejects its input, or it picks out a value that is missing, empty or zero."""
    return throws(body) or _finds_nothing(test)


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


def _finds_nothing(test: m.Node) -> bool:
    match test:
        case m.Logical(_, operands):
            return any(_finds_nothing(each) for each in operands)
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
