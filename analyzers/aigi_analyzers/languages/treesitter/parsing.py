"""Text to a tree-sitter tree and its errors. A grammar is loaded when first needed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, LogType, Node, Parser, Point

from aigi_analyzers.ir.module import Comment
from aigi_analyzers.languages.depth import check_brackets
from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.source import LimitError, Limits

_CHUNK = 256
_READS_WATCHED = 8
_BRACKETS_IN = {"${": "{", "{|": "{", "|}": "}", "[[": "[[", "]]": "]]"}
# Rough, for the limit on brackets alone. Every alternative but the last succeeds once begun.
NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `(?:[^`\\]++|\\.?)*+`?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'? | \\. | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_START = re.compile(rb"//|/\*|#")
# What holds statements or members. Its comments are common, and may be a declaration's docs.
_SEQUENCES = (
    *("program", "source_file", "_unit", "block", "body", "compound_statement", "statement_list"),
    *("declaration_list", "body_declarations", "_case", "object", "interface_type", "object_type"),
    *("preproc_if", "preproc_ifdef", "preproc_else"),
)
# Like a `#!` line, it says which language a file is in.
_PRAGMA = re.compile(r"@flow\b")
# A minified line may hold any number of comments, and would be copied for each.
_LONGEST_LINE = 2_000
# Strings side by side, or control characters with hardly anything between them.
_STRAYS = re.compile(r"[\0-\x1f\x7f]\w{0,40}+(?:[\0-\x1f\x7f]\w{0,40}+)*+")


def check_recovery(
    language: Language, text: str, limits: Limits, not_code: re.Pattern[str]
) -> None:
    """`not_code` matches strings and comments, in which a semicolon is none."""
    if len(text) <= limits.expression_length:
        return
    data = text.encode("utf-8", "replace")
    edges = _long_stretches(data, not_code, limits.expression_length)
    if edges and _Watch(language, data[: edges[-1]], edges, limits.expression_length).gives_up():
        raise LimitError("expression_length", limits)


class _Watch:
    """One parse, whose log is read only within the stretches: it slows the parser tenfold."""

    def __init__(self, language: Language, data: bytes, edges: list[int], most: int) -> None:
        self._parser, self._data, self._edges, self._most = Parser(language), data, edges, most
        self._skipped: Counter[int] = Counter()
        self._reads: Counter[int] = Counter()
        self._part = 0
        self._wants_log = self._is_logging = self._is_stopped = False

    def gives_up(self) -> bool:
        """A parser's logger cannot be changed while it runs, so it halts for that and resumes."""
        while not (self._is_stopped or self._runs_to_the_end()):
            self._is_logging = self._wants_log
        return self._is_stopped

    def _runs_to_the_end(self) -> bool:
        if self._is_logging:
            self._parser.logger = self._count
        try:
            self._parser.parse(self._read, progress_callback=self._must_halt)
        except ValueError:
            if self._wants_log == self._is_logging:
                raise
            return False
        finally:
            del self._parser.logger
        return True

    def _must_halt(self, _offset: int, _has_error: bool) -> bool:
        return self._wants_log != self._is_logging

    def _read(self, offset: int, _point: Point) -> bytes:
        self._part = bisect_right(self._edges, offset)
        self._reads[offset // _CHUNK] += 1
        # After an error, the shell's scanner may read to the end of the text for every token.
        is_read_again = self._reads[offset // _CHUNK] > _READS_WATCHED
        self._wants_log = bool(self._part % 2) and not is_read_again
        self._is_stopped |= self._reads[offset // _CHUNK] > self._most // 4
        return b"" if self._is_stopped else self._data[offset : offset + _CHUNK]

    def _count(self, _kind: LogType, message: str) -> None:
        if message.startswith(("skip_token", "recover_to_previous")) and self._part % 2:
            self._skipped[self._part] += 1
            self._is_stopped |= self._skipped[self._part] > self._most


def _long_stretches(data: bytes, not_code: re.Pattern[str], most: int) -> list[int]:
    """Where each run of more than `most` tokens starts and ends, in turn."""
    short_ones, any_one = _stretches(not_code, most)
    edges: list[int] = []
    while (start := _end_of(short_ones, data, edges[-1] if edges else 0)) < len(data):
        edges += [start, _end_of(any_one, data, start)]
    return edges


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else len(data)


@cache
def _stretches(not_code: re.Pattern[str], most: int) -> tuple[re.Pattern[bytes], ...]:
    token = rf"(?>\s*+(?:{not_code.pattern}|\w++|[^;{{}}]))"
    patterns = (rf"(?>(?>{token}{{0,{most}}})\s*+(?:[;{{}}]|\Z))*", rf"{token}*")
    return tuple(re.compile(each.encode(), not_code.flags & ~re.UNICODE) for each in patterns)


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


def uneven_in(text: str, pairs: Sequence[str]) -> list[str]:
    """Recovery may take a bracket in a string for one of the code's, so the text must agree."""
    bare = NOT_CODE.sub("", text)
    return [pair for pair in pairs if bare.count(pair[0]) != bare.count(pair[1])]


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
    """Only the first must be within the limits: to a grammar without markup, a page is noise."""
    for number, (grammar, text) in enumerate(readings):
        try:
            check_recovery(_language(grammar), text, limits, not_code)
        except LimitError:
            if not number:
                raise
        else:
            yield grammar, text


def best_tree(readings: Iterable[tuple[Grammar, str]]) -> tuple[Node, Grammar]:
    """The first reading without an error, or else the one with the least text in errors."""
    attempts = []
    for grammar, text in readings:
        # A string may hold a NUL, which the lexer would take for the end of the text.
        encoded = text.replace("\0", "\1").encode("utf-8", "replace")
        root = Parser(_language(grammar)).parse(encoded).root_node
        if not root.has_error:
            return root, grammar
        attempts.append((root, grammar))
    return min(attempts, key=lambda tried: error_width(tried[0]))


def error_width(root: Node) -> int:
    return sum(each.end_byte - each.start_byte + 1 for each in errors_in(root))


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


def matches_in(pattern: re.Pattern[bytes], root: Node) -> Iterator[re.Match[bytes]]:
    """Their offsets are those of the tree."""
    return pattern.finditer(whole_text(root))


def tree_edited(root: Node, edits: Sequence[Edit]) -> str | None:
    """The tree's text with the edits made and its lines kept. None if there are no edits."""
    if not edits:
        return None
    text, pieces, position = whole_text(root), [], 0
    for start, end, new in sorted(edits):
        if start >= position:
            pieces += [text[position:start], new, b"\n" * text.count(b"\n", start, end)]
            position = end
    return b"".join([*pieces, text[position:]]).decode("utf-8", "replace")


def whole_text(root: Node) -> bytes:
    """A tree leaves out the blanks before its first token."""
    return (b"\n" * root.start_point.row).ljust(root.start_byte) + (root.text or b"")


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
        if not (written.startswith("#!") or _PRAGMA.search(written)):
            for row, piece in enumerate(written.split("\n"), comment.start_point[0]):
                if piece and row < len(lines) and len(lines[row]) < _LONGEST_LINE:
                    before, found, after = lines[row].rpartition(piece)
                    lines[row] = f"{before} {after}".rstrip() if found else after
    return "\n".join(lines)


def without_inner_comments(
    root: Node, comments: Iterable[Node], spared: tuple[str, ...]
) -> str | None:
    """Among the parts of a construct, a comment would be taken for one. None if there is none."""
    kinds = ((each, holder.type) for each in comments if (holder := each.parent))
    inner = (each for each, kind in kinds if not (kind.endswith(_SEQUENCES) or kind in spared))
    return tree_edited(root, [Edit(each.start_byte, each.end_byte, b" ") for each in inner])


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
