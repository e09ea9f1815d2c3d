"""Apply an edit block to the code that it was written against."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.results import FileFacts
from aigi_analyzers.source import SCAFFOLD, Limits
from aigi_scorer.inputs.pairs import before_of
from aigi_scorer.inputs.snippet import Replacement, Snippet
from aigi_scorer.matching.revisions import without
from aigi_scorer.pipeline.dispatch import entries_beside
from aigi_scorer.scoring.entries import Entry


class _Line(Struct, frozen=True):
    text: str
    place: tuple[str, int]
    is_elided: bool = False


def as_edit(snippet: Snippet, snippets: Sequence[Snippet]) -> Snippet:
    """The "after" of a before-and-after pair asks for a replacement too."""
    before = next((each for each in snippets if each.skipped == before_of(snippet)), None)
    if before is None or snippet.replacements or SCAFFOLD in before.text + snippet.text:
        return snippet
    return replace(snippet, replacements=(Replacement(before.text, snippet.text),))


def edited(target: Entry, edit: Snippet, beside: Sequence[Snippet], limits: Limits) -> Entry | None:
    """None unless every replacement fits, or has been made already."""
    lines = [
        _Line(text, target.place(number), number in target.snippet.elisions)
        for number, text in enumerate(target.snippet.text.split("\n"), 1)
    ]
    changed: list[_Line] | None = lines
    for replacement in edit.replacements:
        changed = changed and _replaced(changed, replacement, edit)
    if not changed or not edit.replacements:
        return None
    return target if changed == lines else _rewritten(target, changed, beside, limits)


def _rewritten(
    target: Entry, changed: list[_Line], beside: Sequence[Snippet], limits: Limits
) -> Entry | None:
    text = "\n".join(line.text for line in changed)
    elisions = tuple(number for number, line in enumerate(changed, 1) if line.is_elided)
    snippet = replace(target.snippet, text=text, lines=(), elisions=elisions)
    facts = entries_beside([replace(snippet, name=target.name)], beside, limits)[0].facts
    # Data whose last fault has gone has no facts of its own.
    facts = facts or FileFacts(measured=target.measured)
    result = replace(target, snippet=snippet, facts=facts, places=tuple(x.place for x in changed))
    units = enumerate(facts.units)
    return without(result, [n for n, unit in units if unit.qualified_name in target.superseded])


def _holds(new: tuple[int, int], old: tuple[int, int]) -> bool:
    """Where the new side holds the old one, the old is found again after the edit has been made."""
    return new != old and new[0] <= old[0] and old[1] <= new[1]


def _replaced(lines: list[_Line], replacement: Replacement, edit: Snippet) -> list[_Line] | None:
    old, new = _trimmed(replacement.old), _trimmed(replacement.new)
    found, made = _find(old, lines), _find(new, lines)
    if made and (not found or _holds(made, found)):
        return lines
    if old and not found:
        return None
    start, end = found or (len(lines), len(lines))
    had, has = (_margin(old[0]), _margin(lines[start].text)) if found else ("", "")
    written = dict(reversed([(t.strip(), n) for n, t in enumerate(edit.text.split("\n"), 1)]))
    kept = {line.text.strip(): line.place for line in lines[start:end]}
    fresh = [
        _Line(
            _shifted(text, had, has),
            kept.get(text.strip()) or (edit.path, edit.user_line(written.get(text.strip(), 1))),
        )
        for text in new
    ]
    return [*lines[:start], *fresh, *lines[end:]]


def _find(wanted: list[str], lines: list[_Line]) -> tuple[int, int] | None:
    """Models get indentation and blank lines wrong, so neither counts."""
    sought = [text.strip() for text in wanted if text.strip()]
    numbers = [number for number, line in enumerate(lines) if line.text.strip()]
    present = [lines[number].text.strip() for number in numbers]
    for start in (n for n, text in enumerate(present) if [text] == sought[:1]):
        if present[start : start + len(sought)] == sought:
            return numbers[start], numbers[start + len(sought) - 1] + 1
    return None


def _shifted(text: str, had: str, has: str) -> str:
    """The edit's margin `had` stands for the file's `has`."""
    if text.startswith(had):
        return has + text.removeprefix(had)
    return has[: max(0, len(has) - len(had) + len(_margin(text)))] + text.lstrip()


def _trimmed(text: str) -> list[str]:
    return text.strip("\n").split("\n") if text.strip() else []


def _margin(text: str) -> str:
    return text.removesuffix(text.lstrip())
