"""The maintainability index of one unit, with no credit for comments."""

from math import log2

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.shapes import label


def maintainability(nodes: list[m.Node], cyclomatic: int, statements: int) -> float:
    """radon's formula, over statements in place of lines so that layout changes nothing."""
    from radon.metrics import mi_compute

    return float(mi_compute(_halstead_volume(nodes), cyclomatic, statements, 0))


def _halstead_volume(nodes: list[m.Node]) -> float:
    """Names and literals are the operands, and every other node is an operator."""
    vocabulary = {n.name if type(n) is m.Name else (type(n), label(n)) for n in nodes}
    return len(nodes) * log2(len(vocabulary)) if nodes else 0.0
