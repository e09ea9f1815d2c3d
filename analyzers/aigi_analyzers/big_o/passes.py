"""What it costs to copy, search or move the items of a container."""

from typing import NamedTuple

from aigi_analyzers.big_o.containers import is_at_the_end, is_ordered, kind_of
from aigi_analyzers.big_o.inference import COLLECTIONS, Inference, Value
from aigi_analyzers.big_o.parsing import splits_input
from aigi_analyzers.big_o.summary import CONSTANT, LOG, Growth
from aigi_analyzers.ir import model as m

_HASHED = ("set", "map")
_OF_LISTS = ("append", "index", "sort", "count")
_NOUNS = {"list": "the list ", "text": "the string ", "queue": "the queue "}


class Work(NamedTuple):
    growth: Growth
    size: Value
    text: str
    allocates: bool = False


def copying(result: m.Node, text: str, known: Inference) -> Work | None:
    size = known.value(result)
    # Splitting and converting a line of input is how a program is given its arguments.
    return (
        None if size.is_raw and splits_input(result, known) else Work(size.size, size, text, True)
    )


def searching(items: m.Node, known: Inference, *, is_sure: bool = False) -> Work | None:
    size = known.value(items)
    if kind_of(items, known) in (*_HASHED, "stream"):
        return None
    if not (size.kind in COLLECTIONS or is_sure or _is_sequence(items, known)):
        return None
    if size.kind == "text":
        # Searching each of several strings once goes over their total length.
        size = size._replace(part_of=size.one_of or size.part_of)
    return Work(size.size, size, f"search of {_NOUNS.get(size.kind or '', '')}{known.named(items)}")


def _is_sequence(items: m.Node, known: Inference) -> bool:
    """A collection of unknown kind counts as a list unless it is used as a map or a set."""
    variable = known.variables.of(items)
    if not isinstance(items, m.Name) or not known.code.names.bindings(items):
        return False
    for use in known.code.uses(items)[:40]:
        if isinstance(use.parent, m.Member) and use.parent.name not in _OF_LISTS:
            return False
        if (
            isinstance(use.parent, m.Index)
            and use.parent.owner is use
            and known.value(use.parent.key).kind != "number"
        ):
            return False
    return not any(each.how == "store" for each in known.variables.changes(variable))


def moving(items: m.Node, position: m.Node | None, known: Inference) -> Work | None:
    size = known.value(items)
    if kind_of(items, known) in (*_HASHED, "queue") or is_at_the_end(position, known):
        return None
    return Work(size.size, size, f"moving the items of {known.named(items)}")


def descending(items: m.Node, known: Inference) -> Work | None:
    if not is_ordered(items, known) or known.value(items).size == CONSTANT:
        return None
    return Work(LOG, known.value(items), f"descent of the tree {known.named(items)}")
