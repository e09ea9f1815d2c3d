"""Calls that wait on something outside the process, and the handlers that must not wait."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.loops import data_loop, items_of, varies_in
from aigi_analyzers.semantic.workload import is_chore, is_in_view

Trip = Literal["query", "request"]
_VERBS = ("select", "insert", "update", "delete")
_PAGING = ("skip", "offset", "cursor", "page")
_WRITES = ("insert", "update", "delete", "create", "save", "post", "put")
_REQUESTS = ("request", "req")
_HTTP_METHODS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE"})
_SHORT_LOOP = 4
_NARROWING = (" where ", " limit ", " top ", " fetch ", "count(", "sum(", "max(", "avg(", "min(")


def round_trips(code: Code) -> dict[m.Call, Trip]:
    costs = code.knowledge.costs
    found: dict[m.Call, Trip] = dict.fromkeys(code.calls_to(costs.requests), "request")
    for call in code.calls_to(costs.queries):
        holder = call.parent.parent if isinstance(call.parent, m.Entry) else call.parent
        if code.is_call_to(holder, costs.subqueries):
            continue
        # Many things have an `execute` or a `query`: those count only when given SQL.
        if last_name(call.callee) not in ("execute", "query") or sql_of(call, code):
            found[call] = "query"
    return found


def sql_of(call: m.Call, code: Code) -> str:
    """The fixed text of the statement that a call is given, in lower case."""
    nodes = code.module.subtree(code.names.value(call.arguments[0])) if call.arguments else []
    texts = (each.value for each in nodes[:40] if isinstance(each, m.Literal))
    text = " ".join(" ".join(each for each in texts if isinstance(each, str)).lower().split())
    return text if text.startswith(_VERBS) else ""


def is_read(call: m.Call, code: Code) -> bool:
    """Whether a round trip only asks, so that its order among others does not matter."""
    if sql := sql_of(call, code):
        return sql.startswith("select") and "for update" not in sql
    method = code.option(call, "method")
    name = last_name(call.callee)
    if method is not None:
        return (code.names.text(method) or "").lower() == "get"
    is_plain = name in code.knowledge.costs.plain_reads and all(
        isinstance(code.names.value(each), m.Collection) for each in call.arguments[1:]
    )
    return is_plain or name.startswith(("get", "find", "count"))


def is_per_item(call: m.Call, code: Code) -> bool:
    """Whether a loop waits for this call once for each item of a collection."""
    loop = data_loop(call, code)
    # A `while` is paging or retrying, unless it indexes; a callback's requests run together.
    if not isinstance(loop, m.Loop) or is_paced(loop, code):
        return False
    given = [*call.arguments, *call.keywords, call.callee]
    if not any(varies_in(each, loop, code) for each in given):
        return False
    items = items_of(loop, code)
    if items is None or (isinstance(items, m.Call) and code.called(items) == "range"):
        nodes = code.module.subtrees(given)
        return any(_is_item(part, loop, code) for node in nodes for part in _and_value(node, code))
    return True


def can_be_batched(call: m.Call, code: Code) -> bool:
    """For a round trip per item: whether one trip could do for all, and somebody waits for it."""
    loop = data_loop(call, code)
    if not isinstance(loop, m.Loop) or is_chore(code) or _takes_part(loop, code):
        return False
    parts = code.module.subtrees((*call.arguments, *call.keywords))
    if any(isinstance(each, m.Entry) and last_name(each.key) in _PAGING for each in parts):
        return False
    sql = sql_of(call, code)
    if sql and not sql.startswith("insert") and " where " not in sql:
        return False  # Each round is about another table.
    if not _is_write(call, sql, code):
        return True
    # Each request is a message of its own. Among other steps, a write has its place in their order.
    is_request = code.fact(round_trips).get(call) == "request"
    is_message = is_request or is_in_view(call, code)
    return not is_message and code.flow.statements_within(loop) <= _SHORT_LOOP


def _is_write(call: m.Call, sql: str, code: Code) -> bool:
    if sql or code.option(call, "method"):
        return not is_read(call, code)
    is_named = last_name(call.callee).lower().startswith(_WRITES)
    if code.fact(round_trips).get(call) == "request":
        return is_named
    is_dropped = code.flow.is_statement(call.with_await)
    return is_dropped or is_named


@once_per_node
def _takes_part(loop: m.Loop, code: Code) -> bool:
    """It stops at the first item that will do, or each of its items is a batch already."""
    stops = any(each.kind == "break" for each in code.flow.jumps_from(loop))
    return stops or last_name(loop.target or loop).lower().endswith(("batch", "chunk", "page"))


def _is_item(node: m.Node, loop: m.Loop, code: Code) -> bool:
    key = node.key if isinstance(node, m.Index) else None
    return isinstance(key, m.Name) and varies_in(key, loop, code)


def _and_value(node: m.Node, code: Code) -> list[m.Node]:
    return code.module.subtree(code.names.value(node))[:20] if isinstance(node, m.Name) else [node]


@once_per_node
def is_paced(loop: m.Node, code: Code) -> bool:
    """A loop that sleeps between items keeps to a rate limit; one that returns tries each."""
    return any(
        (type(each) is m.Call and code.called(each) in code.knowledge.costs.sleeps)
        or (type(each) is m.Return and type(each.parent) is m.Try)
        for each in code.module.subtree(loop)
    )


def is_unbounded_query(call: m.Node, code: Code) -> bool:
    """Whether a call fetches a whole table."""
    if not isinstance(call, m.Call):
        return False
    if sql := sql_of(call, code):
        is_whole = isinstance(code.names.value(call.arguments[0]), m.Literal)
        is_select = is_whole and sql.startswith("select") and " from " in sql
        return is_select and call in code.fact(round_trips) and not any(map(sql.count, _NARROWING))
    if code.called(call) not in code.knowledge.costs.whole_tables or call.keywords:
        return False
    is_open = all(isinstance(each, m.Collection) and not each.items for each in call.arguments)
    return is_open and not _is_narrowed(call, code)


def _is_narrowed(query: m.Node, code: Code) -> bool:
    """A lazy query may be cut down after it is made."""
    costs, holder = code.knowledge.costs, query.parent
    while isinstance(holder, m.Member) and holder.name in costs.query_steps:
        holder = holder.parent.parent if holder.parent else None
    if isinstance(holder, m.Member):
        return holder.name not in costs.query_runners
    if isinstance(holder, m.Assign) and isinstance(name := holder.targets[0], m.Name):
        return len(code.names.bindings(name)) > 1 or any(
            isinstance(use.parent, m.Index)
            or (isinstance(use.parent, m.Member) and use.parent.name in ("filter", "limit"))
            or (isinstance(use.parent, m.Call) and "pagina" in code.called(use.parent).lower())
            for use in code.uses(name)
        )
    return isinstance(holder, m.Index)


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


def request_handlers(code: Code) -> set[m.Function]:
    """The functions that a web framework calls for each request."""
    routes, found = code.knowledge.costs.routes, set()
    for call in code.calls_to(routes):
        path = code.names.text(call.arguments[0]) if call.arguments else None
        has_path = (path or "").startswith(("/", "*"))
        is_route = has_path or code.knowledge.security.routing.decorators_are_marks
        if is_route and isinstance(call.parent, m.Function) and call in call.parent.decorators:
            found.add(call.parent)
        if not has_path:
            continue
        given = map(code.names.value, call.arguments[1:])
        found.update(each for each in given if isinstance(each, m.Function))
    return found


def handler_around(node: m.Node, code: Code) -> m.Function | None:
    handlers = code.fact(request_handlers)
    return next((each for each in node.ancestors() if each in handlers), None) if handlers else None


def mount_around(node: m.Node, code: Code) -> m.Node | None:
    """Where the undoing of what a component sets up belongs: its effect, or its class."""
    costs = code.knowledge.costs
    for outer in node.ancestors():
        if not isinstance(outer, m.Function):
            continue
        if isinstance(outer.parent, m.Call) and code.called(outer.parent) in costs.effects:
            return outer
        if outer.name in costs.mounts and isinstance(outer.parent, m.Class):
            return outer.parent
    return None


def must_not_block(call: m.Call, code: Code) -> bool:
    is_routed = code.knowledge.costs.has_one_thread and handler_around(call, code) is not None
    return (call.unit.is_async or is_routed) and not call.is_within(m.Lambda)


def has_other_tasks(code: Code) -> bool:
    """Whether anything else can be waiting for the event loop while a call blocks it."""
    costs = code.knowledge.costs
    is_busy = code.calls_to(costs.gathers) or code.calls_to(costs.task_starters)
    return not is_chore(code) and bool(
        is_busy or code.fact(request_handlers) or not _runs_alone(code)
    )


def _runs_alone(code: Code) -> bool:
    """It is a program of its own, which starts one asynchronous function as it loads."""
    calls = (each for unit, calls in code.callers.items() if unit.is_async for each in calls)
    started = [each for each in calls if each.unit.parent is None]
    return len(started) == 1 and not code.calls_to(code.knowledge.testing.servers)


def may_block_long(call: m.Call, code: Code) -> bool:
    """A program's own files are small, and are mostly read as it starts."""
    costs, name = code.knowledge.costs, code.called(call)
    if name not in costs.file_reads and name not in costs.file_writes:
        return True
    is_given = any(map(code.names.is_parameter, call.arguments[:1]))
    return is_given or handler_around(call, code) is not None


