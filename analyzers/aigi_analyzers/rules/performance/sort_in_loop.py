"""The same collection is sorted in every round of a loop."""

from collections.abc import Iterator

from aigi_analyzers.big_o.input_dependence import confidence_in
from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import data_loop, is_fixed_collection, is_steady, items_of


@rule(
    "performance",
    "algorithm_efficiency",
    "medium",
    fix="Sort once, outside the loop, or keep the items in a heap.",
    presumes="the collection is long",
    remedy="fewer loops",
)
def sort_in_loop(code: Code) -> Iterator[Fault]:
    """The same collection is sorted in every round of a loop.

    Each round pays for the whole collection again.

    Bad (a.py):
        def merge(rows, kept):
            for row in rows:
                kept.append(row)
                kept.sort()
    Good (a.py):
        def merge(rows, kept):
            kept.extend(rows)
            kept.sort()
    """
    for call in code.calls_to(code.knowledge.costs.sorts):
        items = next(iter(call.arguments), None)
        is_function = code.called(call) in code.knowledge.costs.operations.functions
        if isinstance(call.callee, m.Member) and not is_function:
            items = call.callee.owner
        loop = data_loop(call, code)
        if items and loop and is_steady(items, loop, code) and not is_fixed_collection(items, code):
            is_rare = any(loop.contains(test) for test in code.flow.tests_before(call))
            if not (is_rare and items_of(loop, code)):
                message = f"`{written(items)}` is sorted in every round of a loop"
                yield Fault(call, message, confidence=confidence_in(loop, code, items))
