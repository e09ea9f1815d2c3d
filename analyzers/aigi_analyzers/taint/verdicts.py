"""How grave it is that a value of some origin reaches a sink, and how to say so."""

import re
from collections.abc import Callable
from typing import NamedTuple

from aigi_analyzers.scales import SEVERITIES, Confidence, Severity
from aigi_analyzers.taint.labels import CALLERS, OPERATOR, OUTSIDE, PICKED
from aigi_analyzers.taint.summary import SinkUse, TaintLabel
from aigi_analyzers.taint.texts import awaits_value, has_clause, has_markup, settles_host


class Verdict(NamedTuple):
    rule: str
    severity: Severity
    confidence: Confidence
    message: str


class _Harm(NamedTuple):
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
_PASSWORD = re.compile(r"pass(?:word|wd|phrase)$|pwd$", re.IGNORECASE)


def verdict_on(use: SinkUse, label: TaintLabel) -> Verdict | None:
    verdict = _verdict(use, label)
    if verdict and label.is_possible and verdict.severity in ("high", "critical"):
        return verdict._replace(severity="medium", confidence="medium")
    return verdict


def _verdict(use: SinkUse, label: TaintLabel) -> Verdict | None:
    if use.kind in label.cleared or (label.root == "request" and use.kind in _HARMS):
        return None
    if use.kind not in _HARMS:
        return _of_a_secret(use, label)
    harm = _HARMS[use.kind]
    if label.root in ("setting", "random") or not _LOOKS_THE_PART.get(use.kind, _always)(
        use, label
    ):
        return None
    sink = use.sink if " " in use.sink else f"`{use.sink}`"
    wording = "is joined into a query" if use.form == "draft" else harm.wording.format(sink)
    message = f"{_whence(label)} {wording}"
    judge = _from_outside if label.root in OUTSIDE else _from_unknown
    return judge(harm, use, label, message)


def severity_from_outside(rule: str) -> Severity | None:
    """What a rule that follows data says of outside input. None for the other rules."""
    severities = (harm.from_outside for harm in _HARMS.values() if harm.rule == rule)
    return max(severities, key=SEVERITIES.index, default=None)


def _from_outside(harm: _Harm, use: SinkUse, label: TaintLabel, message: str) -> Verdict | None:
    if OPERATOR in label.cleared:
        # No right is gained, but an odd file name is still run by accident.
        return Verdict(harm.rule, "medium", "medium" if label.is_unsure else "high", message)
    if label.is_unsure or use.form == "draft":
        is_grave = harm.from_outside == "critical"
        return Verdict(harm.rule, "high" if is_grave else "medium", "medium", message)
    # A program's own user can stop it anyway, and only loses the reason why.
    is_own = use.kind == "panic" and label.root == "keyboard"
    return Verdict(harm.rule, "low" if is_own else harm.from_outside, "high", message)


def _from_unknown(harm: _Harm, use: SinkUse, label: TaintLabel, message: str) -> Verdict | None:
    if harm.from_unknown is None or not _is_suspect(use, label):
        return None
    if _is_open(use, label):
        return Verdict(harm.rule, "high", "high", message)
    # Markup that some call made, and that is handed on whole, is usually escaped already.
    is_handed_on = use.kind == "html" and not label.is_spliced and not use.sink.endswith("HTML")
    is_slight = is_handed_on and (label.root == "unknown" or label.is_unsure)
    return Verdict(harm.rule, "low" if is_slight else harm.from_unknown, "medium", message)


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
        return label.before[:1] not in ("", "\0")
    return use.kind == "sql" and awaits_value(label.before)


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
    return not label.is_spliced or not settles_host(label.before)


def _always(_use: SinkUse, _label: TaintLabel) -> bool:
    return True


_LOOKS_THE_PART: dict[str, Callable[[SinkUse, TaintLabel], bool]] = {
    "sql": _is_query,
    "html": _is_page,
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
        return Verdict("exposed-secret", "medium", "high" if is_sure else "medium", message)
    if label.root == "setting":
        return Verdict("exposed-secret", "high", "high", f"`{name}` is sent in a response")
    if "pass" in name.lower() or (name.isupper() and label.root != "remote"):
        return Verdict("exposed-secret", "medium", "medium", f"`{name}` is sent in a response")
    return None


def _of_a_token(use: SinkUse, label: TaintLabel) -> Verdict | None:
    message = f"`{use.sink[:60]}` comes from `{label.name}`, which is predictable"
    # One choice is a pick from a list, such as a word. A credential takes many.
    is_pick = "choice(" in label.name or PICKED in label.cleared
    is_drawn = label.root == "random" and (label.is_spliced or not is_pick)
    return Verdict("guessable-token", "medium", "high", message) if is_drawn else None


def _whence(label: TaintLabel) -> str:
    keys = (key for key in label.path if key.isidentifier())
    name = ".".join(filter(None, [label.name, *keys]))[-80:]
    if label.root in OUTSIDE:
        return f"outside input `{name}`"
    if name in ("", "*") or label.is_unsure:
        return "a value of unknown origin"
    return f"the parameter `{name}`" if label.root in CALLERS else f"`{name}`"
