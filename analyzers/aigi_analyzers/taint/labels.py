"""What joining, storing, reading and checking do to the strands of a value."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import get_args

from aigi_analyzers.knowledge.tables.security import Hazard, Inputs
from aigi_analyzers.regexes import regex
from aigi_analyzers.taint.summary import HOLE, Mark, Strand, Strands, Value

LEAKS = frozenset({"log", "response", "digest", "token", "panic"})
"""What needs the value itself: escaping does not prevent it, and an unknown call may."""
ATTACKS: frozenset[str] = frozenset(get_args(Hazard)) - LEAKS
NEED_OBJECTS = frozenset({"nosql", "fields"})
"""Attacks that a plain string cannot make."""
PICKED = "picked"
"""Among what is cleared: a random number only chose this item from a list."""
OPERATOR = "operator"
"""Among what is cleared: whoever gave the value has all of the program's rights already."""
ANY_KEY = "*"
FIXED = Value()
UNKNOWN = Value((Strand("unknown"),))
CALLERS = ("caller", "demonstration")
OUTSIDE = ("remote", "keyboard")

_UNTOUCHED = Strand("unknown")[5:]
_MOST_STRANDS = 24
_MOST_KEYS = 3
_MOST_MARKS = 12
_TEXT_END = 90
_FIRST_KEPT = {"remote": 0, "keyboard": 1, "request": 2, "unknown": 4}
_SECRET = regex(
    r"(?:pass(?:word|wd|phrase)(?:_?hash)?|(?:^|_)pwd|secret(?:_?(?:access_?)?key)?"
    r"|(?:api|private|signing|encryption)[_-]?key|(?:access|refresh|auth|api|bot|bearer)[_-]?token"
    r"|^authorization|(?-i:[A-Z]_TOKEN))$",
    re.IGNORECASE,
)
_ENDINGS = ("word", "wd", "phrase", "hash", "secret", "key", "token", "authorization")
_ABOUT_A_SECRET = regex(r"(?:is|has|show|hide|use|needs?|requires?|masked)(?:_|[A-Z])")


@lru_cache(maxsize=8192)
def names_secret(name: str) -> bool:
    if not name.lower().endswith(_ENDINGS):
        return False
    return _SECRET.search(name[-60:]) is not None and not _ABOUT_A_SECRET.match(name)


def united(groups: Iterable[Strands]) -> Strands:
    """Without repeats. Past the limit, outside input is the last to go."""
    filled = [group for group in groups if group]
    if not filled:
        return ()
    if len(filled) == 1 and len(filled[0]) <= _MOST_STRANDS:
        return filled[0]
    distinct: dict[object, Strand] = {}
    for group in filled:
        for strand in group:
            distinct.setdefault(strand[:-1], strand)
    strands = list(distinct.values())
    if len(strands) > _MOST_STRANDS:
        strands.sort(key=lambda each: (_FIRST_KEPT.get(each.root, 3), len(each.cleared)))
    return tuple(strands[:_MOST_STRANDS])


