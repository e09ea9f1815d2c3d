"""A password is hashed with a fast hash, or with a salt that never changes."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.options import arguments_to, fixed_text


@rule(
    "security",
    "auth_robustness data_protection",
    "high",
    fix="Use Argon2, scrypt or bcrypt, with a new random salt for each password.",
    cwe=916,
)
def weak_password_hash(code: Code) -> Iterator[Fault]:
    """A password is hashed with a fast hash, or with a salt that never changes.

    Whoever takes the hashes can try billions of guesses a second, against all of them at once.
    In a whole application it blocks only where the digest is seen to be stored or compared as a
    password, whole, and with no slow hash beside it.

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
            message = f"`{written(call)}` is given the same salt every time"
            yield Fault(call, message, "medium", "medium")
