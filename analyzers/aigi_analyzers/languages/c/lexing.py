"""Tell code from comments and strings, for the steps that come before the parser."""

import re
from collections.abc import Iterable

# Every alternative ends within its line or succeeds once begun, so a search is linear.
NOT_CODE = re.compile(
    r"""//(?:[^\n\\]++|\\.?)*+ | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | "(?<=R")(?:(?<!\wR")|(?<=[uUL8]R"))([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)
    | "(?:[^"\\\n]++|\\.?)*+"?
    | '(?<![\da-fA-F]')(?:[^'\\\n]|\\.){1,12}' | '(?<=\Wu8')\\?.' | '(?<=case')\\?.'""",
    re.VERBOSE | re.DOTALL,
)
MACRO_NAME = r"(?:(?:_*+[A-Z][A-Z\d_]++|__\w++|_[A-Z]\w++|(?:PRI|SCN)\w++)\b)"
_BRACKET = re.compile(r"[(\[{)\]}]")
_OPENING = {")": "(", "]": "[", "}": "{"}

Edit = tuple[int, int, str]
"""A span of text, and what takes its place."""


def masked(text: str) -> str:
    """The text at its full length, with comments blank and nothing between quotes."""
    return NOT_CODE.sub(_mask, text)


def uncommented(text: str) -> str:
    return NOT_CODE.sub(lambda found: " " if found[0][0] == "/" else found[0], text)


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Every line keeps its number. Of two edits that overlap, the first is made."""
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            lost = text.count("\n", start, end) - new.count("\n")
            pieces += (text[done:start], new, "\n" * lost)
            done = end
    return "".join((*pieces, text[done:]))


def unmatched(mask: str) -> int | None:
    """The place of a bracket that has no partner."""
    opened: list[int] = []
    for found in _BRACKET.finditer(mask):
        if found[0] not in _OPENING:
            opened.append(found.start())
        elif not opened or mask[opened[-1]] != _OPENING[found[0]]:
            return opened[-1] if opened and mask[opened[-1]] != "{" else found.start()
        else:
            opened.pop()
    return opened[-1] if opened else None


def partners(mask: str) -> dict[int, int]:
    """For each round bracket that opens, the place just after the one that closes it."""
    opened, found = [], {}
    for bracket in re.finditer(r"[()]", mask):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            found[opened.pop()] = bracket.end()
    return found


def _mask(found: re.Match[str]) -> str:
    text = found[0]
    return " " * len(text) if text[0] == "/" else text[0] + " " * (len(text) - 2) + text[:-1][:1]
