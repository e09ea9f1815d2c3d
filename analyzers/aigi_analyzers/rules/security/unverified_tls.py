"""The other side's certificate is not checked."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.layouts import MAINTENANCE
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.commands import commands_in, tls_switches
from aigi_analyzers.semantic.options import (
    is_conditional,
    is_for_tests,
    matching,
    options_in,
    words_in,
    words_of,
)
from aigi_analyzers.semantic.replies import reads_only_status

_OPT_INS = {"verify", "unauthorized", "strict"}
_OPT_OUTS = {"insecure", "unsafe", "unverified", "untrusted", "signed"}
_WAIVERS = {"ignore", "skip", "disable", "allow", "accept", "trust", "no"}
_CHECKS = {"tls", "ssl", "cert", "certs", "certificate", "certificates", "verification"}
_SWITCHES = _CHECKS | {"env", "environ", "dev", "development", "debug", "test", "local", "config"}
_CHOICES = _OPT_INS | _WAIVERS | {"check", "mode", "reject", "required", "validate", "validation"}
_PUBLIC_URL = regex(r"https://[\w.-]+\.(?!local\b|internal\b|lan\b|test\b)[a-z]{2,}(?![\w.])")
_PRIVATE_HOST = regex(r"://(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d|\.(?:local|svc)\b")
_BRANCHES = (m.If, m.Conditional, m.Logical, m.Switch, m.Handler)
_LOOPBACK = regex(r"\blocalhost\b|\b127\.0\.0\.1\b|\[::1]")
_LOCAL_URL = regex(r"\w+://(?:localhost|127\.0\.0\.1|\[::1])(?:[:/]|$)")
_REMOTE_URL = regex(r"://(?!127\.0\.0\.1)[\w-]+\.\w")
_PROBE = regex(r"(?i)health[_-]?check[^/]*$")
_PROBER = regex(r"(?i)health_?check|^_?(?:ping|probe)|is_?(?:up|alive|available|reachable)$")
_CERTIFICATE = regex(
    r"(?i)peer_?(?:x509)?cert|(?:remote|getserver)certificates?$|verifyconnection"
    r"|^authorizationError$"
)
_OF_PAGES = ("window", "document", "location", "localStorage", "sessionStorage")
_SENDS = frozenset(
    "auth authorization bearer cookie cookies headers key password patch post put token".split()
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
    shown under an option that asks for it by name, and for a request to the same machine. A
    function that runs in a browser is left alone, since the option does nothing there.

    In a whole application it blocks only where the checks are always off: no condition is around
    it, no other name in the file speaks of them, and the host is not a local one. A command must
    name a public host.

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
    switches = _switches({node for node, _ in found}, code) if found else []
    for node, name in found:
        message, is_prelude = (
            f"`{name}` turns certificate checks off",
            name in protections.tls_preludes,
        )
        if (is_prelude and node.unit in units) or _is_in_a_page(node, code):
            continue
        if (
            _is_asked_for(node, code)
            or _stays_on_this_machine(node, code)
            or is_for_tests(node, code)
        ):
            yield Fault(node, message, "medium", "low")
        elif is_prelude or code.fact(_knows_only_this_machine):
            yield Fault(node, message, "medium", "medium")
        elif is_conditional(node, code):
            tests = (words_in(test, code) for test in code.flow.tests_before(node))
            is_switched = any(words & _SWITCHES for words in tests)
            is_optional = is_switched or _is_meant(node, switches, code)
            yield Fault(node, message, "medium", "medium" if is_optional else "high")
        elif _is_meant(node, switches, code):
            yield Fault(node, message, confidence="medium")
        else:
            yield Fault(node, message, is_evident=not switches and _is_always_off(node, code))


def _is_in_a_page(node: m.Node, code: Code) -> bool:
    """A browser checks certificates whatever a script asks. An agent is Node's own."""
    call = node.nearest(m.Call)
    is_script = "window" in code.knowledge.naming.global_objects
    if not (is_script and call) or "Agent" in last_name(call.callee):
        return False
    return any(
        code.names.is_free(each) and each.name in _OF_PAGES and each.unit is node.unit
        for each in code.module.every(m.Name)
    )


