"""Library calls that fill an argument. Each keeps its arguments, and gains the assignment."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import again, call, noted, stored, unwrapped
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.literals import formatted
from aigi_analyzers.languages.treesitter.nodes import (
    in_place_of,
    method,
    spelled,
)
from aigi_analyzers.languages.treesitter.targets import name_of
from aigi_analyzers.regexes import regex

_SLOT = regex(r"%[-+# 0']*+[\d*]*+(?:\.[\d*]*+)?(?:hh?|ll?|[zjtL])?[a-zA-Z%]")
_SCANNED = regex(r"%%|%(\*?)\d*+m?(?:hh?|ll?|[zjtL])?(\[\^?\]?[^]]{0,99}\]|[a-zA-Z])")
_FIELD = regex(r"\{\{|\{[^{}]*+\}")
_COPIES = {
    **dict.fromkeys("strcpy strncpy strlcpy stpcpy wcscpy wcsncpy".split(), "="),
    **dict.fromkeys("strcat strncat strlcat wcscat wcsncat memcpy memmove".split(), "+"),
}
# The position of the format.
_PRINTS = {"sprintf": 1, "asprintf": 1, "snprintf": 2, "sprintf_s": 2, "swprintf": 2, "vsprintf": 1}
_SCANS = {"scanf": 0, "scanf_s": 0, "fscanf": 1, "sscanf": 1}
# The positions of the buffer and of the stream. With no stream, the call names the source.
_READS = {
    "gets": (0, None), "fgets": (0, 2), "fread": (0, 3), "read": (1, 0), "getline": (1, 0),
    "recv": (1, None), "recvfrom": (1, None), "SSL_read": (1, None),
}  # fmt: skip


def with_effects(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Node:
    given = node.arguments
    effects: list[m.Node] = []
    if name in _COPIES and len(given) > 1:
        effects = _copied(given, _COPIES[name])
    elif name in _PRINTS and len(given) > _PRINTS[name]:
        pattern, *values = given[_PRINTS[name] :]
        effects = _fill(given[0], _printed(pattern, values, raw))
        node.arguments = given[: _PRINTS[name] + 1] if effects else given
    elif name in _SCANS and len(given) > _SCANS[name]:
        effects = _scanned(name, given, raw)
    elif name in _READS:
        effects = _read(lower, name, given, raw)
    for each in effects:
        noted(node, "fills", each)
    return node


def as_template(name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    """The calls that give back the text which they build."""
    match name, arguments:
        case "sqlite3_mprintf" | "g_strdup_printf", [m.Literal(str()) as pattern, *values]:
            return _printed(pattern, values, raw)
        case "format", [m.Literal(str(text)), *values] if "{" in text:
            return formatted(text, values, raw, _FIELD)
    return None


def _copied(given: list[m.Node], operator: str) -> list[m.Node]:
    if effects := _fill(given[0], given[1], operator):
        # What is left reads as `fill(buffer, 0, count)`, whose cost is its count.
        given[1] = at(m.Literal(0), given[1].line)
    return effects


def _fill(buffer: m.Node, value: m.Node, operator: str = "=") -> list[m.Node]:
    buffer = unwrapped(buffer)
    while isinstance(buffer, m.Operator) and buffer.operator == "+":
        buffer, operator = buffer.operands[0], "+"
    is_place = isinstance(buffer, (m.Name, m.Member, m.Index))
    return [stored(again(buffer), value, operator)] if is_place else []


def _printed(pattern: m.Node, values: list[m.Node], raw: Raw) -> m.Node:
    if isinstance(pattern, m.Literal) and isinstance(pattern.value, str):
        return formatted(pattern.value, values, raw, _SLOT, _shown)
    return placed(m.Template([again(pattern), *values]), raw)


def _shown(slot: str, given: list[m.Node]) -> m.Node:
    """A value that is converted, as by `%d`, is the argument of a call by that name."""
    if slot == "%s":
        return given[0]
    return in_place_of(given[-1], m.Call(in_place_of(given[-1], m.Name(slot)), given))


def _scanned(name: str, given: list[m.Node], raw: Raw) -> list[m.Node]:
    place = _SCANS[name]
    pattern = name_of(given[place])
    slots = [each for each in _SCANNED.finditer(pattern) if each[2] and not each[1]]
    effects = []
    for position, slot in enumerate(slots[: len(given) - place - 1], place + 1):
        source = again(given[0]) if place else placed(m.Name("stdin"), raw)
        text = _extracted(name, source, [placed(m.Literal(slot[0]), raw)], raw)
        given[position] = unwrapped(given[position])
        effects += _fill(
            given[position], text if slot[2][0] in "s[" else call("to_number", [text], raw)
        )
    return effects


def _read(lower: Reader, name: str, given: list[m.Node], raw: Raw) -> list[m.Node]:
    buffer, stream = _READS[name]
    if name == "getline" and len(given) == 3 and lower.type_of(given[0]).name in ("", "char"):
        buffer, stream = (0, 2) if unwrapped(given[0]) is not given[0] else (buffer, stream)
    if len(given) <= max(buffer, stream or 0):
        return []
    source = placed(m.Name(name), raw) if stream is None else again(given[stream])
    return _fill(given[buffer], _extracted(name, source, [], raw))


def _extracted(name: str, source: m.Node, slots: list[m.Node], raw: Raw) -> m.Call:
    """Every read is one method of its stream, so that the stream says where the text is from."""
    return spelled(method(source, "extract", slots, raw), f"{name}()")
