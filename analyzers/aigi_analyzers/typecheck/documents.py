"""The texts that ty is given: sources that see each other, joined, with or without their types."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Source
from aigi_analyzers.typecheck.outline import Outline, Slot

_CAST_TO_ANY = regex(r"""\b(?:\w{1,20}\.)?cast\(["']?(?:\w+\.)?Any["']?,""")
# It starts with fixed text, and so is sought many times faster.
_MAY_CAST = regex(r"""cast\(["']?(?:\w+\.)?Any""")


@record(eq=False)
class Document:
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
        for slot in sorted(outline.slots, key=lambda each: each.start):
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
