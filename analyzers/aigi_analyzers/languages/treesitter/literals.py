"""Lower numbers, characters and the pieces of strings."""

import re
from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, placed, text_of
from aigi_analyzers.regexes import regex

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\n": ""}
_INTEGER = regex(r"(-?(?:0x[\da-f]+|0b[01]+|0o[0-7]+|\d+))(?:[ulz]*|[iu](?:\d+|size))")
_FRACTION = regex(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:[fdlm]|f\d+)?")
_PRINTF_SLOT = regex(r"%%|%[-+# 0-9.*]*(?:hh?|ll?|[zjtL])?[a-zA-Z]")


def number(_: Lowering, raw: Raw) -> m.Node:
    """With any separators and suffix: `1_000u32`, `1'000LL`, `0.5f`."""
    text = text_of(raw)[:200].lower().replace("_", "").replace("'", "")
    if whole := _INTEGER.fullmatch(text):
        return m.Literal(int(whole[1], 8 if re.fullmatch("0[0-7]+", whole[1]) else _base(whole[1])))
    fraction = _FRACTION.fullmatch(text)
    return m.Literal(float(fraction[1])) if fraction else m.Opaque("number")


def character(_: Lowering, raw: Raw) -> m.Node:
    """Its code, since these languages count with characters."""
    inside = text_of(raw).partition("'")[2][:-1]
    text = unescaped(inside) if inside.startswith("\\") else inside
    return m.Literal(ord(text[0]) if text else 0, "character")


def text_piece(raw: Raw) -> str:
    return unescaped(text_of(raw)) if raw.type == "escape_sequence" else text_of(raw)


def unescaped(sequence: str) -> str:
    if sequence[1:2] in ("x", "u"):
        try:
            return chr(int(sequence[2:].strip("{}"), 16))
        except (ValueError, OverflowError):
            return sequence
    return _ESCAPES.get(sequence[1:], sequence[1:])


def _as_given(_slot: str, given: list[m.Node]) -> m.Node:
    return given[0] if len(given) == 1 else at(m.Template(given), given[0].line)


def formatted(
    pattern: str,
    values: list[m.Node],
    raw: Raw,
    slot: re.Pattern[str] = _PRINTF_SLOT,
    shown: Callable[[str, list[m.Node]], m.Node] = _as_given,
) -> m.Node:
    """What `sprintf` and its like build: the text, with each value in its slot.

    `shown` is given a slot and its values. There is one more of those for each `*` in it.
    """
    parts: list[m.Node] = []
    left, start = values[::-1], 0
    for found in slot.finditer(pattern):
        count = found[0].count("*") + 1
        if len(left) >= count and found[0] not in ("%%", "%n", "{{"):
            value = shown(found[0], [left.pop() for _ in range(count)])
            parts += (placed(m.Literal(pattern[start : found.start()]), raw), value)
            start = found.end()
    parts += (placed(m.Literal(pattern[start:]), raw), *reversed(left))
    kept = [each for each in parts if not (isinstance(each, m.Literal) and each.value == "")]
    return placed(m.Template(kept), raw)


def _base(digits: str) -> int:
    return 10 if digits.lstrip("-").isdecimal() else 0
