"""A function that is hard to read, and what a change did to it."""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.linking import Place
from aigi_scorer.matching.pairing import Pairing
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.scoring.structure_debts import figures_of, subject_of, wholes_in
from aigi_scorer.settings import USUAL_COMPLEXITY_MAX

_LEAST_SHARED = 3


class Function(Struct, frozen=True):
    place: Place
    line: int
    label: str
    """What a message calls it."""
    path: str
    name: str
    shape: int
    work: frozenset[int]
    cyclomatic: int
    flow: int
    limit: int

    @property
    def is_over(self) -> bool:
        """Many paths are not enough: a table of defaults has those. An `if` adds one to each."""
        return min(self.cyclomatic, self.flow + 1) > self.limit


def functions_in(
    card: Scorecard, is_wanted: Callable[[str], bool] = lambda path: True
) -> Iterator[Function]:
    """Those that make a decision, in the files that are wanted."""
    limit_of = cache(lambda source: card.setting("complexity_max", source))
    path_of = cache(lambda source: card.from_root(card.program.entries[source].snippet.path))
    for parts in wholes_in(card.program):
        units, source = [unit for _, unit in parts], parts[0][0][0]
        if any(unit.flow_complexity for unit in units) and is_wanted(path_of(source)):
            figures = figures_of(units)
            yield Function(
                *subject_of(parts),
                path_of(source),
                units[0].qualified_name,
                units[0].shape,
                frozenset(shape for unit in units for shape in unit.work),
                figures["cyclomatic"],
                figures["flow"],
                limit_of(source) or USUAL_COMPLEXITY_MAX,
            )


def is_markedly_harder(then: int, now: int, limit: int) -> bool:
    """By a large step, or past 2, 4, 8... times the limit, so that small steps add up too."""
    is_large = now - then >= max(2 * limit / 3, then / 4)
    return is_large or _doublings(now, limit) > _doublings(then, limit)


def _doublings(figure: int, limit: int) -> int:
    return (max(0, figure - 1) // (2 * limit)).bit_length()


def earlier_flows(olds: list[Function], news: list[Function]) -> dict[Place, int]:
    """The flow complexity that each had, under this name or another, or as part of another."""
    pairing = Pairing(olds, news)
    pairing.by_key(lambda f: (f.path, f.name, f.shape))
    pairing.by_key(lambda f: (f.path, f.name), agree=_shares_work)
    pairing.by_key(lambda f: f.shape)
    pairing.by_key(lambda f: "<anonymous>" not in f.name and (f.path, f.name))
    flows = {news[new].place: olds[old].flow for old, new in pairing.pairs.items()}
    # What a function has lost may have moved. It answers for one other, since a copy is new.
    left = {old: news[new].flow for old, new in pairing.pairs.items()}
    donors = [
        replace(each, flow=lost)
        for n, each in enumerate(olds)
        if (lost := each.flow - left.get(n, 0)) > 0
    ]
    grown = [each for each in news if each.is_over and each.flow > flows.get(each.place, 0)]
    moves = Pairing(grown, donors)
    moves.by_overlap(lambda f: f.work, is_enough=lambda _, new, old: _shares_work(old, new))
    for new, old in moves.pairs.items():
        flows[grown[new].place] = flows.get(grown[new].place, 0) + donors[old].flow
    return flows


def _shares_work(one: Function, other: Function) -> bool:
    """Most of the smaller one's statements."""
    shared, fewest = len(one.work & other.work), min(len(one.work), len(other.work))
    return 2 * shared > fewest and shared >= min(_LEAST_SHARED, len(other.work))
