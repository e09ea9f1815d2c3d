"""Answers about one node that many other nodes ask for."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from aigi_analyzers.facts.code import Code
from aigi_analyzers.model import Node

_N = TypeVar("_N", bound=Node)
_T = TypeVar("_T")


def once_per_node(question: Callable[[_N, Code], _T]) -> Callable[[_N, Code], _T]:
    """Without this, a long loop would be walked once for each statement in it."""

    @wraps(question)
    def remembering(node: _N, code: Code) -> _T:
        answers = code.fact(_answers)
        if (question, node) not in answers:
            answers[question, node] = question(node, code)
        return cast(_T, answers[question, node])

    return remembering


def _answers(_: Code) -> dict[tuple[object, Node], Any]:
    return {}
