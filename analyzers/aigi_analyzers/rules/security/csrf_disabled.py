"""The protection against forged requests is turned off."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.options import is_conditional, is_for_tests, matching, words_in

_SESSION = regex(
    r"(?i)(?:login|staff_member|permission)_?required|^(?:session|cookies|current_user)$"
)
_ACTS_FOR_A_USER = regex(r"(?i)(?:pay|transfer|buy|checkout|delete|change|update|edit)(?:_|$)")
_PROOFS = frozenset({"signature", "hmac", "authorization", "token", "key", "secret"})
_USERS = (("request", "user"), ("g", "user"), ("request", "POST"), ("request", "form"))


@rule(
    "security",
    "auth_robustness secure_coding_practices",
    "medium",
    fix="Leave the protection on, and send the token with the form or in a header.",
    presumes="visitors are known by a cookie",
    cwe=352,
)
def csrf_disabled(code: Code) -> Iterator[Fault]:
    """The protection against forged requests is turned off.

    A page on another site can then submit forms here as the signed-in visitor. An exempt view is
    charged if it reads the session or a form, or acts for a user with no other proof. Otherwise it
    is only shown.

    Bad (a.py):
        def configure(app):
            app.config["WTF_CSRF_ENABLED"] = False
    Good (a.py):
        def configure(app):
            app.config["WTF_CSRF_ENABLED"] = True
    """
    protections = code.knowledge.security.protections
    for node, name in matching(protections.csrf_off, code):
        if not (is_for_tests(node, code) or is_conditional(node, code)):
            yield Fault(node, f"`{name}` turns the protection off")
    decorated: list[m.Function | m.Class] = [*code.module.units, *code.module.every(m.Class)]
    for owner in decorated:
        for decorator in owner.decorators:
            names = map(code.names.qualified, (decorator, *decorator.children))
            is_exempt = any(name in protections.csrf_exemptions for name in names)
            # A webhook has no session to forge, and proves itself by a signature.
            if is_exempt and "hook" not in owner.name.lower():
                message = f"`{owner.name}` is exempt from the protection"
                is_exposed = _goes_by_session(owner, code)
                yield Fault(decorator, message, confidence="high" if is_exposed else "low")


def _goes_by_session(view: m.Function | m.Class, code: Code) -> bool:
    """A forged request can only borrow a cookie. Webhooks and APIs with keys have none."""
    parts = code.module.subtrees((view, *view.decorators))
    is_bare = len(view.decorators) == 1 and _PROOFS.isdisjoint(words_in(view, code))
    if is_bare and _ACTS_FOR_A_USER.match(view.name):
        return True
    return any(_SESSION.search(last_name(each)) or _is_signed_in_user(each) for each in parts)


def _is_signed_in_user(node: m.Node) -> bool:
    return isinstance(node, m.Member) and (last_name(node.owner), node.name) in _USERS