def either(values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    groups, text = [], HOLE
    for strands, own in values:
        groups.append(strands)
        text = (own or HOLE) if text == HOLE else text
    return Value(united(groups), text)


def spliced(parts: Sequence[Value], mark: Mark | None = None) -> Value:
    """The parts as one string."""
    whole = "".join(part.text for part in parts)
    groups, start = [], 0
    for part in parts:
        end = start + len(part.text)
        if part.strands:
            before = whole[:start] if start < 2 * _TEXT_END else _ends(whole, start)
            after = whole[end : end + _TEXT_END]
            groups.append(tuple(_between(each, before, after, mark) for each in part.strands))
        start = end
    return Value(united(groups), clipped(whole))


def clipped(text: str) -> str:
    return text if len(text) <= 2 * _TEXT_END else _ends(text, len(text))


def stored(strands: Strands, key: str) -> Strands:
    return tuple(each._replace(under=(key, *each.under)[:_MOST_KEYS]) for each in strands)


def selected(strands: Strands, key: str, inputs: Inputs) -> Strands:
    """What is read from a value under a key."""
    if len(strands) > 1 and (key in inputs.text_fields or key in inputs.object_fields):
        # A parameter that is taken for a request is not also one of unknown origin.
        requests = {each.name for each in strands if each.root == "request"}
        strands = tuple(s for s in strands if s.root != "parameter" or s.name not in requests)
    return tuple([found for each in strands if (found := _selected(each, key, inputs))])


def cleared(strands: Strands, hazards: frozenset[str]) -> Strands:
    return tuple(each._replace(cleared=each.cleared | hazards) for each in strands)


def drawn(value: Value) -> Value:
    """All that is left of a value in a number: whether chance decided it."""
    return Value(tuple([each for each in value.strands if each.root == "random"]))


def marked(strands: Strands, mark: Mark) -> Strands:
    return tuple(
        each if each.root == "unknown" else Strand(*each[:-1], _joined(each.marks, (mark,)))
        for each in strands
    )


def obscured(strands: Strands) -> Strands:
    """After a call that nothing is known of, which may have hashed, escaped or dropped them."""
    kept = (each for each in strands if each.root not in ("unknown", "request", "setting"))
    return united(
        [tuple(s._replace(is_unsure=True, cleared=s.cleared | LEAKS) for s in kept), UNKNOWN[0]]
    )


def substituted(outer: Strand, given: Strands, inputs: Inputs) -> Strands:
    """Do to what a root turns out to be all that was done to the root."""
    for key in outer.path:
        given = selected(given, key, inputs)
    if outer[5:] == _UNTOUCHED:
        return given
    return tuple([_passed_through(inner, outer) for inner in given])


def _passed_through(inner: Strand, outer: Strand) -> Strand:
    """By position: `_replace` is slow, and linking spends most of its time here."""
    return Strand(
        *inner[:5],
        outer.under if outer.is_spliced else (*outer.under, *inner.under)[:_MOST_KEYS],
        inner.cleared | outer.cleared if outer.cleared else inner.cleared,
        inner.is_spliced or outer.is_spliced,
        clipped(outer.before + inner.before),
        (inner.after + outer.after)[:_TEXT_END],
        inner.is_unsure or outer.is_unsure,
        inner.is_possible or outer.is_possible,
        inner.secret or outer.secret,
        outer.schema or inner.schema,
        inner.vouches,
        _joined(inner.marks, outer.marks),
    )


def _selected(strand: Strand, key: str, inputs: Inputs) -> Strand | None:
    if strand.under:
        is_there = key == strand.under[0] or ANY_KEY in (key, strand.under[0])
        return strand._replace(under=strand.under[1:]) if is_there else None
    secret = key if names_secret(key) else strand.secret if key == ANY_KEY else ""
    if strand.is_spliced or (strand.root == "unknown" and secret == strand.secret):
        return strand
    if strand.root == "request":
        if key not in inputs.text_fields and key not in inputs.object_fields:
            return Strand("unknown", f"{strand.name}.{key}")
        safe = NEED_OBJECTS if key in inputs.text_fields else frozenset()
        return strand._replace(root="remote", name=f"{strand.name}.{key}", cleared=safe)
    if strand.is_unsure and key != ANY_KEY:
        return Strand("unknown", secret=secret)
    return strand._replace(path=(*strand.path, key)[:_MOST_KEYS], secret=secret)


def _between(strand: Strand, before: str, after: str, mark: Mark | None) -> Strand:
    return strand._replace(
        under=(),
        is_spliced=True,
        before=clipped(before + strand.before),
        after=(strand.after + after)[:_TEXT_END],
        marks=_joined(strand.marks, (mark,)) if mark else strand.marks,
    )


def _ends(text: str, end: int) -> str:
    return f"{text[:_TEXT_END]} {text[end - _TEXT_END + 1 : end]}"


def _joined(first: tuple[Mark, ...], second: tuple[Mark, ...]) -> tuple[Mark, ...]:
    """A long way keeps its two ends."""
    marks = first + second
    half = _MOST_MARKS // 2
    return marks if len(marks) <= _MOST_MARKS else marks[:half] + marks[-half:]
