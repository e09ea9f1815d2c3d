"""Awaits that follow each other although the later one uses nothing of the earlier."""

from collections.abc import Iterator
from itertools import pairwise

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.loops import varies_in
from aigi_analyzers.semantic.waits import is_read, round_trips, sql_of


def awaits_in_series(unit: m.Function, code: Code) -> Iterator[tuple[m.Call, m.Call]]:
    """The first such pair of each run of statements."""
    for block in code.module.blocks(unit) if unit.is_async else ():
        for (first, read), (second, _) in pairwise(_runs_in(block, code)):
            if first and second and not any(varies_in(second, each, code) for each in read):
                yield first, second
                break


def _runs_in(block: list[m.Node], code: Code) -> list[tuple[m.Call | None, list[m.Node]]]:
    """Each statement with the call that it awaits, if any, and those that unwrap the result."""
    runs: list[tuple[m.Call | None, list[m.Node]]] = []
    for statement in block:
        if runs and runs[-1][0] and _unwraps(statement, runs[-1][1][0], code):
            runs[-1][1].append(statement)
        else:
            runs.append((_awaited(statement), [statement]))
    return runs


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
