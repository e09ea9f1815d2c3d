"""Tool calls in JSON. `json` cannot say where a string stood, or read one that is cut off."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.agents.tools import Argument, Written, role_of, written_by
from aigi_scorer.inputs.repair.edits import PATCH_START
from aigi_scorer.inputs.repair.lines import Line, joined

# At the start of a line, or after a tag or a tool's name.
OPENER = regex(
    r"(?:^[ \t>]*+|<[\w|]{1,30}>|\[TOOL_CALLS\]|^(?P<tool>shell|apply_patch)[ ])[ ]?"
    r'(?=(?:\[\s*+)?\{\s*+")',
    re.MULTILINE,
)
_TOKEN = regex(
    r'[\s,:]*+(?:"(?P<string>(?:[^"\\]++|\\.?)*+)(?P<quote>")?|(?P<bracket>[][{}])'
    r"|-?\d[\d.eE+-]*+|true|false|null)",
    re.DOTALL,
)
_ESCAPE = regex(r'(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt]')
_NAMES = ("name", "tool", "tool_name", "toolName", "recipient_name", "type")
_HOLDERS = ("arguments", "input", "args", "parameters", "params", "tool_input", "operation")
_CHANGES = regex(r"write|edit|create|replace|insert|append|patch", re.IGNORECASE)


class _String(NamedTuple):
    lines: list[Line]
    is_cut: bool

    @property
    def text(self) -> str:
        return joined(self.lines).removesuffix("\n")


_Value = _String | list["_Value"] | dict[str, "_Value"] | None
_Object = dict[str, _Value]


def read_calls(text: str, start: int, line: int, tool: str = "") -> tuple[list[Written], int]:
    """What the calls in the value at `start` write, and the offset at which that value ends."""
    written: list[Written] = []

    def take(fields: _Object) -> _Value:
        found = list(_written_by(fields, tool))
        written.extend(found)
        return None if found else fields

    return written, _parse(text, start, line, take)[1]


def arguments_in_json(text: str, line: int) -> list[Argument]:
    """Those of a list of edits."""
    return list(_arguments({"edits": _parse(text, 0, line, dict)[0]}))


def _written_by(fields: _Object, tool: str) -> Iterator[Written]:
    """A path beside some text is no call: the object must name a tool as well."""
    names = [each.text for key in _NAMES if isinstance(each := fields.get(key), _String)]
    held = next((fields[key] for key in _HOLDERS if fields.get(key)), None)
    if isinstance(held, _String) and held.text.lstrip().startswith("{"):
        held = _within(held)
    if names and isinstance(held, dict):
        yield from written_by(names[0], list(_arguments(held)))
        return
    arguments = list(_arguments(fields))
    command = fields.get("command")
    names += [command.text] if isinstance(command, _String) and command.text.isidentifier() else []
    if name := tool or next(filter(_CHANGES.search, names), ""):
        yield from written_by(name, arguments)


def _within(string: _String) -> _Value:
    """OpenAI's arguments are JSON within a string."""
    return _parse(string.text.replace("\n", " "), 0, string.lines[0].origin, dict)[0]


def _arguments(fields: _Object) -> Iterator[Argument]:
    for name, value in fields.items():
        if isinstance(value, _String):
            yield Argument(name, *value)
        elif isinstance(value, list) and role_of(name) == "command":
            yield from _command(name, [word for word in value if isinstance(word, _String)])
        elif isinstance(value, list):
            pairs = (pair for item in value if isinstance(item, dict) for pair in item.items())
            yield from (Argument(key, *each) for key, each in pairs if isinstance(each, _String))


def _command(name: str, words: list[_String]) -> Iterator[Argument]:
    texts = [word.text for word in words]
    if len(texts) > 1 and (texts[-1].startswith(PATCH_START) or texts[0].endswith("sh")):
        yield Argument(name, *words[-1])
    elif words:
        place = words[-1].lines[0].origin
        yield Argument(name, [Line(text, place) for text in shlex.join(texts).split("\n")])


def _parse(text: str, end: int, line: int, take: Callable[[_Object], _Value]) -> tuple[_Value, int]:
    """The value at `end`, as far as it is JSON. `take` has each object, the innermost first."""
    stack: list[tuple[str, list[_Value]]] = [("", [])]

    def close() -> None:
        bracket, items = stack.pop()
        pairs = zip(items[::2], items[1::2], strict=False)
        fields = {key.text: value for key, value in pairs if isinstance(key, _String)}
        stack[-1][1].append(take(fields) if bracket == "{" else items)

    while not stack[0][1] and (token := _TOKEN.match(text, end)):
        line += token[0].count("\n")
        end = token.end()
        if token["bracket"] in ("{", "["):
            stack.append((token["bracket"], []))
        elif token["bracket"] and len(stack) > 1:
            close()
        else:
            stack[-1][1].append(None if token["string"] is None else _string(token, line))
    while len(stack) > 1:
        close()
    return next(iter(stack[0][1]), None), end


def _string(token: re.Match[str], last_line: int) -> _String:
    """Models leave line breaks unescaped, and each of those is a line of the text."""
    rows = token["string"].split("\n")
    lines = [
        Line(text, origin)
        for origin, row in enumerate(rows, last_line + 1 - len(rows))
        for text in re.split(r"\r\n?|\n", _ESCAPE.sub(_unescaped, row))
    ]
    return _String(lines, is_cut=not token["quote"])


def _unescaped(escape: re.Match[str]) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    text: str = json.loads(f'"{escape[0]}"')
    return text.encode(errors="replace").decode()
