"""An asynchronous function, or a request handler on an event loop, makes a call that blocks."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.waits import has_other_tasks, is_served, may_block_long, must_not_block


@rule(
    "performance",
    "scalability",
    "medium",
    fix="Use the asynchronous form of the call, or run it in a thread.",
    presumes="the call is slow, and other tasks are waiting",
)
def blocking_in_async(code: Code) -> Iterator[Fault]:
    """An asynchronous function, or a request handler on an event loop, makes a call that blocks.

    Every other task stands still until it returns. It is only shown in a migration or a script,
    in a program that runs one task, and for a program's own file outside a handler. An
    application is charged only for a slow call that is made while a request is answered: another
    request, a child process, a sleep, a key derivation or a password check.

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
            message = f"`{written(call)}` blocks the event loop in `{call.unit.name}`"
            is_felt = code.fact(has_other_tasks) and may_block_long(call, code)
            is_slow = code.called(call) in code.knowledge.costs.stalling
            is_evident = is_slow and is_served(call, code)
            yield Fault(call, message, confidence=charged_if(is_felt), is_evident=is_evident)
