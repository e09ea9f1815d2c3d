"""Make the nodes that the syntax only implies."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.nodes import implied, spelled
from aigi_analyzers.languages.treesitter.targets import as_target


def call(name: str, arguments: list[m.Node], raw: Raw) -> m.Call:
    """Of the library, whatever the program itself calls `stack` or `array`."""
    return spelled(implied(f"std.{name}", arguments, raw), f"{name}()")


def stored(target: m.Node, value: m.Node, operator: str = "=") -> m.Assign:
    return at(m.Assign([as_target(target, "write")], value, operator), value.line, value.end_line)


def again(node: m.Node) -> m.Node:
    """A second mention of a place. What would run twice is left out."""
    copy: m.Node
    match node:
        case m.Name(name, spelling=spelling):
            copy = m.Name(name, spelling=spelling)
        case m.Literal(value, variant):
            copy = m.Literal(value, variant)
        case m.Member(owner, name, joint=joint):
            copy = m.Member(again(owner), name, joint=joint)
        case m.Index(owner, key):
            copy = m.Index(again(owner), again(key))
        case m.Operator(operator, operands):
            copy = m.Operator(operator, [again(each) for each in operands])
        case m.Assign([target]):
            return again(target)
        case _:
            copy = m.Opaque("same")
    return at(copy, node.line, node.end_line)


def changed(node: m.Node) -> m.Node:
    """A variable that is handed over to be set, as by `&count`. Its value is unknown from here."""
    if not isinstance(node, m.Name):
        return node
    return at(m.Opaque("address", [node, as_target(again(node), "write")]), node.line)


def unwrapped(node: m.Node) -> m.Node:
    match node:
        case m.Opaque("address", [inner, _]) | m.Operator("address", [inner]):
            return inner
    return node


def noted(node: m.Call, key: str, value: m.Node) -> m.Call:
    """Say more of a call than its arguments do, under a keyword."""
    node.keywords.append(at(m.Entry(at(m.Literal(key), value.line), value), value.line))
    return node


def library_name(callee: m.Node) -> str:
    """`sort` for `sort`, `std::sort` and `std::ranges::sort`."""
    match callee:
        case m.Name(name) | m.Member(m.Name("std" | "ranges" | "fmt"), name):
            return name
        case m.Member(m.Member(m.Name("std"), "ranges"), name):
            return name
    return ""
