"""Tell a credential from a placeholder, by its shape or by the name that it is kept under."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from aigi_analyzers.regexes import regex

Strength = Literal["strong", "weak"]

_FORMATS = {
    "an AWS access key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a GitHub token": r"\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{30,}",
    "a GitLab token": r"\bglpat-[\w-]{20,}",
    "a Slack token": r"\bxox[abprs]-[A-Za-z0-9-]{20,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{6,12}/B\w{6,12}/\w{20,}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "a SendGrid key": r"\bSG\.[\w-]{20,24}\.[\w-]{40,}",
    "a registry token": r"\b(?:npm_|hf_|pypi-AgE)(?=\w{0,60}\d)[A-Za-z0-9]{32,}",
    "a Telegram token": r"\b\d{8,10}:AA[\w-]{33}",
    "an API key": r"(?<![\w-])(?:[sr]k|whsec)[-_](?=[\w-]{0,200}\d)"
    r"(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,}",
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){0,40}[A-Za-z0-9+/]{40}",
    "a password in a URL": r"://[^\s:/@]{0,64}:(?=[^\s/@]{0,64}\d)[^\s/@{}$%<>]{6,64}@",
    "a bearer token": r"\bBearer (?=[\w.-]{0,200}\d)[\w.-]{24,}",
}
_KNOWN = regex("|".join(f"({pattern})" for pattern in _FORMATS.values()))
_HINT = regex(
    r"A[KS]IA|gh._|pat[-_]|xox|slack|AIza|SG\.|npm_|hf_|pypi-|:AA|k[-_]|whsec|KEY-|@|Bearer"
)
_PASSWORD_NAME = regex(
    r"(?:password|passwd|(?:^|[$_.-])(?:pwd|pass)|passphrase|secret(?:[_-]?(?:access[_-]?)?key)?)$",
    re.IGNORECASE,
)
_KEY_NAME = regex(
    r"(?:token|(?:api|access|private|auth|signing|encryption|jwt)[_-]?key)$", re.IGNORECASE
)
_NOT_A_CREDENTIAL = regex(r"page|next|prev|cursor|sync|continuation|[be]os_|pad_|unk_", re.I)
_PLACEHOLDER = regex(
    r"your|example|change.?(?:me|this|it)|placeholder|dummy|sample|redacted|replace|insert|here$|x{4}"
    r"|\*{3}|\.\.\.|…|^[<\[{$%]|[{<]\w+[}>]|^(?:fake|mock|test)|_test_|todo|0{8}|123456789|abcdefg"
    r"|^my[_-](?:password|secret|api|token)[a-z_-]*$",
    re.IGNORECASE,
)
# The name of a field, a header, a variable or a file, where the secret is to be found.
_REFERENCE = regex(
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[./~#@!].*|\w+://.*|.*\.(?:txt|json|pem|key)|[A-Za-z_]+(?:\.\w+)+"
    r"|.*[(\\].*|(?i:string|number|boolean|required|optional|hidden|undefined|default|bearer)"
)
_SHORTEST = 6
_SHORTEST_STRONG = 8
_SETTING = regex(
    r"""(?<![\w.-])(?P<name>[\w.-]{3,80})["']?[ \t]{0,8}[:=][ \t]{0,8}"""
    r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'"""
    r"""|(?P<bare>[^\s"',;]{1,200})[ \t]*(?:$|[#;\\]|\s-))"""
    r"|<(?P<tag>\w{3,40})>(?P<inner>[^<\n]{1,200})</",
    re.MULTILINE,
)
_OF_A_FIELD = ("col", "column", "field", "param", "header")


def known_formats(text: str) -> Iterator[tuple[int, str]]:
    """Where each starts, and what it is."""
    for found in _KNOWN.finditer(text) if _HINT.search(text) else ():
        is_stock = re.search(r":(?:my)?pass(?:word)?\d*@", found[0], re.IGNORECASE)
        if not _PLACEHOLDER.search(found[0][:200]) and not is_stock:
            yield found.start(), list(_FORMATS)[(found.lastindex or 1) - 1]


@lru_cache(maxsize=8192)
def is_credential_name(name: str) -> bool:
    name = name[-80:]
    return bool(
        _PASSWORD_NAME.search(name) or _KEY_NAME.search(name)
    ) and not _NOT_A_CREDENTIAL.search(name)


def is_password_name(name: str) -> bool:
    return _PASSWORD_NAME.search(name[-80:]) is not None


def strength_of(name: str, text: str) -> Strength | None:
    """How much a value looks like a real credential. None for what is plainly not one."""
    if not _SHORTEST <= len(text) <= 2_000 or not text.isascii() or len(text.split()) > 1:
        return None
    if _PLACEHOLDER.search(text) or _REFERENCE.fullmatch(text):
        return None
    if _letters(text) in _letters(name) or _letters(text) == "password":
        return None
    is_mixed = any(map(str.isdigit, text)) and any(map(str.isalpha, text))
    if is_mixed and len(text) >= _SHORTEST_STRONG:
        return "strong"
    return "weak" if is_password_name(name) and not _is_label(name, text) else None


def _is_label(name: str, text: str) -> bool:
    """`RESET_PASSWORD = "auth/reset-password"` names an action, and `COL_PASSWORD` a column."""
    words = re.findall(r"[a-z]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    said = [each for each in words if each not in _OF_A_FIELD]
    return len(words) > 1 and "secret" not in words and all(each in text.lower() for each in said)


def secrets_in_data(text: str) -> Iterator[tuple[int, str, Strength]]:
    """For configuration in any format: each secret's offset, what to call it, and its strength."""
    for offset, kind in known_formats(text):
        yield offset, f"{kind} is written here", "strong"
    for found in _SETTING.finditer(text):
        name = found["name"] or found["tag"]
        if is_credential_name(name) and not any(known_formats(name)):
            value = found["double"] or found["single"] or found["bare"] or found["inner"]
            # A plain word here is as often the name of a secret that is kept elsewhere.
            strength = strength_of(name, value)
            if strength == "strong" or (strength and "pass" in name.lower() and value.islower()):
                yield found.start(), f"`{name[-60:]}` is given a fixed value", strength


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
