"""Protections that are switched off."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.commands import tls_switches
from aigi_analyzers.facts.settings import is_conditional, matching, options_in
from aigi_analyzers.rules.rule import Fault, Rule, rule

_PRACTICE = "secure_coding_practices"
_THIS_MACHINE = ("127.0.0.1", "localhost")


def _is_harmless(statement: m.Node, code: Code) -> bool:
    """An address or a folder that is only compared with is neither opened nor written to."""
    parts = [each for each in code.module.subtree(statement) if each.line == statement.line]
    texts = [each for each in parts if isinstance(each, m.Literal) and isinstance(each.value, str)]
    suspects = [each for each in texts if re.match(r"0\.0\.0\.0|/tmp|/var/tmp", str(each.value))]
    return bool(suspects) and all(
        any(isinstance(above, m.Compare) for above in each.ancestors()) for each in suspects
    )


@rule(
    "security",
    f"data_protection {_PRACTICE}",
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


@rule(
    "security",
    _PRACTICE,
    "high",
    fix="Take the setting from the environment, and default to off.",
    codes="B201",
    cwe=489,
)
def debug_mode(code: Code) -> Iterator[Fault]:
    """A web application is started with its debugger on.

    The debugger shows the source, and offers a console, to whoever causes an error.

    Bad (a.py):
        from flask import Flask
        Flask(__name__).run(debug=True)
    Good (a.py):
        from flask import Flask
        Flask(__name__).run()
    """
    hosts = code.fact(options_in).get("host", ())
    served = {host.parent for host, value in hosts if code.names.text(value) not in _THIS_MACHINE}
    for node, _ in matching(code.knowledge.security.protections.debug_on, code):
        if node.parent in served:
            yield Fault(node, "the debugger is open to the network")
        else:
            # That is how an application is run while it is being written.
            yield Fault(node, "the debugger is open on this machine", "medium")


RISKY_CALL = Rule(
    "risky-call",
    "security",
    _PRACTICE,
    "medium",
    fix="Use the safe form of the call that the message names.",
    codes="B103 B104 B108 B202 B306 B312 B313 B314 B315 B316 B317 B318 B319 B321 B508"
    " B509 B612 B613",
    acquits=_is_harmless,
    cwe=676,
    docs="""A library is used in a way that is known to be open to attack.

    These are bandit's checks of file permissions, temporary files, archives, XML, open ports and
    clear-text protocols.

    Bad (a.py):
        import tempfile
        path = tempfile.mktemp()
    Good (a.py):
        import tempfile
        handle, path = tempfile.mkstemp()
    """,
)
