"""Code as lines that remember where they came from, and with its strings and comments blanked."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import COMPILED

IN_STRING = "\x01"
# Each alternative either succeeds once begun or is bounded, so nothing is scanned twice.
_PYTHON = r"""\#[^\n]*
    | \"\"\"(?:[^"\\]++|\\.?|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]++|\\.?|'(?!''))*+(?:''')?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'?"""
# A quote straight after a letter is an apostrophe in JSX text.
_JAVASCRIPT = r"""(?<!:)//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `(?:[^`\\]++|\\.?)*+`?
    | "(?:[^"\\\n]++|\\.?)*+"? | (?<!\w)'(?:[^'\\\n]++|\\.?)*+'?
    | (?:(?<=[(,=:!&|])|(?<=[,=:&|]\ ))/(?!>)(?:[^/\\\[\n]|\\.|\[[^]\n]{0,60}+\]){1,200}+/"""
# A quote that does not enclose one character starts a lifetime, or parts a number.
_COMPILED = r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `[^`]*+`?
    | "{3}(?:[^"]++|"(?!""))*+(?:"{3})? | @\$?"(?:[^"]++|"")*+"?
    | \bR"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z) | \br(?P<hashes>\#{0,9})".*?(?:"(?P=hashes)|\Z)
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]|\\.[^'\n]{0,9})' """
_SHELL = r"""(?<!\S)\#[^\n]* | \\[^\n] | '[^'\n]*+'? | "(?:[^"\\\n]++|\\.?)*+"?
    | (?<!<)<<-?[ ]?['"]?(?P<end>[A-Za-z_]\w*+)[^\n]*+(?:\n(?![ \t]*(?P=end)\b)[^\n]*+)*+"""
_BRACKET = regex(r"[][(){}]")
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Line(Struct, frozen=True):
    text: str
    origin: int
    """Its line in the user's file. A line that we add takes that of its neighbour."""
    elided: bool = False
    """A mark for left-out code stood here."""

    def with_text(self, text: str) -> "Line":
        return replace(self, text=text)


class Hunk(Struct, frozen=True):
    """One change of an edit."""

    old: list[Line]
    new: list[Line]


class Edit(Struct, frozen=True):
    hunks: list[Hunk]
    name: str | None
    is_new: bool = False
    """It adds the file, so its one hunk is all of that."""


class Setting(Struct, frozen=True):
    """What is known of a fragment from outside it."""

    language: str
    old: Sequence[Line] = ()
    """The text that it replaces, if it is the new side of an edit."""
    runs_out: bool = False
    """The answer ended inside the block, so its end was not the author's choice."""


def numbered(texts: Iterable[str], first: int) -> list[Line]:
    return [Line(text, origin) for origin, text in enumerate(texts, first)]


def joined(lines: Iterable[Line]) -> str:
    return "".join(line.text + "\n" for line in lines)


def wrapped(lines: Sequence[Line], before: str, after: str) -> list[Line]:
    """Add a line before, after, or both."""
    head = [Line(before, lines[0].origin)] if before else []
    tail = [Line(after, lines[-1].origin)] if after else []
    return [*head, *lines, *tail]


class Stray(Struct, frozen=True):
    """A closing bracket whose opener is not in the text."""

    index: int
    bracket: str
    starts_line: bool
    after: str


class Imbalance(Struct, frozen=True):
    strays: tuple[Stray, ...]
    unclosed: str
    opened_at: tuple[int, ...] = ()
    """The index of the line of each unclosed bracket."""

    @property
    def shape(self) -> tuple[str, str]:
        return "".join(stray.bracket for stray in self.strays), self.unclosed

    @property
    def closers(self) -> str:
        return "".join(CLOSERS[bracket] for bracket in reversed(self.unclosed))


def masked(lines: Sequence[Line], language: str) -> list[str]:
    """Each line at its own length. A comment becomes spaces; a string, `"` and `IN_STRING`s."""
    own = {"python": _PYTHON, "shell": _SHELL}.get(language)
    pattern = own or (_COMPILED if language in COMPILED else _JAVASCRIPT)
    text = re.sub(pattern, _blank, joined(lines), flags=re.VERBOSE | re.DOTALL)
    return text.split("\n")[: len(lines)]


def _blank(match: re.Match[str]) -> str:
    is_comment = match[0].startswith(("#", "//", "/*"))
    filler = " " if is_comment else IN_STRING
    blank = "\n".join(filler * len(part) for part in match[0].split("\n"))
    return blank if is_comment else '"' + blank[1:]


def depth_change(mask: str) -> int:
    return sum(map(mask.count, "([{")) - sum(map(mask.count, ")]}"))


def imbalance(masks: Sequence[str]) -> Imbalance | None:
    """None if brackets of different kinds meet, which no cut explains."""
    strays: list[Stray] = []
    unclosed: list[tuple[str, int]] = []
    for index, mask in enumerate(masks):
        code_starts = len(mask) - len(mask.lstrip(" \t)]},"))
        for found in _BRACKET.finditer(mask):
            if found[0] in CLOSERS:
                unclosed.append((found[0], index))
            elif not unclosed:
                after = mask[found.end() : found.end() + 40].strip()
                strays.append(Stray(index, found[0], found.start() < code_starts, after))
            elif CLOSERS[unclosed.pop()[0]] != found[0]:
                return None
    brackets = "".join(bracket for bracket, _ in unclosed)
    return Imbalance(tuple(strays), brackets, tuple(index for _, index in unclosed))
