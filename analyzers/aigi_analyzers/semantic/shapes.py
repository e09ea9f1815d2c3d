"""Hashes of subtrees that ignore layout, comments, variable names and literal values."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any
from zlib import crc32

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module

_PRIME = 1_099_511_628_211
_MASK = (1 << 64) - 1
_LABELS: dict[type[m.Node], Callable[[Any], str]] = {
    m.Member: attrgetter("name"),
    m.Import: attrgetter("module"),
    m.Compare: lambda node: " ".join(node.operators),
    **dict.fromkeys((m.Operator, m.Logical, m.Assign), attrgetter("operator")),
    **dict.fromkeys((m.Collection, m.Jump), attrgetter("kind")),
    m.Opaque: lambda node: node.syntax or node.kind,
    m.Slice: lambda node: ":".join("_" * bool(e) for e in (node.lower, node.upper, node.step)),
    m.Yield: lambda node: "from" * node.delegates,
}


def shapes_of(module: Module) -> list[int]:
    """Each node's shape, by its `order`. Stored in scores files, so never `hash()`."""
    shapes = [0] * len(module.nodes)
    for node in reversed(module.nodes):
        kind = type(node)
        shape = _UNLABELLED.get(kind) or _code(kind.__name__, _LABELS[kind](node))
        for child in node.children:
            # `combined`, written out: this runs once for every node.
            shape = (shape * _PRIME + shapes[child.order]) & _MASK
            shape ^= shape >> 29
        shapes[node.order] = shape
    return shapes


def digest(module: Module, shapes: list[int]) -> int:
    """A hash of the whole tree, with its names and values, in 32 bits."""
    named: list[m.Function | m.Name] = [*module.units, *module.every(m.Name)]
    words = [e.name for e in named] + [repr(e.value) for e in module.every(m.Literal)]
    return crc32(f"{shapes[0]} {' '.join(words)}".encode("utf-8", "replace"))


def combined(first: int, second: int) -> int:
    mixed = (first * _PRIME + second) & _MASK
    return mixed ^ (mixed >> 29)


def same_code(first: m.Node, second: m.Node) -> bool:
    """Whether two subtrees are written alike, names and values included."""
    return (
        type(first) is type(second)
        and first.size == second.size
        and label(first) == label(second)
        and len(first.children) == len(second.children)
        and all(same_code(a, b) for a, b in zip(first.children, second.children, strict=True))
    )


def label(node: m.Node) -> str:
    """What tells a node from others of its kind, its children aside."""
    if type(node) is m.Name:
        return node.name
    if type(node) is m.Literal:
        return repr(node.value)
    return _LABELS[type(node)](node) if type(node) in _LABELS else ""


@lru_cache(maxsize=4096)
def _code(kind: str, text: str) -> int:
    return crc32(f"{kind} {text}".encode("utf-8", "replace"))


_UNLABELLED = {
    kind: _code(kind.__name__, "") for kind in m.Node.__subclasses__() if kind not in _LABELS
}
