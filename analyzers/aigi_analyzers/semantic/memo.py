"""Answers about one node that many other nodes ask for."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from aigi_analyzers.ir.model import Node
from aigi_analyzers.semantic.code import Code

_N = TypeVar("_N", bound=Node)
_T = TypeVar("_T")


def once_per_node(question: Callable[[_N, Code], _T]) -> Callable[[_N, Code], _T]:
    """Without this, a long loop would be walked once for each statement in it."""

    def no_answers(_: Code) -> dict[Node, _T]:
        return {}

    @wraps(question)
    def remembering(node: _N, code: Code) -> _T:
        answers = code.fact(no_answers)
        if node not in answers:
            answers[node] = question(node, code)
        return answers[node]

    return remembering
