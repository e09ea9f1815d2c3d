"""What a tool call writes, whichever syntax carried it.

Agents name their tools freely and their arguments much alike, so those say what a call does.
"""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.naming import as_range
from aigi_scorer.inputs.repair.edits import PATCH_START
from aigi_scorer.inputs.repair.lines import Line, joined

# In lower case, and without underscores.
_ARGUMENTS = {
    "path": "path filepath filename file targetfile absolutepath relativepath",
    "content": "content contents filetext filecontent codecontent text code",
    "excerpt": "codeedit inserttext",
    "old": "oldstring oldstr oldtext oldcontent search targetcontent",
    "new": "newstring newstr newtext newcontent replace replacementcontent",
    "patch": "diff patch patchtext input",
    "command": "command cmd commandline",
}
_ROLES = {name: role for role, names in _ARGUMENTS.items() for name in names.split()}
_ADDS = regex(r"insert|append", re.IGNORECASE)
_RUNS = regex(r"bash|shell|terminal|exec|run_?command", re.IGNORECASE)
_FENCE = regex(r"\s*+```[^`]{0,40}$")


class Argument(NamedTuple):
    name: str
    lines: list[Line]
    """Their origins are indexes into the text's lines."""
    is_cut: bool = False
    """The text ended within it."""


class Written(Struct, frozen=True):
    """Code, as a fence would hold it."""

    info: str
    lines: list[Line]
    is_cut: bool


def role_of(name: str) -> str | None:
    return _ROLES.get(name.lower().replace("_", ""))


def written_by(tool: str, arguments: Sequence[Argument]) -> Iterator[Written]:
    for path, own in _by_file(arguments):
        yield from _written_to(path, tool, own)


def _by_file(arguments: Sequence[Argument]) -> Iterator[tuple[str, list[Argument]]]:
    """A call's first path may follow its code. Each further path starts another file."""
    path, own = "", list[Argument]()
    for argument in arguments:
        if role_of(argument.name) != "path":
            own.append(argument)
            continue
        if path:
            yield path, own
            own = []
        path = joined(argument.lines).strip()
    yield path, own


def _written_to(path: str, tool: str, arguments: list[Argument]) -> Iterator[Written]:
    named, excerpt = f'path="{path}"', as_range(path)
    olds = [each for each in arguments if role_of(each.name) == "old"]
    news = [each for each in arguments if role_of(each.name) == "new"]
    if path and olds and news:
        hunks = (_as_hunk(old, new) for old, new in zip(olds, news, strict=False))
        yield Written(named, [line for hunk in hunks for line in hunk], news[-1].is_cut)
    for argument in arguments:
        role, lines = role_of(argument.name), _unwrapped(argument.lines)
        if not lines:
            continue
        if role in ("patch", "command") and lines[0].text.startswith(PATCH_START):
            yield Written("diff", lines, argument.is_cut)
        elif role == "command" and _RUNS.search(tool):
            yield Written("shell", _dedented(lines), argument.is_cut)
        elif not path:
            continue
        elif role == "patch":
            yield Written(named, lines, argument.is_cut)
        elif role == "content" and not _ADDS.search(tool):
            yield Written(named, _dedented(lines), argument.is_cut)
        elif role in ("content", "excerpt") or (role == "new" and not olds):
            yield Written(excerpt, lines, argument.is_cut)


def _as_hunk(old: Argument, new: Argument) -> list[Line]:
    """In the form that other agents write themselves. One that was cut off is left open."""
    place = (_trimmed(new.lines) or new.lines)[0].origin
    opening, divider, closing = (
        Line(mark, place) for mark in ("<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE")
    )
    hunk = [opening, *_trimmed(old.lines), divider, *_trimmed(new.lines)]
    return hunk if new.is_cut else [*hunk, closing]


def _trimmed(lines: list[Line]) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Models put a fence around a file's content, and the agents take it off."""
    lines = _trimmed(lines)
    is_fenced = len(lines) > 2 and _FENCE.match(lines[0].text) and lines[-1].text.strip() == "```"
    return lines[1:-1] if is_fenced else lines


def _dedented(lines: list[Line]) -> list[Line]:
    texts = dedent(joined(lines)).split("\n")
    return [line.with_text(text) for line, text in zip(lines, texts, strict=False)]
