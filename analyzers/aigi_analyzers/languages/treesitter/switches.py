"""Turn a switch that gives a value into one whose arms return or assign it."""

from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import blocks_under, in_place_of

_RESULT: m.OpaqueKind = "result"


def arm_result(value: m.Node) -> list[m.Node]:
    """The value of a switch, until `returned` or `assigning` says where it goes."""
    if isinstance(value, m.Throw):
        return [value]
    return ended([at(m.Opaque(_RESULT, [value]), value.line, value.end_line)], value.end_line)


def ended(body: list[m.Node], line: int) -> list[m.Node]:
    """An arm that does not run on into the next."""
    is_left = bool(body) and isinstance(body[-1], (m.Return, m.Throw, m.Jump))
    return body if is_left else [*body, at(m.Jump("break"), line)]


def returned(value: m.Node | None, raw: Raw) -> m.Node:
    if isinstance(value, m.Switch):
        _hand_over(value, m.Return)
        return value
    return value if isinstance(value, m.Throw) else placed(m.Return(value), raw)


def as_statement(node: m.Node) -> m.Node:
    match node:
        case m.Assign([m.Name(name)], m.Switch() as switch, operator):
            return assigning(switch, name, operator)
    return node


def assigning(switch: m.Switch, name: str, operator: str) -> m.Switch:
    _hand_over(switch, lambda v: m.Assign([at(m.Name(name, "write"), v.line)], v, operator))
    return switch


def _hand_over(switch: m.Switch, use: Callable[[m.Node], m.Node]) -> None:
    pending = list(blocks_under(switch))
    while pending:
        block = pending.pop()
        pending += (inner for each in block for inner in blocks_under(each))
        block[:] = _handed(block, use)


def _handed(block: list[m.Node], use: Callable[[m.Node], m.Node]) -> list[m.Node]:
    """A result that is returned needs no `break` after it."""
    for index, each in enumerate(block):
        if isinstance(each, m.Opaque) and each.kind == _RESULT:
            given = in_place_of(each, use(each.parts[0]))
            return [*block[:index], given, *block[index + 1 + isinstance(given, m.Return) :]]
    return block
