"""Every error is caught, and nothing is done about it."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, always, charged_if, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import is_filler
from aigi_analyzers.semantic.substance import is_foregone
from aigi_analyzers.semantic.types import container_of
from aigi_analyzers.semantic.workload import is_in_view

_MOST_EXPECTED = 3
_STORES = regex(
    r"_*(?:(?i:save|insert|upsert|commit|persist|upload|charge|refund|transfer|write_?(?:all)?"
    r"(?:file|text|bytes))(?![a-z])|(?i:put|post|patch|create|update|write|dump|execute)(?:Async)?$"
    r"|(?i:update_?(?:one|many)|execute_?(?:many|update|nonquery)))"
)
_UNFINISHED = regex(r"(?i)\b(?:todo|fixme|here)\b")
_IN_MEMORY = regex(r"(?i)queue|cache|redis|^pipe$|clipboard|log|stderr|stdout")
_TIDIES = regex(
    r"_*(?i:close|dispose|release|destroy|disconnect|cancel|abort|stop|kill|terminate|shutdown|quit"
    r"|rollback|unlink|remove|rm|rmtree|rmdir|delete|clear|clean|cleanup|unsubscribe|revoke)(?![a-z])"
)


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Catch only the error that you expect, and handle it or let it rise.",
    presumes="the failure matters",
    codes="B110 B112",
    acquits=always,
    remedy="removal",
)
def swallowed_error(code: Code) -> Iterator[Fault]:
    """Every error is caught, and nothing is done about it.

    The program goes on as though the work had succeeded. It is charged where the guarded code
    saves something or is a function's whole task, and where a bare `except` stops Ctrl-C too.
    Logging the error is charged less. A fallback, a probe or a clean-up is only shown.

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

    for attempt in code.module.every(m.Try):
        broad = [each for each in attempt.handlers if is_broad(each.errors)]
        for handler in broad:
            yield from _ignored(handler, handler.body, attempt.body, code)
        if not broad and _silences_a_list(attempt, code):
            message = "errors that point to bugs are caught and ignored"
            yield Fault(
                attempt.handlers[0], message, None, charged_if(_is_lost(attempt.body, code))
            )
    for call in code.calls_to(behaviour.error_suppressors):
        if call.arguments and is_broad(call.arguments):
            work = call.parent.body if isinstance(call.parent, m.Scoped) else []
            confidence = charged_if(_is_lost(work, code))
            is_evident = _hides_write(call, work, code)
            yield Fault(call, "every error is suppressed", None, confidence, is_evident=is_evident)
    for call, method in code.method_calls(behaviour.error_callbacks):
        match call.arguments:
            case [m.Function() as callback]:
                yield from _ignored(callback, callback.body, [method.owner], code)


def _silences_a_list(attempt: m.Try, code: Code) -> bool:
    """Naming many errors is catching them all by another route."""
    silent = (
        h
        for h in attempt.handlers
        if all(is_filler(s, code) and not code.is_log(s) for s in h.body)
    )
    return sum(len(handler.errors) for handler in silent) > _MOST_EXPECTED


def _ignored(place: m.Node, body: list[m.Node], work: list[m.Node], code: Code) -> Iterator[Fault]:
    steps = [each.value if isinstance(each, m.Return) else each for each in body]
    acts = [step for step in steps if step and _acts(step, code)]
    gives_verdict = any(isinstance(s, m.Literal) and s.value is not None for s in steps)
    if gives_verdict and not acts:
        confidence = charged_if(_stops_interrupts(place, code))
        yield Fault(place, "every error becomes the same fixed result", "low", confidence)
    elif not acts:
        is_fallback = code.flow.leaves(body)
        is_lost = _stores(work, code) if is_fallback else _is_lost(work, code)
        is_lost |= _stops_interrupts(place, code) and not _only_tidies(work, code)
        message, is_evident = "every error is caught and ignored", _hides_write(place, work, code)
        yield Fault(place, message, None, charged_if(is_lost), is_evident=is_evident)
    elif not gives_verdict and all(map(code.is_log, acts)):
        confidence = charged_if(_is_whole_task(work, code) and _stores(work, code))
        yield Fault(place, "every error is logged and then ignored", "low", confidence)


def _hides_write(place: m.Node, work: list[m.Node], code: Code) -> bool:
    """A save may fail, and no comment says that this is meant."""
    comments = code.fact(_explanations)
    is_explained = any(line in comments for line in range(place.line, place.end_line + 2))
    return not (is_explained or _is_retried(place)) and _saves(work, code)


def _is_retried(place: m.Node) -> bool:
    """A timer will try again."""
    return any(last_name(each.callee) == "setInterval" for each in place.enclosing(m.Call))


def _explanations(code: Code) -> set[int]:
    return {each.line for each in code.module.comments if not _UNFINISHED.search(each.text)}


def _is_lost(work: list[m.Node], code: Code) -> bool:
    """Whether somebody goes on in the belief that the work was done."""
    # What would have returned is a first attempt, and the next one follows.
    guard = work[0].parent if work else None
    if guard and code.flow.leaves(work) and code.flow.following(guard):
        return False
    return _stores(work, code) or (_is_whole_task(work, code) and not _only_tidies(work, code))


def _is_whole_task(work: list[m.Node], code: Code) -> bool:
    """It is all that a named function does, so the caller learns of no failure at all."""
    guard = work[0].parent if work else None
    # A component's handlers answer to the screen, and not to a caller.
    if not isinstance(guard, (m.Try, m.Scoped)) or is_in_view(guard, code):
        return False
    unit = guard.unit
    is_named = unit.kind != "value" or isinstance(unit.parent, m.Assign)
    others = (each for each in unit.body if each is not guard)
    return is_named and guard.parent is unit and all(_is_preamble(each, code) for each in others)


def _is_preamble(statement: m.Node, code: Code) -> bool:
    match statement:
        case m.If([m.Branch(test, body)], None):
            return is_foregone(test) or (len(body) == 1 and code.flow.leaves(body))
    return isinstance(statement, (m.Import, m.Function, m.Assert)) or is_filler(statement, code)


def _stores(work: list[m.Node], code: Code) -> bool:
    """It saves something outside the program, or adds to a total."""
    for node in code.module.subtrees(work):
        match node:
            case m.Assign([m.Name()], m.Call(), "+"):
                return True
    return _saves(work, code)


def _saves(work: list[m.Node], code: Code) -> bool:
    for node in code.module.subtrees(work):
        match node:
            case m.Call(m.Member(owner, name)) if _STORES.match(name):
                if not container_of(owner, code) and not _IN_MEMORY.search(last_name(owner)):
                    return True
            case m.Call(m.Name(name)) if _STORES.match(name):
                return True
    return False


def _only_tidies(work: list[m.Node], code: Code) -> bool:
    calls = (e for e in code.module.subtrees(work) if isinstance(e, m.Call))
    acts = [last_name(each.callee) for each in calls if code.flow.is_statement(each.with_await)]
    return bool(acts) and all(map(_TIDIES.match, acts))


def _stops_interrupts(place: m.Node, code: Code) -> bool:
    """A handler that names nothing takes the user's wish to stop for one more error."""
    is_bare = isinstance(place, m.Handler) and not place.errors
    return is_bare and code.knowledge.behaviour.interrupts_are_raised


def _acts(step: m.Node, code: Code) -> bool:
    if isinstance(step, (m.Placeholder, m.Jump, m.Literal)):
        return False
    return isinstance(step.parent, m.Return) or code.is_log(step) or not is_filler(step, code)
