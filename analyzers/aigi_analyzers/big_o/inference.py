"""The questions that cost inference asks of itself, each answered once.

The size of a value depends on the loops that filled it, and a loop's iterations on the size of a
value. The modules that answer them meet here, so that none has to import the other.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.big_o.summary import CONSTANT, FREE, LINEAR, Bound, Growth
from aigi_analyzers.big_o.variables import Variables
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import DataType
from aigi_analyzers.semantic.code import Code, written

_T = TypeVar("_T")
_N = TypeVar("_N", bound=m.Node)
_DEEPEST_QUESTION = 60
Sources = frozenset[m.Node | None]
"""The parameters and the reads of input that a size comes from. None stands for anything else."""


class Estimate(NamedTuple):
    kind: DataType | None = None
    size: Growth = LINEAR
    """A collection's length, or how large a number is."""
    sources: Sources = frozenset({None})
    item: "Estimate | None" = None
    one_of: m.Node | None = None
    """The loop or recursion in each iteration of which this is another item."""
    part_of: m.Node | None = None
    """The loop, recursion or read over which this size adds up to that of the input."""
    is_raw: bool = False
    """It is input as it was read, at most split and converted."""


ANYTHING = Estimate()
FIXED = Estimate(None, CONSTANT, frozenset())
SMALL = FIXED._replace(kind="number")
COLLECTIONS = ("text", "list", "set", "map", "queue", "heap", "stream")


def joined(values: Iterable[Estimate]) -> Estimate:
    """A value that stands for any of several."""
    every = list(values)
    if len(every) < 2:
        return every[0] if every else FIXED
    largest, kind, one_of, sources = every[0], None, None, FIXED.sources
    are_parts = are_raw = True
    for each in every:
        kind, one_of = kind or each.kind, one_of or each.one_of
        if each.size != CONSTANT:
            largest = each if each.size > largest.size else largest
            sources |= each.sources
            are_parts &= each.part_of is not None
            are_raw &= each.is_raw
    part_of = largest.part_of if are_parts else None
    is_raw = are_raw & (largest.size != CONSTANT)
    items = [each.item for each in every if each.item]
    item = joined(items) if items else None
    return Estimate(kind, largest.size, sources, item, one_of, part_of, is_raw)


def of_size(size: Growth, origin: Estimate) -> Estimate:
    """A value that is only known by its size, and by the one that it was worked out from."""
    return Estimate(None, size, origin.sources or ANYTHING.sources)


def multiplied(sizes: Iterable[Growth]) -> Growth:
    return reduce(Growth.times, sizes, CONSTANT)


def as_number(value: Estimate) -> Estimate:
    """The lengths of items add up to the input's. Their magnitudes do not."""
    part_of = value.part_of if value.kind or value.part_of in value.sources else None
    return Estimate("number", value.size, value.sources, None, value.one_of, part_of)


def item_of(value: Estimate) -> Estimate:
    if value.kind == "text" and not value.is_raw:
        return FIXED._replace(kind="text")
    if item := value.item:
        return Estimate(*item[:4], None, value.part_of, item.is_raw)
    sources = value.sources or ANYTHING.sources
    return Estimate(None, LINEAR, sources, None, None, value.part_of, value.is_raw)


class Factor(Struct, frozen=True):
    """One of the repetitions around a piece of code."""

    owner: m.Node
    bound: Bound
    sources: Sources = frozenset()
    halves: int = 0
    """For a recursion that halves its input, on how many halves it goes on."""
    is_walk: bool = False
    """A recursion that is given each node of a tree once."""
    is_over_cases: bool = False
    """A loop whose iterations each read a problem of their own."""


Chain = tuple[Factor, ...]


def product(chain: Iterable[Factor]) -> Bound:
    return reduce(Bound.times, (each.bound for each in chain), FREE)


def sources_of(chain: Iterable[Factor]) -> Sources:
    return FIXED.sources.union(*[each.sources for each in chain])


def _drawn_from(items: m.Node) -> m.Node:
    """What a comprehension goes over."""
    while isinstance(items, m.Collection) and items.items and type(items.items[0]) is m.Loop:
        items = items.items[0].iterable or items.items[0]
    return items


@cache
def _estimators() -> Mapping[type[m.Node], Callable[[Any, "Inference"], Estimate]]:
    from aigi_analyzers.big_o.values import VALUE_OF

    return VALUE_OF


@cache
def _repeats_of() -> Callable[[m.Node, "Inference"], Chain]:
    from aigi_analyzers.big_o.chains import repeats_of

    return repeats_of


class Inference:
    """The rules of inference load with the first question. Findings seldom need one."""

    def __init__(self, code: Code) -> None:
        self.code, self.callees, self.variables = code, code.fact(Callees), code.fact(Variables)
        self._answers: dict[tuple[object, m.Node], Any] = {}
        self._values: dict[m.Node | None, Estimate] = {None: FIXED}
        self._depth = 0
        every = code.module.every
        self.repeating = {each.unit for each in (*every(m.Loop), *every(m.Lambda))}
        """The units of which one part may run more often than another."""
        self.library = code.knowledge.costs.operations
        words = {each.name for each in every(m.Member)} if self.library.alphabets else set()
        words.update(name for each in every(m.Import) for name in each.members)
        self.alphabets = {e for e in self.library.alphabets if e.rpartition(".")[2] in words}
        """Resolving every name is slow, and few sources mention an alphabet."""

    def value(self, node: m.Node | None) -> Estimate:
        """As `ask`, written out for the question that is asked most."""
        values = self._values
        if node in values or node is None:
            return values[node]
        estimate = _estimators().get(type(node))
        if estimate is None or self._depth >= _DEEPEST_QUESTION:
            return ANYTHING
        values[node] = ANYTHING
        self._depth += 1
        found = values[node] = estimate(node, self)
        self._depth -= 1
        return found

    def repeats(self, node: m.Node) -> Chain:
        """What makes a node run again and again in one outside call, outermost first."""
        return _repeats_of()(node, self)

    def named(self, items: m.Node) -> str:
        """A collection as a derivation names it, without the views and copies around it."""
        while (use := self.callees.uses.get(items)) and use.subject and isinstance(items, m.Call):
            if isinstance(items.callee, m.Member) and use.subject is items.callee.owner:
                break
            items = use.rest[0] if use.action == "apply" and use.rest else use.subject
        name = written(_drawn_from(items))
        return "a sequence" if name.startswith("...") else f"`{name}`"

    def settle(self, question: Callable[[_N, "Inference"], _T], node: _N, meanwhile: _T) -> None:
        """Improve what a question that is still open answers to those that lead back to it."""
        self._answers[question, node] = meanwhile

    def ask(self, question: Callable[[_N, "Inference"], _T], node: _N, meanwhile: _T) -> _T:
        """`meanwhile` is the answer to a question that leads back to itself, or too far."""
        key = (question, node)
        if key not in self._answers:
            if self._depth >= _DEEPEST_QUESTION:
                return meanwhile
            self._answers[key] = meanwhile
            self._depth += 1
            self._answers[key] = question(node, self)
            self._depth -= 1
        return self._answers[key]  # type: ignore[no-any-return]
