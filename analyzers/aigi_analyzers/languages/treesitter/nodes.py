"""Make the nodes that the syntax only implies, and look into a tree that is not yet indexed."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeVar

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import blocks_in
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.expressions import dotted, named

_N = TypeVar("_N", bound=m.Node)


def implied(name: str, arguments: list[m.Node], raw: Raw) -> m.Call:
    """A call by a dotted name. Where that starts with a keyword, it hides no other."""
    return placed(m.Call(dotted(name, raw), arguments, is_implied=True), raw)


def method(owner: m.Node, name: str, arguments: list[m.Node], raw: Raw) -> m.Call:
    return placed(m.Call(placed(m.Member(owner, name), raw), arguments), raw)


def entry(key: str, value: m.Node, raw: Raw) -> m.Entry:
    """A keyword, or a field of a record. A function that is stored there takes its name."""
    return placed(m.Entry(placed(m.Literal(key), raw), named(value, key)), raw)


def sliced(owner: m.Node, ends: list[m.Node], raw: Raw) -> m.Index:
    return placed(m.Index(owner, placed(m.Slice(*ends), raw)), raw)


def spelled(call: m.Call, spelling: str) -> m.Call:
    call.spelling = spelling
    return call


def in_place_of(other: m.Node, node: _N) -> _N:
    return at(node, other.line, other.end_line)


def blocks_under(statement: m.Node) -> Iterator[list[m.Node]]:
    """The lists of statements that it holds, itself or in its arms."""
    arms = (getattr(statement, each, ()) for each in ("branches", "cases", "handlers"))
    for holder in (*chain.from_iterable(arms), statement):
        yield from blocks_in(holder)


def is_same(one: m.Node, other: m.Node) -> bool:
    """Whether two expressions name one place, or work one number out with no effect."""
    match one, other:
        case (m.Name(a), m.Name(b)) | (m.Literal(a), m.Literal(b)):
            return a == b
        case m.Member(owner, a), m.Member(also, b):
            return a == b and is_same(owner, also)
        case m.Index(owner, key), m.Index(also, twin):
            return is_same(owner, also) and is_same(key, twin)
        case m.Slice(), m.Slice():
            pairs = zip((one.lower, one.upper), (other.lower, other.upper), strict=True)
            return all(is_same(a, b) if a and b else a is b for a, b in pairs)
        case (m.Operator(a, parts), m.Operator(b, twins)) | (
            m.Call(m.Name("len" as a), parts),
            m.Call(m.Name(b), twins),
        ):
            return a == b and len(parts) == len(twins) and all(map(is_same, parts, twins))
    return False
