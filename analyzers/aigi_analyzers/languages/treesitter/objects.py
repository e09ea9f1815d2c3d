"""Lower what the languages of classes and declared types have in common."""

from collections.abc import Iterable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import children, group, placed, text_of
from aigi_analyzers.languages.treesitter.members import member_of_receiver
from aigi_analyzers.languages.treesitter.switches import assigning
from aigi_analyzers.languages.treesitter.targets import named

ARRAY = "array"


def declared(raw: Raw) -> m.Name:
    return placed(m.Name(text_of(raw), "declare"), raw)


def field(
    name: str,
    value: m.Node | None,
    kind: str | None,
    raw: Raw,
    *,
    is_final: bool,
    modifiers: Iterable[str] = (),
    marks: Iterable[str] = (),
) -> m.Node:
    """A value that has to be worked out is code, and so has a unit of its own."""
    target = member_of_receiver(name, raw.start_point.row + 1)
    assign = m.Assign([target], value and named(value, name), annotation=kind, constant=is_final)
    assign.modifiers, assign.marks = tuple(modifiers), tuple(marks)
    placed(assign, raw)
    if value is None or isinstance(value, (m.Function, m.Literal)):
        return assign
    return placed(m.Function(f"<{name}>", body=[assign], kind="initialiser"), raw)


def signatures_in(body: Raw | None) -> tuple[str, ...]:
    """The methods of a class that have no body."""
    methods = children(body, "method_declaration")
    bare = (each for each in methods if each.child_by_field_name("body") is None)
    return tuple(text_of(each.child_by_field_name("name")) for each in bare)


def local(name: m.Node, value: m.Node | None, kind: str | None, raw: Raw) -> m.Node:
    assign = placed(m.Assign([name], value, annotation=kind), raw)
    if isinstance(name, m.Name) and isinstance(value, m.Switch):
        assign.value = None
        return group([assign, assigning(value, name.name, "=")])
    if isinstance(name, m.Name) and value:
        named(value, name.name)
    return assign


def allocation(lengths: list[m.Node], raw: Raw) -> m.Node:
    """`new int[n][m]` is `array((n, m))`."""
    shape = lengths if len(lengths) < 2 else [placed(m.Collection("tuple", lengths), raw)]
    return m.Call(placed(m.Name(ARRAY), raw), list(shape), constructs=True)


def type_test(value: m.Node, kind: str, name: Raw | None, raw: Raw) -> m.Node:
    """`value instanceof Kind name` tests the value, and gives it another name."""
    if name:
        value = placed(m.Assign([declared(name)], value, annotation=kind), raw)
    return m.Operator("instanceof", [value, placed(m.Name(kind), raw)])


def flattened(statements: list[m.Node]) -> m.Node:
    """One group, of statements that may be groups themselves."""
    return group(
        [p for each in statements for p in (each.parts if isinstance(each, m.Opaque) else [each])]
    )
