"""How grave it is that a value of some origin reaches a sink, and how to say so."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import GRAVE, SEVERITIES, Confidence, Severity
from aigi_analyzers.semantic.credentials import is_private_by_kind
from aigi_analyzers.taint.grounds import has_grounds, is_wrong_anyway
from aigi_analyzers.taint.labels import (
    ADMINISTRATOR,
    AFTER_THE_HOST,
    CALLERS,
    DECLARED,
    IN_A_PAGE,
    OPERATOR,
    OUTSIDE,
    OWN_ADDRESS,
    PICKED,
    SEGMENT,
    SHARED,
    UNPROVEN_CHECK,
    UNREAD_CHECK,
    UPLOAD,
)
from aigi_analyzers.taint.summary import SinkUse, TaintLabel
from aigi_analyzers.taint.texts import (
    awaits_value,
    has_clause,
    has_markup,
    is_escaped,
    is_escaped_for_other_quotes,
    settles_host,
)


class Verdict(Struct, frozen=True):
    rule: str
    severity: Severity
    confidence: Confidence
    message: str


class _Harm(Struct, frozen=True):
    rule: str
    from_outside: Severity
    from_unknown: Severity | None
    """None where handling any value is the ordinary job of a function, as in opening a file."""
    wording: str


_HARMS = {
    "sql": _Harm("sql-injection", "critical", "medium", "reaches the text of a query in {}"),
    "nosql": _Harm("nosql-injection", "high", None, "may put operators in the filter of {}"),
    "filter": _Harm("filter-injection", "high", "low", "reaches the text of a filter in {}"),
    "shell": _Harm("command-injection", "critical", "medium", "reaches a shell through {}"),
    "program": _Harm("command-injection", "critical", None, "chooses the program in {}"),
    "code": _Harm("code-injection", "critical", "medium", "reaches {}, which runs it"),
    "template": _Harm("template-injection", "critical", "medium", "becomes a template in {}"),
    "pickle": _Harm("unsafe-deserialisation", "critical", "medium", "reaches {}"),
    "html": _Harm("html-injection", "high", "medium", "is written into HTML unescaped, by {}"),
    "xml": _Harm("external-entities", "high", "low", "is parsed by {}, which loads entities"),
    "path": _Harm("path-traversal", "high", None, "chooses the path in {}"),
    "request": _Harm("request-forgery", "high", None, "chooses the address in {}"),
    "redirect": _Harm("open-redirect", "medium", None, "chooses where {} sends the user"),
    "regex": _Harm("regex-injection", "medium", None, "becomes a pattern in {}"),
    "lookup": _Harm("unchecked-lookup", "medium", None, "chooses a name in {}"),
    "fields": _Harm("mass-assignment", "medium", None, "chooses which fields {} sets"),
    "panic": _Harm("panic-on-input", "medium", None, "can make {} panic"),
}
RULE_OF = {sink_kind: harm.rule for sink_kind, harm in _HARMS.items()}
KINDS_OF: dict[str, frozenset[str]] = {
    **{rule: frozenset(k for k in RULE_OF if RULE_OF[k] == rule) for rule in RULE_OF.values()},
    "exposed-secret": frozenset({"log", "response"}),
}
_PAST_ESCAPING = frozenset({"code", "pickle"})
"""No call makes a stranger's text safe for these, short of dropping it."""
_CURED_BY_A_CHECK = frozenset({"path", "request", "nosql"})
"""Here a check that may be too weak stops a finding from blocking. A query needs more than that."""
_MOST_FORKS = 3
_MOST_STEPS = 6
_ADMITS = regex(r"(?i)reset|otp|verif|recover|session_?(?:token|key)|api_?key|password")
_NO_FREE_TEXT = regex(r"(?:(?:^|_)(?:id|pk|url|path|count|size|index|html|data)|Id|Url|Html)$")
_RANK = SEVERITIES.index
_TAKE_TEXT = frozenset({"sql", "shell", "html", "path", "request", "regex", "filter"})
_COLLECTION = regex(r"^[A-Z]\w*\.\w+\(|(?:^|[._])db\b|(?i:collection|mongo)")
_PASSWORD = regex(r"pass(?:word|wd|phrase)$|pwd$", re.IGNORECASE)


def verdicts_on(use: SinkUse, labels: Sequence[TaintLabel]) -> list[tuple[Verdict, TaintLabel]]:
    found = [(verdict, label) for label in labels if (verdict := _verdict(use, label))]
    harmful = [label for _, label in found]
    return [(_ranked(verdict, use, label, harmful), label) for verdict, label in found]


