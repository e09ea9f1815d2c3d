"""Newer code meets older: what replaces what, within one answer and from layer to layer."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.revisions import without_units
from aigi_analyzers.rules.correctness.elided_code import elided_code
from aigi_scorer.matching.pairing import strongest, worth_comparing
from aigi_scorer.scoring.entries import Entry

_WORD = regex(r"\w+")
_ALIKE = 0.5
_SIMILAR = 0.6
_LEAST_MENTIONS = 3


class Likeness(IntEnum):
    """Why one snippet of code is taken for a new version of another. The strongest wins."""

    SIMILAR = 1
    RENAMED = 2
    NAME = 3
    NAME_AND_WORK = 4
    UNCHANGED = 5


Accepts = Callable[[Entry, Entry], Collection[Likeness]]
_Match = tuple[Likeness, int, int]
"""With the older unit and the newer one."""
BY_NAME = (Likeness.NAME, Likeness.NAME_AND_WORK, Likeness.UNCHANGED)


def latest_versions(entries: Sequence[Entry]) -> list[Entry]:
    """Within one answer, a later block for a file replaces only what it writes again.

    Blocks may be parts of their file, and a block that took the place of the whole file could be
    used to hide the ones before it.
    """
    result = list(entries)
    by_file: dict[tuple[str, str], list[int]] = {}
    for index, newer in enumerate(result):
        if newer.snippet.is_block and newer.name and newer.is_analysed:
            earlier = by_file.setdefault((newer.snippet.path, newer.name), [])
            rests = remainders([result[each] for each in earlier], [newer], _within_an_answer)
            reason = f"replaced by the block at line {newer.snippet.line}"
            for position, rest in zip(earlier, rests, strict=True):
                result[position] = rest or result[position].set_aside(reason)
            earlier[:] = [*(position for position in earlier if result[position].facts), index]
    return result


def _within_an_answer(older: Entry, newer: Entry) -> Collection[Likeness]:
    """The scripts of one page all run."""
    return () if newer.snippet.host and newer.snippet.host == older.snippet.host else BY_NAME


def remainders(
    olders: Sequence[Entry], newers: Sequence[Entry], accepts: Accepts
) -> list[Entry | None]:
    """What is left of each older entry. A function, or a top level, replaces one at the most."""
    olds, news = [_Version(each) for each in olders], [_Version(each) for each in newers]
    functions = _function_matches(olds, news)
    # Only code with no functions is known by its words.
    keys = partial(_Version.keys, with_words=not all(each.functions for each in olds))
    pairs = {*functions, *worth_comparing(olds, news, keys)}
    matches = [
        (likeness, (old, old_unit), (new, new_unit))
        for old, new in sorted(pairs, key=lambda pair: pair[::-1])
        if (accepted := accepts(olders[old], newers[new]))
        for likeness, old_unit, new_unit in _matches(
            olds[old], news[new], functions.get((old, new), [])
        )
        if likeness in accepted
    ]
    replaced: list[set[int]] = [set() for _ in olders]
    for old, unit in strongest(matches):
        replaced[old].add(unit)
    return [without(older, units) for older, units in zip(olders, replaced, strict=True)]


def without(entry: Entry, units: Collection[int]) -> Entry | None:
    """Take out some functions, and the top level if 0 is among them. None if nothing is left."""
    if not units or not entry.facts:
        return entry
    rest = without_units(entry.facts, units)
    has_top = bool(rest.units and rest.units[0].work) or any(f.unit == 0 for f in rest.findings)
    if not entry.facts.units or (len(rest.units) == 1 and not has_top):
        return None
    gone = {number: entry.facts.units[number] for number in units}
    names = entry.superseded.union(unit.qualified_name for unit in gone.values())
    spans = (*entry.superseded_spans, *((u.line, u.end_line) for n, u in gone.items() if n))
    return replace(entry, facts=rest, superseded=names, superseded_spans=spans)


def leaves_out(entry: Entry) -> bool:
    findings = entry.facts.findings if entry.facts else ()
    return bool(entry.snippet.elisions) or any(each.rule == elided_code.name for each in findings)


def are_alike(first: str, second: str) -> bool:
    """Most of the words of each are in the other."""
    one, other = set(_WORD.findall(first)), set(_WORD.findall(second))
    return len(one & other) > _ALIKE * max(len(one), len(other))


def functions_of(entry: Entry) -> dict[int, UnitFacts]:
    """The outermost ones."""
    return {number: unit for number, unit in enumerate(entry.units) if number and unit.parent == 0}


class _Version:
    """An entry, with what is asked of it for each that it is compared with."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.form, self.functions = entry, entry.snippet.form, functions_of(entry)
        findings = entry.facts.findings if entry.facts else ()
        self.cut = {finding.unit for finding in findings if finding.rule == elided_code.name}

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.entry.snippet.text))

    @property
    def top(self) -> UnitFacts:
        return self.entry.units[0]

    @property
    def is_script(self) -> bool:
        return self.form == "whole" and not self.functions

    def keys(self, *, with_words: bool) -> Iterator[Hashable]:
        yield from ((self.entry.name,), (self.entry.name, self.entry.snippet.text))
        yield self.entry.snippet.text
        yield from self.top.work if self.entry.units else ()
        yield from self.words if with_words else ()

    def is_rewritten_as(self, newer: "_Version") -> bool:
        return len(self.words & newer.words) > _ALIKE * len(self.words)


