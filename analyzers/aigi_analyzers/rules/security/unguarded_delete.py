"""A recursive delete may take far more than was meant."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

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
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.word_splitting import Contents, shown, split_by_accident

_SYSTEM = r"/+(?:(?:bin|boot|dev|etc|home|lib|opt|root|sbin|srv|usr|usr/local|var)/?)?\*?"
_ALL_HERE = regex(r"\.|\./|(?:\./)?\.?\*")
_A_SPACE = regex(r"(?:==?\*)?(?:\\? |\\s|\[\\s\]|\[\[:space:\]\])\*?")
_MOST_BINDINGS = 12
_MOST_HOPS = 4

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
        if reason := _takes_everything(command, code):
            yield Fault(call, reason)
        elif call in split:
            message = f"{shown(split[call])} is not quoted, so a space in it deletes another path"
            doubts = (_is_output, _is_home, _is_suffix, _is_split_first, _has_no_space)
            is_unlikely = any(each(split[call], code) for each in doubts)
            yield Fault(call, message, None, "medium" if is_unlikely else "high")
        elif move and _empties_folder_after(move, command):
            yield Fault(call, "if the `cd` before it fails, this empties another folder", "medium")


def _is_output(value: m.Node, code: Code) -> bool:
    """What a program prints is as often a plain word as a path."""
    parts = code.module.subtree(code.names.value(value))
    commands = filter(None, map(code.fact(commands_in).get, parts))
    return any(each.program not in code.knowledge.commands.paths for each in commands)


def _is_home(value: m.Node, code: Code) -> bool:
    """A fixed place under the home folder, whose path seldom has a space."""
    parts = code.module.subtree(code.names.value(value))
    return {each.name for each in parts if isinstance(each, m.Name)} == {"$HOME"}


def _is_suffix(value: m.Node, code: Code) -> bool:
    """A setting that ends a name, as in `build$N`, is a number or a tag, and not a path."""
    if not isinstance(value, m.Name) or code.names.bindings(value):
        return False
    parts = value.parent.parts if isinstance(value.parent, m.Template) else []
    before = (first for first, second in pairwise(parts) if second is value)
    return any(isinstance(e, m.Literal) and re.search(r"\w[-.]?$", str(e.value)) for e in before)


def _has_no_space(value: m.Node, code: Code, hops: int = 0) -> bool:
    """The script stops if there is one in what the value is made of."""
    command = code.fact(commands_in).get(value)
    name = "$PWD" if command and command.program == "pwd" else getattr(value, "name", "")
    if name in code.fact(_tested_for_spaces) or code.fact(Contents).of(value) == "word":
        return True
    held = code.names.value(value)
    parts = held.parts if isinstance(held, m.Template) else [held]
    is_made = hops < _MOST_HOPS and parts != [value]
    return is_made and all(_has_no_space(each, code, hops + 1) for each in parts)


def _tested_for_spaces(code: Code) -> set[str]:
    found: set[str] = set()
    for branch in code.module.every(m.Branch):
        words = branch.test.arguments if isinstance(branch.test, m.Call) else []
        pattern = "".join(str(each.value) for each in words if isinstance(each, m.Literal))
        if _A_SPACE.fullmatch(pattern) and code.flow.leaves(branch.body):
            found.update(each.name for each in words if isinstance(each, m.Name))
    return found


def _is_split_first(value: m.Node, code: Code) -> bool:
    """A test on the way has it unquoted too, so a space makes that test fail."""
    tests = [test for test, holds in code.flow.conditions(value) if holds]
    twins = (each for each in code.module.unquoted if shown(each) == shown(value))
    return any(test.contains(each) for each in twins for test in tests)


def _takes_everything(command: Command, code: Code) -> str | None:
    for node, word in command.operands():
        # To empty root's home is how an image is rid of its caches.
        if _EVERYTHING.fullmatch(word) and word != "/root/*":
            return f"this deletes `{word}`"
        match node:
            case m.Template([head, m.Literal(str(tail))]) if re.fullmatch(_SYSTEM, tail):
                # `rm` refuses `/` itself, and a folder's name often ends in a slash.
                if tail != "/" and may_be_empty(head, code):
                    return f"if {shown(head)} is empty, this deletes `{tail}`"
    return None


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
    if name.name in code.knowledge.commands.paths or hops > 2 or _was_looked_at(name, code):
        return False
    binders = [binder_of(e) for e in islice(code.names.reaching(name), _MOST_BINDINGS)]
    if not binders or isinstance(binders[0], m.Parameter):
        return not is_switched_on("u", "nounset", name, code)
    values = filter(None, (each.value for each in binders if isinstance(each, m.Assign)))
    return any(may_be_empty(each, code, hops + 1) for each in values)


def _was_looked_at(name: m.Name, code: Code) -> bool:
    """To count the arguments is to look at each."""
    subjects = (name.name, "$@") if name.name[1:].isdecimal() else (name.name,)
    return any(bisect_left(code.fact(_looks)[each], name.order) for each in subjects)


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
