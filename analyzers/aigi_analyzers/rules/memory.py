"""Writes past the end of a buffer, and formats that the program does not control."""

import re
from collections.abc import Iterator
from math import inf

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.memory.buffers import (
    capacity_of,
    fills_of,
    is_fill,
    length_of,
    making_of,
    number_in,
    size_of,
)
from aigi_analyzers.facts.shapes import same_code
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "vulnerability_score input_validation"
_WORD = re.compile(r"%(\d{0,9})[s[].*", re.DOTALL)
_MOST_PARTS = 40


@rule(
    "security",
    _MEASURES,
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
    for assign in code.module.every(m.Assign) if memory.copies is not None else ():
        match assign:
            case m.Assign([buffer], m.Call(m.Member(source, "extract"), given)):
                yield from _scanned(assign, buffer, source, given, code)


def _scanned(
    assign: m.Assign, buffer: m.Node, source: m.Node, given: list[m.Node], code: Code
) -> Iterator[Fault]:
    capacity, name = capacity_of(buffer, code), written(buffer)
    if not given:
        if capacity and not is_fill(assign):
            yield Fault(assign, f"a word of any length is read into `{name}`", "medium", "medium")
    elif word := _WORD.fullmatch(last_name(given[0])):
        longest = int(word[1]) if word[1] else length_of(source, code).most
        if longest == inf or (capacity and longest >= capacity):
            what = "a word of any length" if longest == inf else f"up to {longest + 1:.0f} bytes"
            is_open = longest == inf and code.names.type_of(source) in (None, "FILE")
            yield Fault(assign, f"{what} may be read into `{name}`", None if is_open else "medium")


def _unbounded(call: m.Call, fill: m.Assign, code: Code) -> Iterator[Fault]:
    buffer, text = fill.targets[0], fill.value or fill
    parts = text.parts[:_MOST_PARTS] if isinstance(text, m.Template) else [text]
    capacity, length = capacity_of(buffer, code), length_of(text, code)
    loose = [each for each in parts if length_of(each, code).most >= (capacity or inf)]
    if not loose or (capacity and length.least >= capacity) or _is_measured(call, loose, code):
        return
    if making_of(buffer, code) and not capacity and _is_sized_for(buffer, loose, code):
        return
    message = f"`{written(call)}` may write past the end of `{written(buffer)}`"
    if any(_is_outside(each, code) for each in loose):
        yield Fault(call, f"{message}, with outside input")
    else:
        yield Fault(call, message, "medium", "medium" if capacity else "low")


def _is_measured(call: m.Call, loose: list[m.Node], code: Code) -> bool:
    """Each text's length is taken beforehand, and is not merely printed."""
    taken = [
        each for each in code.fact(_measurements).get(call.unit, []) if each.order < call.order
    ]
    texts = (part.callee.owner if _is_view(part) else part for part in loose)  # type: ignore[attr-defined]
    return all(any(same_code(text, each) for each in taken[-_MOST_PARTS:]) for text in texts)


def _is_view(node: m.Node) -> bool:
    return isinstance(node, m.Call) and isinstance(node.callee, m.Member) and not node.arguments


def _measurements(code: Code) -> dict[m.Function, list[m.Node]]:
    found: dict[m.Function, list[m.Node]] = {}
    calls = code.calls_to(code.knowledge.memory.measures)
    lengths = code.knowledge.costs.operations.lengths
    members = [each for each in code.module.every(m.Member) if each.name in lengths]
    for node in (*calls, *members):
        if not code.flow.is_statement(node) and not code.is_log(node.parent or node):
            found.setdefault(node.unit, []).extend(code.module.subtree(node)[1:_MOST_PARTS])
    return found


def _is_sized_for(buffer: m.Node, loose: list[m.Node], code: Code) -> bool:
    """A size that is worked out at run time is taken to be worked out for this text."""
    return not any(_is_outside(each, code) for each in loose) or size_of(buffer, code) is None


def _is_outside(text: m.Node, code: Code) -> bool:
    """The command line, the environment, or a buffer that input was read into."""
    value = code.names.value(text)
    if isinstance(value, m.Call):
        name, inputs = f"{code.called(value)}()", code.knowledge.security.inputs
        return any(name in each for each in (inputs.environment, inputs.keyboard, inputs.remote))
    if isinstance(value, m.Index) and isinstance(value.owner, m.Name):
        holders = [each.parent for each in code.names.bindings(value.owner)[:1]]
        is_given = any(isinstance(each, m.Parameter) for each in holders)
        return is_given and value.unit.name == code.knowledge.memory.entry
    return False


@rule(
    "security",
    _MEASURES,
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
    memory = code.knowledge.memory
    for call in code.calls_to(memory.copies):
        for fill in fills_of(call):
            if fill.value and (why := _too_long(fill.targets[0], fill.value, code)):
                yield Fault(call, why)
    for position, calls in memory.lengths.items():
        for call in code.calls_to(calls):
            if len(call.arguments) > position and (why := _too_many(call, position, code)):
                yield Fault(call, why)
    for read in code.module.every(m.Index) if memory.entry else ():
        if _is_at_size(read, code):
            yield Fault(read, f"`{written(read.owner)}` is indexed at its size, one past its end")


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


def _too_many(call: m.Call, position: int, code: Code) -> str | None:
    buffer = next((each.targets[0] for each in fills_of(call)), call.arguments[0])
    capacity, count = capacity_of(buffer, code), number_in(call.arguments[position], code)
    if capacity and count and count > capacity and code.names.type_of(buffer) == "chars":
        return f"up to {count} bytes are written to `{written(buffer)}`, which holds {capacity}"
    return None


def _is_at_size(read: m.Index, code: Code) -> bool:
    is_address = getattr(read.parent, "operator", "") == "address"
    if not isinstance(read.owner, m.Name) or isinstance(read.key, m.Opaque) or is_address:
        return False
    making, size = making_of(read.owner, code), size_of(read.owner, code)
    if not (making and making.constructs and size) or _may_grow(read.owner, code):
        return False
    size = size.items[0] if isinstance(size, m.Collection) else size
    return any(_reaches(top, size, code) for top in _highest(read, code))


def _may_grow(items: m.Name, code: Code) -> bool:
    uses = code.uses(items)
    is_fixed = code.names.type_of(items) in ("array", "chars")
    return not is_fixed and (
        len(uses) > _MOST_PARTS or any(isinstance(use.parent, (m.Member, m.Call)) for use in uses)
    )


def _highest(read: m.Index, code: Code) -> Iterator[m.Node]:
    """The index, and the last value that a loop gives it with no test in between."""
    yield read.key
    for test, _ in code.flow.conditions(read):
        match test.parent:
            case m.Loop(
                test=m.Compare(("<=",), [counter, top]), step=m.Assign(_, m.Literal(1), "+")
            ):
                if same_code(counter, read.key):
                    yield top
                    return
            case _:
                return


def _reaches(index: m.Node, size: m.Node, code: Code) -> bool:
    one, other = number_in(index, code), number_in(size, code)
    if one is not None and other is not None:
        return one >= other > 1
    if not (isinstance(size, m.Name) and same_code(index, size)):
        return False
    bindings = code.names.bindings(size)[:_MOST_PARTS]
    return bool(bindings) and all(each.order < size.order for each in bindings)


@rule(
    "security",
    _MEASURES,
    "high",
    fix='Keep the format fixed, and pass the text as a value: `printf("%s", text)`.',
    follows_data=True,
    cwe=134,
)
def format_injection(code: Code) -> Iterator[Fault]:
    """Text that the program does not control is used as a format.

    `%s` and `%n` in it read and write memory. It costs less where the text is not known to come
    from outside.

    Bad (a.c):
        #include <stdio.h>
        int main(int argc, char **argv) { return argc > 1 ? printf(argv[1]) : 0; }
    Good (a.c):
        #include <stdio.h>
        int main(int argc, char **argv) { return argc > 1 ? printf("%s", argv[1]) : 0; }
    """
    for position, calls in code.knowledge.memory.formats.items():
        for call in code.calls_to(calls):
            for text in call.arguments[position : position + 1]:
                message = f"`{written(text)}` is used as the format of `{written(call)}`"
                if _is_outside(text, code):
                    yield Fault(call, f"outside input {message}")
                elif _has_no_values(call, position) and _is_variable_text(text, code):
                    yield Fault(call, message, "medium", "medium")


def _has_no_values(call: m.Call, position: int) -> bool:
    values = [each.value.children[1:] for each in fills_of(call) if each.value]
    return len(call.arguments) == position + 1 and not any(values)


def _is_variable_text(text: m.Node, code: Code) -> bool:
    """A name that the file does not declare may be a macro for a fixed text."""
    if isinstance(text, m.Name) and not code.names.bindings(text):
        return False
    is_translated = isinstance(text, m.Call) and any(type(e) is m.Literal for e in text.arguments)
    is_buffer = capacity_of(text, code) is not None and code.names.text(text) is None
    return not is_translated and (is_buffer or length_of(text, code).most == inf)
