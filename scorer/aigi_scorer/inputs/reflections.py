"""The issues that a reflection lists: under headings, as items of a list, or as rows of a table."""

import re
from collections.abc import Iterator
from itertools import groupby
from unicodedata import normalize

from msgspec import Struct, field
from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import Severity
from aigi_scorer.inputs.issue_fields import HEADING, fields_in, names_in, read_body, settles
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.scanner import prose_lines, scan
from aigi_scorer.inputs.mentions import Mention, mentions_in
from aigi_scorer.inputs.severities import names_grave_severity, severity_of_group, severity_of_title

_Item = tuple[int, str | Block]

_BOLD_ISSUE = regex(r"(?:\*\*(?=(?:Issue|Problema?) #?\d|\d{1,3}[.)]\s)|\d{1,3}[.)]\s+\*\*)")
_ISSUE = regex(r"\W*(?:issue|problema?|finding|incidencia)\s*(?:#?\d[\d.]*|:)\W*?(?:\s|$)", re.I)
_NUMBER = regex(r"\W*\d{1,3}[.)]\s+")
_ISSUE_LIST = regex(r"\b(?:issues|problem[a]?s|findings|bugs|defects)\b", re.IGNORECASE)
_STATUS_HEADING = regex(
    r"\W*(?:(?:not|yet|still|to|be|partially|already|now) )*"
    r"(?:(?:un)?(?:resolved|fixed|addressed)|open|outstanding|remaining)"
    r"(?: (?:in|since|from) [\w ]+)?\W*",
    re.IGNORECASE,
)
# In a title a status counts only where it is set apart: "Fixed seed" states nothing.
_STATUS_IN_TITLE = regex(
    r"(?:^|[\[(:—\u2013→]|\s-\s)\W*((?:(?:not|yet|still|partially|partly|now|fully) )*"
    r"(?:(?:un)?(?:resolved|fixed|addressed)|open)(?: (?:in|by|with|since) [^:\])]*)?)"
    r"\W*?(?:$|[\]):—]|\s-\s)|(✅)",
    re.IGNORECASE,
)
_NOTHING = regex(
    r"\W*(?:(?:none|n/a|nothing|ningun[oa])\b(?:\W*$|\W{2}| (?:found|identified|remain|left|at|in"
    r"|so|this|new|to|noted|detected|outstanding))|(?:there are )?no (?:[\w-]+ ){0,4}"
    r"(?:issues?|problems?|findings?|bugs?|blockers?)\b|all\b.*\b(?:resolved|fixed|addressed)\b)"
    r"|\W*\w+(?: \w+){0,2}\W*:\W*(?:\d+(?: \w+)?|none(?: \w+)?)\W*$|[\W\d]*$",
    re.IGNORECASE,
)
_QUOTE_MARKS = regex(r"^(?: {0,3}> ?)+")
_BULLET = regex(r"( *)(?:[-*+•]|\d{1,3}[.)])\s+(?:\[([ xX])\]\s+)?(.*)")
_LABEL = regex(r"\*\*([^*]{1,80})\*\*:?\s*|(\w[\w ]{0,80}):\s*")
_RULE = regex(r"[\s|:]*-[\s|:-]*")
_CELL_END = regex(r"(?<!\\)\|")
_TITLE_COLUMNS = ("title", "issue", "problem", "finding", "bug", "summary", "descrip")
_ISSUE_COLUMNS = regex(r"severi|priori|\bissue\b[^|]{0,20}\|.{0,200}\bstatus")
_TAG = regex(r"[\[(:—\u2013]|\s-\s|^\W*p\d", re.IGNORECASE)
_ASIDE = regex(
    r"[\W\d]*(?:\w+ )?(?:recommendations?|next steps|suggestions|action items|summary|overview"
    r"|conclusion|notes)\b.{0,40}",
    re.IGNORECASE,
)
_RANKS_ADVICE = regex(r"\W*high[ -]priority\W*", re.IGNORECASE)
_BELOW_HEADINGS = 7
_LABELLED = 6.5
_DEEPEST_FENCE = 3


class Issue(Struct, frozen=True):
    title: str
    line: int
    severity: Severity | None
    locations: tuple[Mention, ...]
    quotes: tuple[str, ...]
    """The code that the issue quotes as it stands, never the recommended fix."""
    names: tuple[str, ...] = ()
    """What may be functions, in its title and its location."""
    number: int | None = None
    is_settled: bool = False
    """It is listed as fixed."""


class _Section(Struct):
    title: str
    line: int
    level: float
    above: tuple[str, ...] = ()
    """The headings that it stands under, the nearest first."""
    content: list[_Item] = field(default_factory=list)


def read_reflection(text: str) -> list[Issue]:
    return _without_summaries(list(_issues(text, 0, ())))


