"""Protections that are switched off, or too weak for their job."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.commands import tls_switches, used_as
from aigi_analyzers.facts.settings import argument, fixed_text, is_conditional, matching, options_in
from aigi_analyzers.rules.rule import Fault, Rule, rule

_PRACTICE = "secure_coding_practices"
_WEAK_ALGORITHM = re.compile(
    # A block cipher that is named without a mode is used without chaining.
    r"md[245]|sha-?1|(?:des(?:ede)?|bf|blowfish|rc[24])(?:\b|3).*|.*-ecb|aes(?:/ecb/.*)?",
    re.IGNORECASE,
)


def _is_marked_harmless(statement: m.Node, code: Code) -> bool:
    parts = code.module.subtree(statement)
    return any(isinstance(p, m.Entry) and last_name(p.key) == "usedforsecurity" for p in parts)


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
    # Turning off the check of the name is a step that turning off the certificate's needs first.
    units = {node.unit for node, name in found if name != "check_hostname"}
    for node, name in found:
        message = f"`{name}` turns certificate checks off"
        if is_conditional(node, code) or name == "check_hostname":
            if name != "check_hostname" or node.unit not in units:
                yield Fault(node, message, "medium", "medium")
        else:
            yield Fault(node, message)


@rule(
    "security",
    f"data_protection {_PRACTICE}",
    "medium",
    fix="Use SHA-256 and AES-GCM; for passwords, Argon2, scrypt or bcrypt.",
    codes="B303 B304 B305 B324 B502 B503 B504 B505",
    acquits=_is_marked_harmless,
    cwe=327,
)
def weak_cryptography(code: Code) -> Iterator[Fault]:
    """A broken hash, cipher or protocol is used.

    Collisions in MD5 and SHA-1 can be made to order, and both are fast enough to guess passwords.

    Bad (a.py):
        import hashlib
        def digest(data):
            return hashlib.md5(data).hexdigest()
    Good (a.py):
        import hashlib
        def digest(data):
            return hashlib.sha256(data).hexdigest()
    Bad (a.js):
        import crypto from "node:crypto";
        export const digest = (data) => crypto.createHash("md5").update(data).digest("hex");
    Good (a.js):
        import crypto from "node:crypto";
        export const digest = (data) => crypto.createHash("sha256").update(data).digest("hex");
    Bad (a.sh):
        openssl enc -des3 -in ledger.csv -out ledger.enc
    Good (a.sh):
        openssl enc -aes-256-cbc -pbkdf2 -in ledger.csv -out ledger.enc
    """
    for command, words in used_as(code.knowledge.commands.weak_algorithms, code):
        yield Fault(command.call, f"`{words}` is a broken cipher or protocol, or too short a key")
    protections = code.knowledge.security.protections
    chosen = [
        call
        for call in code.calls_to(protections.algorithm_choosers)
        if call.arguments and _WEAK_ALGORITHM.fullmatch(code.names.text(call.arguments[0]) or "")
    ]
    for call in (*code.calls_to(protections.weak_hashes), *chosen):
        if code.option(call, "usedforsecurity") is None:
            yield Fault(call, f"`{written(call)}` uses a broken algorithm")
    for member in code.module.every(m.Member):
        holder = member.parent
        is_used = not isinstance(holder, m.Compare) and getattr(holder, "key", None) is not member
        if code.names.qualified(member) in protections.weak_ciphers and is_used:
            yield Fault(member, f"`{written(member)}` is a broken cipher, mode or protocol")
    for position, calls in protections.fixed_vectors.items():
        for call in code.calls_to(calls):
            vector = argument(call, position, "iv nonce")
            if vector and fixed_text(vector, code):
                yield Fault(call, f"`{written(call)}` is given the same vector every time")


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
    for node, _ in matching(code.knowledge.security.protections.debug_on, code):
        hosts = code.fact(options_in).get("host", ())
        is_open = any(
            host.parent is node.parent and code.names.text(value) not in ("127.0.0.1", "localhost")
            for host, value in hosts
        )
        # On this machine alone, it is how an application is run while it is being written.
        reach = "to the network" if is_open else "on this machine"
        yield Fault(node, f"the debugger is open {reach}", None if is_open else "medium")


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
