"""What is held too long, waited for too long, or asked for too often."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.loops import items_of, loops_around, varies_in
from aigi_analyzers.rules.rule import Fault, always, rule


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Open it in a `with` block, or close it in `finally`.",
)
def unclosed_resource(code: Code) -> Iterator[Fault]:
    """A file, socket or connection is opened and never closed.

    A long-running program runs out of them, and written data may never reach the disk.

    Bad (a.py):
        def read(path):
            return open(path).read()
    Good (a.py):
        def read(path):
            with open(path) as file:
                return file.read()
    Bad (a.js):
        export async function count(pool) {
          const link = await pool.getConnection();
          return link.query("SELECT 1");
        }
    Good (a.js):
        export async function count(pool) {
          const link = await pool.getConnection();
          try { return await link.query("SELECT 1"); } finally { link.release(); }
        }
    """
    costs = code.knowledge.costs
    for call in code.calls_to(costs.handles):
        holder = call.parent.parent if isinstance(call.parent, m.Await) else call.parent
        match holder:
            case m.Assign([m.Name() as name]) if not isinstance(holder.parent, m.Scoped):
                uses: list[m.Node] = list(code.uses(name))
            case m.Member() | m.Call() | m.Loop():
                uses = [call]
            case _:
                continue
        if all(_only_reads(use, code) for use in uses):
            yield Fault(call, f"what `{written(call)}` opens is never closed")


def _only_reads(use: m.Node, code: Code) -> bool:
    """False where the handle is closed, or goes to an owner that may close it."""
    match use.parent:
        case m.Member(_, name):
            return name not in code.knowledge.costs.releases
        case m.Call() as call:
            return code.called(call) in code.knowledge.costs.borrowers
    return isinstance(use.parent, m.Loop)


@rule(
    "performance",
    "resource_usage",
    "low",
    fix="Give the request a timeout.",
    codes="B113",
    acquits=always,
)
def no_timeout(code: Code) -> Iterator[Fault]:
    """A request may wait for ever.

    These clients have no timeout unless given one, so a silent server hangs the program.

    Bad (a.py):
        import requests
        def get(url):
            return requests.get(url)
    Good (a.py):
        import requests
        def get(url):
            return requests.get(url, timeout=10)
    Bad (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url);
    Good (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url, { timeout: 10000 });
    """
    for call in code.calls_to(code.knowledge.costs.needs_timeout):
        passes_options = any(getattr(each, "operator", "") == "spread" for each in call.arguments)
        if not passes_options and not (code.option(call, "timeout") or code.option(call, "signal")):
            yield Fault(call, f"`{written(call)}` has no timeout")


@rule(
    "performance",
    "scalability",
    "medium",
    fix="Ask for all the items at once, or run a bounded number of requests together.",
)
def round_trip_per_item(code: Code) -> Iterator[Fault]:
    """A loop waits for one query or request per item.

    The time goes on waiting, and grows with the data. Requests are charged less than queries,
    since not every service takes a batch.

    Bad (a.py):
        def names(cursor, ids):
            return [cursor.execute("SELECT name FROM users WHERE id = ?", (i,)) for i in ids]
    Good (a.py):
        def names(cursor, ids):
            return cursor.execute("SELECT name FROM users WHERE id = ANY(%s)", (ids,))
    Bad (a.js):
        export async function attach(orders, User) {
          for (const order of orders) order.user = await User.findById(order.userId);
        }
    Good (a.js):
        export const users = (orders, User) => User.find({ _id: orders.map((o) => o.userId) });
    """
    costs = code.knowledge.costs
    requests = code.calls_to(costs.requests)
    for call in (*code.calls_to(costs.queries), *requests):
        loop = next(loops_around(call, code), None)
        # A `while` is paging or retrying, and a callback's requests run together.
        if not isinstance(loop, m.Loop) or not items_of(loop, code):
            continue
        if any(varies_in(each, loop, code) for each in (*call.arguments, *call.keywords)):
            message = f"`{written(call)}` makes a round trip for each item"
            if call in requests:
                yield Fault(call, message, "low")
            elif _asks_a_database(call, code):
                yield Fault(call, message)


def _asks_a_database(call: m.Call, code: Code) -> bool:
    """Many things have an `execute` or a `query`: those count only when given SQL."""
    if not code.called(call).endswith((".execute", ".query")):
        return True
    first = code.module.subtree(code.names.value(call.arguments[0])) if call.arguments else []
    words = (code.names.text(part) or "" for part in first[:2])
    return any(
        text.lstrip()[:6].lower() in ("select", "insert", "update", "delete") for text in words
    )


@rule(
    "performance",
    "scalability",
    "medium",
    fix="Use the asynchronous form of the call, or run it in a thread.",
)
def blocking_in_async(code: Code) -> Iterator[Fault]:
    """An asynchronous function makes a call that blocks.

    Every other task stands still until it returns.

    Bad (a.py):
        import time
        async def pause(seconds):
            time.sleep(seconds)
    Good (a.py):
        import asyncio
        async def pause(seconds):
            await asyncio.sleep(seconds)
    Bad (a.js):
        import fs from "node:fs";
        export const read = async (path) => fs.readFileSync(path);
    Good (a.js):
        import fs from "node:fs";
        export const read = async (path) => fs.promises.readFile(path);
    """
    for call in code.calls_to(code.knowledge.costs.blocking):
        is_deferred = any(isinstance(each, m.Lambda) for each in call.ancestors())
        if call.unit.is_async and not is_deferred:
            yield Fault(call, f"`{written(call)}` blocks the event loop in `{call.unit.name}`")
