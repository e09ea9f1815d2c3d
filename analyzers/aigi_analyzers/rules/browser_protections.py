"""Settings that let another site act as a signed-in user, or take over the session."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.settings import (
    argument,
    is_conditional,
    matching,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "auth_robustness secure_coding_practices"
_SESSION = regex(r"sess|token|auth|jwt|^sid$", re.IGNORECASE)


@rule(
    "security",
    _MEASURES,
    "medium",
    fix="Leave the protection on, and send the token with the form or in a header.",
    cwe=352,
)
def csrf_disabled(code: Code) -> Iterator[Fault]:
    """The protection against forged requests is turned off.

    A page on another site can then submit forms here as the signed-in visitor.

    Bad (a.py):
        def configure(app):
            app.config["WTF_CSRF_ENABLED"] = False
    Good (a.py):
        def configure(app):
            app.config["WTF_CSRF_ENABLED"] = True
    """
    protections = code.knowledge.security.protections
    for node, name in matching(protections.csrf_off, code):
        if not _is_for_tests(node, code):
            yield Fault(node, f"`{name}` turns the protection off")
    decorated: list[m.Function | m.Class] = [*code.module.units, *code.module.every(m.Class)]
    for owner in decorated:
        for decorator in owner.decorators:
            names = map(code.names.qualified, (decorator, *decorator.children))
            is_exempt = any(name in protections.csrf_exemptions for name in names)
            # A webhook has no session to forge, and proves itself by a signature.
            if is_exempt and "hook" not in owner.name.lower():
                yield Fault(decorator, f"`{owner.name}` is exempt from the protection")


@rule(
    "security",
    f"{_MEASURES} data_protection",
    "medium",
    fix="Set the `Secure` and `HttpOnly` flags.",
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
        if not _is_for_tests(node, code):
            yield Fault(node, f"`{name}` is turned off")
    for call in code.calls_to(protections.cookie_setters):
        cookie, value = (
            code.names.text(given) if (given := argument(call, at, keyword)) else None
            for at, keyword in enumerate(protections.cookie_keywords)
        )
        is_read = all(isinstance(code.names.value(a), m.Collection) for a in call.arguments[2:])
        has_flag = code.option(call, protections.http_only) is not None
        is_session = cookie and _SESSION.search(cookie) and "srf" not in cookie.lower()
        if is_session and is_read and not has_flag and value != "":
            message = f"`{written(call)}` sets a session's cookie without `HttpOnly`"
            yield Fault(call, message, confidence="medium")


def _is_for_tests(node: m.Node, code: Code) -> bool:
    """A setting beside `TESTING = True`, or under a condition, is not the one that is deployed."""
    is_beside = code.flow.statement_of(node).parent in code.fact(_blocks_for_tests)
    return is_beside or is_conditional(node, code)


def _blocks_for_tests(code: Code) -> set[m.Node | None]:
    testing = matching(code.knowledge.security.protections.testing_on, code)
    return {code.flow.statement_of(each).parent for each, _ in testing}
