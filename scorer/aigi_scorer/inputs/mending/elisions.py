"""Marks that stand for left-out code."""

import re
from collections.abc import Sequence

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.mending.lines import Line
from aigi_scorer.inputs.mending.masking import IN_STRING, masked

_DOTS = r"(?:\.{3,6}|…{1,2}|⋮|\. \. \.)"
_WORDS = r"[^\W\d][\w'\u2019,/-]*+(?: [\w'\u2019,/.-]++)"
_SAYS_OMITTED = (
    r"(?:rest of|remaining|existing|unchanged|omitted|your [\w ]{0,30}here|same as|code here"
    r"|as before|and so on|(?:other|more|previous) (?:code|methods|imports|functions))"
)
_MARK = regex(
    rf"(?:{_DOTS}){{1,3}}(?:\s?[(\[][^()\[\]]*[)\]]|\s{_WORDS}*+|{_WORDS}++|\w+(?={_DOTS}))?"
    rf"\s?{_DOTS}?[,;]?"
    rf"|[(\[<]\s?{_DOTS}[\w ,.…'-]*[)\]>]"
    rf"|[(\[<](?=[\w ]*?{_SAYS_OMITTED})[\w ,.…'-]*[)\]>]"
    rf"|(?://|#)\s?{_DOTS}.*",
    re.IGNORECASE,
)
_GAP_COMMENT = regex(rf"{_DOTS}|{_SAYS_OMITTED}|\b(?:in|inside|within) (?:the|your)\b", re.I)
# Dots that fill a place in a list, an argument list, a body or a tag.
_ITEM = regex(rf"(?:(?<=[(\[{{,;])|(?<=[(\[{{,;] )){_DOTS}(?:\s?[,;]|(?=\s?(?:[)\]}}]|$)))")
_ATTRIBUTES = regex(rf"(?<= ){_DOTS}(?=\s?/?>)")
_VALUE = regex(rf"(?:(?<=[=:>] )|(?<==)|(?<=return )){_DOTS}(?=\s?(?:[,;)\]}}]|$))")
_CONDITION = regex(rf"(?:(?<=if \()|(?<=while \()|(?<=switch \()|(?<=catch \()){_DOTS}(?=\))")
_LOOP_HEAD = regex(rf"(?<=for \(){_DOTS}(?=\))")
_LONGEST = 400


def marks_a_gap(line: Line) -> bool:
    """Whether a line without code says that code is left out there."""
    return line.elided or bool(_GAP_COMMENT.search(line.text[:_LONGEST]))


def without_marks(lines: Sequence[Line], language: str, within_lines: bool = True) -> list[Line]:
    """Turn a mark on its own line into a comment, and take out those within a line."""
    result: list[Line] = []
    previous = ""
    for line, mask in zip(lines, masked(lines, language), strict=True):
        code = mask.strip()
        is_body = language == "python" and code == "..." and previous.endswith(":")
        if not code or code[0] == IN_STRING or len(mask) > _LONGEST or is_body:
            result.append(line)
        elif _MARK.fullmatch(code) or _MARK.fullmatch(line.text.strip()):
            words = line.text.lstrip()
            comment = f"# {words}" if language == "python" else f"/* {words.replace('*/', '')} */"
            result.append(Line(line.text.removesuffix(words) + comment, line.origin, elided=True))
        else:
            result.append(_within_line(line, mask.rstrip(), language) if within_lines else line)
        previous = code or previous
    return result


def _within_line(line: Line, mask: str, language: str) -> Line:
    changes: dict[int, tuple[int, str]] = {}
    fillers = [(_ITEM, ""), (_VALUE, SCAFFOLD)]
    if language != "python":
        fillers += [(_ATTRIBUTES, ""), (_CONDITION, SCAFFOLD), (_LOOP_HEAD, f";{SCAFFOLD};")]
    for pattern, filler in fillers:
        for mark in pattern.finditer(mask):
            if language != "python" or not _is_ellipsis(mark):
                changes[mark.start()] = (mark.end(), filler)
    text = line.text
    for start, (end, filler) in sorted(changes.items(), reverse=True):
        text = text[:start] + filler + text[end:]
    return Line(text, line.origin, elided=True) if changes else line


def _is_ellipsis(mark: re.Match[str]) -> bool:
    """In Python `...` is a value, but not after a keyword, in a dict or among parameters."""
    if mark[0].rstrip(" ,;") != "...":
        return False
    before = mark.string[: mark.start()]
    items = _innermost_list(before)
    if mark.re is _VALUE or items.startswith("["):
        return True
    return not ("=" in items or "{" in items or before.lstrip().startswith(("def ", "async def ")))


def _innermost_list(code: str) -> str:
    """From the last bracket that is still open, without the pairs of brackets after it."""
    lists = [""]
    for character in code:
        if character in "([{":
            lists.append(character)
        elif character not in ")]}":
            lists[-1] += character
        elif len(lists) > 1:
            lists.pop()
    return lists[-1]
