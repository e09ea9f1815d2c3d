"""Commands that open a machine to attack or to accident, in a script or in a list to type."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.commands import Command, unchecked_moves, used_as
from aigi_analyzers.facts.downloads import run_at_once, run_unseen
from aigi_analyzers.facts.emptiness import may_be_empty
from aigi_analyzers.facts.splitting import shown, split_by_accident
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule

_PRACTICE = "secure_coding_practices"
_SYSTEM = r"/+(?:(?:bin|boot|dev|etc|home|lib|opt|root|sbin|srv|usr|usr/local|var)/?)?\*?"
_EVERYTHING = regex(rf"{_SYSTEM}|(?:~|\$\{{HOME\}})/?\*?")
_ALL_HERE = regex(r"\.|\./|(?:\./)?\.?\*")


@rule(
    "security",
    f"vulnerability_score {_PRACTICE}",
    "high",
    fix="Save the file, check it against a known checksum or signature, and only then run it.",
    cwe=494,
)
def unverified_download(code: Code) -> Iterator[Fault]:
    """Code is fetched from the network and run, with nothing checked.

    Whoever controls the server, or the way to it, runs what they like, and a download that breaks
    off runs half a script. A pipe, `<(...)`, `$(...)` and `eval` are all the same. A script that
    is saved first, and run with no check between, is charged less.

    Bad (a.sh):
        curl -fsSL https://tools.example/install.sh | sudo bash
    Bad (a.sh):
        sh -c "$(wget -qO- https://tools.example/install.sh)"
    Good (a.sh):
        curl -fsSLO https://tools.example/install.sh
        sha256sum --check install.sh.sha256 && bash install.sh
    """
    for command, download in run_at_once(code):
        is_plain = " http://" in download.line
        message = f"what `{download.program}` fetches{' over plain HTTP' * is_plain} is run unseen"
        yield Fault(command.call, message, "critical" if is_plain else None)
    for command, name in run_unseen(code):
        yield Fault(command.call, f"`{name[:60]}` is fetched, and run with no check", "medium")


@rule(
    "security",
    _PRACTICE,
    "medium",
    fix="Give the right owner or group the access, as with mode 755 or 640.",
    cwe=732,
)
def world_writable(code: Code) -> Iterator[Fault]:
    """Every user of the machine is allowed to change a file or folder.

    Any process can then replace the program or data in it. A shared folder with the sticky bit
    is not charged.

    Bad (a.sh):
        chmod -R 777 /srv/uploads
    Good (a.sh):
        chown -R www-data /srv/uploads
        chmod -R u=rwX,go=rX /srv/uploads
    """
    for command, words in used_as(code.knowledge.commands.world_writable, code):
        yield Fault(command.call, f"`{command.program} {words}` lets every user write")


@rule(
    "security",
    _PRACTICE,
    "high",
    fix="Grant only the device or capability that is needed.",
    cwe=250,
)
def privileged_container(code: Code) -> Iterator[Fault]:
    """A container is given control of its host.

    With every privilege, the host's processes, its disk or Docker's socket, whoever breaks into
    the container owns the machine. Anything short of `privileged` is charged less.

    Bad (a.sh):
        docker run --privileged scanner:2.1
    Good (a.sh):
        docker run --device /dev/ttyUSB0 scanner:2.1
    Bad (compose.yaml):
        services:
          scanner:
            image: scanner:2.1
            privileged: true
    Good (compose.yaml):
        services:
          scanner:
            image: scanner:2.1
            devices: [/dev/ttyUSB0]
    """
    for command, words in used_as(code.knowledge.commands.privileged, code):
        message = f"`{words}` gives the container control of its host"
        yield Fault(command.call, message, None if "privileged" in words else "medium")


@rule(
    "security",
    f"input_validation {_PRACTICE}",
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
            yield Fault(call, message, confidence="medium")
        elif move and _empties_folder_after(move, command):
            yield Fault(call, "if the `cd` before it fails, this empties another folder", "medium")


def _takes_everything(command: Command, code: Code) -> str | None:
    for node, word in command.operands():
        if _EVERYTHING.fullmatch(word):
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
