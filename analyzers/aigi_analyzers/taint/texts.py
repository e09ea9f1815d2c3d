"""What fixed text shows of a value: the query or address around it, or a pattern that it fits."""

import re
from string import printable

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import Checks
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.taint.labels import ATTACKS, NEED_OBJECTS

_GAP = r"(?:\x00[^\x01]*\x01|[\w.*\"`\[\]]+(?:\([^)]*\))?)"
_CLAUSE = regex(
    r"\b(?:select\b.*\bfrom|insert\s+(?:or\s+\w+\s+)?into|update\b.*\bset|delete\s+from"
    r"|(?:drop|create|alter|truncate)\s+(?:table|database|user)|where\b.*(?:=|\blike\b|\bin\b)"
    r"|order\s+by)",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_A_VALUE = regex(r"(?:['%=<>]|\b(?:like|in\s*\())[\s\"]*$", re.IGNORECASE)
_OPEN_QUOTE = regex(r"(?:^|[\s(=,.<>|])(['\"`])(?![\s,)])[^'\"`]*\Z")
_TAG = regex(r"</?[a-zA-Z!]")
# A host that is closed by `/`, `?` or `#`; a path of this site; or a base that is set elsewhere.
_SETTLED = regex(r"(?:\w+:)?//[^/?#]+[/?#]|/[^/\\]|[?#]|\x00[^\x01]*\x01|[\w.-]+[/?]")
_SCHEME = regex(r"https?(?::/{0,2})?")
_NEEDS = {
    "sql": "'\"\\;(=",
    "filter": "'\"()*[",
    "shell": ";|&$`<>\n'\"(",
    "code": "([`=",
    "template": "{<$",
    "html": "<\"'",
    "path": "/\\",
    "request": "/:@.",
    "redirect": "/:\\",
    "regex": "(*+{",
    "pickle": "(.!",
}
_ATOM = regex(
    r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|\(\?(?:P?<\w+>|[:=!]|<[=!])|\{\d*,?\d*\}|.", re.DOTALL
)
_CLASS_PART = regex(r"\\.|.-[^\]]|.", re.DOTALL)
_ALL = frozenset(printable)
_WORD = frozenset(each for each in printable if each.isalnum() or each == "_")
_LONGEST = 1_000

_STATEMENT = regex(
    rf"\W*(?:select\s+(?:distinct\s+)?{_GAP}(?:\s+as\s+\w+)?\s*(?:,.*)?\sfrom\s+{_GAP}"
    r"(?:\s*$|\s*[;,]|\s.*\b(?:where|join|order|group|limit)\b|\s+(?:where|join|order|group|limit)\b)"
    rf"|insert\s+(?:or\s+\w+\s+)?into\s+{_GAP}\s*(?:\(|values|select|set)|update\s+{_GAP}\s+set\s"
    rf"|delete\s+from\s+{_GAP}\s+where\b|(?-i:(?:DROP|CREATE|ALTER|TRUNCATE) TABLE|DELETE FROM))",
    re.IGNORECASE | re.DOTALL,
)


def is_statement(text: str) -> bool:
    """Strict enough to tell SQL from English, with no call to go by."""
    return _STATEMENT.match(text) is not None


def has_clause(text: str) -> bool:
    return _CLAUSE.search(text) is not None


def awaits_value(before: str) -> bool:
    """Whether a parameter could be bound here. None can stand for a table or a column."""
    return _BEFORE_A_VALUE.search(before) is not None


def open_quote(before: str) -> str:
    """The quote that a value stands in, if any. The text may be clipped, so none are counted."""
    found = _OPEN_QUOTE.search(before)
    return found[1] if found else ""


def is_escaped(kind: str, marks: frozenset[str], before: str) -> bool:
    """Whether an escape that works only in some places was the right one for this place."""
    if kind == "sql":
        quote = open_quote(before)
        return f"doubled {quote}" in marks or (quote in ("'", '"') and "sql in quotes" in marks)
    if kind == "shell":
        return "shell outside quotes" in marks and not open_quote(before)
    is_in_tag = before.rfind("<") > before.rfind(">")
    return kind == "html" and "html outside tags" in marks and not is_in_tag


def is_escaped_for_other_quotes(marks: frozenset[str], before: str) -> bool:
    """One kind of quote was doubled, and the value stands in another kind alone."""
    quote, line = open_quote(before), before.rpartition("\n")[2]
    doubled = [each for each in "'\"`" if f"doubled {each}" in marks]
    is_outside = all(each != quote and line.count(each) % 2 == 0 for each in doubled)
    return bool(quote and doubled) and is_outside


def has_markup(text: str) -> bool:
    return _TAG.search(text) is not None


def names_schemes(prefix: m.Node, code: Code) -> bool:
    """As `("http://", "https://")` does, which leaves the host free."""
    items = prefix.items if isinstance(prefix, m.Collection) else [prefix]
    return all(_SCHEME.fullmatch(code.names.text(each) or "") for each in items)


def settles_host(before: str) -> bool:
    return _SETTLED.match(before) is not None


_SHORTHANDS = {"d": frozenset("0123456789"), "w": _WORD, "s": frozenset(" \t\n\r")}
_SHORTHANDS |= {"n": frozenset("\n"), **dict.fromkeys("AZzbB", frozenset())}

_SHORTHANDS |= {name.upper(): _ALL - members for name, members in _SHORTHANDS.items()}


def pattern_of(node: m.Node, code: Code) -> tuple[str, str] | None:
    """The text and the flags of a regular expression that is written out."""
    match value := code.names.value(node):
        case m.Opaque("regex", [m.Literal(str(text))]):
            pattern, _, flags = text[1:].rpartition("/")
            return pattern, flags
        case m.Call(_, [first, *_]) if code.called(value) in _checks(code).regex_makers:
            node = first
    written = code.names.text(node)
    return None if written is None else (written, "")


def ruled_out_by_match(pattern: str, *, from_start: bool, to_end: bool) -> frozenset[str]:
    atoms = _ATOM.findall(pattern[:_LONGEST])
    options: list[list[str]] = [[]]
    depth = 0
    for atom in atoms:
        depth += atom.startswith("(") - (atom == ")")
        if atom == "|" and not depth:
            options.append([])
        else:
            options[-1].append(atom)
    if not all(
        each
        and (from_start or each[0] in ("^", r"\A"))
        and (to_end or each[-1] in ("$", r"\Z", r"\z"))
        for each in options
    ):
        return frozenset({"request", "redirect"} if _is_local(options, from_start) else ())
    allowed = frozenset().union(*map(_characters, atoms))
    # With no dot, a path cannot climb.
    return _ruled_out(allowed) | ({"path"} if "." not in allowed else set())


def _is_local(options: list[list[str]], from_start: bool) -> bool:
    """Whether all that matches starts with one slash, and no second one."""
    is_anchored = options[0][:1] == ["^"]
    if len(options) > 1 or not (from_start or is_anchored):
        return False
    first, second, third = [*options[0][is_anchored:], "", "", ""][:3]
    after = _characters(second) if second else frozenset()
    is_needed = bool(after) and third not in ("*", "?") and not third.startswith("{")
    return first in ("/", r"\/") and is_needed and after.isdisjoint("/\\")


def ruled_out_by_absence(pattern: str) -> frozenset[str]:
    """Of a text in which nothing matches, where the pattern is one character or class."""
    atoms = [each for each in _ATOM.findall(pattern[:_LONGEST]) if each not in "+*()|"]
    if len(atoms) != 1 and len(atoms) != pattern.count("|") + 1:
        return frozenset()
    allowed = _ALL.difference(*map(_characters, atoms))
    stopped = (kind for kind, needed in (("html", "<"), ("path", ".")) if needed not in allowed)
    return _ruled_out(allowed).union(stopped)


def removed_by(call: m.Call, code: Code) -> frozenset[str]:
    """What a call of `replace` or `sub` takes out of a text."""
    if not call.arguments:
        return frozenset()
    method, first = last_name(call.callee), call.arguments[0]
    if method.startswith("sub") and len(call.arguments) == 2 and isinstance(call.callee, m.Member):
        first = call.callee.owner
    elif code.called(call) in _checks(code).subject_first and len(call.arguments) > 1:
        first = call.arguments[1]
    found = pattern_of(first, code)
    if found is None:
        return frozenset()
    pattern, flags = found
    is_plain = not method.startswith("sub") and code.names.text(first) is not None
    is_total = "g" in flags or method != "replace" or (is_plain and _checks(code).replaces_all)
    if not is_total:
        return frozenset()
    if pattern in ("'", '"', "`") and pattern * 2 in map(code.names.text, call.arguments):
        return frozenset({f"doubled {pattern}"})
    if any(code.names.text(each) == "\\$&" for each in call.arguments[1:2]):
        return frozenset({"regex"})
    return ruled_out_by_absence(re.escape(pattern) if is_plain else pattern)


def _checks(code: Code) -> Checks:
    return code.knowledge.security.checks


def _ruled_out(allowed: frozenset[str]) -> frozenset[str]:
    kinds = {sink_kind for sink_kind, needed in _NEEDS.items() if allowed.isdisjoint(needed)}
    # Any word names a program, a module or an attribute.
    return ATTACKS if allowed <= _SHORTHANDS["d"] else frozenset(kinds) | NEED_OBJECTS


def _characters(atom: str) -> frozenset[str]:
    if atom == ".":
        return _ALL
    if atom.startswith("[") and len(atom) > 2:
        is_negated = atom[1] == "^"
        members = frozenset().union(*map(_members, _CLASS_PART.findall(atom[1 + is_negated : -1])))
        return _ALL - members if is_negated else members
    return frozenset() if atom[0] in "^$()|*+?{" else _members(atom)


def _members(part: str) -> frozenset[str]:
    if part.startswith("\\") and len(part) == 2:
        return _SHORTHANDS.get(part[1], frozenset(part[1]))
    return frozenset(c for c in printable if part[0] <= c <= part[-1])
