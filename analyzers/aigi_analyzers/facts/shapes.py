"""Hashes of subtrees that ignore layout, comments, variable names and literal values."""

from functools import lru_cache
from zlib import crc32

from aigi_analyzers import model as m
from aigi_analyzers.module import Module

_PRIME = 1_099_511_628_211
_MASK = (1 << 64) - 1


def shapes_of(module: Module) -> list[int]:
    """Each node's shape, by its `order`. Stored in scores files, so never `hash()`."""
    shapes = [0] * len(module.nodes)
    for node in reversed(module.nodes):
        shape = _code(type(node).__name__, _structural_label(node))
        for child in node.children:
            shape = combined(shape, shapes[child.order])
        shapes[node.order] = shape
    return shapes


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
    if isinstance(node, m.Name):
        return node.name
    if isinstance(node, m.Literal):
        return repr(node.value)
    return _structural_label(node)


def _structural_label(node: m.Node) -> str:
    match node:
        case m.Name():
            return ""
        case m.Member():
            return node.name
        case m.Operator() | m.Logical() | m.Assign():
            return node.operator
        case m.Compare():
            return " ".join(node.operators)
        case m.Collection() | m.Opaque() | m.Jump():
            return node.kind
        case m.Import():
            return node.module
    return ""


@lru_cache(maxsize=4096)
def _code(kind: str, text: str) -> int:
    return crc32(f"{kind} {text}".encode("utf-8", "replace"))
