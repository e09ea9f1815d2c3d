"""Newer code meets older: what replaces what, within one answer and from layer to layer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from aigi_analyzers.results import FileFacts, UnitFacts
from aigi_analyzers.revisions import without_units
from aigi_analyzers.rules.unfinished import elided_code
from aigi_scorer.scoring.entries import Entry

_WORD = re.compile(r"\w+")
_ALIKE = 0.5


def latest_versions(entries: Sequence[Entry]) -> list[Entry]:
    """Within one answer, a later block for a file replaces only what it writes again.

    Blocks may be parts of their file, and a block that took the place of the whole file could be
    used to hide the ones before it.
    """
    result = list(entries)
    by_file: dict[tuple[str, str], list[int]] = {}
    for index, newer in enumerate(result):
        if newer.piece.is_block and newer.name and newer.is_analysed:
            earlier = by_file.setdefault((newer.piece.path, newer.name), [])
            for position in earlier:
                reason = f"replaced by the block at line {newer.piece.line}"
                older = result[position]
                result[position] = remainder(older, newer) or older.set_aside(reason)
            earlier[:] = [*(position for position in earlier if result[position].facts), index]
    return result


def remainder(older: Entry, newer: Entry, *, follows_renames: bool = False) -> Entry | None:
    """What is left of `older` once `newer` has replaced the functions that it names."""
    if not older.facts or not newer.facts:
        return older
    is_whole = newer.piece.form == "whole" and not leaves_out(newer)
    functions = _functions(older.facts)
    if not functions or not newer.facts.units:
        # With no functions to go by, only a new version of the same text replaces it. Code that
        # does not parse replaces nothing that did: it would take the older debts away.
        can_replace = is_whole and (newer.facts.units or not older.facts.units)
        return None if can_replace and is_alike(older.piece.text, newer.piece.text) else older
    cut = {finding.unit for finding in newer.facts.findings if finding.rule == elided_code.name}
    # A hunk may show a function's first lines alone.
    given = [
        unit
        for number, unit in _functions(newer.facts).items()
        if number not in cut and newer.piece.form != "edit"
    ]
    replaced = {n for n, unit in functions.items() if _is_among(unit, given, follows_renames)}
    if not replaced:
        return older
    rest = without_units(older.facts, replaced)
    top, new_top = older.facts.units[0], newer.facts.units[0]
    is_rewritten = is_whole and (new_top.statement_lines or not top.substance)
    if not _functions(rest) and (is_rewritten or not top.statement_lines) and older.piece.is_block:
        return None if is_whole else replace(older, facts=rest)
    return replace(older, facts=rest)


def leaves_out(entry: Entry) -> bool:
    findings = entry.facts.findings if entry.facts else ()
    return bool(entry.piece.elisions) or any(each.rule == elided_code.name for each in findings)


def is_alike(first: str, second: str) -> bool:
    one, other = set(_WORD.findall(first)), set(_WORD.findall(second))
    return len(one & other) >= _ALIKE * max(1, min(len(one), len(other))) and bool(one & other)


def _functions(facts: FileFacts) -> dict[int, UnitFacts]:
    """The outermost ones. An unnamed one goes by its shape."""
    return {n: unit for n, unit in enumerate(facts.units) if n and unit.parent == 0}


def _is_among(unit: UnitFacts, given: Sequence[UnitFacts], follows_renames: bool) -> bool:
    for other in given:
        if unit.name.startswith("<") or other.name.startswith("<"):
            is_same = unit.name == other.name and _shares_work(unit, other)
        else:
            # A method may be sent without its class.
            is_bare = other.kind == "method" and not other.owner
            is_bare = is_bare or (
                bool(unit.owner) and not other.owner and _shares_work(unit, other)
            )
            is_same = unit.qualified_name == other.qualified_name or (
                is_bare and unit.name == other.name
            )
        if is_same or (follows_renames and unit.substance and unit.work == other.work):
            return True
    return False


def _shares_work(one: UnitFacts, other: UnitFacts) -> bool:
    mine, theirs = one.mentions, other.mentions
    return one.shape == other.shape or len(mine & theirs) > _ALIKE * min(len(mine), len(theirs))
