"""Before-and-after pairs, of which only the "after" counts."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import family
from aigi_scorer.inputs.markdown.prose import KEYWORDS
from aigi_scorer.inputs.repair.lines import Line, joined, masked, numbered
from aigi_scorer.inputs.snippet import Snippet

_BEFORE = regex(
    r"❌|\b(?:before(?! \w+ing| you| we| the)|original|old|current|existing|previous|instead of"
    r"|incorrect|wrong|bad|buggy|broken|vulnerable|problematic|insecure|unsafe|antes)\b"
    r"|\b(?:replace|change|find)(?: (?:this|these|the following|the line)[\w ]{0,30}| from)?\W*$"
    r"|^\W*from\W*$",
    re.IGNORECASE,
)
_AFTER = regex(
    r"✅|\b(?:after(?! \w+ing)|new|fix|fixed|updated|improved|refactored|corrected|correct|good"
    r"|better|revised|modified|optimi[sz]ed|secure|safe|becomes|rewritten|despu[eé]s)\b"
    r"|\b(?:with|to|use|do|write)(?: this| these| the following)?(?: \w+)?\W*$",
    re.IGNORECASE,
)
_DEFINED = regex(
    r"\b(?:def|class|function|fun|fn|func(?: \([^()]{1,80}\))?)\s+(?!__fragment__)(\w+)"
)
_WORD = regex(r"[^\W\d]\w*")
_LABEL = regex(r"(?:#|//|/\*)\s*+(.{1,60})$")
_LABEL_WORDS = 4
_REACH = 3


def without_befores(snippets: Sequence[Snippet], captions: Sequence[str]) -> list[Snippet]:
    """Mark as skipped each "before" that a later block redoes."""
    labels = [
        _side(caption) or _side(_label(snippet.text[:200].partition("\n")[0]))
        for snippet, caption in zip(snippets, captions, strict=True)
    ]
    result = list(snippets)
    for index, snippet in enumerate(snippets):
        if labels[index] != "before" or snippet.skipped or snippet.form == "edit":
            continue
        for later in range(index + 1, min(index + 1 + _REACH, len(snippets))):
            if labels[later] == "after" and _replaces(snippets[later], snippet):
                result[index] = replace(snippet, skipped=before_of(snippets[later]))
                break
    return result


def before_of(after: Snippet) -> str:
    """The reason that its "before" is skipped."""
    return f'the "before" of the block at line {after.line}'


def after_half(lines: Sequence[Line]) -> Sequence[Line]:
    """The "after" of a block that holds both, each under a comment. Any other block is kept."""
    sides = [(n, side) for n, line in enumerate(lines) if (side := _side(_label(line.text)))]
    if [side for _, side in sides] != ["before", "after"] or joined(lines[: sides[0][0]]).strip():
        return lines
    before, after = lines[: sides[1][0]], lines[sides[1][0] :]
    language = "python" if after[0].text.startswith("#") else "javascript"
    return after if _redoes(joined(after), joined(before), language) else lines


def _label(line: str) -> str:
    comment = _LABEL.match(line)
    words = re.split(r"[:(]| - ", comment[1])[0] if comment else ""
    return words if len(words.split()) <= _LABEL_WORDS else ""


def _side(caption: str) -> str | None:
    """Where a sentence has words of both sides, the one nearer the block decides."""
    sentence = caption[-200:].rpartition(". ")[2]
    before = max((found.end() for found in _BEFORE.finditer(sentence)), default=0)
    after = max((found.end() for found in _AFTER.finditer(sentence)), default=0)
    if before and after and re.search(r"\b(?:version of|instead of|of (?:the|your))\b", sentence):
        return "after"
    return "before" if before > after else "after" if after else None


def _replaces(after: Snippet, before: Snippet) -> bool:
    same_file = not after.name or not before.name or after.name == before.name
    same_language = family(after.language or "") == family(before.language or "")
    comparable = same_file and same_language and not after.skipped
    return comparable and _redoes(after.text, before.text, after.language or "")


def _redoes(after: str, before: str, language: str) -> bool:
    """A label alone would let an author hide any block, so the two must be the same code."""
    after, before = bare(after, language), bare(before, language)
    old_names, new_names = set(_DEFINED.findall(before)), set(_DEFINED.findall(after))
    old_words, new_words = set(_WORD.findall(before)) - KEYWORDS, set(_WORD.findall(after))
    if old_names and old_names <= new_words and old_names & new_names:
        return True
    shares_words = bool(old_words) and 2 * len(old_words & new_words) >= len(old_words)
    return shares_words and len(old_names - new_words) <= min(len(new_names), 1)


def bare(code: str, language: str) -> str:
    """Words in strings and comments prove nothing: anything can be pasted there."""
    syntax = "python" if language in ("shell", "ruby", "r") else language
    return "\n".join(masked(numbered(code.split("\n"), 1), syntax))
