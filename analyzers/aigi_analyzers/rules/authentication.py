"""Tokens and passwords that can be forged or guessed, and routes that ask for neither."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.settings import arguments_to, fixed_text, matching
from aigi_analyzers.rules.rule import Fault, Rule, rule

_AUTH = "auth_robustness"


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
    for call, salt in arguments_to(code.knowledge.security.protections.salted, "salt", code):
        if fixed_text(salt, code) is not None:
            yield Fault(call, f"`{written(call)}` is given the same salt every time", "medium")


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
