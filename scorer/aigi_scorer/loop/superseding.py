"""What a layer's code takes the place of: by path, then by qualified name, then by structure."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from aigi_scorer._grouping import grouped
from aigi_scorer.matching.pairing import known_as
from aigi_scorer.matching.revisions import Likeness, functions_of, leaves_out, remainders, without
from aigi_scorer.scoring.entries import Entry

_ASSIGNMENT = re.compile(r"(?:export )?(?:(?:const|let|var) )?(\w+)\s*(?::[^=]*)?=")
_MOVED = (Likeness.UNCHANGED, Likeness.NAME_AND_WORK, Likeness.RENAMED)


def superseding(
    olders: Sequence[Entry], newers: Sequence[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """What is left of the older entries, and the newer ones under the ledger's names."""
    newers = _under_known_names(newers, olders)
    code = [entry for entry in newers if entry.facts]
    held, sent = _by_name(olders), _by_name(code)
    rewritten = {name for name in sent.keys() & held if _is_new_version(held[name], sent[name])}
    rest = [entry for entry in olders if entry.name not in rewritten]
    kept = filter(None, remainders(rest, code, partial(_accepted, held=held, sent=sent)))
    kept_code = [_without_redefined(entry, sent.get(entry.name or "", ())) for entry in kept]
    return _without_orphans(kept_code, olders, code), _completed(newers, rest)


def _under_known_names(newers: Sequence[Entry], olders: Sequence[Entry]) -> list[Entry]:
    known = {entry.name for entry in olders if entry.name}
    return [replace(e, name=known_as(e.name, known)) if e.snippet.is_block else e for e in newers]


def _completed(newers: Sequence[Entry], rest: Sequence[Entry]) -> list[Entry]:
    """What a block leaves out is hidden only if the ledger does not hold it."""
    whole = {name for name, parts in _by_name(rest).items() if any(map(_is_complete, parts))}
    return [replace(entry, is_completed=entry.name in whole) for entry in newers]


def _accepted(
    older: Entry, newer: Entry, held: Collection[str], sent: Collection[str]
) -> Collection[Likeness]:
    if older.family != newer.family or (newer.is_companion and not older.is_companion):
        return ()
    if older.name == newer.name or not older.name or not newer.name:
        return tuple(Likeness)
    # A file on disk is still there, whatever a block under another name repeats.
    has_moved = older.snippet.is_in_answer and older.name not in sent and newer.name not in held
    return _MOVED if has_moved else ()


def _without_redefined(older: Entry, newers: Sequence[Entry]) -> Entry:
    """A fragment that sets one of the file's constants again takes over its findings."""
    names = {name for each in newers if each.facts for name in each.facts.defines}
    if not (names and older.facts):
        return older
    redefined = _lines_that_set(names, older.snippet.text)
    findings = tuple(f for f in older.facts.findings if f.unit or f.line not in redefined)
    return replace(older, facts=replace(older.facts, findings=findings)) if redefined else older


def _lines_that_set(names: set[str], text: str) -> set[int]:
    assigned = map(_ASSIGNMENT.match, text.split("\n"))
    return {number for number, found in enumerate(assigned, 1) if found and found[1] in names}


def _is_complete(entry: Entry) -> bool:
    return entry.is_completed or not leaves_out(entry)


def _by_name(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return grouped((entry for entry in entries if entry.name), lambda entry: entry.name or "")


def _is_new_version(olders: Sequence[Entry], newers: Sequence[Entry]) -> bool:
    """One function under a file's name parses as a whole file would, so it takes more than that."""
    if not all(entry.snippet.is_in_answer for entry in newers):
        return True
    if all(entry.is_companion for entry in olders):
        return _is_resent_in_full(olders, newers)
    if not all(map(_is_whole_program, newers)):
        return False
    if _imports(olders):
        return _imports(newers)
    had, has = _function_names(olders), _function_names(newers)
    return 2 * len(had & has) > len(had) or not (had or has) or not any(map(_is_parsed, olders))


def _is_whole_program(entry: Entry) -> bool:
    return entry.snippet.form == "whole" and not leaves_out(entry) and _is_parsed(entry)


def _function_names(entries: Sequence[Entry]) -> set[str]:
    return {unit.qualified_name for entry in entries for unit in functions_of(entry).values()}


def _is_resent_in_full(olders: Sequence[Entry], newers: Sequence[Entry]) -> bool:
    """Configuration has no functions to go by. An excerpt must not stand in for all of it."""
    had, has = (sum(e.snippet.text.count("\n") for e in each) for each in (olders, newers))
    return 2 * has >= had and all(entry.snippet.form == "whole" for entry in newers)


def _is_parsed(entry: Entry) -> bool:
    return bool(entry.units)


def _imports(entries: Sequence[Entry]) -> bool:
    return any(entry.facts.dependencies for entry in entries if entry.facts)


def _without_orphans(
    kept: list[Entry], before: Sequence[Entry], newers: Sequence[Entry]
) -> list[Entry]:
    """A block with no file cannot be sent again to delete a helper. It goes with its last use."""
    unused = _mentioned(before) - _mentioned([*kept, *newers])
    rests = (
        without(entry, [n for n, unit in functions_of(entry).items() if unit.name in unused])
        if entry.superseded and not entry.name
        else entry
        for entry in kept
    )
    return [entry for entry in rests if entry]


def _mentioned(entries: Sequence[Entry]) -> set[str]:
    """By functions: a demonstration at the top level may come and go."""
    units = (unit for entry in entries for unit in entry.units[1:])
    return {name for unit in units if not unit.is_test for name in unit.mentions}
