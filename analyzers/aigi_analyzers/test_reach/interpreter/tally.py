"""From what each test was seen to run, to what is reached and what earns credit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import prod
from operator import itemgetter

from aigi_analyzers.linking import Place
from aigi_analyzers.results import Check, UnitFacts
from aigi_analyzers.test_reach.interpreter.files import Files
from aigi_analyzers.test_reach.interpreter.following import Outcome, outcomes_of
from aigi_analyzers.test_reach.interpreter.functions import VAGUE
from aigi_analyzers.test_reach.interpreter.values import File, Hits, Visit
from aigi_analyzers.test_reach.summary import UnitReach

# A point counts as run from this chance up.
LIKELY = 0.4
# Fainter chances do not add up, or enough cases would seem to reach any handler.
_FAINT = 0.2
# A case says less about each function that lies further below the one that it calls.
_FADE = 0.5
_DEEPEST = 4


class _Chances:
    """For each point, the chance that one of several distinct cases runs it."""

    def __init__(self) -> None:
        self.cases: dict[Place, dict[str, Hits]] = defaultdict(dict)

    def add(self, case: str, hits: Mapping[Place, Hits]) -> None:
        # A source that did not parse is loaded too, and has neither points nor a unit.
        for place, points in filter(itemgetter(1), hits.items()):
            cases = self.cases[place]
            if (best := cases.setdefault(case, points)) != points:
                cases[case] = best | {p: c for p, c in points.items() if c > best.get(p, 0)}

    def likely(self) -> dict[Place, set[int]]:
        return {place: _likely(cases.values()) for place, cases in self.cases.items()}


def _likely(cases: Collection[Hits]) -> set[int]:
    found = {point for hits in cases for point, chance in hits.items() if chance >= LIKELY}
    misses: dict[int, list[float]] = defaultdict(list)
    for hits in cases:
        for point in hits.keys() - found:
            if hits[point] >= _FAINT:
                misses[point].append(1 - hits[point])
    return found | {point for point, each in misses.items() if 1 - prod(sorted(each)) >= LIKELY}


class _Tally:
    def __init__(self, files: Files) -> None:
        self.ran, self.checked = _Chances(), _Chances()
        self.depths: dict[Place, dict[str, int]] = defaultdict(dict)
        """For each unit and each checked case, how far below the test's own call it lies."""
        self.used: set[File] = set()
        self._checks: dict[tuple[int, int], list[Check]] = defaultdict(list)
        for source in files.of:
            for check in files.members[source].facts.checks:
                self._checks[source, check.line].append(check)

    def add(self, outcome: Outcome) -> None:
        self.used.add(outcome.file)
        self.ran.add("", outcome.outside)
        made = [each for key in _lines_run(outcome) for each in self._checks.get(key, ())]
        for visit in outcome.visits:
            self.ran.add(_case(visit, made), visit.hits)
        for visit in (*outcome.visits, *outcome.file.visits) if made else ():
            self._add_checked(visit, made)

    def _add_checked(self, visit: Visit, made: list[Check]) -> None:
        if about := [each for each in made if not each.subjects.isdisjoint(visit.names)]:
            self.checked.add(case := _case(visit, about), visit.hits)
            for place, depth in visit.depths.items():
                self.depths[place][case] = min(depth, self.depths[place].get(case, depth))


def tallied(files: Files) -> dict[Place, UnitReach]:
    """For each unit of production code that the tests run."""
    tally = _Tally(files)
    for outcome in outcomes_of(files):
        tally.add(outcome)
    used = tally.used.union(files.of[source] for source, _ in tally.ran.cases)
    for file in files.imported_by(used, even_later=files.is_packaged):
        for hits in (file.outside, *(each.hits for each in file.visits)):
            tally.ran.add("", hits)
    credited = tally.checked.likely()
    return {
        place: UnitReach(
            frozenset(each for each in points if each > 0),
            frozenset(~each for each in points if each < 0),
            _credit(files.unit(place), credited.get(place, set()), tally.depths[place].values()),
        )
        for place, points in tally.ran.likely().items()
        if place not in files.roles.test_units
    }


def _lines_run(outcome: Outcome) -> list[tuple[int, int]]:
    return [
        (source, line)
        for (source, _), hits in outcome.outside.items()
        for line, chance in hits.items()
        if chance >= LIKELY / 2
    ]


def _case(visit: Visit, checks: list[Check]) -> str:
    """Where the inputs are not all known, the constants that the test is written with stand in."""
    is_vague = VAGUE in visit.signature
    return visit.signature + (" ".join(sorted({e.inputs for e in checks})) if is_vague else "")


def _credit(unit: UnitFacts, points: set[int], depths: Iterable[int]) -> float:
    """What checked calls ran of a unit, as far as there are enough cases to vouch for it."""
    branches = [~n for n, each in enumerate(unit.paths.ir.branches) if each.is_choice]
    parts = [*unit.statement_lines, *branches]
    share = sum(each in points for each in parts) / max(1, len(parts))
    cases = sum(_FADE**depth for depth in depths if depth <= _DEEPEST)
    # One for straight code, two for a single choice, then one for every two paths.
    return min(share, cases / (1 + unit.cyclomatic // 2))
