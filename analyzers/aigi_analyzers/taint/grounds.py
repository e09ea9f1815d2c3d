"""The closed list of grounds on which a flow has high confidence, and so blocks an application.

A flow without them may well be a fault. It is only not shown to be one.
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
    LEAKS,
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
from aigi_analyzers.taint.texts import awaits_value, has_markup

_NO_ATTACKS = LEAKS - {"panic"}
_CHOICES = frozenset({"path", "request", "redirect"})
"""Sinks that are given outside input by design, once it has been looked into."""
_OFF_THE_WAY = frozenset({KEPT, LOOSE, QUESTIONED, REWRITTEN, SHARED, UNPROVEN_CHECK, UNREAD_CHECK})
_MOST_CALLS = 2
_PARSED_PARTS = "host hostname netloc origin pathname parent parents parts".split()
_WITHIN_A_NAME = regex(r"(?:[^./]\.|[\w-])$")
_EXTENSIONS = frozenset({"suffix", "suffixes"})
_FIXED_NAME = regex(r"/[\w.-]*\w$")
_ONWARD = regex(r"(?i)next|redirect|return|continue|callback")
_WEBHOOK = regex(r"(?i)web_?hook")
_CREDENTIAL = regex(r"(?i)token|otp|code|pass|secret|key")
_ACCOUNT = regex(r"(?i)token|otp|code|pass|secret|.key|mail|user|login|phone|id$")


def is_wrong_anyway(use: SinkUse, label: TaintLabel) -> bool:
    """To bind the value, or to use another format, is right whatever was checked."""
    if label.root != "remote" or label.is_possible:
        return False
    could_be_bound = use.kind == "sql" and awaits_value(label.before) and not label.is_unsure
    return could_be_bound or use.kind == "pickle"


def has_grounds(use: SinkUse, label: TaintLabel, beside: Sequence[TaintLabel]) -> bool:
    """Whether the way is one that an owner would close. `beside` is all that reaches the sink."""
    marks = label.cleared
    if use.kind == "digest" and label.root not in OUTSIDE and label.calls:
        # A helper that hashes anything is as often given a password for another's protocol.
        return False
    if use.kind in _NO_ATTACKS or label.root not in OUTSIDE:
        return label.calls <= _MOST_CALLS + 1 and marks.isdisjoint((UNPROVEN_CHECK, QUESTIONED))
    if not _is_open_to_users(use, label):
        return False
    if is_wrong_anyway(use, label):
        return True
    # Whoever names the folder is meant to, unless anyone at all can read any file by it.
    is_open_read = use.act == "reads" and GUARDED not in marks
    if use.kind == "path" and not is_open_read and any(map(_is_whole, beside)):
        return False
    return _arrives_untested(use, label) and (use.kind not in _OWN or _OWN[use.kind](use, label))


def _is_open_to_users(use: SinkUse, label: TaintLabel) -> bool:
    marks = label.cleared
    # A script in a page attacks its reader, whatever their rank.
    is_reserved = RESERVED in marks and not (use.kind == "html" and GUARDED in marks)
    return label.root == "remote" and not (is_reserved or ADMINISTRATOR in marks)


def _arrives_untested(use: SinkUse, label: TaintLabel) -> bool:
    marks = label.cleared
    if label.is_unsure or label.calls > _MOST_CALLS or not marks.isdisjoint(_OFF_THE_WAY):
        return False
    if use.kind in _CHOICES and not marks.isdisjoint(map(handled, (*label.path, *_PARSED_PARTS))):
        return False
    # A refusal repeats the very value that failed the test.
    return use.act == "refuses" or marks.isdisjoint((HANDLED, HANDED_OVER))


def _is_encoded(label: TaintLabel) -> bool:
    return ENCODED in label.cleared and DECODED not in label.cleared


def _is_whole(label: TaintLabel) -> bool:
    return (
        label.root == "remote" and not label.before.strip("/") and IN_A_FOLDER not in label.cleared
    )


def _names_any_file(use: SinkUse, label: TaintLabel) -> bool:
    if use.act == "makes folder" or not label.cleared.isdisjoint((SEGMENT, ROUTED)):
        return False
    if not _EXTENSIONS.isdisjoint(label.path):
        return False
    is_read = use.act in ("reads", "lists")
    has_fixed_end = _FIXED_NAME.search(label.after) or (is_read and label.after.strip("/"))
    return not (has_fixed_end or _WITHIN_A_NAME.search(label.before))


def _reaches_any_host(use: SinkUse, label: TaintLabel) -> bool:
    """To call a webhook is a feature, and a user who sees no reply gains little."""
    is_webhook = use.act == "notifies" or any(map(_WEBHOOK.search, (label.name, *label.path)))
    return not (is_webhook or (use.act == "probes" and GUARDED in label.cleared))


def _leads_off_the_site(_: SinkUse, label: TaintLabel) -> bool:
    marks, part = label.cleared, label.name.rpartition(".")[2]
    # No link fills in a form, but a site's own forms hand on the `next` of their address.
    is_linked = POSTED not in marks or any(map(_ONWARD.search, label.path))
    if not (is_linked and marks.isdisjoint((UNLINKED, SEGMENT, ROUTED))):
        return False
    # The page's own address, or its query string with one more field.
    if _is_encoded(label) and (WHOLE_ADDRESS in marks or label.after.startswith("&")):
        return False
    # A second slash makes a host of what follows, but a route's own segment holds none.
    return not label.before or (label.before == "/" and part != "params")


def _is_reflected(_: SinkUse, label: TaintLabel) -> bool:
    """It is one named text, which a link can set, or else a form on another site."""
    marks = label.cleared
    is_named = KEYS not in label.path and set(label.path) != {ANY_KEY}
    if not is_named or (ADDED in marks and not label.is_spliced):
        return False
    if UNLINKED in marks or _is_encoded(label):
        return False
    if POSTED in marks:
        # A body that may hold objects is as often JSON, which no form sends.
        is_among_tags = has_markup(f"{label.before} {label.after}")
        is_of_a_form = is_among_tags or marks >= NEED_OBJECTS or DECODED in marks
        return is_of_a_form and GUARDED not in marks
    return True


def _picks_a_record(_: SinkUse, label: TaintLabel) -> bool:
    """A user can as a rule list what an operator would find. A stranger cannot."""
    if label.calls and label.under and not any(map(_ACCOUNT.search, label.under)):
        # A helper is handed filters of every kind, and most only pick what anyone may name.
        return False
    return (
        GUARDED not in label.cleared or not label.under or any(map(_CREDENTIAL.search, label.under))
    )


_OWN: dict[str, Callable[[SinkUse, TaintLabel], bool]] = {
    "path": _names_any_file,
    "request": _reaches_any_host,
    "redirect": _leads_off_the_site,
    "html": _is_reflected,
    "nosql": _picks_a_record,
    # A whole statement is a console's, and so is a whole command behind a sign-in.
    "sql": lambda _, label: bool(label.before.strip()),
    "shell": lambda _, label: bool(label.before.strip()) or GUARDED not in label.cleared,
    "code": lambda _, label: not _is_encoded(label),
}
"""Each sink's own ground."""
