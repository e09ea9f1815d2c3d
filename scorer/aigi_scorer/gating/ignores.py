"""Comments that excuse a finding from the gate. They never change a score."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Comment, Module
from aigi_analyzers.languages import parse
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules import RETIRED, RULES, rule_for
from aigi_scorer._grouping import grouped
from aigi_scorer.gating.past import Past
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.settings import nearest

_OURS = regex(r"\baigi-scorer:\s*ignore\b(?:\[([^\]]*)\])?[\s:-]*(.*)")
_MARKER = regex(r"(nosec|noqa)\b:?((?:[ \t,]*[A-Z]+\d+)*)", re.IGNORECASE)
_THEIRS = regex(rf"(?:^|#)\s*{_MARKER.pattern}", re.IGNORECASE)
_COMMENT = regex(r"""(?:"[^"]*+"|'[^']*+'|[^"'])*?(?<!\S)(?:#|//|--)\s*(aigi-scorer:.*)""")
_ALIASES = {"C901": "complex-function", "E722": "swallowed-error", "BLE001": "swallowed-error"}


class Ignore(Struct, frozen=True, eq=False):
    marker: str
    source: int
    line: int
    covers: range
    rules: frozenset[str]
    reason: str | None = None
    fault: str | None = None
    """Why one of ours cannot be honoured."""


class Ignored(Struct, frozen=True):
    charges: dict[Charge, Ignore]
    stale: list[Ignore]
    """Those of ours that excuse nothing."""


def ignored_in(card: Scorecard, charges: Sequence[Charge], as_of: Past | None = None) -> Ignored:
    """With `as_of`, only the comments that were there then excuse anything."""
    by_source = grouped(charges, lambda charge: charge.source)
    excused: dict[Charge, Ignore] = {}
    stale = []
    for ignore in _all_ignores(card, by_source):
        hits = [each for each in by_source.get(ignore.source, ()) if _covers(ignore, each)]
        for charge in hits if hits and (not as_of or _was_there(ignore, card, as_of)) else ():
            excused.setdefault(charge, ignore)
        if ignore.marker == "aigi-scorer" and not hits:
            stale.append(ignore)
    return Ignored(excused, stale)


def _was_there(ignore: Ignore, card: Scorecard, past: Past) -> bool:
    """On the same line of code, and not copied since."""
    snippet = card.program.entries[ignore.source].snippet
    if past.has_unchanged(name := card.from_root(snippet.path)):
        return True
    first, last = sorted((ignore.line, ignore.covers.start))
    now, then = (
        "".join(f"\n{line.strip()}\n" for line in text.split("\n"))
        for text in (snippet.text, past.text(name) or "")
    )
    span = "".join(f"\n{line.strip()}\n" for line in snippet.text.split("\n")[first - 1 : last])
    return now.count(span) <= then.count(span)


def _all_ignores(card: Scorecard, by_source: dict[int, list[Charge]]) -> Iterator[Ignore]:
    for source, entry in enumerate(card.program.entries):
        if "aigi-scorer:" in entry.snippet.text or _may_excuse(entry, by_source.get(source, [])):
            yield from _ignores(source, entry, card)


def _covers(ignore: Ignore, charge: Charge) -> bool:
    return charge.finding.line in ignore.covers and charge.finding.rule in ignore.rules


def _may_excuse(entry: Entry, charges: Sequence[Charge]) -> bool:
    """By sight, since parsing again is slow and most markers have no finding near them."""
    lower = entry.snippet.text.lower() if charges else ""
    if not entry.facts or not ("noqa" in lower or "nosec" in lower):
        return False
    # In Python a marker covers one statement, in which no function starts.
    units = entry.facts.units if entry.family == "python" else ()
    starts = sorted(each.line for each in units if each.end_line > each.line)
    found = {(c.finding.rule, part) for c in charges for part in _parts_at(c.finding.line, starts)}
    lines = ((n, e) for n, e in enumerate(lower.split("\n"), 1) if "noqa" in e or "nosec" in e)
    return any(
        not found.isdisjoint(product(_rules_of(marker), _parts_at(number, starts)))
        for number, line in lines
        for marker in _MARKER.finditer(line)
    )