def _ranked(verdict: Verdict, use: SinkUse, label: TaintLabel, beside: list[TaintLabel]) -> Verdict:
    if use.kind == "sql" and is_escaped_for_other_quotes(label.cleared, label.before):
        # The escape shows that the value may hold a quote.
        message = f"{verdict.message}, in quotes that it was not escaped for"
        return Verdict(verdict.rule, max(verdict.severity, "high", key=_RANK), "high", message)
    if use.kind == "path" and SEGMENT in label.cleared:
        # With no slash it climbs one folder at most, except on Windows.
        return _shown(verdict)
    if use.kind in ("path", "request") and ADMINISTRATOR in label.cleared:
        # To choose the server's folders and peers is what an administrator is for.
        return _shown(verdict)
    if use.kind == "sql" and DECLARED in label.cleared and not awaits_value(label.before):
        # Where a column stands, it is the name of a field.
        return _shown(verdict)
    for _ in range(_doubts(use, label)):
        verdict = _lowered(verdict)
    is_promoted = verdict.confidence == "medium" and is_wrong_anyway(use, label)
    if verdict.confidence == "high" or is_promoted:
        return replace(verdict, confidence="high" if has_grounds(use, label, beside) else "medium")
    return verdict


def is_evident(use: SinkUse, label: TaintLabel, verdict: Verdict) -> bool:
    """The flow shows what its rule otherwise presumes."""
    if use.kind == "redirect":
        return not label.calls
    if use.kind == "digest":
        return use.form == "sure"
    if use.kind == "response":
        return verdict.severity in GRAVE and is_private_by_kind(label.secret)
    if use.kind == "token":
        return _ADMITS.search(use.sink) is not None
    if use.kind in ("sql", "shell") and label.root in CALLERS:
        return is_escaped_for_other_quotes(label.cleared, label.before)
    return verdict.severity in GRAVE


def is_from_within(use: SinkUse, label: TaintLabel) -> bool:
    """The sink does harm with a stranger's value, and none is seen to reach it."""
    return use.kind in _HARMS and (label.root != "remote" or OPERATOR in label.cleared)


def names_collection(sink: str) -> bool:
    return _COLLECTION.search(sink) is not None


def _doubts(use: SinkUse, label: TaintLabel) -> int:
    """How many ranks it goes down, for what was not seen on the way."""
    if label.root not in OUTSIDE:
        return label.is_possible
    marks = label.cleared
    doubts = (
        SHARED in marks,
        # Every branch is taken to be possible with every other, which grows less likely with each.
        label.forks > _MOST_FORKS,
        label.is_possible or (label.is_unsure and use.kind not in _PAST_ESCAPING),
        UNREAD_CHECK in marks or (UNPROVEN_CHECK in marks and use.kind in _CURED_BY_A_CHECK),
        # What a call made of it, and is run whole, is as a rule a query builder's object.
        use.kind == "sql" and label.is_unsure and not has_clause(_around(label)),
        # Markup that a call made, with no tag of the program's own around it, is a template's.
        use.kind == "html" and label.is_unsure and not has_markup(_around(label)),
        # A browser escapes its own address.
        use.kind == "html" and marks >= {OWN_ADDRESS, IN_A_PAGE},
        # A fetcher that is this far from the request is there to fetch what it is given.
        use.kind == "request" and label.calls > 1,
        # The caller may have seen that the field is there.
        use.kind == "panic" and bool(label.path) and label.calls > 0,
    )
    return sum(doubts)


def _lowered(verdict: Verdict) -> Verdict:
    """From blocking to charged, and from charged to shown."""
    if verdict.severity in GRAVE:
        return replace(verdict, severity="medium", confidence="medium")
    return _shown(verdict)


def _shown(verdict: Verdict) -> Verdict:
    return replace(verdict, severity=min(verdict.severity, "medium", key=_RANK), confidence="low")


def _verdict(use: SinkUse, label: TaintLabel) -> Verdict | None:
    if use.kind in label.cleared or (label.root == "request" and use.kind in _HARMS):
        return None
    if use.kind not in _HARMS:
        return _of_a_secret(use, label)
    if label.root in ("setting", "random") or not _can_harm(use, label):
        return None
    harm = _HARMS[use.kind]
    sink = use.sink if " " in use.sink else f"`{use.sink}`"
    wording = "is joined into a query" if use.form == "draft" else harm.wording.format(sink)
    message = f"{_whence(label)} {wording}"
    judge = _from_outside if label.root in OUTSIDE else _from_unknown
    return judge(harm, use, label, message)


