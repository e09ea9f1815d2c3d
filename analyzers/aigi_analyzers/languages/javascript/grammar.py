"""Text to a tree-sitter tree, and what an error in that tree may be taken to mean."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from aigi_analyzers.languages.depth import check_brackets
from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.module import Comment
from aigi_analyzers.source import LimitError, Limits, Source

_GRAMMARS = {
    "javascript": tree_sitter_javascript.language,
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}
# Rough, for the limit on brackets alone. Every alternative but the last succeeds once begun.
_NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `(?:[^`\\]++|\\.?)*+`?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'? | \\. | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)
_BLANK = re.compile(r"\s+")
# Strings side by side, or control characters with hardly anything between them.
_STRAYS = re.compile(r"(?:[\0-\x1f\x7f]\w{0,40}+)++")
_MARKUP = re.compile(r"</[\w.]*>|/>")
# With no semicolon before it, `<T>(x: T): T` is read as the type arguments of the line above.
_GENERIC_SIGNATURE = re.compile(
    r"(^(?![ \t]*(?://|/?\*)).*[\w>\])}])"
    r"(?=\n(?:[ \t]*(?://|/?\*).*\n|\n){0,40}[ \t]+<[A-Z]\w*\b(?! \w+=))",
    re.MULTILINE,
)
_EXPORTED_TYPES = re.compile(r"^export type \*", re.MULTILINE)
_TYPE_PRAGMA = re.compile(r"@flow\b")


def parse_tree(source: Source, limits: Limits) -> tuple[Node, str]:
    """The tree from the grammar that fits best, and that grammar's name."""
    bare = _NOT_CODE.sub(lambda found: "\0" * (found[0][0] in "'\"`"), source.text)
    check_brackets(bare, limits)
    # The parser's recovery takes quadratic time over a run of tokens that fit nowhere.
    if any(
        len(run[0]) > 2 * limits.expression_length for run in _STRAYS.finditer(_BLANK.sub("", bare))
    ):
        raise LimitError("expression_length", limits)
    attempts = []
    for grammar, text in _readings(source):
        root = Parser(_language(grammar)).parse(text.encode("utf-8", "replace")).root_node
        if not root.has_error:
            return root, grammar
        attempts.append((root, grammar))
    return min(attempts, key=lambda tried: sum(_width(error) for error in _errors(tried[0])))


def fault_in(root: Node, source: Source) -> ParseFault | None:
    if not root.has_error:
        return None
    first = next(_errors(root), root)
    line = first.start_point.row + 1
    has_markup = _MARKUP.search(source.text) is not None
    # Text in markup may hold a lone round or square bracket, but never a brace.
    if unmatched := _unmatched_bracket(root, ["{}"] if has_markup else ["{}", "()", "[]"]):
        return ParseFault(line, f"unmatched `{unmatched}`", certain=True)
    message = f"expected `{first.type}`" if first.is_missing else "unexpected text"
    # The grammars stumble on valid types and markup. On plain JavaScript two of them agree.
    is_plain = source.language == "javascript" and not has_markup
    return ParseFault(line, message, is_plain and not _TYPE_PRAGMA.search(source.text))


def comments(root: Node, grammar: str) -> list[Comment]:
    found = QueryCursor(_comment_query(grammar)).captures(root).get("comment", [])
    return [
        Comment(node.start_point.row + 1, text_of(node).strip("/* \t\n"))
        for node in sorted(found, key=lambda node: node.start_byte)
    ]


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _readings(source: Source) -> Iterator[tuple[str, str]]:
    """Each grammar on the text as it is, then with what the grammars are known to need."""
    grammars = _grammars_for(source)
    yield from ((grammar, source.text) for grammar in grammars)
    eased = _EXPORTED_TYPES.sub("export *", _GENERIC_SIGNATURE.sub(r"\1;", source.text))
    if source.language == "typescript" and eased != source.text:
        yield grammars[0], eased


def _grammars_for(source: Source) -> tuple[str, ...]:
    if source.language == "javascript":
        return ("javascript", "tsx")
    if (source.name or "").endswith(".tsx"):
        return ("tsx", "typescript")
    return ("typescript", "tsx")


@cache
def _language(grammar: str) -> Language:
    return Language(_GRAMMARS[grammar]())


@cache
def _comment_query(grammar: str) -> Query:
    return Query(_language(grammar), "(comment) @comment")


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        elif node.has_error:
            pending.extend(reversed(node.children))


def _width(error: Node) -> int:
    return error.end_byte - error.start_byte + 1


def _unmatched_bracket(root: Node, pairs: list[str]) -> str | None:
    """A subtree without errors is balanced, so only the others are opened."""
    seen: Counter[str] = Counter()
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count == 0 and not node.is_missing:
            seen[node.type] += 1
        elif node.has_error:
            pending.extend(node.children)
    seen["{"] += seen["${"] + seen["{|"]
    seen["}"] += seen["|}"]
    for opening, closing in (tuple(pair) for pair in pairs):
        if seen[opening] != seen[closing]:
            return opening if seen[opening] > seen[closing] else closing
    return None
