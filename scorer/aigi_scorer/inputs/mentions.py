"""The files that a markdown text links to or mentions."""

import re
from urllib.parse import unquote

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.markdown.scanner import prose_lines
from aigi_scorer.inputs.paths import as_path, paths_in

_LINK = regex(
    r"\[((?:[^\[\]]|\[[^\[\]]{0,80}+\]){0,400}+)\]"
    r"\((?:<([^<>]{1,400}+)>|((?:[^()\"]|\([^()]{0,80}+\)){1,400}+))(?:\s?\"[^\"]{0,200}+\")?\)"
)
_DEFINITION = regex(r" {0,3}\[([^\[\]]{1,200})\]:\s+(?:<([^<>]{1,400})>|(\S{1,400}))\s*$")
_URL = regex(r"[A-Za-z][\w+-]+:(?://|[^\dL])|//|www\.")
_NUMBERS = (
    r"L?\d{1,9}(?:C\d{1,9})?(?:(?:\s?[-\u2013—]\s?|,\s?| to | and )L?\d{1,9}(?:C\d{1,9})?){0,20}"
)
_SUFFIX = regex(rf"(?::|#(?=L))({_NUMBERS})")
_IN_WORDS = regex(
    rf"[`*\]]{{0,3}}[\s,:(-]{{0,3}}(?:(?:at|on|around) )?(?:(?:lines?|l[ií]neas?):? ~?|(?=L\d))"
    rf"({_NUMBERS})",
    re.IGNORECASE,
)
_WORDS_BEFORE = regex(rf"(?:lines?|l[ií]neas?) ({_NUMBERS}) (?:of|in|de) [`*]{{0,3}}$", re.I)


class Mention(Struct, frozen=True):
    path: str
    """As written, with forward slashes. It may not exist, or may lead out of the project."""
    lines: tuple[int, int] | None
    """The first and last line pointed at in that file."""
    line: int
    """Where the mention stands."""
    is_link: bool


def mentioned_files(text: str) -> list[Mention]:
    """Every mention outside fences, in order."""
    return [mention for number, line in prose_lines(text) for mention in mentions_in(line, number)]


def mentions_in(line: str, number: int) -> list[Mention]:
    definition = _DEFINITION.match(line)
    found: list[Mention] = []
    position = 0
    for link in [definition] if definition else _LINK.finditer(line):
        found += _bare(line[position : link.start()], number)
        found += _linked(link, number)
        position = link.end()
    return list(dict.fromkeys(found + _bare(line[position:], number)))


def _linked(link: re.Match[str], number: int) -> list[Mention]:
    label, target = link[1], (link[2] or link[3]).strip().removeprefix("file://")
    if _URL.match(target):
        return []
    suffix = _SUFFIX.search(target)
    written = re.split(r"[#?]", target[: suffix.start()] if suffix else target)[0]
    path = unquote(written).replace("\\", "/").removeprefix("./")
    if not path or not path.isprintable():
        return []
    place = suffix or _SUFFIX.search(label) or _IN_WORDS.match(link.string, link.end())
    return [Mention(as_path(path) or path, _span(place), number, is_link=True)]


def _bare(text: str, number: int) -> list[Mention]:
    found = []
    for path, start, end in paths_in(text):
        place = (
            _SUFFIX.match(text, end)
            or _IN_WORDS.match(text, end)
            or _WORDS_BEFORE.search(text[max(start - 40, 0) : start])
        )
        found.append(Mention(path.replace("%20", " "), _span(place), number, is_link=False))
    return found


def _span(place: re.Match[str] | None) -> tuple[int, int] | None:
    """A list of lines becomes the range that holds them. Line 0 means the whole file."""
    numbers = [int(n) for n in re.findall(r"(?<![C\d])\d+", place[1])] if place else []
    return (max(min(numbers), 1), max(numbers)) if any(numbers) else None
