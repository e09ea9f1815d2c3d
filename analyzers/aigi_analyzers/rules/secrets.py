"""Credentials in the source. A message never repeats the value."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.rules.rule import Fault, rule

_FORMATS = {
    "an AWS access key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a GitHub token": r"\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{30,}",
    "a Slack token": r"\bxox[abprs]-[A-Za-z0-9-]{20,}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "an API key": r"\b[sr]k[-_](?=[\w-]{0,200}\d)[\w-]{20,}",
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*[A-Za-z0-9+/]{20}",
    "a password in a URL": r"://[^\s:/@]{0,64}:(?=[^\s/@]{0,64}\d)[^\s/@{}$%]{6,64}@",
}
_KNOWN = re.compile("|".join(f"({pattern})" for pattern in _FORMATS.values()))
_PASSWORD_NAME = re.compile(r"(?:password|passwd|pwd|passphrase|secret(?:_?key)?)$", re.IGNORECASE)
_KEY_NAME = re.compile(r"(?:token|(?:api|access|private|auth|signing)[_-]?key)$", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"your|example|change.?(?:me|this)|placeholder|dummy|sample|redacted|replace|here$|x{4}|\*{3}"
    r"|\.\.\.|^[<\[{$%]|^(?:fake|mock|test)",
    re.IGNORECASE,
)
# The name of a field, a header, a variable or a file, where the secret is to be found.
_REFERENCE = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+|[./~#].*|\w+://.*|.*\.(?:txt|json|pem|key)")
_SHORTEST = 6
_SHORTEST_STRONG = 8


@rule(
    "security",
    "data_protection secure_coding_practices",
    "high",
    fix="Read it from the environment or a secret store, and revoke this value.",
)
def hardcoded_secret(code: Code) -> Iterator[Fault]:
    """A password, key or token is written in the source.

    Everyone who can read the code or its history has the credential. Known formats are found
    under any name. Placeholders, and the names of fields, are not secrets.

    Bad (a.py):
        DATABASE = {"user": "till", "password": "quince-Ladder-2291"}
    Good (a.py):
        import os
        DATABASE = {"user": "till", "password": os.environ["TILL_PASSWORD"]}
    Bad (a.js):
        export const signingSecret = process.env.SIGNING_SECRET || "b7Qm2vLx9TfR";
    Good (a.js):
        export const signingSecret = process.env.SIGNING_SECRET;
    """
    for node in (*code.module.every(m.Literal), *code.module.every(m.Template)):
        known = _KNOWN.search(code.names.text(node) or "")
        if known and not _PLACEHOLDER.search(known[0]):
            kind = list(_FORMATS)[(known.lastindex or 1) - 1]
            yield Fault(node, f"{kind} is written in the source")
    for name, value in _named_values(code):
        if _PASSWORD_NAME.search(name) or _KEY_NAME.search(name):
            yield from _judged(name, value, code.names.text(value) or "")


def _judged(name: str, value: m.Node, text: str) -> Iterator[Fault]:
    if len(text) < _SHORTEST or not text.isascii() or len(text.split()) > 1:
        return
    if _PLACEHOLDER.search(text) or _REFERENCE.fullmatch(text):
        return
    message = f"`{name[:60]}` is given a fixed value in the source"
    is_mixed = any(map(str.isdigit, text)) and any(map(str.isalpha, text))
    names_itself = re.sub(r"[\W_]", "", text).lower() in re.sub(r"[\W_]", "", name).lower()
    if is_mixed and len(text) >= _SHORTEST_STRONG and not names_itself:
        yield Fault(value, message)
    elif _PASSWORD_NAME.search(name) and not names_itself:
        yield Fault(value, message, "medium", "medium")


def _named_values(code: Code) -> Iterator[tuple[str, m.Node]]:
    every = code.module.every
    for node in (*every(m.Assign), *every(m.Entry), *every(m.Default), *every(m.Compare)):
        match node:
            case m.Assign([key, *_], m.Logical(_, [*_, value]) | (m.Node() as value)):
                yield last_name(key), value
            case m.Entry(key, m.Logical(_, [*_, value]) | value) | m.Default(key, value):
                yield last_name(key), value
            case m.Compare(("==" | "!=",), [key, value]) if _PASSWORD_NAME.search(last_name(key)):
                yield last_name(key), value
    for call in code.calls_to(code.knowledge.security.environment):
        if len(call.arguments) == 2:
            yield code.names.text(call.arguments[0]) or "", call.arguments[1]
