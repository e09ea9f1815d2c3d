"""Text to a tree-sitter tree, and what an error in that tree may be taken to mean."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.parsing import (
    NOT_CODE,
    Grammar,
    first_fault,
    uneven_in,
    unmatched_bracket,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Source

_JAVASCRIPT = Grammar("tree_sitter_javascript")
_TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript")
TSX = Grammar("tree_sitter_typescript", "language_tsx")
MARKUP = regex(r"</[\w.]*>|/>")
# With no semicolon before it, `<T>(x: T): T` is read as the type arguments of the line above.
_GENERIC_SIGNATURE = regex(
    r"(^(?![ \t]*(?://|/?\*)).*[\w>\])}])"
    r"(?=\n(?:[ \t]*(?://|/?\*).*\n|\n){0,40}[ \t]+<[A-Z]\w*\b(?! \w+=))",
    re.MULTILINE,
)
# The statements of a server's template, whose arms need not each be whole.
_TEMPLATE_TAG = regex(
    r"\{%|<%|<\?php|</?(?:#|c:)\w|\{\{[-~]? ?(?:[#/^]|end\b)|^[ \t]*+[@#%] ?(?:if|for|foreach)\b",
    re.M,
)
# Flow, QML, a preprocessor's lines and Babel's pipelines, for which there is no grammar here.
_DIALECT = regex(
    r"@flow\b|^import type(?:of)? [\w{]|^\.(?:pragma|import) |^#(?:include|target|if\w*) | \|> ",
    re.M,
)
# What a build may take out of a saved file, though nothing announces it.
_FOR_A_BUILD = regex(
    r"""^(?:export\ )?(?:declare|opaque|type|interface)\ \w          # Flow
    | \((?:\s*+\w++,){0,9}\s*+\w++\??:\ ?[A-Za-z?({] | \):\ \??\w[\w<>\[\].]*+\ (?:\{|=>)
    | ::[a-z] | [=(]\ ?do\ ?\{ | [=|?]\ throw\  | ^export\ \w++\ from\b  # Babel's proposals
    | \A---$ | \$\{[A-Z_]++\} | @[A-Z_]++@                           # Front matter, placeholders
    """,
    re.M | re.X,
)


def fault_in(root: Node, source: Source) -> ParseFault | None:
    if (fault := first_fault(root)) is None:
        return None
    if (source.name or "").endswith((".html", ".htm")) and _TEMPLATE_TAG.search(source.text):
        return fault
    has_markup = MARKUP.search(source.text) is not None
    # Text in markup may hold a lone round or square bracket, but never a brace.
    pairs = ["{}"] if has_markup else uneven_in(source.text, ["{}", "()", "[]"])
    if unmatched := unmatched_bracket(root, pairs):
        return ParseFault(fault.line, f"unmatched `{unmatched}`", certain=True)
    # The grammars stumble on valid types and markup. On plain JavaScript two of them agree.
    is_plain = source.language == "javascript" and not has_markup
    return ParseFault(fault.line, fault.message, is_plain and not _may_be_dialect(source))


def _may_be_dialect(source: Source) -> bool:
    is_built = source.context is None and _FOR_A_BUILD.search(NOT_CODE.sub("", source.text))
    return bool(is_built or _DIALECT.search(source.text))


def readings(source: Source) -> Iterator[tuple[Grammar, str]]:
    """Each grammar on the text as it is, then with what the grammars are known to need."""
    grammars = _grammars_for(source)
    yield from ((grammar, source.text) for grammar in grammars)
    eased = _GENERIC_SIGNATURE.sub(r"\1;", source.text)
    if source.language == "typescript" and eased != source.text:
        yield grammars[0], eased


def _grammars_for(source: Source) -> tuple[Grammar, ...]:
    if source.language == "javascript":
        return (_JAVASCRIPT, TSX)
    if (source.name or "").endswith(".tsx"):
        return (TSX, _TYPESCRIPT)
    return (_TYPESCRIPT, TSX)
