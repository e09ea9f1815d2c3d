"""The programs that a script starts, with their words as far as those are known."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.commands import Usage
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.credentials import (
    Credential,
    is_credential_name,
    known_formats,
    secrets_in_data,
    strength_of,
)

HOLE = "${_}"
_LONGEST_WORD = 1_000
_MOST_HOPS = 20
_SOURCE_FILE = regex(r"\.(?:ya?ml|sh|py|[cm]?[jt]sx?)\b")
_THIS_MACHINE = regex(r"[ /@](?:localhost|127\.0\.0\.1|\[::1\])[ :/]")


class Command(Struct, frozen=True):
    call: m.Call
    program: str
    words: list[str]
    """One for each argument. What cannot be known is a `HOLE`, or the name of its variable."""
    line: str
    """The arguments, as a `Usage` reads them."""

    def match(self, usages: Sequence[Usage]) -> re.Match[str] | None:
        found = (re.search(e.words, self.line) for e in usages if self.program in e.programs)
        return next(filter(None, found), None)

    def operands(self) -> list[tuple[m.Node, str]]:
        pairs = zip(self.call.arguments, self.words, strict=True)
        return [(node, word) for node, word in pairs if not word.startswith("-")]

    def given(self, *names: str) -> list[m.Node]:
        """Its streams and settings, by name."""
        return [each.value for each in self.call.keywords if last_name(each.key) in names]


class Speller:
    """Words with the variables that hold one fixed value filled in."""

    def __init__(self, code: Code) -> None:
        self._names = code.names
        self._known: dict[m.Node, str] = {}

    def __call__(self, node: m.Node, hops: int = 0) -> str:
        value = self._names.value(node)
        if value not in self._known:
            self._known[value] = HOLE
            if hops < _MOST_HOPS:
                self._known[value] = self._spelled(value, hops + 1)[:_LONGEST_WORD]
        return self._known[value]

    def _spelled(self, node: m.Node, hops: int) -> str:
        match node:
            case m.Literal(text):
                return str(text)
            case m.Template(parts) | m.Operator("spread", parts):
                return "".join(self(each, hops) for each in parts)
            case m.Collection("list", parts):
                return " ".join(self(each, hops) for each in parts)
            case m.Name(name):
                return f"${{{name[1:]}}}"
        return HOLE


def commands_in(code: Code) -> dict[m.Node, Command]:
    """By their calls, in source order. A call of the script's own function is none."""
    calls = code.module.every(m.Call) if code.knowledge.commands.calls_are_commands else []
    started = (each for each in calls if not isinstance(each.callee, m.Member))
    return {each: _command(each, code) for each in started if code.target(each) is None}


def _command(call: m.Call, code: Code) -> Command:
    spell = code.fact(Speller)
    name = getattr(call.callee, "name", "$")
    head = spell(call.callee) if name.startswith("$") else name.removeprefix("command ")
    # A variable may hold a program with its options.
    program, *options = re.sub(r"^\$\{(\w+)\}$", r"$\1", head).split() or [""]
    words = [spell(each) for each in call.arguments]
    kept_whole = (
        word.replace(" ", "\x1f") if isinstance(node, (m.Literal, m.Template)) else word
        for node, word in zip(call.arguments, words, strict=True)
        if not isinstance(node, m.Function)
    )
    return Command(call, program, words, " ".join(["", *options, *kept_whole, ""]))


def used_as(usages: Sequence[Usage], code: Code) -> Iterator[tuple[Command, str]]:
    """Each command that fits one of the usages, with the words that make it fit."""
    for command in code.fact(commands_in).values():
        if found := command.match(usages):
            yield command, found[0].replace("\x1f", " ").strip(" :=")[:60]


def tls_switches(code: Code) -> Iterator[tuple[m.Node, str]]:
    """Nobody stands between a machine and itself, so those requests are spared."""
    for command, words in used_as(code.knowledge.commands.tls_off, code):
        if not _THIS_MACHINE.search(command.line):
            yield command.call, f"{command.program} {words}"


