"""What joining, storing, reading and checking do to the labels of a value."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import get_args

from msgspec.structs import replace

from aigi_analyzers.knowledge.tables.security import Inputs, SinkKind
from aigi_analyzers.regexes import regex
from aigi_analyzers.taint.summary import HOLE, Labels, TaintLabel, TraceStep, Value

LEAKS = frozenset({"log", "response", "digest", "token", "panic"})
"""What needs the value itself: escaping does not prevent it, and an unknown call may."""
ATTACKS: frozenset[str] = frozenset(get_args(SinkKind)) - LEAKS
NEED_OBJECTS = frozenset({"nosql", "fields"})
"""Attacks that a plain string cannot make."""
PICKED = "picked"
"""Among what is cleared: a random number only chose this item from a list."""
OPERATOR = "operator"
"""Among what is cleared: whoever gave the value has all of the program's rights already."""
UPLOAD = "upload"
"""Among what is cleared: it is an uploaded file, or what a library says of one, and no name."""
OWN_ADDRESS = "own address"
"""Among what is cleared: it is the whole address of this request or page, so its host is ours."""
DECODED = "decoded"
"""Among what is cleared: the escapes that a browser puts in an address were undone."""
SEGMENT = "segment"
"""Among what is cleared: it is one step of a route's path, and holds no slash."""
UNREAD_CHECK = "unread check"
"""Among what is cleared: it passed a check whose code is out of sight."""
UNPROVEN_CHECK = "unproven check"
"""Among what is cleared: it passed a check that was read, and not seen to be enough."""
QUESTIONED = "questioned"
"""Among what is cleared: it is here because a call that was given it said yes, for some reason."""
HANDLED = "handled"
"""Among what is cleared: it was tested, narrowed or rewritten, or only the trusted can send it."""
REWRITTEN = "rewritten"
"""Among what is cleared: some of its text was replaced."""
PARSED = "parsed"
"""Among what is cleared: a schema let it through, whether or not that schema can be read."""
RAW = "raw"
"""Among what is cleared: it is what a schema was given, with the fields that it does not name."""
ADMINISTRATOR = "administrator"
"""Among what is cleared: it came by a route that only operators or developers may use."""
RESERVED = "reserved"
"""Among what is cleared: its route is for some role, or exists only under a condition."""
GUARDED = "guarded"
"""Among what is cleared: its route asks who the sender is."""
POSTED = "posted"
"""Among what is cleared: it is a field of a form, which no link can fill in."""
UNLINKED = "unlinked"
"""Among what is cleared: neither a link nor a form can make a browser send it."""
ROUTED = "routed"
"""Among what is cleared: a route's pattern matched it."""
ENCODED = "encoded"
"""Among what is cleared: it is an address as a browser wrote it, with its brackets escaped."""
WHOLE_ADDRESS = "whole address"
"""Among what is cleared: it is cut from a page's address, as a rule from its start."""
IN_A_PAGE = "in a page"
"""Among what is cleared: a page's script read it from the browser."""
IN_A_FOLDER = "in a folder"
"""Among what is cleared: it follows a `/` operator."""
HANDED_OVER = "handed over"
"""Among what is cleared: a call that is out of sight was given it, and may have thrown."""
ADDED = "added"
"""Among what is cleared: it was added to a container."""
LOOSE = "loose"
"""Among what is cleared: it was somewhere in an object, and what was taken may be another part."""
ACCESS = frozenset({ADMINISTRATOR, RESERVED, GUARDED})
SHARED = "shared"
"""Among what is cleared: it was put in a field of some object, which need not be this one."""
KEPT = "kept"
"""Among what is cleared: it lay in a top-level variable, whose keys and values we may confuse."""
DECLARED = "declared"
"""Among what is cleared: it came of going through all the fields that a model declares."""
AFTER_THE_HOST = ("query", "search", "searchParams", "hash")
"""The parts of an address that cannot change where it leads."""
ANY_KEY = "*"
KEYS = "<keys>"
"""In place of a key: the keys themselves, which are data only where they are not written out."""
FIXED = Value()
UNKNOWN = Value((TaintLabel("unknown"),))
CALLERS = ("caller", "demonstration")
OUTSIDE = ("remote", "keyboard")


