"""Code that a script fetches, and then runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.commands import Command, Speller, commands_in
from aigi_analyzers.regexes import regex

_SAVED_AS = regex(r" (?:-[a-zA-Z]*[oO]|--output(?:-document)?)[ =](?!https?:)([^\s-]\S*)")
_ADDRESS = regex(r"\w://\S+?/([^\s/?]+)(?:\?\S*)? ")


def run_at_once(code: Code) -> Iterator[tuple[Command, Command]]:
    """Each interpreter whose program comes straight from the network, with the download."""
    commands = code.fact(commands_in).values()
    fetches = [each for each in commands if each.program in code.knowledge.commands.downloaders]
    places = [each.call.order for each in fetches]
    for command in commands if fetches else ():
        for text in _programs_given(command, code):
            text = code.names.value(text)
            first = bisect_left(places, text.order)
            if first < len(places) and text.contains(fetches[first].call):
                yield command, fetches[first]
                break


def _programs_given(command: Command, code: Code) -> list[m.Node]:
    table = code.knowledge.commands
    texts = command.given("commands")
    if command.match(table.runs_input):
        texts += command.given("stdin")
    if command.program in table.interpreters:
        for first, _ in command.operands()[:1]:
            is_stream = isinstance(first, m.Call) and code.called(first) == "<()"
            texts += [first] if is_stream or command.match(table.runs_argument) else []
    return texts


def run_unseen(code: Code) -> Iterator[tuple[Command, str]]:
    """Each script that is saved and then run with no check between, and its name."""
    table = code.knowledge.commands
    unseen: set[str] = set()
    for command in code.fact(commands_in).values():
        if command.program in table.downloaders:
            unseen.add(_saved_name(command, code))
        elif command.program in table.inspectors:
            unseen.clear()
        elif unseen and (name := _script_run_by(command, code)) and name in unseen:
            unseen.remove(name)
            yield command, name


def _script_run_by(command: Command, code: Code) -> str:
    if command.program in code.knowledge.commands.interpreters:
        return next((_base_name(word) for _, word in command.operands()), "")
    return _base_name(command.program) if command.program.endswith(".sh") else ""


def _saved_name(download: Command, code: Code) -> str:
    """Empty if it prints what it fetches."""
    for target in download.given("stdout"):
        return _base_name(code.fact(Speller)(target))
    if named := _SAVED_AS.search(download.line):
        return _base_name(named[1])
    is_printed = re.search(r"[oO] ?- |=- ", download.line)
    keeps_name = download.program != "curl" or re.search(r" -[a-zA-Z]*O", download.line)
    address = _ADDRESS.search(download.line)
    return address[1] if address and keeps_name and not is_printed else ""


def _base_name(path: str) -> str:
    return "" if "${_}" in path else path.rpartition("/")[2]
