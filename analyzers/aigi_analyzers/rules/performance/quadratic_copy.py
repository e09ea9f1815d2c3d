"""A collection is built by copying all of it in every round of a loop."""

from collections.abc import Iterator

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.input_dependence import confidence_in
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import data_loop, is_steady
from aigi_analyzers.semantic.types import container_of


@rule(
    "performance",
    "algorithm_efficiency scalability",
    "medium",
    fix="Add to the collection in place, or join the pieces once after the loop.",
    presumes="the collection is long",
)
def quadratic_copy(code: Code) -> Iterator[Fault]:
    """A collection is built by copying all of it in every round of a loop.

    The copies add up to the square of its final length.

    Bad (a.py):
        def flatten(rows):
            flat = []
            for row in rows:
                flat = flat + row
            return flat
    Good (a.py):
        def flatten(rows):
            flat = []
            for row in rows:
                flat += row
            return flat
    Bad (a.js):
        export const byId = (rows) => rows.reduce((all, row) => ({ ...all, [row.id]: row }), {});
    Good (a.js):
        export const byId = (rows) => Object.fromEntries(rows.map((row) => [row.id, row]));
    """
    for assign in code.module.every(m.Assign):
        target = assign.targets[0]
        is_copy = assign.operator == "=" and assign.value and _copies(assign.value, target, code)
        if not (is_copy or _lengthens_text(assign, code)):
            continue
        loop = data_loop(assign, code)
        if loop and is_steady(target, loop, code):
            message = f"all of `{written(target)}` is copied in every round of a loop"
            yield Fault(assign, message, confidence=confidence_in(loop, code))
    yield from _copies_in_folds(code)


def _copies_in_folds(code: Code) -> Iterator[Fault]:
    for call, _ in code.method_calls(code.knowledge.costs.operations.folds):
        match call.arguments[:1]:
            case [m.Function(parameters=[so_far, *_], body=[*_, m.Return(m.Node() as value)])]:
                if _copies(value, so_far.target, code) and (loop := data_loop(value, code)):
                    message = f"all of `{written(so_far.target)}` is copied for each item"
                    yield Fault(value, message, confidence=confidence_in(loop, code))


def _lengthens_text(assign: m.Assign, code: Code) -> bool:
    if not code.knowledge.costs.text_is_copied:
        return False
    target, first = assign.targets[0], assign.value.children[:1] if assign.value else []
    is_joined = isinstance(assign.value, (m.Template, m.Operator))
    is_added = assign.operator == "+" or (is_joined and written(target) in map(written, first))
    if not is_added or not isinstance(target, m.Name):
        return False
    values = (getattr(each.parent, "value", None) for each in code.names.bindings(target)[:1])
    return any(container_of(each, code) == "text" for each in (target, *values) if each)


def _copies(value: m.Node, target: m.Node, code: Code) -> bool:
    match value:
        case m.Collection(kind, items) if len(items) > 1:
            # With fixed keys, a map is a record that stays the same size.
            is_record = kind == "map" and all(
                isinstance(each.key, m.Literal) for each in items if isinstance(each, m.Entry)
            )
            return not is_record and any(
                is_spread(e) and _is_among(target, e.children[:1]) for e in items
            )
        case m.Operator("+", operands) if _is_among(target, operands):
            return any(code.fact(Inference).value(each).kind == "list" for each in operands)
        case m.Call(callee, arguments) if code.called(value) in code.knowledge.costs.joiners:
            given = [
                *callee.children,
                *arguments[:1],
                *(arguments[0].children if arguments else ()),
            ]
            return _is_among(target, given) and container_of(target, code) != "text"
    return False


def _is_among(target: m.Node, nodes: list[m.Node]) -> bool:
    return any(isinstance(n, (m.Name, m.Member)) and written(n) == written(target) for n in nodes)
