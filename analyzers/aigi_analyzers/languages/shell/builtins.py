"""Lower the commands that steer the shell or set its variables."""

import re
from collections.abc import Callable
from itertools import pairwise

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.arithmetic import calculation, operation
from aigi_analyzers.languages.shell.script import Script, call, fixed, keyword, method
from aigi_analyzers.languages.shell.streams import DIVERTED
from aigi_analyzers.languages.treesitter.dispatch import group, placed
from aigi_analyzers.languages.treesitter.literals import formatted
from aigi_analyzers.regexes import regex

_TAKES_VALUE = regex(r"-[a-zA-Z]*[dinNptu]")
_OF_MAPFILE = regex(r"-[dnOsuCc]")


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
