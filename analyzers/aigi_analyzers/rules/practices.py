"""Protections that are switched off, or too weak for their job."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.rules.rule import Fault, Rule, rule

_PRACTICE = "secure_coding_practices"
_WEAK_ALGORITHM = re.compile(r"md[45]|sha-?1|des(?:-.*)?|rc4|.*-ecb", re.IGNORECASE)
_CREDENTIAL = re.compile(
    r"passw(?:or)?d|secret|otp\b|nonce|salt|api_?key|session_?id|token$", re.IGNORECASE
)


@rule(
    "security",
    f"data_protection {_PRACTICE}",
    "high",
    fix="Leave verification on. For a private authority, supply its certificate.",
    codes="B323 B501 B507",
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
    for node in (*code.module.every(m.Entry), *code.module.every(m.Assign)):
        match node:
            case m.Entry(key, value) | m.Assign([m.Member() as key], m.Node() as value):
                if last_name(key) not in code.knowledge.security.tls_options:
                    continue
                setting = code.names.value(value)
                if isinstance(setting, m.Literal) and setting.value in (False, "0"):
                    message = f"`{last_name(key)}` turns certificate checks off"
                    # Under a condition it is an option that the caller has asked for.
                    is_opt_in = next(code.flow.conditions(node), None) is not None
                    yield Fault(node, message, "medium" if is_opt_in else None)


@rule(
    "security",
    f"data_protection {_PRACTICE}",
    "medium",
    fix="Use SHA-256 and AES-GCM; for passwords, Argon2, scrypt or bcrypt.",
    codes="B303 B304 B305 B324 B502 B503 B504 B505",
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
    """
    security = code.knowledge.security
    chosen = [
        call
        for call in code.calls_to(security.algorithm_choosers)
        if call.arguments and _WEAK_ALGORITHM.fullmatch(code.names.text(call.arguments[0]) or "")
    ]
    for call in (*code.calls_to(security.weak_hashes), *chosen):
        if code.option(call, "usedforsecurity") is None:
            statement = code.module.subtree(code.flow.statement_of(call))
            if any("passw" in last_name(part).lower() for part in statement):
                yield Fault(call, f"`{written(call)}` hashes a password, and is broken", "high")
            else:
                yield Fault(call, f"`{written(call)}` uses a broken algorithm")


@rule(
    "security",
    _PRACTICE,
    "medium",
    fix="Use the system's generator: `secrets`, `crypto.randomBytes` or `crypto.randomUUID`.",
)
def guessable_token(code: Code) -> Iterator[Fault]:
    """A credential is drawn from an ordinary random generator.

    A few of its outputs are enough to predict all the others.

    Bad (a.js):
        export const resetToken = Math.random().toString(36).slice(2);
    Good (a.js):
        export const resetToken = crypto.randomUUID();
    Bad (a.py):
        import random
        otp = random.randint(100000, 999999)
    Good (a.py):
        import secrets
        otp = 100000 + secrets.randbelow(900000)
    """
    for call in code.calls_to(code.knowledge.security.weak_random):
        match code.flow.statement_of(call):
            case m.Assign([target]) if _CREDENTIAL.search(last_name(target)):
                name = last_name(target)
            case m.Return() if _CREDENTIAL.search(call.unit.name):
                name = call.unit.name
            case _:
                continue
        yield Fault(call, f"`{name}` comes from `{written(call)}`, which is predictable")


DEBUG_MODE = Rule(
    "debug-mode",
    "security",
    _PRACTICE,
    "high",
    fix="Take the setting from the environment, and default to off.",
    codes="B201",
    docs="""A web application is started with its debugger on.

    The debugger shows the source, and offers a console, to whoever causes an error.

    Bad (a.py):
        from flask import Flask
        Flask(__name__).run(debug=True)
    Good (a.py):
        from flask import Flask
        Flask(__name__).run()
    """,
)
RISKY_CALL = Rule(
    "risky-call",
    "security",
    _PRACTICE,
    "medium",
    fix="Use the safe form of the call that the message names.",
    codes="B103 B104 B108 B202 B306 B312 B313 B314 B315 B316 B317 B318 B319 B321 B508 B509 B612"
    " B613",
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
