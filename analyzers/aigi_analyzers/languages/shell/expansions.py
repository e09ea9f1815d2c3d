"""Lower `$name`, `${...}` and `$(...)`."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.arithmetic import index_of, number_in, variable
from aigi_analyzers.languages.shell.script import Script, ShellTable, call, method
from aigi_analyzers.languages.shell.streams import output_of
from aigi_analyzers.languages.shell.words import joined, literal
from aigi_analyzers.languages.treesitter.dispatch import text_of

_NAMES = ("variable_name", "special_variable_name", "subscript")
_METHODS = {
    **dict.fromkeys(("#", "##", "%", "%%"), "trim"),
    **dict.fromkeys(("/", "/#", "/%"), "replace"),
    **dict.fromkeys(("^", "^^", ",", ",,"), "recase"),
    **dict.fromkeys((":?", "?"), "required"),
    "//": "replaceAll",
    "@": "quote",
}


def _simple(script: Script, raw: Raw) -> m.Node:
    return variable(script, text_of(raw).strip()[1:])


def _braced(script: Script, raw: Raw) -> m.Node:
    inside = raw.children[1:-1]
    place = next((n for n, each in enumerate(inside) if each.type in _NAMES), None)
    if place is None:
        return variable(script, text_of(raw).strip()[2:-1][:40])
    name, rest = inside[place], inside[place + 1 :]
    value = index_of(script, name) if name.type == "subscript" else variable(script, text_of(name))
    prefix = inside[0].type if place else ""
    if prefix == "#":
        return m.Member(value, "length")
    if prefix == "!":
        is_list = text_of(name).endswith(("[@]", "[*]"))
        value = method(value, "keys") if is_list else call("${!}", value)
    return _modified(script, value, rest) if rest else value


def _modified(script: Script, value: m.Node, rest: list[Raw]) -> m.Node:
    operator = rest[0].type
    if operator == ":":
        return _slice(script, value, rest[1:])
    words = script.all(each for each in rest[1:] if each.is_named)
    if operator in (":-", "-", ":=", "="):
        return _defaulted(value, words, is_kept="=" in operator)
    if operator in (":+", "+"):
        return m.Conditional(value, joined(words), m.Literal(""))
    if operator == "//" and words and (kept := _class_in(rest[1])):
        words[0] = m.Opaque("regex", [literal(f"/{kept}/g")])
    return method(value, _METHODS.get(operator, "trim"), *words)


def _defaulted(value: m.Node, words: list[m.Node], *, is_kept: bool) -> m.Node:
    if is_kept and isinstance(value, m.Name):
        return m.Assign([m.Name(value.name, "write")], joined(words), "??")
    # An empty default only keeps `set -u` quiet, and decides nothing.
    return m.Logical("??", [value, joined(words)]) if words else method(value, "optional")


def _class_in(pattern: Raw) -> str | None:
    """A pattern that is one class of characters reads the same as a regular expression."""
    found = re.fullmatch(r"\[([!^]?)([^][]+)\]", text_of(pattern))
    return found and f"[{'^' * len(found[1])}{found[2]}]"


def _slice(script: Script, value: m.Node, parts: list[Raw]) -> m.Node:
    start, *length = [number_in(script, each) for each in parts if each.is_named] or [m.Literal(0)]
    if length and isinstance(length[0], m.Literal) and length[0].value == 1:
        return m.Index(value, start)
    is_from_start = isinstance(start, m.Literal) and start.value == 0
    if length and not is_from_start:
        value, start = m.Index(value, m.Slice(start)), m.Literal(0)
    return m.Index(value, m.Slice(start, *length[:1]))


def _substitution(script: Script, raw: Raw) -> m.Node:
    match raw.named_children:
        case [only] if only.type == "file_redirect":
            return call("cat", *script.all(only.children_by_field_name("destination")))
    return output_of(script, script.statements(raw.named_children))


EXPANDED: ShellTable = {
    "simple_expansion": _simple,
    "expansion": _braced,
    "command_substitution": _substitution,
    "process_substitution": lambda script, raw: call("<()", _substitution(script, raw)),
}
