"""Lower what makes objects, arrays and collections in C#."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.expressions import call_with
from aigi_analyzers.languages.csharp.grammar import parts_of, type_name
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, child, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import entry
from aigi_analyzers.languages.treesitter.objects import allocation
from aigi_analyzers.languages.treesitter.targets import name_of

_UNNAMED = "new"
_INITIALISER = "initializer_expression"


def typed(value: m.Node | None, kind: str | None) -> m.Node | None:
    """`new()` makes the type that its variable is declared with."""
    if kind and isinstance(value, m.Call) and getattr(value.callee, "name", "") == _UNNAMED:
        value.callee = at(m.Name(kind), value.line)
    return value


def _object(lower: Lowering, raw: Raw) -> m.Node:
    """Properties that are set at once are keywords, and the first items one more argument."""
    made = placed(m.Name(type_name(raw.child_by_field_name("type")) or _UNNAMED), raw)
    call = call_with(lower, made, child(raw, "argument_list"))
    call.constructs = True
    items = []
    for each in parts_of(lower, child(raw, _INITIALISER)):
        key = each.child_by_field_name("left") if each.type == "assignment_expression" else None
        if key and key.type == "identifier":
            call.keywords.append(entry(text_of(key), lower.field(each, "right"), each))
        else:
            items.append(_item(lower, each, key))
    if items:
        is_keyed = all(isinstance(each, m.Entry) for each in items)
        call.arguments.append(placed(m.Collection("map" if is_keyed else "list", items), raw))
    return call


def _item(lower: Lowering, raw: Raw, key: Raw | None) -> m.Node:
    if key:
        return placed(m.Entry(lower.inner(key), lower.field(raw, "right")), raw)
    item = lower.node(raw)
    if raw.type == _INITIALISER and isinstance(item, m.Collection) and len(item.items) == 2:
        return placed(m.Entry(*item.items), raw)
    return item


def _initialiser(lower: Lowering, raw: Raw) -> m.Node:
    """Within another initialiser, `{ Name = value }` sets a property and no variable."""
    items = [
        entry(name_of(each.targets[0]), each.value, raw)
        if isinstance(each, m.Assign) and each.value and each.operator == "="
        else each
        for each in lower.all(parts_of(lower, raw))
    ]
    return m.Collection("list", items)


def _anonymous(lower: Lowering, raw: Raw) -> m.Node:
    entries: list[m.Node] = []
    name = ""
    for each in parts_of(lower, raw):
        if each.next_sibling and each.next_sibling.type == "=":
            name = text_of(each)
        else:
            value = lower.node(each)
            entries.append(entry(name or name_of(value), value, each))
            name = ""
    return m.Collection("map", entries)


def _array(lower: Lowering, raw: Raw) -> m.Node:
    if items := child(raw, _INITIALISER):
        return lower.node(items)
    lengths: list[m.Node] = []
    kind = raw.child_by_field_name("type")
    while kind and kind.type == "array_type":
        lengths[:0] = lower.all(parts_of(lower, kind.child_by_field_name("rank")))
        kind = kind.child_by_field_name("type")
    return allocation(lengths, raw)


TABLE: Table = {
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _object),
    "anonymous_object_creation_expression": _anonymous,
    **dict.fromkeys(
        """array_creation_expression implicit_array_creation_expression stackalloc_expression
        implicit_stackalloc_expression""".split(),
        _array,
    ),
    _INITIALISER: _initialiser,
    "collection_expression": lambda lower, raw: m.Collection("list", lower.all(raw.named_children)),
    **dict.fromkeys(("collection_element", "expression_element"), Lowering.inner),
    "spread_element": lambda lower, raw: m.Operator("spread", [lower.inner(raw)]),
    "with_initializer": _anonymous,
}
