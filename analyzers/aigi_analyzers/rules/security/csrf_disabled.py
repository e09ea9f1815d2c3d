"""The protection against forged requests is turned off."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.options import is_conditional, matching


@rule(
    "security",
    "auth_robustness secure_coding_practices",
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
        if not is_for_tests(node, code):
            yield Fault(node, f"`{name}` turns the protection off")
    decorated: list[m.Function | m.Class] = [*code.module.units, *code.module.every(m.Class)]
    for owner in decorated:
        for decorator in owner.decorators:
            names = map(code.names.qualified, (decorator, *decorator.children))
            is_exempt = any(name in protections.csrf_exemptions for name in names)
            # A webhook has no session to forge, and proves itself by a signature.
            if is_exempt and "hook" not in owner.name.lower():
                yield Fault(decorator, f"`{owner.name}` is exempt from the protection")


def is_for_tests(node: m.Node, code: Code) -> bool:
    """A setting beside `TESTING = True`, or under a condition, is not the one that is deployed."""
    is_beside = code.flow.statement_of(node).parent in code.fact(_blocks_for_tests)
    return is_beside or is_conditional(node, code)


def _blocks_for_tests(code: Code) -> set[m.Node | None]:
    testing = matching(code.knowledge.security.protections.testing_on, code)
    return {code.flow.statement_of(each).parent for each, _ in testing}
