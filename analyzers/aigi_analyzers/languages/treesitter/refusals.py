"""A method that a compiler of the Java family is sure to refuse, for want of a result."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, Refusal


def without_result(module: Module) -> Iterator[Refusal]:
    """One that never gives a result is a stub, or contradicts its type: other rules say so."""
    answering = {each.unit for each in module.every(m.Return) if each.value}
    for unit in module.units:
        if unit.promises_result and unit in answering and _runs_off(unit.body, module):
            yield Refusal(unit.body[-1].line, f"`{unit.name}` can end without a result")


def _runs_off(block: list[m.Node], module: Module) -> bool:
    """The compiler takes any test that reads a variable to go either way."""
    return all(_completes(each, module) for each in block)


def _completes(statement: m.Node, module: Module) -> bool:
    match statement:
        case m.If(branches, otherwise):
            blocks = [*(each.body for each in branches), otherwise or []]
            is_open = all(_varies(each.test, module) for each in branches)
            return is_open and any(_runs_off(each, module) for each in blocks)
        case m.Loop("each"):
            return True
        case m.Loop("while" | "counted", test=m.Node() as test):
            return _varies(test, module)
    return isinstance(statement, (m.Assign, m.Call))


def _varies(test: m.Node, module: Module) -> bool:
    """A lone name may be a constant, and so may any in capitals."""
    parts = module.subtree(test)
    names = (each for each in parts if isinstance(each, m.Name) and each.name != "this")
    return any(isinstance(each, (m.Call, m.Index)) for each in parts) or (
        len(parts) > 1 and any(each.name[:1].islower() for each in names)
    )