def _parts_at(line: int, starts: list[int]) -> set[int]:
    """Which of the stretches between some lines a line is in. Each of those is in two."""
    return {bisect_left(starts, line), bisect_right(starts, line)}


def _ignores(source: int, entry: Entry, card: Scorecard) -> Iterator[Ignore]:
    """From real comments only: the same words in a string excuse nothing."""
    is_parsed = entry.has_front_end and entry.is_analysed and entry.units
    module = (
        parse(entry.member().source, card.setting("limits", source)).module if is_parsed else None
    )
    lines = entry.snippet.text.split("\n")
    for comment in module.comments if module else _comments_by_sight(entry, lines):
        if ours := _OURS.search(comment.text):
            yield _our_ignore(source, comment, ours, _covered(comment.line, lines, entry, module))
        for theirs in _THEIRS.finditer(comment.text) if module else ():
            covers = _statement_at(comment.line, module)
            yield Ignore(theirs[1].lower(), source, comment.line, covers, _rules_of(theirs))


def _comments_by_sight(entry: Entry, lines: list[str]) -> Iterator[Comment]:
    """For configuration, and for the languages that no front end reads."""
    for number, line in enumerate(() if entry.has_front_end else lines, 1):
        if "aigi-scorer:" in line and (comment := _COMMENT.match(line)):
            yield Comment(number, comment[1])


def _our_ignore(source: int, comment: Comment, found: re.Match[str], covers: range) -> Ignore:
    rules, reason = frozenset((found[1] or "").replace(",", " ").split()), found[2].strip()
    fault = None
    if unknown := sorted(rules - RULES.keys() - RETIRED):
        fault = f"unknown rule {unknown[0]}: {nearest(unknown[0], sorted(RULES))}"
    elif not rules or not reason:
        fault = "write it as `aigi-scorer: ignore[rule] reason`"
    return Ignore(
        "aigi-scorer", source, comment.line, covers, frozenset() if fault else rules, reason, fault
    )


def _covered(line: int, lines: list[str], entry: Entry, module: Module | None) -> range:
    """Alone on its line it speaks of the next code. On a function's first line, of all of it."""
    while line < len(lines) and re.match(r"\s*(?:#|//|-- |/?\*|\{/\*|@|$)", lines[line - 1]):
        line += 1
    functions = [
        unit for unit in (module.units if module else entry.units)[1:] if unit.line == line
    ]
    return range(line, functions[0].end_line + 1) if functions else _statement_at(line, module)


def _statement_at(line: int, module: Module | None) -> range:
    """A statement that is wrapped over several lines may have its comment on any of them."""
    simple = (m.Assign, m.Call, m.Return, m.Throw)
    nodes = (node for node in module.nodes if isinstance(node, simple)) if module else ()
    for node in (each for each in nodes if each.line <= line <= each.end_line):
        if module and not any(isinstance(part, m.Function) for part in module.subtree(node)):
            return range(node.line, node.end_line + 1)
    return range(line, line + 1)


def _rules_of(found: re.Match[str]) -> frozenset[str]:
    marker, codes = found[1].lower(), re.findall(r"[A-Z]+\d+", found[2].upper())
    if not codes:
        is_nosec = marker == "nosec"
        return frozenset(
            n for n, r in RULES.items() if (r.dimension == "security" if is_nosec else r.codes)
        )
    # ruff numbers bandit's checks as bandit does, under another letter.
    rules = (rule_for(code) or rule_for(re.sub(r"^S(?=\d)", "B", code)) for code in codes)
    return frozenset(
        {rule.name for rule in rules if rule} | {_ALIASES[c] for c in codes if c in _ALIASES}
    )
