"""Lower a simple command: a built-in one, or a call of the program that does the work."""

import re
from collections.abc import Callable
from itertools import pairwise

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.conditions import condition
from aigi_analyzers.languages.shell.script import (
    DIVERTED,
    Script,
    call,
    fed,
    fixed,
    keyword,
    method,
    status,
)
from aigi_analyzers.languages.shell.strings import with_code_in_strings
from aigi_analyzers.languages.shell.words import calculation, literal, operation, split_word
from aigi_analyzers.languages.treesitter.dispatch import group, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import formatted

_TAKES_VALUE = re.compile(r"-[a-zA-Z]*[dinNptu]")
_OF_MAPFILE = re.compile(r"-[dnOsuCc]")
# Programs that only start another, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "time", "busybox", "setsid"), ()),
    **dict.fromkeys(("sudo", "doas"), ("-u", "-g", "-p", "-C", "-D", "--user")),
    "env": ("-u", "-C"),
    "exec": ("-a",),
    "nice": ("-n",),
    "timeout": ("-s", "-k"),
}
_SETTING = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SYSTEM_FOLDER = re.compile(r"^(?:/usr(?:/local)?)?/s?bin/(?=[^/]+$)")


def builtin(script: Script, started: m.Call, raw: Raw) -> m.Node | None:
    lower = _BUILTINS.get(started.callee.name) if isinstance(started.callee, m.Name) else None
    return lower(script, started, raw) if lower else None


def _return(_: Script, started: m.Call, raw: Raw) -> m.Node:
    """Its number is a status. A function's result is what it prints."""
    worked_out = [each for each in started.arguments if not isinstance(each, m.Literal)]
    given = str(getattr(started.arguments[0], "value", "")) if started.arguments else "0"
    status = int(given[:9]) if given.isdecimal() and not worked_out else None
    leaving = placed(m.Return(None, status), raw)
    return group([placed(m.Opaque("status", worked_out), raw), leaving]) if worked_out else leaving


def _jump(_: Script, started: m.Call, _raw: Raw) -> m.Node:
    levels = fixed(next(iter(started.arguments), None))
    is_break = getattr(started.callee, "name", "") == "break"
    return m.Jump("break" if is_break else "continue", None if levels in ("", "1") else levels)


def _read(_: Script, started: m.Call, _raw: Raw) -> m.Node:
    is_lines = getattr(started.callee, "name", "") != "read"
    words = started.arguments
    targets = _targets(words, _OF_MAPFILE if is_lines else _TAKES_VALUE)
    started.callee, started.arguments = m.Name("mapfile" if is_lines else "read"), []
    # A prompt is no part of what is read.
    started.keywords += (keyword("prompt", e) for e in words if not isinstance(e, m.Literal))
    if len(targets) > 1:
        return m.Assign([m.Collection("list", targets)], started)
    return m.Assign(targets or [m.Name("$MAPFILE" if is_lines else "$REPLY", "write")], started)


def _targets(words: list[m.Node], takes_value: re.Pattern[str]) -> list[m.Node]:
    pairs = pairwise(["", *map(fixed, words)])
    names = (word for before, word in pairs if not takes_value.fullmatch(before))
    return [m.Name(f"${each}", "write") for each in names if each.isidentifier()]


def _getopts(script: Script, started: m.Call, _raw: Raw) -> m.Node | None:
    if len(started.arguments) != 2 or not fixed(started.arguments[1]):
        return None
    target = m.Name(f"${fixed(started.arguments[1])}", "write")
    return m.Assign([target], call("getopts", script.arguments.all()))


def _printf(_: Script, started: m.Call, raw: Raw) -> m.Node | None:
    words, target = started.arguments, None
    if len(words) > 2 and fixed(words[0]) == "-v" and fixed(words[1]).isidentifier():
        words, target = words[2:], m.Name(f"${fixed(words[1])}", "write")
    if len(words) > 1 and "%" in (pattern := fixed(words[0])):
        values = [method(e, "quote") for e in words[1:]] if "%q" in pattern else words[1:]
        words = [formatted(pattern, list(values), raw)]
    started.arguments = words
    return m.Assign([target], call(DIVERTED, *words)) if target else None


def _let(script: Script, started: m.Call, raw: Raw) -> m.Node | None:
    texts = [fixed(each) for each in started.arguments]
    return calculation(script, ", ".join(texts), raw) if texts and all(texts) else None


def _expr(_: Script, started: m.Call, _raw: Raw) -> m.Node | None:
    match started.arguments:
        case [left, m.Literal("+" | "-" | "*" | "/" | "%" as operator), right]:
            return m.Opaque("status", [operation(operator, left, right)])
    return None


def _seq(_: Script, started: m.Call, _raw: Raw) -> None:
    """A range has its step last."""
    words = [each for each in started.arguments if fixed(each) != "-w"]
    started.arguments = [words[0], words[2], words[1]] if len(words) == 3 else words


def _source(_: Script, started: m.Call, raw: Raw) -> m.Node | None:
    """The start of the path is usually a variable, so a file is known by how its path ends."""
    match started.arguments[:1]:
        case [m.Literal(str(path))] if not path.startswith("/dev/"):
            pass
        case [m.Template([*_, m.Literal(str(path))])] if path.startswith("/"):
            path = path[1:]
        case _:
            return None
    return group([started, placed(m.Import(path), raw)])


def _nothing(_: Script, started: m.Call, _raw: Raw) -> m.Node | None:
    return m.Placeholder() if all(isinstance(e, m.Literal) for e in started.arguments) else None


_BUILTINS: dict[str, Callable[[Script, m.Call, Raw], m.Node | None]] = {
    "return": _return,
    "exit": lambda _script, started, _: m.Throw(started),
    "break": _jump,
    "continue": _jump,
    "shift": lambda script, _started, _: method(script.arguments.all(), "pop"),
    **dict.fromkeys(("read", "mapfile", "readarray"), _read),
    **dict.fromkeys(("source", ".", "load"), _source),
    "getopts": _getopts,
    "printf": _printf,
    "let": _let,
    "expr": _expr,
    "seq": _seq,
    ":": _nothing,
    "true": _nothing,
}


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
