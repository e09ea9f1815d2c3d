"""Reduce a unit to the sketch that tests are followed through."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.test_reach.lowering import commands, declared, expressions, statements
from aigi_analyzers.test_reach.lowering.ordering import in_running_order
from aigi_analyzers.test_reach.lowering.runners import role_of
from aigi_analyzers.test_reach.lowering.sketcher import Sketcher
from aigi_analyzers.test_reach.summary import Outline, UnitPaths

_COMPOUND = (m.If, m.Loop, m.Switch, m.Try, m.Scoped, m.Class, m.Function)
_PARTS = (m.Branch, m.Case, m.Handler)
_TABLE = expressions.TABLE | statements.TABLE
_TYPED, _OF_COMMANDS = _TABLE | declared.TABLE, _TABLE | commands.TABLE


def paths_of(unit: m.Function, code: Code) -> UnitPaths:
    is_typed = code.knowledge.naming.types_are_declared
    is_command = code.knowledge.testing.semantics.runs_commands
    sketch = Sketcher(unit, code, _TYPED if is_typed else _OF_COMMANDS if is_command else _TABLE)
    parameters = expressions.slots(sketch, unit.parameters)
    body = sketch.block(in_running_order(unit.body, code))
    return Outline(
        parameters,
        (*statements.stored_parameters(unit, code), *body),
        tuple(sketch.ways),
        tuple(_continuations(unit, code)),
        sketch.height,
        sketch.yields,
        unit.modifiers,
        role_of(unit, code) if code.knowledge.naming.linking != "modules" else "",
    ).packed(unit.order)


def _continuations(unit: m.Function, code: Code) -> Iterator[tuple[int, int]]:
    for node in [each for each in code.module.own(unit) if each.end_line != each.line]:
        if (last := _last_line(node, code)) > node.line:
            yield node.line, last


def _last_line(node: m.Node, code: Code) -> int:
    """Of a statement, or of the head of a compound one."""
    if isinstance(node, m.Branch):
        return node.test.end_line
    if not code.flow.is_statement(node) or isinstance(node, m.Opaque):
        return 0
    if isinstance(node, _COMPOUND):
        return _end_of_head(node, code)
    # The lines of a function inside it are that function's own.
    inner = (e.line for e in code.module.subtree(node) if type(e) is m.Function)
    return next(inner, node.end_line)


def _end_of_head(node: m.Node, code: Code) -> int:
    later = [each for each in node.children if each.end_line > node.line]
    heads = [e for e in later if not (code.flow.is_statement(e) or isinstance(e, _PARTS))]
    # A part that has no text of its own is given the lines of the whole.
    return max([each.end_line for each in heads if each.end_line < node.end_line], default=0)
