"""Go grows and shrinks a slice by assigning to it. The model does so in place."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.nodes import is_same


def resized(lower: GoLowering, assign: m.Assign) -> list[m.Node]:
    """The names of the methods hold a space, unless other languages have them too."""
    target = assign.targets[0]
    match assign.value:
        case m.Call(m.Name("append"), [items, *added]) if added and not lower.variable("append"):
            if is_same(items, target) and "append" not in lower.package.methods:
                return [_added(items, added, assign)]
            return _cut_out(target, items, added, assign) or [assign]
        case m.Index(items, m.Slice() as ends) if is_same(items, target):
            if end := _end_dropped(items, ends.bounds):
                return [_call(items, end, [], assign)]
    return [assign]


def _added(items: m.Node, added: list[m.Node], assign: m.Assign) -> m.Node:
    match added:
        case [m.Operator("spread", many)]:
            return _call(items, "append all", many, assign)
    return _call(items, "append", added, assign)


def _cut_out(target: m.Node, head: m.Node, added: list[m.Node], assign: m.Assign) -> list[m.Node]:
    """`a = append(a[:i], a[i+1:]...)`."""
    match head, added:
        case (
            m.Index(items, m.Slice(m.Literal(0), m.Node() as index)),
            [m.Operator("spread", [m.Index(rest, m.Slice(after, None))])],
        ) if is_same(items, target) and is_same(rest, target):
            match after:
                case m.Operator("+", [start, m.Literal(1)]) if is_same(start, index):
                    return [_call(items, "cut out", [index], assign)]
    return []


def _end_dropped(items: m.Node, ends: list[m.Node]) -> str | None:
    match ends:
        case [m.Literal(1)]:
            return "drop first"
        case [m.Literal(0), m.Operator("-", [m.Call(m.Name("len"), [whole]), m.Literal(1)])]:
            return "drop last" if is_same(whole, items) else None
    return None


def _call(items: m.Node, method: str, arguments: list[m.Node], assign: m.Assign) -> m.Node:
    callee = at(m.Member(items, method), assign.line)
    return at(m.Call(callee, arguments), assign.line, assign.end_line)
