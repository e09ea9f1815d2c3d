"""Lower a simple command to a call of the program that does the work."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.builtins import builtin
from aigi_analyzers.languages.shell.conditions import condition
from aigi_analyzers.languages.shell.functions import status
from aigi_analyzers.languages.shell.script import Script, fixed, keyword
from aigi_analyzers.languages.shell.streams import fed
from aigi_analyzers.languages.shell.strings import with_code_in_strings
from aigi_analyzers.languages.shell.words import literal, split_word
from aigi_analyzers.languages.treesitter.dispatch import placed, text_of
from aigi_analyzers.regexes import regex

# Programs that only start another, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "time", "busybox", "setsid"), ()),
    **dict.fromkeys(("sudo", "doas"), ("-u", "-g", "-p", "-C", "-D", "--user")),
    "env": ("-u", "-C"),
    "exec": ("-a",),
    "nice": ("-n",),
    "timeout": ("-s", "-k"),
}
_SETTING = regex(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SYSTEM_FOLDER = regex(r"^(?:/usr(?:/local)?)?/s?bin/(?=[^/]+$)")


def command(script: Script, raw: Raw, extra: list[Raw], source: m.Node | None) -> m.Node:
    name = raw.child_by_field_name("name")
    raws = [*(name.children[:1] if name else ()), *raw.children_by_field_name("argument"), *extra]
    settings = [_exported(script, e) for e in raw.children if e.type == "variable_assignment"]
    if raws and raws[0].text == b"test":
        return status(condition(script, raws[1:], splits=True))
    words = [split_word(script, each) for each in raws]
    start = _unwrapped(words, settings)
    callee = _callee(script, words[start], is_wrapped=start > 0) if words else m.Name(":")
    started = placed(m.Call(callee, words[start + 1 :], settings), raw)
    if (special := builtin(script, started, raw)) is not None:
        return fed(placed(special, raw), source) if source else special
    return with_code_in_strings(script, started, source)


def _exported(script: Script, assignment: Raw) -> m.Entry:
    name = text_of(assignment.child_by_field_name("name"))
    return placed(keyword(name, script.optional(assignment, "value") or m.Literal("")), assignment)


def _callee(script: Script, word: m.Node, *, is_wrapped: bool) -> m.Node:
    if not isinstance(word, m.Literal):
        return word
    name = m.Name(_SYSTEM_FOLDER.sub("", fixed(word)))
    if is_wrapped or name.name != fixed(word):
        script.bypassing.append(name)
    return name


def _unwrapped(words: list[m.Node], settings: list[m.Entry]) -> int:
    """Where the real command starts. What the wrappers were given joins `settings`."""
    start = 0
    while start < len(words) and (name := _SYSTEM_FOLDER.sub("", fixed(words[start]))) in _WRAPPERS:
        end = _past_options(words, start + 1, _WRAPPERS[name]) + (name == "timeout")
        only_asks = name == "command" and any(
            fixed(each) in ("-v", "-V") for each in words[start:end]
        )
        if end >= len(words) or only_asks:
            break
        given = words[start + 1 : end]
        settings += (_setting(e) or keyword(name, e) for e in given if fixed(e)[:1] != "-")
        start = end
    return start


def _past_options(words: list[m.Node], place: int, valued: tuple[str, ...]) -> int:
    while place < len(words):
        text = _start_of(words[place])
        if not (text.startswith("-") or _SETTING.match(text)):
            break
        place += 1 + (text in valued)
    return place


def _start_of(word: m.Node) -> str:
    return fixed(word.parts[0] if isinstance(word, m.Template) else word)


def _setting(word: m.Node) -> m.Entry | None:
    found = _SETTING.match(_start_of(word))
    if not found:
        return None
    return keyword(found[1], literal(found[2]) if isinstance(word, m.Literal) else word)
