"""Which unquoted values may fall apart against their author's will, and which may be empty."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import islice
from typing import Literal as OneOf

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.commands import Command, commands_in, is_switched_on
from aigi_analyzers.facts.names import binder_of

Content = OneOf["word", "words", "anything"]
"""One plain word; a list that was made to be split; or text that nobody has looked at."""

_ORDER: tuple[Content, ...] = ("word", "words", "anything")
_LIST_NAME = re.compile(
    r"(?:opt(?:ion)?s?|flags?|arg(?:ument)?s|param(?:eter)?s|list|packages|pkgs|deps|libs|ids"
    r"|files|dirs|modules|services|targets|cmd|command|sudo)$",
    re.IGNORECASE,
)
_PATH_WITH_SPACE = re.compile(r"(?:[~/]|\./)(?!.* [-/~.$]).*\w \w.*")
_MOST_BINDINGS = 12
_MOST_HOPS = 30


class Contents:
    def __init__(self, code: Code) -> None:
        self._code, self._table = code, code.knowledge.commands
        self._known: dict[m.Node, Content] = {}
        self._hops = 0

    def of(self, node: m.Node | None) -> Content:
        if node is None or self._hops > _MOST_HOPS:
            return "word"
        if node not in self._known:
            self._known[node] = "word"
            self._hops += 1
            self._known[node] = self._of(node)
            self._hops -= 1
        return self._known[node]

    def _of(self, node: m.Node) -> Content:
        match node:
            case m.Literal(text):
                return _of_text(str(text))
            case m.Name():
                return self._of_variable(node)
            case m.Call(m.Member(owner)) | m.Index(owner) | m.Assign(_, owner):
                return self.of(owner)
            case m.Call():
                return self._of_output(node)
            case m.Template(parts) if any(self.of(e) == "words" and not e.children for e in parts):
                return "words"
            case m.Template(parts) | m.Logical(_, parts) | m.Operator("spread", parts):
                return self._worst(parts)
            case m.Collection(_, parts):
                return self._worst(parts)
            case m.Conditional(_, then):
                return self.of(then)
        return "anything" if isinstance(node, m.Scoped) else "word"

    def _worst(self, nodes: list[m.Node]) -> Content:
        return max(map(self.of, nodes), key=_ORDER.index, default="word")

    def _of_variable(self, name: m.Name) -> Content:
        if name.name in self._table.one_word:
            return "word"
        held = [binder_of(e) for e in islice(self._code.names.reaching(name), _MOST_BINDINGS)]
        contents = [self._of_binding(each) for each in held] or ["anything"]
        if "words" in contents or ("anything" in contents and _LIST_NAME.search(name.name)):
            return "words"
        return max(contents, key=_ORDER.index)

    def _of_binding(self, binder: m.Node) -> Content:
        match binder:
            case m.Assign(annotation="integer") | m.Function():
                return "word"
            case m.Assign(_, value):
                return self.of(value)
            case m.Loop(iterable=m.Node() as items):
                is_cut = items in self._code.fact(_unquoted) and getattr(items, "name", "") != "$@"
                return "word" if is_cut else self.of(items)
            case m.Parameter(passing="position"):
                return self._of_argument(binder)
        return "anything"

    def _of_argument(self, parameter: m.Parameter) -> Content:
        calls = self._code.callers.get(parameter.unit, [])
        if not 0 < len(calls) <= _MOST_BINDINGS:
            return "anything"
        place = parameter.unit.parameters.index(parameter)
        given = [each.arguments[: place + 1] for each in calls]
        spread = [word for each in given for word in each if isinstance(word, m.Operator)]
        return self._worst([*spread, *(word for each in given for word in each[place:])])

    def _of_output(self, call: m.Call) -> Content:
        command = self._code.fact(commands_in).get(call)
        if command is None:
            return "anything"
        is_plain = command.program in self._table.one_word or command.match(self._table.brief)
        return "word" if is_plain else "anything"


def _of_text(text: str) -> Content:
    if _PATH_WITH_SPACE.fullmatch(text[:200]):
        return "anything"
    return "words" if re.search(r"[\s*?]|^-\D", text) else "word"


def _unquoted(code: Code) -> set[m.Node]:
    return set(code.module.unquoted)


def split_by_accident(code: Code) -> list[tuple[m.Node, Command | None]]:
    """Each such value, with the command that is given it."""
    found = []
    for value in code.module.unquoted:
        word = value.parent if isinstance(value.parent, m.Template) else value
        word = word.parent if getattr(word.parent, "operator", "") == "spread" else word
        command = code.fact(commands_in).get(word.parent) if word and word.parent else None
        if word and code.fact(Contents).of(value) == "anything":
            found += [] if _is_meant(value, word, command, code) else [(value, command)]
    return found


def _is_meant(value: m.Node, word: m.Node, command: Command | None, code: Code) -> bool:
    table, holder = code.knowledge.commands, word.parent
    if isinstance(holder, m.Call) and holder.callee is word:
        return True
    if command and command.program in table.takes_any_words:
        return True
    if isinstance(value.parent, m.Template) or isinstance(holder, m.Compare):
        return False
    if output := code.fact(commands_in).get(value):
        return output.program not in table.listers and output.program not in table.paths
    is_list = isinstance(holder, (m.Loop, m.Collection))
    return is_list and getattr(value, "name", "") != "$@"


def may_be_empty(value: m.Node, code: Code, hops: int = 0) -> bool:
    """Nothing has given it some text, and nothing has looked."""
    if isinstance(value, m.Name):
        return _may_be_unset(value, code, hops)
    match value:
        case m.Literal(text):
            return text == ""
        case m.Template(parts):
            return all(may_be_empty(each, code, hops) for each in parts)
        case m.Logical(_, [*_, last]) | m.Assign(_, m.Node() as last):
            return may_be_empty(last, code, hops)
        case m.Opaque("scaffold"):
            return False
        case m.Call(m.Member(owner, method)):
            return method != "required" and may_be_empty(owner, code, hops)
    command = code.fact(commands_in).get(value)
    return not (command and command.program in code.knowledge.commands.paths)


def _may_be_unset(name: m.Name, code: Code, hops: int) -> bool:
    looks = code.fact(_looks).get(name.name, [])
    if name.name in code.knowledge.commands.paths or bisect_left(looks, name.order) or hops > 2:
        return False
    binders = [binder_of(e) for e in islice(code.names.reaching(name), _MOST_BINDINGS)]
    if not binders or isinstance(binders[0], m.Parameter):
        return not is_switched_on("u", "nounset", name, code) and not _counts_arguments(name, code)
    values = (each.value for each in binders if isinstance(each, m.Assign))
    return any(each and may_be_empty(each, code, hops + 1) for each in values)


def _counts_arguments(name: m.Name, code: Code) -> bool:
    return name.name[1:].isdecimal() and bisect_left(code.fact(_looks)["$@"], name.order) > 0


def _looks(code: Code) -> dict[str, list[int]]:
    """Where each variable is tested, or required to be set."""
    found: dict[str, list[int]] = defaultdict(list)
    for name in code.module.every(m.Name):
        holder = name.parent.parent if isinstance(name.parent, m.Member) else name.parent
        holder = (
            holder.parent if holder and getattr(name.parent, "name", "") == "optional" else holder
        )
        match holder:
            case m.Compare() | m.Switch() | m.Call(m.Name("test" | "=~") | m.Member(_, "required")):
                found[name.name].append(name.order)
    return found


def shown(value: m.Node) -> str:
    """An expansion, as a message names it."""
    while isinstance(value, (m.Index, m.Logical, m.Assign, m.Member, m.Call)):
        if isinstance(value, m.Call) and isinstance(value.callee, m.Name):
            return f"the output of `{value.callee.name[:40].rstrip('>')}`"
        match value:
            case m.Index(m.Name("$@"), m.Literal(int(place))):
                return f"`${place + 1}`"
        value = value.children[0]
    return f"`{value.name[:60]}`" if isinstance(value, m.Name) else "a command's output"
