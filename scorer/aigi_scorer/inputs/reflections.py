"""The issues that a reflection lists. Nothing inside a fence is read as a heading or a field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.scanner import prose_lines, scan
from aigi_scorer.inputs.mentions import Mention, mentions_in
from aigi_scorer.inputs.severity import (
    Severity,
    severity_of_group,
    severity_of_title,
    severity_of_value,
)

_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_BOLD_ISSUE = re.compile(r"(?:\*\*(?=(?:Issue|Problema?) #?\d|\d{1,3}[.)]\s)|\d{1,3}[.)]\s+\*\*)")
_ISSUE = re.compile(
    r"\W*(?:issue|problema?|finding|incidencia)\s*(?:#?\d[\d.]*|:)\W*?(?:\s|$)", re.I
)
_NUMBER = re.compile(r"\W*\d{1,3}[.)]\s+")
_ISSUE_LIST = re.compile(r"\b(?:issues|problem[a]?s|findings)\b", re.IGNORECASE)
_SETTLED = re.compile(r"(?<!not )\b(?:resolved|fixed|addressed|closed|resuelt[ao]s?)\b", re.I)
_FIELD = re.compile(
    r"(?:^[\W\d_]{0,12}?|\|\s|\*\*)([^\W\d_][\w ()/-]{1,40}?)[*_]{0,2}\s?[:|][*_]{0,2}"
)
_LABELS = {
    "former": r"(?:original|previous|initial|prior|old) (?:severity|priority).*",
    "severity": r"(?:\w+ )?(?:severity|severidad|gravedad)\b.*",
    "priority": r"priority|prioridad",
    "location": r"(?:\w+ )?(?:locations?|ubicaci[oó]n|ubicaciones)|(?:affected )?files?(?:\(s\))?"
    r"(?: affected)?|archivos?|where",
    "fix": r".*\b(?:fix|fixes|fixed|recommend\w*|suggest\w*|solution|propos\w*|improved|after"
    r"|corrected|remediation|soluci[oó]n|recomend\w*|correcci[oó]n)\b.*",
    "quote": r".*\b(?:snippets?|code|before|current|evidence|c[oó]digo|fragmento)\b.*",
    "other": r"description|descripci[oó]n|impact|impacto|status|estado|problem|details",
}
_BELOW_HEADINGS = 7


@dataclass(frozen=True, slots=True)
class Issue:
    title: str
    line: int
    severity: Severity | None
    locations: tuple[Mention, ...]
    snippets: tuple[str, ...]
    """The code that the issue quotes as it stands, never the recommended fix."""


@dataclass(slots=True)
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
    if heading := _HEADING.match(line):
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
    stated: dict[str, Severity | None] = {}
    located: list[Mention] = []
    mentioned = mentions_in(section.title, section.line)
    snippets: list[str] = []
    topic, awaited = "other", False
    for number, item in section.content:
        if isinstance(item, Block):
            if topic != "fix" and any(line.strip() for line in item.body):
                snippets.append("\n".join(item.body))
            continue
        fields = list(_fields(item[:400]))
        if not fields and awaited and item.strip():
            fields = [(topic, item)]
        for topic, value in fields:
            awaited = topic in ("severity", "priority") and not value.strip(" *")
            if topic in ("severity", "priority", "former") and not awaited:
                stated.setdefault(topic, severity_of_value(value))
        if topic == "location" or any(name == "location" for name, _ in fields):
            located += mentions_in(item, number)
        elif topic != "fix":
            mentioned += mentions_in(item, number)
    title = (
        _NUMBER.sub("", section.title, count=1) if _NUMBER.match(section.title) else section.title
    )
    named = _ISSUE.match(title)
    title = title[named.end() :] if named else title
    severity = severity_of_title(title) or severity_of_group(section.parent)
    listed = _NUMBER.match(section.title) and (severity or _ISSUE_LIST.search(section.parent))
    if not section.line or not (named or listed or "severity" in stated):
        return None
    for source in ("former", "priority", "severity"):
        severity = stated.get(source, severity)
    if _ISSUE_LIST.search(section.parent) and _SETTLED.search(section.parent):
        severity = None
    title = title.replace("**", "").strip(" :-\u2013—")
    return Issue(title, section.line, severity, tuple(located or mentioned), tuple(snippets))


def _fields(line: str) -> Iterator[tuple[str, str]]:
    """The labels on a line that we know, each with the text after it."""
    if heading := _HEADING.match(line):
        line = heading[2] if ":" in heading[2] else heading[2] + ":"
    elif line.startswith("**") and line.rstrip().endswith("**") and ":" not in line:
        line = line.rstrip() + ":"
    for label in _FIELD.finditer(line):
        name = label[1].strip(" _").lower()
        topic = next((key for key, words in _LABELS.items() if re.fullmatch(words, name)), None)
        if topic:
            yield topic, line[label.end() :]
