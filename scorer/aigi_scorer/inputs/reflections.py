"""The issues that a reflection lists. Nothing inside a fence is read as a heading or a field."""

import re
from collections.abc import Iterator
from dataclasses import field

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import Severity
from aigi_scorer.inputs.issue_bodies import HEADING, read_body
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.scanner import prose_lines, scan
from aigi_scorer.inputs.mentions import Mention, mentions_in
from aigi_scorer.inputs.severity import severity_of_group, severity_of_title

_BOLD_ISSUE = regex(r"(?:\*\*(?=(?:Issue|Problema?) #?\d|\d{1,3}[.)]\s)|\d{1,3}[.)]\s+\*\*)")
_ISSUE = regex(r"\W*(?:issue|problema?|finding|incidencia)\s*(?:#?\d[\d.]*|:)\W*?(?:\s|$)", re.I)
_NUMBER = regex(r"\W*\d{1,3}[.)]\s+")
_ISSUE_LIST = regex(r"\b(?:issues|problem[a]?s|findings)\b", re.IGNORECASE)
_SETTLED = regex(r"(?<!not )\b(?:resolved|fixed|addressed|closed|resuelt[ao]s?)\b", re.I)
_BELOW_HEADINGS = 7


@record()
class Issue:
    title: str
    line: int
    severity: Severity | None
    locations: tuple[Mention, ...]
    snippets: tuple[str, ...]
    """The code that the issue quotes as it stands, never the recommended fix."""


@record(frozen=False)
class _Section:
    title: str
    line: int
    level: int
    parent: str
    content: list[tuple[int, str | Block]] = field(default_factory=list)


def read_reflection(text: str) -> list[Issue]:
    return [issue for section in _sections(text) if (issue := _issue(section))]


def _sections(text: str) -> Iterator[_Section]:
    fences = [(block.first + 1, block) for block in scan(text) if block.kind == "fenced"]
    items: list[tuple[int, str | Block]] = [*prose_lines(text), *fences]
    section = _Section("", 0, 0, "")
    above: list[_Section] = []
    for number, item in sorted(items, key=lambda pair: pair[0]):
        heading = _heading(item) if isinstance(item, str) else None
        if heading is None or _is_part_of(section, *heading):
            section.content.append((number, item))
            continue
        yield section
        level, title = heading
        above = [outer for outer in (*above, section) if outer.level < level]
        section = _Section(title, number, level, above[-1].title if above else "")
    yield section


def _heading(line: str) -> tuple[int, str] | None:
    line = line[:400]
    if heading := HEADING.match(line):
        return len(heading[1]), heading[2].strip(" #")
    return (_BELOW_HEADINGS, line.strip()) if _BOLD_ISSUE.match(line) else None


def _is_part_of(section: _Section, level: int, title: str) -> bool:
    """An issue may have headings and numbered steps of its own."""
    if level <= section.level or _ISSUE.match(title):
        return False
    return bool(_ISSUE.match(section.title) or _NUMBER.match(section.title)) and not (
        _ISSUE_LIST.search(section.title) and _NUMBER.match(title)
    )


def _issue(section: _Section) -> Issue | None:
    body = read_body(section.content)
    numbered = _NUMBER.match(section.title)
    title = section.title[numbered.end() :] if numbered else section.title
    named = _ISSUE.match(title)
    title = title[named.end() :] if named else title
    implied = severity_of_title(title) or severity_of_group(section.parent)
    listed = numbered and (implied or _ISSUE_LIST.search(section.parent))
    if not section.line or not (named or listed or "severity" in body.ratings):
        return None
    return Issue(
        title.replace("**", "").strip(" :-\u2013—"),
        section.line,
        None if _lists_settled_issues(section.parent) else body.severity(implied),
        tuple(body.located or mentions_in(section.title, section.line) + body.mentioned),
        tuple(body.snippets),
    )


def _lists_settled_issues(heading: str) -> bool:
    return bool(_ISSUE_LIST.search(heading) and _SETTLED.search(heading))
