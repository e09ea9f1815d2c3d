"""The fields of one issue in a reflection. Nothing inside a fence is read as a field."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import Severity
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.mentions import Mention, mentions_in
from aigi_scorer.inputs.severities import severity_of_value

HEADING = regex(r" {0,3}(#{1,6})\s+(.*)")
_FIELD = regex(r"(?:^[\W\d_]{0,12}?|\|\s|\*\*)([^\W\d_][\w ()/-]{1,40}?)[*_]{0,2}\s?[:|][*_]{0,2}")
_LABELS = {
    "former": r"(?:original|previous|initial|prior|old) (?:severity|priority).*",
    "severity": r"(?:\w+ )?(?:severity|severidad|gravedad)\b.*",
    "priority": r"priority|prioridad",
    "location": r"(?:\w+ )?(?:locations?|ubicaci[oó]n|ubicaciones)|(?:affected )?files?(?:\(s\))?"
    r"(?: affected)?|archivos?|where",
    "status": r"(?:\w+ )?(?:status|estado)\b.*|state|resolution",
    "fix": r".*\b(?:fix|fixes|fixed|recommend\w*|suggest\w*|solution|propos\w*|improved|after"
    r"|corrected|remediation|soluci[oó]n|recomend\w*|correcci[oó]n)\b.*",
    "quote": r".*\b(?:snippets?|code|before|current|evidence|c[oó]digo|fragmento)\b.*",
    "other": r"description|descripci[oó]n|impact|impacto|problem|details",
}
_ADVICE = regex(
    r"(?:(?:^|[.:] )\W*(?:add|use|try|replace|change|write|consider)"
    r"|\bshould|\binstead)\b[^.]*:\W*$",
    re.IGNORECASE,
)
# The labels that rate an issue, the most binding first.
_RATINGS = ("severity", "priority", "former")
_DONE = r"(?:resolved|fixed|addressed|closed|corrected|resuelt[ao]s?|corregid[ao]s?)\b"
_SETTLED = regex(rf"\b{_DONE}|✅", re.IGNORECASE)
_UNSETTLED = regex(
    r"(?:\b(?:not|no|never|be|being|partial(?:ly)?|partly|mostly)|n't)\W+(?:\w+ ){0,2}"
    rf"{_DONE}|\b(?:un{_DONE}|(?:still|open|reopened|remains?|remaining|outstanding|pending"
    r"|persists?|pendientes?)\b)|❌",
    re.IGNORECASE,
)
_NAME = regex(r"`(?:\w+\.)?(\w+)(?:\(\))?`|\b(\w+)\(\)")


def settles(status: str) -> bool | None:
    """True for "Fixed", false for "Not yet resolved" or "To be fixed", and None for other words."""
    status = status[:400].replace("*", "")
    return False if _UNSETTLED.search(status) else bool(_SETTLED.search(status)) or None


def _settles_at_once(severity: str) -> bool | None:
    return None if severity_of_value(severity) else settles(severity)


def names_in(text: str) -> list[str]:
    return [quoted or called for quoted, called in _NAME.findall(text[:400])]


class IssueBody(Struct):
    ratings: dict[str, Severity | None] = field(default_factory=dict)
    located: list[Mention] = field(default_factory=list)
    """The places that are labelled as the issue's."""
    mentioned: list[Mention] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """The functions that its location names."""
    is_settled: bool | None = None
    """What a status says of it."""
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
        fields = list(fields_in(line[:400]))
        self._has_advised = bool(_ADVICE.search(line[-200:])) if line.strip() else self._has_advised
        if not fields and self._awaits_value and line.strip():
            fields = [(self._topic, line)]
        for topic, value in fields:
            self._add_field(topic, value)
        if self._topic == "location" or any(topic == "location" for topic, _ in fields):
            self.located += mentions_in(line, number)
            self.names += names_in(line)
        elif self._topic != "fix":
            self.mentioned += mentions_in(line, number)

    def _add_field(self, topic: str, value: str) -> None:
        self._topic = topic
        self._awaits_value = topic in ("severity", "priority") and not value.strip(" *")
        if topic in _RATINGS and not self._awaits_value:
            self.ratings.setdefault(topic, severity_of_value(value))
        if topic in ("status", "severity") and self.is_settled is None:
            self.is_settled = settles(value) if topic == "status" else _settles_at_once(value)


def read_body(content: Iterable[tuple[int, str | Block]]) -> IssueBody:
    body = IssueBody()
    for number, item in content:
        if isinstance(item, Block):
            body.add_block(item)
        else:
            body.add_line(item, number)
    return body


def fields_in(line: str) -> Iterator[tuple[str, str]]:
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
