"""Find one snapshot's files, functions and findings in another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from aigi_analyzers.records import record
from aigi_scorer.loop.snapshot import TOP_LEVEL, FileState, Snapshot, UnitState
from aigi_scorer.loop.superseding import known_as

_LEAST_SHARED = 2
T = TypeVar("T")
Pairs = dict[int, int]
"""From an index on the older side to one on the newer."""


@record()
class Matching:
    files: Pairs
    """Several older files may have become one."""
    units: Pairs
    charges: Pairs


def matching(old: Snapshot, new: Snapshot) -> Matching:
    names = {file.name: number for number, file in enumerate(new.files) if file.is_named}
    by_path = {
        number: names[name]
        for number, file in enumerate(old.files)
        if (name := known_as(file.name, names) if file.is_named else None) in names
    }
    units = _functions(old, new, by_path)
    files = _by_content(old, new, units) | by_path
    tops = {unit.file: number for number, unit in enumerate(new.units) if unit.name == TOP_LEVEL}
    for number, unit in enumerate(old.units):
        if unit.name == TOP_LEVEL and unit.file in files:
            units[number] = tops[files[unit.file]]
    charges: Pairs = {}
    rules = old.charges, new.charges
    _pair(
        charges,
        *rules,
        lambda c: (c.rule, units.get(c.unit), c.shape),
        lambda c: (c.rule, c.unit, c.shape),
    )
    _pair(charges, *rules, lambda c: (c.rule, units.get(c.unit)), lambda c: (c.rule, c.unit))
    _pair(charges, *rules, lambda c: c.shape and (c.rule, c.shape))
    return Matching(files, units, charges)


def _functions(old: Snapshot, new: Snapshot, files: Pairs) -> Pairs:
    def home(unit: UnitState) -> Hashable:
        return files.get(unit.file) if old.files[unit.file].is_named else "unnamed"

    def new_home(unit: UnitState) -> Hashable:
        return unit.file if new.files[unit.file].is_named else "unnamed"

    pairs: Pairs = {}
    sides = old.units, new.units
    _pair(
        pairs,
        *sides,
        lambda u: u.shape and (home(u), u.name, u.shape),
        lambda u: (new_home(u), u.name, u.shape),
    )
    _pair(pairs, *sides, lambda u: u.shape and (u.name, u.shape))
    _pair(pairs, *sides, lambda u: u.shape and (home(u), u.name), lambda u: (new_home(u), u.name))
    _pair(pairs, *sides, lambda u: bool(u.work) and u.shape)
    # In a file that is still there, a function that left did not become its namesake elsewhere.
    _pair(
        pairs,
        *sides,
        lambda u: u.shape and home(u) in (None, "unnamed") and _own_name(u),
        _own_name,
    )
    _pair_by_work(pairs, old.units, new.units)
    _pair_rewrites(pairs, old.units, new.units, home, new_home)
    return pairs


def _own_name(unit: UnitState) -> str:
    return "" if "<" in unit.name else unit.name.rpartition(".")[2]


def _pair(
    pairs: Pairs,
    olds: Sequence[T],
    news: Sequence[T],
    key: Callable[[T], Hashable],
    new_key: Callable[[T], Hashable] | None = None,
) -> None:
    """Pair the free items that have equal keys, in order. A false key pairs nothing."""
    taken = set(pairs.values())
    free: dict[Hashable, list[int]] = {}
    for number in reversed(range(len(news))):
        if number not in taken:
            free.setdefault((new_key or key)(news[number]), []).append(number)
    for number, item in enumerate(olds):
        if number not in pairs and (wanted := key(item)) and free.get(wanted):
            pairs[number] = free[wanted].pop()


def _pair_by_work(pairs: Pairs, olds: Sequence[UnitState], news: Sequence[UnitState]) -> None:
    """A function that was renamed and changed still has half of its statements."""
    taken = set(pairs.values())
    holders = _holders((n, u) for n, u in enumerate(news) if n not in taken and u.shape)
    for number, unit in enumerate(olds):
        if number not in pairs and unit.shape:
            votes = Counter(n for s in {*unit.work} for n in holders.get(s, ()) if n not in taken)
            best = min(votes, key=lambda n: (-votes[n], n), default=None)
            if best is not None and 2 * votes[best] >= len({*unit.work}):
                pairs[number] = best
                taken.add(best)


def _pair_rewrites(
    pairs: Pairs,
    olds: Sequence[UnitState],
    news: Sequence[UnitState],
    home: Callable[[UnitState], Hashable],
    new_home: Callable[[UnitState], Hashable],
) -> None:
    """Written anew under another name, a function stays in its file and uses the same names."""
    taken = set(pairs.values())
    free: dict[Hashable, dict[int, set[str]]] = {}
    for number, unit in enumerate(news):
        if number not in taken and unit.shape and unit.work:
            free.setdefault(new_home(unit), {})[number] = set(unit.mentions.split())
    for number, unit in enumerate(olds):
        names, rivals = set(unit.mentions.split()), free.get(home(unit), {})
        if number not in pairs and rivals:
            shared, best = max((len(names & each), -n) for n, each in rivals.items())
            if shared >= max(_LEAST_SHARED, min(len(names), len(rivals[-best])) / 2):
                pairs[number] = -best
                del rivals[-best]


def _by_content(old: Snapshot, new: Snapshot, functions: Pairs) -> Pairs:
    """Each file goes where most of its functions went or, with none, its top-level code."""
    votes: dict[int, Counter[int]] = {}
    for was, now in functions.items():
        votes.setdefault(old.units[was].file, Counter())[new.units[now].file] += 1
    votes = _top_level_votes(old, new) | votes
    return {file: min(each, key=lambda n: (-each[n], n)) for file, each in votes.items()}


def _top_level_votes(old: Snapshot, new: Snapshot) -> dict[int, Counter[int]]:
    holders = _holders((unit.file, unit) for unit in new.units if unit.name == TOP_LEVEL)
    unnamed = {_kind(file): n for n, file in enumerate(new.files) if not file.is_named}
    votes = {}
    for unit in (each for each in old.units if each.name == TOP_LEVEL):
        shared = Counter(file for shape in {*unit.work} for file in holders.get(shape, ()))
        if shared and 2 * max(shared.values()) >= len({*unit.work}):
            votes[unit.file] = shared
        elif not (file := old.files[unit.file]).is_named and _kind(file) in unnamed:
            votes[unit.file] = Counter([unnamed[_kind(file)]])
    return votes


def _kind(file: FileState) -> Hashable:
    return file.family, "complexity" in file.measured


def _holders(units: Iterable[tuple[int, UnitState]]) -> dict[int, list[int]]:
    holders: dict[int, list[int]] = {}
    for number, unit in units:
        for shape in set(unit.work):
            holders.setdefault(shape, []).append(number)
    return holders
