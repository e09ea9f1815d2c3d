"""The issues that a reflection lists. Nothing inside a fence is read as a heading or a field."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from aigi_analyzers.scales import Severity
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.scanner import prose_lines, scan
from aigi_scorer.inputs.mentions import Mention, mentions_in

_WORDS: dict[Severity, str] = {
    "low": "low|minor|trivial|nit|info|informational|baj[ao]|menor|leve",
    "medium": "medium|med|moderate|medi[ao]|moderad[ao]",
    "high": "high|major|severe|serious|alt[ao]|grave|mayor",
    "critical": "critical|blocker|blocking|cr[ií]tic[ao]|bloqueante",
}
_EMOJI: dict[str, Severity] = {"🟢": "low", "🔵": "low", "🟡": "medium", "🟠": "high", "🔴": "high"}
_ANY = "|".join(_WORDS.values())
_STATED = re.compile(rf"(?<![^\W_])(?<!non-)(?<!not )({_ANY})(?![^\W_])", re.IGNORECASE)
_NONE = re.compile(r"\W*(?:none|n/a|resolved|fixed|closed|ninguna|resuelt[ao])\b", re.IGNORECASE)
_CHANGE = re.compile(r"→|->|=>|\b(?:reduced|raised|lowered|downgraded|upgraded) to\b|\bnow\b", re.I)
_REMARK = re.compile(r"\([^()]*\)|~~[^~]*~~")
# In a title the word counts only where it is set apart: "High memory use" states nothing.
_IN_TITLE = re.compile(
    rf"\b({_ANY})[ -](?:severity|priority)\b|\b(?:severity|priority|severidad)\W{{1,4}}({_ANY})\b"
    rf"|[\[(]\W{{0,3}}({_ANY})\W{{0,3}}[\])]|^\W*({_ANY})(?: issue)?\**(?::|\s[-\u2013—])"
    rf"|\s[-\u2013—]\s\**({_ANY})\W*$",
    re.IGNORECASE,
)
HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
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
_ADVICE = re.compile(
    r"(?:(?:^|[.:] )\W*(?:add|use|try|replace|change|write|consider)"
    r"|\bshould|\binstead)\b[^.]*:\W*$",
    re.IGNORECASE,
)
# The labels that rate an issue, the most binding first.
_RATINGS = ("severity", "priority", "former")
_BOLD_ISSUE = re.compile(r"(?:\*\*(?=(?:Issue|Problema?) #?\d|\d{1,3}[.)]\s)|\d{1,3}[.)]\s+\*\*)")
_ISSUE = re.compile(
    r"\W*(?:issue|problema?|finding|incidencia)\s*(?:#?\d[\d.]*|:)\W*?(?:\s|$)", re.I
)
_NUMBER = re.compile(r"\W*\d{1,3}[.)]\s+")
_ISSUE_LIST = re.compile(r"\b(?:issues|problem[a]?s|findings)\b", re.IGNORECASE)
_SETTLED = re.compile(r"(?<!not )\b(?:resolved|fixed|addressed|closed|resuelt[ao]s?)\b", re.I)
_BELOW_HEADINGS = 7


def severity_of_value(value: str) -> Severity | None:
    """Read a severity field. The first word counts, so `Low-Medium` is low."""
    value = value[:200]
    current = _REMARK.sub(" ", value)
    if not _STATED.search(current) and not _NONE.match(current):
        current = value
    after_change = _CHANGE.split(current)[-1]
    if _STATED.search(after_change) or _NONE.match(after_change):
        current = after_change
    if _NONE.match(current):
        return None
    stated = _STATED.search(current)
    return _level(stated[1]) if stated else _pictured(current)


def severity_of_title(title: str) -> Severity | None:
    stated = _IN_TITLE.search(title[:300])
    return _level(stated[stated.lastindex or 0]) if stated else _pictured(title)


def severity_of_group(heading: str) -> Severity | None:
    """A heading over several issues, such as "Critical Issues"."""
    group = re.fullmatch(
        rf"\W*({_ANY})(?:[ -](?:severity|priority))?(?: (?:issues|problems|findings))?\W*",
        heading[:100],
        re.IGNORECASE,
    )
    return _level(group[1]) if group else None


def _level(word: str) -> Severity:
    return next(level for level, words in _WORDS.items() if re.fullmatch(words, word, re.I))


def _pictured(text: str) -> Severity | None:
    return next((level for emoji, level in _EMOJI.items() if emoji in text), None)


class IssueBody(Struct):
    ratings: dict[str, Severity | None] = field(default_factory=dict)
    located: list[Mention] = field(default_factory=list)
    """The places that are labelled as the issue's."""
    mentioned: list[Mention] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)
    _topic: str = "other"
    """The last label, which holds until the next."""
    _awaits_value: bool = False
    _has_advised: bool = False
    """The last sentence says what to write."""

    def severity(self, default: Severity | None) -> Severity | None:
        return next((self.ratings[label] for label in _RATINGS if label in self.ratings), default)

    def add_block(self, block: Block) -> None:
        is_proposal = self._topic == "fix" or (self._topic != "quote" and self._has_advised)
        if not is_proposal and any(line.strip() for line in block.body):
            self.quotes.append("\n".join(block.body))

    def add_line(self, line: str, number: int) -> None:
        fields = list(_fields(line[:400]))
        self._has_advised = bool(_ADVICE.search(line[-200:])) if line.strip() else self._has_advised
        if not fields and self._awaits_value and line.strip():
            fields = [(self._topic, line)]
        for topic, value in fields:
            self._add_field(topic, value)
        if self._topic == "location" or any(topic == "location" for topic, _ in fields):
            self.located += mentions_in(line, number)
        elif self._topic != "fix":
            self.mentioned += mentions_in(line, number)

    def _add_field(self, topic: str, value: str) -> None:
        self._topic = topic
        self._awaits_value = topic in ("severity", "priority") and not value.strip(" *")
        if topic in _RATINGS and not self._awaits_value:
            self.ratings.setdefault(topic, severity_of_value(value))


def read_body(content: Iterable[tuple[int, str | Block]]) -> IssueBody:
    body = IssueBody()
    for number, item in content:
        if isinstance(item, Block):
            body.add_block(item)
        else:
            body.add_line(item, number)
    return body


def _fields(line: str) -> Iterator[tuple[str, str]]:
    """The labels on a line that we know, each with the text after it."""
    if heading := HEADING.match(line):
        line = heading[2] if ":" in heading[2] else heading[2] + ":"
    elif line.startswith("**") and line.rstrip().endswith("**") and ":" not in line:
        line = line.rstrip() + ":"
    for label in _FIELD.finditer(line):
        name = label[1].strip(" _").lower()
        topic = next((key for key, words in _LABELS.items() if re.fullmatch(words, name)), None)
        if topic:
            yield topic, line[label.end() :]


class Issue(Struct, frozen=True):
    title: str
    line: int
    severity: Severity | None
    locations: tuple[Mention, ...]
    quotes: tuple[str, ...]
    """The code that the issue quotes as it stands, never the recommended fix."""


class _Section(Struct):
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
        tuple(body.quotes),
    )


def _lists_settled_issues(heading: str) -> bool:
    return bool(_ISSUE_LIST.search(heading) and _SETTLED.search(heading))
