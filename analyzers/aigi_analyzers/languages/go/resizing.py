"""Go grows and shrinks a slice by assigning to it. The model does so in place."""

from aigi_analyzers import model as m
from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.languages.parsed import at


def resized(lower: GoLowering, assign: m.Assign) -> list[m.Node]:
    """The names of the methods hold a space, unless other languages have them too."""
    target = assign.targets[0]
    match assign.value:
        case m.Call(m.Name("append"), [items, *added]) if added and not lower.variable("append"):
            if _is_same(items, target) and "append" not in lower.package.methods:
                return [_added(items, added, assign)]
            return _cut_out(target, items, added, assign) or [assign]
        case m.Index(items, m.Operator("slice", ends)) if _is_same(items, target):
            if end := _end_dropped(items, ends):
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
            m.Index(items, m.Operator("slice", [m.Literal(0), index])),
            [m.Operator("spread", [m.Index(rest, m.Operator("slice", [after]))])],
        ) if _is_same(items, target) and _is_same(rest, target):
            match after:
                case m.Operator("+", [start, m.Literal(1)]) if _is_same(start, index):
                    return [_call(items, "cut out", [index], assign)]
    return []


def _end_dropped(items: m.Node, ends: list[m.Node]) -> str | None:
    match ends:
        case [m.Literal(1)]:
            return "drop first"
        case [m.Literal(0), m.Operator("-", [m.Call(m.Name("len"), [whole]), m.Literal(1)])]:
            return "drop last" if _is_same(whole, items) else None
    return None


def _call(items: m.Node, method: str, arguments: list[m.Node], assign: m.Assign) -> m.Node:
    callee = at(m.Member(items, method), assign.line)
    return at(m.Call(callee, arguments), assign.line, assign.end_line)


def _is_same(one: m.Node, other: m.Node) -> bool:
    match one, other:
        case (m.Name(a), m.Name(b)) | (m.Literal(a), m.Literal(b)):
            return a == b
        case m.Member(owner, a), m.Member(also, b):
            return a == b and _is_same(owner, also)
        case m.Index(owner, key), m.Index(also, twin):
            return _is_same(owner, also) and _is_same(key, twin)
        case (m.Operator(a, parts), m.Operator(b, twins)) | (
            m.Call(m.Name("len" as a), parts),
            m.Call(m.Name(b), twins),
        ):
            return a == b and len(parts) == len(twins) and all(map(_is_same, parts, twins))
    return False
