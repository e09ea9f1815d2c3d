"""Every error is caught, and nothing is done about it."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, always, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.guards import is_filler

_MOST_EXPECTED = 3


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Catch only the error that you expect, and handle it or let it rise.",
    codes="B110 B112",
    acquits=always,
    remedy="removal",
)
def swallowed_error(code: Code) -> Iterator[Fault]:
    """Every error is caught, and nothing is done about it.

    The program goes on as though the work had succeeded. Logging the error is charged less.

    Bad (a.py):
        def save(store, order):
            try:
                store.put(order)
            except Exception:
                pass
    Good (a.py):
        def save(store, order):
            try:
                store.put(order)
            except KeyError:
                store.create(order)
    Bad (a.js):
        export const save = (store, order) => store.put(order).catch(() => {});
    Good (a.js):
        export const save = (store, order) => store.put(order).catch(() => store.create(order));
    """
    behaviour = code.knowledge.behaviour

    def is_broad(errors: list[m.Node]) -> bool:
        return not errors or any(code.names.qualified(e) in behaviour.broad_errors for e in errors)

    for handler in code.module.every(m.Handler):
        if is_broad(handler.errors):
            yield from _ignored(handler, handler.body, code)
    for attempt in code.module.every(m.Try):
        if _silences_a_list(attempt, code) and not any(
            is_broad(h.errors) for h in attempt.handlers
        ):
            yield Fault(attempt.handlers[0], "errors that point to bugs are caught and ignored")
    for call in code.calls_to(behaviour.error_suppressors):
        if call.arguments and is_broad(call.arguments):
            yield Fault(call, "every error is suppressed")
    for call, _ in code.method_calls(behaviour.error_callbacks):
        match call.arguments:
            case [m.Function() as callback]:
                yield from _ignored(callback, callback.body, code)


def _silences_a_list(attempt: m.Try, code: Code) -> bool:
    """Naming many errors is catching them all by another route."""
    silent = (
        h
        for h in attempt.handlers
        if all(is_filler(s, code) and not code.is_log(s) for s in h.body)
    )
    return sum(len(handler.errors) for handler in silent) > _MOST_EXPECTED


def _ignored(place: m.Node, body: list[m.Node], code: Code) -> Iterator[Fault]:
    steps = [each.value if isinstance(each, m.Return) else each for each in body]
    acts = [step for step in steps if step and _acts(step, code)]
    gives_verdict = any(isinstance(s, m.Literal) and s.value is not None for s in steps)
    if gives_verdict and not acts:
        yield Fault(place, "every error becomes the same fixed result", "low")
    elif not acts:
        yield Fault(place, "every error is caught and ignored")
    elif not gives_verdict and all(map(code.is_log, acts)):
        yield Fault(place, "every error is logged and then ignored", "low")


def _acts(step: m.Node, code: Code) -> bool:
    if isinstance(step, (m.Placeholder, m.Jump, m.Literal)):
        return False
    return isinstance(step.parent, m.Return) or code.is_log(step) or not is_filler(step, code)
