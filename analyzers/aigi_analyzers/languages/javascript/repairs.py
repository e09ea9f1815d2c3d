"""Spell valid code in a way that the grammars read rightly. Every line keeps its number."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.languages.javascript.grammar import MARKUP, TSX
from aigi_analyzers.languages.treesitter.parsing import (
    NOT_CODE,
    Edit,
    best_tree,
    guarded,
    matches_in,
    tree_edited,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits

_TEXTS = ("string_fragment", "comment", "regex_pattern", "jsx_text")
_STRING = rb"""(?:"[^"\n]*+"|'[^'\n]*+')"""
# What the grammars lack, and what is put in place of the pattern's group.
_RESPELLINGS = [
    (regex(pattern), spelling)
    for pattern, spelling in (
        (rb"[<,]\s*+(?:const )?(in out|in|out) (?=\w++\s*+(?:extends\b|[,>=]))", b""),
        (rb"typeof (import\(\s*+%s\s*+\))" % _STRING, b"Module"),
        (rb"\b(import\(\s*+%s\s*+\))\.(?!then\b|catch\b|finally\b)" % _STRING, b"Module"),
        (rb"\bfor ?(?:await ?)?\(((?:await )?using) (?!of )", b"const"),
        (rb"\b(accessor) (?=[#\w]++\s*+[!?:=;}\n])", b""),
        (rb"\babstract (override) ", b""),
        (rb"[{;,\n][ \t]*+(a)(?:bstract|ccessor)\??:", rb"\\u0061"),
        (rb"\bfrom ?%s ?((?:with|assert) ?\{[^{}]{0,200}\})" % _STRING, b""),
        (rb"\bimport (defer|source) (?!from\b)[\w*]", b""),
        (rb"\bexport (type) \*", b""),
        (rb"\bexport ([\w$]++) from ?%s" % _STRING, rb"{ default as \1 }"),
    )
]
# Names that the grammars take for keywords, or for operators at the start of a line.
_SOFT_KEYWORD = regex(
    rb"\b(?:using\b(?![ \t]*+[\w${])"
    rb"|(?:abstract|accessor|as|asserts|global|infer|is|keyof|satisfies|unique)(?=\??\.\D)"
    rb"|in(?:stanceof)?[_$\d][\w$]*+)"
)
_TEMPLATE = regex(rb"(?P<tag>(?<=\w)(?<!\breturn))?`(?:[^`\\]++|\\.)*+`?", re.DOTALL)
_ESCAPE = regex(rb"\\(?:(?P<malformed>u(?![\da-fA-F]{4}|\{[\da-fA-F]++\})|x(?![\da-fA-F]{2}))|.)")
_AMPERSAND = regex(rb"&(?!#?\w{1,30};)")
_BEFORE_TEMPLATE = regex(rb">`(?<!=>`)")
_ANGLE = regex(rb"=>|[<>]|&&|\|\||`")
_PARTED_KEYWORD = regex(rb"(export|let)\b(?= *+[/\r\n])(?:\s++|//.*+|/\*(?s:.*?)\*/)++")
_LONGEST_TYPE = 2_000
_MISGROUPED = regex(rb"\((?:(?<=>\()|(?<=await\()|(?<=await \())")
_OPERATIONS = ("await_expression", "unary_expression", "binary_expression")
_POSTFIX = ("call_expression", "member_expression", "subscript_expression", "non_null_expression")


def repaired(root: Raw) -> str | None:
    """None where there is nothing to repair."""
    edits = [*_tag_arguments(root), *_parted_keywords(root)]
    if root.has_error:
        edits += [
            *_respellings(root),
            *_soft_keywords(root),
            *_raw_escapes(root),
            *_ampersands(root),
        ]
    return tree_edited(root, edits or list(_regroupings(root)))


def _is_code(root: Raw, at: int) -> bool:
    token = root.descendant_for_byte_range(at, at + 1)
    return token is not None and token.type not in _TEXTS


def _respellings(root: Raw) -> Iterator[Edit]:
    for pattern, spelling in _RESPELLINGS:
        for found in matches_in(pattern, root):
            if _is_code(root, found.start(1)):
                yield Edit(*found.span(1), found.expand(spelling))


