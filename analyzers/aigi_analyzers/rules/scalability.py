"""Waiting that grows with the data, or that holds up other work."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.handlers import handler_around, must_not_block, request_handlers
from aigi_analyzers.facts.loops import items_of
from aigi_analyzers.facts.series import awaits_in_series, is_awaited_read
from aigi_analyzers.facts.waits import is_per_item, is_unbounded_query, round_trips
from aigi_analyzers.rules.rule import Fault, rule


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
    for call, trip in code.fact(round_trips).items():
        if is_per_item(call, code):
            message = f"`{written(call)}` makes a round trip for each item"
            yield Fault(call, message, "low" if trip == "request" else None)


@rule(
    "performance",
    "scalability",
    "medium",
    fix="Use the asynchronous form of the call, or run it in a thread.",
)
def blocking_in_async(code: Code) -> Iterator[Fault]:
    """An asynchronous function, or a request handler on an event loop, makes a call that blocks.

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
        if must_not_block(call, code):
            yield Fault(call, f"`{written(call)}` blocks the event loop in `{call.unit.name}`")


@rule("performance", "scalability", "low", fix="Start both, then wait for both.")
def serial_awaits(code: Code) -> Iterator[Fault]:
    """Two reads that do not depend on each other are awaited one after the other.

    The caller waits for the sum of their times, and could wait for the longer alone.

    Bad (a.js):
        export async function load(id) {
          const user = await fetch(`/users/${id}`);
          const orders = await fetch(`/orders?user=${id}`);
          return [user, orders];
        }
    Good (a.js):
        export const load = (id) => Promise.all([fetch(`/users/${id}`), fetch(`/orders/${id}`)]);
    Bad (a.py):
        import httpx
        async def load(first, second):
            client = httpx.AsyncClient()
            user = await client.get(first)
            orders = await client.get(second)
            return user, orders
    Good (a.py):
        import httpx
        async def load(first):
            client = httpx.AsyncClient()
            user = await client.get(first)
            orders = await client.get(user.links["orders"]["url"])
            return user, orders
    """
    for unit in code.module.units:
        for first, second in awaits_in_series(unit, code):
            if is_awaited_read(first, code) and is_awaited_read(second, code):
                yield Fault(second, f"`{written(second)}` waits for a read that it does not need")


@rule(
    "performance",
    "scalability",
    "low",
    fix="Bound how many run at once: a semaphore, a pool or batches.",
)
def unbounded_fan_out(code: Code) -> Iterator[Fault]:
    """A task is started at once for every row of a table, file of a folder or item of a request.

    Nothing bounds their number, so a large input runs out of sockets or memory. Requests for
    the items of a parameter are shown and not charged.

    Bad (a.js):
        export async function notify(User, send) {
          const users = await User.find({});
          await Promise.all(users.map((user) => send(user)));
        }
    Good (a.js):
        export async function notify(User, send) {
          const users = await User.find({}).limit(50);
          await Promise.all(users.map((user) => send(user)));
        }
    Bad (a.py):
        import asyncio, os
        async def upload(folder, send):
            await asyncio.gather(*[send(name) for name in os.listdir(folder)])
    Good (a.py):
        import asyncio, os
        async def upload(folder, send):
            gate = asyncio.Semaphore(8)
            await asyncio.gather(*[send(name, gate) for name in os.listdir(folder)])
    """
    costs = code.knowledge.costs
    for call in () if code.calls_to(costs.limiters) else code.calls_to(costs.gathers):
        tasks = call.arguments[0] if call.arguments else call
        tasks = code.names.value(tasks.operands[0] if isinstance(tasks, m.Operator) else tasks)
        loop = tasks.items[0] if isinstance(tasks, m.Collection) and tasks.items else tasks
        items = items_of(loop, code) if isinstance(loop, (m.Loop, m.Call)) else None
        if items is None:
            continue
        origin = code.names.value(items)
        message = f"a task is started at once for every item of `{written(items)}`"
        if is_unbounded_query(origin, code) or code.names.qualified(origin) in costs.open_ended:
            yield Fault(call, message)
        elif any(map(loop.contains, code.fact(round_trips))) and code.names.is_parameter(origin):
            # The callers may well keep it short.
            yield Fault(call, message, confidence="low")


@rule("performance", "scalability", "low", fix="Take a page at a time: give the query a limit.")
def unbounded_result(code: Code) -> Iterator[Fault]:
    """A request handler loads a whole table.

    Each request takes time and memory in step with all the data that there is.

    Bad (a.py):
        from shop import app, Order
        @app.route("/orders")
        def orders():
            return [order.id for order in Order.query.all()]
    Good (a.py):
        from shop import app, Order
        @app.route("/orders")
        def orders():
            return [order.id for order in Order.query.limit(50).all()]
    Bad (a.js):
        import { app, Order } from "./shop.js";
        app.get("/orders", async (req, res) => res.json(await Order.find()));
    Good (a.js):
        import { app, Order } from "./shop.js";
        app.get("/orders", async (req, res) => res.json(await Order.find().limit(50)));
    """
    for call in code.module.every(m.Call) if code.fact(request_handlers) else ():
        if handler_around(call, code) and is_unbounded_query(call, code):
            yield Fault(call, f"`{written(call)}` loads a whole table for each request")
