"""Ways in which a piece of Python may have been cut from a whole."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.mending.cuts import cut_brackets, width
from aigi_scorer.inputs.mending.elisions import without_marks
from aigi_scorer.inputs.mending.lines import Line, Setting, joined, wrapped
from aigi_scorer.inputs.mending.masking import IN_STRING, Imbalance, masked
from aigi_scorer.inputs.mending.python_suites import with_suites
from aigi_scorer.inputs.mending.transcripts import without_magics, without_prompts

_OPENERS = {")": f"{SCAFFOLD}(", "]": "[", "}": "{"}
_CONTINUES = regex(r"\s*+(?:\.[^\W\d]|(?:and|or)\s|[+|&%/*-]\s)")
_ENTRY = regex(rf'\s*+"{IN_STRING}*+\s?:')
_LISTS = ((f"{SCAFFOLD} = {{", "}"), (f"{SCAFFOLD}(", ")"), (f"def {SCAFFOLD}(", f"): {SCAFFOLD}"))


def readings(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """Mended forms to try, the likeliest first."""
    typed = without_magics(without_prompts(lines, "python"))
    yield typed
    for quoted in _with_strings_ended(typed, setting):
        plain = without_marks(quoted, "python")
        for bracketed in _with_brackets(plain, setting):
            if (mended := with_suites(bracketed, setting)) is not None:
                yield mended


def _with_strings_ended(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    """An edit may start or end inside a long string, as the text that it replaces did."""
    for quote in ('"""', "'''"):
        if joined(setting.old).count(quote) % 2 and joined(lines).count(quote) % 2:
            yield wrapped(lines, "", quote)
            closing = next(index for index, line in enumerate(lines) if quote in line.text)
            following = [line for line in lines[closing + 1 :] if line.text.strip()]
            margin = " " * width((following or lines[closing:])[0].text)
            yield wrapped(lines, f"{margin}{SCAFFOLD} = {quote}", "")
    yield lines


def _with_brackets(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    masks = masked(lines, "python")
    code = [mask.rstrip() for mask in masks if mask.strip()]
    cut = cut_brackets(lines, setting)
    if cut is None or not code:
        yield lines
        return
    head = SCAFFOLD if _CONTINUES.match(code[0]) else ""
    closed = wrapped(lines, "", cut.closers)
    endings = [closed, wrapped(lines, "", cut.closers + ":")] if cut.unclosed else [closed]
    for ending in endings:
        for opening in _openings(cut, masks, head):
            yield wrapped(ending, opening, "")
    if not cut.strays:
        for before, after in _enclosures(code, is_edit=bool(setting.old)):
            yield wrapped(closed, before, after)


def _enclosures(code: list[str], is_edit: bool) -> Sequence[tuple[str, str]]:
    """Within brackets line breaks mean nothing, so only a plain list or chain goes in them."""
    if code[0].endswith(",") or code[-1].endswith(",") or _ENTRY.match(code[0]):
        return _LISTS
    is_chain = _CONTINUES.match(code[0]) and (is_edit or code[0].lstrip().startswith("."))
    return [(f"({SCAFFOLD}", ")")] if is_chain else []


def _openings(cut: Imbalance, masks: list[str], head: str) -> Iterator[str]:
    if not cut.strays:
        yield ""
        return
    *inner, outer = cut.strays
    line = masks[outer.index]
    margin = " " * (width(line) if outer.starts_line else max(width(line) - 4, 0))
    rest = "".join(
        _OPENERS[stray.bracket] + f"{SCAFFOLD}: " * (stray.bracket == "}" and stray is not inner[0])
        for stray in reversed(inner)
    )
    first = _OPENERS[outer.bracket] + f"{SCAFFOLD}: " * (outer.bracket == "}" and bool(inner))
    is_header = line.rstrip().endswith(":")
    for keyword in ("def ", "if ", "with ") if is_header else (f"{SCAFFOLD} = ",):
        yield margin + keyword + first + rest + head
        # The tail of a comprehension.
        yield margin + keyword + first + rest + SCAFFOLD
