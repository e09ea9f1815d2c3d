"""McCabe's count of paths, as radon counts Python and ESLint counts JavaScript."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module

_DECISIONS: dict[type[m.Node], Callable[[Any], int]] = {
    **dict.fromkeys((m.Member, m.Call, m.Index), attrgetter("optional")),
    **dict.fromkeys((m.Branch, m.Conditional, m.Handler, m.Assert, m.Default), lambda _: 1),
    m.Assign: lambda node: node.operator in ("and", "or", "??"),
    m.Logical: lambda node: len(node.operands) - 1,
    m.Loop: lambda node: 1 + len(node.filters) + (node.otherwise is not None),
    m.Case: lambda node: not node.is_default,
    m.Try: lambda node: node.otherwise is not None,
}


def cyclomatic(unit: m.Function, module: Module) -> int:
    count, asserted_until = 1 + module.early_exits.get(unit, 0), 0
    for node in module.own(unit):
        # An assertion is one decision, whatever it tests.
        if type(node) in _DECISIONS and node.order >= asserted_until:
            count += _DECISIONS[type(node)](node)
            if type(node) is m.Assert:
                asserted_until = node.order + node.size
    return count


def decisions(node: m.Node) -> int:
    return _DECISIONS[type(node)](node) if type(node) in _DECISIONS else 0