def secrets_in_commands(code: Code) -> Iterator[tuple[m.Node, Credential]]:
    """Credentials among a command's words. Those of a known format are found in any text."""
    for command in code.fact(commands_in).values():
        texts = [_as_written(e) for e in (*command.call.arguments, *_data_given(command, code))]
        named = [
            each for text in texts if not known_formats(text) for each in secrets_in_data(text)
        ]
        for credential in (*named, *_password_of(command, code)):
            yield command.call, credential


def _password_of(command: Command, code: Code) -> Iterator[Credential]:
    """One that stands in a variable is charged where the variable is set."""
    found = command.match(code.knowledge.commands.passwords)
    strength = strength_of("pwd", found[1]) if found and not known_formats(found[1]) else None
    if found and strength and not _is_named(found[1], command, code):
        message = f"`{command.program[:40]}` is given a fixed password"
        yield Credential(0, found[1].replace("\x1f", " "), message, strength)


def _data_given(command: Command, code: Code) -> list[m.Node]:
    """A here-document that is code, or a pipeline's file, is analysed as a source of its own."""
    targets = map(code.fact(Speller), command.given("stdout", "append"))
    is_code = command.program in code.knowledge.commands.interpreters
    if is_code or _SOURCE_FILE.search(" ".join([command.line, *targets])):
        return []
    return command.given("stdin")


def _as_written(word: m.Node) -> str:
    parts = word.parts if isinstance(word, m.Template) else [word]
    return "".join(str(each.value) if isinstance(each, m.Literal) else HOLE for each in parts)


def _is_named(password: str, command: Command, code: Code) -> bool:
    parts = (part for each in command.call.arguments for part in (each, *each.children))
    names = (each for each in parts if isinstance(each, m.Name) and is_credential_name(each.name))
    return any(code.names.text(each) == password for each in names)


def is_switched_on(letter: str, word: str, node: m.Node, code: Code) -> bool:
    """Whether `set` has turned an option on by the time that a node runs."""
    is_on = False
    for command in code.fact(_settings):
        call = command.call
        is_before = call.order < node.order and code.flow.dominates(call, node)
        if is_before or (call.unit is not node.unit and call.parent is code.module.root):
            found = re.search(
                rf" ([-+])(?:[a-zA-Z]*{letter}[a-zA-Z]*|[a-z]*o {word}) ", command.line
            )
            is_on = found[1] == "-" if found else is_on
    return is_on


def _settings(code: Code) -> list[Command]:
    commands = code.fact(commands_in).values()
    return [each for each in commands if each.program == "set"][:_MOST_HOPS]


def unchecked_moves(code: Code) -> list[Command]:
    """Each change of folder after which the script goes on, whether or not it worked."""
    return [
        command
        for command in code.fact(commands_in).values()
        if command.program in code.knowledge.commands.changes_folder
        and not re.fullmatch(r" (?:(?:[-~/.]|~/|(?:\.\./?)+|/tmp|\$\{HOME\}) )?", command.line)
        and _goes_on_regardless(command.call, code)
    ]


def _goes_on_regardless(call: m.Call, code: Code) -> bool:
    match call.parent:
        case m.Logical("or", [first, last]) as choice if first is call:
            is_idle = isinstance(last, m.Literal) or code.is_log(last)
            return is_idle and code.flow.is_statement(choice)
    is_alone = code.flow.is_statement(call) and not is_switched_on("e", "errexit", call, code)
    return is_alone and _status_is_dropped(call, code)


def _status_is_dropped(call: m.Call, code: Code) -> bool:
    """It is not the last of its function, and what follows does not look at `$?`."""
    after = call.order + call.size
    following = code.module.nodes[after : after + _MOST_HOPS]
    if not following or not call.unit.contains(following[0]):
        return False
    return not any(isinstance(each, m.Name) and each.name == "$?" for each in following)