def _switches(found: set[m.Node], code: Code) -> list[m.Node]:
    """The other names that speak of the checks: a setting, a second client, a way to pin them."""
    own = code.nodes_within(found)
    named = (e for e in code.module.nodes if e not in own)
    return [e for e in named if _is_switch(e.name if isinstance(e, m.Function) else last_name(e))]


def _is_switch(name: str) -> bool:
    words = words_of(name[:80])
    is_choice = (words & _CHECKS and words & _CHOICES) or words & {"insecure", "unverified"}
    is_about = is_choice or _CERTIFICATE.search(name[:80])
    # The library's warning is silenced wherever the checks are off.
    return bool(is_about) and " " not in name and "warning" not in words


def _is_always_off(node: m.Node, code: Code) -> bool:
    around = [each for each in node.ancestors() if isinstance(each, _BRANCHES)]
    is_guarded = len(around) == 1 and isinstance(around[0], m.If) and not is_conditional(node, code)
    if around and not is_guarded:
        return False
    if command := code.fact(commands_in).get(node):
        return _PUBLIC_URL.search(command.line) is not None
    texts = (code.names.text(e) or "" for e in code.module.subtree(code.flow.statement_of(node)))
    return not any(map(_PRIVATE_HOST.search, texts))


def _is_meant(node: m.Node, switches: list[m.Node], code: Code) -> bool:
    """A switch in the same class or function may decide it, by a way that we do not follow."""
    *_, outermost, _ = node, *node.ancestors()
    is_chosen = any(map(outermost.contains, switches))
    return is_chosen or bool(MAINTENANCE.search(code.source.name or "")) or _only_probes(node, code)


def _tests_over(node: m.Node, code: Code) -> Iterator[tuple[set[str], bool]]:
    """The words of each test or arm that it runs under, and whether that holds."""
    for test, holds in code.flow.conditions(node):
        yield words_in(test, code), holds
    for arm in node.ancestors():
        if isinstance(arm, m.Case) and arm.test and isinstance(arm.parent, m.Switch):
            yield words_in(arm.parent.subject, code) | words_in(arm.test, code), True


def _only_probes(node: m.Node, code: Code) -> bool:
    """It asks whether a server is up, and believes nothing that the server says."""
    words = " ".join(map(last_name, code.module.subtree(code.flow.statement_of(node))))
    if _PROBER.search(node.unit.name) or _NO_BODY.search(words):
        return True
    is_head = isinstance(node.parent, m.Call) and last_name(node.parent.callee) == "head"
    if is_head:
        return _SENDS.isdisjoint(words_in(node.unit, code) - {"headers"})
    return reads_only_status(node, code) and _SENDS.isdisjoint(words_in(node.unit, code))


def _is_asked_for(node: m.Node, code: Code) -> bool:
    """It is under an option whose name says that it turns the checks off."""
    for words, holds in _tests_over(node, code):
        is_waived = words & _OPT_OUTS or (words & _WAIVERS and words & _CHECKS)
        if words & _OPT_INS or (holds and is_waived):
            return True
    return False


def _stays_on_this_machine(node: m.Node, code: Code) -> bool:
    """Nobody stands between a machine and itself."""
    call = node.nearest(m.Call)
    address = code.names.value(call.arguments[0]) if call and call.arguments else None
    head = address.parts[0] if isinstance(address, m.Template) and address.parts else address
    if head and _LOCAL_URL.match(code.names.text(head) or ""):
        return True
    around = set(node.enclosing(m.Call, m.Collection))
    hosts = (
        value for each, value in code.fact(options_in).get("host", ()) if each.parent in around
    )
    if any(isinstance(e, m.Literal) and _LOOPBACK.fullmatch(str(e.value)) for e in hosts):
        return True
    return bool(_PROBE.search(code.source.name or "") and code.fact(_knows_only_this_machine))


def _knows_only_this_machine(code: Code) -> bool:
    texts = [each.value for each in code.module.every(m.Literal) if type(each.value) is str]
    return any(map(_LOOPBACK.search, texts)) and not any(map(_REMOTE_URL.search, texts))
