"""Lower words: text, quotes, and the expansions within them."""

import re
from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.script import Script, ShellTable, call, fixed
from aigi_analyzers.languages.treesitter.dispatch import placed, text_of
from aigi_analyzers.languages.treesitter.literals import unescaped
from aigi_analyzers.regexes import regex

EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_WHOLE_NUMBER = regex(r"0|-?[1-9][0-9]{0,17}")
_ESCAPE = regex(r"\\\n|\\(.)")
_ESCAPE_IN_QUOTES = regex(r'\\\n|\\([$`"\\])')
_C_ESCAPE = regex(r"\\(?:x[0-9a-fA-F]{2}|.)")
_EVERY_ITEM = regex(r'"?\$(?:[@*]|\{(?:[@*]|!?\w+\[[@*]\])(?::[^{}]*)?\})"?')
# `${x:+-f "$x"}` is written to give several words, or none.
_OPTIONAL_WORDS = regex(r"\$\{[\w@*\[\]]+:?\+")


def literal(text: str) -> m.Literal:
    return m.Literal(int(text) if _WHOLE_NUMBER.fullmatch(text) else text)


def joined(parts: Iterable[m.Node]) -> m.Node:
    """One word of several pieces, with neighbouring text folded: `c"ur"l` is `curl`."""
    pieces: list[m.Node] = []
    texts: list[str] = []
    for part in (each for p in parts for each in (p.parts if type(p) is m.Template else [p])):
        if isinstance(part, m.Literal):
            texts.append(fixed(part))
        else:
            pieces += [m.Literal("".join(texts)), part] if any(texts) else [part]
            texts = []
    if not pieces:
        return literal("".join(texts))
    pieces += [m.Literal("".join(texts))] if any(texts) else []
    return pieces[0] if len(pieces) == 1 else m.Template(pieces)


def split_word(script: Script, raw: Raw) -> m.Node:
    """A word in a place where the shell splits what is not quoted."""
    pieces = _pieces(raw)
    parts = [script.node(each) if each.is_named else literal(text_of(each)) for each in pieces]
    script.unquoted += (
        part
        for piece, part in zip(pieces, parts, strict=True)
        if piece.type in EXPANSIONS and not _OPTIONAL_WORDS.match(text_of(piece))
    )
    word = joined(parts)
    is_many = raw.end_byte - raw.start_byte < 100 and _EVERY_ITEM.fullmatch(text_of(raw))
    return placed(m.Operator("spread", [word]) if is_many else word, raw)


def unspread(word: m.Node) -> m.Node:
    return word.operands[0] if isinstance(word, m.Operator) and word.operator == "spread" else word


def items(script: Script, raws: list[Raw]) -> list[m.Node]:
    """The words of a list. Those that may give any number of items are spread."""
    found = []
    for raw in (each for each in raws if each.is_named and each.type != "comment"):
        word = split_word(script, raw)
        if is_pattern(raw):
            word = m.Operator("spread", [placed(call("*", word), raw)])
        elif raw.type in (*EXPANSIONS, "brace_expression") and type(word) is not m.Operator:
            word = m.Operator("spread", [word])
        found.append(word)
    return found


def is_pattern(raw: Raw) -> bool:
    bare = (text_of(each) for each in _pieces(raw) if each.type in ("word", *_PATTERNS))
    return any(re.search(r"(?<!\\)[*?]|\[.+\]|[@+!]\(", each[:200]) for each in bare)


def interpolated(
    script: Script, raw: Raw, between: Callable[[str], Iterable[m.Node]]
) -> Iterator[m.Node]:
    """The expansions in double quotes or a here-document. `between` lowers the text around them."""
    start = margin = int(raw.type == "string")
    text = raw.text or b""
    for child in (each for each in raw.named_children if not each.type.endswith("_content")):
        # The grammar counts a space before the `$` as part of the expansion.
        spaces = len(own := child.text or b"") - len(own.lstrip())
        end = child.start_byte - raw.start_byte + spaces
        yield from between(text[start:end].decode("utf-8", "replace"))
        yield script.node(child)
        start = child.end_byte - raw.start_byte
    yield from between(text[start : len(text) - margin].decode("utf-8", "replace"))


def _quoted(script: Script, raw: Raw) -> m.Node:
    return joined(interpolated(script, raw, lambda e: [m.Literal(_ESCAPE_IN_QUOTES.sub(r"\1", e))]))


def _pieces(raw: Raw) -> list[Raw]:
    return raw.children if raw.type == "concatenation" else [raw]


def _concatenation(script: Script, raw: Raw) -> m.Node:
    return joined(script.node(e) if e.is_named else literal(text_of(e)) for e in raw.children)


def _bare(_: Script, raw: Raw) -> m.Node:
    return literal(_ESCAPE.sub(r"\1", text_of(raw)))


def _c_string(_: Script, raw: Raw) -> m.Node:
    return literal(_C_ESCAPE.sub(lambda found: unescaped(found[0]), text_of(raw)[2:-1]))


_PATTERNS = ("extglob_pattern", "regex")
WORDS: ShellTable = {
    **dict.fromkeys(("word", "number", "variable_name", "test_operator"), _bare),
    **dict.fromkeys(_PATTERNS, lambda _, raw: literal(text_of(raw))),
    "raw_string": lambda _, raw: literal(text_of(raw)[1:-1]),
    "ansi_c_string": _c_string,
    "string": _quoted,
    "translated_string": Script.inner,
    "concatenation": _concatenation,
    "brace_expression": lambda script, raw: call("seq", *script.all(raw.named_children)),
}
