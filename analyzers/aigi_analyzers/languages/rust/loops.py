"""Lower Rust's loops."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.rust.patterns import target_of
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, placed
from aigi_analyzers.languages.treesitter.expressions import dotted
from aigi_analyzers.languages.treesitter.statements import while_loop

_POPS = ("pop", "pop_front", "pop_back", "pop_first", "pop_last")


def _for(lower: Lowering, raw: Raw) -> m.Node:
    return m.Loop(
        "each",
        iterable=lower.field(raw, "value"),
        target=target_of(raw.child_by_field_name("pattern") or raw),
        body=lower.block(raw, "body"),
    )


def _while(lower: Lowering, raw: Raw) -> m.Node:
    """`while let Some(a) = b.pop()` runs while `b` has items, and takes one in each round."""
    match loop := while_loop(lower, raw):
        case m.Loop(
            test=m.Compare(("!=",), [m.Assign(_, m.Call(m.Member(items, name), [])) as take, _])
        ):
            if name in _POPS and (path := _path_of(items)):
                loop.test, loop.body = dotted(path, raw.children[0]), [take, *loop.body]
    return loop


def _path_of(node: m.Node) -> str:
    match node:
        case m.Name(name) if name != "self":
            return name
        case m.Member(m.Name(owner), name):
            return f"{owner}.{name}"
    return ""


TABLE: Table = {
    "for_expression": _for,
    "while_expression": _while,
    "loop_expression": lambda lower, raw: m.Loop(
        "while", test=placed(m.Literal(True), raw), body=lower.block(raw, "body")
    ),
}
