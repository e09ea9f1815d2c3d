"""A cookie's protective flags are off."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.options import argument, is_conditional, is_for_tests, matching

_SESSION = regex(r"sess|token|auth|jwt|^sid$", re.IGNORECASE)
_LOGIN_FLAG = regex(r"(?i)(?:session|remember)_cookie_httponly")


@rule(
    "security",
    "auth_robustness secure_coding_practices data_protection",
    "medium",
    fix="Set the `Secure` and `HttpOnly` flags.",
    presumes="the cookie signs somebody in",
    cwe=614,
)
def insecure_cookie(code: Code) -> Iterator[Fault]:
    """A cookie's protective flags are off.

    Without `HttpOnly` a script can read it. Without `Secure` it is also sent in clear text.

    Bad (a.js):
        export const remember = (res, id) => res.cookie("sid", id, { httpOnly: false });
    Good (a.js):
        export const remember = (res, id) => res.cookie("sid", id, { httpOnly: true });
    """
    protections = code.knowledge.security.protections
    for node, name in matching(protections.cookie_flags_off, code):
        if not (is_for_tests(node, code) or is_conditional(node, code)):
            yield Fault(node, f"`{name}` is turned off", is_evident=bool(_LOGIN_FLAG.search(name)))
    for call in code.calls_to(protections.cookie_setters):
        cookie, value = (
            code.names.text(given) if (given := argument(call, at, keyword)) else None
            for at, keyword in enumerate(protections.cookie_keywords)
        )
        is_read = all(isinstance(code.names.value(a), m.Collection) for a in call.arguments[2:])
        has_flag = code.option(call, protections.http_only) is not None
        is_session = cookie and _SESSION.search(cookie) and "srf" not in cookie.lower()
        if is_session and is_read and not has_flag and value != "" and not _is_sent(call):
            message = f"`{written(call)}` sets a session's cookie without `HttpOnly`"
            yield Fault(call, message, confidence="medium")


def _is_sent(cookie: m.Call) -> bool:
    """A client puts it on a request, where flags mean nothing."""
    match cookie.parent:
        case m.Call(m.Member(owner)):
            return last_name(owner).lower().startswith("req")
    return False
