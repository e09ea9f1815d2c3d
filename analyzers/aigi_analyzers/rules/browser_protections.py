"""Settings that let another site act as, or read the data of, a signed-in user."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.settings import (
    argument,
    constants_in,
    is_conditional,
    matching,
    options_in,
)
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "auth_robustness secure_coding_practices"
_ORIGIN = "access-control-allow-origin"
_CREDENTIALS = """credentials supports_credentials allow_credentials CORS_ALLOW_CREDENTIALS
    AllowCredentials allowCredentials setAllowCredentials""".split()
_ORIGINS = "origin origins allow_origins cors_allowed_origins AllowOrigins AllowedOrigins".split()
_ORIGIN_METHODS = "allowedOrigins allowedOriginPatterns addAllowedOrigin setAllowedOrigins".split()
_SESSION = re.compile(r"sess|token|auth|jwt|^sid$", re.IGNORECASE)


@rule("security", _MEASURES, "medium", fix="List the origins that may call this server.", cwe=942)
def permissive_cors(code: Code) -> Iterator[Fault]:
    """Any site may call this server from a visitor's browser.

    With credentials allowed too, that site reads whatever the signed-in visitor can. Without them
    it reaches only what is open, so the finding is a low one.

    Bad (a.js):
        import cors from "cors";
        export const shared = cors({ origin: true, credentials: true });
    Good (a.js):
        import cors from "cors";
        export const shared = cors({ origin: ["https://shop.example"], credentials: true });
    """
    options = code.fact(options_in)
    with_credentials = any(
        True in constants_in(value, code)
        for name in _CREDENTIALS
        for _, value in options.get(name, ())
    ) or any(
        str(each.value).lower() == "access-control-allow-credentials"
        for each in code.module.every(m.Literal)
    )
    for node in (each for each in _open_to_all(code) if not is_conditional(each, code)):
        if with_credentials:
            yield Fault(node, "any origin may call this server with the visitor's credentials")
        else:
            yield Fault(node, "any origin may call this server", "low")


def _open_to_all(code: Code) -> Iterator[m.Node]:
    options = code.fact(options_in)
    for call in code.calls_to(code.knowledge.security.protections.cors):
        is_unread = any(not isinstance(code.names.value(a), m.Collection) for a in call.arguments)
        is_set = any(code.option(call, n) for n in ("origin", "origins", "resources", "value"))
        is_mark = call in getattr(call.parent, "decorators", ())
        if not is_set and not (is_unread and (is_mark or last_name(call.callee).islower())):
            yield call
    for name in _ORIGIN_METHODS:
        yield from (n for n, value in options.get(name, ()) if "*" in constants_in(value, code))
    for name in _ORIGINS:
        for node, value in options.get(name, ()):
            values = constants_in(value, code)
            is_reflected = values == [True] and "cors" in code.source.text.lower()
            if isinstance(node, m.Entry) and ("*" in values or is_reflected):
                yield node
    for name in ("CORS_ALLOW_ALL_ORIGINS", "CORS_ORIGIN_ALLOW_ALL", "AllowAllOrigins"):
        yield from (
            node for node, value in options.get(name, ()) if True in constants_in(value, code)
        )
    for literal in code.module.every(m.Literal):
        if isinstance(literal.value, str) and literal.value.lower() == _ORIGIN:
            holder = (
                literal.parent.parent if isinstance(literal.parent, m.Index) else literal.parent
            )
            if isinstance(holder, (m.Call, m.Entry, m.Assign)) and _is_any(
                holder.children[-1], code
            ):
                yield holder


def _is_any(origin: m.Node, code: Code) -> bool:
    """A star, or the request's own origin with no test of it."""
    value = code.names.value(origin)
    parts = (last_name(each).lower() for each in code.module.subtree(value)[:12])
    is_echo = {"headers", "origin"} <= set(parts) and not isinstance(value, m.Conditional)
    return code.names.text(value) == "*" or (is_echo and not any(code.flow.conditions(origin)))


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
        # A webhook has no session to forge, and proves itself by a signature.
        for decorator in owner.decorators if "hook" not in owner.name.lower() else ():
            for part in (decorator, *decorator.children):
                if code.names.qualified(part) in protections.csrf_exemptions:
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
            for at, keyword in enumerate(("Name", "Value"))
        )
        is_read = all(isinstance(code.names.value(a), m.Collection) for a in call.arguments[2:])
        has_flag = any(code.option(call, each) for each in ("httponly", "httpOnly", "HttpOnly"))
        is_session = cookie and _SESSION.search(cookie) and "srf" not in cookie.lower()
        if is_session and is_read and not has_flag and value != "":
            message = f"`{written(call)}` sets a session's cookie without `HttpOnly`"
            yield Fault(call, message, confidence="medium")


def _is_for_tests(node: m.Node, code: Code) -> bool:
    """A setting beside `TESTING = True`, or under a condition, is not the one that is deployed."""
    holder = code.flow.statement_of(node).parent
    return is_conditional(node, code) or any(
        code.flow.statement_of(each).parent is holder and True in constants_in(value, code)
        for each, value in code.fact(options_in).get("TESTING", ())
    )
