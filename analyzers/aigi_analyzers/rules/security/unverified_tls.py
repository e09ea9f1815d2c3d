"""The other side's certificate is not checked."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.commands import tls_switches
from aigi_analyzers.semantic.options import is_conditional, matching, words_in

_OPT_INS = {"verify", "unauthorized", "strict"}
_OPT_OUTS = {"insecure", "unsafe", "unverified", "untrusted", "signed"}
_WAIVERS = {"ignore", "skip", "disable", "allow", "accept", "trust", "no"}
_CHECKS = {"tls", "ssl", "cert", "certs", "certificate", "certificates", "verification"}
_SWITCHES = _CHECKS | {"env", "environ", "dev", "development", "debug", "test", "local", "config"}
_LOOPBACK = regex(r"\blocalhost\b|\b127\.0\.0\.1\b|\[::1]")
_LOCAL_URL = regex(r"\w+://(?:localhost|127\.0\.0\.1|\[::1])(?:[:/]|$)")
_REMOTE_URL = regex(r"://(?!127\.0\.0\.1)[\w-]+\.\w")
_PROBE = regex(r"(?i)health[_-]?check[^/]*$")
_PROBER = regex(r"(?i)health_?check|^_?(?:ping|probe)|is_?(?:up|alive|available|reachable)$")
_CERTIFICATE = regex(
    r"(?i)peer_?(?:x509)?cert|(?:remote|getserver)certificates?$|verifyconnection"
    r"|^authorizationError$"
)
_NO_BODY = regex(r"(?:-o|--output) /dev/null|--head\b|--spider\b|^\S* ?head\b")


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

    Anyone on the network path can pose as the server, and read or change the traffic. It is only
    shown under an option that asks for it by name, and for a request to the same machine.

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
        if is_prelude and node.unit in units:
            continue
        if _is_asked_for(node, code) or _stays_on_this_machine(node, code):
            yield Fault(node, message, "medium", "low")
        elif is_prelude or code.fact(_knows_only_this_machine):
            yield Fault(node, message, "medium", "medium")
        elif is_conditional(node, code):
            tests = (words_in(test, code) for test, _ in code.flow.conditions(node))
            is_optional = any(words & _SWITCHES for words in tests) or _is_meant(node, code)
            yield Fault(node, message, "medium", "medium" if is_optional else "high")
        else:
            yield Fault(node, message, confidence="medium" if _is_meant(node, code) else "high")


def _is_meant(node: m.Node, code: Code) -> bool:
    return _only_probes(node, code) or _is_named_for_it(node) or code.fact(_reads_certificate)


def _is_named_for_it(node: m.Node) -> bool:
    """An `insecureClient` stands beside the usual one, for those who ask for it."""
    holders = (e.targets[0] for e in node.ancestors() if isinstance(e, m.Assign) and e.targets)
    return any("insecure" in each.lower() for each in (node.unit.name, *map(last_name, holders)))


def _reads_certificate(code: Code) -> bool:
    """To report on a certificate, or to pin it, the handshake must first let it through."""
    parts = (*code.module.every(m.Member), *(each.key for each in code.module.every(m.Entry)))
    return any(_CERTIFICATE.search(last_name(each)[:80]) for each in parts)


def _only_probes(node: m.Node, code: Code) -> bool:
    """It asks whether a server is up, and believes nothing that the server says."""
    words = " ".join(map(last_name, code.module.subtree(code.flow.statement_of(node))))
    return bool(_PROBER.search(node.unit.name) or _NO_BODY.search(words))


def _is_asked_for(node: m.Node, code: Code) -> bool:
    """It is under an option whose name says that it turns the checks off."""
    for test, holds in code.flow.conditions(node):
        words = words_in(test, code)
        is_waived = words & _OPT_OUTS or (words & _WAIVERS and words & _CHECKS)
        if words & _OPT_INS or (holds and is_waived):
            return True
    return False


def _stays_on_this_machine(node: m.Node, code: Code) -> bool:
    """Nobody stands between a machine and itself."""
    call = next((e for e in node.ancestors() if isinstance(e, m.Call)), None)
    address = code.names.value(call.arguments[0]) if call and call.arguments else None
    head = address.parts[0] if isinstance(address, m.Template) and address.parts else address
    if head and _LOCAL_URL.match(code.names.text(head) or ""):
        return True
    return bool(_PROBE.search(code.source.name or "") and code.fact(_knows_only_this_machine))


def _knows_only_this_machine(code: Code) -> bool:
    texts = [each.value for each in code.module.every(m.Literal) if type(each.value) is str]
    return any(map(_LOOPBACK.search, texts)) and not any(map(_REMOTE_URL.search, texts))
