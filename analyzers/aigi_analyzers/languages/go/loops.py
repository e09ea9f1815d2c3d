"""Lower the four forms of `for`."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.assignments import target_of, together
from aigi_analyzers.languages.go.inference import form_of
from aigi_analyzers.languages.go.lowering import GoLowering, GoTable
from aigi_analyzers.languages.go.types import INT, WHOLE_NUMBERS, Type, parts_of
from aigi_analyzers.languages.treesitter.dispatch import has_token, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import (
    implied,
)
from aigi_analyzers.languages.treesitter.statements import counted_loop


def _for(lower: GoLowering, raw: Raw) -> m.Node:
    head = next((each for each in parts_of(raw) if each.type != "block"), None)
    with lower.scope():
        if head is None:
            loop = m.Loop("while", test=placed(m.Literal(True), raw))
        elif head.type == "for_clause":
            loop = counted_loop(lower, head)
        elif head.type == "range_clause":
            loop = _each(lower, head)
        else:
            loop = m.Loop("while", test=lower.node(head))
        loop.body = lower.block(raw, "body")
    return loop


def _each(lower: GoLowering, head: Raw) -> m.Loop:
    items, form = lower.field(head, "right"), form_of(lower, head.child_by_field_name("right"))
    first = {"map": form.part("key"), "chan": form.item}.get(form.name)
    kinds = (first or (INT if form.name else form), form.item)
    wanted = {
        at: target_of(lower, name, kind, declares=has_token(head, ":="))
        for at, (name, kind) in enumerate(
            zip(parts_of(head.child_by_field_name("left")), kinds, strict=False)
        )
        if text_of(name) != "_"
    }
    targets = list(wanted.values()) or [placed(m.Name("_", "declare"), head)]
    iterable = _walked(items, form, tuple(wanted), head)
    return m.Loop("each", iterable=iterable, target=together(targets, head))


def _walked(items: m.Node, form: Type, wanted: tuple[int, ...], head: Raw) -> m.Node:
    """`wanted` says which of the key and the value the loop takes."""
    if form.name in WHOLE_NUMBERS:
        return implied("range", [items], head)
    if wanted == (0, 1):
        return implied("range.entries" if form.name == "map" else "enumerate", [items], head)
    if wanted == (1,):
        return implied("range.values", [items], head) if form.name == "map" else items
    if not wanted or form.name in ("map", "chan"):
        return items
    if form.name in ("array", "string"):
        return implied("range", [implied("len", [items], head)], head)
    return implied("range.keys", [items], head)


TABLE: GoTable = {"for_statement": _for}
