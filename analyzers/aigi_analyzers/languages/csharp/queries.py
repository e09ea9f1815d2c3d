"""Lower LINQ's query syntax to comprehensions."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.csharp.grammar import parts_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, child, placed
from aigi_analyzers.languages.treesitter.nodes import method
from aigi_analyzers.languages.treesitter.objects import declared


def _query(lower: Lowering, raw: Raw) -> m.Node:
    """Only `from` repeats: a join or a grouping hashes its keys."""
    loops: list[m.Loop] = []
    results: list[m.Node] = []
    for clause in parts_of(lower, raw):
        if clause.type == "from_clause":
            loops.append(_source(lower, clause))
        elif clause.type == "where_clause" and loops:
            loops[-1].filters.append(lower.inner(clause))
        elif clause.type == "identifier":
            results.append(declared(clause))
        else:
            results.append(lower.node(clause))
    inner = results[0] if len(results) == 1 else placed(m.Opaque("clauses", results), raw)
    for loop in reversed(loops):
        loop.body, inner = [inner], at(loop, loop.line, inner.end_line)
    stream = placed(m.Collection("stream", [inner]), raw)
    if child(raw, "order_by_clause"):
        return method(stream, "OrderBy", [], raw)
    return stream


def _source(lower: Lowering, raw: Raw) -> m.Loop:
    items = lower.node(parts_of(lower, raw)[-1])
    item = declared(raw.child_by_field_name("name") or raw)
    return placed(m.Loop("comprehension", iterable=items, target=item), raw)


def _binding(lower: Lowering, raw: Raw) -> m.Node:
    """`let` and `join` bring in one more name."""
    name = raw.child_by_field_name("name") or raw
    given = lower.all(each for each in parts_of(lower, raw) if each.start_byte > name.start_byte)
    return m.Assign([declared(name)], placed(m.Opaque("clause", given), raw))


TABLE: Table = {
    "query_expression": _query,
    "join_into_clause": lambda _, raw: declared(raw.named_children[-1]),
    "select_clause": Lowering.inner,
    **dict.fromkeys(("let_clause", "join_clause"), _binding),
}