class _Function(Struct, frozen=True):
    version: int
    number: int
    unit: UnitFacts
    file: str | None

    def keys(self) -> Iterator[Hashable]:
        unit = self.unit
        for key in (unit.name, unit.qualified_name, unit.shape, (unit.qualified_name, unit.shape)):
            yield from (("anywhere", key), ("in", self.file, key))
        yield from unit.mentions


def _function_matches(
    olds: Sequence[_Version], news: Sequence[_Version]
) -> dict[tuple[int, int], list[_Match]]:
    """By the older version and the newer one."""
    had, has = (
        [
            _Function(index, number, unit, version.entry.name)
            for index, version in enumerate(versions)
            for number, unit in version.functions.items()
        ]
        for versions in (olds, news)
    )
    matches: dict[tuple[int, int], list[_Match]] = {}
    for old, new in ((had[a], has[b]) for a, b in worth_comparing(had, has, _Function.keys)):
        if new.number not in news[new.version].cut and (likeness := _likeness(old.unit, new.unit)):
            match = (likeness, old.number, new.number)
            matches.setdefault((old.version, new.version), []).append(match)
    return matches


def _matches(older: _Version, newer: _Version, functions: list[_Match]) -> Iterator[_Match]:
    if not older.entry.facts or not newer.entry.facts:
        return
    if older.entry.snippet.text == newer.entry.snippet.text:
        twins = {(u.line, u.shape): number for number, u in newer.functions.items()}
        yield Likeness.UNCHANGED, 0, 0
        for number, unit in older.functions.items():
            yield Likeness.UNCHANGED, number, twins.get((unit.line, unit.shape), -number)
    elif newer.form == "edit":
        # A hunk may show a function's first lines alone.
        return
    elif not older.entry.units:
        if older.is_rewritten_as(newer):
            yield Likeness.NAME_AND_WORK, 0, -1
    # Code that does not parse replaces nothing that did: it would take the older debts away.
    elif newer.entry.units:
        yield from functions
        resent = {old for likeness, old, _ in functions if likeness in BY_NAME}
        if 0 not in newer.cut and _rewrites_top(older, newer, resent == older.functions.keys()):
            yield Likeness.NAME_AND_WORK, 0, 0
        elif older.is_script and newer.is_script and _could_rewrite(older.top, newer.top):
            yield Likeness.SIMILAR, 0, 0


def _could_rewrite(old: UnitFacts, new: UnitFacts) -> bool:
    """A line that shows how to call a script is not a new version of it."""
    return len(new.work) >= len(old.work) > 0 and bool(old.mentions & new.mentions)


def _rewrites_top(older: _Version, newer: _Version, is_all_resent: bool) -> bool:
    old, new = older.top, newer.top
    if not older.functions:
        return (newer.form == "whole" or older.form != "whole") and older.is_rewritten_as(newer)
    if is_all_resent and newer.form == "whole":
        return bool(new.statement_lines) or not old.statement_lines
    return len({*old.work} & {*new.work}) > _ALIKE * len({*old.work}) > 0 and _shares_work(old, new)


def _likeness(old: UnitFacts, new: UnitFacts) -> Likeness | None:
    shares_work = _shares_work(old, new)
    # A method may be sent without its class.
    is_bare = old.name == new.name and not new.owner and (new.kind == "method" or shares_work)
    if old.qualified_name == new.qualified_name or is_bare:
        if shares_work:
            return Likeness.UNCHANGED if old.shape == new.shape else Likeness.NAME_AND_WORK
        return None if old.name.startswith("<") else Likeness.NAME
    if old.work and old.shape == new.shape:
        return Likeness.RENAMED
    shared = len(old.mentions & new.mentions)
    is_similar = shared >= max(_LEAST_MENTIONS, _SIMILAR * len(old.mentions | new.mentions))
    return Likeness.SIMILAR if is_similar else None


def _shares_work(one: UnitFacts, other: UnitFacts) -> bool:
    mine, theirs = one.mentions, other.mentions
    return one.shape == other.shape or len(mine & theirs) > _ALIKE * min(len(mine), len(theirs))
