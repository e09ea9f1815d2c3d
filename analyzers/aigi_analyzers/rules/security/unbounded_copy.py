"""Text of any length is written to a buffer of fixed size."""

import re
from collections.abc import Iterator
from math import inf
from typing import TypeGuard

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import (
    capacity_of,
    counts_of,
    fills_of,
    is_compared,
    is_fill,
    is_measured,
    is_outside,
    length_of,
    number_in,
    size_of,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written

_WORD = regex(r"%(\d{0,9})[s[].*", re.DOTALL)
_MOST_PARTS = 40


@rule(
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Pass the buffer's size: `fgets`, `snprintf`, or a width as in `%31s`.",
    cwe=120,
)
def unbounded_copy(code: Code) -> Iterator[Fault]:
    """Text of any length is written to a buffer of fixed size.

    Whoever supplies a longer text overwrites what lies behind the buffer, and can take over the
    process. A copy is clear where the text is known to fit, or its length is measured first. It
    costs less where the text is not known to come from outside.

    Bad (a.c):
        #include <stdio.h>
        void greet(void) {
            char name[32];
            if (scanf("%s", name) == 1) puts(name);
        }
    Good (a.c):
        #include <stdio.h>
        void greet(void) {
            char name[32];
            if (scanf("%31s", name) == 1) puts(name);
        }
    """
    memory = code.knowledge.memory
    for call in code.calls_to(memory.line_reads):
        yield Fault(call, f"`{written(call)}` reads a line of any length")
    for call in code.calls_to(memory.copies):
        for fill in fills_of(call):
            yield from _unbounded(call, fill, code)
    for calls in memory.lengths.values():
        yield from filter(None, (_miscounted(each, code) for each in code.calls_to(calls)))
    for assign in code.module.every(m.Assign) if memory.entry else ():
        yield from filter(None, [_scanned(assign, code)])


def _miscounted(call: m.Call, code: Code) -> Fault | None:
    """The count is the text's own length or is read from outside, and is never checked."""
    for fill, count in zip(fills_of(call), counts_of(call, code), strict=False):
        buffer, room = fill.targets[0], capacity_of(fill.targets[0], code)
        term = code.names.value(count.operands[0] if _is_padded(count) else count)
        if not room or is_compared(count, code) or is_compared(term, code):
            return None
        message = f"`{written(call)}` may write past the end of `{written(buffer)}`"
        if _is_whole_length(term, code):
            return next(_unbounded(call, fill, code, is_counted=True), None)
        holds_bytes = code.names.type_of(buffer) == "chars"
        if is_outside(term, code) or (holds_bytes and _most_read_by(term, code) > room):
            return Fault(call, f"{message}: outside input sets the count")
    return None


def _most_read_by(count: m.Node, code: Code) -> int:
    """For the number that a read gives: what it was allowed, or else its buffer's size."""
    if isinstance(count, m.Call):
        for fill, limit in zip(fills_of(count), counts_of(count, code), strict=False):
            return number_in(limit, code) or capacity_of(fill.targets[0], code) or 0
    return 0


def _is_whole_length(count: m.Node, code: Code) -> bool:
    """A measure with a second argument stops at that."""
    match count:
        case m.Call(_, [_]):
            return code.called(count) in code.knowledge.memory.measures
    return False


def _is_padded(count: m.Node) -> TypeGuard[m.Operator]:
    return isinstance(count, m.Operator) and count.operator == "+"


def _scanned(assign: m.Assign, code: Code) -> Fault | None:
    match assign:
        case m.Assign([buffer], m.Call(m.Member(_, "extract"), [])) if not is_fill(assign):
            message = f"a word of any length is read into `{written(buffer)}`"
            return Fault(assign, message, "medium", "medium") if capacity_of(buffer, code) else None
        case m.Assign([buffer], m.Call(m.Member(source, "extract"), [m.Literal(str(slot))])):
            word = _WORD.fullmatch(slot)
            longest = word and (int(word[1]) if word[1] else length_of(source, code).most)
            return _word_read(assign, buffer, source, longest, code) if longest else None
    return None


def _word_read(
    assign: m.Assign, buffer: m.Node, source: m.Node, longest: float, code: Code
) -> Fault | None:
    if longest < (capacity_of(buffer, code) or inf):
        return None
    what = "a word of any length" if longest == inf else f"up to {longest + 1:.0f} bytes"
    is_open = longest == inf and code.names.type_of(source) in (None, "FILE")
    return Fault(
        assign, f"{what} may be read into `{written(buffer)}`", None if is_open else "medium"
    )


def _unbounded(
    call: m.Call, fill: m.Assign, code: Code, *, is_counted: bool = False
) -> Iterator[Fault]:
    buffer, loose = fill.targets[0], _loose_parts(fill, code)
    if not loose or (not is_counted and is_measured(call, loose, code)):
        return
    message = f"`{written(call)}` may write past the end of `{written(buffer)}`"
    if any(is_outside(each, code) for each in loose):
        yield Fault(call, f"{message}, with outside input")
    elif capacity_of(buffer, code):
        yield Fault(call, message, "medium", "medium")
    elif not size_of(buffer, code):
        # A size that is worked out at run time is taken to be worked out for this text.
        yield Fault(call, message, "medium", "low")


def _loose_parts(fill: m.Assign, code: Code) -> list[m.Node]:
    """Those that may not fit. Text that surely does not fit is another rule's."""
    text, room = fill.value or fill, capacity_of(fill.targets[0], code) or inf
    parts = text.parts[:_MOST_PARTS] if isinstance(text, m.Template) else [text]
    is_too_long = length_of(text, code).least >= room
    return [] if is_too_long else [each for each in parts if length_of(each, code).most >= room]
