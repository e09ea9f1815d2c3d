"""The order in which the statements of a file or a class take effect."""

from itertools import pairwise

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name

_MOST_BASES = 5


def in_running_order(body: list[m.Node], code: Code) -> list[m.Node]:
    if code.knowledge.naming.types_are_declared and body and body[0].unit.parent is None:
        return declarations_first(body, code)
    if not code.knowledge.testing.semantics.hoists:
        return body
    ordered = sorted(body, key=lambda each: not isinstance(each, m.Function))
    for before, marker in pairwise(body):
        if isinstance(marker, m.Opaque) and marker.kind == "default export":
            ordered.append(_default_export(before, marker))
    return ordered


def declarations_first(body: list[m.Node], code: Code) -> list[m.Node]:
    """Where code is compiled, all that is declared exists before any value is worked out."""
    classes = {each.name: each for each in body if isinstance(each, m.Class)}

    def depth(node: m.Class) -> int:
        level, count = {node.name}, 0
        while level and count < _MOST_BASES:
            level = {
                last_name(base) for name in level for base in classes[name].bases
            } & classes.keys()
            count += 1
        return count

    def rank(node: m.Node) -> int:
        if isinstance(node, m.Class):
            return depth(node)
        is_function = isinstance(node, m.Function) and node.kind != "initialiser"
        return 0 if is_function or isinstance(node, m.Import) else 10 + is_static(node, code)

    return sorted(body, key=rank)


def is_static(field: m.Node, code: Code) -> bool:
    if isinstance(field, m.Function) and field.kind == "initialiser":
        return "static" in field.modifiers or any(is_static(each, code) for each in field.body[:1])
    words = getattr(field, "modifiers", ())
    is_constant = "const" in words and not code.knowledge.testing.semantics.has_pointers
    return "static" in words or is_constant


def _default_export(value: m.Node, marker: m.Node) -> m.Node:
    if isinstance(value, m.Class) or (isinstance(value, m.Function) and value.kind != "value"):
        value = m.Name(value.name)
    export = m.Assign([m.Name("default", "declare")], value)
    export.line, export.parent = marker.line, marker.parent
    return export
