"""A task is started at once for every row of a table, file of a folder or item of a request."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import items_of
from aigi_analyzers.semantic.waits import is_unbounded_query, round_trips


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
