"""A recursive delete may take far more than was meant."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.commands import (
    Command,
    commands_in,
    is_switched_on,
    unchecked_moves,
    used_as,
)
from aigi_analyzers.semantic.cycles import first_reached
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.word_splitting import shown, split_by_accident

_SYSTEM = r"/+(?:(?:bin|boot|dev|etc|home|lib|opt|root|sbin|srv|usr|usr/local|var)/?)?\*?"
_ALL_HERE = regex(r"\.|\./|(?:\./)?\.?\*")
_PLACES = frozenset({"$PWD", "$0", "$BASH_SOURCE"})
_WHOLE_DISK = regex(r"/\*|(?:~|\$\{HOME\})/?\*?")
_MOST_BINDINGS = 12
_MOST_PARTS = 200

_EVERYTHING = regex(rf"{_SYSTEM}|(?:~|\$\{{HOME\}})/?\*?")


@rule(
    "security",
    "input_validation secure_coding_practices",
    "high",
    fix='Quote the path and require it to be set, as in `rm -rf -- "${dir:?}/build"`.',
    cwe=73,
)
def unguarded_delete(code: Code) -> Iterator[Fault]:
    """A recursive delete may take far more than was meant.

    An empty variable turns `"$dir"/*` into `/*`, a space in an unquoted one names a second
    folder, and after a failed `cd` the `*` is somewhere else.

    In a whole application it blocks on three grounds. An unquoted path is made from the working
    folder or the script's own, in a script file, and nothing has tested it. A variable that the
    script never sets stands before `/*` or a system folder. Or the path is `/*` or the home folder.

    Bad (a.sh):
        rm -rf "$BUILD_DIR"/*
    Bad (a.sh):
        rm -rf $1
    Good (a.sh):
        rm -rf -- "${BUILD_DIR:?}"/*
    """
    deletes = [command for command, _ in used_as(code.knowledge.commands.deletes_trees, code)]
    split = {command.call: value for value, command in code.fact(split_by_accident) if command}
    moves = {each.call.unit: each.call for each in reversed(unchecked_moves(code))}
    for command in deletes:
        call, move = command.call, moves.get(command.call.unit)
        if fault := _takes_everything(command, code):
            yield fault
        elif call in split:
            yield _unquoted(call, split[call], code)
        elif move and _empties_folder_after(move, command):
            yield Fault(call, "if the `cd` before it fails, this empties another folder", "medium")


def _unquoted(call: m.Call, value: m.Node, code: Code) -> Fault:
    """A checkout may lie anywhere, and an argument be anything. Other values seldom have spaces."""
    message = f"{shown(value)} is not quoted, so a space in it deletes another path"
    names = _made_from(value, code)
    if not _PLACES.isdisjoint(names) and not any(_was_looked_at(e, call, code) for e in names):
        # A step of a pipeline or an image is no file, and runs in a folder that is fixed.
        return Fault(call, message, is_evident=code.source.name is not None)
    is_given = any(each[1:].isdecimal() for each in names - _PLACES)
    return Fault(call, message, confidence="high" if is_given else "medium")


def _made_from(value: m.Node, code: Code) -> set[str]:
    """The variables that go into a path, as far as it passes only through tools for paths."""

    def inner(part: m.Node) -> list[m.Node]:
        command = code.fact(commands_in).get(part)
        is_other = command and command.program not in code.knowledge.commands.paths
        return [] if is_other else [code.names.value(part), *part.children]

    return {_variable(each, code) for each in first_reached([value], inner, _MOST_PARTS)} - {""}


def _variable(node: m.Node, code: Code) -> str:
    command = code.fact(commands_in).get(node)
    if command and command.program == "pwd":
        return "$PWD"
    return node.name if isinstance(node, m.Name) and node.name.startswith("$") else ""


def _takes_everything(command: Command, code: Code) -> Fault | None:
    for node, word in command.operands():
        # To empty root's home is how an image is rid of its caches.
        if _EVERYTHING.fullmatch(word) and word != "/root/*":
            is_whole = _WHOLE_DISK.fullmatch(word) is not None
            return Fault(command.call, f"this deletes `{word}`", is_evident=is_whole)
        match node:
            case m.Template([head, m.Literal(str(tail))]) if re.fullmatch(_SYSTEM, tail):
                # `rm` refuses `/` itself, and a folder's name often ends in a slash.
                if tail != "/" and may_be_empty(head, code):
                    message = f"if {shown(head)} is empty, this deletes `{tail}`"
                    return Fault(command.call, message, is_evident=_is_never_set(head, code))
    return None


def _is_never_set(value: m.Node, code: Code) -> bool:
    """Neither here, nor by a file that the script reads in."""
    programs = {each.program for each in code.fact(commands_in).values()}
    return code.names.is_free(value) and programs.isdisjoint((".", "source"))


def _empties_folder_after(move: m.Call, command: Command) -> bool:
    takes_all = any(_ALL_HERE.fullmatch(word) for _, word in command.operands())
    return takes_all and move.order < command.call.order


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
    if command and command.match(code.knowledge.commands.paths_or_fails):
        return not is_switched_on("e", "errexit", value, code)
    return not (command and command.program in code.knowledge.commands.paths)


def _may_be_unset(name: m.Name, code: Code, hops: int) -> bool:
    if (
        name.name in code.knowledge.commands.paths
        or hops > 2
        or _was_looked_at(name.name, name, code)
    ):
        return False
    binders = [binder_of(e) for e in islice(code.names.reaching(name), _MOST_BINDINGS)]
    if not binders or isinstance(binders[0], m.Parameter):
        return not is_switched_on("u", "nounset", name, code)
    values = filter(None, (each.value for each in binders if isinstance(each, m.Assign)))
    return any(may_be_empty(each, code, hops + 1) for each in values)


def _was_looked_at(name: str, before: m.Node, code: Code) -> bool:
    """To count the arguments is to look at each."""
    subjects = (name, "$@") if name[1:].isdecimal() and name != "$0" else (name,)
    return any(bisect_left(code.fact(_looks)[each], before.order) for each in subjects)


def _looks(code: Code) -> dict[str, list[int]]:
    """Where each variable is tested, or required to be set."""
    found: dict[str, list[int]] = defaultdict(list)
    for name in (each for each in code.module.nodes if _variable(each, code)):
        holder = name.parent.parent if isinstance(name.parent, m.Member) else name.parent
        holder = (
            holder.parent if holder and getattr(name.parent, "name", "") == "optional" else holder
        )
        match holder:
            case m.Compare() | m.Switch() | m.Call(m.Name("test" | "=~") | m.Member(_, "required")):
                found[_variable(name, code)].append(name.order)
    return found
