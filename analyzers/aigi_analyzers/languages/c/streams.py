"""Lower `<<` and `>>` where they write and read, and do not shift."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import again, call, library_name, stored
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.parsed import is_text
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.nodes import (
    method,
    spelled,
)
from aigi_analyzers.languages.treesitter.targets import name_of

_STANDARD = frozenset("cin cout cerr clog wcin wcout wcerr".split())


def streamed(lower: Reader, operator: str, operands: list[m.Node], raw: Raw) -> m.Node | None:
    stream, *items = operands
    kind = lower.type_of(stream).name
    is_stream = library_name(stream) in _STANDARD or kind.endswith("stream")
    if operator == ">>":
        return _read(lower, stream, items, raw) if is_stream else None
    if not (is_stream or any(is_text(each) or library_name(each) == "endl" for each in items)):
        return None
    if kind.endswith("stringstream"):
        return stored(stream, placed(m.Template(items), raw), "+")
    return spelled(method(stream, "write", items, raw), f"{name_of(stream)} <<")


def _read(lower: Reader, stream: m.Node, targets: list[m.Node], raw: Raw) -> m.Node:
    reads: list[m.Node] = []
    for target in targets:
        value: m.Node = spelled(method(again(stream), "extract", [], raw), f"{name_of(stream)} >>")
        if lower.type_of(target).is_number:
            value = call("to_number", [value], raw)
        is_place = isinstance(target, (m.Name, m.Member, m.Index)) and library_name(target) != "ws"
        reads.append(stored(target, value) if is_place else target)
    return m.Opaque("reads", reads)
