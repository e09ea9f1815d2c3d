"""Web handlers, which a test reaches by their path rather than their name."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.library.callbacks import hand_over
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    Bound,
    Foreign,
    Unknown,
    Value,
)


def of_routes(run: Run, idiom: str, callee: Foreign, made: Foreign) -> Value:
    if idiom != "route" or (path := path_in(made.arguments)) is None:
        return ABSENT
    if handlers := [each for each in made.arguments if isinstance(each, (Closure, Bound))]:
        register(run, made, handlers)
    elif run.visit is None and not run.files.suites:
        _request(run, callee.name.rpartition(".")[2], path)
    return made


def path_in(given: Sequence[Value]) -> tuple[str, ...] | None:
    first = [*given, None][0]
    text = first.outline.replace("?", "*") if isinstance(first, Unknown) else first
    if not (isinstance(text, str) and text.startswith("/")):
        return None
    return tuple(step for step in text.partition("?")[0].split("/") if step)


def register(run: Run, route: Foreign, handlers: Sequence[Value]) -> None:
    verb = route.last_name
    listed = items_of(run, route.keywords.get("methods", "")).items
    verbs = [each.lower() for each in listed if isinstance(each, str)]
    for each in verbs or ["get" if verb == "route" else verb]:
        run.put(run.files.routes, (each, path_in(route.arguments)), tuple(handlers))


def _request(run: Run, verb: str, path: tuple[str, ...]) -> None:
    """A router may be mounted under a prefix, so a route need only match the path's end."""
    run.spent += len(run.files.routes)
    fits = [
        ((sum(step in path for step in steps), len(steps)), handlers)
        for (accepted, steps), handlers in run.files.routes.items()
        if accepted in (verb, "all") and isinstance(handlers, tuple) and _ends_with(path, steps)
    ]
    if fits:
        hand_over(run, max(fits, key=lambda each: each[0])[1], 1.0)


def _ends_with(path: tuple[str, ...], steps: tuple[str, ...]) -> bool:
    pairs = zip(reversed(steps), reversed(path), strict=False)
    return len(steps) <= len(path) and all(a == b or a[0] in ":<{" for a, b in pairs)
