"""Tokens and passwords that can be forged or guessed, and routes that ask for neither."""

import re
from collections import Counter
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.settings import argument, fixed_text, matching
from aigi_analyzers.rules.rule import Fault, Rule, rule

_AUTH = "auth_robustness"
_SECRET = re.compile(
    r"(?:api|secret|access)[_-]?key$|secret$|(?:auth|api|access|admin|csrf|webhook)_?token$",
    re.IGNORECASE,
)
_KEPT = re.compile(r"(?:password(?:_?hash)?|api_?key|secret)$", re.IGNORECASE)
_EXPECTED = re.compile(
    r"^(?:expected|stored|computed|correct)_?(?:signature|sig|hmac|mac|api_?key|secret|password)$"
    r"|^stored_?(?:token|hash)$",
    re.IGNORECASE,
)
_EXPECTED_TOKEN = re.compile(r"expected_?token", re.IGNORECASE)
_ABOUT_ACCESS = re.compile(r"auth|allow|verif|valid", re.IGNORECASE)
_TYPED_TWICE = re.compile(r"confirm|repeat|again|new|old|2$", re.IGNORECASE)


@rule(
    "security",
    f"{_AUTH} vulnerability_score",
    "high",
    fix="Verify the signature with a fixed list of algorithms, and leave the expiry check on.",
    cwe=347,
)
def unverified_token(code: Code) -> Iterator[Fault]:
    """A token is believed without a check of its signature or its expiry.

    Anyone can write a token that names any user.

    Bad (a.py):
        import jwt
        def user_of(token, key):
            return jwt.decode(token, options={"verify_signature": False})["sub"]
    Good (a.py):
        import jwt
        def user_of(token, key):
            return jwt.decode(token, key, algorithms=["HS256"])["sub"]
    Bad (a.js):
        import jwt from "jsonwebtoken";
        export const userOf = (token, key) => jwt.decode(token).sub;
    Good (a.js):
        import jwt from "jsonwebtoken";
        export const userOf = (token, key) => jwt.verify(token, key).sub;
    """
    protections = code.knowledge.security.protections
    found = [
        (n, f"`{name}` turns a check of the token off", name)
        for n, name in matching(protections.token_checks_off, code)
    ]
    for call in code.calls_to(protections.token_readers):
        found.append((call, f"`{written(call)}` does not check the signature", "signature"))
    verifiers = Counter(call.unit for call in code.calls_to(protections.token_verifiers))
    for node, message, name in found:
        # A token may be read first, to learn which key to verify it with.
        is_verified = verifiers[node.unit] > (0 if isinstance(node, m.Call) else 1)
        if "exp" in name.lower():
            yield Fault(node, message, "medium")
        elif not is_verified:
            yield Fault(node, message)


@rule(
    "security",
    f"{_AUTH} data_protection",
    "high",
    fix="Use Argon2, scrypt or bcrypt, with a new random salt for each password.",
    cwe=916,
)
def weak_password_hash(code: Code) -> Iterator[Fault]:
    """A password is hashed with a fast hash, or with a salt that never changes.

    Whoever takes the hashes can try billions of guesses a second, against all of them at once.

    Bad (a.py):
        import hashlib
        def protect(password, salt):
            return hashlib.sha256(salt + password.encode()).digest()
    Good (a.py):
        import hashlib
        def protect(password, salt):
            return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)
    Bad (a.js):
        import crypto from "node:crypto";
        export const protect = (password, salt) => crypto.scryptSync(password, "pepper", 64);
    Good (a.js):
        import crypto from "node:crypto";
        export const protect = (password, salt) => crypto.scryptSync(password, salt, 64);
    """
    for position, calls in code.knowledge.security.protections.salted.items():
        for call in code.calls_to(calls):
            salt = argument(call, position, "salt")
            if salt and fixed_text(salt, code) is not None:
                yield Fault(call, f"`{written(call)}` is given the same salt every time", "medium")


