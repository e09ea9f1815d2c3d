"""Failures that go unnoticed."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.endings import use_of
from aigi_analyzers.facts.guards import is_filler
from aigi_analyzers.rules.rule import Fault, always, rule

_EDGES = "edge_case_handling"
_MOST_EXPECTED = 3


@rule(
    "correctness",
    _EDGES,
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


@rule("correctness", _EDGES, "low", fix="Check the status before reading the body.")
def unchecked_response(code: Code) -> Iterator[Fault]:
    """A response's body is read without a look at its status.

    These clients do not raise on a 404 or a 500, so an error page is taken for data.

    Bad (a.js):
        export async function load(url) {
          const response = await fetch(url);
          return response.json();
        }
    Good (a.js):
        export async function load(url) {
          const response = await fetch(url);
          if (!response.ok) throw new Error(response.statusText);
          return response.json();
        }
    """
    behaviour = code.knowledge.behaviour
    for call in code.calls_to(behaviour.unchecked_responses):
        read = _members_read(call, code)
        is_checked = None in read or read & behaviour.response_checks
        if read & behaviour.response_bodies and not is_checked:
            yield Fault(call, f"the status of `{written(call)}` is never checked")


def _members_read(call: m.Call, code: Code) -> set[str | None]:
    """Of a call's result, other than to release it. None where the result is used whole."""
    users = [call.parent.parent if isinstance(call.parent, m.Await) else call.parent]
    if name := code.names.holder_of(call):
        users = [use.parent for use in code.uses(name)]
    releases = code.knowledge.costs.releases
    readers = (each for each in users if each and getattr(each.parent, "name", "") not in releases)
    return {each.name if isinstance(each, m.Member) else None for each in readers}


@rule("correctness", "logic_consistency", "medium", fix="Await the call.")
def missing_await(code: Code) -> Iterator[Fault]:
    """An asynchronous function's result is used without waiting for it.

    The promise stands where the value was meant. In Python the function does not even start.

    Bad (a.py):
        async def save(store):
            await store.flush()
        async def close(store):
            save(store)
    Good (a.py):
        async def save(store):
            await store.flush()
        async def close(store):
            await save(store)
    Bad (a.js):
        const isValid = async (user) => await user.check();
        export const gate = async (user) => (isValid(user) ? "in" : "out");
    Good (a.js):
        const isValid = async (user) => await user.check();
        export const gate = async (user) => ((await isValid(user)) ? "in" : "out");
    """
    behaviour = code.knowledge.behaviour
    # Calls of the program's own functions are judged once its sources are linked.
    for call in code.calls_to(behaviour.tasks):
        use = use_of(call, code)
        if use == "read" and not _follows_unawaited(call, code):
            message = f"the result of `{written(call)}` is used without being awaited"
            yield Fault(call, message, "high", will_fail=True)
        elif use == "dropped" and behaviour.lazy_tasks:
            yield Fault(call, f"`{written(call)}` is never awaited, so never runs")
    for call, method in code.method_calls(behaviour.impatient):
        match call.arguments:
            case [m.Function(is_async=True)]:
                message = f"`{method.name}` does not wait for its callback"
                yield Fault(call, message, confidence="medium")


def _follows_unawaited(call: m.Call, code: Code) -> bool:
    """`fetch(url).json().id` is one fault, not two."""
    owner = code.names.value(call.callee.owner) if isinstance(call.callee, m.Member) else None
    return isinstance(owner, m.Call) and use_of(owner, code) == "read"
