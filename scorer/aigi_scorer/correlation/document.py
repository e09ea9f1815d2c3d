"""Correlate a JSON document of inferred technologies, however ragged its entries."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from aigi_scorer._tables import Columns, Row, as_row, folded, strict_json
from aigi_scorer.correlation.claims import ARCHIVE, JOB_POSTING, WEB_WEIGHTS, Signal, Technology
from aigi_scorer.correlation.pipeline import correlate
from aigi_scorer.correlation.report import Correlation
from aigi_scorer.errors import ScorerError

# Each subject's families. Names in one family go together, as Next.js does with React.
# Databases, CDNs and analytics are left out: sites use several of each.
_SUBJECTS = {
    "site framework": (
        "React, React.js, Next.js, Gatsby, Remix",
        "Vue, Vue.js, Nuxt, Nuxt.js",
        "Angular",
        "AngularJS",
        "Svelte, SvelteKit",
        "Ember, Ember.js",
        "WordPress, WooCommerce",
        "Drupal",
        "Joomla",
        "Ghost",
        "Magento",
        "Shopify",
        "Squarespace",
        "Webflow",
        "Wix",
    ),
    "web server": (
        "nginx, OpenResty",
        "Apache, Apache HTTP Server, Apache httpd",
        "IIS, Microsoft IIS",
        "Caddy",
        "LiteSpeed",
    ),
    "backend language": (
        "PHP, Laravel, Symfony, CodeIgniter",
        "Python, Django, Flask, FastAPI",
        "Ruby, Rails, Ruby on Rails, Sinatra",
        "Java, Kotlin, Spring, Spring Boot",
        "Node, Node.js, Express, Express.js, NestJS",
        "ASP.NET, ASP.NET Core, .NET",
        "Go, Golang",
        "Elixir, Phoenix",
    ),
}
_CATEGORIES = {
    "webserver": "web server",
    "cms": "site framework",
    "contentmanagementsystem": "site framework",
}
_PLACES = {
    folded(name): (subject, family.partition(",")[0])
    for subject, families in _SUBJECTS.items()
    for family in families
    for name in family.split(",")
}
_DOCUMENT: Columns = {"company": (), "inferred_technologies": (), "weights": ()}
_ENTRY: Columns = dict.fromkeys(("name", "category", "version", "signals", "subject", "family"), ())
_SIGNAL: Columns = {
    "type": ("sourcetype",),
    "value": (),
    "source": ("url",),
    "weight": (),
    "scope": ("subdomain",),
    "time": ("timestamp", "date", "observedat"),
}
_TYPES = {
    **{folded(name): name for name in WEB_WEIGHTS},
    "header": "http_header",
    "meta": "meta_tag",
    "jsglobal": "javascript_global",
    "dnsrecord": "dns",
    "jobpost": JOB_POSTING,
    "archive": ARCHIVE,
    "wayback": ARCHIVE,
    "historical": ARCHIVE,
}
_HOST = r"(?:www\.)?((?:[\w-]+\.)+[^\W\d_]{2,})(?:[:/?#]|$)"
_DAY_FORMS = ("%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%a, %d %b %Y %H:%M:%S GMT")
# No step is this large, and Unix time has been since 1973.
_LEAST_SECONDS, _LEAST_MILLISECONDS = 1e8, 1e11


def subject_and_family(name: str, category: str | None) -> tuple[str | None, str | None]:
    return _PLACES.get(folded(name)) or (_CATEGORIES.get(folded(category)), None)


def correlate_document(document: Mapping[str, Any]) -> Correlation:
    """Correlate `{company, inferred_technologies: {group: [technology]}, weights?}`."""
    top = as_row("", strict_json(document), _DOCUMENT)
    groups, stated = top.get("inferred_technologies"), top.get("weights") or {}
    if isinstance(groups, list):
        groups = {"other": groups}
    if not isinstance(groups, dict):
        raise ScorerError("no inferred_technologies: expected an object of lists, one per group")
    if not isinstance(stated, dict):
        raise ScorerError("weights must be an object that maps signal types to numbers")
    technologies = [
        _technology(group, number, entry)
        for group, entries in groups.items()
        for number, entry in enumerate(_listed(entries), 1)
    ]
    weights = {**WEB_WEIGHTS, **{_signal_type(name): weight for name, weight in stated.items()}}
    result = correlate(technologies, weights)
    return replace(result, company=top.text("company"), groups=tuple(groups), extra=top.unknown)


def _listed(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _technology(group: str, number: int, entry: object) -> Technology:
    row = as_row("", {"name": entry} if isinstance(entry, str) else entry, _ENTRY)
    unnamed = f"entry {number} of {group}"
    try:
        name, category, version = row.text("name"), row.text("category"), row.text("version")
        subject, family = row.text("subject"), row.text("family")
        if not name:
            raise ScorerError("it has no name")
    except ScorerError as error:
        given = row.cells.get("name")
        name = given if isinstance(given, str) else unnamed
        return Technology(name, group=group, problems=(str(error),), extra={"given": entry})
    if subject is None:
        subject, known_family = subject_and_family(name, category)
        family = family or known_family
    problems: list[str] = []
    signals = tuple(_signal(item, problems) for item in _listed(row.get("signals")))
    if not signals:
        problems.append("it has no signals")
    return Technology(
        name, signals, category, version, subject, family, group, tuple(problems), row.unknown
    )


def _signal(item: Any, problems: list[str]) -> Signal:
    if not isinstance(item, dict):
        return Signal("", given={"value": item})
    row = as_row("", item, _SIGNAL)
    kind, value, source, scope = (
        str(row.cells.get(key, "")).strip() for key in ("type", "value", "source", "scope")
    )
    kind, time = _signal_type(kind), _time(row)
    if time is None and "time" in row.cells:
        problems.append(f"the time {row.get('time')!r:.40} is ignored: write it as YYYY-MM-DD")
    return Signal(kind, value, source, row.get("weight"), scope or _host(kind, source), time, item)


def _signal_type(name: str) -> str:
    key = folded(name)
    return _TYPES.get(key) or _TYPES.get(key.removesuffix("s")) or name.lower()


def _host(kind: str, source: str) -> str | None:
    """The host that a signal speaks for, which is not always the one that it was read from."""
    if kind in (JOB_POSTING, "dns"):
        return None
    # An archive's address ends with that of the page it kept.
    address = source.lower().rpartition("://")[2] if kind == ARCHIVE else source.lower()
    found = re.match(rf"(?:\w+://)?{_HOST}", address)
    if not found or (kind == ARCHIVE and "archive" in found[1]):
        return None
    # Without a scheme, `index.html` would pass for a host.
    is_file = re.fullmatch(r"[\w.-]+\.(?:html?|js|css|json|xml|txt|php)", address)
    return None if is_file else found[1]


def _time(row: Row) -> int | date | None:
    value = row.get("time")
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return _day(value.strip())
        if type(value) in (int, float) and value >= _LEAST_SECONDS:
            seconds = value / 1000 if value >= _LEAST_MILLISECONDS else value
            return datetime.fromtimestamp(seconds, UTC).date()
    return value if type(value) is int else None


def _day(text: str) -> date:
    """Only forms that can be read one way: 01/02/2024 is not among them."""
    for form in _DAY_FORMS:
        with suppress(ValueError):
            return datetime.strptime(text, form).date()
    return datetime.fromisoformat(text).date()
