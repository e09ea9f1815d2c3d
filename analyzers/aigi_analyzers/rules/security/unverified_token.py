"""A token is believed without a check of its signature or its expiry."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.cycles import first_reached
from aigi_analyzers.semantic.options import matching, words_in, words_of
from aigi_analyzers.semantic.replies import call_at
from aigi_analyzers.semantic.waits import is_served, round_trips

_TIMES = frozenset({"exp", "iat", "nbf"})
_IDENTITY = frozenset({"sub", "user", "username", "email", "role", "roles", "admin", "scope"})
_OF_BROWSERS = ("js-cookie", "react-cookie", "vue-cookies", "vuex", "pinia")
_OF_WINDOWS = regex(r"(?:javafx|javax\.swing|androidx?|tkinter|PyQt\d|PySide\d|react-native)\b")
_FROM_A_REQUEST = frozenset({"req", "request", "authorization", "bearer", "cookie", "cookies"})
_SENT = frozenset({"authorization", "bearer", "cookie", "cookies", "credentials", "headers"})
_MOST_PARTS = 60
_WARNING = regex(r"(?i)insecure|unverified|dangerous|unsafe")
_TESTS = (m.Logical, m.Operator, m.Compare)


@rule(
    "security",
    "auth_robustness vulnerability_score",
    "high",
    fix="Verify the signature with a fixed list of algorithms, and leave the expiry check on.",
    cwe=347,
)
def unverified_token(code: Code) -> Iterator[Fault]:
    """A token is believed without a check of its signature or its expiry.

    Anyone can write a token that names any user. A token that is read only for its expiry is
    shown, and not charged. In a whole application it blocks only where a server takes the token
    from a request's headers or cookies, and nothing in the file verifies one.

    Bad (a.py):
        import jwt
        def user_of(token, key):
            return jwt.decode(token, options={"verify_signature": False})["sub"]
    Good (a.py):
        import jwt
        def user_of(token, key):
            return jwt.decode(token, key, algorithms=["HS256"])["sub"]
    Bad (a.js):
        import jwt from "jsonwebtoken";
        export const userOf = (token, key) => jwt.decode(token).sub;
    Good (a.js):
        import jwt from "jsonwebtoken";
        export const userOf = (token, key) => jwt.verify(token, key).sub;
    """
    protections = code.knowledge.security.protections
    found = [
        (n, f"`{name}` turns a check of the token off", name)
        for n, name in matching(protections.token_checks_off, code)
    ]
    for call in code.calls_to(protections.token_readers):
        found.append((call, f"`{written(call)}` does not check the signature", "signature"))
    verifiers = Counter(call.unit for call in code.calls_to(protections.token_verifiers))
    for node, message, name in found:
        # A token may be read first, to learn which key to verify it with.
        is_verified = verifiers[node.unit] > (0 if isinstance(node, m.Call) else 1)
        if "exp" in name.lower():
            yield Fault(node, message, "medium", "medium")
        elif is_verified:
            continue
        elif _reads_only_times(node, code):
            yield Fault(node, message, "medium", "low")
        else:
            severity: Severity | None = "medium" if _is_deliberate(node, code) else None
            if not _is_believed(node, code):
                yield Fault(node, message, severity, "medium")
            else:
                is_alone = verifiers.total() == verifiers[node.unit]
                is_evident = is_alone and is_served(node, code) and _is_sent(node, code)
                yield Fault(node, message, severity, is_evident=is_evident)


def _is_sent(node: m.Node, code: Code) -> bool:
    """The token is the visitor's, and not one that a provider has just handed to the server."""

    def inner(part: m.Node) -> list[m.Node]:
        held = code.names.value(part)
        return [] if held in code.fact(round_trips) else [held, *part.children]

    parts = first_reached(call.arguments[:1] if (call := call_at(node)) else [], inner, _MOST_PARTS)
    return any(not _SENT.isdisjoint(words_of(last_name(each)[:80])) for each in parts)


def _is_believed(node: m.Node, code: Code) -> bool:
    """A client reads its own token too, and a server one that it was issued or has just checked."""
    words = words_in(node.unit, code)
    modules = (each.module for each in code.module.every(m.Import))
    is_client = any(each in _OF_BROWSERS or _OF_WINDOWS.match(each) for each in modules)
    if is_client or "document" in words or words.isdisjoint(_FROM_A_REQUEST):
        return False
    match node:
        case m.Call(_, [m.Member(owner), *_]) if words.isdisjoint(("req", "request")):
            # An object keeps the token that it sends, and is handed those that it checks.
            if code.names.is_receiver(owner):
                return False
    takers = (each.callee for each in node.unit.enclosing(m.Call))
    return not any(last_name(each) in ("authenticate", "verify") for each in takers)


def _reads_only_times(node: m.Node, code: Code) -> bool:
    """A client looks at the expiry to know when to ask for a new token, and believes nothing."""
    call = call_at(node)
    match holder := call.parent if call else None:
        case m.Assign([m.Name() as target]):
            uses = [each.parent for each in code.uses(target)]
        case m.Assign([target]):
            return bool(words := words_in(target, code)) and words <= _TIMES
        case _:
            uses = [holder]
    claims = [_claim_read_by(each) for each in uses if not isinstance(each, _TESTS)]
    return bool(claims) and _TIMES.issuperset(claims)


def _claim_read_by(use: m.Node | None) -> str:
    match use:
        case m.Member(_, "get", parent=m.Call(_, [key, *_])):
            return last_name(key)
        case m.Member() | m.Index():
            return last_name(use)
    return ""


def _is_deliberate(node: m.Node, code: Code) -> bool:
    """The call's own name warns of it, and no claim about who the user is gets read here."""
    is_warned = isinstance(node, m.Call) and _WARNING.search(code.called(node))
    words = words_in(node.unit, code) if is_warned else set()
    return bool(words & _TIMES) and words.isdisjoint(_IDENTITY)