def is_served(node: m.Node, code: Code) -> bool:
    """On a request's path: in a route, or in a function that takes or answers a request."""
    around = node.enclosing(m.Function)
    return handler_around(node, code) is not None or any(map(_takes_request, around))


def _takes_request(unit: m.Function) -> bool:
    names = {last_name(each.target) for each in unit.parameters}
    marks = {last_name(each.uncalled) for each in unit.decorators}
    return not (names.isdisjoint(_REQUESTS) and _HTTP_METHODS.isdisjoint({unit.name, *marks}))


def is_per_row(call: m.Call, code: Code) -> bool:
    """For a round trip per item: the items are a query's rows, children, or a request's list."""
    loop = data_loop(call, code)
    items = items_of(loop, code) if isinstance(loop, m.Loop) else None
    if items is None:
        return False
    parts = [each for node in code.module.subtree(items)[:20] for each in _and_value(node, code)]
    trips = code.fact(round_trips)
    outer = data_loop(loop, code) if loop else None
    are_children = isinstance(outer, m.Loop) and outer is not loop and varies_in(items, outer, code)
    if are_children or any(isinstance(e, m.Call) and trips.get(e) == "query" for e in parts):
        return is_served(call, code)
    return is_served(call, code) and any(map(code.names.is_parameter, parts))
