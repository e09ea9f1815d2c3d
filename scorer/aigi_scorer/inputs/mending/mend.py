"""Try the readings of a fragment until one parses."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

from aigi_analyzers.languages import parses
from aigi_scorer.inputs.mending.cuts import Setting
from aigi_scorer.inputs.mending.lines import Hunk, Line, joined

# Each has `readings`, and is imported only once something of its kind does not parse.
_MENDERS = {
    **{name: name for name in ("python", "javascript", "shell")},
    "typescript": "javascript",
}


@dataclass(frozen=True, slots=True)
class Mended:
    lines: list[Line]
    valid: bool
    changed: bool = False

    @property
    def origins(self) -> tuple[int, ...]:
        return tuple(line.origin for line in self.lines)

    @property
    def elisions(self) -> tuple[int, ...]:
        return tuple(number for number, line in enumerate(self.lines, 1) if line.elided)


def mend(lines: Sequence[Line], setting: Setting) -> Mended:
    """Code that parses, and code that nothing mends, comes back as it was."""
    name = _MENDERS.get(setting.language, "braces")
    given = lines
    if name == "shell":
        lines = import_module(f"{__package__}.shell").typed(lines) or lines
    text, changed = joined(lines), list(lines) != list(given)
    if parses(text, setting.language):
        return Mended(list(lines), valid=True, changed=changed)
    tried = {text}
    for reading in import_module(f"{__package__}.{name}").readings(lines, setting):
        text = joined(reading)
        if text not in tried and text.strip() and parses(text, setting.language):
            return Mended(reading, valid=True, changed=True)
        tried.add(text)
    return Mended(list(lines), valid=False, changed=changed)


def mend_edit(hunks: Sequence[Hunk], language: str, runs_out: bool) -> Mended:
    """The new sides in turn. Each was cut from its own place, so each is mended alone."""
    parts = [
        mend(hunk.new, Setting(language, hunk.old, runs_out and hunk is hunks[-1]))
        for hunk in hunks
    ]
    lines = [line for part in parts for line in part.lines]
    return Mended(lines, all(part.valid for part in parts), changed=True)
