"""Formats that the program does not control."""

from collections.abc import Iterator
from math import inf

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import capacity_of, fills_of, is_outside, length_of
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written


@rule(
    "security",
    "vulnerability_score input_validation",
    "high",
    fix='Keep the format fixed, and pass the text as a value: `printf("%s", text)`.',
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
        given = (call for call in code.calls_to(calls) if len(call.arguments) > position)
        yield from filter(None, (_fault_in(call, position, code) for call in given))


def _fault_in(call: m.Call, position: int, code: Code) -> Fault | None:
    text = call.arguments[position]
    message = f"`{written(text)}` is used as the format of `{written(call)}`"
    if is_outside(text, code):
        return Fault(call, f"outside input {message}")
    is_suspect = _has_no_values(call, position) and _is_variable_text(text, code)
    return Fault(call, message, "medium", "medium") if is_suspect else None


def _has_no_values(call: m.Call, position: int) -> bool:
    values = [each.value.children[1:] for each in fills_of(call) if each.value]
    return len(call.arguments) == position + 1 and not any(values)


def _is_variable_text(text: m.Node, code: Code) -> bool:
    """A name that the file does not declare may be a macro for a fixed text."""
    if code.names.is_free(text):
        return False
    is_translated = isinstance(text, m.Call) and any(type(e) is m.Literal for e in text.arguments)
    is_buffer = capacity_of(text, code) is not None and code.names.text(text) is None
    return not is_translated and (is_buffer or length_of(text, code).most == inf)
