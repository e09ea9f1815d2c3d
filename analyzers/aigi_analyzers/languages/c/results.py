"""Lower `return`, and mark a result that refers to what ends with the call."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import again
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.treesitter.nodes import (
    in_place_of,
)


def _return(lower: Reader, raw: Raw) -> m.Node:
    value = lower.first(raw)
    place = value and _pointed_at(lower, value)
    if value and isinstance(place, m.Name) and lower.type_of(place).is_automatic:
        value = in_place_of(value, m.Opaque("dangling", [again(place), value]))
    return m.Return(value)


def _pointed_at(lower: Reader, result: m.Node) -> m.Node | None:
    """What a result only refers to, and does not copy."""
    match result if lower.result.pointers else None:
        case m.Opaque("address", [place, _]):
            return place
        case m.Call(m.Member(place, "c_str" | "data", joint="."), []):
            return place if lower.type_of(place).name in ("string", "vector") else None
    return result if lower.result.is_reference else None


TABLE: Readers = dict.fromkeys(("return_statement", "co_return_statement"), _return)
