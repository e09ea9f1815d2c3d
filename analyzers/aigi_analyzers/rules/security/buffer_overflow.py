"""More is written to a buffer than it holds, or an array is indexed at its size."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import (
    capacity_of,
    counts_of,
    fills_of,
    is_at_size,
    length_of,
    number_in,
    size_of,
)
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.shapes import same_code


@rule(
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Make the buffer larger, with room for the final zero, or write less.",
    cwe=787,
)
def buffer_overflow(code: Code) -> Iterator[Fault]:
    """More is written to a buffer than it holds, or an array is indexed at its size.

    The sizes are in the source, and do not fit. What lies behind the buffer is overwritten.

    Bad (a.c):
        #include <stdlib.h>
        #include <string.h>
        char *copy(const char *text) {
            char *kept = malloc(strlen(text));
            return kept ? strcpy(kept, text) : NULL;
        }
    Good (a.c):
        #include <stdlib.h>
        #include <string.h>
        char *copy(const char *text) {
            char *kept = malloc(strlen(text) + 1);
            return kept ? strcpy(kept, text) : NULL;
        }
    """
    yield from (Fault(call, why) for call, why in _overruns(code) if why)
    for read in code.module.every(m.Index) if code.knowledge.memory.entry else ():
        if is_at_size(read, code):
            yield Fault(read, f"`{written(read.owner)}` is indexed at its size, one past its end")


def _overruns(code: Code) -> Iterator[tuple[m.Call, str | None]]:
    memory = code.knowledge.memory
    for call in code.calls_to(memory.copies):
        yield from ((call, _too_long(e.targets[0], e.value or e, code)) for e in fills_of(call))
    for call in (each for calls in memory.lengths.values() for each in code.calls_to(calls)):
        yield from ((call, _too_many(call, count, code)) for count in counts_of(call, code))


def _too_long(buffer: m.Node, text: m.Node, code: Code) -> str | None:
    capacity, least, size = (
        capacity_of(buffer, code),
        length_of(text, code).least,
        size_of(buffer, code),
    )
    if capacity and least >= capacity:
        return f"{least + 1:.0f} bytes are written to `{written(buffer)}`, which holds {capacity}"
    match size and code.names.value(size):
        case m.Call(_, [measured]) as call if code.called(call) in code.knowledge.memory.measures:
            if same_code(measured, text):
                return f"`{written(buffer)}` has no room for the zero that ends the text"
    return None


def _too_many(call: m.Call, asked: m.Node, code: Code) -> str | None:
    buffer = next((each.targets[0] for each in fills_of(call)), call.arguments[0])
    capacity, count = capacity_of(buffer, code), number_in(asked, code)
    if capacity and count and count > capacity and code.names.type_of(buffer) == "chars":
        return f"up to {count} bytes are written to `{written(buffer)}`, which holds {capacity}"
    return None
