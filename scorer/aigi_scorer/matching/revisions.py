"""Newer code meets older: what replaces what, within one answer and from layer to layer."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from enum import IntEnum

from msgspec.structs import replace

from aigi_analyzers.results import FileFacts, UnitFacts
from aigi_analyzers.revisions import without_units
from aigi_analyzers.rules.correctness.elided_code import elided_code
from aigi_scorer.matching.pairing import strongest
from aigi_scorer.scoring.entries import Entry

_WORD = re.compile(r"\w+")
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
    matches = [
        (likeness, (old, old_unit), (new, new_unit))
        for new, newer in enumerate(newers)
        for old, older in enumerate(olders)
        if (accepted := accepts(older, newer))
        for likeness, old_unit, new_unit in _matches(older, newer)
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
    gone = [entry.facts.units[number].qualified_name for number in units]
    return replace(entry, facts=rest, superseded=entry.superseded.union(gone))


def leaves_out(entry: Entry) -> bool:
    findings = entry.facts.findings if entry.facts else ()
    return bool(entry.snippet.elisions) or any(each.rule == elided_code.name for each in findings)


def functions_of(entry: Entry) -> dict[int, UnitFacts]:
    """The outermost ones."""
    return {number: unit for number, unit in enumerate(entry.units) if number and unit.parent == 0}


def _matches(older: Entry, newer: Entry) -> Iterator[tuple[Likeness, int, int]]:
    """Each likeness, with the older unit and the newer one."""
    if not older.facts or not newer.facts:
        return
    if older.snippet.text == newer.snippet.text:
        twins = {(u.line, u.shape): number for number, u in functions_of(newer).items()}
        yield Likeness.UNCHANGED, 0, 0
        for number, unit in functions_of(older).items():
            yield Likeness.UNCHANGED, number, twins.get((unit.line, unit.shape), -number)
    elif newer.snippet.form == "edit":
        # A hunk may show a function's first lines alone.
        return
    elif not older.facts.units:
        if _is_alike(older.snippet.text, newer.snippet.text):
            yield Likeness.NAME_AND_WORK, 0, -1
    # Code that does not parse replaces nothing that did: it would take the older debts away.
    elif newer.facts.units:
        yield from _unit_matches(older, newer, newer.facts)


def _function_matches(older: Entry, newer: Entry, cut: set[int]) -> list[tuple[Likeness, int, int]]:
    return [
        (likeness, old, new)
        for new, new_unit in functions_of(newer).items()
        for old, old_unit in functions_of(older).items()
        if new not in cut and (likeness := _likeness(old_unit, new_unit))
    ]


def _unit_matches(older: Entry, newer: Entry, facts: FileFacts) -> list[tuple[Likeness, int, int]]:
    cut = {finding.unit for finding in facts.findings if finding.rule == elided_code.name}
    pairs = _function_matches(older, newer, cut)
    resent = {old for likeness, old, _ in pairs if likeness in BY_NAME}
    if 0 not in cut and _rewrites_top(older, newer, resent == functions_of(older).keys()):
        pairs.append((Likeness.NAME_AND_WORK, 0, 0))
    elif _is_script(older) and _is_script(newer) and _could_rewrite(older, facts.units[0]):
        pairs.append((Likeness.SIMILAR, 0, 0))
    return pairs


def _is_script(entry: Entry) -> bool:
    return entry.snippet.form == "whole" and not functions_of(entry)


def _could_rewrite(older: Entry, new: UnitFacts) -> bool:
    """A line that shows how to call a script is not a new version of it."""
    old = older.facts.units[0] if older.facts else new
    return len(new.work) >= len(old.work) > 0 and bool(old.mentions & new.mentions)


def _rewrites_top(older: Entry, newer: Entry, is_all_resent: bool) -> bool:
    assert older.facts and newer.facts
    old, new = older.facts.units[0], newer.facts.units[0]
    if not functions_of(older):
        is_whole = newer.snippet.form == "whole" or older.snippet.form != "whole"
        return is_whole and _is_alike(older.snippet.text, newer.snippet.text)
    if is_all_resent and newer.snippet.form == "whole":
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


def _is_alike(first: str, second: str) -> bool:
    one, other = set(_WORD.findall(first)), set(_WORD.findall(second))
    return len(one & other) > _ALIKE * len(one)
