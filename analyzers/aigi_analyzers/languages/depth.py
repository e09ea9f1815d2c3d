"""The limits on nesting and on chains, measured the same way for every parser."""

from aigi_analyzers.ir.model import Collection, If, Node
from aigi_analyzers.ir.module import Module, blocks_in
from aigi_analyzers.source import LimitError, Limits

_OPENING = frozenset(b"([{")
_NOT_BRACKETS = bytes(set(range(128)) - set(b"()[]{}"))


def check_brackets(code: str, limits: Limits) -> None:
    """Refuse deep brackets before a parser meets them. `code` has no strings or comments."""
    depth = 0
    for bracket in code.encode("ascii", "ignore").translate(None, _NOT_BRACKETS):
        depth += 1 if bracket in _OPENING else -(depth > 0)
        if depth > limits.nesting_depth:
            raise LimitError("nesting_depth", limits)


def check_tree(module: Module, limits: Limits) -> None:
    if any(len(chain.branches) > limits.expression_length for chain in module.every(If)):
        raise LimitError("expression_length", limits)
    pending: list[tuple[Node, int, int]] = [(module.root, 0, 0)]
    while pending:
        node, nesting, length = pending.pop()
        if nesting > limits.nesting_depth:
            raise LimitError("nesting_depth", limits)
        if length > limits.expression_length:
            raise LimitError("expression_length", limits)
        # A subtree is no deeper than it is large, which spares most of the walk.
        if nesting + node.size <= limits.nesting_depth and (
            length + node.size <= limits.expression_length
        ):
            continue
        nests = isinstance(node, Collection) or (not isinstance(node, If) and any(blocks_in(node)))
        below = (nesting + 1, 0) if nests else (nesting, length + 1)
        pending.extend((child, *below) for child in node.children)