def unread_severity(text: str) -> int | None:
    """The first line that rates something Critical or High, for a text that gave no such issue."""
    lines = [(n, item) for n, item in _items(text, 0) if isinstance(item, str) and item.strip()]
    for (number, line), (_, after) in zip(lines, [*lines[1:], (0, "")], strict=False):
        is_empty = HEADING.match(line) and (_NOTHING.match(after[:400]) or HEADING.match(after))
        is_empty = is_empty or _RANKS_ADVICE.fullmatch(line)
        if names_grave_severity(line) and not is_empty and not settles(line):
            return number
    return None


def _issues(text: str, offset: int, above: tuple[str, ...], depth: int = 0) -> Iterator[Issue]:
    for section in _sections(_items(text, offset), above):
        if not _is_list(section) and (issue := _issue(section)):
            yield issue
            continue
        headings = (section.title, *section.above)
        parts = [*_bullets(section, headings), *_rows(section, headings)]
        yield from filter(None, (_issue(part, is_listed=True) for part in parts))
        # A fence in an issue is its snippet. Any other may hold the reflection itself.
        for number, item in section.content if not parts and depth < _DEEPEST_FENCE else ():
            if isinstance(item, Block) and item.info.lower() in ("markdown", "md"):
                yield from _issues("\n".join(item.body), number - 1, headings, depth + 1)


def _items(text: str, offset: int) -> list[_Item]:
    fences = [(block.first + 1, block) for block in scan(text) if block.kind == "fenced"]
    lines = [(n, _QUOTE_MARKS.sub("", normalize("NFKC", line))) for n, line in prose_lines(text)]
    items: list[_Item] = [*lines, *fences]
    return sorted(((number + offset, item) for number, item in items), key=lambda pair: pair[0])


def _sections(items: list[_Item], outermost: tuple[str, ...]) -> Iterator[_Section]:
    section = _Section("", 0, 0, outermost)
    above: list[_Section] = []
    for number, item in items:
        heading = _heading(item) if isinstance(item, str) else None
        if heading is None or _is_part_of(section, *heading):
            section.content.append((number, item))
            continue
        yield section
        level, title = heading
        above = [outer for outer in (*above, section) if outer.level < level]
        titles = (outer.title for outer in reversed(above))
        section = _Section(title, number, level, (*titles, *outermost))
    yield section


def _heading(line: str) -> tuple[float, str] | None:
    line = line[:400]
    if heading := HEADING.match(line):
        return len(heading[1]), heading[2].strip(" #")
    if _BOLD_ISSUE.match(line):
        return _BELOW_HEADINGS, line.strip()
    if (label := _LABEL.fullmatch(line)) and not any(fields_in(line.replace("Fixed", ""))):
        return _LABELLED, label[1] or label[2]
    return None


def _is_part_of(section: _Section, level: float, title: str) -> bool:
    """An issue may have headings and numbered steps of its own."""
    if level == _LABELLED and not _names_list(title):
        # Any other label only ends a list.
        return not _is_list(section) or not any(str(item).strip() for _, item in section.content)
    if level == _LABELLED and section.level < level:
        return not _is_list(section) and _issue(section) is not None
    if level <= section.level or _ISSUE.match(title) or _is_list(section):
        return False
    is_issue = _ISSUE.match(section.title) or _NUMBER.match(section.title)
    return bool(is_issue or _is_rated(section)) and not (
        _ISSUE_LIST.search(section.title) and _NUMBER.match(title)
    )


def _is_rated(section: _Section) -> bool:
    """By a tag in its title, or by its group. "High Priority Improvements" is neither."""
    if _TAG.search(section.title) and severity_of_title(section.title):
        return not severity_of_group(section.title)
    is_aside = section.level == _LABELLED or any(
        map(_is_aside, (section.title, *section.above[1:2]))
    )
    return bool(_group_of(section)) and not is_aside


def _group_of(section: _Section) -> Severity | None:
    return next(filter(None, map(severity_of_group, section.above[:2])), None)


def _is_aside(heading: str) -> bool:
    return bool(_ASIDE.fullmatch(heading))


def _is_list(section: _Section) -> bool:
    """Its heading is that of several issues, and not the title of one."""
    title = section.title
    is_plain = not (_ISSUE.match(title) or _NUMBER.match(title) or severity_of_title(title))
    if not (severity_of_group(title) or (is_plain and _names_list(title))):
        return False
    # "High Priority" under "Next Steps" ranks advice.
    if any(map(_is_aside, section.above[:1])) and not _ISSUE_LIST.search(title):
        return False
    first = next((item for _, item in section.content if str(item).strip()), "")
    return not isinstance(first, str) or not _is_field(first)


def _names_list(heading: str) -> bool:
    is_named = _ISSUE_LIST.search(heading) or _STATUS_HEADING.fullmatch(heading)
    return bool(is_named or severity_of_group(heading))


