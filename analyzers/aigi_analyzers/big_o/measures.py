"""The values of library calls that give a number, or one thing picked from many."""

from collections.abc import Callable

from aigi_analyzers.big_o.arithmetic import calculated, logarithm
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    FIXED,
    SMALL,
    Inference,
    Value,
    as_number,
    item_of,
    joined,
)
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.ir import model as m


def measure_of(use: Use, known: Inference) -> Value | None:
    if use.action in _BY_SUBJECT:
        return _BY_SUBJECT[use.action](known.value(use.subject))
    match use.action:
        case "power" if use.subject and len(use.rest) == 1:
            return calculated("**", use.subject, use.rest[0], known)
        case "digits":
            return _digits(use.subject, known)
        case "least" | "most":
            return _extreme(use, known)
    return None


def _length(items: Value) -> Value:
    return Value("number", items.size, items.sources, None, items.one_of, items.part_of)


def _summary(items: Value) -> Value:
    return Value(sources=items.sources or ANYTHING.sources, part_of=items.part_of)


def _position(items: Value) -> Value:
    return _length(items) if CONSTANT < items.size < LINEAR else _summary(items)


def _digits(node: m.Node | None, known: Inference) -> Value:
    value = known.value(node)
    is_number = value.kind == "number" or _is_calculated_with(node, known)
    return (logarithm(value) if is_number else value)._replace(kind="text")


def _is_calculated_with(name: m.Node | None, known: Inference) -> bool:
    """A value of unknown kind is a number if it is subtracted or divided."""
    if not isinstance(name, m.Name) or known.value(name).kind:
        return False
    above = (each.parent for each in known.code.uses(name)[:20])
    return any(isinstance(e, m.Operator) and e.operator in ("-", "//", "**", ">>") for e in above)


def _extreme(use: Use, known: Inference) -> Value:
    if not use.rest:
        return item_of(known.value(use.subject))
    every = list(map(known.value, (use.subject, *use.rest)))
    least = min(every, key=lambda each: each.size)
    return (least if use.action == "least" else joined(every))._replace(one_of=None)


_BY_SUBJECT: dict[str, Callable[[Value], Value]] = {
    "length": _length,
    "search": _position,
    "logarithm": logarithm,
    "root": lambda number: _length(number)._replace(size=number.size.raised(0.5)),
    "divide": lambda number: FIXED._replace(kind="list", item=as_number(number)),
    **dict.fromkeys(("number", "euclid"), as_number),
    **dict.fromkeys(("pass", "bisect"), _summary),
    **dict.fromkeys(("small", "has", "exit", "scan"), lambda _: SMALL),
}