def _can_harm(use: SinkUse, label: TaintLabel) -> bool:
    key = label.under[0] if label.under else ""
    if use.kind in _TAKE_TEXT and key.isidentifier() and key not in use.keys.split():
        # It is in a field of an object, which the sink does not read.
        return False
    is_apt = _LOOKS_THE_PART.get(use.kind, _always)(use, label)
    return is_apt and not is_escaped(use.kind, label.cleared, label.before)


def severity_from_outside(rule: str) -> Severity | None:
    """What a rule that follows data says of outside input. None for the other rules."""
    severities = (harm.from_outside for harm in _HARMS.values() if harm.rule == rule)
    return max(severities, key=SEVERITIES.index, default=None)


def _from_outside(harm: _Harm, use: SinkUse, label: TaintLabel, message: str) -> Verdict | None:
    if use.kind == "panic" and label.root == "keyboard":
        # A program's own user can stop it anyway, and only loses the reason why.
        return Verdict(harm.rule, "low", "high", message)
    if OPERATOR in label.cleared:
        # No right is gained, but an odd file name is still run by accident.
        verdict = Verdict(harm.rule, "medium", "high", message)
        return _shown(verdict) if use.kind != "code" and _is_option(label) else verdict
    if use.form == "draft":
        return Verdict(
            harm.rule, "high" if awaits_value(label.before) else "medium", "medium", message
        )
    if label.is_unsure and use.kind in _PAST_ESCAPING:
        return Verdict(harm.rule, "high", "medium", message)
    return Verdict(harm.rule, harm.from_outside, "high", message)


def _is_option(label: TaintLabel) -> bool:
    """A command's declared parameter, and not a word that is taken raw from the command line."""
    return label.name.isidentifier()


def _from_unknown(harm: _Harm, use: SinkUse, label: TaintLabel, message: str) -> Verdict | None:
    if harm.from_unknown is None or not _is_suspect(use, label):
        return None
    if _is_open(use, label):
        # Further from the sink, no caller in view more often means that we lost them.
        is_in_place = not (label.calls or label.path)
        return Verdict(harm.rule, "high", "high" if is_in_place else "medium", message)
    is_charged = _IS_BAD_IN_ITSELF.get(use.kind, _is_sure_sink)(use, label)
    return Verdict(harm.rule, harm.from_unknown, "medium" if is_charged else "low", message)


def _is_own_parameter(label: TaintLabel) -> bool:
    """A parameter as it was given, at most one call away from the sink."""
    is_near = label.calls <= 1
    return label.root in CALLERS and is_near and not label.is_unsure and not label.path


def _is_sure_sink(use: SinkUse, _: TaintLabel) -> bool:
    return use.form == "sure"


def _could_be_bound(use: SinkUse, label: TaintLabel) -> bool:
    """Tables, columns and whole clauses must be joined in, and are seldom a stranger's."""
    # What is joined into a list is as a rule its row of placeholders.
    if awaits_value(label.before) and not label.before.rstrip().endswith("("):
        return not label.is_unsure and len(label.trace) <= _MOST_STEPS
    return _is_own_parameter(label) and not label.calls and use.form != "draft"


def _is_callers_command(use: SinkUse, label: TaintLabel) -> bool:
    is_near = not label.path or label.calls <= 1
    return use.form == "sure" and label.root in CALLERS and is_near and not label.is_unsure


def _is_raw_in_markup(use: SinkUse, label: TaintLabel) -> bool:
    if use.act == "embeds" and not label.is_spliced:
        return label.root in CALLERS and not (label.is_unsure or label.calls)
    if _NO_FREE_TEXT.search(label.path[-1] if label.path else label.name):
        return False
    if label.is_spliced:
        return has_markup(_around(label)) and not label.is_unsure and label.calls <= 1
    # A server's markup is made by its templates. An element is set to what a call made of data.
    return use.act == "renders" and (_is_own_parameter(label) or label.is_unsure)


_IS_BAD_IN_ITSELF: dict[str, Callable[[SinkUse, TaintLabel], bool]] = {
    "sql": _could_be_bound,
    "shell": _is_callers_command,
    "html": _is_raw_in_markup,
    "filter": lambda _, label: _is_own_parameter(label),
}
"""When a value that is not known to come from outside is still worth the change."""


def _is_suspect(use: SinkUse, label: TaintLabel) -> bool:
    """A function that is handed a whole query or template is only passing it on."""
    if use.kind in ("sql", "filter", "template"):
        return label.is_spliced and (use.kind != "sql" or has_clause(_around(label)))
    return True


