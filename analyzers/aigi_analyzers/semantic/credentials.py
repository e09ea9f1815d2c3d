"""Tell a credential from a placeholder, by its shape or by the name that it is kept under."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import Literal, NamedTuple

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Secret, SecretKind
from aigi_analyzers.scales import Confidence, Severity
from aigi_analyzers.semantic.made_up_values import is_made_up, words_behind
from aigi_analyzers.semantic.public_values import NEAR, is_public, is_translation, role_in_jwt

Strength = Literal["strong", "issued", "signing", "weak", "stock"]
"""An issued value may be for a public service, a local one or a throwaway account. A weak
one is a plain word, and a signing one is words that tokens are signed with. A stock one is a
default or an illustration, and is only shown."""
RANKS: dict[Strength, tuple[Severity, Confidence]] = {
    "strong": ("high", "high"),
    "issued": ("high", "medium"),
    "signing": ("medium", "high"),
    "weak": ("medium", "medium"),
    "stock": ("medium", "low"),
}


class Credential(NamedTuple):
    offset: int
    value: str
    message: str
    strength: Strength = "strong"
    kind: SecretKind = "other"

    @property
    def is_live(self) -> bool:
        """Of one in a known format: it opens a vendor's service or a remote host.

        A private key says nothing of what it guards, and most that are committed guard nothing.
        """
        return self.strength == "strong" and self.kind != "private key"


class _Format(Struct, frozen=True):
    name: str
    prefilter: str
    """Words, one of which any match holds. They are sought far faster than a pattern is."""
    pattern: str
    """Its group, if it has one, is the secret part."""
    kind: SecretKind = "vendor token"


# What stands between the lines of a key, in a file, a string, a list of strings or a comment.
_BREAK = r"""(?:[\s"',#*]|\\[nr]|(?<=\s)(?:\+|//)(?=\s))"""
# Where two overlap, the earlier one names the secret.
_FORMATS = (
    _Format(
        "a private key",
        "KEY----- BLOCK-----",
        rf"-----BEGIN [A-Z\d ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_BREAK}{{1,40}}+[\w-]{{4,12}}: [^\n\\]{{0,80}}+){{0,3}}{_BREAK}{{0,80}}"
        rf"([A-Za-z0-9+/]{{40}}(?:{_BREAK}{{0,80}}+[A-Za-z0-9+/=]++|\\/)*+)",
        "private key",
    ),
    _Format(
        "a private key",
        "Private-Lines:",
        r"Private-Lines: \d+\s+([A-Za-z0-9+/]{40}[A-Za-z0-9+/=]*+(?:\n[A-Za-z0-9+/=]++$)*)",
        "private key",
    ),
    _Format("an AWS access key", "AKIA ASIA", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    _Format(
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{30,}",
    ),
    _Format("a GitLab token", "glpat-", r"\bglpat-[\w-]{20,}(?:\.\w+)*"),
    _Format("a Slack token", "xox", r"\bxox[abprs]-[A-Za-z0-9-]{20,}"),
    _Format(
        "a Slack webhook",
        "hooks.slack",
        r"hooks\.slack\.com/services/(T\w{6,12}/B\w{6,12}/\w{20,})",
    ),
    _Format("a Google API key", "AIza", r"\bAIza[\w-]{35,}"),
    _Format("a SendGrid key", "SG.", r"\bSG\.[\w-]{20,24}\.[\w-]{40,}"),
    _Format(
        "a registry token",
        "npm_ hf_ pypi-AgE",
        r"\b(?:npm_|hf_|pypi-AgE)(?=\w{0,60}\d)[A-Za-z0-9]{32}[\w-]*",
    ),
    _Format("a Supabase secret key", "sb_secret_", r"\bsb_secret_[\w-]{20,}"),
    _Format("a Telegram token", ":AA", r"\b\d{8,10}:AA[\w-]{33,}"),
    _Format(
        "an API key",
        "sk- sk_ rk- rk_ whsec",
        r"(?:sk|rk|whsec)(?<![\w-][sr]k)(?<![\w-]whsec)[-_](?=[\w-]{0,200}\d)"
        r"(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,}",
    ),
    _Format(
        "a password in a URL",
        "://",
        r"://[^\s:/@]{0,64}:(?=[^\s/]{0,64}\d[^\s/]{0,64}@)"
        r"""((?:[^\s/{}$%<>"',]|%[0-9A-Fa-f]{2}){6,64})@""",
        "other",
    ),
    _Format(
        "a bearer token", "Bearer", r"\bBearer ((?=[\w.-]{0,200}\d)[\w.-]{24}[\w.+/=~-]*)", "other"
    ),
)
# This machine, a neighbour in its network, or a name that is reserved for illustrations.
_LOCAL_HOST = regex(
    r"(?:[\w-]++|127\.0\.0\.1|[\w.-]{1,80}\.(?:example|invalid|test|localhost))(?![\w.-])"
    r"|(?:[\w-]++\.){0,4}example\."
)
_JWT = regex(r"(?<![\w-])eyJ[\w-]++\.eyJ[\w-]++\.[\w-]{20,}")
_BY_PREFILTER = {word: each for each in _FORMATS for word in each.prefilter.split()}
# So much of a match can show that it is a placeholder. Further on, `todo` turns up by chance.
_SHORTEST_LONG_KEY = 344
"""`MII` is Base64 for a DER header that announces 256 bytes or more."""
_TELLING = {"private key": 80, "vendor token": 200, "other": 200}
_PASSWORD_NAME = regex(
    r"(?:password|passwd|(?:^|[$_.-])(?:pwd|pass)|passphrase|secret(?:[_-]?(?:access[_-]?)?key)?)$",
    re.IGNORECASE,
)
_KEY_NAME = regex(
    r"(?:token|(?:api|access|private|auth|signing|encryption|jwt)[_-]?key)$", re.IGNORECASE
)
_NOT_A_CREDENTIAL = regex(
    r"(?i)page|next(?!auth|_public)|prev|cursor|sync|continuation|[be]os_|pad_|unk_|[cx]srf_?token"
)
_PLACEHOLDER = regex(
    r"your|example|change.?(?:me|this|it)|placeholder|dummy|sample|redacted|replace|insert|here$|x{4}"
    r"|\*{3}|\.\.\.|…|^[<\[{$%]|[{<]\w+[}>]|^(?:fake|mock|test)|_test_|todo|0{8}|123456789|abcdefg"
    r"|^my[_-](?:password|secret|api|token)[a-z_-]*$|^(?:fixme|invalid|wrong|not.?a.?real)[_-]",
    re.IGNORECASE,
)
_ASKS_FOR_A_CHANGE = regex(r"(?i)change|replace|example|sample|your.")
# The name of a field, a header, a variable or a file, where the secret is to be found.
_REFERENCE = regex(
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[./~#@!].*|\w+://.*|.*\.(?:txt|json|pem|key)|[A-Za-z_]+(?:\.\w+)+"
    r"|\d+/\d*[a-z]+(?:[/,].*)?|\d+(?:ms|[smhd]|(?:second|minute|hour|day)s?)"
    r"|.*[(\\].*|(?i:string|number|boolean|required|optional|hidden|undefined|default|bearer)"
)
# A template's slot, a call, a path, an address, or a hash that says which kind it is.
_STRUCTURED = regex(
    r"\W{0,2}[\w.]*[{(\[<].*[})\]>]s?|\$\w+(?:\$.*)?|.*(?:\$\(\w+\)|\{\w+\}|\{\{|://).*|[./^{].*"
)
_CHANGE_OF_CLASS = regex(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z][A-Z\d\W])")
_SHORTEST = 6
_SHORTEST_STRONG = 8
_SHORTEST_RANDOM = 12
_SETTING = regex(
    r"""(?<![\w.-])(?P<name>[\w.-]{3,80})["']?[ \t]{0,8}[:=][ \t]{0,8}"""
    r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'"""
    r"""|(?P<bare>[^\s"',;]{1,200})[ \t]*(?:$|[#;\\]|\s-))"""
    r"|<(?P<tag>\w{3,40})>(?P<inner>[^<\n]{1,200})</",
    re.MULTILINE,
)
# Where the name of a setting that `is_credential_name` accepts may end.
_NAME_END = regex(r"""(?:pass(?:word|wd|phrase)?|pwd|secret|token|key)(?=["']?[ \t]{0,8}[:=>])""")
_NAME_BEFORE = regex(r"[\w.-]{1,80}+")
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_SERVICE = regex(
    r"(?i)postgres|^\$?pg|mysql|maria|mongo|redis|rabbit|minio|database|datasource|(?:\b|_)db_"
)
_MEMORABLE = regex(r"[A-Z]?[a-z]{2,24}+(?:[_-][a-z]++)*+[!@#$_-]?\d{0,6}[!@#$]?")
_ISSUED = regex(r"(?i)(?:api|client|consumer|app)[_-]?(?:key|secret|token)$|access[_-]?token$")
_GUARDS = regex(r"(?i)admin|master|internal|private|service|webhook|jwt|session|signing")
_PRIVATE_KIND = regex(
    r"(?i)private|admin|master|service_?role|jwt|signing|encryption|openai|openrouter|anthropic"
    r"|gemini|groq|mistral|deepseek|elevenlabs|mail|sendgrid|resend|twilio|github|bot_?token"
)
_SIGNS = regex(r"(?i)jwt|session|signing")
_KNOWN_SETTING = regex(
    r"(?i)(?:admin|root|master|super_?user)\w{0,8}(?:pass(?:word|wd)?|pwd|key|token|secret)$"
    r"|(?:default|site)\w{0,8}password$|(?:jwt|signing|encryption)[_.-]?key$"
    r"|(?:jwt|session|signing|cookie|encryption|auth|token)\w{0,10}[.-]?secret(?:[_-]?key)?$"
    r"|^\W*(?:django_|flask_|app_)?secret_?key$"
)
_WORD = regex(r"[A-Z]?[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{4,}(?![a-z\d])")
_HEXADECIMAL = regex(r"(?i)[\da-f-]{16,}")
_SHORTEST_PHRASE = 20
_JOINED_WORDS = regex(r"-{0,2}(?:[A-Za-z]++\d{0,2}[a-z]*+[._:-])++[A-Za-z]+")
_OF_A_SETTING = regex(r"(?i)^(?:prop(?:erty)?|env|key|pref|opt(?:ion)?|attr|header|param)_")
_OF_A_FIELD = ("col", "column", "field", "param", "header")


def known_formats(text: str, around: str = "") -> list[Credential]:
    """`around` is the source that the text was taken from, if it is not all of it."""
    found: list[Credential] = []
    ends: set[int] = set()
    for each in dict.fromkeys([each for word, each in _BY_PREFILTER.items() if word in text]):
        for match in re.finditer(each.pattern, text, re.MULTILINE):
            start, end = match.span(match.lastindex or 0)
            is_stock = re.search(r":(?:my)?pass(?:word)?\d*@", match[0], re.IGNORECASE)
            if not (
                is_stock or end in ends or _PLACEHOLDER.search(match[0][: _TELLING[each.kind]])
            ):
                ends.add(end)
                value = text[start:end].rstrip()
                if not is_public("", value, around or _near(match)):
                    is_sample = _is_sample(match, value, each.kind)
                    strength = "issued" if is_sample else _strength_of_format(match)
                    found.append(Credential(match.start(), value, each.name, strength, each.kind))
    for match in _JWT.finditer(text) if "eyJ" in text else ():
        if match.end() not in ends and role_in_jwt(match[0]) == "service_role":
            name = "a Supabase service key"
            found.append(Credential(match.start(), match[0], name, kind="vendor token"))
    return found


def _is_sample(found: re.Match[str], value: str, kind: str) -> bool:
    """A token that was typed, or a key that ends before the length that its header gives."""
    if kind != "private key":
        return kind == "vendor token" and is_made_up(value)
    is_ended = "-----END" in found.string[found.end() : found.end() + 20]
    return is_ended and "MII" in value[:4] and len(value) < _SHORTEST_LONG_KEY


def _strength_of_format(found: re.Match[str]) -> Strength:
    """Google's keys are also made for clients. A web address or a header may be anybody's."""
    if found[0].endswith("@"):
        is_web = found.string.endswith(("http", "https"), 0, found.start())
        return "issued" if is_web or _LOCAL_HOST.match(found.string, found.end()) else "strong"
    return "issued" if found[0].startswith(("AIza", "Bearer")) else "strong"


@lru_cache(maxsize=8192)
def is_credential_name(name: str) -> bool:
    name = name[-80:]
    return bool(
        _PASSWORD_NAME.search(name) or _KEY_NAME.search(name)
    ) and not _NOT_A_CREDENTIAL.search(name)


def is_password_name(name: str) -> bool:
    return _PASSWORD_NAME.search(name[-80:]) is not None


def is_private_by_kind(name: str) -> bool:
    """Many other keys, as for maps or analytics, are made to be sent to browsers."""
    return is_password_name(name) or _PRIVATE_KIND.search(name[-80:]) is not None


def strength_of(name: str, text: str, around: str = "") -> Strength | None:
    """How much a value looks like a real credential. None for what is plainly not one."""
    if not _SHORTEST <= len(text) <= 2_000 or not text.isascii() or len(text.split()) > 1:
        return None
    if is_public(name, text, around) or is_translation(text):
        return None
    if _ASKS_FOR_A_CHANGE.search(words_behind(text)):
        return "stock"
    if _is_random(text):
        return "strong"
    if _PLACEHOLDER.search(text) or _REFERENCE.fullmatch(text):
        return None
    if _names_a_setting(name, text):
        return None
    if _letters(text) in _letters(name) or _letters(text) == "password":
        return None
    is_mixed = any(map(str.isdigit, text)) and any(map(str.isalpha, text))
    if is_mixed and len(text) >= _SHORTEST_STRONG:
        return "strong"
    return "weak" if is_password_name(name) and not _is_label(name, text) else None


def _is_random(text: str) -> bool:
    """A generated password may start with `$` or hold a bracket, as a reference does."""
    if len(text) < _SHORTEST_RANDOM or not re.search(r"[^\w+/=.-]", text):
        return False
    is_jumbled = len(_CHANGE_OF_CLASS.findall(text)) >= max(4, len(text) // 12)
    is_plain = not (_STRUCTURED.fullmatch(text) or _PLACEHOLDER.search(text.lstrip("<[$%")))
    return is_jumbled and is_plain and not re.search(r"[aA0]-[zZ9fF].*]", text)


def _names_a_setting(name: str, text: str) -> bool:
    """As `s3.store-password` and `X-Api-Key` do. Plain `my-jwt-secret` is a poor secret."""
    is_marked = "." in text or text.lower().startswith(("x-", "--")) or _OF_A_SETTING.search(name)
    return bool(is_marked and _JOINED_WORDS.fullmatch(text)) and is_credential_name(text)


def _is_label(name: str, text: str) -> bool:
    """`RESET_PASSWORD = "auth/reset-password"` names an action, and `COL_PASSWORD` a column."""
    words = re.findall(r"[a-z]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    said = [each for each in words if each not in _OF_A_FIELD]
    return len(words) > 1 and "secret" not in words and all(each in text.lower() for each in said)


def secrets_in_data(text: str) -> Iterator[Credential]:
    """For configuration in any format."""
    for each in known_formats(text):
        yield each._replace(message=f"{each.message} is written here")
    for found in _settings_in(text):
        name = found["name"] or found["tag"]
        if is_credential_name(name) and not known_formats(name):
            value = found["double"] or found["single"] or found["bare"] or found["inner"]
            # A plain word here is as often the name of a secret that is kept elsewhere.
            strength = strength_of(name, value, _near(found))
            if strength == "strong" or (strength and "pass" in name.lower() and value.islower()):
                message = f"`{name[-60:]}` is given a fixed value"
                is_stock = strength == "weak" and is_for_a_service(name)
                is_sure = is_drawn(value) or is_known_setting(name) or name.lower() == "secret"
                # A link to somebody's site carries the token that the site gave its visitors.
                if strength == "strong" and (not is_sure or _is_token_in_a_link(found)):
                    strength = "issued"
                yield Credential(found.start(), value, message, "stock" if is_stock else strength)


def _is_token_in_a_link(found: re.Match[str]) -> bool:
    is_parameter = found.string.endswith(("?", "&"), 0, found.start())
    return is_parameter and not is_password_name(found["name"] or "")


def in_source(strength: Strength, name: str, value: str) -> Strength:
    """Code that is handed out may hold a key for a public service. Settings files seldom do."""
    name = name[-80:]
    if strength == "strong" and _ISSUED.search(name) and not _GUARDS.search(name):
        return "issued"
    is_signing = strength == "weak" and _SIGNS.search(name) and len(value) >= _SHORTEST_PHRASE
    return "signing" if is_signing else strength


def is_drawn(value: str) -> bool:
    """A generator made it, so it was made to guard something. People type words and a number."""
    in_words = sum(len(word) for word in _WORD.findall(value))
    is_jumbled = len(_CHANGE_OF_CLASS.findall(value)) >= 3
    return bool(_HEXADECIMAL.fullmatch(value)) or is_jumbled or 3 * in_words < len(value)


def is_known_setting(name: str) -> bool:
    """It signs tokens, admits the administrator or opens the database."""
    return is_for_a_service(name) or bool(_KNOWN_SETTING.search(name[-80:]))


def is_for_a_service(name: str) -> bool:
    """The password of a database or a broker, which is most often run beside the program."""
    return _SERVICE.search(name[-80:]) is not None


def is_memorable(value: str) -> bool:
    """Words with a few digits, as people type them. No generator or vendor gave it out."""
    return _MEMORABLE.fullmatch(value) is not None


def located(found: Iterable[Credential], text: str) -> Iterator[tuple[Credential, Secret]]:
    """In order, each with the lines of the text that it stands on."""
    line, position = 1, 0
    for each in sorted(found):
        line += text.count("\n", position, each.offset)
        position = each.offset
        end = text.index(each.value, position) + len(each.value)
        lines = range(line, line + text.count("\n", position, end) + 1)
        yield each, Secret(each.value, each.kind, tuple(lines))


def _settings_in(text: str) -> Iterator[re.Match[str]]:
    """Only those that may be credentials: reading every setting of a lock file would be felt."""
    lower = text.lower()
    # A few letters are longer in lower case, which would shift the offsets.
    for end in _NAME_END.finditer(lower if len(lower) == len(text) else text.translate(_LOWER)):
        backwards = _NAME_BEFORE.match(text[max(0, end.end() - 80) : end.end()][::-1])
        start = end.end() - (backwards.end() if backwards else 0)
        if found := _SETTING.match(text, start) or _SETTING.match(text, start - 1):
            yield found


def _near(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - NEAR) : found.end() + NEAR]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
