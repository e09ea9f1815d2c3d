"""Evidence that a text was cut from something larger. Without it, an open end is an error."""

from collections.abc import Sequence

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.mending.elisions import marks_a_gap
from aigi_scorer.inputs.mending.lines import Line, Setting
from aigi_scorer.inputs.mending.masking import Imbalance, imbalance, masked

# More open brackets than this are not a cut that anyone made.
_MOST_BRACKETS = 12
_OPENS = regex(r"^\s*(?:if|case|for|while|until) |\{$")
_CLOSES = regex(r"(?:^|;)\s*(?:fi|esac|done|\})(?!\w)")


def width(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip(" \t"))].expandtabs(4))


def ends_in_gap(lines: Sequence[Line], masks: Sequence[str]) -> bool:
    for line, mask in zip(reversed(lines), reversed(masks), strict=True):
        if mask.strip():
            return line.elided
        if marks_a_gap(line):
            return True
    return False


def stops_short(lines: Sequence[Line], language: str) -> bool:
    """Whether the text ends within a bracket or a statement."""
    masks = [mask.rstrip() for mask in masked(lines, language) if mask.strip()]
    if language == "shell":
        return sum(len(_OPENS.findall(mask)) - len(_CLOSES.findall(mask)) for mask in masks) > 0
    found = imbalance(masks)
    return bool(masks) and (bool(found and found.unclosed) or masks[-1][-1] not in ";})")


def cut_brackets(lines: Sequence[Line], setting: Setting) -> Imbalance | None:
    """The brackets that a cut left unpaired. None if some are unpaired by mistake."""
    masks = masked(lines, setting.language)
    found = imbalance(masks)
    if found is None or len(found.strays) + len(found.unclosed) > _MOST_BRACKETS:
        return None
    if found.shape == ("", ""):
        return found
    if setting.old:
        # An edit leaves the file balanced only if it is open just where the old text was.
        old = imbalance(masked(setting.old, setting.language))
        return found if old and _net(old) == _net(found) else None
    if not _starts_by_choice(lines, masks, found):
        return None
    if found.unclosed and (setting.runs_out or not _ends_by_choice(lines, masks)):
        return None
    return found


def _starts_by_choice(lines: Sequence[Line], masks: Sequence[str], found: Imbalance) -> bool:
    """Whether each stray bracket closes something that began above the text."""
    start = next(index for index, mask in enumerate(masks) if mask.strip())
    after_gap = any(marks_a_gap(line) for line in lines[:start])
    for stray in found.strays:
        outdented = width(masks[stray.index]) < width(masks[start]) or stray.index == start
        if not (stray.starts_line and (outdented or after_gap)):
            return False
    return True


def _ends_by_choice(lines: Sequence[Line], masks: Sequence[str]) -> bool:
    code = [mask.rstrip() for mask in masks if mask.strip()]
    between_items = width(code[0]) > 0 and code[-1].endswith((",", "(", "[", "{"))
    only_header = len(code) == 1 and code[0].endswith("{")
    return between_items or only_header or ends_in_gap(lines, masks)


def _net(found: Imbalance) -> list[int]:
    closed, opened = found.shape
    return [opened.count(pair[0]) - closed.count(pair[1]) for pair in ("()", "[]", "{}")]