def _is_open(use: SinkUse, label: TaintLabel) -> bool:
    """A caller's value is set in a command, or where a query wants a value: no quoting is safe."""
    if label.root not in CALLERS or not label.is_spliced or label.is_unsure or use.form == "draft":
        return False
    if use.kind == "shell":
        is_command = use.form == "sure" and label.before[:1] not in ("", "\0")
        return is_command and _is_own_parameter(label)
    is_near = not label.path or label.calls <= 1
    return use.kind == "sql" and awaits_value(label.before) and is_near


def _around(label: TaintLabel) -> str:
    return f"{label.before} {label.after}"


def _is_query(use: SinkUse, label: TaintLabel) -> bool:
    return use.form != "vague" or has_clause(_around(label))


def _is_page(use: SinkUse, label: TaintLabel) -> bool:
    """These calls also send JSON and plain text."""
    if use.form != "vague":
        return True
    if label.root == "remote" and not label.is_unsure:
        return label.is_spliced or (bool(label.path) and not label.under)
    return label.root != "unknown" and has_markup(_around(label))


def _is_structure(use: SinkUse, label: TaintLabel) -> bool:
    if label.is_spliced or label.is_unsure:
        return False
    if use.kind == "fields":
        return not label.under and not label.path
    # An operator of the author's own takes the value as it is, and `where` is not MongoDB's.
    return not any(key in ("$eq", "$in", "where") for key in label.under)


def _chooses_host(_: SinkUse, label: TaintLabel) -> bool:
    if OWN_ADDRESS in label.cleared or any(key in AFTER_THE_HOST for key in label.under[:1]):
        return False
    return not label.is_spliced or not settles_host(label.before)


def _always(_use: SinkUse, _label: TaintLabel) -> bool:
    return True


_LOOKS_THE_PART: dict[str, Callable[[SinkUse, TaintLabel], bool]] = {
    "sql": _is_query,
    "html": _is_page,
    "path": lambda _, label: UPLOAD not in label.cleared,
    "nosql": _is_structure,
    "fields": _is_structure,
    "request": _chooses_host,
    "redirect": _chooses_host,
    "lookup": lambda _, label: not label.is_spliced or label.before.endswith("/"),
    "program": lambda _, label: label.root == "remote" and label.under in ((), ("0",)),
}


def _of_a_secret(use: SinkUse, label: TaintLabel) -> Verdict | None:
    name = label.secret[:60]
    if use.kind == "token":
        return _of_a_token(use, label)
    if not name:
        return None
    if use.kind == "digest":
        message = f"`{name}` is hashed by `{use.sink}`, which is fast enough to guess it"
        return (
            Verdict("weak-password-hash", "high", "high", message)
            if _PASSWORD.search(name)
            else None
        )
    is_sure = label.root in (*OUTSIDE, "setting")
    if use.kind == "log":
        message = f"`{name}` is written out by `{use.sink}`"
        is_sure = is_sure and not label.under
        return Verdict("exposed-secret", "medium", "high" if is_sure else "medium", message)
    if label.calls and (label.forks or label.is_possible):
        # What a call gives back is its reply, although it may hold the request on some branch.
        return Verdict("exposed-secret", "medium", "low", f"`{name}` may be sent in a response")
    if label.root == "setting":
        return Verdict("exposed-secret", "high", "high", f"`{name}` is sent in a response")
    if "pass" in name.lower() or (name.isupper() and label.root != "remote"):
        return Verdict("exposed-secret", "medium", "medium", f"`{name}` is sent in a response")
    return None


def _of_a_token(use: SinkUse, label: TaintLabel) -> Verdict | None:
    message = f"`{use.sink[:60]}` comes from `{label.name}`, which is predictable"
    # One choice is a pick from a list, such as a word. A credential takes many.
    is_pick = PICKED in label.cleared
    is_drawn = label.root == "random" and not label.under and (label.is_spliced or not is_pick)
    return Verdict("guessable-token", "medium", "high", message) if is_drawn else None


def _whence(label: TaintLabel) -> str:
    keys = (key for key in label.path if key.isidentifier())
    name = ".".join(filter(None, [label.name, *keys]))[-80:]
    if label.root in OUTSIDE:
        return f"outside input `{name}`"
    if name in ("", "*") or label.is_unsure:
        return "a value of unknown origin"
    return f"the parameter `{name}`" if label.root in CALLERS else f"`{name}`"