def _is_field(line: str) -> bool:
    """It starts with a label such as "Location"."""
    label, colon, _ = line[:60].partition(":")
    is_short = len(re.findall(r"[^\W\d]+", label)) <= 2 and not _STATUS_IN_TITLE.search(label)
    return bool(colon) and is_short and "|" not in label and any(fields_in(f"{label}:"))


def _bullets(section: _Section, headings: tuple[str, ...]) -> Iterator[_Section]:
    """Outside a list of issues, an item is one only if it starts with a tag, as in `[High]`."""
    is_list, margin = _is_list(section), None
    parts: list[_Section] = []
    for number, item in section.content:
        bullet = _BULLET.match(item[:2000]) if isinstance(item, str) else None
        if bullet and (margin is None or len(bullet[1]) <= margin) and not _is_field(bullet[3]):
            margin, title = len(bullet[1]), bullet[3]
            status = [(number, "Status: fixed")] if bullet[2] in ("x", "X") else []
            parts.append(_Section(title, number, 0, headings, [*status, (number, title)]))
        elif parts:
            parts[-1].content.append((number, item))
    for part in parts:
        is_tagged = part.title.lstrip("*").startswith("[") and severity_of_title(part.title)
        is_rated = "severity" in read_body(part.content).ratings
        if is_list or is_tagged or (is_rated and not _is_field(part.title)):
            yield part


def _rows(section: _Section, headings: tuple[str, ...]) -> Iterator[_Section]:
    """Each cell is read as a field, with its column's name as the label."""
    is_list = _is_list(section)
    for is_table, items in groupby(
        section.content, lambda e: isinstance(e[1], str) and "|" in e[1]
    ):
        lines = [(number, str(item)) for number, item in items] if is_table else []
        if len(lines) < 3 or not _RULE.fullmatch(lines[1][1]):
            continue
        columns = [name.strip("*_ ").lower() for name in _cells(lines[0][1])]
        if is_list or _ISSUE_COLUMNS.search("|".join(columns)):
            titles = [name for word in _TITLE_COLUMNS for name in columns if word in name]
            for number, line in lines[2:]:
                cells = dict(zip(columns, _cells(line), strict=False))
                texts = (cells.get(name, "") for name in titles)
                if title := next((t for t in texts if re.search(r"[^\W\d]{3}", t)), None):
                    fields: list[_Item] = [(number, f"{n}: {cell}") for n, cell in cells.items()]
                    yield _Section(title, number, 0, headings, fields)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_END.split(row.strip().strip("|"))]


def _issue(section: _Section, *, is_listed: bool = False) -> Issue | None:
    body = read_body(section.content)
    numbered = _NUMBER.match(section.title)
    title = section.title[numbered.end() :] if numbered else section.title
    named = _ISSUE.match(title)
    title = title[named.end() :] if named else title
    parent = section.above[0] if section.above else ""
    implied = severity_of_title(title) or _group_of(section)
    is_issue = is_listed or named or "severity" in body.ratings or _is_rated(section)
    if not section.line or not (is_issue or (numbered and (implied or _names_list(parent)))):
        return None
    if not named and _NOTHING.match(title[:400].replace("*", "")):
        return None
    lists = [heading for heading in section.above[:2] if _names_list(heading)]
    listed_as = next((each for each in map(settles, lists) if each is not None), None)
    marked = _STATUS_IN_TITLE.search(title[:400])
    statuses = (body.is_settled, settles(marked[1] or marked[2]) if marked else None, listed_as)
    is_settled = next((each for each in statuses if each is not None), False)
    number = re.search(r"\d{1,6}", (named or numbered or [""])[0])
    return Issue(
        title.replace("**", "").strip(" :-\u2013—"),
        section.line,
        None if is_settled and listed_as else body.severity(implied),
        tuple(dict.fromkeys(body.located or mentions_in(title, section.line) + body.mentioned)),
        tuple(body.quotes),
        (*names_in(title), *body.names),
        int(number[0]) if number else None,
        is_settled,
    )


def _without_summaries(issues: list[Issue]) -> list[Issue]:
    """A table or a list often repeats the titles of issues that are set out in full elsewhere."""
    kept: list[Issue] = []
    firsts: dict[tuple[str, bool], int] = {}
    for issue in issues:
        index = firsts.setdefault((issue.title.lower(), issue.is_settled), len(kept))
        if index < len(kept) and (merged := _merged(kept[index], issue)):
            kept[index] = merged
        else:
            kept.append(issue)
    return sorted(kept, key=lambda issue: issue.line)


def _merged(one: Issue, other: Issue) -> Issue | None:
    brief, full = sorted((one, other), key=lambda each: (len(each.quotes), len(each.locations)))
    places = {(at.path, lines) for at in full.locations for lines in (at.lines, None)}
    if brief.quotes or any((at.path, at.lines) not in places for at in brief.locations):
        return None
    if brief.severity and full.severity and brief.severity != full.severity:
        return None
    return replace(full, severity=full.severity or brief.severity)
