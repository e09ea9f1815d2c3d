"""How grave it is that a value of some origin reaches a sink, and how to say so."""

import re
from collections.abc import Callable
from typing import NamedTuple

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import SEVERITIES, Confidence, Severity
from aigi_analyzers.taint.labels import CALLERS, OPERATOR, OUTSIDE, PICKED
from aigi_analyzers.taint.summary import Strand, Use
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
RULE_OF = {hazard: harm.rule for hazard, harm in _HARMS.items()}
_PASSWORD = regex(r"pass(?:word|wd|phrase)$|pwd$", re.IGNORECASE)


def verdict_on(use: Use, strand: Strand) -> Verdict | None:
    verdict = _verdict(use, strand)
    if verdict and strand.is_possible and verdict.severity in ("high", "critical"):
        return verdict._replace(severity="medium", confidence="medium")
    return verdict


def _verdict(use: Use, strand: Strand) -> Verdict | None:
    if use.hazard in strand.cleared or (strand.root == "request" and use.hazard in _HARMS):
        return None
    if use.hazard not in _HARMS:
        return _of_a_secret(use, strand)
    harm = _HARMS[use.hazard]
    if strand.root in ("setting", "random") or not _LOOKS_THE_PART.get(use.hazard, _always)(
        use, strand
    ):
        return None
    label = use.label if " " in use.label else f"`{use.label}`"
    wording = "is joined into a query" if use.kind == "draft" else harm.wording.format(label)
    message = f"{_whence(strand)} {wording}"
    judge = _from_outside if strand.root in OUTSIDE else _from_unknown
    return judge(harm, use, strand, message)


def severity_from_outside(rule: str) -> Severity | None:
    """What a rule that follows data says of outside input. None for the other rules."""
    severities = (harm.from_outside for harm in _HARMS.values() if harm.rule == rule)
    return max(severities, key=SEVERITIES.index, default=None)


def _from_outside(harm: _Harm, use: Use, strand: Strand, message: str) -> Verdict | None:
    if OPERATOR in strand.cleared:
        # No right is gained, but an odd file name is still run by accident.
        return Verdict(harm.rule, "medium", "medium" if strand.is_unsure else "high", message)
    if strand.is_unsure or use.kind == "draft":
        is_grave = harm.from_outside == "critical"
        return Verdict(harm.rule, "high" if is_grave else "medium", "medium", message)
    # A program's own user can stop it anyway, and only loses the reason why.
    is_own = use.hazard == "panic" and strand.root == "keyboard"
    return Verdict(harm.rule, "low" if is_own else harm.from_outside, "high", message)


def _from_unknown(harm: _Harm, use: Use, strand: Strand, message: str) -> Verdict | None:
    if harm.from_unknown is None or not _is_suspect(use, strand):
        return None
    if _is_open(use, strand):
        return Verdict(harm.rule, "high", "high", message)
    # Markup that some call made, and that is handed on whole, is usually escaped already.
    is_handed_on = use.hazard == "html" and not strand.is_spliced and not use.label.endswith("HTML")
    is_slight = is_handed_on and (strand.root == "unknown" or strand.is_unsure)
    return Verdict(harm.rule, "low" if is_slight else harm.from_unknown, "medium", message)


def _is_suspect(use: Use, strand: Strand) -> bool:
    """A function that is handed a whole query or template is only passing it on."""
    if use.hazard in ("sql", "filter", "template"):
        return strand.is_spliced and (use.hazard != "sql" or has_clause(_around(strand)))
    return True


def _is_open(use: Use, strand: Strand) -> bool:
    """A caller's value is set in a command, or where a query wants a value: no quoting is safe."""
    if (
        strand.root not in CALLERS
        or not strand.is_spliced
        or strand.is_unsure
        or use.kind == "draft"
    ):
        return False
    if use.hazard == "shell":
        return strand.before[:1] not in ("", "\0")
    return use.hazard == "sql" and awaits_value(strand.before)


def _around(strand: Strand) -> str:
    return f"{strand.before} {strand.after}"


def _is_query(use: Use, strand: Strand) -> bool:
    return use.kind != "vague" or has_clause(_around(strand))


def _is_page(use: Use, strand: Strand) -> bool:
    """These calls also send JSON and plain text."""
    if use.kind != "vague":
        return True
    if strand.root == "remote" and not strand.is_unsure:
        return strand.is_spliced or (bool(strand.path) and not strand.under)
    return strand.root != "unknown" and has_markup(_around(strand))


def _is_structure(use: Use, strand: Strand) -> bool:
    if strand.is_spliced or strand.is_unsure:
        return False
    if use.hazard == "fields":
        return not strand.under and not strand.path
    # An operator of the author's own takes the value as it is, and `where` is not MongoDB's.
    return not any(key in ("$eq", "$in", "where") for key in strand.under)


def _chooses_host(_: Use, strand: Strand) -> bool:
    return not strand.is_spliced or not settles_host(strand.before)


def _always(_use: Use, _strand: Strand) -> bool:
    return True


_LOOKS_THE_PART: dict[str, Callable[[Use, Strand], bool]] = {
    "sql": _is_query,
    "html": _is_page,
    "nosql": _is_structure,
    "fields": _is_structure,
    "request": _chooses_host,
    "redirect": _chooses_host,
    "lookup": lambda _, strand: not strand.is_spliced or strand.before.endswith("/"),
    "program": lambda _, strand: strand.root == "remote" and strand.under in ((), ("0",)),
}


def _of_a_secret(use: Use, strand: Strand) -> Verdict | None:
    name = strand.secret[:60]
    if use.hazard == "token":
        return _of_a_token(use, strand)
    if not name:
        return None
    if use.hazard == "digest":
        message = f"`{name}` is hashed by `{use.label}`, which is fast enough to guess it"
        return (
            Verdict("weak-password-hash", "high", "high", message)
            if _PASSWORD.search(name)
            else None
        )
    is_sure = strand.root in (*OUTSIDE, "setting")
    if use.hazard == "log":
        message = f"`{name}` is written out by `{use.label}`"
        return Verdict("exposed-secret", "medium", "high" if is_sure else "medium", message)
    if strand.root == "setting":
        return Verdict("exposed-secret", "high", "high", f"`{name}` is sent in a response")
    if "pass" in name.lower() or (name.isupper() and strand.root != "remote"):
        return Verdict("exposed-secret", "medium", "medium", f"`{name}` is sent in a response")
    return None


def _of_a_token(use: Use, strand: Strand) -> Verdict | None:
    message = f"`{use.label[:60]}` comes from `{strand.name}`, which is predictable"
    # One choice is a pick from a list, such as a word. A credential takes many.
    is_pick = "choice(" in strand.name or PICKED in strand.cleared
    is_drawn = strand.root == "random" and (strand.is_spliced or not is_pick)
    return Verdict("guessable-token", "medium", "high", message) if is_drawn else None


def _whence(strand: Strand) -> str:
    keys = (key for key in strand.path if key.isidentifier())
    name = ".".join(filter(None, [strand.name, *keys]))[-80:]
    if strand.root in OUTSIDE:
        return f"outside input `{name}`"
    if name in ("", "*") or strand.is_unsure:
        return "a value of unknown origin"
    return f"the parameter `{name}`" if strand.root in CALLERS else f"`{name}`"
