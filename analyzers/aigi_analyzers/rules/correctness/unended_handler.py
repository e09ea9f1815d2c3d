"""An error reply does not end its handler."""

from collections.abc import Iterator
from itertools import islice

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.guards import provision_for
from aigi_analyzers.semantic.routes import packages_imported

_ERROR_STATUS = regex(
    r"(?i)(?:status)?_?(?:bad_?(?:request|gateway)|unauthorized|forbidden|not_?found|conflict"
    r"|method_?not_?allowed|unprocessable\w*|too_?many\w*|internal_?server\w*|service_?unav\w*)"
)
_ASKS_IF_SENT = frozenset("headersSent writableEnded finished sent Written IsAborted".split())
_FIRST_ERROR = 400
_MOST_FOLLOWED = 60


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Return after the reply, or return or raise the reply itself.",
)
def unended_handler(code: Code) -> Iterator[Fault]:
    """An error reply does not end its handler.

    The handler goes on with the request that it refused, and replies a second time. A reply or an
    error that is made, and neither returned nor raised, refuses nothing.

    Bad (a.js):
        export function add(req, res) {
          if (!req.body.text) res.status(400).json({ error: "no text" });
          res.status(201).json({ saved: true });
        }
    Good (a.js):
        export function add(req, res) {
          if (!req.body.text) return res.status(400).json({ error: "no text" });
          res.status(201).json({ saved: true });
        }
    """
    for call in _unsent(code):
        # `jsonify(...), 400`
        whole = call.parent if isinstance(call.parent, m.Collection) else call
        is_dropped = code.flow.is_statement(whole) and call.unit.parent is not None
        if is_dropped and not _is_tried(call, code):
            message = f"`{written(call)}` is neither returned nor raised, so it has no effect"
            yield Fault(call, message, will_fail=True)
    yield from code.fact(unended_branches).values()


def unended_branches(code: Code) -> dict[m.Node | None, Fault]:
    web = code.knowledge.web
    sent = (*(e for e, _ in code.method_calls(web.senders)), *code.calls_to(web.error_senders))
    calls = (each for each in sent if code.flow.is_statement(each) and each not in code.flow.dead)
    return {call.parent: fault for call in calls for fault in _going_on(call, code)}


def _unsent(code: Code) -> Iterator[m.Call]:
    yield from code.calls_to(code.knowledge.web.unsent_replies)
    if "hono" in code.fact(packages_imported):
        for call, method in code.method_calls(("json", "text")):
            if code.names.is_parameter(method.owner) and any(map(_is_error, call.arguments[1:2])):
                yield call


def _is_tried(call: m.Call, code: Code) -> bool:
    """To see whether it can be made at all."""
    is_alone = isinstance(call.parent, (m.Try, m.Scoped)) and call.parent.body == [call]
    return is_alone or provision_for(call, ("TypeError", "ValueError"), code) == "handled"


def _going_on(call: m.Call, code: Code) -> Iterator[Fault]:
    response = _refused_through(call, code)
    if response is None or not isinstance(call.parent, (m.Branch, m.If, m.Handler)):
        return
    later = list(islice(_run_after(call, code), _MOST_FOLLOWED))
    nodes = [e for each in later for e in _always_run(each) if isinstance(e, m.Call)]
    if second := next((each for each in nodes if _replies(each, response, code)), None):
        message = f"the handler goes on after this error, and replies again on line {second.line}"
        yield Fault(call, message, will_fail=code.knowledge.web.second_reply_fails)
    elif isinstance(call.parent, m.Branch) and not code.flow.following(call):
        for each in nodes:
            if written(each) == "next()" and not each.arguments:
                yield Fault(call, f"the refused request is passed on, on line {each.line}")
                return
            if isinstance(each.parent, m.Await):
                yield Fault(call, f"the refused request goes on to `{written(each)}`", "medium")
                return


def _refused_through(call: m.Call, code: Code) -> m.Name | None:
    """The response that a call sends an error to."""
    web = code.knowledge.web
    if code.called(call) in web.error_senders:
        response = next(iter(call.arguments), None)
    else:
        links, response = _chain(call)
        takers = web.status_setters | {"sendStatus"} if web.status_setters else web.senders
        statuses = (e for name, link in links if name in takers for e in link.arguments[:1])
        if not any(map(_is_error, statuses)):
            return None
    is_given = isinstance(response, m.Name) and code.names.is_parameter(response)
    return response if is_given and isinstance(response, m.Name) else None


def _chain(node: m.Node) -> tuple[list[tuple[str, m.Call]], m.Node]:
    links = []
    while isinstance(node, m.Call) and isinstance(node.callee, m.Member):
        links.append((node.callee.name, node))
        node = node.callee.owner
    return links, node


def _is_error(status: m.Node) -> bool:
    if isinstance(status, m.Literal):
        return isinstance(status.value, int) and status.value >= _FIRST_ERROR
    return _ERROR_STATUS.fullmatch(last_name(status)) is not None


def _replies(call: m.Call, response: m.Name, code: Code) -> bool:
    web, (links, start) = code.knowledge.web, _chain(call)
    if code.called(call) in web.writers:
        return any(written(each) == response.name for each in call.arguments[:1])
    if not links or written(start) != response.name:
        return False
    is_idle = len(links) == 1 and not call.arguments
    return not is_idle and links[0][0] in (*web.senders, "Write", "WriteHeader")


def _run_after(call: m.Call, code: Code) -> Iterator[m.Node]:
    """The statements past the error's branch, up to one that may know of the error."""
    statement: m.Node = call
    holder = call.parent
    told = _variables(holder, code) if isinstance(holder, m.Branch) else set()
    told |= {written(e) for e in code.module.subtree(holder or call) if e.is_target}
    while (holder := statement.parent) is not None:
        for each in code.flow.following(statement)[:_MOST_FOLLOWED]:
            if isinstance(each, m.If) and _may_know(each, told, code):
                return
            if statement is not call:
                yield each
            if not code.flow.falls_through(each):
                return
        if isinstance(holder, (m.Function, m.Case)):
            return
        statement = code.flow.statement_of(holder)


def _variables(branch: m.Branch, code: Code) -> set[str]:
    parts = (e for e in code.module.subtree(branch.test) if isinstance(e, (m.Name, m.Member)))
    return {written(each) for each in parts if not isinstance(each.parent, m.Member)}


def _may_know(choice: m.If, told: set[str], code: Code) -> bool:
    # Go's `err` holds another call's error by then.
    asked = {e for branch in choice.branches for e in _variables(branch, code)} - {"err"}
    return any(each in told or each.rpartition(".")[2] in _ASKS_IF_SENT for each in asked)


def _always_run(node: m.Node) -> Iterator[m.Node]:
    match node:
        case m.Try(parts) | m.Scoped(_, parts):
            pass
        case m.If([m.Branch(test), *_]) | m.Conditional(test) | m.Logical(_, [test, *_]):
            parts = [test]
        case m.Function() | m.Lambda() | m.Loop() | m.Switch():
            parts = []
        case _:
            parts = node.children
    yield node
    for each in parts:
        yield from _always_run(each)
