"""The texts that ty is given: sources that see each other, joined, with or without their types."""

import ast
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.examples import UNKNOWN, constant_of, examples_in
from aigi_analyzers.source import Source

_CAST_TO_ANY = re.compile(r"""\b(?:\w{1,20}\.)?cast\(["']?(?:\w+\.)?Any["']?,""")
# It starts with fixed text, and so is sought many times faster.
_MAY_CAST = re.compile(r"""cast\(["']?(?:\w+\.)?Any""")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")
_ANY = re.compile(rb"\bAny\b")
_ONLY_ANY = re.compile(rb"\W*(?:\w+\.)?Any\W*")
# A field's annotation makes it a field, so it must stay. A name that nothing defines says nothing.
_UNTOLD = ": __untold__"


_BLOCKS = {
    kind: [name for name in _BLOCK_FIELDS if name in getattr(kind, "_fields", ())]
    for kind in (*ast.stmt.__subclasses__(), ast.Module, ast.ExceptHandler, ast.match_case)
}


class Slot(Struct, frozen=True):
    """The bytes where an annotation stands, or could stand."""

    start: int
    end: int
    erased: str = ""
    is_any: bool = False
    parameter: tuple[str, int] | None = None
    """The top-level function and the position, if the parameter keeps the value it is given."""
    is_vague: bool = True


class Outline(Struct, frozen=True):
    slots: tuple[Slot, ...]
    definitions: frozenset[str]
    calls: tuple[tuple[str, tuple[str | None, ...]], ...]
    """Each call or example by bare name, with the type of each argument that is a literal."""


class Document(Struct, frozen=True, eq=False, dict=True):
    parts: Mapping[Source, Outline]
    imported: Mapping[str, str]
    """What any block of the same answer imports."""

    @cached_property
    def as_written(self) -> str:
        """`Any` is left out even here, so that writing it hides nothing."""
        return self._text(erase=False)

    @cached_property
    def without_annotations(self) -> str:
        return self._text(erase=True)

    @cached_property
    def witnessed(self) -> dict[tuple[str, int], str]:
        """The parameters that are given a literal of one type by every call and example."""
        wanted = {slot.parameter for each in self.parts.values() for slot in each.slots}
        seen: dict[tuple[str, int], set[str | None]] = defaultdict(set)
        for name, types in (call for each in self.parts.values() for call in each.calls):
            for index, given in enumerate(types):
                seen[name, index].add(given)
        return {key: only for key in seen if key in wanted and (only := _one_type(seen[key]))}

    def place(self, line: int) -> tuple[Source, int] | None:
        """The source that holds a line of the joined text, and the line's number there."""
        index = bisect_right(self._first_lines, line) - 1
        if not 0 <= index < len(self.parts):
            return None
        return list(self.parts)[index], line - self._first_lines[index] + 1

    @cached_property
    def _first_lines(self) -> list[int]:
        return list(accumulate((s.text.count("\n") + 1 for s in self.parts), initial=2))

    def _text(self, *, erase: bool) -> str:
        imports = (
            f"from {module} import {member} as {local}" if module else f"import {member} as {local}"
            for local, dotted in self.imported.items()
            if local != "*" and not dotted.startswith(".")
            for module, _, member in [dotted.rpartition(".")]
        )
        texts = (self._rewritten(s.text, each, erase=erase) for s, each in self.parts.items())
        text = "\n".join(["; ".join(imports), *texts])
        return _CAST_TO_ANY.sub("(", text) if _MAY_CAST.search(text) else text

    def _rewritten(self, text: str, outline: Outline, *, erase: bool) -> str:
        raw, pieces, position = text.encode("utf-8", "replace"), [], 0
        slots = outline.slots if erase else [e for e in outline.slots if e.is_any or e.parameter]
        for slot in sorted(slots, key=lambda each: each.start):
            new = self._annotation(slot, erase=erase)
            if new is not None and slot.start >= position:
                breaks = b"\\\n" * raw.count(b"\n", slot.start, slot.end)
                pieces += [raw[position : slot.start], breaks, new.encode()]
                position = slot.end
        return b"".join([*pieces, raw[position:]]).decode("utf-8", "replace")

    def _annotation(self, slot: Slot, *, erase: bool) -> str | None:
        if slot.parameter in self.witnessed and slot.parameter and (erase or slot.is_vague):
            return f": {self.witnessed[slot.parameter]}"
        return slot.erased if erase or slot.is_any else None


def _one_type(given: set[str | None]) -> str | None:
    """An empty list fits any other."""
    if any(each and each.startswith("list[") for each in given):
        given = given - {"list"}
    return next(iter(given)) if len(given) == 1 else None


def documents_of(
    parts: Mapping[Source, Outline], imported: Mapping[str, str]
) -> Iterator[Document]:
    """An answer's blocks are one program, unless they offer two versions of something."""
    whole = {source: each for source, each in parts.items() if source.form == "whole"}
    names = [name for each in whole.values() for name in each.definitions]
    joined = whole if len(names) == len(set(names)) else {}
    if joined:
        yield Document(joined, imported)
    yield from (Document({s: each}, imported) for s, each in parts.items() if s not in joined)


