"""Text to a tree-sitter tree. A grammar is loaded when its language first turns up."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from aigi_analyzers.languages.depth import check_brackets
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.faults import errors_in
from aigi_analyzers.module import Comment
from aigi_analyzers.source import LimitError, Limits

# Rough, for the limit on brackets alone. Every alternative but the last succeeds once begun.
NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `(?:[^`\\]++|\\.?)*+`?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'? | \\. | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)
_BLANK = re.compile(r"\s+")
# Strings side by side, or control characters with hardly anything between them.
_STRAYS = re.compile(r"(?:[\0-\x1f\x7f]\w{0,40}+)++")


class Grammar(NamedTuple):
    package: str
    loader: str = "language"
    comments: str = "comment"
    """The types of its comments, split by spaces."""


def check_text(text: str, limits: Limits, not_code: re.Pattern[str] = NOT_CODE) -> None:
    """Refuse what would stall the parser. `not_code` matches strings and comments."""
    bare = not_code.sub(lambda found: "\0" * (found[0][0] in "'\"`"), text)
    check_brackets(bare, limits)
    # The parser's recovery takes quadratic time over a run of tokens that fit nowhere.
    runs = _STRAYS.finditer(_BLANK.sub("", bare))
    if any(len(run[0]) > 2 * limits.expression_length for run in runs):
        raise LimitError("expression_length", limits)


def best_tree(readings: Iterable[tuple[Grammar, str]]) -> tuple[Node, Grammar]:
    """The first reading without an error, or else the one with the least text in errors."""
    attempts = []
    for grammar, text in readings:
        root = Parser(_language(grammar)).parse(text.encode("utf-8", "replace")).root_node
        if not root.has_error:
            return root, grammar
        attempts.append((root, grammar))
    return min(attempts, key=lambda tried: sum(map(_width, errors_in(tried[0]))))


def comments_in(root: Node, grammar: Grammar) -> list[Comment]:
    found = QueryCursor(_comment_query(grammar)).captures(root).get("comment", [])
    return [
        Comment(node.start_point.row + 1, text_of(node).lstrip("#").strip("/* \t\n"))
        for node in sorted(found, key=lambda node: node.start_byte)
    ]


@cache
def _language(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.package), grammar.loader)())


@cache
def _comment_query(grammar: Grammar) -> Query:
    kinds = " ".join(f"({kind})" for kind in grammar.comments.split())
    return Query(_language(grammar), f"[{kinds}] @comment")


def _width(error: Node) -> int:
    return error.end_byte - error.start_byte + 1
