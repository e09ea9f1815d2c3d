"""The other side's certificate is not checked."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.commands import tls_switches
from aigi_analyzers.semantic.options import is_conditional, matching


@rule(
    "security",
    "data_protection secure_coding_practices",
    "high",
    fix="Leave verification on. For a private authority, supply its certificate.",
    codes="B323 B501 B507",
    cwe=295,
)
def unverified_tls(code: Code) -> Iterator[Fault]:
    """The other side's certificate is not checked.

    Anyone on the network path can pose as the server, and read or change the traffic.

    Bad (a.py):
        import requests
        def get(url):
            return requests.get(url, verify=False, timeout=5)
    Good (a.py):
        import requests
        def get(url):
            return requests.get(url, timeout=5)
    Bad (a.js):
        import https from "node:https";
        export const agent = new https.Agent({ rejectUnauthorized: false });
    Good (a.js):
        import https from "node:https";
        export const agent = new https.Agent({ keepAlive: true });
    """
    protections = code.knowledge.security.protections
    found = list(matching(protections.tls_off, code))
    found += [(call, written(call)) for call in code.calls_to(protections.tls_bypasses)]
    found += tls_switches(code)
    checkers = (each for each in code.module.units if each.name in protections.tls_bypasses)
    found += [(each, each.name) for each in checkers if each.kind == "method" and not each.body]
    units = {node.unit for node, name in found if name not in protections.tls_preludes}
    for node, name in found:
        message, is_prelude = (
            f"`{name}` turns certificate checks off",
            name in protections.tls_preludes,
        )
        if not (is_prelude or is_conditional(node, code)):
            yield Fault(node, message)
        elif not (is_prelude and node.unit in units):
            yield Fault(node, message, "medium", "medium")
