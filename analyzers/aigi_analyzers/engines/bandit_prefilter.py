"""Where bandit could have something to say. Most sources have no such line, and never load it."""

import re
from collections.abc import Mapping
from functools import lru_cache

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.regexes import regex

# Each check of a call needs one of these words in the callee's dotted name, imports resolved.
_CALLEES = regex(
    r"""chmod | extractall | SSLv | TLSv | \b(?:
    eval | exec | __import__ | import_module | system | popen\d? | Popen\d | get(?:status)?output
    | subprocess | exec_command | set_missing_host_key_policy
    | \w*pickle | dill | shelve | marshal | xml | mktemp
    | hashlib | crypt | Crypto | Cryptodome | cryptography | wrap_socket | pyOpenSSL
    | _create_unverified_context | telnetlib | ftplib | pysnmp | requests | httpx | listen
    | extra | RawSQL | mark_safe | Safe(?:Text|Unicode|String|Bytes) | Markup | mako | Environment
    )\b""",
    re.VERBOSE,
)
# Of these libraries only `load` is checked.
_LOADERS = regex(r"\b(?:yaml|torch)\b")
_KEYWORDS = frozenset({"shell", "debug"})
# Every check of a string is about SQL, a temporary folder or an open address.
STRINGS = regex(r"(?:select|delete|insert|update)(?!\w)|/tmp|/dev/shm|0\.0\.0\.0", re.IGNORECASE)
_REVERSERS = regex("[\u200f\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=8192)
def may_be_checked(dotted_name: str) -> bool:
    return _CALLEES.search(dotted_name) is not None


def reverses_text(text: str) -> bool:
    return not text.isascii() and _REVERSERS.search(text) is not None


def candidate_lines(module: Module, imported: Mapping[str, str]) -> list[int]:
    literals = filter(_is_telling, module.every(m.Literal))
    handlers = filter(_may_swallow_all, module.every(m.Handler))
    return sorted({each.line for each in (*_checked_names(module, imported), *literals, *handlers)})


def _checked_names(module: Module, imported: Mapping[str, str]) -> list[m.Node]:
    named: list[m.Name | m.Member] = [each for each in module.every(m.Name) if each.use == "read"]
    named += module.every(m.Member)
    aliases = [*imported.items(), *(p for i in module.every(m.Import) for p in i.aliases.items())]
    meanings = [*aliases, *((name, name) for name in {each.name for each in named})]
    loads = any(dotted.rpartition(".")[2] == "load" for _, dotted in meanings)
    checked = {
        local
        for local, dotted in meanings
        if may_be_checked(dotted) or (loads and _LOADERS.search(dotted))
    }
    return [each for each in named if each.name in checked]


def _is_telling(literal: m.Literal) -> bool:
    text = literal.value
    return isinstance(text, str) and (text in _KEYWORDS or STRINGS.search(text) is not None)


def _may_swallow_all(handler: m.Handler) -> bool:
    match handler:
        case m.Handler([] | [m.Name("Exception")], _, [m.Placeholder() | m.Jump()]):
            return True
    return False
