"""The file name that an answer attaches to a block."""

import re
from collections.abc import Sequence

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import family, language_of_path, language_of_tag
from aigi_scorer.inputs.paths import as_path, paths_in
from aigi_scorer.inputs.snippet import Extent

_LONGEST = 500
_ATTRIBUTE = regex(
    r"""\b(?:title|file|filename|file_name|filepath|name|path)\s?=\s?"""
    r"""(?:"([^"]+)"|'([^']+)'|([^\s,}]+))"""
)
_LINE_RANGE = regex(r"\d+:\d+:")
_CAPTION = regex(
    r"(?:new |updated |modified )?(?:file ?(?:name|path)?|path|module|archivo)(?: \d+)?\W{0,3}:",
    re.IGNORECASE,
)
_DECORATION = regex(r"</?\w{1,10}>|\*\*|`|^(?:[#>*+\s-]|\d+[.)]\s)+")
_REMARK = regex(r"\s(?:\(|[-\u2013—]\s).*")
_COMMENT = regex(r"\s*(?:#+|//+|/\*+|<!--|--|;+|%)\s*(.*)")
_ALL = regex(
    r"(?i:\b(?:full|complete|entire|whole) (?:\w+ )?)(?:FILE|(?i:file|contents?))\b"
    r"|(?i:\b(?:replace|overwrite) (?:the |your )?(?:contents? of )?)FILE(?: with\b|:)"
)
_PART = regex(
    r"(?i)\b(?:add|append|insert|put|paste) (?:th(?:is|ese|e following)|it\b|[^.\n]{0,60}?"
    r"\b(?:in|into|to) (?:your |the )?FILE)|\b(?:in|inside|within) (?:your |the )?FILE\b"
    r"|\b(?:excerpt|snippet|partial|relevant|existing|only the)\b|\b(?:modify|change|edit)\b"
)
_EDGES = " \t:*\"'-=─━═/>"


class Info(Struct, frozen=True):
    """What a fence's info string says."""

    language: str | None
    name: str | None
    is_excerpt: bool = False
    """It gives a range of lines."""


def read_info(info: str) -> Info:
    info = info[:_LONGEST].strip()
    if excerpt := _LINE_RANGE.match(info):
        return Info(None, as_path(info[excerpt.end() :]), is_excerpt=True)
    attribute = _ATTRIBUTE.search(info)
    name = as_path(attribute[attribute.lastindex or 0]) if attribute else None
    words = _words_in(info)
    if not words:
        return Info(None, name)
    language = language_of_tag(words[0].removeprefix("."))
    if language is None:
        return Info(None, name or as_path(info) or as_path(words[0]))
    rest = info.partition(words[0])[2]
    if name is None and rest.startswith(":"):
        name = as_path(_LINE_RANGE.sub("", rest[1:]))
    return Info(language, name or next(filter(None, map(as_path, words[1:])), None))


def as_range(path: str) -> str:
    """The info string for some lines of a file, wherever they may stand in it."""
    return f"0:0:{path}"


def _words_in(info: str) -> list[str]:
    words = re.findall(r"[^\s:,{}()\[\]]+", _ATTRIBUTE.sub(" ", info))
    # In the attribute form the first class names the language.
    classes = [word[1:] for word in words if word.startswith(".")]
    return classes if classes and info.startswith("{") else words


def name_in_caption(line: str) -> str | None:
    """A line that is a file's name and little else: `**File: a.py**`, `### 2. a.py (new)`."""
    line = line[:_LONGEST]
    quoted = re.search(r"`([^`]+)`", line)
    text = _CAPTION.sub("", _DECORATION.sub("", line), count=1)
    text = _REMARK.sub("", text).lstrip(_EDGES.replace("/", "")).rstrip(_EDGES)
    # Only quotes or a caption show that a space is part of the name.
    if " " in text and not (quoted and quoted[1] == text) and not _CAPTION.search(line):
        return None
    return as_path(text)


def name_in_comment(body: Sequence[str]) -> str | None:
    for line in body[:2]:
        if comment := _COMMENT.match(line[:_LONGEST]):
            if name := name_in_caption(comment[1].removeprefix("In ")):
                return name
        elif line.strip():
            break
    return None


def name_in_sentence(sentence: str, language: str | None) -> str | None:
    """The one file that the sentence mentions whose kind fits the block."""
    names = {path for path, _, _ in paths_in(sentence[-_LONGEST:]) if fits(path, language)}
    return names.pop() if len(names) == 1 else None


def extent_in(above: Sequence[str], name: str) -> Extent:
    """What the lines before a block, back to the last fence, say that it is of its file."""
    lead = re.split(r"```|~~~", "\n".join(each[-_LONGEST:] for each in above))[-1]
    lead = lead.replace(name, "FILE").replace("`", "").replace("*", "")
    return "all" if _ALL.search(lead) else "part" if _PART.search(lead) else "unsaid"


def fits(name: str, language: str | None) -> bool:
    return (language_of_path(name) or "") in family(language or "")
