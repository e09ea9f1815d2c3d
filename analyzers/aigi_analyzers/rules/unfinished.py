"""Work that is promised and not there."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.stubs import hollow_body, needs_body
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule

_THINGS = r"(?:code|logic|implementation|functions?|methods?|class|file|component|routes|imports)"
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
    "medium",
    fix="Write the body. If it is meant to be overridden, declare it abstract.",
    remedy="more code",
    hides_code=True,
)
def stub(code: Code) -> Iterator[Fault]:
    """A function stands in for work that is not there.

    Code that is missing has no faults to find, so a stub is a debt in every dimension, and costs
    more than an honest attempt. The body decides, not the comments. Abstract methods, protocols,
    overloads, callbacks and methods that a subclass implements are not stubs.

    Bad (a.py):
        def refund(order):
            raise NotImplementedError
    Good (a.py):
        def refund(order):
            order.balance -= order.paid
    Bad (a.js):
        export function isAllowed(user) {
          return true;
        }
    Good (a.js):
        export function isAllowed(user) {
          return user.roles.has("admin");
        }
    """
    if (code.source.name or "").endswith(code.knowledge.behaviour.declaration_files):
        return
    for unit in code.module.units:
        how = hollow_body(unit, code)
        # An edit may stop at a function's first line.
        is_cut = code.source.form == "edit" and how == "has an empty body"
        if how and not is_cut and needs_body(unit, code):
            yield Fault(unit, f"`{unit.name}` {how}", subject=unit.name)


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Send the code that is left out, or send an edit that names its file.",
    remedy="more code",
    hides_code=True,
)
def elided_code(code: Code) -> Iterator[Fault]:
    """A comment or `...` stands for code that is left out.

    What is left out cannot be checked or run. It is not charged where an earlier layer holds the
    rest of the file.

    Bad (a.py):
        def save(order, store):
            store.open(order)
            # ... rest of the code
    Good (a.py):
        def save(order, store):
            store.open(order)
            store.commit()
    """
    remarks = {each.line for each in code.module.comments if _marks_a_gap(each.text[:200], code)}
    for line in sorted({*remarks, *code.source.elisions}):
        unit = _unit_at(line, code)
        if not (hollow_body(unit, code) and needs_body(unit, code)) or code.source.form == "edit":
            # Outside a function, an excerpt only says that it is one.
            is_frame = unit.parent is None and code.source.form == "edit"
            place = unit.body[0] if unit.body and unit.parent else unit
            yield Fault(
                place, "code is left out here", None, "low" if is_frame else "high", line=line
            )


def _marks_a_gap(comment: str, code: Code) -> bool:
    """In a saved file, `...other options` is more often a remark than a gap."""
    is_saved = code.source.context is None
    return bool(_LEFT_OUT.match(comment) and (not is_saved or re.search(_THINGS, comment.lower())))


def _unit_at(line: int, code: Code) -> m.Function:
    """A comment that ends an indented body stands below the function's last statement."""
    indent = code.indent_of(line)
    for unit in reversed(code.module.units[1:]):
        if unit.line <= line <= unit.end_line:
            return unit
        if unit.line <= line <= unit.end_line + 2 and indent > code.indent_of(unit.line):
            return unit
    return code.module.root
