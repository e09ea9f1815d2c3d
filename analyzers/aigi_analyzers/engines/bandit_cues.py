"""Where bandit could have something to say. Most sources give no cue, and never load it."""

import re
from collections.abc import Mapping

from aigi_analyzers import model as m
from aigi_analyzers.module import Module
from aigi_analyzers.regexes import regex

# Each check of a call needs one of these words in the callee's dotted name, imports resolved.
_CALLEES = regex(
    r"""chmod | extractall | SSLv | TLSv | \b(?:
    eval | exec | __import__ | import_module | system | popen\d? | Popen\d | get(?:status)?output
    | subprocess | exec_command | set_missing_host_key_policy
    | \w*pickle | dill | shelve | marshal | yaml | torch | xml | mktemp
    | hashlib | crypt | Crypto | Cryptodome | cryptography | wrap_socket | pyOpenSSL
    | _create_unverified_context | telnetlib | ftplib | pysnmp | requests | httpx | listen
    | extra | RawSQL | mark_safe | Safe(?:Text|Unicode|String|Bytes) | Markup | mako | Environment
    )\b""",
    re.VERBOSE,
)
_KEYWORDS = frozenset({"shell", "debug"})
# Every check of a string is about SQL, a temporary folder or an open address.
STRINGS = regex(r"(?:select|delete|insert|update)(?!\w)|/tmp|/dev/shm|0\.0\.0\.0", re.IGNORECASE)
_REVERSERS = regex("[\u200f\u202a-\u202e\u2066-\u2069]")


def is_cue(dotted_name: str) -> bool:
    return _CALLEES.search(dotted_name) is not None


def reverses_text(text: str) -> bool:
    return not text.isascii() and _REVERSERS.search(text) is not None


def cued_lines(module: Module, imported: Mapping[str, str]) -> list[int]:
    names, members = module.every(m.Name), module.every(m.Member)
    aliases = [*imported.items(), *(p for i in module.every(m.Import) for p in i.aliases.items())]
    words = {each.name for each in names} | {each.name for each in members}
    cues = {*filter(is_cue, words), *(local for local, dotted in aliases if is_cue(dotted))}
    nodes: list[m.Node] = [each for each in names if each.name in cues and each.use == "read"]
    nodes += (each for each in members if each.name in cues)
    nodes += (
        each
        for each in module.every(m.Literal)
        if isinstance(each.value, str) and (each.value in _KEYWORDS or STRINGS.search(each.value))
    )
    nodes += (each for each in module.every(m.Handler) if _may_swallow_all(each))
    return sorted({each.line for each in nodes})


def _may_swallow_all(handler: m.Handler) -> bool:
    match handler:
        case m.Handler([] | [m.Name("Exception")], _, [m.Placeholder() | m.Jump()]):
            return True
    return False
