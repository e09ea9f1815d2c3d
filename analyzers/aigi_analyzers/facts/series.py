"""Awaits that follow each other although the later one uses nothing of the earlier."""

from collections.abc import Iterator
from itertools import pairwise

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.loops import varies_in
from aigi_analyzers.facts.waits import is_read, round_trips, sql_of


def awaits_in_series(unit: m.Function, code: Code) -> Iterator[tuple[m.Call, m.Call]]:
    """The first such pair of each run of statements."""
    for block in code.module.blocks(unit) if unit.is_async else ():
        runs: list[tuple[m.Call, list[m.Node]] | None] = []
        for statement in block:
            last = runs[-1] if runs else None
            if last and _unwraps(statement, last[1][0], code):
                last[1].append(statement)
            else:
                call = _awaited(statement)
                runs.append((call, [statement]) if call else None)
        for first, second in pairwise(runs):
            if first and second and not any(varies_in(second[0], e, code) for e in first[1]):
                yield first[0], second[0]
                break


def _awaited(statement: m.Node) -> m.Call | None:
    match statement:
        case m.Assign([m.Name() | m.Collection()], m.Await(m.Call() as call)):
            return call
    return None


def _unwraps(statement: m.Node, read: m.Node, code: Code) -> bool:
    """`body = await response.json()` belongs to the read before it."""
    match statement:
        case m.Assign(_, m.Await(m.Call(m.Member(owner), [])) | m.Call(m.Member(owner), [])):
            return varies_in(owner, read, code)
    return False


def is_awaited_read(call: m.Call, code: Code) -> bool:
    """Whether a library call only asks, and could run beside another."""
    if call in code.fact(round_trips):
        # Plain SQL goes over one connection, on which queries cannot overlap.
        return not sql_of(call, code) and is_read(call, code)
    is_asking = last_name(call.callee).startswith(("get", "fetch", "find", "count", "read"))
    return is_asking and code.called(call) in code.knowledge.costs.async_reads
