"""The errors in a tree-sitter tree."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from aigi_analyzers.languages.parsed import ParseFault

_BRACKETS_IN = {"${": "{", "{|": "{", "|}": "}", "[[": "[[", "]]": "]]"}


def first_fault(root: Node) -> ParseFault | None:
    """Never certain: every grammar stumbles on some valid code."""
    if not root.has_error:
        return None
    first = next(errors_in(root), root)
    message = f"expected `{first.type}`" if first.is_missing else "unexpected text"
    return ParseFault(first.start_point.row + 1, message, certain=False)


def errors_in(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        elif node.has_error:
            pending.extend(reversed(node.children))


def unmatched_bracket(root: Node, pairs: Sequence[str]) -> str | None:
    """A subtree without errors is balanced, so only the others are opened."""
    seen: Counter[str] = Counter()
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count == 0 and not node.is_missing:
            seen.update(_BRACKETS_IN.get(node.type) or [node.type])
        elif node.has_error:
            pending.extend(node.children)
    for opening, closing in (tuple(pair) for pair in pairs):
        if seen[opening] != seen[closing]:
            return opening if seen[opening] > seen[closing] else closing
    return None
