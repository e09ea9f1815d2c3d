"""What a test shows of the pointers and handles in it."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.events import path_of


def nulls_where(test: m.Node, outcome: bool) -> Iterator[str]:
    """The pointers that may be null, or the handles invalid, once a test has come out so."""
    pending = [(test, outcome)]
    while pending:
        match pending.pop():
            case m.Operator("not", [inner]), holds:
                pending.append((inner, not holds))
            case m.Logical(_, operands), holds:
                pending += ((each, holds) for each in operands)
            case m.Compare((operator,), [left, right]), holds:
                pending += _compared(operator, left, right, holds)
            case m.Assign([pointer]) | pointer, False:
                yield path_of(pointer)


def _compared(operator: str, left: m.Node, right: m.Node, holds: bool) -> list[tuple[m.Node, bool]]:
    """Each side, and whether it is then sure to be valid."""
    if isinstance(right, m.Name):
        return [(left, False), (right, False)]
    if isinstance(left, (m.Literal, m.Operator)):
        return [(right, (operator in ("==", ">", ">=")) != holds)]
    return [(left, (operator in ("==", "<", "<=")) != holds)]