def outline_of(tree: ast.Module, code: Code) -> Outline:
    slots = tuple(_Slots(code).within(tree))
    if not code.source.context:
        # Nothing is joined to it, so only calls of its own functions count.
        own = {slot.parameter[0] for slot in slots if slot.parameter}
        return Outline(slots, frozenset(), tuple(_calls(code, own.__contains__)) if own else ())
    definitions = (
        each.name
        for each in code.module.own(code.module.root)
        if isinstance(each, (m.Function, m.Class, m.Name))
        and getattr(each, "use", "") != "read"
        and code.flow.statement_of(each).parent is code.module.root
    )
    return Outline(slots, frozenset(definitions), tuple(_calls(code, bool)))


def _calls(
    code: Code, counts: Callable[[str], bool]
) -> Iterator[tuple[str, tuple[str | None, ...]]]:
    for unit, examples in code.fact(examples_in).items():
        yield from ((unit.name, tuple(map(_type_of, each.arguments))) for each in examples)
    for call in code.module.every(m.Call):
        callee = call.callee
        if isinstance(callee, m.Name) and callee.name != call.unit.name and counts(callee.name):
            values = [constant_of(code.names.value(each)) for each in call.arguments]
            # A call in a `try` or a `with` may be a test of what bad input does.
            is_fenced = call.is_within(m.Try, m.Scoped)
            is_spread = any(
                isinstance(each, m.Operator) and each.operator == "spread"
                for each in call.arguments
            )
            is_plain = not (is_fenced or is_spread)
            yield callee.name, tuple(_type_of(each) if is_plain else None for each in values)


def _type_of(value: object) -> str | None:
    if value is UNKNOWN or value is None:
        return None
    if isinstance(value, list) and len(inner := set(map(_type_of, value))) == 1:
        return f"list[{inner.pop() or '__untold__'}]"
    return "list[__untold__]" if isinstance(value, list) and value else type(value).__name__


class _Slots:
    def __init__(self, code: Code) -> None:
        self._text = code.source.text.encode("utf-8", "replace")
        self._starts = [0, *accumulate([len(line) + 1 for line in self._text.split(b"\n")])]
        self._steady = {
            (unit.name, each.target.name)
            for unit in code.module.units
            if unit.parent is code.module.root and not unit.decorators
            for each in unit.parameters
            if isinstance(each.target, m.Name) and not each.optional
            if len(code.names.bindings(each.target)) == 1
        }

    def within(self, tree: ast.Module) -> Iterator[Slot]:
        holders: list[ast.AST] = [tree]
        for holder in holders:
            for raw in [each for name in _BLOCKS[type(holder)] for each in getattr(holder, name)]:
                if type(raw) in _FUNCTIONS:
                    yield from self._of_function(raw, is_top=holder is tree)
                elif type(raw) is ast.AnnAssign:
                    yield from self._of_variable(raw, is_field=type(holder) is ast.ClassDef)
                if _BLOCKS.get(type(raw)):
                    holders.append(raw)

    def _of_function(
        self, raw: ast.FunctionDef | ast.AsyncFunctionDef, *, is_top: bool
    ) -> Iterator[Slot]:
        given = raw.args
        ordered = [*given.posonlyargs, *given.args]
        for index, each in enumerate([*ordered, given.vararg, *given.kwonlyargs, given.kwarg]):
            start, end = self._span(each) if each else (0, 0)
            # Newer syntax is parsed from a rewritten text, whose columns may differ.
            if each and self._text.startswith(name := each.arg.encode(), start):
                is_steady = is_top and index < len(ordered) and (raw.name, each.arg) in self._steady
                hint = self._text[start + len(name) : end]
                parameter = (raw.name, index) if is_steady else None
                is_vague = not hint or (b"Any" in hint and bool(_ANY.search(hint)))
                yield Slot(start + len(name), end, parameter=parameter, is_vague=is_vague)
        if raw.returns:
            start, end = self._span(raw.returns)
            arrow, colon = self._text.rfind(b"->", 0, start), self._text.find(b":", end)
            if not (self._text[arrow + 2 : start] + self._text[end:colon]).strip(b"() \t\n"):
                yield Slot(arrow, colon)

    def _of_variable(self, raw: ast.AnnAssign, *, is_field: bool) -> Iterator[Slot]:
        start, (first, end) = self._span(raw.target)[1], self._span(raw.annotation)
        hint = self._text[first:end]
        if self._text[start:first].strip() != b":" or re.search(rb"Var\b|KW_ONLY|TypeAlias", hint):
            return
        erased = _UNTOLD if is_field or raw.value is None else ""
        yield Slot(start, end, erased, is_any=bool(_ONLY_ANY.fullmatch(hint)))

    def _span(self, raw: ast.expr | ast.arg) -> tuple[int, int]:
        last = min(raw.end_lineno or raw.lineno, len(self._starts))
        first = self._starts[min(raw.lineno, last) - 1] + raw.col_offset
        return first, self._starts[last - 1] + (raw.end_col_offset or 0)
