"""Calls that wait on something outside the process."""

from typing import Literal

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.loops import data_loop, items_of, varies_in
from aigi_analyzers.semantic.memo import once_per_node

Trip = Literal["query", "request"]
_VERBS = ("select", "insert", "update", "delete")
_NARROWING = (" where ", " limit ", " top ", " fetch ", "count(", "sum(", "max(", "avg(", "min(")


def round_trips(code: Code) -> dict[m.Call, Trip]:
    costs = code.knowledge.costs
    found: dict[m.Call, Trip] = dict.fromkeys(code.calls_to(costs.requests), "request")
    for call in code.calls_to(costs.queries):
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
        nodes = (node for each in given for node in code.module.subtree(each))
        return any(_is_item(part, loop, code) for node in nodes for part in _and_value(node, code))
    return True


def _is_item(node: m.Node, loop: m.Loop, code: Code) -> bool:
    key = node.key if isinstance(node, m.Index) else None
    return isinstance(key, m.Name) and varies_in(key, loop, code)


def _and_value(node: m.Node, code: Code) -> list[m.Node]:
    return code.module.subtree(code.names.value(node))[:20] if isinstance(node, m.Name) else [node]


@once_per_node
def is_paced(loop: m.Node, code: Code) -> bool:
    """A loop that sleeps between items keeps to a rate limit; one that returns tries each."""
    return any(
        (isinstance(each, m.Call) and code.called(each) in code.knowledge.costs.sleeps)
        or (isinstance(each, m.Return) and isinstance(each.parent, m.Try))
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
