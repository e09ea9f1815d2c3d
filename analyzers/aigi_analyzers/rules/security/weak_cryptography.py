"""Hashes and ciphers that are broken, or wrongly used."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.patterns import NameIndex
from aigi_analyzers.knowledge.protocols import names_a_protocol
from aigi_analyzers.knowledge.tables.security import Protections
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.commands import used_as
from aigi_analyzers.semantic.options import arguments_to, fixed_text, words_in

_WEAK_ALGORITHM = regex(
    # A block cipher that is named without a mode is used without chaining.
    r"md[245]|sha-?1|(?:des(?:ede)?|bf|blowfish|rc[24])(?:\b|3).*|.*-ecb|aes(?:/ecb/.*)?",
    re.IGNORECASE,
)
_HASH = regex(r"(?i)md[245]|sha-?1")
_PROTECTED = frozenset(
    """password passwd pwd passphrase pin secret token sign signature signed verify integrity auth
    authenticate credential credentials session otp nonce salt encrypt cipher certificate""".split()
)
_BOOKKEEPING = frozenset("cache cached etag avatar throttle bucket".split())


def _is_marked_harmless(statement: m.Node, code: Code) -> bool:
    keys = (each.key for each in code.module.every_in(statement, m.Entry))
    return code.knowledge.security.protections.harmless_hash in filter(None, map(last_name, keys))


@rule(
    "security",
    "data_protection secure_coding_practices",
    "medium",
    fix="Use SHA-256 and AES-GCM; for passwords, Argon2, scrypt or bcrypt.",
    codes="B303 B304 B305 B324 B502 B503 B504 B505",
    acquits=_is_marked_harmless,
    presumes="the algorithm guards something, and can be chosen",
    cwe=327,
)
def weak_cryptography(code: Code) -> Iterator[Fault]:
    """A broken hash, cipher or protocol is used.

    Collisions in MD5 and SHA-1 can be made to order, and both are fast enough to guess passwords.
    A hash is charged where it guards a secret or a signature. As a cache key, a checksum or a part
    of somebody's protocol, it is only shown.

    Bad (a.py):
        import hashlib
        def sign(secret, data):
            return hashlib.md5(secret + data).hexdigest()
    Good (a.py):
        import hashlib
        def sign(secret, data):
            return hashlib.blake2b(data, key=secret).hexdigest()
    Bad (a.js):
        import crypto from "node:crypto";
        export const sign = (data) => crypto.createHash("md5").update(data).digest("hex");
    Good (a.js):
        import crypto from "node:crypto";
        export const sign = (data) => crypto.createHash("sha256").update(data).digest("hex");
    Bad (a.sh):
        openssl enc -des3 -in ledger.csv -out ledger.enc
    Good (a.sh):
        openssl enc -aes-256-cbc -pbkdf2 -in ledger.csv -out ledger.enc
    """
    for command, words in used_as(code.knowledge.commands.weak_algorithms, code):
        yield Fault(command.call, f"`{words}` is a broken cipher or protocol, or too short a key")
    protections = code.knowledge.security.protections
    yield from _weak_calls(protections, code)
    yield from _weak_members(protections, code)
    yield from _fixed_vectors(protections, code)


def _weak_calls(protections: Protections, code: Code) -> Iterator[Fault]:
    chosen = [
        call
        for call in code.calls_to(protections.algorithm_choosers)
        if call.arguments and _WEAK_ALGORITHM.fullmatch(code.names.text(call.arguments[0]) or "")
    ]
    for call in (*code.calls_to(protections.weak_hashes), *chosen):
        if code.option(call, protections.harmless_hash) is None:
            algorithm = code.names.text(call.arguments[0]) if call in chosen else code.called(call)
            matters = _is_a_choice_that_matters(call, algorithm or "", code)
            message = f"`{written(call)}` uses a broken algorithm"
            yield Fault(call, message, confidence="high" if matters else "low")


def _is_a_choice_that_matters(call: m.Call, algorithm: str, code: Code) -> bool:
    """A hash that names a cache entry or a file has no attacker. The words around it tell."""
    is_top = call.unit.kind == "module"
    words = words_in(code.flow.statement_of(call) if is_top else call.unit, code)
    if names_a_protocol(code.source.name or "", call.unit.name, *words):
        return False
    return not _HASH.search(algorithm) or bool(words & _PROTECTED and not words & _BOOKKEEPING)


def _weak_members(protections: Protections, code: Code) -> Iterator[Fault]:
    members = code.module.every(m.Member) if protections.weak_ciphers else []
    names = list(map(code.names.qualified, members))
    weak = set(protections.weak_ciphers.among(NameIndex(set(names))))
    for member in (each for each, name in zip(members, names, strict=True) if name in weak):
        holder = member.parent
        if not isinstance(holder, m.Compare) and getattr(holder, "key", None) is not member:
            yield Fault(member, f"`{written(member)}` is a broken cipher, mode or protocol")


def _fixed_vectors(protections: Protections, code: Code) -> Iterator[Fault]:
    for call, vector in arguments_to(protections.fixed_vectors, "iv nonce", code):
        if fixed_text(vector, code):
            yield Fault(call, f"`{written(call)}` is given the same vector every time")
