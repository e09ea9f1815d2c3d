"""Text to a tree-sitter tree. A grammar is loaded when its language first turns up."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from aigi_analyzers.ir.module import Comment
from aigi_analyzers.languages.depth import check_brackets
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.faults import errors_in
from aigi_analyzers.languages.treesitter.recovery import check_recovery
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import LimitError, Limits

# Rough, for the limit on brackets alone. Every alternative but the last succeeds once begun.
NOT_CODE = regex(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `(?:[^`\\]++|\\.?)*+`?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'? | \\. | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_START = regex(rb"//|/\*|#")
# These say which language a file is in.
_PRAGMA = regex(r"\A#!|@flow\b")
# A minified line may hold any number of comments, and would be copied for each.
_LONGEST_LINE = 2_000
# Strings side by side, or control characters with hardly anything between them.
_STRAYS = regex(r"(?:[\0-\x1f\x7f]\w{0,40}+)++")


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
    runs = _STRAYS.findall("".join(bare.split()))
    if max(map(len, runs), default=0) > 2 * limits.expression_length:
        raise LimitError("expression_length", limits)


def guarded(
    readings: Iterable[tuple[Grammar, str]], limits: Limits, not_code: re.Pattern[str]
) -> Iterator[tuple[Grammar, str]]:
    for grammar, text in readings:
        check_recovery(_language(grammar), text, limits, not_code)
        yield grammar, text


def best_tree(readings: Iterable[tuple[Grammar, str]]) -> tuple[Node, Grammar]:
    """The first reading without an error, or else the one with the least text in errors."""
    attempts = []
    for grammar, text in readings:
        root = Parser(_language(grammar)).parse(text.encode("utf-8", "replace")).root_node
        if not root.has_error:
            return root, grammar
        attempts.append((root, grammar))
    return min(attempts, key=lambda tried: sum(map(_width, errors_in(tried[0]))))


def comment_nodes(root: Node, grammar: Grammar) -> list[Node]:
    kinds = set(grammar.comments.split())
    return [node for node in nodes_at(_COMMENT_START, root) if node.type in kinds]


def as_comment(node: Node) -> Comment:
    return Comment(node.start_point[0] + 1, text_of(node).lstrip("#").strip("/* \t\n"))


def without_comments(text: str, comments: Iterable[Node]) -> str:
    """Every line keeps its number. The tree may be of an eased text, with other columns."""
    lines = text.split("\n")
    for comment in comments:
        written = text_of(comment).rstrip("\n")
        if not _PRAGMA.search(written):
            for row, piece in enumerate(written.split("\n"), comment.start_point[0]):
                if piece and row < len(lines) and len(lines[row]) < _LONGEST_LINE:
                    before, found, after = lines[row].rpartition(piece)
                    lines[row] = f"{before} {after}".rstrip() if found else after
    return "\n".join(lines)


def nodes_at(mark: re.Pattern[bytes], root: Node) -> Iterator[Node]:
    """The smallest named node around each match, once. Far quicker than a walk or a query."""
    start, done = root.start_byte, 0
    for found in mark.finditer(root.text or b""):
        if start + found.start() < done:
            continue
        node = root.named_descendant_for_byte_range(start + found.start(), start + found.end())
        if node is not None:
            is_token = node.child_count == 0 or node.type.endswith("comment")
            done = node.end_byte if is_token else done
            yield node


@cache
def _language(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.package), grammar.loader)())


def _width(error: Node) -> int:
    return error.end_byte - error.start_byte + 1