_MOST_LABELS = 24
_WITH_HOST = frozenset("href origin protocol host hostname pathname clone".split())
_OF_AN_ADDRESS = _WITH_HOST | {"search", "hash"}
_MOST_KEYS = 3
_WAY_END = 6
_TEXT_END = 90
_FIRST_KEPT = {"remote": 0, "keyboard": 1, "request": 2, "unknown": 4}
_SECRET = regex(
    r"(?:pass(?:word|wd|phrase)(?:_?hash)?|(?:^|_)pwd|secret(?:_?(?:access_?)?key)?"
    r"|(?:api|private|signing|encryption)[_-]?key|(?:access|refresh|auth|api|bot|bearer)[_-]?token"
    r"|^authorization|(?-i:[A-Z]_TOKEN))$",
    re.IGNORECASE,
)
_ENDINGS = ("word", "wd", "phrase", "hash", "secret", "key", "token", "authorization")
_ABOUT_A_SECRET = regex(
    r"(?i:is|has|show|hide|use|needs?|requires?|masked|enabled?|allow)(?:_|(?<![A-Z])[A-Z])"
    r"|(?:NEXT_|EXPO_|NUXT_)?PUBLIC_"
)


@lru_cache(maxsize=8192)
def names_secret(name: str) -> bool:
    if not name.lower().endswith(_ENDINGS):
        return False
    return _SECRET.search(name[-60:]) is not None and not _ABOUT_A_SECRET.match(name)


def handled(key: str) -> str:
    """Among what is cleared: only the part under this key was tested."""
    return f"{HANDLED} {key}"


def united(groups: Iterable[Labels]) -> Labels:
    """Without repeats. Past the limit, outside input is the last to go."""
    filled = list(filter(None, groups))
    if not filled:
        return ()
    if len(filled) == 1 and len(filled[0]) <= _MOST_LABELS:
        return filled[0]
    distinct: dict[object, TaintLabel] = {}
    for group in filled:
        for label in group:
            distinct.setdefault(replace(label, trace=(), calls=0, forks=0), label)
    if len(distinct) <= _MOST_LABELS:
        return tuple(distinct.values())
    labels = sorted(distinct.values(), key=lambda e: (_FIRST_KEPT.get(e.root, 3), len(e.cleared)))
    return tuple(labels[:_MOST_LABELS])


