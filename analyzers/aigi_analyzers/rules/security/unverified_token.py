"""A token is believed without a check of its signature or its expiry."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.options import matching


@rule(
    "security",
    "auth_robustness vulnerability_score",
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