@rule(
    "security",
    _AUTH,
    "medium",
    fix="Compare with `hmac.compare_digest` or `crypto.timingSafeEqual`.",
    cwe=208,
)
def timing_unsafe_comparison(code: Code) -> Iterator[Fault]:
    """A signature or a key is compared with `==`.

    The comparison stops at the first difference, so its timing gives the secret away bit by bit.

    Bad (a.py):
        import hmac
        def is_signed(key, body, signature):
            return hmac.new(key, body, "sha256").hexdigest() == signature
    Good (a.py):
        import hmac
        def is_signed(key, body, signature):
            return hmac.compare_digest(hmac.new(key, body, "sha256").hexdigest(), signature)
    """
    for node in code.module.every(m.Compare):
        if node.operators not in (("==",), ("!=",)):
            continue
        if any(isinstance(each, m.Literal | m.Operator) for each in node.operands):
            continue
        if any(_is_signature(each, code) for each in node.operands):
            yield Fault(node, "a signature is compared in a time that depends on it")
        elif name := _held(node.operands, code):
            message = f"`{name[:60]}` is compared in a time that depends on it"
            yield Fault(node, message, confidence="medium")


def _is_signature(node: m.Node, code: Code, hops: int = 2) -> bool:
    value = code.names.value(node)
    if isinstance(value, m.Template):
        return hops > 0 and any(_is_signature(each, code, hops - 1) for each in value.parts[:8])
    if not isinstance(value, m.Call):
        return False
    if hops and (target := code.target(value)) and target.body:
        last = target.body[-1]
        return isinstance(last, m.Return) and _is_signature(last.value or last, code, hops - 1)
    return code.called(value) in code.knowledge.security.protections.signatures


def _held(operands: list[m.Node], code: Code) -> str:
    """The name of the side that is the secret to be matched."""
    names = [last_name(each) for each in operands]
    if any(_TYPED_TWICE.search(name) for name in names):
        return ""
    # A parser expects tokens too, so here the function must be about access.
    if expected := next((name for name in names if _EXPECTED_TOKEN.fullmatch(name)), ""):
        return expected if _ABOUT_ACCESS.search(operands[0].unit.name) else ""
    for operand, name in zip(operands, names, strict=True):
        is_kept = isinstance(operand, m.Member | m.Index) and _KEPT.search(name)
        if _EXPECTED.search(name) or (is_kept and all(_KEPT.search(each) for each in names)):
            return name
    return next(filter(None, (_secret_in(each, code) for each in operands)), "")


def _secret_in(node: m.Node, code: Code) -> str:
    """The name of a secret that the server holds: a constant, or a setting."""
    for each in (node, code.names.value(node)):
        key = each.arguments[0] if isinstance(each, m.Call) and each.arguments else each
        name = last_name(key)
        if name.isupper() and (
            _SECRET.search(name) or (name.endswith("_TOKEN") and key is not node)
        ):
            return name
    return ""


GUESSABLE_TOKEN = Rule(
    "guessable-token",
    "security",
    f"{_AUTH} secure_coding_practices",
    "medium",
    fix="Use the system's generator: `secrets`, `crypto.randomBytes` or `crypto.randomUUID`.",
    follows_data=True,
    cwe=338,
    docs="""A credential is drawn from an ordinary random generator.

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
    """,
)
UNGUARDED_ROUTE = Rule(
    "unguarded-route",
    "security",
    _AUTH,
    "medium",
    fix="Put the guard on this route too, or on the whole router.",
    cwe=862,
    docs="""A route lacks the guard that its siblings have.

    Anyone can call it. Open reading beside guarded writing is not reported, nor are the routes
    that must be open, such as signing in.

    Bad (a.js):
        export function mount(app, requireAuth, notes) {
          app.put("/notes/:id", requireAuth, notes.save);
          app.delete("/notes/:id", notes.remove);
        }
    Good (a.js):
        export function mount(app, requireAuth, notes) {
          app.put("/notes/:id", requireAuth, notes.save);
          app.delete("/notes/:id", requireAuth, notes.remove);
        }
    """,
)
