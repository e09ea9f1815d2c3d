"""Try the readings of a fragment until one parses."""

import re
from collections.abc import Sequence
from importlib import import_module
from itertools import islice
from types import ModuleType

from msgspec import Struct

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import COMPILED
from aigi_scorer.inputs.repair.lines import Hunk, Line, Setting, joined

_MAY_PROMPT = regex(r"[$%\u276f\u279c](?: |$)|@.{1,200}#", re.MULTILINE)
_MOST_CHARACTERS = 60_000
# Each has `readings`, and is imported only once something of its kind does not parse.
_MENDERS = {
    **{name: name for name in ("python", "javascript", "shell")},
    "typescript": "javascript",
}


class Mended(Struct, frozen=True):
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
    given, lines = lines, _as_meant(lines, setting.language)
    text, changed = joined(lines), list(lines) != list(given)
    if parses(text, setting.language):
        return Mended(list(lines), valid=True, changed=changed)
    tried = {text}
    # Recovery from an error is slow in these grammars, and nobody cuts out so long an excerpt.
    tries = max(2, _MOST_CHARACTERS // len(text)) if setting.language in COMPILED and text else None
    for reading in islice(_mender(setting.language).readings(lines, setting), tries):
        text = joined(reading)
        if text not in tried and text.strip() and parses(text, setting.language):
            return Mended(reading, valid=True, changed=True)
        tried.add(text)
    return Mended(list(lines), valid=False, changed=changed)


def _as_meant(lines: Sequence[Line], language: str) -> Sequence[Line]:
    """Some grammars accept what is not code: a shell's prompts, or dots as a range in Rust."""
    if language == "shell" and _MAY_PROMPT.search(joined(lines)):
        return _mender(language).typed(lines) or lines
    if language == "rust":
        from aigi_scorer.inputs.repair.cuts import without_marks

        return without_marks(lines, language, within_lines=False)
    return lines


def _mender(language: str) -> ModuleType:
    return import_module(f"{__package__}.{_MENDERS.get(language, 'braces')}")


def mend_edit(hunks: Sequence[Hunk], language: str, runs_out: bool) -> Mended:
    """The new sides in turn. Each was cut from its own place, so each is mended alone."""
    parts = [
        mend(hunk.new, Setting(language, hunk.old, runs_out and hunk is hunks[-1]))
        for hunk in hunks
    ]
    lines = [line for part in parts for line in part.lines]
    return Mended(lines, all(part.valid for part in parts), changed=True)
