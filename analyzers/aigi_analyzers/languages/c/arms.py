"""Put back the code of the arms that the parser could not be given together.

The file is read again with another arm. The statements that this arm has a part in are then set
into the first reading, as a branch where the `#if` stands.
"""

from bisect import bisect_right
from collections.abc import Iterator

from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of
from aigi_analyzers.languages.c.preprocessor import Arm
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.nodes import blocks_under, in_place_of

_COMPOUND = (m.Function, m.Class, m.If, m.Branch, m.Loop, m.Switch, m.Case, m.Try, m.Handler)
_WORKING = (m.Call, m.Logical, m.Conditional)
_Waiting = list[tuple[int, list[m.Node]]]
"""The line of each `#if` with its arm's statements, the last first."""


def add_arms(body: list[m.Node], other: list[m.Node], arms: list[Arm]) -> None:
    found = grouped((arm.if_line, piece) for arm, piece in _pieces(other, sorted(arms)))
    waiting = sorted(found.items(), reverse=True)
    _set_into(body, waiting, is_run=False)
    body += (each for _, pieces in waiting for each in _fitted(pieces, is_run=False))


def _pieces(nodes: list[m.Node], arms: list[Arm]) -> Iterator[tuple[Arm, m.Node]]:
    for node in nodes:
        arm = _arm_of(node, arms)
        if arm is None or isinstance(node, m.Parameter):
            continue
        is_inside = arm.first_line < node.line and node.end_line < arm.last_line
        if isinstance(node, (m.Branch, m.Case, m.Handler)) or (
            isinstance(node, _COMPOUND) and not is_inside
        ):
            yield from _pieces(children_of(node), arms)
        else:
            yield arm, _only_new(node, arms)


def _arm_of(node: m.Node, arms: list[Arm]) -> Arm | None:
    """The last that a node has a part in."""
    before = bisect_right(arms, node.end_line, key=lambda each: each.first_line)
    return arms[before - 1] if before and node.line <= arms[before - 1].last_line else None


def _only_new(node: m.Node, arms: list[Arm]) -> m.Node:
    """Without the operands that the first reading has too, which would be charged twice."""
    if isinstance(node, m.Logical):
        node.operands = [each for each in node.operands if _arm_of(each, arms)] or node.operands
    for each in children_of(node):
        if _arm_of(each, arms):
            _only_new(each, arms)
    parts = getattr(node, "arguments", None) or getattr(node, "operands", [])
    for position, each in enumerate(parts):
        if isinstance(each, _WORKING) and not _arm_of(each, arms):
            parts[position] = in_place_of(each, m.Opaque("read before"))
    return node


def _set_into(block: list[m.Node], waiting: _Waiting, *, is_run: bool) -> None:
    merged: list[m.Node] = []
    for statement in block:
        inner = list(blocks_under(statement))
        while waiting and waiting[-1][0] <= (statement.line if inner else statement.end_line):
            merged += _fitted(waiting.pop()[1], is_run=is_run)
        for each in inner if waiting and waiting[-1][0] <= statement.end_line else ():
            _set_into(each, waiting, is_run=not isinstance(statement, m.Class))
        merged.append(statement)
    block[:] = merged


def _fitted(pieces: list[m.Node], *, is_run: bool) -> list[m.Node]:
    """Outside a function only what is declared has a place. A test has become a statement."""
    if not is_run:
        return [each for each in pieces if isinstance(each, (m.Function, m.Class, m.Assign))]
    kept = (*_COMPOUND, m.Assign, m.Call, m.Return, m.Throw)
    body: list[m.Node] = []
    for each in pieces:
        if isinstance(each, m.Assign):
            each.block_scoped = False
        body.append(each if isinstance(each, kept) else in_place_of(each, m.Opaque("test", [each])))
    line, last = body[0].line, body[-1].end_line
    branch = at(m.Branch(at(m.Opaque("build setting"), line), body), line, last)
    return [at(m.If([branch]), line, last)]
