"""The closed lists of grounds on which a flow is sure, and on which it blocks an application.

A flow that is on neither list may well be a fault. It is only not shown to be one.
"""

from collections.abc import Callable, Sequence

from aigi_analyzers.regexes import regex
from aigi_analyzers.taint.labels import (
    ADDED,
    ADMINISTRATOR,
    ANY_KEY,
    DECODED,
    ENCODED,
    GUARDED,
    HANDED_OVER,
    HANDLED,
    IN_A_FOLDER,
    KEPT,
    KEYS,
    LOOSE,
    NEED_OBJECTS,
    OUTSIDE,
    POSTED,
    QUESTIONED,
    RESERVED,
    REWRITTEN,
    ROUTED,
    SEGMENT,
    SHARED,
    UNLINKED,
    UNPROVEN_CHECK,
    UNREAD_CHECK,
    WHOLE_ADDRESS,
    handled,
)
from aigi_analyzers.taint.summary import SinkUse, TaintLabel
from aigi_analyzers.taint.texts import awaits_value, has_markup, is_escaped_for_other_quotes

PAST_ESCAPING = frozenset({"code", "pickle"})
"""No call makes a stranger's text safe for these, short of dropping it."""
CURED_BY_A_CHECK = frozenset({"path", "request", "nosql"})
"""Here a check that may be too weak stops a finding from blocking. A query needs more than that."""
_CHOICES = frozenset({"path", "request", "redirect"})
"""Sinks that are given outside input by design, once it has been looked into."""
_OFF_THE_WAY = frozenset({KEPT, LOOSE, QUESTIONED, REWRITTEN, SHARED, UNPROVEN_CHECK, UNREAD_CHECK})
_MOST_CALLS = 3
_MOST_PROVEN_CALLS = 2
_PARSED_PARTS = "host hostname netloc origin pathname parent parents parts".split()
_WITHIN_A_NAME = regex(r"(?:[^./]\.|[\w-])$")
_FIXED_NAME = regex(r"/[\w.-]*\w$")
_ONWARD = regex(r"(?i)next|redirect|return|continue|callback")
_CREDENTIAL = regex(r"(?i)token|otp|code|pass|secret|key")


def is_wrong_anyway(use: SinkUse, label: TaintLabel) -> bool:
    """A stranger's value is run, or stands where it could be bound, whatever was done to it."""
    if label.root != "remote" or label.is_possible or ADMINISTRATOR in label.cleared:
        return False
    if use.kind == "shell":
        return use.form == "sure" and label.is_spliced
    return use.kind in PAST_ESCAPING or (use.kind == "sql" and awaits_value(label.before))


def is_sure(use: SinkUse, label: TaintLabel, *, is_attack: bool) -> bool:
    """Whether the way is short and understood, and a stranger can take it."""
    marks = label.cleared
    if is_wrong_anyway(use, label):
        return True
    if label.calls > _MOST_CALLS or not marks.isdisjoint((UNPROVEN_CHECK, QUESTIONED)):
        return False
    if not is_attack:
        # A helper that hashes anything is as often given a password for another's protocol.
        return use.kind != "digest" or label.root in OUTSIDE or not label.calls
    if label.root == "keyboard" or ADMINISTRATOR in marks:
        return False
    if use.kind in CURED_BY_A_CHECK and not marks.isdisjoint((KEPT, HANDLED)):
        return False
    if use.kind in ("html", "redirect") and UNLINKED in marks:
        # These attacks need a victim's browser to send the value.
        return False
    if use.kind in _CHOICES:
        return _chooses_freely(use, label)
    return use.kind != "html" or not _is_encoded(label)


def _chooses_freely(use: SinkUse, label: TaintLabel) -> bool:
    """It arrives untested and untouched, where it can name any file, server or site."""
    marks = label.cleared
    if not marks.isdisjoint((HANDLED, *map(handled, (*label.path, *_PARSED_PARTS)))):
        return False
    if use.kind == "request":
        return True
    if not marks.isdisjoint((SEGMENT, ROUTED)):
        return False
    if use.kind == "redirect":
        # No link fills in a form, but a site's own forms hand on the `next` of their address.
        is_linked = POSTED not in marks or any(map(_ONWARD.search, label.path))
        stays_here = WHOLE_ADDRESS in marks and _is_encoded(label)
        # A second slash makes a host of what follows.
        return is_linked and label.before in ("", "/") and not stays_here
    is_read = use.act in ("reads", "lists")
    has_fixed_end = _FIXED_NAME.search(label.after) or (is_read and label.after.strip("/"))
    return not (has_fixed_end or _WITHIN_A_NAME.search(label.before) or use.act == "makes folder")


def _is_encoded(label: TaintLabel) -> bool:
    return ENCODED in label.cleared and DECODED not in label.cleared


def is_proven(use: SinkUse, label: TaintLabel, beside: Sequence[TaintLabel]) -> bool:
    """Whether a request's way to a sink is one that an application's owner would close.

    `beside` is all that reaches the sink.
    """
    marks = label.cleared
    if use.kind == "sql" and is_escaped_for_other_quotes(marks, label.before):
        return True
    # A script in a page attacks its reader, whatever their rank.
    if RESERVED in marks and not (use.kind == "html" and GUARDED in marks):
        return False
    if use.kind == "pickle" or (use.kind == "sql" and awaits_value(label.before)):
        # To bind the value, or to use another format, is right whatever was checked.
        return not label.is_unsure or use.kind == "pickle"
    if label.is_unsure or label.calls > _MOST_PROVEN_CALLS or not marks.isdisjoint(_OFF_THE_WAY):
        return False
    # A refusal repeats the very value that failed the test.
    if not marks.isdisjoint((HANDLED, HANDED_OVER)) and use.act != "refuses":
        return False
    if use.kind == "path" and any(map(_is_whole, beside)):
        # Whoever names the folder is meant to, unless anyone at all can read any file by it.
        return use.act == "reads" and GUARDED not in marks
    return use.kind not in _GROUNDS or _GROUNDS[use.kind](label)


def _is_whole(label: TaintLabel) -> bool:
    return (
        label.root == "remote" and not label.before.strip("/") and IN_A_FOLDER not in label.cleared
    )


def _is_reflected(label: TaintLabel) -> bool:
    """It is one named text, which a link can set, or else a form on another site."""
    marks = label.cleared
    is_named = KEYS not in label.path and set(label.path) != {ANY_KEY}
    if not is_named or (ADDED in marks and not label.is_spliced):
        return False
    if POSTED in marks:
        # A body that may hold objects is as often JSON, which no form sends.
        is_among_tags = has_markup(f"{label.before} {label.after}")
        is_of_a_form = is_among_tags or marks >= NEED_OBJECTS or DECODED in marks
        return is_of_a_form and GUARDED not in marks
    return True


def _picks_a_record(label: TaintLabel) -> bool:
    """A user can as a rule list what an operator would find. A stranger cannot."""
    return (
        GUARDED not in label.cleared or not label.under or any(map(_CREDENTIAL.search, label.under))
    )


_GROUNDS: dict[str, Callable[[TaintLabel], bool]] = {
    "html": _is_reflected,
    "nosql": _picks_a_record,
    # A whole statement is a console's, and so is a whole command behind a sign-in.
    "sql": lambda label: bool(label.before.strip()),
    "shell": lambda label: bool(label.before.strip()) or GUARDED not in label.cleared,
    "code": lambda label: not _is_encoded(label),
}
