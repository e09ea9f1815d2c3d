"""Searches that hide a loop, and repetition within repetition."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.loops import is_fixed_collection, iterated_by, loops_around


def searches(code: Code) -> Iterator[tuple[m.Node, m.Node]]:
    """Each search from the start of a list, with that list. A helper's counts at its call."""
    for place, items in _possible_searches(code):
        if _is_long_list(items, code) or (
            _needs_list(place, code) and code.container(items) is None
        ):
            yield place, items
        if isinstance(items, m.Name):
            for call, argument in _passed_as(items, code):
                if _is_long_list(argument, code):
                    yield call, argument


def nested_loops(code: Code) -> Counter[m.Function]:
    """How many times each unit repeats within a repetition, in any form.

    A `while` or a recursion counts whatever bounds it, so that hiding a loop never looks like
    removing one. A callback's count goes to the function around it too.
    """
    iterating = (call for call in code.module.every(m.Call) if iterated_by(call, code))
    sorting = code.calls_to(code.knowledge.costs.sorts)
    searching = (place for place, _ in searches(code))
    places: set[m.Node] = {*code.module.every(m.Loop), *iterating, *sorting, *searching}
    repeating = list(dict.fromkeys([*(place.unit for place in places), *code.recursive]))
    seen = set(repeating)
    for unit in repeating:
        for call in code.callers.get(unit, ()):
            places.add(call)
            if call.unit not in seen:
                seen.add(call.unit)
                repeating.append(call.unit)
    counts: Counter[m.Function] = Counter()
    for place in places:
        if next(loops_around(place, code), None) or place.unit in code.recursive:
            counts.update(each for each in place.ancestors() if isinstance(each, m.Function))
    return counts


def _possible_searches(code: Code) -> Iterator[tuple[m.Node, m.Node]]:
    for test in code.module.every(m.Compare):
        if test.operators in (("in",), ("not in",)):
            yield test, test.operands[1]
    for call in code.module.every(m.Call):
        if isinstance(call.callee, m.Member) and call.callee.name in code.knowledge.costs.scans:
            yield call, call.callee.owner


def _is_long_list(items: m.Node, code: Code) -> bool:
    return code.container(items) == "list" and not is_fixed_collection(items, code)


def _needs_list(place: m.Node, code: Code) -> bool:
    """Only a list is searched with a callback."""
    match place:
        case m.Call(m.Member(m.Name() as items), [m.Function()]):
            return not is_fixed_collection(items, code)
    return False


def _passed_as(name: m.Name, code: Code) -> Iterator[tuple[m.Call, m.Node]]:
    for binding in code.names.bindings(name)[:1]:
        listed = [p for p in binding.unit.parameters if not code.names.is_receiver(p.target)]
        if binding.parent in listed:
            for call in code.callers.get(binding.unit, ()):
                position = listed.index(binding.parent)
                yield from ((call, each) for each in call.arguments[position : position + 1])
