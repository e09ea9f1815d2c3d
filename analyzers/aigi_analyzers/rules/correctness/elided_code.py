"""A comment or `...` stands for code that is left out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Comment
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.no_ops import needs_body
from aigi_analyzers.semantic.stubs import hollow_body

_THINGS = r"(?:code|logic|implementation|functions?|methods?|class|file|component|routes|imports)"
# A remark between two such comments was commented out with the code around it.
_CODE_ENDS = (";", "{", "}", "(", "[")
_LEFT_OUT = regex(
    rf"""[\s(\[]*(?:\.\.\.|…)[\s(\[]*(?:the\s)?(?:rest|remaining|existing|other|previous|same)\b
    | [\s(\[.…]*(?:the\s)?(?:rest\sof\s(?:the\s|your\s)?|remaining\s|existing\s)(?:\w+\s)?{_THINGS}
      [\s)\].…]*(?:$|here|goes|remains?|stays?|is\s(?:unchanged|the\ssame)|unchanged|as\sbefore)
    | [\s(\[.…]*(?:\w+\s){{0,3}}{_THINGS}
      \s(?:goes\shere|omitted|(?:remains?|stays?)\s(?:unchanged|the\ssame))
    """,
    re.IGNORECASE | re.VERBOSE,
)


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Send the code that is left out, or send an edit that names its file.",
    remedy="more code",
    hides_code=True,
)
def elided_code(code: Code) -> Iterator[Fault]:
    """A comment or `...` stands for code that is left out.

    What is left out cannot be checked or run. Between the functions of an answer it does not
    block, and it is not charged where an earlier layer holds the rest of the file.

    Bad (a.py):
        def save(order, store):
            store.open(order)
            # ... rest of the code
    Good (a.py):
        def save(order, store):
            store.open(order)
            store.commit()
    """
    marked = {each.line for each in code.module.comments if _marks_a_gap(each.text[:200], code)}
    if marked and code.source.context is None:
        disabled = {e.line for e in code.module.comments if e.text.rstrip().endswith(_CODE_ENDS)}
        marked = {line for line in marked if not {line - 1, line + 1} <= disabled}
        marked -= {b.line for a, b in pairwise(code.module.comments) if _runs_on(a, b)}
    for line in sorted({*marked, *code.source.elisions}):
        unit = _unit_at(line, code)
        if not (hollow_body(unit, code) and needs_body(unit, code)) or code.source.form == "edit":
            # Outside a function, an excerpt only says that it is one.
            is_frame = unit.parent is None and code.source.form == "edit"
            place = unit.body[0] if unit.body and unit.parent else unit
            yield Fault(
                place, "code is left out here", None, "low" if is_frame else "high", line=line
            )


def _marks_a_gap(comment: str, code: Code) -> bool:
    """In a saved file, `...other options` is more often a comment than a gap."""
    found = _LEFT_OUT.match(comment)
    if not found or code.source.context is not None:
        return bool(found)
    is_remark = re.match(r"[,;:] \w", comment[found.end() :]) and "..." not in comment
    return not is_remark and bool(re.search(_THINGS, comment.lower()))


def _runs_on(first: Comment, second: Comment) -> bool:
    """They are one sentence, which was wrapped."""
    is_open = first.line + 1 == second.line and first.text.rstrip()[-1:].isalpha()
    return is_open and second.text.lstrip()[:1].islower() and "..." not in second.text


def _margins(code: Code) -> dict[int, int]:
    """A gap that was mended is no comment and no node, so only its line shows its depth."""
    lines = enumerate(code.source.text.split("\n"), 1)
    return {number: len(text) - len(text.lstrip()) for number, text in lines}


def _unit_at(line: int, code: Code) -> m.Function:
    """A comment that ends an indented body stands below the function's last statement."""
    margins = code.fact(_margins)
    indent = margins.get(line, 0)
    for unit in reversed(code.module.units[1:]):
        if unit.line <= line <= unit.end_line:
            return unit
        if unit.line <= line <= unit.end_line + 2 and indent > margins.get(unit.line, 0):
            return unit
    return code.module.root