def either(values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    groups, text = [], HOLE
    for value in values:
        groups.append(value.labels)
        text = (value.text or HOLE) if text == HOLE else text
    return Value(united(groups), text)


def spliced(parts: Sequence[Value], step: TraceStep | None = None) -> Value:
    """The parts as one string."""
    whole = "".join(part.text for part in parts)
    groups, start = [], 0
    for part in parts:
        end = start + len(part.text)
        if part.labels:
            before = whole[:start] if start < 2 * _TEXT_END else _ends(whole, start)
            after = whole[end : end + _TEXT_END]
            groups.append(tuple(_between(each, before, after, step) for each in part.labels))
        start = end
    return Value(united(groups), clipped(whole))


def clipped(text: str) -> str:
    return text if len(text) <= 2 * _TEXT_END else _ends(text, len(text))


def stored(labels: Labels, key: str) -> Labels:
    return tuple([replace(each, under=(key, *each.under)[:_MOST_KEYS]) for each in labels])


def selected(labels: Labels, key: str, inputs: Inputs) -> Labels:
    """What is read from a value under a key."""
    if len(labels) > 1 and (key in inputs.text_fields or key in inputs.object_fields):
        # A parameter that is taken for a request is not also one of unknown origin.
        requests = {each.name for each in labels if each.root == "request"}
        labels = tuple(s for s in labels if s.root != "parameter" or s.name not in requests)
    return tuple([found for each in labels if (found := _selected(each, key, inputs))])


def cleared(labels: Labels, kinds: frozenset[str]) -> Labels:
    return tuple([replace(each, cleared=each.cleared | kinds) for each in labels])


def drawn(value: Value) -> Value:
    """All that is left of a value in a number: whether chance decided it."""
    return Value(tuple([each for each in value.labels if each.root == "random"]))


def traced(labels: Labels, step: TraceStep) -> Labels:
    steps = (step,)
    return tuple(
        [e if e.root == "unknown" else replace(e, trace=_joined(e.trace, steps)) for e in labels]
    )


def passed_on(labels: Labels, step: TraceStep, *, forks: bool) -> Labels:
    way = traced(labels, step)
    return tuple([replace(e, calls=e.calls + 1, forks=e.forks + forks) for e in way])


def without(labels: Labels, mark: str) -> Labels:
    return tuple(replace(each, cleared=each.cleared - {mark}) for each in labels)


def obscured(labels: Labels, *, is_given_data: bool = True) -> Labels:
    """After a call that nothing is known of, which may have hashed, escaped or dropped them."""
    result = (TaintLabel("unknown", is_unsure=is_given_data),)
    kept = (each for each in labels if each.root not in ("unknown", "request", "setting"))
    return united(
        [tuple(replace(s, is_unsure=True, cleared=s.cleared | LEAKS) for s in kept), result]
    )


def substituted(outer: TaintLabel, given: Labels, inputs: Inputs) -> Labels:
    """Do to what a root turns out to be all that was done to the root."""
    for key in outer.path:
        given = selected(given, key, inputs)
    if outer == TaintLabel(outer.root, outer.name, outer.unit, outer.number, outer.path):
        return given
    return tuple([_passed_through(inner, outer) for inner in given])


def _passed_through(inner: TaintLabel, outer: TaintLabel) -> TaintLabel:
    marks = _loosened(inner) if outer.is_spliced else inner.cleared
    return replace(
        inner,
        under=outer.under if outer.is_spliced else (*outer.under, *inner.under)[:_MOST_KEYS],
        cleared=marks | outer.cleared if outer.cleared else marks,
        is_spliced=inner.is_spliced or outer.is_spliced,
        before=clipped(outer.before + inner.before) if outer.before else inner.before,
        after=(inner.after + outer.after)[:_TEXT_END],
        is_unsure=inner.is_unsure or outer.is_unsure,
        is_possible=inner.is_possible or outer.is_possible,
        secret=inner.secret or outer.secret,
        schema=outer.schema or inner.schema,
        trace=_joined(inner.trace, outer.trace) if outer.trace else inner.trace,
        calls=inner.calls + outer.calls,
        forks=inner.forks + outer.forks,
    )


def _selected(label: TaintLabel, key: str, inputs: Inputs) -> TaintLabel | None:
    if label.under:
        is_key = key == KEYS and label.under[0] == ANY_KEY and KEYS in label.path
        if is_key or key == label.under[0]:
            return replace(label, under=label.under[1:])
        is_there = ANY_KEY in (key, label.under[0])
        return replace(label, under=label.under[1:], cleared=_loosened(label)) if is_there else None
    secret = key if names_secret(key) else label.secret if key == ANY_KEY else ""
    if label.is_spliced:
        return label
    if label.is_unsure and key not in (ANY_KEY, KEYS):
        return TaintLabel("unknown", secret=secret)
    if label.root == "unknown" and secret == label.secret:
        return label
    if label.root == "request":
        if key not in inputs.text_fields and key not in inputs.object_fields:
            return TaintLabel("unknown", f"{label.name}.{key}")
        safe = NEED_OBJECTS if key in inputs.text_fields else frozenset()
        safe |= label.cleared & ACCESS | inputs.marks_of(key)
        safe |= {UPLOAD} if key in inputs.upload_fields else set()
        safe |= {OWN_ADDRESS} if key in inputs.address_fields else set()
        return replace(label, root="remote", name=f"{label.name}.{key}", cleared=safe)
    if key in inputs.server_fields and label.schema == "request" and not label.path:
        return TaintLabel("unknown", f"{label.name}.{key}")
    # A key is a string, so it holds no operator.
    safe = label.cleared | {"nosql"} if key == KEYS else label.cleared
    if UPLOAD in safe and key in inputs.upload_names:
        safe -= {UPLOAD}
    if OWN_ADDRESS in safe and key not in _WITH_HOST:
        safe -= {OWN_ADDRESS}
    if ENCODED in safe and key.isidentifier() and key not in _OF_AN_ADDRESS:
        safe -= {ENCODED}
    return replace(label, path=(*label.path, key)[:_MOST_KEYS], secret=secret, cleared=safe)


def _loosened(label: TaintLabel) -> frozenset[str]:
    return label.cleared | {LOOSE} if label.under else label.cleared


def _between(label: TaintLabel, before: str, after: str, step: TraceStep | None) -> TaintLabel:
    return replace(
        label,
        under=(),
        cleared=_loosened(label),
        is_spliced=True,
        before=clipped(before + label.before),
        after=(label.after + after)[:_TEXT_END],
        trace=_joined(label.trace, (step,)) if step else label.trace,
    )


def _ends(text: str, end: int) -> str:
    return f"{text[:_TEXT_END]} {text[end - _TEXT_END + 1 : end]}"


def _joined(first: tuple[TraceStep, ...], second: tuple[TraceStep, ...]) -> tuple[TraceStep, ...]:
    """A long way keeps its two ends."""
    trace = first + second
    return trace if len(trace) <= 2 * _WAY_END else trace[:_WAY_END] + trace[-_WAY_END:]