def _soft_keywords(root: Raw) -> Iterator[Edit]:
    """With a letter escaped it is the same name, and no keyword."""
    for found in matches_in(_SOFT_KEYWORD, root):
        token = root.descendant_for_byte_range(*found.span())
        if token and (not token.is_named or _is_beside_error(token)):
            yield Edit(found.start(), found.start() + 1, rb"\u%04x" % found[0][0])


def _is_beside_error(token: Raw) -> bool:
    return token.type == "identifier" and token.parent is not None and token.parent.has_error


def _raw_escapes(root: Raw) -> Iterator[Edit]:
    """A template with a tag, such as `String.raw`, may hold what is no escape."""
    for found in matches_in(_TEMPLATE, root):
        if found["tag"] is not None:
            escapes = _ESCAPE.finditer(found.string, *found.span())
            yield from (Edit(e.start(), e.start(), b"\\") for e in escapes if e["malformed"])


def _ampersands(root: Raw) -> Iterator[Edit]:
    """In markup the grammars take every `&` for the start of an entity.

    A `|` is valid wherever a `&` is. So a tree with none left shows which stood in markup.
    """
    every = [Edit(*found.span(), b"|") for found in matches_in(_AMPERSAND, root)]
    text = tree_edited(root, every)
    if text is None or not MARKUP.search(text):
        return
    probe, _ = best_tree(guarded([(TSX, text)], Limits(), NOT_CODE))
    for edit in every:
        token = probe.descendant_for_byte_range(edit.start, edit.end)
        holder = token and token.parent and token.parent.parent
        is_value = token and token.type == "string_fragment" and holder
        if (token and token.type == "jsx_text") or (is_value and is_value.type == "jsx_attribute"):
            yield edit


def _tag_arguments(root: Raw) -> Iterator[Edit]:
    """The type arguments of a template's tag, which are read as two comparisons if at all."""
    for found in matches_in(_BEFORE_TEMPLATE, root):
        if not _is_code(root, found.start()):
            continue
        end, depth = found.start() + 1, 0
        for mark in reversed(list(_ANGLE.finditer(found.string, max(0, end - _LONGEST_TYPE), end))):
            depth += {b">": 1, b"<": -1}.get(mark[0], 0)
            if depth == 0 and re.match(rb"[\w)]", found.string[mark.start() - 1 : mark.start()]):
                yield Edit(mark.start(), end, b"")
            if depth == 0 or mark[0] in (b"&&", b"||", b"`"):
                break


def _parted_keywords(root: Raw) -> Iterator[Edit]:
    """At the end of a line, `export` or `let` is read as a variable. It moves to what follows."""
    for found in matches_in(_PARTED_KEYWORD, root):
        start, end = found.span(1)
        word = root.descendant_for_byte_range(start, end)
        is_name = word and word.type == "identifier" and word.start_byte == start
        if is_name and word and word.parent and word.parent.type == "expression_statement":
            yield from (Edit(start, end, b""), Edit(found.end(), found.end(), found[1] + b" "))


def _regroupings(root: Raw) -> Iterator[Edit]:
    """`await f<T>(x)` is read as `(await f)<T>(x)`, and `await (x).f()` as a call of `await`."""
    for found in matches_in(_MISGROUPED, root):
        given = root.named_descendant_for_byte_range(found.end() - 1, found.end())
        call = given.parent if given and given.type == "arguments" else None
        if not (given and call and (callee := call.child_by_field_name("function"))):
            continue
        if callee.type not in _OPERATIONS and not _is_keyword(callee):
            continue
        last, operand = _end_of_chain(call), callee
        while operand.type in _OPERATIONS:
            operand = operand.children[-1]
        if operand != callee or last != call:
            start = given.start_byte if _is_keyword(operand) else operand.start_byte
            yield from (Edit(start, start, b"("), Edit(last.end_byte, last.end_byte, b")"))


def _is_keyword(callee: Raw) -> bool:
    """An `await` that the grammar took for a function's name."""
    return callee.type == "identifier" and callee.text == b"await"


def _end_of_chain(link: Raw) -> Raw:
    while (outer := link.parent) and outer.type in _POSTFIX and outer.children[0] == link:
        link = outer
    return link
